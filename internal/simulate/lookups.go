package simulate

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// objects returns those in the simulated cluster that a requirement selects. What the user
// gave for requirements stands in for a live object of the same identity.
func (w *World) objects(selector *fnv1.ResourceSelector) []kube.Object {
	var objects, secrets []kube.Object
	seen := map[project.ID]bool{}
	add := func(o kube.Object) {
		if o.Kind() != selector.GetKind() || seen[project.IDOf(o)] {
			return
		}
		if seen[project.IDOf(o)] = true; pipeline.Selects(selector, o) {
			objects = append(objects, o)
		}
	}
	for _, d := range w.simulator.project.RequiredFor(w.top.composition) {
		add(d.Object)
	}
	for c := range w.top.all() {
		if add(c.Object); c.Publishes() && c.ConnectionDetails != nil {
			secrets = append(secrets, c.ConnectionSecret())
		}
		for _, r := range c.resources {
			if add(r.Object); r.nested == nil && r.ConnectionDetails != nil {
				secrets = append(secrets, r.ConnectionSecret())
			}
		}
	}
	for _, observed := range w.simulator.project.ObservedFor(selector) {
		if o := observed.Document().Object; !w.adopted[observed.ID] && pipeline.Selects(selector, o) {
			add(o)
		}
	}
	for _, o := range w.inCluster(selector) {
		add(o)
	}
	for _, secret := range secrets {
		add(secret)
	}
	return objects
}

// inCluster returns what a requirement finds in the real cluster, if one is read, besides what the world has taken over.
func (w *World) inCluster(selector *fnv1.ResourceSelector) (objects []kube.Object) {
	lookup := w.simulator.project.Lookup
	if lookup == nil {
		return nil
	}
	for _, o := range lookup(selector) {
		if o.IsSecret() {
			w.screen.Given(w.simulator.secretOf(o))
		}
		if !w.adopted[project.IDOf(o)] {
			objects = append(objects, o)
		}
	}
	return objects
}

// given returns the object of that identity that the user says is there
// besides the XR's own, or nil.
func (w *World) given(id project.ID) kube.Object {
	if w.adopted[id] {
		return nil
	}
	if required := w.simulator.project.FindRequired(id); required != nil {
		return required
	}
	return w.simulator.project.FindObserved(id)
}

// traceLookups turns each read of a looked-up object that the world made into a
// read of the resource behind it, so that it gets a placeholder like any other.
// It returns those resources, by the names that the lookups now have.
func (w *World) traceLookups(c *composite) map[string]*resource {
	var byID map[project.ID]*resource
	traced := map[string]*resource{}
	for _, call := range c.run.Calls {
		for _, l := range call.Lookups {
			id, path, found := call.ObjectAt(l)
			if !found {
				continue
			}
			if byID == nil {
				byID = w.madeObjects()
			}
			r := byID[id]
			switch {
			case r == nil || w.given(id) != nil:
				continue
			case id == project.IDOf(r.Object):
				path = append([]string{provider.ResourceKey}, path...)
			case kube.HasPrefix(path, "data"):
				path = append([]string{provider.DetailsKey}, path[1:]...)
			default:
				continue
			}
			if l.Source, l.Name, l.Path = function.ComposedSource, r.name, path; c.byName[r.name] != r {
				l.Name = "/" + r.Path
			}
			traced[l.Name] = r
		}
	}
	return traced
}

// madeObjects returns the resource behind each composed object and each connection Secret.
func (w *World) madeObjects() map[project.ID]*resource {
	made := map[project.ID]*resource{}
	for c := range w.top.all() {
		for _, r := range c.resources {
			if id, asked := project.ConnectionSecretOf(r.Object); asked && made[id] == nil {
				made[id] = r
			}
			made[project.IDOf(r.Object)] = r
		}
	}
	return made
}

// Indirect returns the resources, by their paths, and the requirements whose outages may spread by other ways
// than what the top XR's templates read: through a nested XR, a lookup or another function. The XR's own path is "".
func (w *World) Indirect() (paths, requirements []string) {
	made := w.madeObjects()
	for c := range w.top.all() {
		for _, r := range c.resources {
			if c != w.top || r.nested != nil {
				paths = append(paths, r.Path)
			}
		}
		for _, call := range c.run.Calls {
			for name, selector := range call.Requirements() {
				if c != w.top || call.By != pipeline.ThisFunction {
					requirements = append(requirements, name)
				}
				for _, o := range w.objects(selector) {
					if r := made[project.IDOf(o)]; r != nil {
						paths = append(paths, r.Path)
					} else if project.IDOf(o) == project.IDOf(w.top.Object) || o.IsSecret() && w.given(project.IDOf(o)) == nil {
						paths = append(paths, "")
					}
				}
			}
		}
	}
	return paths, requirements
}
