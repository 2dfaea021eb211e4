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
	case m.decided != nil && !m.decided.Complete:
		s.lack = &plan.Lack{From: m.decided.Lacks}
	case m.document != nil && o.Set.Waits:
		s.lack = o.lackOf(m)
	}
	if m.role == plan.Gate || m.role == plan.Block {
		return s, nil
	}
	// An expression that fails may be made from the value that the document waits for.
	s.verdict, s.ready, err = o.readinessOf(m)
	if err != nil && (s.lack == nil || limit.Stops(err)) {
		return s, err
	}
	s.troubled = s.ready && health.ReportsTrouble(m.live)
	if o.usesWaves && m.Member() {
		s.progress = o.progressOf(m, &s)
	}
	if failure := health.AsyncFailure(m.live, s.timeline.Began); failure != "" && m.decided == nil && (!s.ready || s.timeline.Changing) {
		s.verdict = health.Verdict{State: health.Failed, Reason: failure}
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
	// The annotations that an earlier step judged it by have been stripped.
	if decided := o.Earlier.Resources[m.Name]; decided != nil && (m.document == nil || m.desired != nil && own == kube.Readiness{}) {
		return health.Verdict{}, decided.Ready, nil
	}
	if m.document == nil && own.Stated == fnv1.Ready_READY_UNSPECIFIED {
		own.Stated = m.desired.GetReady()
	}
	verdict, err = o.check(m.judged(), own)
	// Nothing makes a step without waves say when a resource is ready. One that has a status and no conditions has to be trusted.
	isTrusted := !o.usesWaves && verdict.Unknowable && m.live.Get("status").Len() > 0
	return verdict, verdict.State == health.Ready || isTrusted, err
}

// check judges an object by its own rule, or else by the input's for its kind.
func (c *call) check(live object.View, own kube.Readiness) (health.Verdict, error) {
	if len(c.Config.KindRules) > 0 {
		own = c.Config.ReadinessOf(live.Get("apiVersion").Str(), live.Get("kind").Str(), own)
	}
	return health.Check(live, own, c.Budget)
}

// isSettled reports whether a resource is done, ordered updates aside.
func (s *state) isSettled() bool { return s.ready && s.lack == nil }

// works reports whether the resource of that name is done, and says nothing to the contrary.
func (o *observation) works(name string) bool {
	m := o.named(name)
	return m != nil && o.state(m).isSettled() && !o.state(m).troubled
}

// markToStore is the mark that a resource is to keep once its document is gone. Its ready-when goes with that.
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
