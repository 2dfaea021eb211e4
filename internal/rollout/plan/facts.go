package plan

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// facts are a snapshot, and what follows from it before anything is decided.
type facts struct {
	*Snapshot

	// absent has the resources that are in no graph, by name.
	absent map[string]*Resource
	// reach says which resources wait for which.
	reach *graph.Reach
	// firstStandings say which nodes are due and done, before any wait is known.
	firstStandings []graph.Standing
	// droppedOnPurpose remembers the answers of isDroppedOnPurpose, which depend on each other.
	droppedOnPurpose map[*Resource]bool
}

func newFacts(s *Snapshot) *facts {
	f := &facts{Snapshot: s, absent: map[string]*Resource{}, droppedOnPurpose: map[*Resource]bool{}}
	for i := range s.Resources {
		if r := &s.Resources[i]; r.Role == Absent {
			f.absent[r.Name] = r
		}
	}
	f.reach = s.Order.Reach(f.awaitedBy)
	f.firstStandings = f.settle(nil)
	return f
}

// at returns the resource that a node stands for, or nil for one that the graph added.
func (f *facts) at(n *graph.Node) *Resource {
	if n == nil || n.ID() >= len(f.Resources) || f.Resources[n.ID()].Node != n {
		return nil
	}
	return &f.Resources[n.ID()]
}

// named returns nil for a name that the snapshot doesn't have.
func (f *facts) named(name string) *Resource {
	if r := f.at(f.Order.Resource(name)); r != nil {
		return r
	}
	return f.absent[name]
}

// awaitedBy names the resources whose values a new resource may wait for.
func (f *facts) awaitedBy(n *graph.Node) []string {
	r := f.at(n)
	if r == nil || r.Live != nil {
		return nil
	}
	var names []string
	if r.Lack != nil {
		names = slices.Clone(r.Lack.From)
	}
	for _, c := range r.Causes {
		names = append(names, c.Resource)
	}
	return names
}

// isNeededBy reports whether the source of a cause can't come back until the new resource r is created, so that
// holding r would be a deadlock. The order doesn't wait for a substitute, so only a source that lacks a value can need one.
func (f *facts) isNeededBy(r *Resource, c Cause, isSubstitute bool) bool {
	source := f.named(c.Resource)
	switch {
	case r.Action != Create:
		return false
	case f.reach.WaitsFor(c.Resource, r.Node):
		return !isSubstitute || source == nil || source == r || len(f.awaitedBy(source.Node)) > 0
	default:
		return !isSubstitute && f.isBehindGuardOn(source, r, map[*Resource]bool{})
	}
}

// isBehindGuardOn reports whether an absent resource isn't printed for want of r, or of another that is behind such a guard.
func (f *facts) isBehindGuardOn(absent, r *Resource, seen map[*Resource]bool) bool {
	if absent == nil || absent.Role != Absent || seen[absent] {
		return false
	}
	seen[absent] = true
	return slices.ContainsFunc(absent.Causes, func(c Cause) bool {
		return c.Resource == r.Name || f.isBehindGuardOn(f.named(c.Resource), r, seen)
	})
}

func (f *facts) isDue(r *Resource) bool {
	return r.Node == nil || f.Step.OutOfTurn || f.firstStandings[r.Node.ID()].Due
}

// isReadyAndComplete reports whether a resource is done, apart from any ordered update.
func (r *Resource) isReadyAndComplete() bool { return r.Live != nil && r.Live.Ready && r.Lack == nil }

// isHeldOrKeptEarlier reports whether an earlier step has the resource wait.
func (r *Resource) isHeldOrKeptEarlier() bool {
	return r.Earlier != nil && (r.Earlier.Outcome == Held || r.Earlier.Outcome == Kept)
}

// A sourceState is how the source of a cause stands.
type sourceState uint8

const (
	// sourceDone is also the state of a source that is no resource, such as the environment.
	sourceDone sourceState = iota
	// sourceUnsynced is done, but says that it is out of sync or unready.
	sourceUnsynced
	sourceUndone
	// sourceUnknown is a later step's resource that isn't live, which that step may or may not print.
	sourceUnknown
	// sourceRemoved was dropped on purpose, so that what it takes away is meant to go.
	sourceRemoved
)

func (s sourceState) isTroubled() bool { return s == sourceUndone || s == sourceUnsynced }

func (f *facts) sourceOf(c Cause) sourceState {
	source := f.named(c.Resource)
	switch {
	case c.Unready:
		return sourceUnsynced
	case source == nil:
		return sourceDone
	case f.isDroppedOnPurpose(source) && !c.Foreign:
		return sourceRemoved
	case f.isDroppedOnPurpose(source) && source.Live == nil:
		return sourceUnknown
	case !source.isReadyAndComplete():
		return sourceUndone
	case source.Live.Troubled:
		return sourceUnsynced
	default:
		return sourceDone
	}
}

// isDroppedOnPurpose reports whether a resource isn't printed, and no block that could print it waits for a source.
func (f *facts) isDroppedOnPurpose(r *Resource) bool {
	isUnprinted := r.Role == Dropped || r.Role == Absent
	if !isUnprinted || r.Earlier != nil || r.Expected || f.mayPrintMore() {
		return false
	}
	if onPurpose, known := f.droppedOnPurpose[r]; known {
		return onPurpose
	}
	// The rules below ask the same of their sources, and may come back to this resource. Until
	// then it counts as dropped on purpose unless it is live, since only a live one can recover.
	f.droppedOnPurpose[r] = r.Live == nil
	waits := slices.Concat(lostValue(f, r), sourceNotDone(f, r), statusFlipped(f, r), newPrerequisite(f, r), statusChanging(f, r))
	f.droppedOnPurpose[r] = len(waits) == 0 || r.FollowsOutages
	return f.droppedOnPurpose[r]
}

func (f *facts) mayPrintMore() bool {
	return f.Order.HasBlock() || f.Step.MayPrintMore || len(f.Step.Unanswered) > 0
}
