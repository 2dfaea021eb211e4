package plan

import (
	"slices"
	"strconv"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// warnings has none for ordinary waiting, and one for all that is kept for one cause. Each is an event, of
// which Kubernetes lets only so many through. So those that come only once are first.
func (p *secondPass) warnings() []message.Problem {
	var once, failures, kept []message.Problem
	var notices []*Notice
	places := map[*Notice]message.Place{}
	for r, d := range p.reported {
		once = append(once, p.endedWaits(r, d)...)
		switch {
		case d.Obstacle.Reason == Failed && r.Earlier == nil && r.Node.Member():
			failures = append(failures, r.problem(d.Obstacle.Detail))
		case slices.ContainsFunc(d.blockedBy(r), p.isWorthAWarning):
			notices, places[d.Notice] = append(notices, d.Notice), r.Place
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
	if lifted := len(d.Waits) - len(d.blockedBy(r)); lifted > 0 && d.Outcome != Kept && d.Outcome != Held {
		texts = append(texts, "The XR's annotation thaw has ended the wait of "+shortName(r)+thawEffects[d.Outcome])
	}
	for _, c := range p.endedGraces(r, d) {
		texts = append(texts, "The grace has ended, so "+shortName(r)+" goes on although "+c.missing()+".")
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
		return w.Rule.isOutage() && (w.Reason != Waiting || !p.Step.UsesWaves)
	}
}

// endedGraces returns the lost values that no longer block a resource's action.
func (p *secondPass) endedGraces(r *Resource, d *Decision) []Cause {
	if d.Outcome != Emitted || r.Follows {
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
	case Received, Passing:
		subject += " of an earlier step"
	default:
	}
	return message.Problem{Place: r.Place, Subject: subject, Cause: message.Text(text)}
}
