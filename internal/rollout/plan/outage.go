package plan

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

const (
	settingAdvice = `To remove a value on purpose, set it to false, "" or [].`
	followAdvice  = "A resource that is meant to follow it needs on-outage: Follow."
)

// lostValue blocks all that a lost value would cause, until it is back. Only a key that looks
// removed on purpose has a grace, and when that ends it still replaces and deletes nothing.
func lostValue(f *facts, r *Resource) []Wait {
	waits := waitsFor(r, Lost, func(c Cause, _ *Change) *Wait {
		source := f.sourceOf(c)
		if source == sourceRemoved || f.isNeededBy(r, c, c.DecidesExistence) {
			return nil
		}
		w := &Wait{Why: "since " + c.describeLoss(), Reason: WaitingForValue, Substitute: c.DecidesExistence}
		if source == sourceUndone {
			w.Reason = Waiting
			return w
		}
		return f.withGrace(r, c, w)
	})
	return append(waits, unrememberedLoss(f, r)...)
}

// withGrace says how the wait for a lost value can end, or returns nil if its grace is over.
func (f *facts) withGrace(r *Resource, c Cause, w *Wait) *Wait {
	switch grace := f.graceOf(r, c); {
	case grace != nil && !grace.Ends.After(f.Now):
		return nil
	case grace != nil:
		w.Grace, w.Advice = grace, "That goes through once the value has been missing for "+message.Duration(f.Step.Grace)+"."
	case c.Settable:
		w.Advice = settingAdvice
	}
	return w
}

// graceOf returns nil if a lost value has no grace for the resource's action.
func (f *facts) graceOf(r *Resource, c Cause) *Grace {
	source := f.sourceOf(c)
	isRemovedKey := c.LooksRemoved && source == sourceDone
	looksRemoved := isRemovedKey || source == sourceUnknown
	// What only waits behind a gate isn't deleted because of the value.
	mayDestroy := r.Action != Create && r.Action != Update && c.Kind != LostGate
	if !looksRemoved || mayDestroy {
		return nil
	}
	grace := &Grace{Since: c.MissingSince}
	// The clock may start late, and never early.
	if grace.Since.IsZero() || grace.Since.After(f.Now) || f.XR.Resumed {
		// A later step usually prints a deleted resource again at once, and that outage mustn't write a memo.
		isReported := f.XR.Shown != nil && f.XR.Shown.Reason >= WaitingForValue
		grace.Since, grace.Begins = f.Now, source != sourceUnknown || isReported
	}
	grace.Ends = grace.Since.Add(f.Step.Grace)
	return grace
}

// unrememberedLoss is lostValue for a resource whose memo can't tell. A field that would lose its value waits
// while the resource that it is made from isn't done. If that resource isn't known, it waits for the predecessors.
func unrememberedLoss(f *facts, r *Resource) []Wait {
	return waitsFor(r, Blanked, func(c Cause, _ *Change) *Wait {
		source := f.sourceOf(c)
		isSourceUnknown := c.Resource == "" || source == sourceUnknown
		switch {
		case source == sourceUndone || c.Unready:
			return &Wait{Why: "since " + c.Source + " isn't done", Reason: Waiting}
		case isSourceUnknown && !f.isDue(r):
			return &Wait{Why: "perhaps because a predecessor isn't done", Reason: Waiting}
		default:
			return nil
		}
	})
}

// sourceNotDone blocks changing, removing, replacing and deleting for a flipped test, an
// emptied value or a shorter list, while their resource isn't done. Adding is no harm, unless it takes a new object.
func sourceNotDone(f *facts, r *Resource) []Wait {
	judge := func(c Cause, field *Change) *Wait {
		// A resource's own change may be what heals it.
		mayHeal := c.Kind == Flipped && c.Resource == r.Name && r.Role != Dropped
		addsField := field != nil && field.Adds && r.Action == Update
		if !f.sourceOf(c).isTroubled() || r.Action == Create || addsField || mayHeal {
			return nil
		}
		return &Wait{Why: "since " + c.Source + " isn't done", Reason: Waiting}
	}
	return append(waitsFor(r, Flipped, judge), waitsFor(r, Shrunk, judge)...)
}

// statusFlipped blocks replacing and deleting for a test on the status of a resource that is
// done, until it flips back. A database that takes a backup is Ready, and yet not "available".
func statusFlipped(f *facts, r *Resource) []Wait {
	return waitsFor(r, Flipped, func(c Cause, _ *Change) *Wait {
		if !c.OnStatus || f.sourceOf(c) != sourceDone || r.Action == Create || r.Action == Update {
			return nil
		}
		return &Wait{Why: "since a test on the status of " + c.Source + " has flipped", Advice: followAdvice, Reason: Waiting}
	})
}

