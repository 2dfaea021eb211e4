// Package applied recovers what Crossplane last applied to a live resource, and
// says which fields a new document would change.
package applied

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// Extract returns what a kept resource is emitted as: the fields of obj that
// Crossplane last applied, so that applying them changes nothing. The result is
// safe to change. It is nil if obj is missing.
func Extract(obj object.View) *structpb.Struct {
	if obj.Kind() != object.Map {
		return nil
	}
	doc, _ := extract(obj)
	return doc
}

func extract(obj object.View) (*structpb.Struct, record) {
	owners := ownersOf(obj)
	doc := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	if owners.record == recorded {
		var p picker
		doc = p.pickFields(obj, owners.ours, owners.others)
		// The fields of another version may have moved, and must not be lost.
		if p.missed && owners.otherVersion {
			owners.record = unreadable
		}
	}
	switch owners.record {
	case recorded:
		// Only the API server writes these, whatever a record says.
		for _, name := range [...]string{"managedFields", "resourceVersion", "uid"} {
			delete(doc.GetFields()["metadata"].GetStructValue().GetFields(), name)
		}
	case foreign:
		copyAnnotations(doc, obj, isOurAnnotation)
	case unrecorded:
		copyBody(doc, obj)
		copyAnnotations(doc, obj, isOurAnnotation)
	case unreadable:
		copyBody(doc, obj)
		// Taking over a provider's external name would remove it at the thaw.
		theirs := owners.others.child("f:metadata").child("f:annotations")
		copyAnnotations(doc, obj, func(name string) bool { return len(theirs.child(fieldPrefix+name)) == 0 })
	}
	// A record never lists these.
	copyFields(doc, obj, "apiVersion", "kind")
	copyFields(section(doc, "metadata"), obj.Get("metadata"), "name", "namespace")
	return doc, owners.record
}

// copyBody copies the labels, and all that is neither metadata nor status.
func copyBody(doc *structpb.Struct, obj object.View) {
	for name, value := range obj.Fields() {
		if name != "metadata" && name != "status" {
			doc.Fields[name] = value.Value()
		}
	}
	copyFields(section(doc, "metadata"), obj.Get("metadata"), "labels")
}

func copyAnnotations(doc *structpb.Struct, obj object.View, keep func(name string) bool) {
	for name, value := range obj.Get("metadata", "annotations").Fields() {
		if keep(name) {
			section(section(doc, "metadata"), "annotations").Fields[name] = value.Value()
		}
	}
}

func copyFields(to *structpb.Struct, from object.View, names ...string) {
	for _, name := range names {
		if value := from.Get(name); value.Exists() {
			to.Fields[name] = value.Value()
		}
	}
}

// section returns the map under name, which it adds if need be.
func section(parent *structpb.Struct, name string) *structpb.Struct {
	s := parent.GetFields()[name].GetStructValue()
	if s == nil {
		s = &structpb.Struct{Fields: map[string]*structpb.Value{}}
		parent.Fields[name] = structpb.NewStructValue(s)
	}
	return s
}

func isOurAnnotation(name string) bool { return strings.HasPrefix(name, keys.Prefix) }
