package health

import "github.com/syncwaves/function-sync-waves/internal/encoding/object"

// awaitedInside are the kinds that must be ready inside an Object of
// provider-kubernetes whose own condition says only that they were applied.
var awaitedInside = map[groupKind]bool{
	{"batch", "Job"}:        true,
	{"apps", "Deployment"}:  true,
	{"apps", "StatefulSet"}: true,
	{"apps", "DaemonSet"}:   true,
}

var providerKubernetes = map[string]bool{"kubernetes.crossplane.io": true, "kubernetes.m.crossplane.io": true}

const (
	asOfLastPoll = ", as of the provider's last poll"
	// adviceOnPolls matters because the provider polls a Ready Object every ten minutes, and an unready one every 30 s.
	adviceOnPolls = "; spec.readiness.policy is quicker"
)

// wrapped returns what is inside an Object as the provider last saw it, or with no
// status if it hasn't.
func (s subject) wrapped() (inner subject, isObject bool) {
	if s.kind != "Object" || !providerKubernetes[s.groupKind().group] {
		return subject{}, false
	}
	inner = subjectOf(s.status.Get("atProvider", "manifest"))
	if inner.kind == "" {
		inner = subjectOf(s.spec.Get("forProvider", "manifest"))
		inner.status = object.View{}
	}
	return inner, true
}

// awaitedWorkload returns the workload inside an Object, if the Object's readiness policy ignores it.
func (s subject) awaitedWorkload() (inner subject, found bool) {
	inner, isObject := s.wrapped()
	if !isObject || !awaitedInside[inner.groupKind()] {
		return subject{}, false
	}
	policy := s.spec.Get("readiness", "policy").Str()
	return inner, policy == "" || policy == "SuccessfulCreate"
}

// wrapsUnseenChange reports whether what is inside an Object has a change that its
// own controller hasn't seen. The provider ignores that under every policy. A new
// object has no earlier status to mislead anyone, so there the policy decides.
func (s subject) wrapsUnseenChange() bool {
	inner, isObject := s.wrapped()
	return isObject && inner.generation > 1 && byKind(inner) == unseen
}

// withWrapped adds the verdict on what an Object wraps to the Object's own.
func (s subject) withWrapped(own Verdict) Verdict {
	if own.State != Ready {
		return own
	}
	if inner, found := s.awaitedWorkload(); found {
		return checkWrappedWorkload(inner)
	}
	if s.wrapsUnseenChange() {
		inner, _ := s.wrapped()
		return waiting("its " + oneWordOr(inner.kind, "manifest") + ": " + unseen.Reason + asOfLastPoll)
	}
	return own
}

func checkWrappedWorkload(inner subject) Verdict {
	verdict := byKind(inner)
	if inner.deleting {
		verdict = waiting(reasonDeleting)
	}
	switch verdict.State {
	case Failed:
		return failed("its " + inner.kind + ": " + verdict.Reason)
	case NotReady:
		return waiting("its " + inner.kind + ": " + verdict.Reason + asOfLastPoll + adviceOnPolls)
	default:
		return verdict
	}
}
