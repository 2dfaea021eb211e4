package value

import "slices"

// A loop that merges into one map under a guard makes every map beneath depend on
// each turn's condition, which takes time in the square of the turns. So once a
// run has spent much on such walks, it defers the large ones: their maps join one
// group, the change is noted for the group, and each map catches up when it is next
// used. A map may thereby depend on more conditions than it must, but never on fewer.
// An unknown condition is never deferred, since it would hold unrelated documents.

const (
	// mostWalked is how many maps a run walks through before it defers.
	mostWalked = 600
	// fewMaps are still walked through after that.
	fewMaps = 16
	// mostDeferredKeys is how many keys are told apart. Past it, any key may change.
	mostDeferredKeys = 8
)

// deferredChanges are those that may reach any map of the group. With a map, all
// maps beneath it are in the group.
type deferredChanges struct {
	changes []deferredChange
	// choices is the provenance of the values in the group that might have been other maps.
	choices, unknownChoices *Provenance
	// moved is what MoveNewKeys last gave to its entries. It covers their values.
	moved *Provenance
	// version counts the changes. A member's caughtUp is one more than the last that it has seen.
	version uint32
}

type deferredChange struct {
	Change
	condition *Provenance
	version   uint32
}

// makeAllDepend labels what a change would touch in each map at or beneath the values.
func (t *Tracker) makeAllDepend(roots []Value, c Change, condition *Provenance) {
	var few [fewMaps + 1]*Map
	if maps, all := t.mapsBeneath(few[:0], roots, condition); all {
		for i := 0; i < len(maps) && t.Tick(); i++ {
			t.makeMapDepend(maps[i], c, condition)
		}
		t.walked += len(maps)
		return
	}
	t.enlist(roots...)
	t.deferred.add(c, condition)
}

// MayWalk counts a walk through the entries or elements of v. It reports false if
// the walk is one to defer, which MakeDependBeneath does.
func (t *Tracker) MayWalk(v Value, condition *Provenance) bool {
	n := 0
	switch x := v.Data.(type) {
	case []any:
		n = len(x)
	case *Map:
		n = x.Len()
	}
	t.walked += n
	return !t.defers(n, condition)
}

// MakeDependBeneath is MakeDepend for v and for each value beneath it.
func (t *Tracker) MakeDependBeneath(v Value, c Change, condition *Provenance) {
	condition = condition.Decision()
	if condition == nil {
		return
	}
	t.enlist(v)
	t.deferred.add(c, condition)
	for _, choice := range [...]*Provenance{t.deferred.choices, t.deferred.unknownChoices} {
		t.makeAliasesDepend(choice, c, Join(condition, Join(choice, v.From).Decision()))
	}
}

// MoveNewKeys does the bulk of a merge that is too large to follow key by key. It
// puts the source's entries whose keys the target lacks into it, and gives them one
// provenance, that of them all. It returns the other entries, sorted by key.
func (t *Tracker) MoveNewKeys(target, source Value, condition *Provenance) (others []Entry) {
	to, _ := target.Data.(*Map)
	from, _ := source.Data.(*Map)
	if from == nil {
		return nil
	}
	from.load()
	if to.keyed != nil || !source.From.onlyDecides() || !from.every.onlyDecides() || !to.Rest().Decision().onlyDecides() || target.From.Unknown() {
		return from.Entries()
	}
	to.load()
	var keys, values Sum
	moved := make([]int, 0, len(from.entries))
	keys.Add(from.every)
	for i, e := range from.entries {
		if e.Gone || e.Value.Nil() || e.Value.From.Unknown() || !e.Has.onlyDecides() || to.search(e.Key) >= 0 {
			e.Has = Join(e.Has, from.every)
			others = append(others, e)
			continue
		}
		moved = append(moved, i)
		keys.Add(e.Has)
		if e.Has == nil || e.Has != t.deferred.moved {
			values.Add(e.Value.From.Decision())
		}
	}
	has := Join(Join(Join(keys.Provenance(), values.Provenance()), condition), Join(to.Rest(), target.From)).Decision()
	t.deferred.moved = has
	to.entries = slices.Grow(to.entries, len(moved))
	for _, i := range moved {
		e := from.entries[i]
		e.Has = has
		to.add(e)
		if to.caughtUp != 0 {
			t.enlist(e.Value, Value{From: has})
		}
	}
	t.MakeDepend(Value{From: Join(to.Rest(), target.From)}, Change{AnyKey: true, Deep: true}, t.WithAliases(has, source))
	slices.SortFunc(others, byKey)
	return others
}

