// Package evidence finds the cause of a change. It compares what a document turns
// on now, its Evidence, with what it found last time, which its memo holds.
//
// Say a document prints {{ $env.size | default "small" }}. While the environment
// has a size, the memo says so. Once that is missing the document still looks it
// up, so the change to "small" comes from a Loss. Had the environment never had a
// size, the memo wouldn't list it, and nothing would be lost.
package evidence

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Evidence is what a document, or a value, turns on.
type Evidence struct {
	Reads []Read
	Tests []Test
	// Preconditions is the evidence of whether a value that it reads is written at all. That may explain
	// why the value is missing, so it is compared with the memo, but it is never recorded.
	Preconditions []*Evidence
}

// A Read is a part of a source that was looked up, found or not.
type Read struct {
	Address request.Address
	// Tested says that it decided on something. Otherwise it was used as a value.
	Tested bool
	// Looped says that a range went over it.
	Looped bool
	// KeyTested says that whether its key is there counts, even with an empty map under it.
	KeyTested bool
	// Unguarded says that it was used with no guard, and that its source lacks some value that was.
	Unguarded bool
	// Relayed says that it was read in making a value that the pipeline passes on.
	Relayed bool
	// Written says that it is itself such a value, so that the reads which made it stand for it.
	Written bool
}

// UsesContent reports whether all that is at the address counts, and not only a test on it.
func (r Read) UsesContent() bool { return !r.Tested || r.Looped }

// A Test is an outcome of a test on a composed resource, on the status of a looked-up object, or on the XR's conditions.
type Test struct {
	// Subject and Key are as in a memo.Test.
	Subject request.Address
	Key     string
	Holds   bool
	// OneWay says that only ceasing to hold is a flip, as for a default or a Loop.
	OneWay, Loop bool
	// OnStatus says that it is on the subject's status, and OnConditions that it is on the conditions in that.
	OnStatus, OnConditions bool
}

func (t Test) withOutcome(outcome memo.Outcome) memo.Test {
	return memo.Test{Subject: t.Subject, Key: t.Key, Outcome: outcome}
}

// Empty reports whether nothing was read.
func (e *Evidence) Empty() bool { return len(e.Reads) == 0 }

// Size returns roughly the bytes that the evidence takes.
func (e *Evidence) Size() int64 {
	return int64(cap(e.Reads))*int64(unsafe.Sizeof(Read{})) + int64(cap(e.Tests))*int64(unsafe.Sizeof(Test{}))
}

// Touches reports whether something was read at an address, inside it or around it.
func (e *Evidence) Touches(a request.Address) bool {
	return slices.ContainsFunc(e.Reads, func(r Read) bool { return r.Address.Overlaps(a) })
}

// isOnTheWay reports whether a read only tests a map on the way to a key, as `with $env` does. It turns only on that key.
func (e *Evidence) isOnTheWay(r Read) bool {
	isInside := func(inner Read) bool { return inner.Address != r.Address && r.Address.Holds(inner.Address) }
	return !r.UsesContent() && slices.ContainsFunc(e.Reads, isInside)
}

// HasRead reports whether a read fits, among its own or those of its preconditions.
func (e *Evidence) HasRead(fits func(Read) bool) bool {
	hasRead := func(part *Evidence) bool { return slices.ContainsFunc(part.Reads, fits) }
	return hasRead(e) || slices.ContainsFunc(e.Preconditions, hasRead)
}

// SharesStatusWith reports whether the evidence reads a field of the XR's status that some findings have.
func (e *Evidence) SharesStatusWith(f *memo.Findings) bool {
	return slices.ContainsFunc(e.Reads, func(r Read) bool { return f.IsWritten(r.Address) })
}

// WithPreconditions returns the evidence, followed by its preconditions.
func (e *Evidence) WithPreconditions() []*Evidence { return append([]*Evidence{e}, e.Preconditions...) }

// Resources names, in order, the composed resources that were read.
func (e *Evidence) Resources() []string {
	return e.ResourcesBesides(func(string) bool { return false })
}

