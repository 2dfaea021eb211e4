// Package rollout decides what one reconcile of a step does. It gathers the facts,
// has the package plan judge them, and turns the decisions into a Result:
//
//	call → order → observation → inquiry → plan.Snapshot → plan.Decisions → Result
//
// The order has the step's members in their graph. The observation says how each stands,
// and the inquiry what each would change, and why. Each of these is built once from the
// one before it, which it embeds and only reads.
package rollout

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
	"github.com/syncwaves/function-sync-waves/internal/step"
)

// An Input is all that a step's result is made from.
type Input struct {
	Request *fnv1.RunFunctionRequest
	Config  step.Config
	Set     *document.Set
	// Protects says that the step guards against outages. One that has waves always does.
	Protects bool
	// AlwaysPlans asks for a Snapshot even if the response needs none.
	AlwaysPlans bool
	// OutOfTurn has nothing wait for its turn.
	OutOfTurn bool
	// ByField returns a piece in which each field has its own provenance. That runs the
	// template again, so it is asked for only when a change may come from an outage.
	ByField func(*stream.Piece) *stream.Piece
	// OwnAnswers answer the Requirements of an earlier call's Result. They aren't in Request.
	OwnAnswers map[string]*fnv1.Resources
	// Renamed gives the name in Request of each resource that has had another.
	Renamed map[string]string
	Earlier *relay.Earlier
	// Digest is the hash of the template's text.
	Digest [32]byte
	Now    time.Time
	Budget *limit.Budget
}

// A Result is what a step does to the desired state.
type Result struct {
	// Resources has each composed resource that the step decides on. Other steps' pass untouched.
	Resources []Resource
	// KeptDetails are the XR's connection details that stay as they are observed.
	KeptDetails []string
	// WithheldStatus are paths to the fields of the XR's status that stay absent.
	WithheldStatus [][]string
	// Unready marks the XR not ready. EarlierWaits says that an earlier step has, which no document may undo.
	Unready, EarlierWaits bool
	// Condition and Context are nil if the step has none. Context is the new value of the context's waves key.
	Condition *fnv1.Condition
	Context   *structpb.Value
	// Requirements are the function's own, beside the template's.
	Requirements map[string]*fnv1.ResourceSelector
	TTL          time.Duration
	Warnings     []message.Problem

	// Snapshot and Decisions say how the result came about. Snapshot is nil if nothing was planned.
	Snapshot  *plan.Snapshot
	Decisions plan.Decisions
}

// A Resource is what the response holds for one composed resource.
type Resource struct {
	Name    string
	Outcome plan.Outcome
	// Object is nil for one that is left out, which is also taken out of what earlier steps desired.
	Object *structpb.Struct
	Ready  fnv1.Ready
	// Document is nil unless this step prints the resource.
	Document *document.Document
	// Protection says that it is a Usage or a barrier that the function adds.
	Protection bool
}

// Decide returns the step's result. An error is Fatal.
func Decide(in Input) (*Result, error) {
	result, err := newCall(in).decideOrWait()
	if err != nil {
		return nil, err
	}
	result.EarlierWaits = in.Earlier.Waits()
	return result, nil
}

func (c *call) decideOrWait() (*Result, error) {
	result, err := c.decide()
	switch {
	case err == nil || limit.Stops(err):
		return result, err
	case len(c.unanswered) > 0 && c.Set.Waits:
		// Crossplane fetches nothing after a Fatal, and what it fetches may be the cure.
		return c.standStill(), nil
	}
	lookups := c.recheck()
	if lookups == nil {
		return nil, err
	}
	result = c.standStill()
	result.Requirements = lookups
	return result, nil
}

func (c *call) hasToProtect() bool {
	return c.Protects && len(c.unanswered) == 0 && !c.isPlanNeedless()
}

func (c *call) decide() (*Result, error) {
	if err := c.firstFlaw(); err != nil {
		return nil, err
	}
	if !c.Set.Waits && !c.hasToProtect() {
		return c.passThrough()
	}
	order, err := newOrder(c)
	if err != nil {
		return nil, err
	}
	observed, err := observe(order)
	if err != nil {
		return nil, err
	}
	inquiry := inquire(observed)
	outcome := newOutcome(inquiry, inquiry.takeSnapshot())
	problems, err := outcome.judge()
	if err != nil {
		return nil, err
	}
	result := outcome.result(problems)
	return result, c.Budget.Check()
}
