package rollout

import (
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A learner says what memos are to have found. They go on remembering a lost
// value until it is back, its grace has ended, or a thaw has confirmed its loss.
type learner struct {
	*outcome

	// isCalm says that nothing waits for an outage.
	isCalm bool
	// confirmed has the keys of the lost values that a thaw has let go, and that nothing else waits for.
	confirmed map[string]bool
	// begun has the graces that begin now, by their causes' keys.
	begun map[string]time.Time
	// recorded saves doing it again, as the documents of one block share a provenance.
	recorded map[recordingKey]memo.Findings
}

type recordingKey struct {
	of *value.Provenance
	// isAround and isFirst say that the findings are a record's Around, and that nothing was remembered before.
	isAround, isFirst bool
}

func newLearner(o *outcome) *learner {
	l := &learner{outcome: o, isCalm: true, confirmed: map[string]bool{}, begun: map[string]time.Time{}, recorded: map[recordingKey]memo.Findings{}}
	for i := range o.decisions.Resources {
		d := &o.decisions.Resources[i]
		for _, w := range d.Waits {
			l.isCalm = l.isCalm && w.Key == ""
			if w.Rule == plan.LostValue && len(d.Thawed) > 0 && o.facts.Resources[i].Lack == nil && !o.isWaitedFor(w.Key) {
				l.confirmed[w.Key] = true
			}
			if w.Grace != nil && w.Grace.Begins {
				l.begun[w.Key] = w.Grace.Since.Truncate(time.Second)
			}
		}
	}
	return l
}

// learn gives the record of an emitted resource what its document has found, and reports whether that needs a memo.
func (l *learner) learn(m *member, next *memo.Record) bool {
	d, before := m.document, m.remembered()
	next.Around, next.Inside, next.Mark = memo.Findings{}, memo.Findings{}, markToStore(d.Readiness)
	// A memo would say that nothing was found in the very outage that keeps these fields.
	next.Blind = before == nil && slices.ContainsFunc(l.decision(m).Blocking(l.resource(m)), func(w plan.Wait) bool { return w.Rule == plan.LostValue })
	if next.Blind || l.follows(m) || l.needsNoFindings(m) {
		return false
	}
	how := evidence.Recording{Before: before, Absent: reactsToAnnotations(d.Object)}
	if readsKind(d.Provenance, request.XRStatus) {
		how.Provisional = len(l.origins.stale(l.origins.Gather(d.Provenance), true)) > 0
	}
	if around := d.Piece.Existence; around != nil {
		how.Seen, how.Losses = true, l.stillRemembered(m, around, before[:min(1, len(before))])
		next.Around = l.record(around, how)
	}
	how.Seen, how.Losses = false, l.stillRemembered(m, d.Provenance, before)
	next.Inside = evidence.Less(l.record(d.Provenance, how), next.Around)
	return true
}

// needsNoFindings reports whether the document is made only from values of its
// predecessors, with no guard. It is incomplete whenever one is missing.
func (l *learner) needsNoFindings(m *member) bool {
	e := m.document.Provenance.Evidence()
	return len(e.Tested) == 0 && !slices.ContainsFunc(e.Values, func(p *value.Path) bool {
		return p.Map || p.Source.Kind != request.Composed || !l.countsAsPredecessor(p.Source.Name, m)
	})
}

// countsAsPredecessor is also true of a resource that is only kept, if the member has needed no findings of it so far.
func (l *learner) countsAsPredecessor(name string, m *member) bool {
	if source := l.named(name); source != nil && source.role == plan.Dropped && l.decision(source).Outcome == plan.Kept {
		return m.isLive() && (m.record == nil || m.record.Inside.Empty())
	}
	return l.graph.Precedes(name, &m.Node)
}

func (l *learner) record(p *value.Provenance, how evidence.Recording) memo.Findings {
	key := recordingKey{of: p, isAround: how.Seen, isFirst: how.Before == nil}
	isShared := len(how.Losses) == 0 && !how.Absent && !how.Provisional
	if findings, known := l.recorded[key]; known && isShared || p.Evidence().Empty() {
		return findings
	}
	findings, isGeneral := l.sources.Record(l.origins.Gather(p), how)
	if isShared && (isGeneral || key.isFirst) {
		l.recorded[key] = findings
	}
	return findings
}

// stillRemembered returns those of a member's losses that are in some of its findings, that a value still turns on, and that nothing has ended.
func (l *learner) stillRemembered(m *member, p *value.Provenance, in evidence.Before) []evidence.Loss {
	isThawed := l.decision(m).IsThawed(plan.Update)
	return only(l.losses[m.ID()], func(loss evidence.Loss) bool {
		if isThawed || !in.HasFound(loss.Address) || l.hasEnded(loss, in) {
			return false
		}
		_, turnsOn := l.sources.TurnsOn(l.origins.Gather(p), loss, evidence.Merged)
		return turnsOn
	})
}

func (l *learner) hasEnded(loss evidence.Loss, before evidence.Before) bool {
	if subject := loss.Address.Subject(); loss.Shrunk && subject != "" && !l.isRemoved(loss) {
		return !l.sources.IsTroubled(subject, before)
	}
	if loss.Shrunk {
		return l.isRemoved(loss) || l.isCalm
	}
	since := l.graceOf(loss)
	isOver := l.Config.Grace == 0 && l.mayBeInGrace(loss) || !since.IsZero() && !since.Add(l.Config.Grace).After(l.Now)
	return isOver || l.confirmed[string(loss.Gone)] || l.isRemoved(loss)
}

// isRemoved reports whether a loss is in a resource that was dropped on purpose.
func (l *learner) isRemoved(loss evidence.Loss) bool {
	return !loss.Foreign && l.isDroppedOnPurpose(loss.Address.Resource())
}

func (l *learner) isDroppedOnPurpose(name string) bool {
	if m := l.named(name); m != nil {
		return l.decision(m).OnPurpose
	}
	absent := l.facts.Resources[len(l.members):]
	i := slices.IndexFunc(absent, func(r plan.Resource) bool { return r.Name == name && r.Role == plan.Absent })
	return i >= 0 && l.decisions.Resources[len(l.members)+i].OnPurpose
}

func (l *learner) mayBeInGrace(loss evidence.Loss) bool {
	name := loss.Address.Resource()
	if loss.Foreign && l.named(name) == nil {
		return l.isDroppedOnPurpose(name)
	}
	subject := loss.Address.Subject()
	return l.sources.LooksRemoved(loss) && (subject == "" || !l.sources.IsTroubled(subject, l.findings))
}

// graceOf returns when a lost value's grace began, or the zero time. It starts anew after any other wait.
func (l *learner) graceOf(loss evidence.Loss) time.Time {
	if since, begins := l.begun[string(loss.Gone)]; begins {
		return since
	}
	if since := l.graces[graceKey(string(loss.Gone))]; !since.IsZero() && l.mayBeInGrace(loss) {
		return since
	}
	return time.Time{}
}

// gracesOf returns those of the lost values that a record remembers.
func (l *learner) gracesOf(m *member, next *memo.Record) []memo.Grace {
	if len(l.unanswered) > 0 {
		return next.Graces
	}
	var graces []memo.Grace
	remembered := evidence.Before{&next.Around, &next.Inside, &next.Elsewhere}
	for _, loss := range l.losses[m.ID()] {
		g := memo.Grace{Value: graceKey(string(loss.Gone)), Since: l.graceOf(loss)}
		if !loss.Shrunk && !g.Since.IsZero() && remembered.HasFound(loss.Address) && !slices.Contains(graces, g) {
			graces = append(graces, g)
		}
	}
	return graces
}

// withoutOutage returns the record with its old findings, if the new ones are those of an outage that changes nothing else.
func (l *learner) withoutOutage(m *member, next memo.Record, changes func() bool) memo.Record {
	if m.remembered() != nil && m.document != nil && (l.isUnsettled(m) || l.canWait(m, &next)) && !changes() {
		next.Around, next.Inside, next.Mark, next.Blind = m.record.Around, m.record.Inside, m.record.Mark, false
		next.Graces = l.gracesOf(m, &next)
	}
	return next
}

// canWait reports whether a record has no new value and no new guard to learn, while another resource waits
// for an outage. A block that doesn't run may have had a hand in the maps that this document reads.
func (l *learner) canWait(m *member, next *memo.Record) bool {
	isOwn := func(loss evidence.Loss) bool { return m.remembered().HasFound(loss.Address) }
	if l.isCalm || slices.ContainsFunc(l.losses[m.ID()], isOwn) || next.Mark != m.record.Mark {
		return false
	}
	around, inside := evidence.Less(next.Around, m.record.Around), evidence.Less(next.Inside, m.record.Inside)
	values := func(f memo.Findings) int { return len(f.Found) + len(f.Written) + len(f.Absent) }
	return values(around)+values(inside)+len(around.Tests) == 0
}

// isUnsettled reports whether a document reads something that has lost a value, is in trouble, or is about to change.
func (l *learner) isUnsettled(m *member) bool {
	isInTrouble := func(loss evidence.Loss) bool {
		name := loss.Address.Resource()
		return name != "" && !l.works(name) && !l.isRemoved(loss)
	}
	return slices.ContainsFunc(l.losses[m.ID()], isInTrouble) || l.turnsOnTrouble(m, m.document.Provenance, m.remembered())
}

func (l *learner) turnsOnTrouble(m *member, p *value.Provenance, before evidence.Before) bool {
	e := l.origins.Gather(p)
	if len(l.stillRemembered(m, p, before)) > 0 || len(l.origins.stale(e, true)) > 0 {
		return true
	}
	return slices.ContainsFunc(e.All(), func(part *evidence.Evidence) bool {
		return slices.ContainsFunc(part.Reads, func(r evidence.Read) bool {
			subject := r.Address.Subject()
			isKnown := subject != "" && (l.named(subject.Resource()) != nil || before.HasFound(subject))
			return isKnown && l.sources.IsTroubled(subject, before) && !l.isDroppedOnPurpose(subject.Resource())
		})
	})
}
