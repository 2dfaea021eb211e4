package project

import (
	"cmp"
	"path"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// An ID tells an object from all others in a cluster.
type ID struct{ Group, Kind, Namespace, Name string }

// IDOf returns an object's ID.
func IDOf(o kube.Object) ID { return ID{o.Group(), o.Kind(), o.Namespace(), o.Name()} }

// IDOfEncoded is IDOf for an object that isn't decoded.
func IDOfEncoded(o object.View) ID {
	metadata := o.Get("metadata")
	return ID{kube.Group(o.Get("apiVersion").Str()), o.Get("kind").Str(), metadata.Get("namespace").Str(), metadata.Get("name").Str()}
}

func (id ID) String() string { return id.Kind + " " + path.Join(id.Namespace, id.Name) }

// ConnectionSecretOf returns the Secret that an object writes its connection details to, if it does.
func ConnectionSecretOf(o kube.Object) (ID, bool) {
	ref := o.Map("spec", "writeConnectionSecretToRef")
	return ID{Kind: "Secret", Namespace: cmp.Or(o.Namespace(), ref.Str("namespace")), Name: ref.Str("name")}, ref.Str("name") != ""
}

// ResourceRefs returns the objects that an XR says it has composed.
func ResourceRefs(xr kube.Object) []ID {
	var ids []ID
	for _, ref := range append(xr.Maps("spec", "resourceRefs"), xr.Maps("spec", "crossplane", "resourceRefs")...) {
		ids = append(ids, ID{ref.Group(), ref.Kind(), cmp.Or(ref.Str("namespace"), xr.Namespace()), ref.Str("name")})
	}
	return ids
}

// ResourceName returns the name that a composed resource has in its Composition, or "".
func (d Document) ResourceName() string { return d.Annotation(kube.ResourceNameAnnotation) }