// onlyDecides reports whether the provenance says no more than that of a decision on it.
func (p *Provenance) onlyDecides() bool {
	return p == nil || len(p.needs)+len(p.absent)+len(p.Faults())+len(p.Flows()) == 0 && p.partOf == nil && !p.secret && !p.volatile
}

func (d *deferredChanges) add(c Change, condition *Provenance) {
	find := func() int { return slices.IndexFunc(d.changes, func(o deferredChange) bool { return o.Change == c }) }
	c.Deep = false
	if isOneTooMany := len(d.changes) >= mostDeferredKeys && find() < 0; c.AnyKey || isOneTooMany {
		c.Key, c.AnyKey = "", true
	}
	i := find()
	if i < 0 {
		i, d.changes = len(d.changes), append(d.changes, deferredChange{Change: c})
	}
	d.version++
	d.noteChoice(condition)
	d.changes[i].condition, d.changes[i].version = Join(d.changes[i].condition, condition), d.version
}

// mapsBeneath fills maps with each map at or beneath the values, once. It gives up on a
// walk that is to be deferred.
func (t *Tracker) mapsBeneath(maps []*Map, roots []Value, condition *Provenance) (_ []*Map, all bool) {
	// Most walks end within the first few maps, and those are cheaper to search than to hash.
	later := map[*Map]bool{}
	collect := func(m *Map) bool {
		if !slices.Contains(maps[:min(len(maps), fewMaps+1)], m) && !later[m] {
			maps = append(maps, m)
			if len(maps) > fewMaps+1 {
				later[m] = true
			}
		}
		return !t.defers(len(maps), condition)
	}
	for _, v := range roots {
		if !t.outerMaps(v.Data, 0, collect) {
			return nil, false
		}
	}
	for i := 0; i < len(maps) && t.Tick(); i++ {
		maps[i].fetchAll()
		for j := range maps[i].entries {
			if !t.outerMaps(maps[i].entries[j].Value.Data, 0, collect) {
				return nil, false
			}
		}
	}
	return maps, true
}

// enlist puts the maps at or beneath the values into the group.
func (t *Tracker) enlist(roots ...Value) {
	var pending []*Map
	var choices Sum
	var add func(v Value, depth int)
	add = func(v Value, depth int) {
		if v.From.HasAliases() && !v.From.enlisted {
			v.From.enlisted = true
			if v.From.Unknown() {
				t.deferred.noteChoice(v.From)
			} else {
				choices.Add(v.From)
			}
		}
		switch x := v.Data.(type) {
		case *Map:
			if x != nil && x.caughtUp == 0 {
				x.tracker, x.caughtUp, pending = t, t.deferred.version+1, append(pending, x)
			}
		case []any:
			for i := 0; i < len(x) && t.descend(depth); i++ {
				add(Elem(x[i]), depth+1)
			}
		case [][]any:
			for _, list := range x {
				add(Value{Data: list}, depth+1)
			}
		}
	}
	for _, v := range roots {
		add(v, 0)
	}
	for i := 0; i < len(pending) && t.Tick(); i++ {
		m := pending[i]
		m.fetchAll()
		add(Value{From: m.rest}, 0)
		add(Value{From: m.every}, 0)
		for j := range m.entries {
			add(m.entries[j].Value, 0)
			add(Value{From: m.entries[j].Has}, 0)
		}
	}
	t.deferred.noteChoice(choices.Provenance())
}

func (d *deferredChanges) noteChoice(p *Provenance) {
	switch {
	case !p.HasAliases():
	case p.Unknown():
		d.unknownChoices = Join(d.unknownChoices, p.Decision())
	default:
		d.choices = Join(d.choices, p.Decision())
	}
}

// catchUp must come before any use of the provenance that the map holds.
func (m *Map) catchUp() {
	if m.caughtUp != 0 {
		m.applyDeferred()
	}
}

func (m *Map) applyDeferred() {
	t, next := m.tracker, m.caughtUp
	if next > t.deferred.version {
		return
	}
	m.caughtUp = t.deferred.version + 1
	for _, c := range t.deferred.changes {
		if c.version >= next {
			t.makeMapDepend(m, c.Change, c.condition)
		}
	}
}

// defers reports whether a walk through that many maps is deferred.
func (t *Tracker) defers(maps int, condition *Provenance) bool {
	return (t.DeferAll || t.walked > mostWalked && maps > fewMaps) && !condition.Unknown()
}
