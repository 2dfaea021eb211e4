package rollout

import (
	"slices"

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
	if q.followsOutages(m) {
		return e
	}
	lost := q.lost
	if q.findings.Coarse() {
		lost = slices.Concat(lost, slices.DeleteFunc(q.sources.CoarseLosses(q.sources.Suspects(all), q.findings), q.isRemovedByEarlierStep))
	}
	decisive := q.lossCauses(existence, lost, evidence.Printed)
	for i := range decisive {
		decisive[i].DecidesExistence = true
	}
	e.causes = slices.Concat(e.causes, decisive, q.lossCauses(all, lost, evidence.Printed), q.additionCauses(existence))
	for _, original := range dropped {
		limit.Must(q.Budget.Work(len(existence.Tests)))
		for _, flip := range original.flips {
			if existence.IsOtherSideOf(flip) {
				e.causes = append(e.causes, q.flipCause(flip, q.findings))
			}
		}
		e.causes = append(e.causes, q.lossCauses(existence, original.emptied, evidence.ByKey)...)
	}
	e.causes = distinct(append(e.causes, q.flipsWithNothingLive(existence, dropped)...))
	return e
}

// flipsWithNothingLive returns the flips that print a new resource in place of others, of which none is live. Those
// have no memo to tell of the flip, but the step's hosts remember the tests of each block that has an else.
func (q *inquiry) flipsWithNothingLive(existence *evidence.Evidence, dropped []*examination) (causes []plan.Cause) {
	for _, flip := range q.sources.Flips(existence, q.findings, q.isOnTroubled) {
		dropsLive := slices.ContainsFunc(dropped, func(e *examination) bool { return slices.ContainsFunc(e.flips, flip.IsOfSameTest) })
		if flip.Outright && !dropsLive && q.withholdsProtected(flip.Test) {
			c := q.flipCause(flip, q.findings)
			c.HidesNothingLive = true
			causes = append(causes, c)
		}
	}
	return causes
}

// withholdsProtected reports whether a test keeps a block from printing resources, of which no live one follows outages.
func (q *inquiry) withholdsProtected(test evidence.Test) bool {
	for i, block := range q.Set.Deciders {
		limit.Must(q.Budget.Tick())
		failsOver := func(m *member) bool {
			return m.role == plan.Dropped && q.followsOutages(m) && block.Withholds(m.ref.Kind, m.Name)
		}
		if len(block.Withheld()) > 0 && q.evidenceOfCondition(i).Has(test) {
			return !q.any(failsOver)
		}
	}
	return false
}

// examineUnprinted is for a live resource that this step doesn't print, though an earlier one may.
func (q *inquiry) examineUnprinted(m *member) examination {
	switch {
	case q.followsOutages(m) && !q.usesWaves:
		return examination{}
	case m.isKeptEarlier, m.earlierDecision != nil && m.earlierDecision.Outcome != plan.Emitted:
		return examination{}
	case m.owner == plan.Nobody, m.isProtectedStray():
		return examination{}
	case m.role == plan.Dropped:
		return q.whyUnprinted(m, m.ref.Kind, m.Name)
	case m.record != nil && !m.record.ExistenceInputs.Empty(): // This step used to print its own version of it.
		return q.whyUnprinted(m, m.ref.Kind, m.Name)
	default:
		return q.examineForeignUpdate(m)
	}
}

