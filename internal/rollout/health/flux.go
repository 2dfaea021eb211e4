package health

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

func (s subject) isFlux() bool { return strings.HasSuffix(kube.Group(s.apiVersion), ".fluxcd.io") }

func (s subject) isSuspended() bool { return s.isFlux() && s.spec.Get("suspend").Bool() }

// checkFlux goes by the conditions' own generations first, because a controller of
// Flux may move that of the status only once it has succeeded.
func checkFlux(s subject) Verdict {
	verdict := byReadyCondition(s)
	current := s.condition("Ready")
	isStillTrying := current.Get("observedGeneration").Exists() && !kube.IsTrue(current)
	hasSeenSpec := isStillTrying || !s.isStale(s.status)
	if !hasSeenSpec {
		verdict = unseen
	}
	switch stalled := s.condition("Stalled"); {
	case verdict.State == Ready:
		return verdict
	// Suspending raises the generation, and Flux then leaves the conditions as they were.
	case s.isSuspended():
		return waiting("suspended")
	case hasSeenSpec && kube.IsTrue(stalled):
		return failed(reasonOf(stalled, "Stalled"))
	}
	return verdict
}
