package plan

import (
	"slices"
	"strconv"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// warnings has one Warning for each cause that keeps resources, and none for ordinary waiting. Each
// is an event, and Kubernetes lets only so many through, so those that are given only once come first.
func (p *secondPass) warnings() []message.Problem {
	var once, failures, kept []message.Problem
	var notices []*Notice
	places := map[*Notice]message.Place{}
	for r, d := range p.reported {
		once = append(once, p.endedWaits(r, d)...)
		switch {
		case d.Obstacle.Reason == Failed && r.Earlier == nil && r.Node.InWave():
			failures = append(failures, r.problem(d.Obstacle.Detail))
		case slices.ContainsFunc(d.Blocking(r), p.isWorthAWarning):
			notices = append(notices, d.Notice)
			places[d.Notice] = r.Place
		}
	}
	for _, alike := range byCause(notices) {
		kept = append(kept, message.Problem{Place: places[alike[0]], Cause: message.Text(sentenceOf(alike, alike[0].Advice))})
	}
	return slices.Concat(p.stepWarnings(), once, failures, kept)
}

// endedWaits tells of a thaw that takes effect, and of the graces that are over.
func (p *secondPass) endedWaits(r *Resource, d *Decision) []message.Problem {
	var texts []string
	if lifted := len(d.Waits) - len(d.Blocking(r)); lifted > 0 && d.Outcome != Kept && d.Outcome != Held {
		texts = append(texts, "The XR's annotation thaw has ended the wait of "+shortName(r)+thawEffects[d.Outcome])
	}
	for _, c := range p.endedGraces(r, d) {
		texts = append(texts, "The grace has ended, so "+shortName(r)+" goes on although "+c.describeLoss()+".")
	}
	var problems []message.Problem
	for _, text := range slices.Compact(texts) {
		problems = append(problems, message.Problem{Place: r.Place, Cause: message.Text(text)})
	}
	return problems
}

var thawEffects = map[Outcome]string{Emitted: ".", Deleted: ", so it is deleted.", Replaced: ", so it is deleted and created again."}

func (p *secondPass) isWorthAWarning(w Wait) bool {
	switch w.Rule {
	case TemplateMistake, Protect, StatusFlipped:
		return len(p.Step.Unanswered) == 0
	default:
		// With waves, it is ordinary to wait for a resource that isn't done.
		isOrdinary := p.Step.UsesWaves && w.Reason == Waiting
		return w.Rule.waitsForSource() && !isOrdinary
	}
}

// endedGraces returns the lost values that no longer block a resource's action.
func (p *secondPass) endedGraces(r *Resource, d *Decision) []Cause {
	if d.Outcome != Emitted || r.FollowsOutages {
		return nil
	}
	causes := slices.Clone(r.Causes)
	for i, change := range r.Changes {
		if !slices.Contains(d.KeptFields, i) {
			causes = append(causes, change.Causes...)
		}
	}
	return slices.DeleteFunc(causes, func(c Cause) bool {
		grace := p.graceOf(r, c)
		return c.Kind != Lost || grace == nil || grace.Ends.After(p.Now)
	})
}

func (p *secondPass) stepWarnings() []message.Problem {
	if sentence := p.bareThawSentence(); sentence != "" && p.Step.IsFirst {
		return []message.Problem{{Cause: message.Text(sentence)}}
	}
	return nil
}

func (p *secondPass) bareThawSentence() string {
	bare := p.bareThaws()
	if len(bare) == 0 {
		return ""
	}
	return "The XR's annotation thaw does nothing for " + oneLine(list(bare)) + ": it needs the NAME@TOKEN that a condition offers."
}

func (r *Resource) problem(text string) message.Problem {
	noun := "resource "
	if r.Role == Gate {
		noun = "gate "
	}
	subject := noun + strconv.Quote(r.Name)
	switch r.Role {
	case Block:
		subject = ""
	case Received, PassedThrough:
		subject += " of an earlier step"
	default:
	}
	return message.Problem{Place: r.Place, Subject: subject, Cause: message.Text(text)}
}
