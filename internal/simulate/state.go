package simulate

import (
	"path"
	"regexp"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// These methods say how things stand. They take and give a resource's name as it is shown.

// A Resource is a live composed resource.
type Resource struct {
	// Name is Path as it is shown.
	Path, Name, Kind string
	HasStatus        bool
	// Managed says that a provider reports whether it is Synced.
	Managed bool
}

// Resources returns those that are live, less the function's own, in the order of their creation.
func (w *World) Resources() (all []Resource) {
	for _, r := range w.top.everyResource() {
		if !function.IsProtection(r.name) {
			all = append(all, Resource{Path: r.Path, Name: w.screen.Name(r.Path), Kind: r.Kind(), HasStatus: len(r.Map("status")) > 0, Managed: r.nested == nil && r.Condition("Synced") != nil})
		}
	}
	return all
}

func (w *World) find(name string) *resource {
	_, r := w.findWithOwner(name)
	return r
}

func (w *World) findWithOwner(name string) (*composite, *resource) {
	for c, r := range w.top.everyResource() {
		if w.screen.Name(r.Path) == name {
			return c, r
		}
	}
	return nil, nil
}

// Subject names the XR, and its Composition's file.
func (w *World) Subject() (xr, file string) {
	if w.manifest.MadeUp {
		return w.manifest.Describe(), w.top.composition.Place.File
	}
	return project.IDOf(w.top.Object).String(), w.top.composition.Place.File
}

// Waiting returns the resources that are held, and those that are kept.
func (w *World) Waiting() (held, kept []string) {
	add := func(c *composite, shown, names []string) []string {
		for _, name := range slices.DeleteFunc(names, function.IsProtection) {
			shown = append(shown, w.screen.Name(c.pathOf(name)))
		}
		return shown
	}
	for c := range w.top.all() {
		heldHere, keptHere := c.waiting()
		held, kept = add(c, held, heldHere), add(c, kept, keptHere)
	}
	return held, kept
}

// Mentions reports whether a template has the last part of a resource's path as a word of its text.
func (w *World) Mentions(name string) bool {
	word := regexp.MustCompile(`(^|[\s"'])` + regexp.QuoteMeta(path.Base(name)) + `($|[\s"',}])`)
	return w.hasCall(func(call *pipeline.Call) bool {
		return slices.ContainsFunc(call.Template, func(part function.TemplatePart) bool { return word.MatchString(part.Text) })
	})
}

// Gates returns the paths of the gates that the last reconciles rendered.
func (w *World) Gates() (paths []string) {
	for c := range w.top.all() {
		for d := range c.run.NamedDocuments(function.GateRole) {
			paths = append(paths, c.pathOf(d.Name))
		}
	}
	return paths
}

// Lookups returns the requirements that find something, and those of them that find an object that is Ready.
func (w *World) Lookups() (answered, ready []string) {
	for _, call := range w.calls() {
		for name, found := range call.Answers() {
			answered = append(answered, name)
			if slices.ContainsFunc(found, func(r *fnv1.Resource) bool {
				return kube.FromStruct(r.GetResource()).Condition("Ready").Str("status") == "True"
			}) {
				ready = append(ready, name)
			}
		}
	}
	slices.Sort(answered)
	slices.Sort(ready)
	return slices.Compact(answered), slices.Compact(ready)
}

// HasEnvironment reports whether some step is given one that isn't empty.
func (w *World) HasEnvironment() bool {
	return w.hasCall(func(call *pipeline.Call) bool {
		return len(call.Request.GetContext().GetFields()[keys.EnvironmentContext].GetStructValue().GetFields()) > 0
	})
}

// HasPeer reports whether some step is played as function-go-templating.
func (w *World) HasPeer() bool {
	return w.hasCall(func(call *pipeline.Call) bool { return call.AsPeer })
}

// LacksWaves reports whether some step of this function's does without waves.
func (w *World) LacksWaves() bool {
	return w.hasCall(func(call *pipeline.Call) bool { return call.By == pipeline.ThisFunction && !call.UsesWaves })
}

// A View is an object with its placeholders in their friendly form. Shown has its secrets masked too.
type View struct{ Plain, Shown kube.Object }

// View returns a live resource, or with no name the XR. A Secret's data is also
// in its stringData. Plain is nil if there is no such resource.
func (w *World) View(name string) View {
	o, mask := w.top.Clone(), w.top.mask
	if name != "" {
		c, r := w.findWithOwner(name)
		if r == nil {
			return View{}
		}
		o, mask = r.Clone(), c.maskOf(r)
	}
	if data, err := o.SecretData(); o.IsSecret() && err == nil {
		for key, v := range data {
			o.Set(string(v), "stringData", key)
		}
	}
	return View{o.MapTexts(w.placeholders.Show, w.placeholders.Show), w.screen.Object(o, mask)}
}

// ConnectionDetails returns the XR's. Published says that Crossplane writes them
// to a Secret, which it does only for an XR of its first version.
func (w *World) ConnectionDetails() (details View, published bool) {
	details = View{kube.Object{}, kube.Object{}}
	for key, v := range w.top.Details {
		details.Plain[key], details.Shown[w.detailKey(w.top, key)] = w.placeholders.Show(string(v)), w.screen.Secret(string(v))
	}
	return details, w.top.Scope() == project.LegacyCluster
}

// Skipped returns the steps that nothing plays.
func (w *World) Skipped() (steps []string) {
	for c, call := range w.calls() {
		if call.Skipped() {
			steps = append(steps, w.screen.Name(c.pathOf(call.Step.Name)))
		}
	}
	return steps
}

// ShowsNothing reports whether every step that might compose something is skipped.
func (w *World) ShowsNothing() bool { return w.top.run.ShowsNothing() }
