package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// mostWarnings bounds a call's Warnings, as each is an event.
const mostWarnings = 10

func cutWarnings(warnings []message.Problem) []message.Problem {
	warnings = slices.CompactFunc(warnings, func(a, b message.Problem) bool { return a.Place == b.Place && a.Error() == b.Error() })
	if extra := len(warnings) - mostWarnings; extra > 0 {
		return append(warnings[:mostWarnings], message.Problem{Cause: message.Textf("%d more Warnings about the order are left out", extra)})
	}
	return warnings
}

// edgeWarnings name the edges that lead nowhere, and those that were left out.
func (o *outcome) edgeWarnings() []message.Problem {
	if !o.usesWaves {
		return nil
	}
	warnings := o.unprintedWarnings()
	for _, edge := range o.graph.Refused() {
		if m := o.at(edge.Node); !slices.Contains(o.loops[m.document], edge.Predecessor.Name) {
			cause := "needs a value from %q, which comes after it: that would close a cycle, so it doesn't wait for it"
			warnings = append(warnings, m.problem(message.Textf(cause, edge.Predecessor.Name)))
		}
	}
	if !slices.ContainsFunc(o.graph.Nodes()[len(o.members):], func(n *graph.Node) bool { return n.Kind == graph.Missing }) {
		return warnings
	}
	// While something is under way, a name may yet be printed, or get its value.
	isUnderWay := o.any(func(m *member) bool { return m.InWave() && o.decision(m).Due && !o.decision(m).Done })
	if isUnderWay && o.any(func(m *member) bool { return m.role == plan.Block && !o.decision(m).Due }) {
		return warnings
	}
	for m := range o.all {
		mayGetItsName := isUnderWay && slices.ContainsFunc(m.DependsOn, message.ShowsMissing)
		if m.earlierDecision == nil && !mayGetItsName {
			warnings = o.appendMissing(warnings, m)
		}
	}
	return warnings
}

const unprinted = "%s %q, which neither this step nor an earlier one renders%s"

// unprintedWarnings name the resources that a due document needs a value from, and that aren't there.
func (o *outcome) unprintedWarnings() []message.Problem {
	var warnings []message.Problem
	for m := range o.all {
		if m.document == nil || !o.decision(m).Due || o.options.Infer || o.graph.HasBlock() {
			continue
		}
		for _, l := range m.document.Provenance.Absent() {
			if l.Source != nil && l.Source.Kind == request.Composed && o.named(l.Source.Name) == nil && !slices.Contains(m.DependsOn, l.Source.Name) {
				cause := message.Textf(unprinted, "needs a value from", l.Source.Name, o.hint(l.Source.Name, m, len(warnings)))
				place, _ := l.Site.Describe()
				warnings = append(warnings, message.Problem{Place: place, Subject: m.noun(), Cause: cause})
			}
		}
	}
	return warnings
}

func (o *outcome) appendMissing(warnings []message.Problem, m *member) []message.Problem {
	firstInferred := len(m.Direct()) - len(m.Inferred())
	for i, n := range m.Direct() {
		dropped := o.named(n.Name)
		isOnlyAway := dropped != nil && !o.decision(dropped).OnPurpose
		if n.Kind != graph.Missing || isOnlyAway {
			continue
		}
		verb := "depends on"
		if i >= firstInferred {
			verb = "needs a value from"
		}
		warnings = append(warnings, m.problem(message.Textf(unprinted, verb, n.Name, o.hint(n.Name, m, len(warnings)))))
	}
	return warnings
}

// hint suggests the name that a member's author probably meant, unless the Warning won't be shown.
func (o *order) hint(name string, of *member, warningsSoFar int) string {
	if warningsSoFar >= mostWarnings {
		return ""
	}
	var names []string
	length := 0
	for m := range o.all {
		if m != of && m.role != plan.Block && m.role != plan.Dropped {
			names = append(names, m.Name)
			length += len(m.Name)
		}
	}
	// Comparing two names takes time in the product of their lengths.
	const mostCompared = 10_000_000
	if len(name)*length > mostCompared {
		return ""
	}
	return message.Hint(name, names)
}

// unappliableWarnings name the changes that only a new object can take. Each says what deleting the old one loses.
func (o *outcome) unappliableWarnings() []message.Problem {
	var warnings []message.Problem
	for m := range o.all {
		if m.role != plan.Printed || !m.isLive() || o.decision(m).Outcome != plan.Emitted || o.state(m).lack != nil {
			continue
		}
		var text string
		switch retyped := o.resource(m).Retyped; {
		case retyped != "":
			text = retyped + ", so Crossplane creates a new object, and abandons the old one with all that it holds"
		case !o.usesWaves || o.differsByChance(m) || len(o.decision(m).KeptFields) > 0:
		case m.ref.Is("batch", "Job") && applied.WouldChange(m.live, m.document.Object, "spec", "template"):
			text = "a Job's Pod template can't be changed: " + o.remedyFor(m, "which ends its Pods and loses their logs")
		case m.isRenamed():
			text = "Crossplane ignores another metadata.name for a live resource. Keep the old name, or else " +
				o.remedyFor(m, "which loses all that it holds, such as a database's data")
		}
		if text != "" {
			warnings = append(warnings, m.problem(message.Text(text)))
		}
	}
	return warnings
}

// remedyFor says how a resource gets a new object. loss says what deleting the old one costs.
func (o *outcome) remedyFor(m *member, loss string) string {
	switch care, s := m.document.Care, o.state(m); {
	case care.Replace && care.Protect:
		return "take off protect, which keeps replace from deleting it, " + loss
	case care.Replace && s.timeline.Digest != "" && s.digestWithoutSelf != "":
		return "change another field, since replace doesn't act on a value that the document reads from its own resource. That deletes it, " + loss
	case care.Replace:
		return "delete it by hand this once, " + loss + ": replace has nothing to compare it with yet"
	default:
		return `give it replace: "true", and delete it by hand this once, ` + loss
	}
}
