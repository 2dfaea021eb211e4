package simulate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// This file tells what the simulation lacks from what a cluster would lack too.

// wantOf says why a part of a source has no real value, and which flag gives one. It is empty if it has one.
func (w *World) wantOf(c *composite, call *pipeline.Call, part function.Part) string {
	switch part.Source {
	case function.ComposedSource:
		if r := c.byName[part.Name]; r != nil && part.Unequal && w.isMadeUp(r, part.Path) {
			return fmt.Sprintf("%s has no real value. Give it with --statuses FILE, as in: %s", provider.Label(r.Path, part.Path), advice.SampleStatus(r.Path, part.Path, "VALUE"))
		}
	case function.XRStatusSource:
		if text := c.Map("status").Str(part.Path...); part.Unequal && w.placeholders.Holds(text) {
			return fmt.Sprintf("the XR's status.%s is %s. Give that with --statuses FILE.", kube.Dotted(part.Path...), text)
		}
	case function.ContextSource:
		if len(part.Path) > 0 && w.isUnloaded(c, call, part.Path) {
			what := "the context's " + part.Path[0]
			if part.Path[0] == keys.EnvironmentContext {
				what = "the environment"
			}
			return fmt.Sprintf("%s is empty. Give its objects with --required-resources, or its content with --context-files %s=FILE.", what, part.Path[0])
		}
	case function.RequiredSource:
		if selector := call.Unanswered()[part.Name]; selector != nil {
			return fmt.Sprintf("the lookup %q finds no %s. Give one with --required-resources.", part.Name, selector.GetKind())
		}
	default:
	}
	return ""
}

func (w *World) isMadeUp(r *resource, path []string) bool {
	text, _ := r.Text(path)
	return len(path) > 0 && (r.IsGuess(path) || w.placeholders.Holds(text))
}

// isUnloaded reports whether a value is missing from a key of the context that a cluster would fill.
func (w *World) isUnloaded(c *composite, call *pipeline.Call, path []string) bool {
	key := path[0]
	if w.simulator.project.Context.GetFields()[key] != nil {
		return false
	}
	loaded := kube.FromStruct(call.Request.GetContext().GetFields()[key].GetStructValue())
	if v := loaded.Get(path[1:]...); len(path) > 1 && v != nil && !kube.Equal(v, []any{}) {
		return false
	}
	loaders := slices.DeleteFunc(slices.Clone(c.run.Calls), func(other *pipeline.Call) bool { return other.Loads != key })
	if len(loaders) == 0 {
		return key == keys.EnvironmentContext && len(loaded) == 0
	}
	return slices.ContainsFunc(loaders, func(loader *pipeline.Call) bool { return len(loader.Unanswered()) > 0 })
}

// excuseOf says why a rollout's failure may be the simulation's own, and how to
// get further. It is empty if a cluster would fail in the same way.
func (w *World) excuseOf(c *composite, fatal bool) string {
	if w.isInOutage() || len(c.run.Calls) == 0 {
		return ""
	}
	last := c.run.Calls[len(c.run.Calls)-1]
	mayNeedCredentials := len(last.Faults) > 0 || last.By == pipeline.RealFunction
	isTemplatesFault := fatal && failsOnAnyValue(last)
	if w.manifest.MadeUp && !isTemplatesFault {
		return "The XR is made up, and its values may be the cause. Add an example XR beside the Composition."
	}
	switch {
	case !fatal:
		return w.excuseOfLacking(c, c.run.Calls...)
	case last.By == pipeline.StandIn && len(last.Unanswered()) > 0:
		return "A cluster may have what the step looks for. Give it with --required-resources."
	case len(last.LackingSecrets) > 0 && mayNeedCredentials:
		return "The step lacks its credentials. Give them with --function-credentials."
	case len(last.Faults) == 0:
		return w.excuseOfLacking(c, last)
	}
	// The first error is the one that a cluster reports.
	for _, part := range last.Faults[0].TurnsOn {
		// Any use of a placeholder may be what fails.
		part.Unequal = !last.Faults[0].OfShape || part.Unequal
		if excuse := w.excuseOfPart(c, last, part); excuse != "" {
			return excuse
		}
	}
	return ""
}

