package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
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
	return host != nil && m.document != nil && !host.record.StepInputs.HasFound(loss.Address) && q.sources.LooksRemoved(loss)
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
