package status

import (
	"cmp"
	"slices"
	"strings"
)

// An Outcome is how far the present spec of an XR has come.
type Outcome uint8

// The outcomes.
const (
	UnderWay Outcome = iota
	RolledOut
	// AtGate is a gate that waits for an approval or for its condition. A delay ends by itself.
	AtGate
	HasFailed
	// Hidden is a claim whose XR can't be read. Nothing tells one release of it from the last.
	Hidden
)

// A Verdict is an Outcome, for an XR and all that are nested in it.
type Verdict struct {
	Outcome Outcome
	Why     string
	// Proven is false if it rests on conditions that no replay confirms. A reconcile that
	// is under way may be about to change those, so it counts only once it has lasted.
	Proven bool
}

// Verdict never gives the outcome of an earlier spec as Proven.
func (x *XR) Verdict() Verdict {
	byOutcome := map[Outcome]Verdict{}
	isProven, allCaughtUp := true, true
	for prefix, xr := range x.All() {
		// Whatever a nested XR says may be about a spec that its parent is about to change.
		if prefix != "" && x.awaitsChange(xr) {
			continue
		}
		v := xr.ownVerdict()
		if prefix != "" && v.Why != "" {
			v.Why = strings.TrimSuffix(prefix, "/") + ": " + v.Why
		}
		if _, known := byOutcome[v.Outcome]; !known {
			byOutcome[v.Outcome] = v
		}
		isProven = isProven && v.Proven
		allCaughtUp = allCaughtUp && xr.Behind == ""
	}
	// While any of the XRs is behind, a failure or a gate may be the last release's, and so counts as under way.
	for _, outcome := range []Outcome{Hidden, HasFailed, AtGate} {
		if v, found := byOutcome[outcome]; found && (allCaughtUp || outcome == Hidden) {
			v.Proven = v.Proven && x.isWhole
			return v
		}
	}
	for _, outcome := range []Outcome{UnderWay, HasFailed, AtGate} {
		if v, found := byOutcome[outcome]; found {
			return Verdict{Outcome: UnderWay, Why: v.Why}
		}
	}
	return Verdict{Outcome: RolledOut, Proven: isProven}
}

// awaitsChange reports whether a change that waits is pending for a nested XR, or for one around it.
func (x *XR) awaitsChange(nested *XR) bool {
	for _, r := range x.Resources {
		if r.Nested == nil {
			continue
		}
		for _, inner := range r.Nested.All() {
			if inner == nested {
				changeWaits := len(r.Waits) > 0 && r.Pending != ""
				return changeWaits || r.Nested.awaitsChange(nested)
			}
		}
	}
	return false
}

func (x *XR) ownVerdict() Verdict {
	switch {
	case x.isHidden:
		return Verdict{Outcome: Hidden, Why: x.Missing[0], Proven: true}
	case x.Reason == Deleting:
		return Verdict{Outcome: HasFailed, Why: x.Cause, Proven: true}
	case x.Behind != "":
		return Verdict{Why: x.Behind}
	case x.isFatal:
		return Verdict{Outcome: HasFailed, Why: x.Cause}
	case x.Reason == Unsynced, x.Reason == Paused:
		return Verdict{Why: x.Cause}
	}
	// Something that waits for nothing is done by the next reconcile, unless the replay is wrong to expect it.
	isProven := x.isWhole && !slices.ContainsFunc(x.Resources, func(r *Resource) bool { return r.Pending != "" && len(r.Waits) == 0 })
	all := slices.Concat(x.Resources, x.Gates)
	if x.Reason == Failed && x.failsOnItsSpec() {
		return Verdict{Outcome: HasFailed, Why: x.Cause, Proven: isProven}
	}
	if i := slices.IndexFunc(all, (*Resource).needsSomeone); i >= 0 {
		return Verdict{Outcome: AtGate, Why: "Gate " + all[i].Name + " is shut", Proven: isProven}
	}
	if x.Reason != Complete {
		return Verdict{Why: x.Cause}
	}
	// Unless updates are ordered, a step counts a resource as done once it has sent it its change.
	for _, r := range x.Resources {
		keepsXRUnready := x.needsEachReady && r.State != Ready
		if r.isUnsynced || keepsXRUnready {
			return Verdict{Why: r.Name + " isn't done: " + cmp.Or(r.Detail, string(r.State))}
		}
	}
	return Verdict{Outcome: RolledOut, Proven: isProven}
}

// failsOnItsSpec is false while each failure may be the last release's: a change is yet to reach it, or to be seen.
func (x *XR) failsOnItsSpec() bool {
	isCurrent := func(r *Resource) bool {
		isAboutToChange := r.Pending != "" && r.live != nil
		return !r.hasOldStatus && !isAboutToChange
	}
	failures := slices.DeleteFunc(slices.Concat(x.Resources, x.Gates), func(r *Resource) bool { return r.State != Broken })
	return len(failures) == 0 || slices.ContainsFunc(failures, isCurrent)
}

// needsSomeone is true of a gate that is shut for more than its delay, which is the only Wait that a gate has.
func (r *Resource) needsSomeone() bool {
	return r.State == Shut && (r.Approval != "" || len(r.Waits) == 0)
}

// WhyOffersMayBeStale says why a token or an approval that is on offer may be for an earlier spec, or returns "".
// A replay sees what Crossplane has yet to, unless that hasn't reached the XR.
func (x *XR) WhyOffersMayBeStale() string {
	for _, xr := range x.All() {
		replayIsAhead := xr.Replayed && xr.Behind == notReconciled
		if xr.Behind != "" && !replayIsAhead {
			return xr.Behind
		}
	}
	return ""
}
