package rollout

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// These tell later steps of the resources that this one could print, and doesn't.

// expected returns what the blocks that wait for a source could print.
func (q *inquiry) expected() stream.Printable {
	return q.expectedUnless(func(*evidence.Evidence) bool { return false })
}

// expectedUnless is expected, less the blocks that have some kind of condition.
func (q *inquiry) expectedUnless(isLeftOut func(condition *evidence.Evidence) bool) stream.Printable {
	var all stream.Printable
	hasMemo := q.any(func(m *member) bool { return m.record != nil && m.owner == plan.ThisStep })
	for i, block := range q.Set.Deciders {
		withheld := block.Withheld()
		if len(withheld) > 0 && !isLeftOut(q.evidenceOfCondition(i)) && q.waitsForSource(q.evidenceOfCondition(i), hasMemo) {
			all = append(all, withheld...)
		}
	}
	return slices.Compact(all)
}

// unprinted names the resources that the template's text spells out, and that are neither printed nor live.
func (q *inquiry) unprinted() (names []string) {
	for _, pattern := range q.Set.Printable {
		if q.named(pattern.Name) == nil && !strings.Contains(pattern.Name, stream.Placeholder) {
			names = append(names, pattern.Name)
		}
	}
	return slices.Compact(names)
}

// waitsForSource reports whether a block's condition may turn once a source recovers. With no memo, the
// step can't tell a lost value from one that was never there, but a later step may remember the resource.
func (q *inquiry) waitsForSource(condition *evidence.Evidence, hasMemo bool) bool {
	isUndone := func(name string) bool { return q.named(name) != nil && !q.isDoneAndSynced(name) }
	switch {
	case slices.ContainsFunc(condition.Resources(), isUndone), len(q.origins.staleStatus(condition, true)) > 0:
		return true
	case hasMemo:
		isUnseen := func(t evidence.Test) bool { return t.OnStatus && !q.findings.HasOutcome(t) }
		flips := len(q.flipsOnUnreadyLookups(condition)) + len(q.sources.Flips(condition, q.findings, isUnseen))
		return flips+len(q.lossCauses(condition, q.lost, evidence.Printed)) > 0
	default:
		mayHaveFlipped := func(t evidence.Test) bool { return t.OnStatus && !t.Holds }
		readsLostStatus := !q.xrCondition("Synced").Exists() && condition.Touches(request.StatusRoot)
		return readsLostStatus || q.sources.ReadsMissingOrUnready(condition) || slices.ContainsFunc(condition.Tests, mayHaveFlipped)
	}
}
