package rollout

import (
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// inferNeeds gives each document the resources that it needs a value from with no guard.
func (o *order) inferNeeds() {
	isPrinted := map[string]bool{}
	for m := range o.all {
		isPrinted[m.Name] = isPrinted[m.Name] || m.role == plan.Printed || m.role == plan.Received || m.role == plan.PassedThrough
	}
	for m := range o.all {
		if m.document == nil {
			continue
		}
		// A resource that this step doesn't know of, such as a later step's, is waited for only while the value is absent.
		from := m.document.Provenance
		for _, source := range from.Needs() {
			if source.Kind == request.Composed && isPrinted[source.Name] {
				m.Needs = append(m.Needs, source.Name)
			}
		}
		m.Lacks = appendLacking(nil, from)
		for _, fault := range from.Faults() {
			m.Lacks = appendLacking(m.Lacks, fault.Inputs)
			for _, source := range fault.Inputs.Needs() {
				isWorthWaitingFor := isPrinted[source.Name] || o.observed[source.Name] == nil
				if source.Kind == request.Composed && isWorthWaitingFor {
					m.Needs = append(m.Needs, source.Name)
				}
			}
		}
		m.Needs = slices.Concat(m.Needs, m.Lacks, o.loops[m.document])
		limit.Must(o.Budget.Charge(value.ElemSize * int64(len(m.Needs))))
		slices.Sort(m.Needs)
		m.Needs = slices.Compact(m.Needs)
	}
}

// awaitedLoopsByDocument finds, under infer, the documents that depend on a loop over a list that is
// yet to come. If they didn't wait for it, they would be created with nothing in place of its items.
func (o *order) awaitedLoopsByDocument() map[*document.Document][]string {
	if !o.options.Infer {
		return nil
	}
	loops := map[*document.Document][]string{}
	for m := range o.all {
		if m.document == nil {
			continue
		}
		for _, name := range o.awaitedLoops(m.document.Provenance) {
			if !o.reach.WaitsFor(name, &m.Node) {
				loops[m.document] = append(loops[m.document], name)
			}
		}
	}
	return loops
}

// awaitedLoops names, under infer, the unready resources whose missing list a value has looped over.
func (o *order) awaitedLoops(p *value.Provenance) []string {
	if !o.options.Infer {
		return nil
	}
	var names []string
	for _, test := range p.Evidence().Tests {
		if test.Kind != value.Loop || test.Holds || test.Path.Source.Kind != request.Composed {
			continue
		}
		source := o.named(test.Path.Source.Name)
		if source == nil || source.role == plan.Dropped || o.finder.Find(request.AddressOf(test.Path)).Found > 0 {
			continue
		}
		if _, ready, err := o.readinessOf(source); err != nil || !ready {
			names = append(names, source.Name)
		}
	}
	return names
}

// dependencies returns what the member depends on, inferred edges included.
func (m *member) dependencies() []string {
	names := slices.Clip(m.DependsOn)
	for _, n := range m.Inferred() {
		names = append(names, n.Name)
	}
	return names
}

// checkPatterns returns an error that names the first entry of depends-on that is no valid pattern.
func checkPatterns(entries []string) error {
	for _, entry := range entries {
		if !graph.ValidPattern(entry) {
			return fmt.Errorf("the annotation depends-on has the malformed pattern %q: use names, *, ? and ranges such as [a-c]", entry)
		}
	}
	return nil
}
