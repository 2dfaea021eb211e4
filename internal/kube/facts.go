package kube

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
)

// Group returns the object's API group, which is empty for the core kinds.
func (o Object) Group() string { return Group(o.APIVersion()) }

// IsSecret reports whether a type is Kubernetes' own Secret.
func IsSecret(apiVersion, kind string) bool { return MayHoldSecrets(kind) && Group(apiVersion) == "" }

// MayHoldSecrets reports whether a kind's data must be kept out of messages.
// It goes by the name alone, since a template may get the apiVersion wrong.
func MayHoldSecrets(kind string) bool { return kind == "Secret" }

// Annotations returns an object's annotations.
func Annotations(obj object.View) object.View { return obj.Get("metadata", "annotations") }

// A Ref is what names an object.
type Ref struct{ APIVersion, Kind, Namespace, Name string }

// RefOf returns the zero Ref for an object that is missing.
func RefOf(obj object.View) (ref Ref) {
	for key, v := range obj.Fields() {
		switch key {
		case "apiVersion":
			ref.APIVersion = v.Str()
		case "kind":
			ref.Kind = v.Str()
		case "metadata":
			ref.Namespace, ref.Name = v.Get("namespace").Str(), v.Get("name").Str()
		}
	}
	return ref
}

// Is reports whether the object is of a kind, in any version.
func (r Ref) Is(group, kind string) bool { return r.Kind == kind && Group(r.APIVersion) == group }

// Condition returns the condition of that type in a status. It is missing if there is none.
func Condition(status object.View, conditionType string) object.View {
	return OfType(status.Get("conditions"), conditionType)
}

// OfType returns the first element of a list that has that type.
func OfType(list object.View, wanted string) object.View {
	for item := range list.Items() {
		if item.Get("type").Str() == wanted {
			return item
		}
	}
	return object.View{}
}

// IsTrue reports whether a condition's status is True.
func IsTrue(condition object.View) bool { return condition.Get("status").Str() == "True" }

// IsFalse reports whether a condition's status is False.
func IsFalse(condition object.View) bool { return condition.Get("status").Str() == "False" }

// Time returns a timestamp, or the zero time for anything else.
func Time(v object.View) time.Time {
	if v.Str() == "" {
		return time.Time{}
	}
	t, _ := time.Parse(time.RFC3339, v.Str())
	return t
}

// CreatedAt returns when an object was created, or the zero time.
func CreatedAt(obj object.View) time.Time { return Time(obj.Get("metadata", "creationTimestamp")) }

// Readiness is what an author says of when a resource is ready.
type Readiness struct {
	// Stated overrules everything else if it is true or false.
	Stated fnv1.Ready
	// ReadyWhen and FailedWhen are CEL over the object as self, or empty.
	ReadyWhen, FailedWhen string
	// ReadyWhenField and FailedWhenField name the fields of the input that they
	// come from. They are empty for an annotation.
	ReadyWhenField, FailedWhenField string
}

// HasNewSpec reports whether an XR is new, or has been edited since its pipeline last ran.
// Responsive is stamped before the pipeline runs, so only Synced tells what that has seen.
func HasNewSpec(xr object.View) bool {
	synced := Condition(xr.Get("status"), "Synced")
	seen := synced.Get("observedGeneration")
	isBehind := seen.Exists() && seen.Float() < xr.Get("metadata", "generation").Float()
	return !synced.Exists() || isBehind
}
