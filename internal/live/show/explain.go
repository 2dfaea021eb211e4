package show

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

var verbs = map[string]string{
	status.Create:  "It would be created",
	status.Update:  "It would change",
	status.Replace: "It would be deleted and created again",
	status.Delete:  "It would be deleted",
}

// explain says why a resource isn't done, what is pending for it, and what that waits for.
func (s Style) explain(r *status.Resource, withAdvice bool) (notes []string) {
	if detail := detailOf(r); detail != "" {
		notes = append(notes, detail)
	}
	subject, fields := verbs[r.Pending], message.List(r.Fields, mostFields)
	if fields != "" && r.Pending == status.Update {
		subject = fields + " would change"
	}
	for _, w := range r.Waits {
		text := sentence(w.Why)
		if subject != "" {
			text = subject + ", " + text
		}
		if withAdvice {
			text += " " + w.Advice
		}
		if !w.Until.IsZero() && !s.Now.IsZero() {
			text += " That ends in " + duration.HumanDuration(max(0, w.Until.Sub(s.Now))) + "."
		}
		notes = append(notes, text)
	}
	if withAdvice && r.Pending == status.Update && len(r.Waits) > 0 {
		if r.Partly {
			notes = append(notes, "Its other fields go on changing.")
		} else {
			notes = append(notes, "No change reaches it meanwhile.")
		}
	}
	if len(r.Waits) == 0 && fields != "" {
		notes = append(notes, "The next reconcile changes "+fields+".")
	}
	return notes
}

// detailOf leaves out the function's words on how to approve a gate by hand, since there is a command for that.
func detailOf(r *status.Resource) string {
	if r.Approval == "" {
		return r.Detail
	}
	text := "It waits for approval of " + r.Approval + "."
	if r.Approval == "true" {
		text = "It waits for approval."
	}
	_, rest, _ := strings.Cut(r.Detail, "; ")
	return text + " " + rest
}
