package simulate

import (
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"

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

// everyResource yields each resource with its XR. Unlike all, it enters an XR that is in trouble.
func (c *composite) everyResource() iter.Seq2[*composite, *resource] {
	return func(yield func(*composite, *resource) bool) {
		for _, r := range c.resources {
			if !yield(c, r) {
				return
			}
			if r.nested == nil {
				continue
			}
			for owner, inner := range r.nested.everyResource() {
				if !yield(owner, inner) {
					return
				}
			}
		}
	}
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

// Waiting returns the resources that are held, and those that are frozen.
func (w *World) Waiting() (held, frozen []string) {
	for c := range w.top.all() {
		waiting := c.run.Waiting()
		for _, name := range c.run.InOrder(maps.Keys(waiting)) {
			switch shown := w.screen.Name(c.pathOf(name)); {
			case function.IsProtection(name):
			case waiting[name] != pipeline.Held && c.byName[name] != nil:
				frozen = append(frozen, shown)
			default:
				held = append(held, shown)
			}
		}
	}
	return held, frozen
}

// Mentions reports whether a template has the last part of a resource's path as a word of its text.
func (w *World) Mentions(name string) bool {
	word := regexp.MustCompile(`(^|[\s"'])` + regexp.QuoteMeta(path.Base(name)) + `($|[\s"',}])`)
	for c := range w.top.all() {
		for _, call := range c.run.Calls {
			if slices.ContainsFunc(call.Template, func(part function.TemplatePart) bool { return word.MatchString(part.Text) }) {
				return true
			}
		}
	}
	return false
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

// Lookups returns the requirements that find something, and whether there is an environment.
func (w *World) Lookups() (requirements []string, environment bool) {
	for c := range w.top.all() {
		for _, call := range c.run.Calls {
			environment = environment || len(call.Request.GetContext().GetFields()[keys.EnvironmentContext].GetStructValue().GetFields()) > 0
			requirements = append(requirements, call.Answered()...)
		}
	}
	slices.Sort(requirements)
	return slices.Compact(requirements), environment
}

// ReadyLookups returns the requirements that find an object that is Ready.
func (w *World) ReadyLookups() (requirements []string) {
	for c := range w.top.all() {
		for _, call := range c.run.Calls {
			requirements = append(requirements, call.AnsweredReady()...)
		}
	}
	slices.Sort(requirements)
	return slices.Compact(requirements)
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
	for c := range w.top.all() {
		for _, call := range c.run.Calls {
			if call.Skipped() {
				steps = append(steps, w.screen.Name(c.pathOf(call.Step.Name)))
			}
		}
	}
	return steps
}

// IsHollow reports whether every step that might compose something is skipped.
func (w *World) IsHollow() bool { return w.top.run.IsHollow() }
