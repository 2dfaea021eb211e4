package value

import (
	"slices"
	"strconv"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// maxFlows bounds a provenance's flows, which only explain.
const maxFlows = 256

// usualSteps is the length of resource.status.atProvider.id.
const usualSteps = 4

// Get looks a key up in a map. Any other value, such as a missing one, has no
// keys. A key that isn't found gives a missing value.
func (t *Tracker) Get(of Value, key string, site Site) (v Value, found bool) {
	m, _ := of.Data.(*Map)
	// Most lookups find a key in a map that no decision has touched.
	if m != nil && m.every == nil && m.caughtUp == 0 {
		if i := m.fetch(key); i >= 0 && !m.entries[i].Gone {
			return t.Part(of.From, key, m.entries[i].Value.With(m.entries[i].Has), site), true
		} else if i < 0 && of.From == nil && m.rest == nil && m.keyed == nil {
			return Value{}, false
		}
	}
	e := m.Entry(key)
	v = e.Value.With(e.Has)
	if e.Gone {
		v = v.With(t.TestedInMerged(m, key))
	}
	if e.Gone && v.From != nil && v.From.partOf != nil && v.From.Group() == nil && of.From.orEmpty().partOf == nil {
		// The entry itself says which source would have had the key.
		from := Join(Join(v.From, v.From.partOf.needed), of.From)
		if m.search(key) < 0 && m.keyed == nil {
			from = t.step(from, key)
		}
		if v.From.rare().at == nil {
			key = ""
		}
		return Value{From: t.lookUp(from, key, true, site)}, false
	}
	return t.Part(of.From, key, v, site), !e.Gone
}

// Element returns the element v at index i of a list with provenance of.
func (t *Tracker) Element(of *Provenance, i int, v Value, site Site) Value {
	return t.Part(of, t.IndexKey(i), v, site)
}

// IndexKey returns the step that a list's index adds to a Lookup's Path.
func (t *Tracker) IndexKey(i int) string {
	if !t.Traced {
		return AnyKey
	}
	return "[" + strconv.Itoa(i) + "]"
}

// Part returns v as a lookup finds it, under a key of a value with provenance of.
func (t *Tracker) Part(of *Provenance, key string, v Value, site Site) Value {
	switch {
	case of == nil:
		return v
	case of.partOf == nil:
		return v.With(of)
	case of.Group() != nil:
		member := of.partOf.Member(key)
		return Value{v.Data, t.lookUp(Join(Join(member.prov, v.From), of.outsideGroup()), "", v.Nil(), site)}
	}
	part := t.step(of, key)
	if path := part.path; path != nil {
		switch v.Data.(type) {
		case *Map:
			path.Map = true
		case []any:
			path.List = true
		}
	}
	return Value{v.Data, t.lookUp(Join(part, v.From), key, v.Nil(), site)}
}

// step returns the provenance of what is under a key of a source's part.
func (t *Tracker) step(of *Provenance, key string) *Provenance {
	// A guard on the whole doesn't guard its parts.
	if of.path == nil || key == "" {
		return Join(of, of.partOf.needed)
	}
	part := t.child(of.path, key)
	if part.from != of {
		c := of.fork()
		c.ties = joinTies(of.ties, of.partOf.needed.ties)
		c.path, c.evidence = part, of.evidence.moved(of.path, part)
		part.from, part.found = of, c
	}
	return part.found
}

// Item returns v as a loop finds it in a value with provenance of. Null is ordinary there.
func (t *Tracker) Item(of *Provenance, key string, v Value, site Site) Value {
	switch {
	case of.Group() != nil:
		return v.With(of.outsideGroup())
	case len(of.Absent()) > 0 && mayStandForMissing(v.Data):
		return v.With(of)
	case t.Traced || t.Evidence:
		return v.With(t.MovedOut(of, key, Value{}, site).From.AfterGuard())
	}
	return v.With(of.AfterGuard())
}

// MovedOut returns v as it is moved out of a value with provenance of, to another map or list.
func (t *Tracker) MovedOut(of *Provenance, key string, v Value, site Site) Value {
	return v.With(t.Part(of, key, Value{Data: true}, site).From)
}

// Has reports whether a map has a key, and the provenance of that answer.
func (t *Tracker) Has(of Value, key string, site Site) (bool, *Provenance) {
	m, _ := of.Data.(*Map)
	e := m.Entry(key)
	part := t.Part(of.From, key, Value{Data: e.Value.Data}, site).From
	prov := Join(Join(t.Outcome(part, Condition, !e.Gone, site), part.Decision()), e.Has.Decision())
	if e.Gone {
		prov = Join(prov, t.TestedInMerged(m, key))
	} else if part.IsPlace() {
		part.path.KeyTested = true
	}
	if e.Value.From.Group() != nil {
		prov = Join(prov, Existence(e.Value))
	} else if path := e.Value.From.orEmpty().path; path != nil && path.Parent == nil {
		prov = Join(prov, e.Value.From.Decision())
	}
	return !e.Gone, prov.Derived()
}

// lookUp returns prov, the provenance of a part of prov.partOf, with what the lookup of that
// part adds. The key is empty for the source itself.
func (t *Tracker) lookUp(prov *Provenance, key string, missing bool, site Site) *Provenance {
	isNoted := missing || t.Traced
	if prov.Unknown() || prov.partOf == nil || !isNoted {
		return prov
	}
	i, repeated := absentFrom(prov.absent, prov.partOf)
	if repeated && !t.Traced && prov.absent[i].Site == site {
		return prov
	}
	l, c := t.arena.lookups.one(t), prov.fork()
	l.begin(prov.partOf, site, missing)
	if t.Traced && prov.rare().at != &t.recoded {
		t.trace(c, l, key)
	}
	if missing {
		before, after := prov.absent[:i], prov.absent[i:]
		if repeated {
			after = after[1:]
		}
		c.ties = ties{reads: prov.reads, needs: prov.needs, absent: l.between(before, after)}.kept()
	}
	return c
}

func (l *Lookup) begin(source *Source, site Site, missing bool) {
	l.Source, l.Site, l.Missing, l.alone[0] = source, site, missing, l
}

// between returns a list with the lookup between others.
func (l *Lookup) between(before, after []*Lookup) []*Lookup {
	if len(before)+len(after) == 0 {
		return l.alone[:]
	}
	return slices.Concat(before, l.alone[:], after)
}

// trace records l as the step from prov's own lookup to one of its keys.
func (t *Tracker) trace(prov *Provenance, l *Lookup, key string) {
	t.Keep(lookupSize)
	t.lookups = append(t.lookups, l)
	whole := prov.rare().at
	if whole != nil {
		// Only the first step from a lookup may use the spare room of its path.
		l.Path, whole.Path = whole.Path, slices.Clip(whole.Path)
		if key != "" && key[0] == '[' {
			prov.noteUse(AsList)
		} else {
			prov.noteUse(AsMap)
		}
	}
	if key != "" {
		if l.Path == nil {
			l.Path = t.arena.keys.take(t, usualSteps)[:0]
		}
		l.Path = append(l.Path, key)
	}
	r := t.arena.rarities.one(t)
	*r, prov.rarities = *prov.rare(), r
	others := r.flows
	if i := slices.Index(others, whole); i >= 0 {
		others = slices.Concat(others[:i], others[i+1:])
	}
	r.at, r.flows = l, l.between(others, nil)
}

// Recoded returns prov, the provenance of a value that encodes or decodes another, with
// that one's source: a key that it lacks is absent from there.
func (t *Tracker) Recoded(prov, from *Provenance) *Provenance {
	if from == nil || from.partOf == nil || from.Group() != nil {
		return prov
	}
	c := prov.fork()
	c.partOf, c.path = from.partOf, nil
	if t.Traced {
		c.ownRare().at = &t.recoded
	}
	return c
}

// Use records what the template does with a value, in a traced run.
func (v Value) Use(u Use) { v.From.noteUse(u) }

// noteUse keeps the use that says most about the value's type.
func (p *Provenance) noteUse(u Use) {
	at := p.rare().at
	if at == nil {
		return
	}
	saysLittle := at.Use == AsText || at.Use == AsCondition
	if saysMore := at.Use == AsMap && u != AsCondition; saysLittle || saysMore {
		at.Use = u
	}
}

// PrintedNoValue returns the provenance of the <no value> that a site prints for a value
// with provenance prov.
func PrintedNoValue(prov *Provenance, site Site) *Provenance {
	l := &Lookup{}
	l.begin(nil, site, true)
	return Join(prov, &Provenance{ties: &ties{absent: l.alone[:]}})
}

// Guarded returns v once a guard has let it through. The guard excuses an absent
// key only if v is empty: it can't see one that a longer text is made from.
func Guarded(v Value) Value {
	if len(v.From.Absent()) == 0 || !True(v.Data) {
		v.From = v.From.AfterGuard()
	}
	if m, ok := v.Data.(*Map); ok && m != nil {
		return v.With(m.emptiness().Derived())
	}
	return v
}

// Lacks reports whether the value is made, with no guard, from a key that is absent from a source.
func (p *Provenance) Lacks(s *Source) bool {
	_, found := absentFrom(p.Absent(), s)
	return found
}

// mayStandForMissing reports whether x is empty text, or has Go's word for a missing
// value in it. No guard sees that such text is made from one.
func mayStandForMissing(x any) bool {
	text, isText := x.(string)
	return isText && (text == "" || message.ShowsMissing(text))
}

// AsUnassigned returns v, which a loop over an absent list was to assign. An
// empty map takes the list's place in its source, as it does in AsFallback.
func AsUnassigned(v, list Value) Value {
	if m, ok := v.Data.(*Map); !ok || !m.empty() || len(list.From.Absent()) == 0 || list.From.partOf == nil {
		return v
	}
	place := list.From.AfterGuard().fork()
	place.path = nil
	return Value{v.Data, Join(place, v.From)}
}

// AsFallback returns fallback as it stands in for a value that a guard found
// empty. An empty map takes that value's place in its source, so that a key
// looked up in it is still absent from there.
func AsFallback(fallback, empty Value, test *Provenance) Value {
	if m, ok := fallback.Data.(*Map); ok && m.empty() && empty.From != nil && empty.From.partOf != nil {
		shape, _ := empty.Data.(*Map)
		return Value{m, Join(Join(empty.From.AfterGuard(), shape.Shape().Decision().Derived()), fallback.From)}
	}
	return fallback.With(test)
}
