package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// The memo of a kind that reacts to annotations is written only with another change, so it may be out of date. The hosts make up for that.

// firstHost returns the member that remembers the step's hostedInputs, or nil.
func (q *inquiry) firstHost() *member {
	for m := range q.all {
		if m.record != nil && m.owner != plan.LaterStep && !m.record.StepInputs.Empty() {
			return m
		}
	}
	return nil
}

// hostOf returns the host that remembers for a member of such a kind, or nil.
func (q *inquiry) hostOf(m *member) *member {
	if !reactsToAnnotations(m.ref) {
		return nil
	}
	return q.firstHost()
}

// withHosted returns some of a member's own findings, led by those of its host.
func (q *inquiry) withHosted(m *member, own evidence.Before) evidence.Before {
	if host := q.hostOf(m); host != nil {
		return append(evidence.Before{&host.record.StepInputs}, own...)
	}
	return own
}

// lossesFor returns a member's own losses, and those of its host.
func (q *inquiry) lossesFor(m *member) []evidence.Loss {
	if host := q.hostOf(m); host != nil {
		return slices.Concat(q.losses[m.ID()], q.losses[host.ID()])
	}
	return q.losses[m.ID()]
}

// isOutOfDate reports whether a member's memo still has a key whose grace has ended, as its host has forgotten it.
func (q *inquiry) isOutOfDate(m *member, loss evidence.Loss) bool {
	host := q.hostOf(m)
	if host == nil || m.document == nil || host.record.StepInputs.HasFound(loss.Address) {
		return false
	}
	return q.sources.LooksRemoved(loss) && !q.sources.IsTroubled(loss.Address.Subject(), q.findings)
}

// withoutOtherTurns leaves out the causes that a host knows from other turns of a loop. The member's own findings have those tests on another resource.
func (q *inquiry) withoutOtherTurns(m *member, causes []plan.Cause, tests []evidence.Test, own evidence.Before) []plan.Cause {
	if m == nil || q.hostOf(m) == nil {
		return causes
	}
	return slices.DeleteFunc(causes, func(c plan.Cause) bool {
		isOfOtherTurn := func(t evidence.Test) bool { return t.Subject.Resource() == c.Resource && own.HasOnAnotherSubject(t) }
		return c.Resource != "" && !own.KnowsOf(request.ComposedRoot.Child(c.Resource)) && slices.ContainsFunc(tests, isOfOtherTurn)
	})
}

// unaccountedCauses takes each missing value for lost that such a member's memo doesn't know to have been missing.
// An edit may read a value that was never there, so then a host's word is taken for what is lost.
func (q *inquiry) unaccountedCauses(m *member, e *evidence.Evidence) []plan.Cause {
	isVouchedFor := q.isEdited() && m.remembered() != nil && q.hostOf(m) != nil
	if !reactsToAnnotations(m.ref) || isVouchedFor {
		return nil
	}
	return q.lossCauses(e, q.sources.Unaccounted(e, m.remembered()), evidence.ByKey)
}
