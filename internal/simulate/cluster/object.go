// Package cluster plays the API server, and Crossplane's writes to it.
package cluster

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// A LiveObject is one object in the cluster.
type LiveObject struct {
	// Object is what the API server holds, less its managedFields. Forks, earlier versions and what
	// was applied share its parts, so it is never changed in place: see write.go.
	kube.Object
	// Schema is nil if the kind's definition isn't at hand.
	Schema *schema.Schema
	// ConnectionDetails are those of its connection Secret.
	ConnectionDetails map[string][]byte

	// applied is what manager last applied. It is nil while that isn't known.
	applied kube.Object
	manager string
	// reference is nil unless it is composed.
	reference *reference
	// encoding is that of Object and applied. Each write starts a new one.
	encoding *encoding
}

// Create stores an object with the metadata that the API server sets. The
// seed tells apart objects of one name that follow each other.
func Create(o kube.Object, now time.Time, seed int) *LiveObject {
	r := &LiveObject{Object: o}
	stored := r.Writable("metadata", "uid")
	stored.Remove("metadata", "managedFields")
	setIfAbsent := func(key string, v any) {
		if stored.Get("metadata", key) == nil {
			stored.Set(v, "metadata", key)
		}
	}
	sum := sha256.Sum256(fmt.Append(nil, o.Kind(), "/", o.Namespace(), "/", o.Name(), "/", seed))
	setIfAbsent("uid", fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16]))
	setIfAbsent("creationTimestamp", now.UTC().Format(time.RFC3339))
	setIfAbsent("generation", int64(1))
	setIfAbsent("resourceVersion", "1")
	r.store()
	return r
}

// store does to the object what the API server does on each write.
func (r *LiveObject) store() {
	if r.Schema != nil || r.IsSecret() {
		o := r.Writable()
		o.StoreStringData()
		r.Schema.Default(o)
	}
}

// Conform gives the object a schema, which may be nil, and its defaults.
func (r *LiveObject) Conform(s *schema.Schema) {
	r.Schema = s
	r.store()
}

// Fork returns a copy that can change by itself.
func (r *LiveObject) Fork() *LiveObject {
	fork := *r
	fork.ConnectionDetails = maps.Clone(r.ConnectionDetails)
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

// Adopt stores a composed resource that was live before the simulation. Applied is
// the part of it that Crossplane last applied, or nil if that isn't known.
func (xr *XR) Adopt(o, applied kube.Object, now time.Time) *LiveObject {
	return xr.own(Create(o, now, 0), applied)
}

func (xr *XR) own(r *LiveObject, applied kube.Object) *LiveObject {
	r.applied, r.manager, r.reference = applied, xr.manager(), referenceTo(r.Object, xr.Namespace() == "")
	return r
}

// NewResource creates a composed resource from what Compose returned. It is
// applied over the existing object of that name, which may be nil.
func (xr *XR) NewResource(applied, existing kube.Object, now time.Time, seed int) *LiveObject {
	whole := applied
	if existing != nil {
		whole = existing.Clone()
		whole.Merge(applied)
	}
	return xr.own(Create(whole, now, seed), applied)
}

// IsManaged reports whether the object is one of a Crossplane provider's.
func (r *LiveObject) IsManaged() bool {
	return r.Get("spec", "forProvider") != nil || r.Get("spec", "providerConfigRef") != nil
}

// IsReady reports whether the condition Ready is true.
func (r *LiveObject) IsReady() bool { return r.Condition("Ready").Str("status") == "True" }

// Generation returns metadata.generation.
func (r *LiveObject) Generation() int64 {
	generation, _ := r.Get("metadata", "generation").(int64)
	return generation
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