// whyUnprinted goes through the blocks that could print a resource. m is nil for one that isn't live.
func (q *inquiry) whyUnprinted(m *member, kind, name string) (e examination) {
	// before is what decided that it was printed. known adds what a host has in its place, and own is what has been lost of that.
	var before, known evidence.Before
	var own []evidence.Loss
	if m != nil {
		if m.remembered() != nil {
			before = evidence.Before{&m.record.ExistenceInputs}
		}
		known = q.withHosted(m, before)
		own = lossesWhere(q.lossesFor(m), func(loss evidence.Loss) bool { return known.HasFound(loss.Address) })
	}
	// If its memo is another step's, only what that memo shows counts here.
	isOwn := m == nil || len(m.memo) == 0 || m.memo.Of(q.step.Number) != nil
	tests := &evidence.Evidence{}
	for i, block := range q.Set.Deciders {
		limit.Must(q.Budget.Tick())
		if !block.CouldPrint(kind, name) {
			continue
		}
		condition := q.evidenceOfCondition(i)
		tests.Tests = append(tests.Tests, condition.Tests...)
		tests.Preconditions = append(tests.Preconditions, condition.Preconditions...)
		e.causes = slices.Concat(e.causes, q.lossCauses(condition, own, evidence.Merged), q.additionCauses(condition))
		// With no findings, a block that ran may have lost a turn too, or a name a value.
		isWithheld, isUnremembered := block.Withholds(kind, name), m != nil && before == nil
		if isOwn && (isWithheld || isUnremembered) {
			e.causes = append(e.causes, q.awaitedBy(condition, name, before)...)
		}
		if isOwn && isWithheld && m != nil {
			e.causes = slices.Concat(e.causes, newStatusOf(condition, before), q.unrememberedDropped(condition, before))
		}
		mayFollowStatus := block.IsBlock() || slices.ContainsFunc(before, condition.SharesStatusWith)
		if isOwn && mayFollowStatus {
			e.causes = append(e.causes, q.staleCauses(m, condition)...)
		}
		e.causes = distinct(e.causes)
	}
	e.flips = q.sources.Flips(tests, known, everyTest)
	for _, flip := range e.flips {
		c := q.flipCause(flip, known)
		isUpToSpec := c.OnXR && q.readsOnlySpecConditions(kind, name)
		c.OnStatus = c.OnStatus && q.mayHaveDropped(flip, name) && !isUpToSpec
		e.causes = append(e.causes, c)
	}
	if m == nil {
		e.causes = slices.Concat(e.causes, q.flipsOnUnreadyLookups(tests), q.unseenOutcomes(tests, name))
	}
	e.causes = distinct(append(q.withoutOtherTurns(m, e.causes, tests.Tests, before), q.shortenedLoops(tests, name, before)...))
	e.emptied = lossesWhere(own, func(loss evidence.Loss) bool { return loss.Shrunk && q.finder.Find(loss.Address).Size == 0 })
	return e
}

// mayHaveDropped reports whether a flip may be why a resource isn't printed. In a loop, a test has an
// outcome for each turn. If only some of those have flipped, that can drop only a name that the loop makes.
func (q *inquiry) mayHaveDropped(flip evidence.Flip, name string) bool {
	if flip.Outright {
		return true
	}
	return !flip.OnConditions && !q.Set.Printable.Spells(name)
}

// flipsOnUnreadyLookups is for a resource that is gone. It has no memo, but the step's hosts remember its tests on lookups.
func (q *inquiry) flipsOnUnreadyLookups(tests *evidence.Evidence) (causes []plan.Cause) {
	isOnUnready := func(t evidence.Test) bool {
		return t.Subject.Lookup() != "" && q.sources.IsTroubled(t.Subject, q.findings)
	}
	for _, flip := range q.sources.Flips(tests, q.findings, isOnUnready) {
		causes = append(causes, q.flipCause(flip, q.findings))
	}
	return causes
}

// unseenOutcomes is for a resource that a memo has read, and that is gone with its own memo. Had the step
// dropped it for a test on a status, the hosts would have that outcome. So any other may be a flip.
func (q *inquiry) unseenOutcomes(tests *evidence.Evidence, name string) (causes []plan.Cause) {
	if !q.findings.HasFound(request.ComposedRoot.Child(name)) {
		return nil
	}
	for _, t := range tests.Tests {
		if t.OnStatus && !t.OneWay && t.Subject.Resource() != "" && !q.findings.HasOutcome(t) {
			causes = append(causes, q.flipCause(evidence.Flip{Test: t}, q.findings))
		}
	}
	return causes
}

