package eval

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// indexesMembers reports whether a loop over v, a group of sources, changes
// nothing but the keys that are named like the members. Large templates index
// all observed resources so. Each such key then depends on its own member alone,
// and not on the whole group.
func (l *loop) indexesMembers(r *run, v value.Value, decision *value.Provenance) bool {
	group := v.From.Group()
	if group == nil || l.effects == nil || l.breaks || len(l.variables) < 2 || !decision.ReadsNoMoreThan(group.Provenance()) {
		return false
	}
	e := l.effects.get()
	if len(e.assigned) > 0 || slices.ContainsFunc(e.changes, func(c change) bool { return !c.byLoopKey }) {
		return false
	}
	plain := true
	for _, a := range e.moved {
		if a.slot == l.collection { // A member's own parts depend on it anyway.
			continue
		}
		finder, useful := r.tracker.FindAliases(decision)
		if useful {
			r.findAliases(&finder, *r.slot(a.slot), a)
		}
		plain = plain && !finder.Provenance().HasAliases()
	}
	for _, slot := range e.kept {
		m, _ := r.slot(slot).Data.(*value.Map)
		plain = plain && m != nil
	}
	if !plain {
		return false
	}
	for _, c := range e.changes {
		r.resolve(*r.slot(c.target.slot), c.target.path, decision, func(target value.Value, whole bool) {
			if m, _ := target.Data.(*value.Map); whole {
				r.tracker.MakeDependBeneath(target, c.Change, decision)
			} else if m == nil || c.Deep || target.From.HasAliases() || !m.KeyBy(group) {
				r.tracker.MakeDepend(target, c.Change, decision)
			}
		})
	}
	return true
}
