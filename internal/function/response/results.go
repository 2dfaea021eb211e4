package response

import (
	"slices"
	"strconv"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/step"
)

// longestMessage keeps a message within what an event or a condition can hold.
const longestMessage = 8 << 10

// shownMistakes is how many mistakes the Warning spells out.
const shownMistakes = 10

// publishable is the one way out for our messages.
func publishable(set *document.Set, text string) string {
	text = set.Scrub(text)
	if len(text) > longestMessage {
		// An error's cause is at its end.
		text = text[:longestMessage/2] + " ... " + text[len(text)-longestMessage/2:]
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

func result(severity fnv1.Severity, set *document.Set, text string) *fnv1.Result {
	return &fnv1.Result{Severity: severity, Message: publishable(set, text), Target: fnv1.Target_TARGET_COMPOSITE.Enum()}
}

// warnings gives one result for all of a call's mistakes, since each result is
// an event on every reconcile.
func warnings(step step.Config, set *document.Set, decided *rollout.Result) []*fnv1.Result {
	var results []*fnv1.Result
	if all := Mistakes(step, set, decided); len(all) > 0 {
		results = append(results, result(fnv1.Severity_SEVERITY_WARNING, set, summary(all)))
	}
	for _, warning := range decided.Warnings {
		results = append(results, result(fnv1.Severity_SEVERITY_WARNING, set, warning.Error()))
	}
	return results
}

// Mistakes returns each of a call's mistakes once, with its place.
func Mistakes(step step.Config, set *document.Set, decided *rollout.Result) []message.Problem {
	found := slices.Concat(step.Mistakes, set.Mistakes)
	for _, doc := range set.Documents {
		if doc.Role != document.Resource {
			found = append(found, doc.Blanks()...)
		}
	}
	for _, r := range decided.Resources {
		if r.Document != nil && r.Outcome == plan.Emitted {
			found = append(found, r.Document.Blanks()...)
		}
	}

	seen := map[message.Problem]bool{}
	return slices.DeleteFunc(found, func(m message.Problem) bool {
		repeated := seen[m]
		seen[m] = true
		return repeated
	})
}

func summary(mistakes []message.Problem) string {
	if len(mistakes) == 1 {
		return "Likely mistake: " + mistakes[0].Error()
	}
	texts := make([]string, len(mistakes))
	for i, m := range mistakes {
		texts[i] = m.Error()
	}
	return strconv.Itoa(len(texts)) + " likely mistakes: " + strings.Join(message.Cut(texts, shownMistakes), "; ")
}
