package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// These say why a resource is printed anew, or no longer is.

// examineCreation finds the lost values that a new resource is made from, and whether it may stand in for a dropped one.
func (q *inquiry) examineCreation(m *member, dropped []*examination) (e examination) {
	d := m.document
	if d.Provenance.Evidence().Empty() {
		return e
	}
	all, existence := q.origins.Gather(d.Provenance), q.origins.Gather(d.Piece.Existence)
	e.causes = q.staleCauses(m, all)
	if q.follows(m) {
		return e
	}
	lost := q.lost
	if q.findings.Coarse() {
		lost = slices.Concat(lost, slices.DeleteFunc(q.sources.CoarseLosses(all, q.findings), q.isMeant))
	}
	decisive := q.lossCauses(existence, lost, evidence.Printed)
	for i := range decisive {
		decisive[i].DecidesExistence = true
	}
	e.causes = slices.Concat(e.causes, decisive, q.lossCauses(all, lost, evidence.Printed))
	for _, original := range dropped {
		limit.Must(q.Budget.Work(len(existence.Tests)))
		for _, flip := range original.flips {
			if existence.Has(flip.Test) {
				e.causes = append(e.causes, q.flipCause(flip, q.findings))
			}
		}
		e.causes = append(e.causes, q.lossCauses(existence, original.emptied, evidence.ByKey)...)
	}
	e.causes = distinct(e.causes)
	return e
}

// examineUnprinted is for a live resource that this step doesn't print, though an earlier one may.
func (q *inquiry) examineUnprinted(m *member) examination {
	switch {
	case q.follows(m) && !q.usesWaves, m.isKeptEarlier, m.decided != nil && m.decided.Outcome != plan.Emitted:
		return examination{}
	case m.role == plan.Dropped && (m.owner == plan.Nobody || m.owner == plan.LaterStep && m.isStray):
		return examination{}
	case m.role == plan.Dropped:
		return q.whyUnprinted(m, m.live.Get("kind").Str(), m.Name)
	case m.record != nil && !m.record.Around.Empty(): // This step used to print its own version of it.
		return q.whyUnprinted(m, m.live.Get("kind").Str(), m.Name)
	default:
		return q.examineForeignUpdate(m)
	}
}

// whyUnprinted goes through the blocks that could print a resource. m is nil for one that isn't live.
func (q *inquiry) whyUnprinted(m *member, kind, name string) (e examination) {
	var around evidence.Before
	var own []evidence.Loss
	if m != nil && m.remembered() != nil {
		around = m.remembered()[:1]
		own = only(q.losses[m.ID()], func(loss evidence.Loss) bool { return around.HasFound(loss.Address) })
	}
	// Of a resource that another step's memo is on, only what that memo shows is this step's business.
	isOwn := m == nil || len(m.memo) == 0 || m.memo.Of(q.step.Number) != nil
	tests := &evidence.Evidence{}
	for i, shaper := range q.Set.Shapers {
		limit.Must(q.Budget.Tick())
		if !shaper.CouldPrint(kind, name) {
			continue
		}
		decision := q.evidenceOfShaper(i)
		tests.Tests, tests.Aside = append(tests.Tests, decision.Tests...), append(tests.Aside, decision.Aside...)
		e.causes = append(e.causes, q.lossCauses(decision, own, evidence.Merged)...)
		if isOwn && shaper.Withholds(kind, name) {
			e.causes = append(e.causes, q.awaitedBy(decision, name, around)...)
		}
		if isOwn && (shaper.IsBlock() || slices.ContainsFunc(around, decision.SharesStatusWith)) {
			e.causes = append(e.causes, q.staleCauses(m, decision)...)
		}
		e.causes = distinct(e.causes)
	}
	e.flips = q.sources.Flips(tests, around, func(evidence.Test) bool { return true })
	for _, flip := range e.flips {
		c := q.flipCause(flip, around)
		// In a loop, one test has an outcome for each turn. Only a name that the loop makes can hang on a single turn.
		c.OnStatus = c.OnStatus && (flip.Outright || !flip.OnConditions && !q.Set.Printable.Spells(name))
		e.causes = append(e.causes, c)
	}
	// A resource that is gone has no memo, but the step's hosts remember its tests on lookups.
	if m == nil {
		isOnUnready := func(t evidence.Test) bool {
			return t.Subject.Lookup() != "" && q.sources.IsTroubled(t.Subject, q.findings)
		}
		for _, flip := range q.sources.Flips(tests, q.findings, isOnUnready) {
			e.causes = append(e.causes, q.flipCause(flip, q.findings))
		}
	}
	// The memo doesn't know a list's items. A loop that could print the resource, and didn't, may have lost one.
	for _, t := range tests.Tests {
		if t.Loop && t.Holds && t.Subject.Resource() != "" && around.HadHeld(t) && !q.Set.Printable.Spells(name) {
			e.causes = append(e.causes, q.resourceCause(plan.Shrunk, t.Subject.Resource(), around))
		}
	}
	e.emptied = only(own, func(loss evidence.Loss) bool { return loss.Shrunk && q.finder.Find(loss.Address).Size == 0 })
	e.causes = distinct(e.causes)
	return e
}

