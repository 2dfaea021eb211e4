package rollout

import (
	"slices"
	"sync"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// An inquiry says what each member would change, and what in the sources may be why.
type inquiry struct {
	*observation
	memory

	sources *evidence.Sources
	flips   flipsByResource
	// examinations[i] is that of members[i].
	examinations []examination
	// details is the examination of the XR's connection details.
	details examination
	// doubts are those about the step's own gates.
	doubts []relay.Doubt
	// conditionEvidence has the evidence of each of the set's Deciders, once it is asked for.
	conditionEvidence []*evidence.Evidence
	// conditions returns all that decides which documents and connection details there are.
	conditions func() *value.Provenance
	// hostedInputs returns what the hosts must remember.
	hostedInputs func() *value.Provenance
	// anyNotDone says that some member isn't done, so that others may not be due.
	anyNotDone bool
}

// memory is what the step's memos remember between them. A value is lost if the step found it last time, for whichever resource.
type memory struct {
	// findings are all the step's.
	findings evidence.Before
	// lost has one loss for each value or map that is gone.
	lost []evidence.Loss
	// losses are those of each member's own findings, by its ID. They include what has only shrunk.
	losses map[int][]evidence.Loss
	// graces says since when a value has looked removed, by the memo.Key of its address.
	graces map[string]time.Time
	// mayHaveGrace has the addresses of the lost values whose grace can be recorded, since a memo that remembers them may be written.
	mayHaveGrace map[request.Address]bool
}

// An examination is what may be behind one member's action.
type examination struct {
	causes []plan.Cause
	// fields[i] is what the plan is told of changes[i]. They are nil unless a change may have a cause.
	changes []applied.Change
	fields  []plan.Change
	// flips and emptied are the tests and values that a dropped resource may be kept for.
	flips   []evidence.Flip
	emptied []evidence.Loss
}

func inquire(o *observation) *inquiry {
	q := &inquiry{observation: o, examinations: make([]examination, len(o.members))}
	q.sources = &evidence.Sources{Finder: o.finder, Budget: o.Budget, IsDoneAndSynced: o.isDoneAndSynced, IsForeign: o.isForeign}
	q.sources.IsXRReady = kube.IsTrue(o.xrCondition("Ready"))
	q.anyNotDone = o.graph.HasGate() || o.any(func(m *member) bool { return m.InWave() && !o.state(m).isReadyAndComplete() })
	if !o.Protects {
		return q
	}
	q.conditions = sync.OnceValue(func() *value.Provenance { return q.withDetails(q.Set.Deciders.Conditions()) })
	q.hostedInputs = sync.OnceValue(q.inputsToHost)
	q.memory = q.recall()
	q.sources.Remembered, q.sources.Written = q.findings, q.findings.Written()
	q.flips = q.findFlips()
	// A new resource may stand in for a dropped one, so those come first.
	var dropped []*examination
	for m := range o.all {
		if m.document == nil && m.isLive() {
			q.examinations[m.ID()] = q.examineUnprinted(m)
			dropped = append(dropped, &q.examinations[m.ID()])
		}
	}
	dropped = slices.DeleteFunc(dropped, func(e *examination) bool { return len(e.flips)+len(e.emptied) == 0 })
	for m := range o.all {
		switch {
		case m.role != plan.Printed:
		case m.isLive():
			q.examinations[m.ID()] = q.examineUpdate(m)
		case o.state(m).lack == nil:
			q.examinations[m.ID()] = q.examineCreation(m, dropped)
		}
	}
	q.addLostGates()
	q.details = q.examineDetails()
	return q
}

// isForeign reports whether a live resource that no step so far prints is a later step's, or may be another function's.
func (o *order) isForeign(name string) (certainly, maybe bool) {
	m := o.named(name)
	if m == nil {
		return false, true // It is gone, so only a memo can tell.
	}
	if m.role != plan.Dropped || m.isKeptEarlier {
		return false, false
	}
	return m.owner == plan.LaterStep, len(m.memo) == 0
}

func (q *inquiry) recall() (all memory) {
	if len(q.unanswered) > 0 {
		return all // Crossplane calls again, and applies nothing of this response.
	}
	gone := map[request.Address]bool{}
	suspects := sync.OnceValue(func() []evidence.Read { return q.sources.Suspects(q.origins.Gather(q.hostedInputs())) })
	absentees := sync.OnceValue(q.possibleAbsentees)
	for m := range q.all {
		if m.record == nil || m.isProtectedStray() {
			continue
		}
		before := evidence.Before{&m.record.ExistenceInputs, &m.record.ContentInputs, &m.record.StepInputs}
		losses := q.lossesOf(m, before, suspects)
		if own := slices.Concat(losses, q.goneFromLoops(m, absentees)); len(own) > 0 {
			if all.losses == nil {
				all.losses, all.mayHaveGrace = map[int][]evidence.Loss{}, map[request.Address]bool{}
			}
			all.losses[m.ID()] = own
		}
		if m.owner == plan.LaterStep {
			continue
		}
		all.findings = append(all.findings, slices.DeleteFunc(before, (*memo.Findings).Empty)...)
		all.addGraces(m.record.Graces)
		for _, loss := range losses {
			all.mayHaveGrace[loss.Address] = all.mayHaveGrace[loss.Address] || !reactsToAnnotations(m.ref)
			if !loss.Shrunk && !gone[loss.Gone] {
				gone[loss.Gone] = true
				all.lost = append(all.lost, loss)
			}
		}
	}
	return all
}

func (all *memory) addGraces(graces []memo.Grace) {
	for _, g := range graces {
		if all.graces == nil {
			all.graces = map[string]time.Time{}
		}
		if g.Since.After(all.graces[g.Value]) {
			all.graces[g.Value] = g.Since
		}
	}
}

// lossesOf returns what a member's findings have lost. suspects gives those of all that the hosts remember.
func (q *inquiry) lossesOf(m *member, before evidence.Before, suspects func() []evidence.Read) []evidence.Loss {
	if m.owner == plan.LaterStep && !q.Set.Printable.Has(m.ref.Kind, m.Name) {
		return nil
	}
	losses := q.sources.Losses(before)
	// Coarse findings can only be asked about what is read now.
	own := m.remembered()
	if m.document != nil && own.Coarse() {
		losses = append(losses, q.sources.CoarseLosses(q.sources.Suspects(q.origins.Gather(m.document.Provenance)), own)...)
	}
	if m.record.ExistenceInputs.Coarse() {
		losses = append(losses, q.sources.CoarseLosses(suspects(), own)...)
	}
	// A host may have learned these at another time, as before a lookup was pointed elsewhere.
	if m.record.StepInputs.Coarse() {
		losses = append(losses, q.sources.CoarseLosses(suspects(), evidence.Before{&m.record.StepInputs})...)
	}
	return slices.DeleteFunc(losses, func(loss evidence.Loss) bool {
		return q.isRemovedByEarlierStep(loss) || q.isOutOfDate(m, loss) || isInOwnUsage(loss.Address)
	})
}

// goneFromLoops asks a member's coarse findings about the resources that aren't there, which a loop over all that is observed
// or desired doesn't read. The losses aren't the whole step's, so that a filter's mistake holds up no creation.
func (q *inquiry) goneFromLoops(m *member, names func() []string) (losses []evidence.Loss) {
	if m.owner == plan.LaterStep {
		return nil
	}
	ask := func(before evidence.Before, now *value.Provenance) {
		for _, root := range [...]request.Address{request.ComposedRoot, desiredResources} {
			if q.origins.Gather(now).HasRead(func(r evidence.Read) bool { return r.Address == root }) {
				losses = append(losses, q.sources.CoarseLosses(q.sources.Absentees(root, names(), before), before)...)
			}
		}
	}
	if own := m.remembered(); own.Coarse() && m.document != nil {
		ask(own, m.document.Provenance)
	} else if own.Coarse() {
		ask(own, q.conditions())
	}
	if m.record.StepInputs.Coarse() {
		ask(evidence.Before{&m.record.StepInputs}, q.hostedInputs())
	}
	return slices.DeleteFunc(losses, q.isRemovedByEarlierStep)
}

// possibleAbsentees names the resources that aren't both live and desired, and those that this step or an earlier one only spells out.
func (q *inquiry) possibleAbsentees() []string {
	names := slices.AppendSeq(q.unprinted(), q.Earlier.Spelled())
	for m := range q.all {
		if m.role != plan.Gate && (!m.isLive() || m.role == plan.Dropped || m.isKeptEarlier) {
			names = append(names, m.Name)
		}
	}
	return names
}

// isRemovedByEarlierStep reports whether an earlier step of this function has taken a value out of
// the desired state. That step has ruled out an outage itself.
func (q *inquiry) isRemovedByEarlierStep(loss evidence.Loss) bool {
	name := loss.Address.Under(desiredResources)
	if name == "" {
		return false
	}
	if q.desired[name] == nil {
		return !q.Earlier.MayPrint(name)
	}
	m := q.named(name)
	hasEarlierMemo := m != nil && len(m.memo) > 0 && m.memo[0].Step < q.step.Number
	return q.Earlier.Resources[name] != nil || q.Earlier.Keeps(name) || hasEarlierMemo
}
