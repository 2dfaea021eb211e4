package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// An outage must not open a gate, take one away, or make it seem that a release has passed one.

// addLostGates gives a cause to what is behind a gate whose document turns on an outage.
func (q *inquiry) addLostGates() {
	if !q.usesWaves || len(q.findings) == 0 {
		return
	}
	for i, block := range q.Set.Deciders {
		if waves := block.WithheldGates(); len(waves) > 0 {
			q.addCauses(q.mayBeBehind(slices.Min(waves)), q.gateCauses(q.evidenceOfCondition(i)))
		}
	}
	for m := range q.all {
		if m.role != plan.Gate || m.document == nil || m.document.Care.OnOutage == v1beta1.OnOutageFollow {
			continue
		}
		// Going by the whole document is much cheaper, and nearly always finds nothing.
		if len(q.gateCauses(q.origins.Gather(m.document.Provenance))) > 0 {
			q.addCauses(q.behind(m), q.gateCauses(q.origins.Gather(q.inputsOfTerms(m))))
		}
	}
}

// mayBeBehind returns the members that could come after a gate in a wave, if that were printed. One in
// the same wave may have a depends-on that isn't printed either.
func (q *inquiry) mayBeBehind(wave int64) []*member {
	var found []*member
	for m := range q.all {
		if m.Wave >= wave {
			found = append(found, m)
		}
	}
	return found
}

// inputsOfTerms returns all that a gate is made from, less its message. Its guards don't count, since one more gate lets nothing through.
func (q *inquiry) inputsOfTerms(gate *member) *value.Provenance {
	root, _ := q.ByField(gate.document.Piece).Fields()
	inputs := root.Key("metadata").Inputs()
	for _, term := range document.GateTerms {
		inputs = value.Join(inputs, root.Key("spec").Key(term).Inputs())
	}
	return inputs
}

func (q *inquiry) addCauses(members []*member, causes []plan.Cause) {
	for _, m := range members {
		e := &q.examinations[m.ID()]
		e.causes = append(e.causes, causes...)
	}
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
