package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
)

// An outage must not open a gate, take one away, or make it seem that a release has passed one.

// addLostGates gives a cause to what is behind a gate whose document turns on an outage. A gate that isn't printed may stand before any member.
func (q *inquiry) addLostGates() {
	if !q.usesWaves || len(q.findings) == 0 {
		return
	}
	var ofUnprinted []plan.Cause
	for i, block := range q.Set.Deciders {
		if block.IsSkipped() && block.MayWithhold(stream.WritesGate) {
			ofUnprinted = append(ofUnprinted, q.gateCauses(q.evidenceOfCondition(i))...)
		}
	}
	for m := range q.all {
		q.addCauses(m, ofUnprinted)
		if m.role != plan.Gate || m.document == nil {
			continue
		}
		if causes := q.gateCauses(q.origins.Gather(m.document.Provenance)); len(causes) > 0 {
			for _, behind := range q.behind(m) {
				q.addCauses(behind, causes)
			}
		}
	}
}

func (q *inquiry) addCauses(m *member, causes []plan.Cause) {
	e := &q.examinations[m.ID()]
	e.causes = append(e.causes, causes...)
}

// gateCauses returns the lost values, and the flips on a source in trouble, that some evidence turns on.
func (q *inquiry) gateCauses(e *evidence.Evidence) []plan.Cause {
	causes := q.lossCauses(e, q.lost, evidence.Looped)
	for _, flip := range q.sources.Flips(e, q.findings, q.isOnTroubled) {
		causes = append(causes, q.flipCause(flip, q.findings))
	}
	for i := range causes {
		causes[i].Kind = plan.LostGate
	}
	return distinct(causes)
}

// mayHideRelease reports whether a gate is open only since nothing behind it would change, while an outage may be why.
func (l *learner) mayHideRelease(gate *member) bool {
	return l.gates.idle[gate.ID()] && slices.ContainsFunc(l.behind(gate), func(m *member) bool {
		return m.document != nil && (len(l.flips[m.Name]) > 0 || len(l.stillRemembered(m, m.document.Provenance, m.remembered())) > 0)
	})
}
