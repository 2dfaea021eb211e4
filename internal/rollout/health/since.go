package health

import (
	"cmp"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// Since returns when a ready object finished: a Job's completion, a Deployment's
// rollout, the like for another kind with a rule, else the last transition of the
// condition Ready, else its creation. It is the zero time if obj tells none.
func Since(obj object.View) time.Time { return subjectOf(obj).since() }

func (s subject) since() time.Time {
	at := kube.Time(kube.Condition(s.status, "Ready").Get("lastTransitionTime"))
	if _, hasRule := kindRules[s.groupKind()]; hasRule {
		at = later(at, s.finishedAt())
	}
	if inner, found := s.awaitedWorkload(); found {
		at = later(at, inner.finishedAt())
	}
	return cmp.Or(at, kube.CreatedAt(s.whole))
}

func (s subject) finishedAt() time.Time {
	if at := cmp.Or(kube.Time(s.status.Get("completionTime")), kube.Time(s.status.Get("finishedAt"))); !at.IsZero() {
		return at
	}
	// Argo CD writes an Application's status at every refresh.
	if s.kind == "Application" {
		return later(kube.Time(s.status.Get("health", "lastTransitionTime")), kube.Time(s.status.Get("operationState", "finishedAt")))
	}
	// Progressing stays True from one rollout to the next, so only this time moves.
	at := kube.Time(kube.Condition(s.status, "Progressing").Get("lastUpdateTime"))
	for c := range s.status.Get("conditions").Items() {
		if kube.IsTrue(c) {
			at = later(at, kube.Time(c.Get("lastTransitionTime")))
		}
	}
	if !at.IsZero() {
		return at
	}
	// A kind with no times, such as a StatefulSet, finished with the last write to its status.
	for entry := range s.whole.Get("metadata", "managedFields").Items() {
		if entry.Get("subresource").Str() == "status" {
			at = later(at, kube.Time(entry.Get("time")))
		}
	}
	return at
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
