package status

import (
	"cmp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// longestCause is enough for a Fatal's step, place and cause.
const longestCause = 300

// rootCause words what the XR waits for, with nothing in it that would tell one XR from another.
func (x *XR) rootCause() string {
	switch x.Reason {
	case Complete:
		return ""
	case Deleting:
		return "Being deleted"
	case Paused:
		return "Paused"
	case Unsynced:
		return x.firstMessage("Crossplane can't reconcile it")
	default:
	}
	cause, reason := "", Complete
	for _, r := range slices.Concat(x.Resources, x.Gates) {
		if own, ownReason := r.cause(); own != "" && gravity(ownReason) > gravity(reason) {
			cause, reason = own, ownReason
		}
	}
	switch {
	case len(x.Messages) == 0 && x.Behind != "":
		return strings.ToUpper(x.Behind[:1]) + x.Behind[1:]
	case cause != "" && gravity(reason) >= gravity(x.Reason):
		return cause
	default:
		return x.firstMessage(cmp.Or(cause, "Not Ready"))
	}
}

func (x *XR) firstMessage(otherwise string) string {
	if len(x.Messages) == 0 {
		return otherwise
	}
	// Each XR has tokens of its own.
	return message.OneLine(thawOffer().ReplaceAllString(x.Messages[0], "thaw"), longestCause)
}

// cause returns the gravest reason that a resource or a gate gives for a wait, or "" if it only waits for others.
func (r *Resource) cause() (text string, reason Reason) {
	reason = Complete
	consider := func(candidate string, its Reason) {
		if candidate != "" && gravity(its) > gravity(reason) {
			text, reason = message.OneLine(candidate, longestCause), its
		}
	}
	isObstacle := r.isObstacle()
	// A nested XR's cause ranks lowest: that XR is listed for it by itself, and it mustn't hide its parent's own.
	if r.Nested != nil && isObstacle {
		consider(r.Nested.Cause, Waiting)
	}
	switch {
	case r.State == Broken:
		consider(r.Name+" has failed: "+r.Detail, Failed)
	case r.State == Shut:
		consider("Gate "+r.Name+" is shut", WaitingForGate)
	case r.lacksValue:
		consider(r.Name+" lacks a value: "+r.Detail, WaitingForValue)
	case isObstacle && r.State == Absent:
		consider(r.Name+" isn't created yet", Waiting)
	case isObstacle:
		consider(r.Name+" isn't done: "+r.Detail, Waiting)
	}
	for _, w := range r.Waits {
		consider(w.cause, w.reason)
	}
	return text, reason
}
