package health

import (
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
)

// Synced reports whether obj's controller has acted on its current generation.
// An object that gives no sign either way counts as synced.
func Synced(obj object.View) bool {
	s := subjectOf(obj)
	switch {
	case !obj.Exists(), s.wrapsUnseenChange():
		return false
	// Flux leaves an OCI HelmRepository's observedGeneration at -1.
	case s.isStale(s.status):
		return s.inert()
	case s.isStale(kube.Condition(s.status, "Ready")):
		return false
	// Pausing is all that a controller does about a document that says so.
	case s.isPaused() && s.wasToldToPause():
		return true
	}
	// Providers built on Upjet are Synced as soon as an update starts, and stay Ready throughout.
	return s.holdsIfPresent("Synced") && s.holdsIfPresent("AsyncOperation")
}

func (s subject) holdsIfPresent(conditionType string) bool {
	c := kube.Condition(s.status, conditionType)
	if !c.Exists() {
		return true
	}
	return kube.IsTrue(c) && !s.isStale(c)
}

func (s subject) isPaused() bool {
	c := kube.Condition(s.status, "Synced")
	return kube.IsFalse(c) && c.Get("reason").Str() == "ReconcilePaused"
}

// wasToldToPause is false for a pause by hand, during which a change does wait.
func (s subject) wasToldToPause() bool {
	document := object.Of(applied.Extract(s.whole))
	policies := document.Get("spec", "managementPolicies")
	allowsNothing := policies.Kind() == object.List && policies.Len() == 0
	return allowsNothing || kube.Annotations(document).Get(kube.PausedAnnotation).Str() == "true"
}

// UnsyncedReason returns the reason of the condition Synced if that is False, and
// else "". The condition's message is left out, as it may hold a secret.
func UnsyncedReason(obj object.View) string {
	if c := kube.Condition(obj.Get("status"), "Synced"); kube.IsFalse(c) {
		return reasonOf(c, "not Synced")
	}
	return ""
}

// AsyncFailure returns the reason for which a provider built on Upjet failed in
// its last call to the cloud, or "". Such a resource may well stay Ready, so ask
// only of one that is being created or changed.
//
// A failure from before the current change began doesn't count: the condition
// stays until the next call, and undoing a refused change needs none.
func AsyncFailure(obj object.View, began time.Time) string {
	s := subjectOf(obj)
	c := s.condition("LastAsyncOperation")
	if !kube.IsFalse(c) {
		return ""
	}
	// A failure that recurs keeps its date, but each one is also quoted in Synced.
	failure := c.Get("message").Str()
	recurs := failure != "" && strings.Contains(s.condition("Synced").Get("message").Str(), failure)
	if predates(c, began) && !recurs {
		return ""
	}
	return reasonOf(c, "LastAsyncOperation is False")
}

// UnfinishedWaves returns the reason of a nested XR's first condition WavesReady,
// WavesReady2 and so on that is False, or "" if none is.
//
// A step that was taken out leaves its condition for ever, so on a Ready XR one
// from before the current change began doesn't count.
func UnfinishedWaves(obj object.View, began time.Time) string {
	status := obj.Get("status")
	isReady := kube.IsTrue(kube.Condition(status, "Ready"))
	for c := range status.Get("conditions").Items() {
		isOfWaves := strings.TrimRight(c.Get("type").Str(), "0123456789") == "WavesReady"
		isLeftover := isReady && predates(c, began)
		if isOfWaves && kube.IsFalse(c) && !isLeftover {
			return reasonOf(c, "Waiting")
		}
	}
	return ""
}

// predates is false for a condition with no date, and for one of the same second,
// which is as exact as dates are.
func predates(condition object.View, moment time.Time) bool {
	at := kube.Time(condition.Get("lastTransitionTime"))
	return !at.IsZero() && at.Before(moment.Truncate(time.Second))
}
