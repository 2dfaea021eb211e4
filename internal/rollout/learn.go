package rollout

import (
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A learner says which findings go into the memos. A memo goes on remembering a lost
// value until it is back, its grace has ended, or a thaw has confirmed its loss.
type learner struct {
	*outcome

	// anyOutage says that something has a wait with a cause in a source.
	anyOutage bool
	// confirmed has the keys of the lost values that a thaw has let go, and that nothing else waits for.
	confirmed map[string]bool
	// leaving names the step's own resources that this response deletes on purpose.
	leaving map[string]bool
	// begun has the graces that begin now, by their causes' keys.
	begun map[string]time.Time
	// recorded saves doing it again, as the documents of one block share a provenance.
	recorded map[recordingKey]memo.Findings
}

type recordingKey struct {
	of *value.Provenance
	// isExistence says that the findings are a record's ExistenceInputs, and isFirst that nothing was remembered before.
	isExistence, isFirst bool
}

func newLearner(o *outcome) *learner {
	l := &learner{
		outcome: o, confirmed: map[string]bool{}, leaving: map[string]bool{}, begun: map[string]time.Time{}, recorded: map[recordingKey]memo.Findings{},
	}
	for m := range o.all {
		if d := o.decision(m); d.Outcome == plan.Deleted && d.OnPurpose && m.owner == plan.ThisStep && m.record != nil && !o.followsOutages(m) {
			l.leaving[m.Name] = true
		}
	}
	for i := range o.decisions.Resources {
		d := &o.decisions.Resources[i]
		for _, w := range d.Waits {
			l.anyOutage = l.anyOutage || w.Key != ""
			isForLoss := w.Rule == plan.LostValue || w.Rule == plan.GateInDoubt
			if isForLoss && len(d.Thawed) > 0 && o.snapshot.Resources[i].Lack == nil && !o.isWaitedFor(w.Key) {
				l.confirmed[w.Key] = true
			}
			if w.Grace != nil && w.Grace.Begins {
				l.begun[w.Key] = w.Grace.Since.Truncate(time.Second)
			}
		}
	}
	l.beginGracesOfDoubts()
	return l
}

// beginGracesOfDoubts keeps the time for what a later step may have behind a gate, since only this step's memos know the lost value.
func (l *learner) beginGracesOfDoubts() {
	for _, doubt := range l.doubts {
		c := doubt.Cause
		if c.LooksRemoved && (c.MissingSince.IsZero() || l.snapshot.XR.Resumed) && l.hasLaterStep() {
			l.begun[c.Key] = l.Now.Truncate(time.Second)
		}
	}
}

// learn gives the record of an emitted resource what its document has found, and reports whether that needs a memo.
func (l *learner) learn(m *member, next *memo.Record) bool {
	d, before := m.document, m.remembered()
	next.ExistenceInputs, next.ContentInputs, next.Mark = memo.Findings{}, memo.Findings{}, markToStore(d.Readiness)
	// With no earlier findings, new ones would say that the lost value was never there, and so end its wait.
	isForLostValue := func(w plan.Wait) bool { return w.Rule == plan.LostValue }
	next.FindingsUnknown = before == nil && slices.ContainsFunc(l.decision(m).Blocking(l.resource(m)), isForLostValue)
	if next.FindingsUnknown || l.followsOutages(m) || l.needsNoFindings(m) {
		return false
	}
	how := evidence.Recording{Before: before, ListsAbsent: reactsToAnnotations(d.Ref)}
	if readsKind(d.Provenance, request.XRStatus) {
		how.Provisional = l.origins.readsStaleStatus(d.Provenance)
		how.Vanishing = l.vanishingStatusOf(m)
	}
	lost := l.stillRemembered(m, d.Provenance, before)
	isInOutage := before != nil && (len(l.flips[m.Name]) > 0 || slices.ContainsFunc(lost, isMissing))
	if existence := d.Piece.Existence; existence != nil {
		existenceBefore := before[:min(1, len(before))]
		how.ListsAllTests, how.Losses = true, l.stillRemembered(m, existence, existenceBefore)
		if isInOutage {
			how.Kept = l.withoutEnded(m, m.record.ExistenceInputs)
		}
		next.ExistenceInputs = l.record(existence, how)
	}
	isAllExistence := d.Piece.Existence == d.Provenance && len(l.losses[m.ID()]) == 0 && !isInOutage
	content := next.ExistenceInputs
	if !isAllExistence {
		how.ListsAllTests, how.Losses = false, lost
		if isInOutage {
			how.Kept = l.withoutEnded(m, m.record.ContentInputs)
		}
		content = l.record(d.Provenance, how)
	}
	next.ContentInputs = l.withoutLeaving(evidence.Without(content, next.ExistenceInputs))
	return true
}

// withoutEnded returns some of a member's findings, less the losses that may be forgotten. It is nil after a thaw, which confirms them all.
func (l *learner) withoutEnded(m *member, f memo.Findings) *memo.Findings {
	if l.decision(m).IsThawed(plan.Update) {
		return nil
	}
	ended := map[request.Address]bool{}
	for _, loss := range l.losses[m.ID()] {
		ended[loss.Address] = l.hasEnded(loss, evidence.Before{&f})
	}
	f.Found = slices.DeleteFunc(slices.Clone(f.Found), func(found memo.Found) bool { return ended[found.Address] })
	f.Tallies = slices.DeleteFunc(slices.Clone(f.Tallies), func(t *memo.Tally) bool { return ended[t.AnyKey()] })
	return &f
}

// vanishingStatusOf returns none once the resource is at rest. A field that is still there then is another step's.
func (l *learner) vanishingStatusOf(m *member) []request.Address {
	fields := l.vanishingStatus(l.origins.Gather(m.document.Provenance))
	if len(fields) == 0 || m.isNew() || len(l.losses[m.ID()]) > 0 || applied.WouldChange(m.live, m.document.Object) {
		return fields
	}
	return nil
}

// withoutLeaving forgets the values of the resources that this response deletes on purpose. Once such a
// resource is gone, so is its memo, and nothing may be left to tell that its values weren't lost.
func (l *learner) withoutLeaving(f memo.Findings) memo.Findings {
	if len(l.leaving) > 0 {
		f.Found = slices.DeleteFunc(slices.Clone(f.Found), func(found memo.Found) bool { return l.leaving[found.Address.Resource()] })
		f.Tests = slices.DeleteFunc(slices.Clone(f.Tests), func(t memo.Test) bool { return l.leaving[t.Subject.Resource()] })
	}
	return f
}

// readsLeaving reports whether a document has its last chance to learn from a resource.
func (l *learner) readsLeaving(m *member) bool {
	isLeaving := func(r evidence.Read) bool { return l.leaving[r.Address.Resource()] }
	return len(l.leaving) > 0 && l.origins.Gather(m.document.Provenance).HasRead(isLeaving)
}

// needsNoFindings reports whether the document is made only from single values of its
// predecessors, with no guard. It is incomplete whenever one is missing.
func (l *learner) needsNoFindings(m *member) bool {
	e := m.document.Provenance.Evidence()
	return len(e.Tested) == 0 && !slices.ContainsFunc(e.Values, func(p *value.Path) bool {
		return p.Map || p.List || p.Source.Kind != request.Composed || !l.countsAsPredecessor(p.Source.Name, m)
	})
}

// countsAsPredecessor is false of one that an outage could drop from the order. Once that has happened it is
// true for a member with no findings, so that the outage doesn't give it a memo.
func (l *learner) countsAsPredecessor(name string, m *member) bool {
	source := l.named(name)
	switch {
	case source == nil:
		return l.graph.Precedes(name, &m.Node)
	case source.role == plan.Dropped && l.decision(source).Outcome == plan.Kept:
		hasFindings := m.record != nil && !m.record.ContentInputs.Empty()
		return m.isLive() && !hasFindings
	default:
		isAlwaysPrinted := source.document != nil && source.document.Piece.Existence.Evidence().Empty()
		return isAlwaysPrinted && l.graph.Precedes(name, &m.Node)
	}
}

func (l *learner) record(p *value.Provenance, how evidence.Recording) memo.Findings {
	key := recordingKey{of: p, isExistence: how.ListsAllTests, isFirst: how.Before == nil}
	mayShare := len(how.Losses) == 0 && how.Kept == nil && !how.ListsAbsent && !how.Provisional && len(how.Vanishing) == 0
	if findings, known := l.recorded[key]; known && mayShare {
		return findings
	}
	if p.Evidence().Empty() && how.Kept == nil {
		return memo.Findings{}
	}
	findings, isGeneral := l.sources.Record(l.origins.Gather(p), how)
	findings = l.withoutAdditions(findings)
	suitsOthers := isGeneral || key.isFirst
	if mayShare && suitsOthers {
		l.recorded[key] = findings
	}
	return findings
}

// stillRemembered returns the losses that a member's memo must go on remembering: those of
// some earlier findings on which the value p still depends, and that nothing has ended.
func (l *learner) stillRemembered(m *member, p *value.Provenance, before evidence.Before) []evidence.Loss {
	isThawed := l.decision(m).IsThawed(plan.Update)
	return lossesWhere(l.losses[m.ID()], func(loss evidence.Loss) bool {
		if isThawed || !before.HasFound(loss.Address) || l.hasEnded(loss, before) {
			return false
		}
		_, turnsOn := l.sources.TurnsOn(l.origins.Gather(p), loss, evidence.Merged)
		return turnsOn
	})
}

// hasEnded reports whether a loss may be forgotten.
func (l *learner) hasEnded(loss evidence.Loss, before evidence.Before) bool {
	subject := loss.Address.Subject()
	switch {
	case l.isRemoved(loss):
		return true
	case loss.Shrunk && subject != "":
		return !l.sources.IsTroubled(subject, before)
	case loss.Shrunk:
		return !l.anyOutage
	default:
		return l.isGraceOver(loss) || l.confirmed[loss.Key()]
	}
}

func (l *learner) isGraceOver(loss evidence.Loss) bool {
	if l.Config.Grace == 0 && l.mayBeInGrace(loss) {
		return true
	}
	since := l.graceOf(loss)
	return !since.IsZero() && !since.Add(l.Config.Grace).After(l.Now)
}

// isRemoved reports whether a loss is in a resource that was dropped on purpose.
func (l *learner) isRemoved(loss evidence.Loss) bool {
	return !loss.Foreign && l.isDroppedOnPurpose(loss.Address.Resource())
}

func (l *learner) isDroppedOnPurpose(name string) bool {
	if m := l.named(name); m != nil {
		return l.decision(m).OnPurpose
	}
	absent := l.snapshot.Resources[len(l.members):]
	i := slices.IndexFunc(absent, func(r plan.Resource) bool { return r.Name == name && r.Role == plan.Absent })
	return i >= 0 && l.decisions.Resources[len(l.members)+i].OnPurpose
}

func (l *learner) mayBeInGrace(loss evidence.Loss) bool {
	name := loss.Address.Resource()
	if loss.Foreign && l.named(name) == nil {
		return l.isDroppedOnPurpose(name)
	}
	subject := loss.Address.Subject()
	isTroubled := subject != "" && l.sources.IsTroubled(subject, l.findings)
	return l.sources.LooksRemoved(loss) && !isTroubled
}

// graceOf returns when a lost value's grace began, or the zero time. It starts anew after any other wait.
func (l *learner) graceOf(loss evidence.Loss) time.Time {
	if since, begins := l.begun[loss.Key()]; begins {
		return since
	}
	if since := l.graces[graceKey(loss.Key())]; !since.IsZero() && l.mayBeInGrace(loss) {
		return since
	}
	return time.Time{}
}

// gracesOf returns the graces of the lost values that a record remembers.
func (l *learner) gracesOf(m *member, next *memo.Record) []memo.Grace {
	if len(l.unanswered) > 0 {
		return next.Graces
	}
	var graces []memo.Grace
	remembered := evidence.Before{&next.ExistenceInputs, &next.ContentInputs, &next.StepInputs}
	for _, loss := range l.losses[m.ID()] {
		g := memo.Grace{Value: graceKey(loss.Key()), Since: l.graceOf(loss)}
		if !loss.Shrunk && !g.Since.IsZero() && remembered.HasFound(loss.Address) && !slices.Contains(graces, g) {
			graces = append(graces, g)
		}
	}
	return graces
}

// withoutOutage returns the record with its old findings, if writing the new ones is all that an outage would do to the resource.
func (l *learner) withoutOutage(m *member, next memo.Record, changesResource func() bool) memo.Record {
	if m.remembered() == nil || m.document == nil || l.readsLeaving(m) || l.decision(m).IsThawed(plan.Update) {
		return next
	}
	// Beside a host's coarse findings, which it keeps in an outage, the rest might fit uncoarsened.
	mayBeOutage := next.StepInputs.Coarse() || l.isTouchedByOutage(m) || l.canPutOffLearning(m, &next)
	if mayBeOutage && !changesResource() && !l.hasUrgentNews(m, &next) {
		next.ExistenceInputs, next.ContentInputs, next.FindingsUnknown = m.record.ExistenceInputs, m.record.ContentInputs, false
		next.Mark = m.record.Mark
		next.Graces = l.gracesOf(m, &next)
	}
	return next
}

func (l *learner) hasUrgentNews(m *member, next *memo.Record) bool {
	ofGuards := evidence.NewsIn(&next.ExistenceInputs, evidence.Before{&m.record.ExistenceInputs})
	return ofGuards.CannotWait(l.isEdited()) || evidence.NewsIn(&next.ContentInputs, m.remembered()).CannotWait(l.isEdited())
}

// canPutOffLearning reports whether a record has no new value and no new guard to learn, while another resource waits
// for an outage. Its findings may then differ only because a block that didn't run would have changed a map that it reads.
func (l *learner) canPutOffLearning(m *member, next *memo.Record) bool {
	isOwn := func(loss evidence.Loss) bool { return m.remembered().HasFound(loss.Address) }
	if !l.anyOutage || slices.ContainsFunc(l.losses[m.ID()], isOwn) || next.Mark != m.record.Mark {
		return false
	}
	existence := evidence.Without(next.ExistenceInputs, m.record.ExistenceInputs)
	content := evidence.Without(next.ContentInputs, m.record.ContentInputs)
	values := func(f memo.Findings) int { return len(f.Found) + len(f.Written) + len(f.Absent) }
	return values(existence)+values(content)+len(existence.Tests) == 0
}

// isTouchedByOutage reports whether a document reads something that has lost a value, is in trouble, or is about to change.
func (l *learner) isTouchedByOutage(m *member) bool {
	isInUndone := func(loss evidence.Loss) bool {
		name := loss.Address.Resource()
		return name != "" && !l.isDoneAndSynced(name) && !l.isRemoved(loss)
	}
	if slices.ContainsFunc(l.losses[m.ID()], isInUndone) {
		return true
	}
	p, before := m.document.Provenance, m.remembered()
	if len(l.stillRemembered(m, p, before)) > 0 || l.origins.readsStaleStatus(p) {
		return true
	}
	return l.origins.Gather(p).HasRead(func(r evidence.Read) bool {
		subject := r.Address.Subject()
		if subject == "" {
			return len(l.losses[m.ID()]) > 0 && l.outlastsItsSource(r, before)
		}
		isKnown := l.named(subject.Resource()) != nil || before.HasFound(subject)
		return isKnown && l.isInTrouble(subject, before)
	})
}

// isInTrouble is false of a resource of the step's own that was dropped on purpose.
func (l *learner) isInTrouble(subject request.Address, before evidence.Before) bool {
	name := subject.Resource()
	return l.sources.IsTroubled(subject, before) && (!l.isDroppedOnPurpose(name) || before.IsForeign(name))
}

// outlastsItsSource reports whether a read is of a field of the XR's status that is still there, though it is no longer written.
func (l *learner) outlastsItsSource(r evidence.Read, before evidence.Before) bool {
	return !r.Written && before.IsWritten(r.Address) && l.finder.Find(r.Address).Found > 0
}
