package value

import (
	"cmp"
	"slices"
)

// AnyKey is a Path's step to any element of a list, or to a key that is made from a secret.
const AnyKey = "[]"

// OfType starts a Path's step to the element of a list that has a type, as a condition does.
const OfType = "type="

// Evidence says which parts of its sources a value turns on. Comparing it with
// that of an earlier run tells why the value has changed. It never changes.
type Evidence struct {
	// Values are the parts that the value is made from, found or not. Tested are
	// those that decided on it, or that passed a guard.
	Values, Tested []*Path
	Tests          []*Outcome
}

// A Path leads to a part of a source. One run has one Path for each part.
type Path struct {
	Source *Source
	// Parent is nil for the source itself.
	Parent *Path
	Key    string
	// Map and List say that the part is one, which may be found and yet have lost a key or an item.
	Map, List bool
	// KeyTested says that the template asked whether its map has the key, whatever is under it.
	KeyTested bool
	// Label is free for the caller to remember its name for the path in.
	Label string

	id int
	// alone is the set of just this path.
	alone [1]*Path
	// Its children are a chain from first through sibling, and in index once they are many.
	first, sibling *Path
	index          map[string]*Path
	outcomes       *Outcome
	// A lookup of the path in a value with provenance from last gave found.
	from, found *Provenance
}

// A TestKind says how a template tested a value.
type TestKind uint8

// The kinds of test.
const (
	// Condition is an if, a comparison or the like.
	Condition TestKind = iota
	// Fallback is a default. It holds if the value isn't empty.
	Fallback
	// Loop is a range. It holds if there is a turn.
	Loop
)

// An Outcome is how a test on a part of a source came out.
type Outcome struct {
	Path  *Path
	Site  Site
	Kind  TestKind
	Holds bool

	// Label is free for the caller to remember its name for the test in.
	Label string

	id    int
	alone [1]*Outcome
	// next is another outcome at the same path.
	next *Outcome
	// of is the last provenance that was tested so, and decision the result.
	of, decision *Provenance
}

func (p *Path) order() int    { return p.id }
func (o *Outcome) order() int { return o.id }

var noEvidence Evidence

// Evidence returns what the value turns on. It is empty unless the run gathers it.
func (p *Provenance) Evidence() *Evidence {
	if p == nil || p.evidence == nil {
		return &noEvidence
	}
	return p.evidence
}

// Empty reports whether the value turns on no source.
func (e *Evidence) Empty() bool { return len(e.Values)+len(e.Tested) == 0 }

func (e *Evidence) covers(o *Evidence) bool {
	return o == nil || e == o || e != nil && subset(o.Values, e.Values) && subset(o.Tested, e.Tested) && subset(o.Tests, e.Tests)
}

func (e *Evidence) join(o *Evidence) *Evidence {
	if e == nil || o == nil || e == o {
		return cmp.Or(e, o)
	}
	// A union is no longer than a set that holds the other, and costs no more than asking.
	both := Evidence{Values: union(e.Values, o.Values), Tested: union(e.Tested, o.Tested), Tests: union(e.Tests, o.Tests)}
	switch both.size() {
	case e.size():
		return e
	case o.size():
		return o
	}
	return newEvidence(both)
}

func (e *Evidence) size() int {
	if e == nil {
		return 0
	}
	return len(e.Values) + len(e.Tested) + len(e.Tests)
}

// decided returns the evidence of a decision on a value.
func (e *Evidence) decided() *Evidence {
	if e == nil || len(e.Values) == 0 {
		return e
	}
	return newEvidence(Evidence{Tested: union(e.Tested, e.Values), Tests: e.Tests})
}

