package health

import (
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// wrappedChecks are the kinds that are judged inside an Object of provider-kubernetes.
var wrappedChecks = map[groupKind]func(subject) Verdict{
	{"batch", "Job"}:        checkJob,
	{"apps", "Deployment"}:  checkDeployment,
	{"apps", "StatefulSet"}: checkStatefulSet,
	{"apps", "DaemonSet"}:   checkDaemonSet,
}

// adviceOnPolls matters because the provider polls a Ready Object every ten minutes, and an unready one every 30 s.
const adviceOnPolls = ", as of the provider's last poll; spec.readiness.policy is quicker"

// isReadyOnceApplied reports whether an object is an Object whose condition Ready says nothing of what it wraps.
func isReadyOnceApplied(apiVersion, kind, policy string) bool {
	group := kube.Group(apiVersion)
	return kind == "Object" && (group == "kubernetes.crossplane.io" || group == "kubernetes.m.crossplane.io") &&
		(policy == "" || policy == "SuccessfulCreate")
}

// wrapped returns the workload inside an Object as the provider last saw it, or
// with no status if it hasn't. The check is nil if there is none to judge.
func (s subject) wrapped() (subject, func(subject) Verdict) {
	if s.kind != "Object" || !isReadyOnceApplied(s.apiVersion, s.kind, s.spec.Get("readiness", "policy").Str()) {
		return subject{}, nil
	}
	inner := subjectOf(s.status.Get("atProvider", "manifest"))
	if inner.kind == "" {
		inner = subjectOf(s.spec.Get("forProvider", "manifest"))
		inner.status = object.View{}
	}
	return inner, wrappedChecks[kindOf(inner.apiVersion, inner.kind)]
}

// withWrapped adds the verdict on a wrapped workload to the object's own.
func (s subject) withWrapped(own Verdict) Verdict {
	inner, check := s.wrapped()
	if check == nil || own.State != Ready {
		return own
	}
	verdict := check(inner)
	switch {
	case inner.deleting:
		verdict = waiting(reasonDeleting)
	case inner.isStale(inner.status):
		verdict = waiting(reasonStale)
	}
	switch verdict.State {
	case Failed:
		return failed("its " + inner.kind + ": " + verdict.Reason)
	case NotReady:
		return waiting("its " + inner.kind + ": " + verdict.Reason + adviceOnPolls)
	default:
		return own
	}
}
