package plan

import (
	"cmp"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// obstacleOf says why a node of the order isn't done. It has no reason if the node is done, or only waits for its predecessors.
func (p *secondPass) obstacleOf(r *Resource, d *Decision) Obstacle {
	lacksOwnValue := r.Lack != nil && r.Role != PassedThrough
	switch {
	case r.Node == nil || r.Role == Dropped, d.Done && r.Lack == nil:
		return Obstacle{}
	case !p.Step.UsesWaves && !lacksOwnValue:
		return Obstacle{}
	case r.Action == Create && d.Notice != nil: // The notice says why it is held.
		return Obstacle{}
	case r.Live != nil && r.Live.Failed:
		return Obstacle{Reason: Failed, Detail: "failed: " + r.Live.Status}
	case r.Earlier != nil && r.Earlier.Obstacle.Reason > Waiting:
		return r.Earlier.Obstacle
	case !d.Due:
		return Obstacle{}
	case r.Earlier != nil && r.Earlier.Obstacle.Reason == Waiting:
		return r.Earlier.Obstacle
	case r.Earlier != nil && !r.Earlier.Done:
		return Obstacle{Reason: Waiting, Detail: "an earlier step holds it back"}
	case r.Lack != nil:
		return Obstacle{Reason: WaitingForValue, Detail: oneLine(r.Lack.Problem.About("").Error()), Places: message.PlacesOf(r.Lack.Problem)}
	case r.Role == Gate:
		return p.gateObstacle(r, d)
	default:
		return Obstacle{Reason: Waiting, Detail: resourceDetail(r, d)}
	}
}

// resourceDetail says why a resource that is due and complete isn't done.
func resourceDetail(r *Resource, d *Decision) string {
	switch {
	case r.Live == nil:
		return "not created yet"
	case d.Outcome == Replaced:
		return "being replaced"
	case awaitsItsUpdate(r, d):
		return "change not applied yet"
	case r.Live.Ready:
		return cmp.Or(r.Live.Unfinished, "change not synced yet")
	default:
		return cmp.Or(r.Live.Status, "not ready")
	}
}

// awaitsItsUpdate reports whether a live resource is held up by a change that it has yet to get, rather than
// by one that it is still taking. One with kept fields always has an update, so there the second comes first.
func awaitsItsUpdate(r *Resource, d *Decision) bool {
	isTakingTheRest := r.Live.Unfinished != "" && len(d.KeptFields) > 0
	isWaitedFor := d.Outdated || r.Live.Ready
	return r.HasUpdate && isWaitedFor && !isTakingTheRest
}

// gateObstacle says what keeps a due gate shut. It tells no time, which would change the condition on every call.
func (p *secondPass) gateObstacle(r *Resource, d *Decision) Obstacle {
	o := Obstacle{Reason: WaitingForGate}
	var needs []string
	if d.AwaitsApproval {
		needs = append(needs, "approval: annotate the XR with "+oneLine(r.Gate.Approval))
	}
	if r.Gate.Closed {
		needs = append(needs, "spec.open is false at "+r.Place.String())
		o.Places = []message.Place{r.Place}
	}
	if d.DelayEnd.After(p.Now) {
		needs = append(needs, "a delay of "+r.Gate.Delay.String())
	}
	if r.Gate.Message != "" {
		needs = append(needs, oneLine(r.Gate.Message))
	}
	o.Detail = strings.Join(needs, "; ")
	return o
}

// withTimeout turns an obstacle that has outlasted its timeout into a failure. For one that hasn't, it returns the deadline.
func (p *secondPass) withTimeout(r *Resource, d *Decision, o Obstacle) (Obstacle, time.Time) {
	if r.Timeout == 0 || !d.Due || o.Reason == NoReason || o.Reason == Failed {
		return o, time.Time{}
	}
	if deadline := p.waitingSince(r, d).Add(r.Timeout); deadline.After(p.Now) {
		return o, deadline
	}
	o.Reason, o.Detail = Failed, "failed: not done after its timeout of "+message.Duration(r.Timeout)+": "+o.Detail
	return o, time.Time{}
}

// waitingSince goes by times that the cluster records anyway, since an outage mustn't write a memo.
func (p *secondPass) waitingSince(r *Resource, d *Decision) time.Time {
	isCreatedNow := r.Action == Create && d.Outcome == Emitted
	isUpdatedNow := r.HasUpdate && d.Outdated && d.Outcome != Kept
	since, shown := p.Now, p.XR.Shown
	switch {
	case isCreatedNow, isUpdatedNow:
	case r.Live != nil && !r.Live.UnreadySince.IsZero():
		since = r.Live.UnreadySince
	case r.Live != nil && r.Live.Unfinished != "" && !r.Live.ChangeBegan.IsZero():
		since = r.Live.ChangeBegan
	case shown == nil || shown.Reason == Complete:
	case shown.Reason == Failed: // The condition's time was reset when it turned Failed, so it no longer tells.
		since = p.Now.Add(-r.Timeout)
	default:
		since = shown.Since
	}
	if r.Live != nil {
		since = latest(since, r.Live.ChangeBegan)
	}
	return latest(since, d.DueSince, p.XR.CreatedAt)
}

func latest(times ...time.Time) (last time.Time) {
	for _, t := range times {
		if t.After(last) {
			last = t
		}
	}
	return last
}
