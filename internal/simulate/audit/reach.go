package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
)

// A reach says how far each outage of a settled world may be felt.
type reach struct {
	// readers are the parts of the templates that depend on each source.
	readers map[function.Read][]reader
	// wide are the sources whose outages may be felt beyond their readers. wideKinds are so for all of their kind.
	wide      map[function.Read]bool
	wideKinds map[function.Source]bool
	// fragile are the resources whose deletion is tried alone. A predecessor or a gate may keep one from coming
	// back, which a batch doesn't show. And a branch on one may skip the error that keeps another from coming back.
	fragile    map[function.Read]bool
	allFragile bool
}

// A reader is a resource by its name, or any other part of a run by its number.
type reader struct {
	resource string
	number   int
}

func resourceRead(name string) function.Read {
	return function.Read{Source: function.ComposedSource, Name: name}
}

// source returns what the outage takes away. It is zero for the environment and the XR's status.
func (o outage) source() function.Read {
	switch {
	case o.lookup != "":
		return function.Read{Source: function.RequiredSource, Name: o.lookup}
	case o.resource.Path != "":
		return resourceRead(o.resource.Path)
	default:
		return function.Read{}
	}
}

// reachIn returns nil if nothing can be told of any outage.
func reachIn(ctx context.Context, settled *simulate.World) (*reach, error) {
	var run *pipeline.Run
	w := settled.Fork()
	w.Patient, w.Watch = true, func(latest *pipeline.Run) { run = latest }
	if err := w.Settle(ctx); err != nil {
		return nil, err
	}
	paths, requirements := w.Indirect()
	isAtRest := settled.Failure() == nil && w.Failure() == nil && len(w.Effects(settled)) == 0
	if !isAtRest || slices.Contains(paths, "") || slices.ContainsFunc(run.Calls, isOpaque) {
		return nil, nil
	}
	r := &reach{
		readers: map[function.Read][]reader{}, wide: map[function.Read]bool{},
		wideKinds: map[function.Source]bool{}, fragile: map[function.Read]bool{},
	}
	for _, path := range paths {
		r.wide[resourceRead(path)] = true
	}
	for _, name := range requirements {
		r.wide[function.Read{Source: function.RequiredSource, Name: name}] = true
	}
	for gate := range run.Documents(function.GateRole) {
		r.allFragile = r.allFragile || gate.Gate.Condition
	}
	number := 0
	for _, call := range run.Calls {
		for _, part := range call.Readers {
			number++
			r.add(run, part, number)
		}
	}
	return r, nil
}

// isOpaque reports whether a step may act on an outage in a way that its readers don't show.
func isOpaque(call *pipeline.Call) bool {
	switch call.By {
	case pipeline.RealFunction:
		return true
	case pipeline.StandIn:
		return strings.Contains(fmt.Sprint(call.Step.Input), "status")
	default:
		return len(call.Pending) > 0 || slices.ContainsFunc(call.Nodes, func(n *function.Node) bool { return !n.Due })
	}
}

func (r *reach) add(run *pipeline.Run, part function.Reader, number int) {
	if part.Kind == function.BranchReader {
		for _, read := range part.Reads {
			r.fragile[read] = true
			r.allFragile = r.allFragile || slices.Contains(kindsBehind(read), function.ComposedSource)
		}
		return
	}
	id := reader{number: number}
	if part.Resource != "" {
		id = reader{resource: part.Resource}
	}
	for _, read := range part.Reads {
		r.readers[read] = append(r.readers[read], id)
		r.wide[read] = r.wide[read] || part.Kind != function.PlainReader
		for _, kind := range kindsBehind(read) {
			r.wideKinds[kind] = true
		}
		comesFirst := func(call *pipeline.Call) bool { return call.Precedes != nil && call.Precedes(id.resource, read.Name) }
		if id.resource != "" && read.Source == function.ComposedSource && slices.ContainsFunc(run.Calls, comesFirst) {
			r.fragile[read] = true
		}
	}
}

// kindsBehind returns the kinds of source of which any one may show in a read.
func kindsBehind(read function.Read) []function.Source {
	switch read.Source {
	case function.ComposedSource, function.ContextSource:
		return nil
	case function.AllComposedSource:
		return []function.Source{function.ComposedSource}
	case function.RequiredSource:
		if read.Name != "" {
			return nil
		}
		return []function.Source{function.RequiredSource}
	default: // The XR's status, and what earlier steps desire.
		return []function.Source{function.ComposedSource, function.RequiredSource}
	}
}

// isNarrow reports whether only the readers of an outage's source can feel it.
func (r *reach) isNarrow(o outage) bool {
	source := o.source()
	if source == (function.Read{}) || r.wide[source] || r.wideKinds[source.Source] {
		return false
	}
	isFragile := r.allFragile || r.fragile[source]
	return !o.losesResource() || !isFragile
}

// of returns all that may feel a narrow outage, its own resource included.
func (r *reach) of(o outage) []reader {
	readers := slices.Clip(r.readers[o.source()])
	if o.resource.Path != "" {
		readers = append(readers, reader{resource: o.resource.Path})
	}
	return readers
}

// batches deals narrow outages out, so that those of a batch are of one kind, and nothing feels two of them.
func (r *reach) batches(outages []outage) (all []batch) {
	var taken []map[reader]bool
	for _, o := range outages {
		readers, i := r.of(o), 0
		for ; i < len(all); i++ {
			if o.isLike(all[i][0]) && !slices.ContainsFunc(readers, func(id reader) bool { return taken[i][id] }) {
				break
			}
		}
		if i == len(all) {
			all, taken = append(all, nil), append(taken, map[reader]bool{})
		}
		all[i] = append(all[i], o)
		for _, id := range readers {
			taken[i][id] = true
		}
	}
	return all
}

func (o outage) isLike(other outage) bool {
	return o.trouble == other.trouble && o.lost == other.lost && o.source().Source == other.source().Source
}
