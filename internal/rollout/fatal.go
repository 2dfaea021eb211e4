package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// This file is the one place that says whether an error is Fatal or is waited out.

// firstFlaw returns the first flaw that no wait can mend. A step that can't wait can mend none.
func (c *call) firstFlaw() error {
	for _, flaw := range c.Set.Flaws {
		isPastMending := flaw.Final && len(c.unanswered) == 0
		if !c.Set.Waits || isPastMending {
			return flaw.Problem
		}
	}
	return nil
}

// judge returns the error that is Fatal, or else a Warning for each problem that has nothing more to wait for.
func (o *outcome) judge() ([]message.Problem, error) {
	if len(o.unanswered) > 0 {
		return nil, nil
	}
	var warnings []message.Problem
	if o.Set.Waits {
		if err := o.firstFail(); err != nil {
			return nil, err
		}
		for _, judge := range [...]func() ([]message.Problem, error){o.judgeIncomplete, o.judgeUnused, o.judgeMeta} {
			more, err := judge()
			if err != nil {
				return nil, err
			}
			warnings = append(warnings, more...)
		}
	}
	return slices.Concat(warnings, o.edgeWarnings(), o.unappliableWarnings()), nil
}

// firstFail returns the first call of fail, which is Fatal in any wave.
func (o *outcome) firstFail() error {
	isDeliberate := func(f *value.Fault) bool { return f.Deliberate && len(o.awaitedLoops(f.Inputs)) == 0 }
	for m := range o.all {
		if m.document == nil {
			continue
		}
		if fault := first(m.document.Provenance.Faults(), isDeliberate); fault != nil {
			return fault.Problem().About(m.noun())
		}
	}
	for _, d := range o.Set.Documents {
		if fault := first(d.Provenance.Faults(), isDeliberate); fault != nil {
			return fault.Problem()
		}
	}
	if fault := first(o.Set.Unused, isDeliberate); fault != nil {
		return fault.Problem()
	}
	return nil
}

func (o *outcome) judgeIncomplete() (warnings []message.Problem, err error) {
	for m := range o.all {
		d, lack := m.document, o.state(m).lack
		if d == nil || lack == nil {
			continue
		}
		mistake := first(d.Provenance.Faults(), o.isMistake)
		valueMayMend := mistake == nil && (d.Provenance.Unknown() || mayBeMended(d.Provenance))
		mayBeWaitedOut := m.HasPredecessors() || valueMayMend
		switch {
		case hasError(d) && !mayBeWaitedOut:
			return nil, lack.Problem
		case !o.decision(m).Due:
		case mistake != nil:
			return nil, mistake.Problem().About(m.noun())
		case invalidByMistake(d):
			return nil, d.Invalid
		default:
			warnings = append(warnings, lack.Problem)
		}
	}
	return warnings, nil
}

// judgeUnused reports the errors that no document uses, once the last wave is done.
func (o *outcome) judgeUnused() (warnings []message.Problem, err error) {
	if !o.decisions.WavesDone {
		return nil, nil
	}
	for _, fault := range o.Set.Unused {
		if o.isMistake(fault) || len(o.graph.Waves()) == 0 {
			return nil, fault.Problem()
		}
		warnings = append(warnings, fault.Problem())
	}
	return warnings, nil
}

// judgeMeta warns of the documents that compose nothing, and are still incomplete when there is nothing more to wait for.
func (o *outcome) judgeMeta() (warnings []message.Problem, err error) {
	allDone, isStalled := true, false
	for m := range o.all {
		if m.InWave() && m.role != plan.Gate {
			allDone = allDone && o.decision(m).Done
			if o.decision(m).Due && o.state(m).lack != nil {
				isStalled = true
			}
		}
	}
	for _, d := range o.Set.Documents {
		// A lookup that is left out may be why a resource never gets its value, so its Warning can't wait until all is done.
		mayCauseStall := isStalled && d.Role == document.Requirements
		isDue := allDone || mayCauseStall
		if takesPartInOrder(d) || !isDue {
			continue
		}
		if invalidByMistake(d) {
			return nil, d.Invalid
		}
		if problem, found := problemOf(d, first(d.Provenance.Absent(), nil), metaNouns[d.Role]); found {
			warnings = append(warnings, problem)
		}
	}
	return warnings, nil
}

var metaNouns = map[document.Role]string{
	document.XR:                "the XR's status",
	document.ConnectionDetails: "CompositeConnectionDetails",
	document.Conditions:        "ClaimConditions",
	document.Context:           "Context",
	document.Requirements:      "ExtraResources",
}

// isMistake reports whether no value that may still come, or come back, could mend a fault.
func (o *outcome) isMistake(f *value.Fault) bool {
	return !mayBeMended(f.Inputs) && len(o.lossCauses(o.origins.Gather(f.Inputs), o.lost, evidence.Looped)) == 0
}

func mayBeMended(p *value.Provenance) bool {
	return readsComposed(p) || slices.ContainsFunc(p.Absent(), func(l *value.Lookup) bool { return l.Source != nil })
}

func invalidByMistake(d *document.Document) bool {
	return d.Invalid != nil && !d.Provenance.Unknown() && len(d.Provenance.Absent()) == 0 && !readsComposed(d.Provenance)
}

func readsComposed(p *value.Provenance) bool {
	return slices.ContainsFunc(p.Reads(), func(s *value.Source) bool {
		return s.Kind == request.Composed || s.Kind == request.AnyComposed
	})
}