// shortenedLoops returns the resources whose lists may have lost an item, since a loop over
// one could print the name and didn't. The memo can't tell: it doesn't know a list's items.
func (q *inquiry) shortenedLoops(tests *evidence.Evidence, name string, before evidence.Before) (causes []plan.Cause) {
	for _, t := range tests.Tests {
		if t.Loop && t.Holds && t.Subject.Resource() != "" && before.WasTrue(t) && !q.Set.Printable.Spells(name) {
			causes = append(causes, q.resourceCause(plan.Shrunk, t.Subject.Resource(), before))
		}
	}
	return causes
}

func (q *inquiry) evidenceOfCondition(i int) *evidence.Evidence {
	if q.conditionEvidence == nil {
		q.conditionEvidence = make([]*evidence.Evidence, len(q.Set.Deciders))
	}
	if q.conditionEvidence[i] == nil {
		q.conditionEvidence[i] = q.origins.Gather(q.Set.Deciders[i].Provenance)
		limit.Must(q.Budget.Charge(q.conditionEvidence[i].Size()))
	}
	return q.conditionEvidence[i]
}

// awaitedBy returns what a block that didn't run may wait for, beyond what the resource's own findings show.
func (q *inquiry) awaitedBy(block *evidence.Evidence, name string, before evidence.Before) []plan.Cause {
	// A value that another resource has lost may belong to another turn of a loop, so with findings only its tests count.
	lost := lossesWhere(q.lost, func(loss evidence.Loss) bool { return before == nil || loss.Address.Resource() == "" })
	causes := q.lossCauses(block, lost, evidence.Printed)
	var awaited []string
	for _, t := range block.Unknown(before) {
		isAnotherTurn := before.HasOnAnotherSubject(t) && !slices.ContainsFunc(block.Tests, before.Knows) &&
			q.findings.HasTested(t.Subject) && !q.Set.Printable.Spells(name)
		if !isAnotherTurn {
			awaited = append(awaited, t.Subject.Resource())
		}
	}
	if before == nil {
		awaited = append(awaited, block.Resources()...)
	}
	// A loop over all that is observed has no test on what is yet to be created.
	if slices.ContainsFunc(block.Reads, func(r evidence.Read) bool { return r.Address == request.ComposedRoot && r.Looped }) {
		for m := range q.all {
			if m.isNew() && !before.HasFound(request.ComposedRoot.Child(m.Name)) {
				awaited = append(awaited, m.Name)
			}
		}
	}
	for _, source := range awaited {
		if source != name {
			c := q.resourceCause(plan.NewTest, source, q.findings)
			c.Foreign = c.Foreign || q.mayProveOthers(source)
			causes = append(causes, c)
		}
	}
	return causes
}

// newStatusOf returns the fields of the XR's status that a block reads, that only a later step can write, and that the findings don't have.
func newStatusOf(block *evidence.Evidence, before evidence.Before) (causes []plan.Cause) {
	for _, r := range block.Reads {
		isKnown := before.HasFound(r.Address) || before.WasAbsent(r.Address)
		if isStatusField(r.Address) && !r.Written && !isKnown {
			causes = append(causes, causeAt(plan.NewStatus, r.Address))
		}
	}
	return causes
}

// mayProveOthers reports whether a resource that only fits a pattern of this step's text may yet turn out to be
// a later step's. That can't be seen, so it is believed only while something moves.
func (q *inquiry) mayProveOthers(name string) bool {
	m := q.named(name)
	isKnown := m != nil && len(m.memo) > 0 || q.findings.KnowsOf(request.ComposedRoot.Child(name))
	isSpelled := q.Set.Printable.Spells(name) || q.Earlier.Spells(name)
	return !isKnown && !isSpelled && q.isUnderWay()
}
