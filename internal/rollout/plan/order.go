package plan

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// cloudUpdate blocks nothing of the resource. It stands for the later waves' wait until the
// cloud shows an update, which may be never, so that a thaw can end that.
func cloudUpdate(_ *facts, r *Resource) []Wait {
	if r.Live == nil || !r.Live.Mirrored {
		return nil
	}
	return []Wait{{On: r.Name, Reason: Waiting}}
}

// deletionOrder blocks deleting a resource until those after it are gone, and creating one until its namesake is.
func deletionOrder(_ *facts, r *Resource) []Wait {
	if r.Lingers == "" {
		return nil
	}
	return []Wait{{Why: "but waits until " + r.Lingers + " is gone", Reason: Waiting, Whole: true}}
}

// earlierStep leaves a resource held or kept if an earlier step has it so.
func earlierStep(_ *facts, r *Resource) []Wait {
	if r.Earlier == nil || r.Earlier.Outcome != Held && r.Earlier.Outcome != Kept {
		return nil
	}
	return []Wait{{Reason: Waiting, Whole: true, Firm: true}}
}

// settle returns the standing of each node of the order. decisions has the waits so far, or is nil.
func (f *facts) settle(decisions []Decision) []graph.Standing {
	if decisions != nil && !slices.ContainsFunc(decisions, func(d Decision) bool { return len(d.Waits) > 0 }) {
		return f.firstStandings
	}
	states := make([]graph.State, len(f.Order.Nodes()))
	for i, n := range f.Order.Nodes() {
		if n.Kind == graph.Missing {
			n = f.Order.Resource(n.Name)
		}
		r, d := f.at(n), &Decision{}
		if r == nil {
			continue
		}
		if decisions != nil {
			d = &decisions[n.ID()]
		}
		states[i] = f.stateOf(r, d)
	}
	return f.Order.Settle(states, f.XR.CreatedAt, f.Now)
}

func (f *facts) stateOf(r *Resource, d *Decision) graph.State {
	state := graph.State{Done: f.letsOthersPass(r, d), ProvesPassage: r.Live != nil && !r.ProvesNothing}
	if r.Live != nil {
		state.Since = r.Live.Finished
	}
	if r.Gate != nil {
		state.Gate, state.Since = &r.Gate.GateState, r.Gate.ApprovedAt
	}
	return state
}

// letsOthersPass reports whether what comes after a resource needn't wait for it.
func (f *facts) letsOthersPass(r *Resource, d *Decision) bool {
	waits := d.blockedBy(r)
	switch {
	case r.Role == Block:
		return false
	case r.Role == Dropped:
		// What names a resource that an outage has dropped goes on counting on it.
		return r.isSettled() && (r.Earlier != nil || slices.ContainsFunc(waits, func(w Wait) bool { return w.Rule.isOutage() }))
	case r.Earlier != nil && r.Earlier.Done && r.Earlier.Outcome != Emitted, isSubstitute(waits):
		return true
	case r.Lack != nil:
		return f.lacksWhatComesAfter(r)
	default:
		return r.isSettled() && !f.isOutdated(r, d)
	}
}

func isSubstitute(waits []Wait) bool {
	return slices.ContainsFunc(waits, func(w Wait) bool { return w.Substitute })
}

// lacksWhatComesAfter reports whether an incomplete resource waits for one that waits for it. A ready
// one then lets that go ahead. So does a held one whose own step couldn't know the order.
func (f *facts) lacksWhatComesAfter(r *Resource) bool {
	return slices.ContainsFunc(r.Lack.From, func(name string) bool {
		source := f.named(name)
		if source == nil || source == r || f.Order.Precedes(name, r.Node) {
			return false
		}
		mayPass := r.Live != nil && r.Live.Ready || r.Earlier != nil && source.Earlier == nil
		return mayPass && f.reach.WaitsFor(name, r.Node)
	})
}

// isOutdated reports whether later waves wait for a resource's update. They don't if
// only an outage would change it, or if it waits for one of them.
func (f *facts) isOutdated(r *Resource, d *Decision) bool {
	if r.Live == nil {
		return false
	}
	if r.Live.Unfinished != "" || r.Earlier != nil && r.Earlier.Outdated {
		return true
	}
	if !r.HasUpdate || !f.Step.Ordered && r.Action != Replace {
		return false
	}
	var blocked []int
	isOutage := false
	for _, w := range d.blockedBy(r) {
		if w.Whole && w.On != "" && w.On != r.Name && f.reach.WaitsFor(w.On, r.Node) {
			return false
		}
		if w.Rule.isOutage() || w.Rule == TemplateMistake {
			blocked, isOutage = append(blocked, w.Fields...), true
		}
	}
	return !isOutage || hasOwnUpdate(r, blocked)
}

// hasOwnUpdate reports whether an edit would change the resource, besides the fields that are blocked.
// A removal doesn't count: it may be of what a later step adds.
func hasOwnUpdate(r *Resource, blocked []int) bool {
	for i, change := range r.Changes {
		if slices.Contains(blocked, i) {
			if change.Entangled && r.SpecMayBeNew {
				return true
			}
		} else if !change.Removes {
			return true
		}
	}
	return false
}