// moved returns the evidence with one of its Values replaced, or with to nil, left out.
func (e *Evidence) moved(from, to *Path) *Evidence {
	moved := *cmp.Or(e, &noEvidence)
	if values := moved.Values; len(values) == 1 && values[0] == from {
		moved.Values = nil
	} else if i := slices.Index(values, from); i >= 0 {
		moved.Values = append(append(from.room(len(values) - 1)[:0], values[:i]...), values[i+1:]...)
	}
	if to != nil {
		moved.Values = union(moved.Values, to.alone[:])
	}
	return newEvidence(moved)
}

func (t *Tracker) newPath(source *Source, parent *Path, key string) *Path {
	t.Keep(pathSize + int64(len(key)))
	t.ids++
	p := t.arena.paths.one(t)
	p.Source, p.Parent, p.Key, p.id, p.alone[0] = source, parent, key, t.ids, p
	return p
}

// child returns the path to a key, or to an IndexKey, of the part at p.
func (t *Tracker) child(p *Path, key string) *Path {
	if key[0] == '[' {
		key = AnyKey
	}
	if p.index != nil {
		if p.index[key] == nil {
			p.index[key] = t.newPath(p.Source, p, key)
		}
		return p.index[key]
	}
	count := 0
	for c := p.first; c != nil; c = c.sibling {
		count++
		if c.Key == key {
			return c
		}
	}
	c := t.newPath(p.Source, p, key)
	p.first, c.sibling = c, p.first
	if count >= indexFrom {
		p.index = make(map[string]*Path, 2*indexFrom)
		for c := p.first; c != nil; c = c.sibling {
			p.index[c.Key] = c
		}
	}
	return c
}

// Test is the function Test, and also notes how the test came out.
func (t *Tracker) Test(v Value, kind TestKind, site Site) (bool, *Provenance) {
	truth, decision := t.testWhole(v, kind, site)
	if t.ByField && kind == Condition {
		decision = t.narrowed(decision, v, site)
	}
	return truth, decision
}

func (t *Tracker) testWhole(v Value, kind TestKind, site Site) (bool, *Provenance) {
	// The outcome of a scalar holds its whole decision, and has no aliases to lose.
	if _, isMap := v.Data.(*Map); !isMap {
		truth := True(v.Data)
		if outcome := t.Outcome(v.From, kind, truth, site); outcome != nil {
			v.From.noteUse(AsCondition)
			return truth, outcome
		}
	}
	truth, decision := Test(v)
	return truth, Join(t.Outcome(v.From, kind, truth, site), decision)
}

// Outcome returns the provenance of how a test on a value came out. It is nil
// for a value that only decisions led to, since those have outcomes of their own.
func (t *Tracker) Outcome(of *Provenance, kind TestKind, holds bool, site Site) *Provenance {
	values := of.Evidence().Values
	testsWholeGroup := of.Group() != nil && kind != Loop
	if len(values) == 0 || of.Unknown() || testsWholeGroup {
		return nil
	}
	first := t.outcomeAt(values[0], kind, holds, site)
	if first.of == of {
		return first.decision
	}
	outcomes := first.alone[:]
	for _, p := range values[1:] {
		outcomes = append(outcomes, t.outcomeAt(p, kind, holds, site))
	}
	slices.SortFunc(outcomes, func(a, b *Outcome) int { return a.id - b.id })
	e, decision := of.evidence, newProvenance(of.readsAlone())
	decision.decision = decision
	decision.evidence = newEvidence(Evidence{Tested: union(e.Tested, e.Values), Tests: union(e.Tests, outcomes)})
	first.of, first.decision = of, decision
	return decision
}

func (t *Tracker) outcomeAt(p *Path, kind TestKind, holds bool, site Site) *Outcome {
	for o := p.outcomes; o != nil; o = o.next {
		if o.Site == site && o.Holds == holds && o.Kind == kind {
			return o
		}
	}
	t.Keep(pathSize)
	t.ids++
	o := t.arena.outcomes.one(t)
	*o = Outcome{Path: p, Site: site, Kind: kind, Holds: holds, id: t.ids, alone: [1]*Outcome{o}, next: p.outcomes}
	p.outcomes = o
	return o
}
