package plan

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// cloudUpdate blocks nothing of the resource itself. Later waves wait until the cloud shows
// its update, which may be never, and this wait gives them a token to thaw.
func cloudUpdate(_ *facts, r *Resource) []Wait {
	if r.Live == nil || !r.Live.CloudLags {
		return nil
	}
	return []Wait{{On: r.Name, Reason: Waiting}}
}

// deletionOrder blocks deleting a resource until those after it are gone, and creating one until the old object of its name is.
func deletionOrder(_ *facts, r *Resource) []Wait {
	if r.AwaitsDeletionOf == "" {
		return nil
	}
	return []Wait{{Why: "but waits until " + r.AwaitsDeletionOf + " is gone", Reason: Waiting, Whole: true}}
}

// earlierStep leaves a resource held or kept if an earlier step has it so.
func earlierStep(_ *facts, r *Resource) []Wait {
	if !r.isHeldOrKeptEarlier() {
		return nil
	}
	return []Wait{{Reason: Waiting, Whole: true, IgnoresThaw: true}}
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
	state := graph.State{Done: f.letsOthersPass(r, d), ProvesPassage: r.Live != nil && !r.DoesNotProvePassage}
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
	waits := d.Blocking(r)
	switch {
	case r.Role == Block:
		return false
	case r.Role == Dropped:
		// A resource that is only dropped because of an outage still serves those that depend on it.
		isKept := r.Earlier != nil || anyWaitsForSource(waits)
		return isKept && r.isReadyAndComplete()
	case r.Earlier != nil && r.Earlier.Done && r.Earlier.Outcome != Emitted, isSubstitute(waits):
		return true
	case r.Lack != nil:
		return f.lacksWhatComesAfter(r)
	default:
		return r.isReadyAndComplete() && !f.isOutdated(r, d)
	}
}

func anyWaitsForSource(waits []Wait) bool {
	return slices.ContainsFunc(waits, func(w Wait) bool { return w.Rule.waitsForSource() })
}

func isSubstitute(waits []Wait) bool {
	return slices.ContainsFunc(waits, func(w Wait) bool { return w.Substitute })
}

// lacksWhatComesAfter reports whether an incomplete resource lacks a value from one that waits for it. To avoid
// that deadlock, it lets the other go ahead if it is ready, or if its own step came too early to know the order.
func (f *facts) lacksWhatComesAfter(r *Resource) bool {
	return slices.ContainsFunc(r.Lack.From, func(name string) bool {
		source := f.named(name)
		if source == nil || source == r || f.Order.Precedes(name, r.Node) {
			return false
		}
		isReady := r.Live != nil && r.Live.Ready
		isFromEarlierStep := r.Earlier != nil && source.Earlier == nil
		if !isReady && !isFromEarlierStep {
			return false
		}
		return f.reach.WaitsFor(name, r.Node)
	})
}

// isOutdated reports whether later waves wait for a resource's update. They don't if
// only an outage would change it, or if it waits for one of them.
func (f *facts) isOutdated(r *Resource, d *Decision) bool {
	if r.Live == nil {
		return false
	}
	isOutdatedEarlier := r.Earlier != nil && r.Earlier.Outdated
	if r.Live.Unfinished != "" || isOutdatedEarlier {
		return true
	}
	isOrdered := f.Step.Ordered || r.Action == Replace
	if !r.HasUpdate || !isOrdered {
		return false
	}
	var blocked []int
	isOutage := false
	for _, w := range d.Blocking(r) {
		if w.Whole && w.On != "" && w.On != r.Name && f.reach.WaitsFor(w.On, r.Node) {
			return false
		}
		if w.Rule.waitsForSource() || w.Rule == TemplateMistake {
			isOutage = true
			blocked = append(blocked, w.Fields...)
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
