package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Of two documents with one name, the later wins. An outage may change which that is, and neither document shows it.

// whyOtherDocument returns what may have given a live resource another of its documents.
func (q *inquiry) whyOtherDocument(m *member) []plan.Cause {
	if q.followsOutages(m) {
		return nil
	}
	return append(q.whyDefaultIsBack(m), q.whyDefaultIsOverridden(m)...)
}

// whyDefaultIsBack is for a resource that a block used to print over a default. The default depends
// on nothing, so only the memo shows that what decided last time is in trouble.
func (q *inquiry) whyDefaultIsBack(m *member) []plan.Cause {
	if m.remembered() == nil || m.record.ExistenceInputs.Empty() {
		return nil
	}
	decided, now := &m.record.ExistenceInputs, q.origins.Gather(m.document.Piece.Existence)
	isUnread := func(a request.Address) bool {
		return !now.HasRead(func(r evidence.Read) bool { return r.Address.Overlaps(a) && r.Address != request.ComposedRoot })
	}
	hasLost := slices.ContainsFunc(q.losses[m.ID()], func(loss evidence.Loss) bool { return decided.HasFound(loss.Address) && isUnread(loss.Gone) })
	isTroubled := func(subject request.Address) bool {
		return q.sources.IsTroubled(subject, m.remembered()) && isUnread(subject)
	}
	hasTroubled := slices.ContainsFunc(decided.Tests, func(t memo.Test) bool { return isTroubled(t.Subject) })
	if decided.Coarse() {
		tests := q.origins.Gather(q.conditions()).Tests
		hasTroubled = slices.ContainsFunc(tests, func(t evidence.Test) bool { return isTroubled(t.Subject) && decided.HasTested(t.Subject) })
	}
	if !hasLost && !hasTroubled {
		return nil
	}
	isOfEdit := func(c plan.Cause) bool { return c.Kind != plan.Lost && c.Kind != plan.Shrunk && c.Kind != plan.Flipped }
	return slices.DeleteFunc(q.whyUnprinted(m, m.ref.Kind, m.Name).causes, isOfEdit)
}

// whyDefaultIsOverridden is for a document whose block has begun to run. The resource's memo is of the default, so only the hosts know the block's tests.
func (q *inquiry) whyDefaultIsOverridden(m *member) (causes []plan.Cause) {
	if m.document.Piece.Existence == nil {
		return nil
	}
	isNewAndTroubled := func(t evidence.Test) bool {
		return q.sources.IsTroubled(t.Subject, q.findings) && t.Subject.Resource() != m.Name && !m.remembered().Knows(t)
	}
	for _, flip := range q.sources.Flips(q.origins.Gather(m.document.Piece.Existence), q.findings, isNewAndTroubled) {
		if flip.Outright {
			causes = append(causes, q.flipCause(flip, q.findings))
		}
	}
	return causes
}
