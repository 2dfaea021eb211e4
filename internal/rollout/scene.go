package rollout

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
)

// mostWarnings bounds a call's Warnings, as each is an event.
const mostWarnings = 10

// A scene is what one call of a step that uses waves knows. A builder, an
// observer, a doubter, a judge and a decider fill it in, in turn. A reporter then tells
// the XR of it.
type scene struct {
	Input
	options  v1beta1.Waves
	xr       object.View
	observed map[string]*fnv1.Resource
	desired  map[string]*fnv1.Resource
	ledger   ledger
	// follows says that the step has no waves, but reads what one that has them
	// passes on. It orders nothing, and waits only for such values.
	follows bool
	sources
	// lacking names the requirements that the step returns and the request doesn't answer.
	lacking []string
	// unasked says that a requirement is left out, as it is incomplete.
	unasked bool
	// revision is empty unless updates are ordered.
	revision string
	thaw     []string

	// subjects[i] has the node graph.Nodes()[i].
	subjects []subject
	graph    *graph.Graph
	// awaitedBy has the nodes that a node waits for, in any way.
	awaitedBy map[*graph.Node]map[*graph.Node]bool
	// loops names the resources that a document waits for, to loop over their lists.
	loops map[*document.Document][]string
	// gateUnknown says that some gate, or a block that may hold one, lacks a value.
	gateUnknown bool
	anyHeld     bool
	dropped     []*subject
	details     details
	// unrendered are the names that documents need a value from, and that nothing renders so far.
	unrendered []unrendered
	warnings   []message.Problem
}

func newScene(in Input) *scene {
	sc := &scene{}
	*sc = scene{
		Input:    in,
		xr:       object.Of(in.Request.GetObserved().GetComposite().GetResource()),
		observed: in.Request.GetObserved().GetResources(),
		desired:  in.Request.GetDesired().GetResources(),
		ledger:   in.Earlier.open(in.Set.UsesWaves),
		follows:  !in.Set.UsesWaves,
	}
	if in.Set.Waits {
		sc.lacking, sc.unasked = in.Set.Lacking(in.Request), hasIncompleteRequirement(in.Set)
	}
	sc.openSources()
	if in.Config.Waves != nil {
		sc.options = *in.Config.Waves
	}
	if sc.options.Updates == v1beta1.UpdatesOrdered {
		sc.revision = revisionOf(in.Digest, sc.xr.Get("spec"))
	}
	return sc
}

func (sc *scene) readThaw() error {
	sc.thaw = document.ParseNames(kube.Annotations(sc.xr).Get(keys.Thaw).Str())
	if err := checkPatterns(keys.Thaw, sc.thaw); err != nil {
		return message.Problem{Subject: "the XR", Cause: err}
	}
	return nil
}

// all yields the subjects in order. It aborts a call that is out of time. Work on
// one subject may go through all the others, or through all that it reads, so
// the larger those are, the more often it looks at the clock.
func (sc *scene) all(yield func(*subject) bool) {
	const perStep = 64
	for i := range len(sc.subjects) {
		s := &sc.subjects[i]
		limit.Must(sc.Budget.Work((len(sc.subjects) + 4*s.sources) / perStep))
		if !yield(s) {
			return
		}
	}
}

// find returns the first subject that fits, or nil.
func (sc *scene) find(fits func(*subject) bool) *subject {
	for s := range sc.all {
		if fits(s) {
			return s
		}
	}
	return nil
}

// subjectOf returns nil for a node that the graph added.
func (sc *scene) subjectOf(n *graph.Node) *subject {
	if n == nil || n.ID() >= len(sc.subjects) {
		return nil
	}
	return &sc.subjects[n.ID()]
}

// xrCondition returns the observed XR's condition of that type.
func (sc *scene) xrCondition(conditionType string) object.View {
	return kube.Condition(sc.xr.Get("status"), conditionType)
}

func (sc *scene) warn(problem message.Problem) { sc.warnings = append(sc.warnings, problem) }

func cutWarnings(warnings []message.Problem) []message.Problem {
	warnings = slices.CompactFunc(warnings, func(a, b message.Problem) bool { return a.Place == b.Place && a.Error() == b.Error() })
	if extra := len(warnings) - mostWarnings; extra > 0 {
		return append(warnings[:mostWarnings], message.Problem{Cause: message.Textf("%d more Warnings about the order are left out", extra)})
	}
	return warnings
}

// hasLaterStep reports whether the last reconcile had a later step that uses waves.
func (sc *scene) hasLaterStep() bool {
	return sc.xrCondition(conditionType(memo.Step{Number: sc.ledger.step.Number + 1})).Exists()
}
