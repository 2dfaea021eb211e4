package eval

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// effects are what a block may do, on any course, to what outlives it.
type effects struct {
	// assigned are the slots of variables that it may assign to. kept are those
	// that it assigns their own map to, which matters only if they hold none.
	assigned, kept []int
	changes        []change
	// moved are the older values that it may store somewhere else.
	moved []*movedTree
	// rough says that the block was too tangled to follow.
	rough bool
}

// A movedTree has the moved values in one variable. Their paths mostly start alike,
// and each start is then followed once.
type movedTree struct {
	slot int
	// key leads here from the parent, and whole says that the value here is moved itself.
	key   string
	whole bool
	parts []*movedTree
}

// move adds a value. Those of one variable must come together.
func (e *effects) move(a alias) {
	if n := len(e.moved); n == 0 || e.moved[n-1].slot != a.slot {
		e.moved = append(e.moved, &movedTree{slot: a.slot})
	}
	at := e.moved[len(e.moved)-1]
	for rest := a.path; rest != ""; {
		var key string
		key, rest = rest.cut()
		at = at.part(key)
	}
	at.whole = true
}

func (t *movedTree) part(key string) *movedTree {
	i := slices.IndexFunc(t.parts, func(part *movedTree) bool { return part.key == key })
	if i < 0 {
		i, t.parts = len(t.parts), append(t.parts, &movedTree{slot: t.slot, key: key})
	}
	return t.parts[i]
}

// A change is one that a block may make to an older map.
type change struct {
	target alias
	value.Change
	// keySlot, unless it is 0, is the slot of the variable that holds the key.
	keySlot int
	// lastStepSlot is the same for the last step of the target's path.
	lastStepSlot int
	// byLoopKey says that the block is a loop, and the change is at or beneath
	// the key of its turn.
	byLoopKey bool
}

// makeEffectsDepend makes all that a block may assign or change depend on its
// decision, whether or not it runs. It returns the provenance for what the block
// does store.
func (r *run) makeEffectsDepend(of *lazyEffects, decision *value.Provenance) *value.Provenance {
	// An enclosing block with the same condition has already done this.
	if of == nil || decision.AddsNothingTo(r.condition) {
		return decision
	}
	e := of.get()
	if e.rough && !r.tracker.OK(r.tracker.Budget().Check()) {
		return decision
	}
	if finder, useful := r.tracker.FindAliases(decision); useful {
		for _, moved := range e.moved {
			r.findAliases(&finder, *r.slot(moved.slot), moved)
		}
		for _, slot := range e.assigned {
			finder.Add(*r.slot(slot))
		}
		decision = finder.Provenance()
	}
	r.makeChangesDepend(e.changes, decision)
	if decision.HasAliases() {
		r.makeChangesDepend(e.changes, decision) // In a loop, one may reach a map that a later one moved.
	}
	for _, slot := range e.assigned {
		*r.slot(slot) = r.slot(slot).With(decision)
	}
	for _, slot := range e.kept {
		if m, _ := r.slot(slot).Data.(*value.Map); m == nil {
			*r.slot(slot) = r.slot(slot).With(decision)
		}
	}
	return decision
}

func (r *run) makeChangesDepend(changes []change, decision *value.Provenance) {
	for _, c := range changes {
		if c.keySlot != 0 {
			c.Key = r.keyIn(c.keySlot)
			c.AnyKey = c.Key == anyKey
		}
		if c.lastStepSlot != 0 {
			c.target.path = c.target.path.withLastStep(r.keyIn(c.lastStepSlot))
		}
		r.resolve(*r.slot(c.target.slot), c.target.path, decision, func(v value.Value, whole bool) {
			if whole {
				r.tracker.MakeDependBeneath(v, c.Change, decision)
			} else {
				r.tracker.MakeDepend(v, c.Change, decision)
			}
		})
	}
}

// keyIn returns the key that a variable holds, or anyKey if that might be another with other data.
func (r *run) keyIn(slot int) string {
	key := r.slot(slot)
	if name, isText := key.Data.(string); isText && key.From.Decision() == nil {
		return name
	}
	return anyKey
}

// findAliases adds each value in v that is moved, and what those on the way might have
// been. It reports whether more could matter.
func (r *run) findAliases(finder *value.AliasFinder, v value.Value, moved *movedTree) bool {
	if moved.whole && !finder.Add(v) {
		return false
	}
	if len(moved.parts) == 0 {
		return true
	}
	if v.From.HasAliases() && !finder.Add(value.Value{From: v.From.Decision()}) {
		return false
	}
	if !r.tracker.Tick() {
		return false
	}
	for _, part := range moved.parts {
		if !r.findAliasesUnder(finder, v, part) {
			return false
		}
	}
	return true
}

func (r *run) findAliasesUnder(finder *value.AliasFinder, v value.Value, part *movedTree) bool {
	into := func(e value.Entry) bool {
		return (!e.Has.HasAliases() || finder.Add(value.Value{From: e.Has})) && r.findAliases(finder, e.Value, part)
	}
	switch x := v.Data.(type) {
	case *value.Map:
		if part.key != anyKey {
			return into(x.Entry(part.key))
		}
		for e := range x.Aliasing {
			if !into(e) {
				return false
			}
		}
		return finder.Add(value.Value{From: x.Rest()})
	case []any:
		for i := 0; i < len(x) && part.key == anyKey; i++ {
			if !r.findAliases(finder, value.Elem(x[i]), part) {
				return false
			}
		}
	}
	return true
}

// resolve calls found for each value at a path in v. Where those would be too many
// to go through, it gives the whole that they are beneath.
func (r *run) resolve(v value.Value, p path, decision *value.Provenance, found func(v value.Value, whole bool)) {
	if !r.tracker.Tick() {
		return
	}
	key, rest := p.cut()
	into := func(part value.Value) { r.resolve(part.With(v.From.Decision()), rest, decision, found) }
	m, isMap := v.Data.(*value.Map)
	list, isList := v.Data.([]any)
	switch {
	case p == "":
		found(v, false)
	case isMap && key != anyKey:
		e := m.Entry(key)
		into(e.Value.With(e.Has))
	case key == anyKey && !r.tracker.MayWalk(v, decision):
		found(v, true)
	case isMap:
		into(value.Value{From: m.Rest()})
		for _, e := range m.Entries() {
			into(e.Value.With(e.Has))
		}
	case isList && key == anyKey:
		into(value.Value{})
		for _, x := range list {
			into(value.Elem(x))
		}
	default:
		into(value.Value{}) // With other data there may be a map here.
	}
}
