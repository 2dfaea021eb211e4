package plan

import (
	"iter"
	"slices"
)

// each yields the waits that a function finds for each resource.
func (p *secondPass) each(waitsOf func(*Resource, *Decision) []Wait) iter.Seq2[int, []Wait] {
	return func(yield func(int, []Wait) bool) {
		for i := range p.Resources {
			if waits := waitsOf(&p.Resources[i], &p.decisions[i]); len(waits) > 0 && !yield(i, waits) {
				return
			}
		}
	}
}

func noWaits(func(int, []Wait) bool) {}

// substitutes holds a new resource that is printed for the very cause for which another is
// kept, such as the one in the else of its guard. Or would be kept, if it were live.
func substitutes(p *secondPass) iter.Seq2[int, []Wait] {
	keptFor := map[string]bool{}
	for i := range p.Resources {
		for _, w := range p.decisions[i].Blocking(&p.Resources[i]) {
			if w.Rule == SourceNotDone && p.Resources[i].Role == Dropped {
				keptFor[w.Key] = true
			}
		}
	}
	return p.each(func(r *Resource, _ *Decision) []Wait {
		for _, c := range r.Causes {
			standsIn := keptFor[c.Key] || c.HidesNothingLive && p.sourceOf(c).isTroubled()
			if standsIn && r.Action == Create && c.Kind != Lost && !p.isNeededBy(r, c, true) {
				why := "since " + c.Source + " isn't done"
				return []Wait{{On: c.Resource, Key: c.Key, Why: why, Reason: Waiting, Whole: true, Substitute: true}}
			}
		}
		return nil
	})
}

// turns blocks an action that takes turns until the resource's predecessors are done.
func turns(p *secondPass) iter.Seq2[int, []Wait] {
	return p.each(func(r *Resource, _ *Decision) []Wait {
		if !p.takesTurns(r) || p.standings[r.Node.ID()].Due {
			return nil
		}
		// A thawed replacement would be deleted, and then held. Nor may a thaw let a release past its gate.
		needsNewObject := r.Action == Create || r.Action == Replace
		w := Wait{Reason: Waiting, Whole: true, IgnoresThaw: needsNewObject || p.awaitsRelease(r)}
		if r.Action == Delete {
			w.Why = "since no step so far prints it, but waits for its predecessors"
		}
		return []Wait{w}
	})
}

// takesTurns is true of creating, replacing and deleting, and of updating where that is ordered.
func (f *facts) takesTurns(r *Resource) bool {
	switch {
	case r.Node == nil || f.Step.OutOfTurn:
		return false
	case r.Action == Update:
		return f.Step.Ordered && r.mayChange()
	case r.Action == Delete:
		return r.Successor == 0 // Otherwise it goes in its successor's turn.
	default:
		return r.Action == Create || r.Action == Replace
	}
}

// keptPredecessors lets a resource that is kept for a source hold up the waves after its own, as it did while it
// was printed. One that is kept for a phase holds up no creation, since the phase may be over for good.
func keptPredecessors(p *secondPass) iter.Seq2[int, []Wait] {
	var kept []int
	for i := range p.Resources {
		r := &p.Resources[i]
		if r.Role == Dropped && !r.Live.Ready && !r.Node.NonBlocking && anyWaitsForSource(p.decisions[i].Blocking(r)) {
			kept = append(kept, i)
		}
	}
	if len(kept) == 0 {
		return noWaits
	}
	return p.each(func(r *Resource, d *Decision) []Wait {
		if !p.takesTurns(r) || r.Action == Delete || d.Outcome == Held || d.Outcome == Kept {
			return nil
		}
		mayHeal := func(w Wait) bool { return p.reach.WaitsFor(w.On, r.Node) }
		holdsUp := func(w Wait) bool { return r.Action != Create || w.Rule == LostValue || w.Rule == SourceNotDone }
		for _, i := range kept {
			before, waits := &p.Resources[i], p.decisions[i].Waits
			if before.Node.Wave < r.Node.Wave && slices.ContainsFunc(waits, holdsUp) && !slices.ContainsFunc(waits, mayHeal) {
				return []Wait{{On: before.Name, Why: "but waits for " + before.Name + ", which is kept and isn't ready", Reason: Waiting, Whole: true}}
			}
		}
		return nil
	})
}

func (r *Resource) mayChange() bool { return r.HasUpdate || r.Volatile }

// awaitsRelease reports whether a gate in front of the resource has yet to open for the present release.
func (p *secondPass) awaitsRelease(r *Resource) bool {
	return slices.ContainsFunc(r.ReleaseGates, func(gate int) bool { return !p.Resources[gate].Gate.StaysOpen && !p.standings[gate].Done })
}

