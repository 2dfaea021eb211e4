package simulate

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// A finder answers requirements from a world that doesn't change meanwhile.
type finder struct {
	world  *World
	byKind map[string]candidates
}

// candidates are the objects of one kind that the world has, and its connection Secrets.
type candidates struct{ objects, secrets []identified }

type identified struct {
	id     project.ID
	object kube.Object
}

func identify(o kube.Object) identified { return identified{project.IDOf(o), o} }

func (w *World) finder() finder { return finder{w, map[string]candidates{}} }

// find returns the objects that a requirement selects. Of those with one identity only the first counts,
// so what the user gave for requirements stands in for a live object.
func (f finder) find(selector *fnv1.ResourceSelector) (found []kube.Object) {
	known, listed := f.byKind[selector.GetKind()]
	if !listed {
		known = f.world.candidatesOf(selector.GetKind())
		f.byKind[selector.GetKind()] = known
	}
	p := f.world.simulator.project
	for _, d := range p.RequiredFor(f.world.top.composition, selector) {
		if pipeline.Selects(selector, d.Object) {
			found = append(found, d.Object)
		}
	}
	name, seen := selector.GetMatchName(), map[project.ID]bool{}
	for _, all := range [][]identified{known.objects, f.world.outside(selector), known.secrets} {
		for _, o := range all {
			hasOtherName := name != "" && o.id.Name != name
			if hasOtherName || seen[o.id] || p.FindRequired(o.id) != nil {
				continue
			}
			seen[o.id] = true
			if pipeline.Selects(selector, o.object) {
				found = append(found, o.object)
			}
		}
	}
	return found
}

func (w *World) candidatesOf(kind string) (all candidates) {
	add := func(o kube.Object) {
		if o.Kind() == kind {
			all.objects = append(all.objects, identify(o))
		}
	}
	addSecretOf := func(o *cluster.LiveObject) {
		if kind != "Secret" || o.ConnectionDetails == nil {
			return
		}
		if secret := o.ConnectionSecret(); secret != nil {
			all.secrets = append(all.secrets, identify(secret))
		}
	}
	for c := range w.top.all() {
		add(c.Object)
		if c.Publishes() {
			addSecretOf(c.LiveObject)
		}
		for _, r := range c.resources {
			add(r.Object)
			if r.nested == nil {
				addSecretOf(r.LiveObject)
			}
		}
	}
	return all
}

// outside returns what a requirement finds in the export and in the real cluster, besides what the world has taken over.
func (w *World) outside(selector *fnv1.ResourceSelector) (found []identified) {
	p := w.simulator.project
	for _, observed := range p.ObservedFor(selector) {
		if o := observed.Document().Object; pipeline.Selects(selector, o) {
			found = append(found, identify(o))
		}
	}
	if p.Lookup != nil {
		for _, o := range p.Lookup(selector) {
			if o.IsSecret() {
				w.screen.Given(w.simulator.secretOf(o))
			}
			found = append(found, identify(o))
		}
	}
	return slices.DeleteFunc(found, func(o identified) bool { return w.adopted[o.id] })
}

// existing returns the object of that identity that the user says is there
// besides the XR's own, or nil.
func (w *World) existing(id project.ID) kube.Object {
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
		for l, read := range call.ObjectReads() {
			id, path := read.ID, read.Path
			if byID == nil {
				byID = w.madeObjects()
			}
			r := byID[id]
			switch {
			case r == nil || w.existing(id) != nil:
				continue
			case id == project.IDOf(r.Object):
				path = append([]string{provider.ResourceKey}, path...)
			case kube.HasPrefix(path, "data"):
				path = append([]string{provider.DetailsKey}, path[1:]...)
			default:
				continue
			}
			l.Source, l.Name, l.Path = function.ComposedSource, r.name, path
			if isSibling := c.byName[r.name] == r; !isSibling {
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
	for c := range w.top.all() {
		for _, r := range c.resources {
			if c != w.top || r.nested != nil {
				paths = append(paths, r.Path)
			}
		}
	}
	made, finder := w.madeObjects(), w.finder()
	for c, call := range w.calls() {
		for name, selector := range call.Requirements() {
			if c != w.top || call.By != pipeline.ThisFunction {
				requirements = append(requirements, name)
			}
			for _, o := range finder.find(selector) {
				id := project.IDOf(o)
				mayBeXRsSecret := o.IsSecret() && w.existing(id) == nil
				if r := made[id]; r != nil {
					paths = append(paths, r.Path)
				} else if id == project.IDOf(w.top.Object) || mayBeXRsSecret {
					paths = append(paths, "")
				}
			}
		}
	}
	return paths, requirements
}