// ResourcesBesides is Resources less some, which saves sorting those.
func (e *Evidence) ResourcesBesides(isLeftOut func(name string) bool) []string {
	var names []string
	for _, part := range e.WithPreconditions() {
		for _, r := range part.Reads {
			name := r.Address.Resource()
			isRepeat := len(names) > 0 && names[len(names)-1] == name
			if name != "" && !isRepeat && !isLeftOut(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Gatherer turns provenance into Evidence, and follows each value that the
// pipeline passes on back to what it is made from.
type Gatherer struct {
	// Origins returns those of the values under a source's address.
	Origins func(root request.Address) []Origin
	// Asks reports whether an address is in a lookup that the step makes. It may be nil.
	Asks func(request.Address) bool
	// Ignores reports whether an address is in what is no source. It may be nil.
	Ignores func(request.Address) bool
	// Budget aborts a call that is out of time.
	Budget *limit.Budget

	// gathered saves doing it again: each stage asks, and the documents of one block share a provenance.
	gathered      map[*value.Provenance]*Evidence
	gatheredBytes int64
}

// mostGatheredBytes is the size past which a Gatherer keeps only what is costly to gather again.
const mostGatheredBytes = 1 << 20

// testOf returns an outcome as a test on the value at an address, which it was on or was copied from.
func testOf(o *value.Outcome, on request.Address) Test {
	if o.Label == "" {
		// The same test of two resources has one key.
		_, expression := o.Site.Describe()
		o.Label = memo.Key(expression, request.AddressOf(o.Path).Within(on.Resource()))
	}
	return Test{
		Subject: subjectOf(on), Key: o.Label, Holds: o.Holds, OneWay: o.Kind != value.Condition, Loop: o.Kind == value.Loop,
		OnStatus: on.InStatus(), OnConditions: strings.Contains(string(on), "/status/conditions"),
	}
}

// canFlip reports whether a test on an address is one whose outcome is remembered.
func canFlip(a request.Address) bool {
	return subjectOf(a) != "" && (request.ComposedRoot.Holds(a) || a.InStatus())
}

func subjectOf(a request.Address) request.Address {
	if request.XRConditions.Holds(a) {
		return request.XRConditions
	}
	return a.Subject()
}

// Direct returns the evidence of a value, less that of the values passed on to it.
func (g *Gatherer) Direct(p *value.Provenance) *Evidence {
	from := p.Evidence()
	limit.Must(g.Budget.Work(len(from.Values) + len(from.Tested) + len(from.Tests)))
	e := &Evidence{}
	e.Reads, e.Tests = make([]Read, 0, len(from.Values)+len(from.Tested)), make([]Test, 0, len(from.Tests))
	for _, path := range from.Values {
		e.Reads = append(e.Reads, Read{Address: request.AddressOf(path), Unguarded: p.Lacks(path.Source)})
	}
	for _, path := range from.Tested {
		if isWhole := path.Key == value.AllKeys; !isWhole || !slices.Contains(from.Values, path.Parent) {
			e.Reads = append(e.Reads, Read{Address: request.AddressOf(path), Tested: !isWhole, KeyTested: path.KeyTested})
		}
	}
	for _, o := range from.Tests {
		a := request.AddressOf(o.Path)
		if canFlip(a) {
			e.Tests = append(e.Tests, testOf(o, a))
		}
		isMap := o.Path.Map || a == request.ComposedRoot
		if o.Kind == value.Loop && isMap {
			e.Reads = append(e.Reads, Read{Address: a, Tested: true, Looped: true})
		}
	}
	if g.Ignores != nil {
		e.Reads = slices.DeleteFunc(e.Reads, func(r Read) bool { return g.Ignores(r.Address) })
		e.Tests = slices.DeleteFunc(e.Tests, func(t Test) bool { return g.Ignores(t.Subject) })
	}
	return e
}

// Gather returns the evidence of a value.
func (g *Gatherer) Gather(p *value.Provenance) *Evidence {
	if e := g.gathered[p]; e != nil {
		return e
	}
	e := g.Direct(p)
	mayBeRelayed := slices.ContainsFunc(p.Reads(), func(s *value.Source) bool { return s.Kind != request.Composed && s.Kind != request.AnyComposed })
	if mayBeRelayed || g.gatheredBytes < mostGatheredBytes {
		if g.gathered == nil {
			g.gathered = map[*value.Provenance]*Evidence{}
		}
		g.gathered[p] = e
		g.gatheredBytes += e.Size()
	}
	if !mayBeRelayed {
		return e
	}
	var followed map[*Evidence]bool
	// The list grows, as one field of the XR's status may be made from another.
	for i := 0; i < len(e.Reads); i++ { //nolint:intrange // A range would miss what is added.
		read := e.Reads[i]
		origins := g.originsOf(read.Address)
		e.Reads[i].Written = read.Written || standFor(origins, relayAddress(read.Address))
		for _, o := range origins {
			switch isPrecondition := o.isPreconditionOf(e.Reads[i]); {
			case followed[o.Evidence], isPrecondition && g.isAccountedFor(e.Reads[i]):
			case isPrecondition:
				e.Preconditions = append(e.Preconditions, o.Evidence)
			default:
				if followed == nil {
					followed = map[*Evidence]bool{}
				}
				followed[o.Evidence] = true
				limit.Must(g.Budget.Charge(o.Evidence.Size()))
				e.inherit(o.Evidence, read)
			}
		}
	}
	g.followPreconditions(e)
	g.addRelayedTests(e, p)
	return e
}

// isAccountedFor reports whether what is read is written, or asked for, so that no block can be hiding it.
func (g *Gatherer) isAccountedFor(r Read) bool {
	if r.Written {
		return true
	}
	return g.Asks != nil && g.Asks(r.Address)
}

// followPreconditions adds what the values that the preconditions read are made from in turn.
func (g *Gatherer) followPreconditions(e *Evidence) {
	for i := 0; i < len(e.Preconditions); i++ { // A range would miss what is added.
		for _, read := range e.Preconditions[i].Reads {
			origins := g.originsOf(read.Address)
			read.Written = read.Written || standFor(origins, relayAddress(read.Address))
			for _, o := range origins {
				limit.Must(g.Budget.Work(len(e.Preconditions) / 16))
				isNeedless := o.isPreconditionOf(read) && g.isAccountedFor(read)
				if !isNeedless && !slices.Contains(e.Preconditions, o.Evidence) {
					e.Preconditions = append(e.Preconditions, o.Evidence)
				}
			}
		}
	}
}

// addRelayedTests counts a test on a value that is passed on as one on the resources that it is copied from.
func (g *Gatherer) addRelayedTests(e *Evidence, p *value.Provenance) {
	for _, outcome := range p.Evidence().Tests {
		// The list grows, as one such value may be copied from another.
		origins := g.originsOf(request.AddressOf(outcome.Path))
		for i := 0; i < len(origins); i++ { // A range would miss what is added.
			limit.Must(g.Budget.Charge(origins[i].Evidence.Size()))
			for _, r := range origins[i].Evidence.Reads {
				switch {
				case r.Tested || origins[i].Open:
				case canFlip(r.Address):
					e.Tests = append(e.Tests, testOf(outcome, r.Address))
				case request.StatusRoot.Holds(r.Address), request.ContextRoot.Holds(r.Address):
					further := slices.DeleteFunc(g.originsOf(r.Address), func(o Origin) bool { return slices.Contains(origins, o) })
					origins = append(origins, further...)
				}
			}
		}
	}
}

func (e *Evidence) inherit(origin *Evidence, through Read) {
	for _, r := range origin.Reads {
		// A guard on either side lets the value be missing.
		r.Relayed, r.Unguarded = true, r.Unguarded && !through.Tested
		e.Reads = append(e.Reads, r)
	}
	e.Tests = append(e.Tests, origin.Tests...)
	e.Preconditions = append(e.Preconditions, origin.Preconditions...)
}

// originsOf returns the origins of the values at, inside or around an address.
func (g *Gatherer) originsOf(a request.Address) []Origin {
	var found []Origin
	a = relayAddress(a)
	for _, root := range [...]request.Address{request.StatusRoot, request.ContextRoot, request.RequiredRoot} {
		if !root.Holds(a) {
			continue
		}
		origins := g.Origins(root)
		limit.Must(g.Budget.Work(len(origins) / 4))
		for _, o := range origins {
			if o.Address.Overlaps(a) {
				found = append(found, o)
			}
		}
	}
	return found
}

// relayAddress gives the XR's desired status the address of its observed one.
func relayAddress(a request.Address) request.Address {
	const desiredXR = request.DesiredRoot + "/composite/resource"
	if (desiredXR + request.StatusRoot).Holds(a) {
		return a[len(desiredXR):]
	}
	return a
}

// Waiting returns the origin of a value at an address, if that value is yet to come.
func (g *Gatherer) Waiting(a request.Address) (Origin, bool) {
	for _, o := range g.originsOf(a) {
		if o.Waits && o.Address.Holds(relayAddress(a)) {
			return o, true
		}
	}
	return Origin{}, false
}