// besideJobs starts nothing new in the wave of a Job that is only kept to finish, so that two migrations don't run at once.
func besideJobs(p *secondPass) iter.Seq2[int, []Wait] {
	running := map[int64]string{}
	for i := range p.Resources {
		r := &p.Resources[i]
		if waits := p.decisions[i].Blocking(r); len(waits) == 1 && waits[0].Rule == RunningJob {
			running[r.Node.Wave] = r.Name
		}
	}
	if len(running) == 0 {
		return noWaits
	}
	return p.each(func(r *Resource, d *Decision) []Wait {
		if r.Action != Create || d.Outcome != Emitted || running[r.Node.Wave] == "" {
			return nil
		}
		job := running[r.Node.Wave]
		return []Wait{{On: job, Why: "but waits for the Job " + job + ", which is still running", Reason: Waiting, Whole: true}}
	})
}

// sameObjects lets a new resource name take an object over only in the reconcile that lets go of the old one.
func sameObjects(p *secondPass) iter.Seq2[int, []Wait] {
	return func(yield func(int, []Wait) bool) {
		for old := range p.Resources {
			successor := p.Resources[old].Successor - 1
			if successor < 0 {
				continue
			}
			oldIsKept, successorIsHeld := p.decisions[old].Outcome == Kept, p.decisions[successor].Outcome == Held
			goesOn := true
			switch {
			case oldIsKept && !successorIsHeld:
				why := "but " + p.Resources[old].Name + " still has its object"
				goesOn = yield(successor, []Wait{{On: p.Resources[old].Name, Why: why, Reason: Waiting, Whole: true, IgnoresThaw: true}})
			case successorIsHeld && !oldIsKept:
				why := "but " + p.Resources[successor].Name + ", which takes over its object, is held"
				goesOn = yield(old, []Wait{{On: p.Resources[successor].Name, Why: why, Reason: Waiting, Whole: true}})
			}
			if !goesOn {
				return
			}
		}
	}
}

// inUse keeps a dropped resource while another may still use it: one that is kept, or has yet
// to finish its ordered update. A resource that this keeps may use other dropped ones in turn.
func inUse(p *secondPass) iter.Seq2[int, []Wait] {
	return func(yield func(int, []Wait) bool) {
		var users []int
		for i := range p.Resources {
			if p.Resources[i].mayUseAny() {
				users = append(users, i)
			}
		}
		for ; len(users) > 0; users = users[1:] {
			user := &p.Resources[users[0]]
			for _, i := range p.mayUse(user, &p.decisions[users[0]]) {
				if p.decisions[i].Outcome != Deleted || p.Resources[i].Successor != 0 {
					continue
				}
				if !yield(i, []Wait{{On: user.Name, Why: "but " + user.Name + " may still use it", Reason: Waiting, Whole: true}}) {
					return
				}
				if p.decisions[i].Outcome == Kept {
					users = append(users, i)
				}
			}
		}
	}
}

// sourceLeaving blocks a deletion for the one reconcile that may delete a resource which its guard has newly found.
// The guard may be for the time when that is gone. This rule comes last, so that it never holds that deletion up.
func sourceLeaving(p *secondPass) iter.Seq2[int, []Wait] {
	return p.each(func(r *Resource, d *Decision) []Wait {
		return waitsFor(r, Leaving, func(c Cause, _ *Change) *Wait {
			source := p.named(c.Resource)
			if d.Outcome != Deleted || source == r || p.decisions[source.Node.ID()].Outcome != Deleted {
				return nil
			}
			return &Wait{Why: "but this reconcile may first delete " + c.Source + ", which its guard reads", Reason: Waiting}
		})
	})
}

func (r *Removal) mayUseAny() bool { return len(r.ComesAfter)+len(r.RefersTo)+len(r.SameWave) > 0 }

// mayUse returns the indexes of the dropped resources that a resource may still use.
func (p *secondPass) mayUse(user *Resource, d *Decision) []int {
	p.Order.Work(len(user.ComesAfter) + len(user.RefersTo))
	switch {
	case !user.mayUseAny(), len(user.UsageEnds) > 0:
		return nil
	case user.Owner == LaterStep && !anyWaitsForSource(d.Waits):
		return nil
	case user.AwaitsDeletionOf != "": // Usages keep the order from here on.
		return nil
	case user.Earlier != nil && user.Earlier.Notice != nil && user.Earlier.Notice.Rule == SourceLeaving: // It waits for the deletion.
		return nil
	case d.Outcome == Kept:
		return slices.Concat(user.ComesAfter, user.RefersTo)
	case !p.Step.Ordered || user.Role == Dropped || !p.isOutdated(user, d):
		return nil
	case user.Live.Updating: // Its annotations are the new version's, and no longer say what the old one came after.
		return slices.Concat(user.ComesAfter, user.SameWave)
	default:
		return user.ComesAfter
	}
}

// letUsagesGo is the one exception to the waits. Crossplane can't delete a resource while a Usage of it
// is kept, and then applies nothing. So a dropped Usage goes when either of the resources that it names does.
func (p *secondPass) letUsagesGo() {
	goes := func(end int) bool { return p.decisions[end].Outcome.deletes() }
	for i := range p.Resources {
		if r := &p.Resources[i]; r.Role == Dropped && slices.ContainsFunc(r.UsageEnds, goes) {
			p.decisions[i].Waits = nil
		}
	}
}
