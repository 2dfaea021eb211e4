package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

func (w *World) fail(cause string) {
	w.failure = &story.Failure{Cause: w.screen.Text(cause), Place: w.manifest.Place, WantsValue: w.manifest.MadeUp}
}

// fatal ends the rollout at a reconcile after which Crossplane applies nothing.
func (w *World) fatal(c *composite, cause function.Finding) {
	if len(w.sourceLines(c, cause.Places)) == 0 {
		step := c.run.Calls[len(c.run.Calls)-1].Step
		cause = function.FindingAt(step.Place, "step %q: %s", step.Name, cause.Text)
	}
	w.record(c, &story.Reconcile{Number: c.recorded.Number + 1, Reason: story.Fatal, Message: w.screen.Text(cause.Text), Releases: w.without(c.held, nil)})
	c.held = nil
	c.Report("Synced", "False", "ReconcileError", "cannot compose resources: "+w.screen.Text(cause.Text), w.now)
	w.explain(c, cause, true)
}

// failForNothingToShow ends a rollout that would show nothing of the Composition.
func (w *World) failForNothingToShow() {
	w.fail("No step that composes resources can run, so there is nothing to show.")
	w.failure.WantsValue = true
	for _, call := range w.top.run.Calls {
		if call.Skipped() {
			w.failure.Hints = append(w.failure.Hints, fmt.Sprintf("--function %s=TARGET runs step %q.", call.Step.Function, call.Step.Name))
		}
	}
}

// judge says whether a rollout in which nothing changes any more is stuck. The
// cause is that of the innermost XR, since the outer ones wait for it.
func (w *World) judge() {
	composites := slices.Collect(w.top.all())
	for _, c := range slices.Backward(composites) {
		if cause := w.stuck(c); cause.Text != "" {
			w.explain(c, cause, false)
			return
		}
	}
}

func (w *World) stuck(c *composite) function.Finding {
	if r := c.firstRefused(); r != nil {
		return r.refusalCause()
	}
	if call := c.run.Reporting(); call != nil && call.Condition.GetStatus() != fnv1.Status_STATUS_CONDITION_TRUE {
		return function.Finding{Text: call.Condition.GetMessage(), Places: call.ConditionPlaces}
	}
	for _, r := range c.resources {
		if w.troubles[r.Path] != provider.Healthy {
			return function.Finding{Text: r.name + " never turns ready."}
		}
		if r.Real && !r.Up {
			return function.Finding{Text: r.name + " has failed."}
		}
	}
	switch {
	case c.IsReady():
		return function.Finding{}
	case len(c.unready) == 0:
		return function.Finding{Text: "The pipeline marks the XR not ready."}
	}
	first := cmp.Or(c.run.Rendered()[c.unready[0]], &function.Document{})
	return function.FindingAt(first.Place, "the pipeline marks %s not ready.", strings.Join(c.unready, ", "))
}

// explain ends the rollout with a cause, the lines that it names, and hints.
func (w *World) explain(c *composite, cause function.Finding, fatal bool) {
	places := slices.Clone(cause.Places)
	for _, call := range c.run.Calls {
		for _, warning := range call.Warnings {
			places = append(places, warning.Places...)
		}
	}
	if c.path != "" {
		cause.Text = "in " + c.path + ": " + cause.Text
	}
	w.fail(cause.Text)
	failure := w.failure
	failure.Lines = w.sourceLines(c, places)
	if len(places) > 0 {
		failure.Place = cmp.Or(w.inFile(c, places[0]), failure.Place)
	}
	for _, r := range c.resources {
		if w.troubles[r.Path] != provider.Healthy && !w.Patient {
			failure.Hints = append(failure.Hints, fmt.Sprintf("--fail keeps %s from turning ready.", w.screen.Name(c.pathOf(r.name))))
		}
	}
	hints, excuse := slices.Concat(w.waitHints(c), advice.Hints(w.forAdviser(c))), w.excuseOf(c, fatal)
	// A hint already says what is lacking, but not that the XR is made up.
	excuseSaysMore := len(hints) == 0 || w.manifest.MadeUp
	if excuse != "" && excuseSaysMore {
		hints = append(hints, excuse)
	}
	for _, hint := range hints {
		failure.Hints = append(failure.Hints, w.screen.Text(hint))
	}
	failure.Fatal, failure.WantsValue = fatal, excuse != ""
}

var errNoTemplates = errors.New("which isn't on this machine: say where they are with --templates DIR")

// checkTemplates says how to find a FileSystem source that isn't on this machine.
func checkTemplates(p *project.Project, c *project.Composition) error {
	for _, step := range c.Steps {
		for _, dirPath := range step.Folders() {
			if _, found := p.TemplateFolder(c, dirPath); !found && step.IsGoTemplate() {
				return message.Problem{Place: step.Place, Cause: fmt.Errorf("step %q reads its templates from %s, %w", step.Name, dirPath, errNoTemplates)}
			}
		}
	}
	return nil
}