// lookedForInVain names what a stand-in failed for want of, or is empty.
func (w *World) lookedForInVain() string {
	for c := range w.top.all() {
		if c.run.Fatal == nil {
			continue
		}
		if last := c.run.Calls[len(c.run.Calls)-1]; last.By == pipeline.StandIn {
			var sought []string
			for _, selector := range last.Unanswered() {
				sought = append(sought, fmt.Sprint(selector.GetKind(), selector.GetMatchName(), selector.GetMatchLabels().GetLabels()))
			}
			slices.Sort(sought)
			return strings.Join(sought, " ")
		}
	}
	return ""
}

// excused turns a finding about a document into a gap, if the document lacks a value that a cluster may have.
func (w *World) excused(c *composite, d *function.Document, f finding.Finding) finding.Finding {
	for _, call := range c.run.Calls {
		if !slices.Contains(call.Documents, d) {
			continue
		}
		excuse := w.excuseOfLookups(c, call, d.Lacking)
		for _, name := range append(slices.Clip(d.Reads), d.Name) {
			if r := c.byName[name]; r != nil && w.isOnlyObserved(r) {
				excuse = fmt.Sprintf("This may be only because %s observes an object that the files lack. Give that with --required-resources.", r.Path)
			}
		}
		if excuse != "" {
			f.Rule, f.Severity, f.Details = finding.WantsValue, finding.Gap, []string{w.screen.Text(excuse)}
			return f.CausedBy(excuse)
		}
	}
	return f
}

// isOnlyObserved reports whether a resource stands for an object of another's that the simulation doesn't have.
func (w *World) isOnlyObserved(r *resource) bool {
	return kube.Equal(r.Get("spec", "managementPolicies"), []any{"Observe"}) && r.Get("spec", "forProvider") == nil &&
		r.Origin == provider.Created && w.existing(project.IDOf(r.Object)) == nil
}

// documentAt returns the document that a place in a template is in, or nil.
func (c *composite) documentAt(place message.Place) (found *function.Document) {
	for _, call := range c.run.Calls {
		for _, d := range call.Documents {
			isNearer := found == nil || found.Place.Line < d.Place.Line
			if isNearer && d.Place.File == place.File && d.Place.Line <= place.Line {
				found = d
			}
		}
	}
	return found
}

func failsOnAnyValue(call *pipeline.Call) bool {
	if len(call.Faults) > 0 {
		return call.Faults[0].OfShape
	}
	return slices.ContainsFunc(call.Documents, func(d *function.Document) bool { return d.Malformed })
}

func (w *World) excuseOfLacking(c *composite, calls ...*pipeline.Call) string {
	for _, call := range calls {
		if excuse := w.excuseOfLookups(c, call, call.Lacking); excuse != "" {
			return excuse
		}
	}
	for _, r := range c.resources {
		for _, g := range r.Guesses() {
			if g.Unfit != "" && g.Unfit != provider.Unpublished {
				return "A real value of " + provider.Label(r.Path, g.Path) + " may get it further. Give it with --statuses."
			}
		}
	}
	return ""
}

func (w *World) excuseOfLookups(c *composite, call *pipeline.Call, lacking []*function.Lookup) string {
	for _, l := range lacking {
		if excuse := w.excuseOfPart(c, call, function.Part{Source: l.Source, Name: l.Name, Path: l.Path, Unequal: true}); excuse != "" {
			return excuse
		}
	}
	return ""
}

func (w *World) excuseOfPart(c *composite, call *pipeline.Call, part function.Part) string {
	if want := w.wantOf(c, call, part); want != "" {
		return "This may be only because " + want
	}
	if part.Source == function.ComposedSource && c.byName[part.Name] != nil {
		return ""
	}
	if i := slices.IndexFunc(c.run.Calls, (*pipeline.Call).Skipped); i >= 0 {
		step := c.run.Calls[i].Step
		return fmt.Sprintf("This may be only because step %q is skipped. --function %s=TARGET runs it.", step.Name, step.Function)
	}
	return ""
}
