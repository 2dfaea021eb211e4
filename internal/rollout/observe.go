package rollout

import (
	"strconv"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
)

// An observation says how each member of the order stands.
type observation struct {
	*order

	// states[i] is that of members[i].
	states []state
	gates  gates
}

// A state is how one member stands.
type state struct {
	verdict health.Verdict
	// ready says that others may count on it, and troubled that its own conditions say otherwise.
	ready, troubled bool
	// lack is nil if its document is complete.
	lack *plan.Lack

	progress
}

func observe(o *order) (*observation, error) {
	obs := &observation{order: o, states: make([]state, len(o.members))}
	for m := range o.all {
		var err error
		if obs.states[m.ID()], err = o.stateOf(m); err != nil {
			return nil, m.problem(err)
		}
	}
	obs.gates = obs.observeGates()
	return obs, nil
}

func (o *observation) state(m *member) *state { return &o.states[m.ID()] }

func (o *order) stateOf(m *member) (s state, err error) {
	switch {
	case m.earlierDecision != nil && !m.earlierDecision.Complete:
		s.lack = &plan.Lack{From: m.earlierDecision.Lacks}
	case m.document != nil && o.Set.Waits:
		s.lack = o.lackOf(m)
	}
	if m.role == plan.Gate || m.role == plan.Block {
		return s, nil
	}
	s.verdict, s.ready, err = o.readinessOf(m)
	// An expression that fails may be made from the value that the document waits for.
	mayBeMended := s.lack != nil && !limit.Stops(err)
	if err != nil && !mayBeMended {
		return s, err
	}
	// A dropped resource keeps its mark, but the rule behind that went with its document.
	isOnlyMarked := m.role == plan.Dropped && m.record != nil && m.record.Mark != ""
	s.troubled = s.ready && (health.ReportsTrouble(m.live) || isOnlyMarked && !o.showsReady(m))
	if o.usesWaves && m.InWave() {
		s.progress = o.progressOf(m, &s)
	}
	if isUnderWay := !s.ready || s.timeline.Changing; isUnderWay && m.earlierDecision == nil {
		if failure := health.AsyncFailure(m.live, s.timeline.Began); failure != "" {
			s.verdict = health.Verdict{State: health.Failed, Reason: failure}
		}
	}
	return s, nil
}

// readinessOf judges a resource by its own annotations, or by what is known in their place.
func (o *order) readinessOf(m *member) (verdict health.Verdict, ready bool, err error) {
	var own kube.Readiness
	switch {
	case m.document != nil:
		own = m.document.Readiness
	case m.role == plan.Dropped && m.record != nil:
		own.Stated = storedMark(m.record.Mark)
	case m.role == plan.Received:
		own = document.ReadReadiness(m.desiredAnnotations())
	}
	// An earlier step has stripped the annotations that it went by, so its verdict stands unless this step has its own.
	isPlainReprint := m.desired != nil && own == kube.Readiness{}
	hasOwnRule := m.document != nil && !isPlainReprint
	if decided := o.Earlier.Resources[m.Name]; decided != nil && !hasOwnRule {
		return health.Verdict{}, decided.Ready, nil
	}
	if m.document == nil && own.Stated == fnv1.Ready_READY_UNSPECIFIED {
		own.Stated = m.desired.GetReady()
	}
	verdict, err = o.checkHealth(m.liveForReadiness(), own)
	// A step without waves needn't say when its resources are ready, so one with a status and no conditions counts as ready.
	isTrusted := !o.usesWaves && verdict.Unknowable && m.live.Get("status").Len() > 0
	return verdict, verdict.State == health.Ready || isTrusted, err
}

func (c *call) showsReady(m *member) bool {
	verdict, err := c.checkHealth(m.live, kube.Readiness{})
	return err == nil && verdict.State == health.Ready
}

// checkHealth judges an object by its own rule, or else by the input's for its kind.
func (c *call) checkHealth(live object.View, own kube.Readiness) (health.Verdict, error) {
	if len(c.Config.KindRules) > 0 {
		own = c.Config.ReadinessOf(live.Get("apiVersion").Str(), live.Get("kind").Str(), own)
	}
	return health.Check(live, own, c.Budget)
}

// isReadyAndComplete reports whether a resource is done, apart from any ordered update.
func (s *state) isReadyAndComplete() bool { return s.ready && s.lack == nil }

// isDoneAndSynced reports whether the resource of that name is done, and its own conditions agree.
func (o *observation) isDoneAndSynced(name string) bool {
	m := o.named(name)
	return m != nil && o.state(m).isReadyAndComplete() && !o.state(m).troubled
}

// markToStore is the ready mark that a resource is to keep once its document is gone. A ready-when goes with the document, so it counts as met.
func markToStore(readiness kube.Readiness) string {
	switch {
	case readiness.Stated != fnv1.Ready_READY_UNSPECIFIED:
		return strconv.FormatBool(readiness.Stated == fnv1.Ready_READY_TRUE)
	case readiness.ReadyWhen != "":
		return "true"
	default:
		return ""
	}
}

func storedMark(text string) fnv1.Ready {
	if text == "" {
		return fnv1.Ready_READY_UNSPECIFIED
	}
	return markOf(text == "true")
}
