// Package cluster plays the API server, and Crossplane's writes to it.
package cluster

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// A LiveObject is one live object.
type LiveObject struct {
	// Object is what the API server holds, less its managedFields. Controllers
	// write to it directly.
	kube.Object
	// Schema is nil if the kind's definition isn't at hand.
	Schema *schema.Schema
	// ConnectionDetails are those of its connection Secret.
	ConnectionDetails map[string][]byte

	// applied is what manager last applied. It is nil while that isn't known.
	applied kube.Object
	manager string
	// encoded is the encoding of snapshot. Most resources stay the same from one call to the next.
	encoded  *structpb.Struct
	snapshot kube.Object
}

// Create stores an object with the metadata that the API server sets. The
// seed tells apart objects of one name that follow each other.
func Create(o kube.Object, now time.Time, seed int) *LiveObject {
	r := &LiveObject{Object: o.Clone()}
	r.Remove("metadata", "managedFields")
	sum := sha256.Sum256(fmt.Append(nil, o.Kind(), "/", o.Namespace(), "/", o.Name(), "/", seed))
	for key, v := range map[string]any{
		"uid":               fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16]),
		"creationTimestamp": now.UTC().Format(time.RFC3339),
		"generation":        int64(1),
		"resourceVersion":   "1",
	} {
		if r.Get("metadata", key) == nil {
			r.Set(v, "metadata", key)
		}
	}
	r.Store()
	return r
}

// Store does to the object what the API server does on each write.
func (r *LiveObject) Store() {
	r.StoreStringData()
	r.Schema.Default(r.Object)
}

// Conform gives the object a schema, which may be nil, and its defaults.
func (r *LiveObject) Conform(s *schema.Schema) {
	r.Schema = s
	r.Store()
}

// Fork returns a copy that can change by itself.
func (r *LiveObject) Fork() *LiveObject {
	fork := *r
	fork.Object, fork.ConnectionDetails = r.Clone(), maps.Clone(r.ConnectionDetails)
	return &fork
}

// Equal reports whether both have the same content and connection details.
func (r *LiveObject) Equal(other *LiveObject) bool {
	return kube.Equal(r.Object, other.Object) && maps.EqualFunc(r.ConnectionDetails, other.ConnectionDetails, bytes.Equal)
}

// ConnectionSecret returns the Secret that holds the connection details, or nil if none is asked for.
func (r *LiveObject) ConnectionSecret() kube.Object {
	id, asked := project.ConnectionSecretOf(r.Object)
	if !asked {
		return nil
	}
	data := map[string]any{}
	for key, v := range r.ConnectionDetails {
		data[key] = base64.StdEncoding.EncodeToString(v)
	}
	return kube.Object{
		"apiVersion": "v1", "kind": id.Kind, "metadata": map[string]any{"name": id.Name, "namespace": id.Namespace},
		"type": "connection.crossplane.io/v1alpha1", "data": data,
	}
}

// Adopt stores a composed resource that was live before the simulation. Whole
// says that Crossplane applied all of it. Otherwise only its managedFields tell.
func (xr *XR) Adopt(o kube.Object, whole bool, now time.Time) (*LiveObject, error) {
	s, err := packed(o)
	if err != nil {
		return nil, err
	}
	r := Create(o, now, 0)
	if r.manager = xr.manager(); whole || o.Get("metadata", "managedFields") != nil {
		r.applied = function.AppliedFields(s)
	}
	if whole && project.ResourceRefs(o) != nil {
		// A nested XR's own reconciles wrote these.
		maps.DeleteFunc(r.applied.Map("spec"), func(key string, _ any) bool { return slices.Contains(SpecMachinery, key) })
	}
	return r, nil
}

// NewResource creates a composed resource from what Compose returned. It is
// applied over an object of that name, if one exists.
func (xr *XR) NewResource(o, existing kube.Object, now time.Time, seed int) *LiveObject {
	o = Detached(o)
	whole := existing.Clone()
	whole.Merge(o)
	r := Create(whole, now, seed)
	r.applied, r.manager = o, xr.manager()
	return r
}

// IsManaged reports whether the object is one of a Crossplane provider's.
func (r *LiveObject) IsManaged() bool {
	return r.Get("spec", "forProvider") != nil || r.Get("spec", "providerConfigRef") != nil
}

// Generation returns metadata.generation.
func (r *LiveObject) Generation() int64 {
	generation, _ := r.Get("metadata", "generation").(int64)
	return generation
}

// Observe returns the resource as a function's request holds it.
func (r *LiveObject) Observe() (*fnv1.Resource, error) {
	if r.encoded == nil || !kube.Equal(r.snapshot, r.Object) {
		encoded, err := packed(r.withManagedFields())
		if err != nil {
			return nil, err
		}
		r.encoded, r.snapshot = encoded, r.Clone()
	}
	return &fnv1.Resource{Resource: r.encoded, ConnectionDetails: maps.Clone(r.ConnectionDetails)}, nil
}

func (r *LiveObject) withManagedFields() kube.Object {
	o := maps.Clone(r.Object)
	if r.applied != nil {
		metadata := maps.Clone(r.Map("metadata"))
		metadata["managedFields"] = []any{map[string]any{
			"manager": r.manager, "operation": "Apply", "apiVersion": r.APIVersion(),
			"fieldsType": "FieldsV1", "fieldsV1": r.ownedFields(),
		}}
		o["metadata"] = map[string]any(metadata)
	}
	return o
}

func (r *LiveObject) ownedFields() map[string]any {
	owned := fieldSet(r.applied)
	for _, identity := range [][]string{{"f:apiVersion"}, {"f:kind"}, {"f:metadata", "f:name"}, {"f:metadata", "f:namespace"}} {
		kube.Object(owned).Remove(identity...)
	}
	return owned
}

func fieldSet(o kube.Object) map[string]any {
	set := make(map[string]any, len(o))
	for key := range o {
		set["f:"+key] = fieldSet(o.Map(key))
	}
	return set
}

// Manifest returns the object without the API server's bookkeeping.
func (r *LiveObject) Manifest() kube.Object {
	o := r.Clone()
	for _, key := range []string{"uid", "creationTimestamp", "generation", "resourceVersion", "ownerReferences"} {
		o.Remove("metadata", key)
	}
	for _, condition := range o.Maps("status", "conditions") {
		delete(condition, "lastTransitionTime")
		delete(condition, "observedGeneration")
	}
	return o
}
