package document

import (
	"cmp"
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// An objectID tells Kubernetes objects apart. Another version of an API is the same object.
type objectID struct{ group, kind, namespace, name string }

// noteSharedObjects names the resources that Crossplane would apply onto one object in turn.
func (r *reader) noteSharedObjects() {
	// A namespaced XR's resources go into its namespace, whatever they say.
	xrNamespace := r.options.XR.Get("metadata", "namespace").Str()
	first := make(map[objectID]*Document, len(r.set.Documents))
	for _, doc := range r.set.Documents {
		id, isNamed := idOf(doc.Ref, xrNamespace)
		isWaiting := r.set.Waits && doc.Provenance.Incomplete()
		if !isNamed || doc.Role != Resource || isWaiting {
			continue
		}
		if other := first[id]; other != nil {
			r.note(doc, "the resources %q and %q are one object, so each overwrites the other: give one another metadata.name", other.Name, doc.Name)
		} else {
			first[id] = doc
		}
	}
	if len(first) == 0 || len(r.options.Request.GetDesired().GetResources()) == 0 {
		return
	}
	earlier, live := r.earlierResources(), r.options.Request.GetObserved().GetResources()
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		id, _ := idOf(kube.RefOf(earlier[name]), xrNamespace)
		doc := first[id]
		if doc == nil {
			continue
		}
		// The earlier step may only be keeping it for want of a document, and then gives way.
		mayTakeOver := live[name] != nil && live[doc.Name] == nil
		if !mayTakeOver {
			r.note(doc, "the resource %q and an earlier step's %q are one object, so each overwrites the other: give one another metadata.name", doc.Name, name)
		}
	}
}

// earlierResources are those of earlier steps that this one doesn't print again.
func (r *reader) earlierResources() map[string]object.View {
	earlier := map[string]object.View{}
	for name, resource := range r.options.Request.GetDesired().GetResources() {
		earlier[name] = object.Of(resource.GetResource())
	}
	for _, doc := range r.set.Documents {
		if doc.Role == Resource {
			delete(earlier, doc.Name)
		}
	}
	return earlier
}

// idOf reports false for a name that Crossplane will generate, or that lacks a value.
func idOf(ref kube.Ref, xrNamespace string) (id objectID, isNamed bool) {
	name, namespace := ref.Name, cmp.Or(xrNamespace, ref.Namespace)
	if name == "" || message.ShowsMissing(name) || message.ShowsMissing(namespace) {
		return objectID{}, false
	}
	return objectID{kube.Group(ref.APIVersion), ref.Kind, namespace, name}, true
}