// newPrerequisite blocks deleting a resource whose guard has come to wait for another, until that is done.
// What a later step makes a field of the XR's status from can't be seen, so that is waited for while the XR settles.
func newPrerequisite(f *facts, r *Resource) []Wait {
	forStatus := waitsFor(r, NewStatus, func(c Cause, _ *Change) *Wait {
		if !f.XR.Settling {
			return nil
		}
		return &Wait{Why: "since its new guard reads " + c.Part + " in " + c.Source + ", which may change before the XR is ready", Reason: Waiting}
	})
	forLeaving := waitsFor(r, Leaving, func(c Cause, _ *Change) *Wait {
		source := f.named(c.Resource)
		hasNewStatus := slices.ContainsFunc(source.Causes, func(c Cause) bool { return c.Kind == NewStatus })
		if !f.XR.Settling || !hasNewStatus || source == r {
			return nil
		}
		return &Wait{Why: "since its new guard reads " + c.Source + ", which may be deleted once the XR is ready", Reason: Waiting}
	})
	forResources := waitsFor(r, NewTest, func(c Cause, _ *Change) *Wait {
		source := f.sourceOf(c)
		// The memo of a resource that is gone went with it, so a test that looks new may have flipped.
		mayHaveFlipped := r.Role == Absent && source == sourceUnsynced
		if source != sourceUndone && source != sourceUnknown && !mayHaveFlipped {
			return nil
		}
		return &Wait{Why: "since its guard waits for " + c.Source + ", which isn't done", Reason: Waiting}
	})
	return slices.Concat(forResources, forStatus, forLeaving)
}

// predecessorNotDone blocks any change while a changed field is made from a predecessor
// that isn't done, which may be half-way through a change of its own.
func predecessorNotDone(f *facts, r *Resource) []Wait {
	return waitsFor(r, Predecessor, func(c Cause, _ *Change) *Wait {
		if f.sourceOf(c) != sourceUndone || f.isHeldAsSubstitute(f.named(c.Resource)) {
			return nil
		}
		return &Wait{Why: "since " + c.Source + " isn't done", Reason: Waiting, Whole: true}
	})
}

// gateInDoubt blocks what a shut gate would, while an outage may be why that is open or isn't printed.
func gateInDoubt(f *facts, r *Resource) []Wait {
	return waitsFor(r, LostGate, func(c Cause, _ *Change) *Wait {
		mayHeal := c.Resource == r.Name || f.reach.WaitsFor(c.Resource, r.Node)
		if !f.takesTurns(r) || mayHeal || f.sourceOf(c) == sourceRemoved {
			return nil
		}
		return f.withGrace(r, c, &Wait{Why: "since a gate depends on " + c.Source + ", which has an outage", Reason: WaitingForValue, Whole: true})
	})
}

// isHeldAsSubstitute reports whether a new resource is printed only because a value is lost.
func (f *facts) isHeldAsSubstitute(r *Resource) bool {
	if r.Earlier != nil && r.Earlier.Outcome == Held {
		return r.Earlier.Done
	}
	return r.Action == Create && !r.FollowsOutages && isSubstitute(lostValue(f, r))
}

// statusChanging blocks for one reconcile what has read a field of the XR's status that is about to change.
// One that may stay is waited for only as another wait ends, and only once.
func statusChanging(f *facts, r *Resource) []Wait {
	return waitsFor(r, StaleStatus, func(c Cause, _ *Change) *Wait {
		why := "but this reconcile first changes " + c.Part + " in " + c.Source
		shown := f.XR.Shown
		followsOtherWait := shown != nil && shown.Reason != Complete && !strings.Contains(shown.Message, why)
		if c.MayStay && !followsOtherWait {
			return nil
		}
		return &Wait{Why: why, Reason: Waiting, Whole: true}
	})
}

// incomplete blocks a document that lacks a value. A thaw can only apply the rest to a live resource.
func incomplete(_ *facts, r *Resource) []Wait {
	if r.Lack == nil || r.Role != Printed {
		return nil
	}
	return []Wait{{Reason: Waiting, Whole: true, IgnoresThaw: r.Live == nil || !r.Lack.HasRest}}
}

// waitsFor asks judge about each cause of one kind, with the field that has it or with nil
// for the whole action. It returns one wait for each cause that blocks.
func waitsFor(r *Resource, kind CauseKind, judge func(Cause, *Change) *Wait) []Wait {
	var waits []Wait
	add := func(c Cause, field *Change, fields ...int) {
		if c.Kind != kind {
			return
		}
		w := judge(c, field)
		if w == nil {
			return
		}
		w.On, w.Key = c.Resource, c.Key
		w.Whole = w.Whole || !canGoOnWithout(r, field, c)
		i := slices.IndexFunc(waits, func(known Wait) bool { return known.Key == w.Key && known.Why == w.Why })
		if i < 0 {
			i = len(waits)
			waits = append(waits, *w)
		}
		waits[i].Fields = append(waits[i].Fields, fields...)
		waits[i].Whole = waits[i].Whole || w.Whole
	}
	for _, c := range r.Causes {
		add(c, nil)
	}
	for i := range r.Changes {
		for _, c := range r.Changes[i].Causes {
			add(c, &r.Changes[i], i)
		}
	}
	return waits
}

// canGoOnWithout reports whether the rest of a resource is applied while a cause blocks one field. Half of
// a release may be worse than none, but a resource that waits for itself must be able to heal.
// So must one that waits for the XR, since the XR waits for it.
func canGoOnWithout(r *Resource, field *Change, c Cause) bool {
	if r.Action != Update || field == nil {
		return false
	}
	return !field.Entangled || c.Resource == r.Name || c.OnXR
}

func (c Cause) describeLoss() string {
	if c.Part == "" {
		return "nothing is found in " + c.Source
	}
	return c.Part + " is missing from " + c.Source
}
