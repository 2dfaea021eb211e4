package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// An outage must not open a gate, take one away, or make it seem that a release has passed one.

// addLostGates gives a cause to what is behind a gate whose document turns on an outage, in this step or an earlier one.
func (q *inquiry) addLostGates() {
	if !q.usesWaves {
		return
	}
	q.doubts = q.findDoubts()
	for _, doubt := range slices.Concat(q.Earlier.Doubts, q.doubts) {
		for _, m := range q.behindDoubt(doubt) {
			e := &q.examinations[m.ID()]
			e.causes = append(e.causes, doubt.Cause)
		}
	}
}

func (q *inquiry) findDoubts() (doubts []relay.Doubt) {
	if len(q.findings) == 0 {
		return nil
	}
	add := func(gate string, wave int64, e *evidence.Evidence) {
		for _, c := range q.gateCauses(e) {
			doubts = append(doubts, relay.Doubt{Gate: gate, Wave: wave, Cause: c})
		}
	}
	for i, block := range q.Set.Deciders {
		waves := block.WithheldGates()
		if inBody := block.GatesInBody(); len(inBody) > 0 && hasLoop(q.evidenceOfCondition(i)) {
			waves = slices.Concat(waves, inBody)
		}
		if len(waves) > 0 {
			add("", slices.Min(waves), q.evidenceOfCondition(i))
		}
	}
	for m := range q.all {
		if m.role != plan.Gate || m.document == nil || m.document.Care.OnOutage == v1beta1.OnOutageFollow {
			continue
		}
		// Going by the whole document is much cheaper, and nearly always finds nothing.
		if len(q.gateCauses(q.origins.Gather(m.document.Provenance))) > 0 {
			add(m.Name, m.Wave, q.origins.Gather(q.inputsOfTerms(m)))
		}
	}
	return doubts
}

func hasLoop(e *evidence.Evidence) bool {
	return e.HasRead(func(r evidence.Read) bool { return r.Looped }) || slices.ContainsFunc(e.Tests, func(t evidence.Test) bool { return t.Loop })
}

func (q *inquiry) behindDoubt(doubt relay.Doubt) []*member {
	for m := range q.all {
		if m.role == plan.Gate && m.Name == doubt.Gate {
			return q.behind(m)
		}
	}
	return q.mayBeBehind(doubt.Wave)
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

// gateCauses returns the lost values that some evidence turns on, and what has flipped or shrunk in a source in trouble.
// The XR's own conditions don't count: any rollout flips those, and a wait would keep them from flipping back.
func (q *inquiry) gateCauses(e *evidence.Evidence) []plan.Cause {
	causes := q.lossCauses(e, q.lost, evidence.Looped)
	isInTrouble := func(loss evidence.Loss) bool {
		return loss.Shrunk && loss.Address.Subject() != "" && q.sources.IsTroubled(loss.Address.Subject(), q.findings)
	}
	for m := range q.all {
		causes = append(causes, q.lossCauses(e, lossesWhere(q.losses[m.ID()], isInTrouble), evidence.Looped)...)
	}
	for _, flip := range q.sources.Flips(e, q.findings, q.isOnTroubled) {
		if flip.Subject != request.XRConditions {
			causes = append(causes, q.flipCause(flip, q.findings))
		}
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