func (q *inquiry) evidenceOfShaper(i int) *evidence.Evidence {
	if q.shaping == nil {
		q.shaping = make([]*evidence.Evidence, len(q.Set.Shapers))
	}
	if q.shaping[i] == nil {
		q.shaping[i] = q.origins.Gather(q.Set.Shapers[i].Provenance)
		limit.Must(q.Budget.Charge(q.shaping[i].Size()))
	}
	return q.shaping[i]
}

// awaitedBy returns what a block that didn't run may wait for, and what a resource's own memo doesn't know of.
func (q *inquiry) awaitedBy(block *evidence.Evidence, name string, around evidence.Before) []plan.Cause {
	// A resource's lost value may be that of another turn of a loop. Its tests tell.
	lost := only(q.lost, func(loss evidence.Loss) bool { return around == nil || loss.Address.Resource() == "" })
	causes := q.lossCauses(block, lost, evidence.Printed)
	var awaited []string
	for _, t := range block.Unknown(around) {
		isAnotherTurn := around.HasElsewhere(t) && !slices.ContainsFunc(block.Tests, around.Knows) &&
			q.findings.HasTested(t.Subject) && !q.Set.Printable.Spells(name)
		if !isAnotherTurn {
			awaited = append(awaited, t.Subject.Resource())
		}
	}
	if around == nil {
		awaited = append(awaited, block.Resources()...)
	}
	// A loop over all that is observed has no test on what is yet to be created.
	if slices.ContainsFunc(block.Reads, func(r evidence.Read) bool { return r.Address == request.ComposedRoot && r.Looped }) {
		for m := range q.all {
			if m.role == plan.Printed && !m.isLive() && !around.HasFound(request.ComposedRoot.Child(m.Name)) {
				awaited = append(awaited, m.Name)
			}
		}
	}
	for _, source := range awaited {
		if source != name {
			causes = append(causes, q.resourceCause(plan.NewTest, source, q.findings))
		}
	}
	return causes
}

// expected returns what the blocks that wait for a source could print, for later steps.
func (q *inquiry) expected() stream.Printable {
	var all stream.Printable
	for i, shaper := range q.Set.Shapers {
		withheld := shaper.Withheld()
		if len(withheld) == 0 {
			continue
		}
		block := q.evidenceOfShaper(i)
		isUndone := func(name string) bool { return q.named(name) != nil && !q.works(name) }
		lacksValue := len(q.lossCauses(block, q.lost, evidence.Printed)) > 0 || len(q.origins.stale(block, true)) > 0
		if slices.ContainsFunc(block.Resources(), isUndone) || lacksValue {
			all = append(all, withheld...)
		}
	}
	return slices.Compact(all)
}
