package value

// A Change says what may happen to a map in a run with other data.
type Change struct {
	// Key is the one key that may change, unless AnyKey is set.
	Key    string
	AnyKey bool
	// Fill spares the keys that hold something, as merge does.
	Fill bool
	// Deep extends the change to all maps beneath.
	Deep bool
}

// Set stores v under a key of target, a non-nil map, under a condition.
func (t *Tracker) Set(target Value, key string, keyFrom *Provenance, v Value, condition *Provenance) {
	t.write(target, Entry{Key: key, Value: v}, keyFrom, condition)
}

// Unset removes a key from target, a non-nil map, under a condition.
func (t *Tracker) Unset(target Value, key string, keyFrom, condition *Provenance) {
	t.write(target, Entry{Key: key, Gone: true}, keyFrom, condition)
}

func (t *Tracker) write(target Value, e Entry, keyFrom, condition *Provenance) {
	m, _ := target.Data.(*Map)
	if !t.Charge(entrySize) {
		return
	}
	m.load()
	choice := Join(condition.Decision(), target.From.Decision())
	if unsure := keyFrom.Decision(); unsure != nil || choice != nil {
		if isSmall := m.index == nil; isSmall && unsure == nil {
			m.spread()
		}
		displaced := t.WithAliases(Join(unsure, choice), m.Entry(e.Key).Value)
		e.Has = Join(keyFrom.Derived(), displaced)
		// With other data another key, or another map, may be the one written.
		if unsure != nil {
			m.every = Join(m.every, t.WithAliases(displaced, e.Value))
		}
		if target.From.HasAliases() {
			t.makeAliasesDepend(target.From, Change{Key: e.Key, AnyKey: unsure != nil}, t.WithAliases(displaced, e.Value))
		}
	} else {
		m.spread()
		e.Has = keyFrom.Derived()
	}
	if m.caughtUp != 0 {
		t.enlist(e.Value, Value{From: e.Has}, Value{From: m.every})
	}
	if !keyFrom.Unknown() {
		m.Put(e)
	}
}

// InheritAbsences says that a key which m lacks is one that a merged value lacked.
func (m *Map) InheritAbsences(merged Value) {
	if merged.From.Group() == nil {
		m.rest = Join(m.rest, merged.From)
	}
}

// KeyBy makes each key depend on the group's member of that name. It reports
// false if the keys are another group's already.
func (m *Map) KeyBy(group *Source) bool {
	if m.keyed != nil && m.keyed != group {
		return false
	}
	m.load()
	m.keyed = group
	m.forgetShape()
	for i := range m.entries {
		e := &m.entries[i]
		e.Has = Join(e.Has, group.Member(e.Key).prov.Decision())
	}
	return true
}

// NoteAbsent says that a key would hold something, but for a value that is absent.
func (m *Map) NoteAbsent(key string, absent *Provenance) {
	if len(absent.Absent()) > 0 {
		m.load()
		e := m.Entry(key)
		e.Value = e.Value.With(absent.Derived())
		m.Put(e)
	}
}

// spread moves the provenance of all keys into each, so that one can be rid of it.
func (m *Map) spread() {
	if m.every == nil {
		return
	}
	for i := range m.entries {
		m.entries[i].Has = Join(m.entries[i].Has, m.every)
	}
	m.forgetShape()
	m.rest, m.every = Join(m.rest, m.every), nil
}

// MakeDepend labels what a change would touch in target, and in each map that target
// might have been, as depending on a condition.
func (t *Tracker) MakeDepend(target Value, c Change, condition *Provenance) {
	condition = condition.Decision()
	if condition == nil {
		return
	}
	if m, ok := target.Data.(*Map); ok && !c.Deep {
		t.makeMapDepend(m, c, condition)
	} else if c.Deep {
		t.makeAllDepend([]Value{target}, c, condition)
	}
	t.makeAliasesDepend(target.From, c, Join(condition, target.From.Decision()))
}

func (t *Tracker) makeAliasesDepend(of *Provenance, c Change, condition *Provenance) {
	if !of.HasAliases() {
		return
	}
	aliases := of.rare().aliases
	if aliases.all {
		t.makeAllDepend(t.evaluator.Variables(), c, condition)
		return
	}
	var roots [maxAliases]Value
	for i, m := range aliases.maps {
		roots[i].Data = m
	}
	t.makeAllDepend(roots[:len(aliases.maps)], c, condition)
}

func (t *Tracker) makeMapDepend(m *Map, c Change, condition *Provenance) {
	if m != nil && m.caughtUp != 0 {
		t.deferred.noteChoice(condition)
	}
	switch {
	case m == nil:
	case c.AnyKey && !c.Fill:
		m.every = Join(m.every, condition)
	case c.AnyKey:
		m.load()
		m.rest = Join(m.rest, condition)
		for i := range m.entries {
			if e := &m.entries[i]; !True(e.Value.Data) {
				e.Has = Join(e.Has, condition)
				m.forgetShape()
			}
		}
		t.OK(t.budget.Work(len(m.entries) / smallSet))
	default:
		m.load()
		e := m.Entry(c.Key)
		if isSpared := c.Fill && True(e.Value.Data); !isSpared && t.Charge(entrySize) {
			e.Has = Join(e.Has, t.WithAliases(condition, e.Value))
			m.Put(e)
		}
	}
}

// outerMaps calls found for x if it is a map, and else for the maps in its lists.
// It stops, and reports false, once found does.
func (t *Tracker) outerMaps(x any, depth int, found func(*Map) bool) bool {
	switch x := x.(type) {
	case *Map:
		return x == nil || found(x)
	case []any:
		for i := 0; i < len(x) && t.descend(depth); i++ {
			if !t.outerMaps(Elem(x[i]).Data, depth+1, found) {
				return false
			}
		}
	case [][]any:
		for _, list := range x {
			if !t.outerMaps(list, depth+1, found) {
				return false
			}
		}
	}
	return true
}
