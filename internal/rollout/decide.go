package rollout

import (
	"cmp"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/step"
)

// An Input is all that a plan is made from.
type Input struct {
	Request *fnv1.RunFunctionRequest
	Config  step.Config
	Set     *document.Set
	// OwnAnswers answer the plan's Requirements. They aren't in Request.
	OwnAnswers map[string]*fnv1.Resources
	// Renamed gives the name in Request of each resource that has had another.
	Renamed map[string]string
	// Earlier is what the steps before this one have said.
	Earlier *Earlier
	// Digest is the hash of the template's text.
	Digest [32]byte
	Now    time.Time
	Budget *limit.Budget
}

// Decide returns the step's plan, which is nil without waves or autoReady. An
// error is Fatal.
func Decide(in Input) (*Plan, error) {
	if err := fatalWithoutWaves(in.Set); err != nil {
		return nil, err
	}
	if !in.Set.UsesWaves && !in.Earlier.isReadBy(in.Set) {
		return markReadiness(in)
	}
	sc := newScene(in)
	plan, err := sc.plan()
	if err != nil && !sc.isFatal(err) {
		return sc.standStill(), nil
	}
	return plan, err
}

func (sc *scene) plan() (*Plan, error) {
	if err := cmp.Or(sc.finalFlaw(), sc.readThaw()); err != nil {
		return nil, err
	}
	for _, stage := range [...]func() error{builder{sc}.build, observer{sc}.observe, doubter{sc}.weigh, judge{sc}.judge} {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	builder{sc}.warnOfEdges()

	report := reporter{sc}
	protection, status, err := sc.conclude()
	if sc.awaitsStatus() && report.isShown(status) {
		// The last reconcile waited for the same fields, so they may never hold still.
		sc.statusIsCurrent = true
		protection, status, err = sc.conclude()
	}
	if err != nil {
		return nil, err
	}
	for s := range sc.all {
		decider{sc}.warnOfCare(s)
	}
	deadlines := sc.deadlines()
	return &Plan{
		Resources:    protection.decisions,
		Requirements: protection.Requirements,
		KeptDetails:  sc.details.kept,
		Waiting:      status.withholds,
		Condition:    report.condition(status),
		Places:       status.places,
		Graces:       report.graces(),
		Deadlines:    deadlines,
		Context:      sc.ledger.with(report.entry(status)),
		TTL:          report.ttl(status, deadlines, protection.Pending),
		Warnings:     append(cutWarnings(sc.warnings), protection.warnings()...),
		Graph:        sc.graph,
	}, nil
}

// conclude decides on each resource, and says how the rollout then stands.
func (sc *scene) conclude() (*protection, status, error) {
	decisions, err := decider{sc}.decide()
	if err != nil {
		return nil, status{}, err
	}
	protection := decider{sc}.protect(decisions)
	return protection, protection.addWaits(reporter{sc}.status()), nil
}
