package usage

import (
	"cmp"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

const (
	usageAPIVersion = "protection.crossplane.io/v1beta1"
	// refusedKey is where Crossplane notes a deletion that a Usage refused.
	// Nothing ever removes it.
	refusedKey = "usage.crossplane.io/deletion-attempt-with-policy"
	// inUseLabel makes the API server ask Crossplane before it deletes an object.
	inUseLabel = "crossplane.io/in-use"
)

// A ref identifies an object. A cluster-scoped one has no namespace.
type ref struct{ apiVersion, kind, namespace, name string }

func refOf(obj object.View) ref {
	metadata := obj.Get("metadata")
	return ref{obj.Get("apiVersion").Str(), obj.Get("kind").Str(), metadata.Get("namespace").Str(), metadata.Get("name").Str()}
}

func (r ref) group() string { return kube.Group(r.apiVersion) }

func (r ref) inAnyVersion() ref {
	r.apiVersion = r.group()
	return r
}

func (r ref) isUsage() bool {
	if r.kind != "Usage" && r.kind != "ClusterUsage" {
		return false
	}
	return r.group() == "protection.crossplane.io" || r.group() == "apiextensions.crossplane.io"
}

// An end is a live object that a Usage can name.
type end struct {
	// name is its composition resource name.
	name string
	ref  ref
	// refused says that somebody once tried to delete it.
	refused bool
	// pruned says that Crossplane itself tried, since the pipeline no longer desires it.
	pruned   bool
	deleting bool
	// ended says that it is a Job that has ended, which people delete to run it again.
	ended bool
	// unlabelledVersion is its resourceVersion if it lacks the in-use label.
	unlabelledVersion string
}

// A link is one Usage: of can't be deleted while by exists.
type link struct {
	of, by end
	// namespace is empty for a ClusterUsage.
	namespace string
	// replay has Crossplane repeat a deletion that the Usage refused, once the Usage goes.
	replay bool
	// recheck is the value of recheckKey, if any.
	recheck string
	// step is the number of the step that composed the Usage.
	step int
	// cascades is false for a Usage from a version of the function that set no finalizers, and for later ones with the same by.
	cascades bool
}

// released returns a Usage that no longer keeps its of. To drop it would do that
// too, but nothing would then tell when Crossplane has finished removing it.
func (l link) released() link {
	l.of.ref.name, l.replay = releasedName, false
	return l
}

func (l link) isReleased() bool { return l.of.ref.name == releasedName }

// newLink puts the Usage in by's namespace if it has one, since by can't name another.
func newLink(of, by end) link {
	// Replay only spares the garbage collector its back-off. After a refusal it
	// would delete a wanted resource, whoever drops the Usage and however much later.
	return link{of: of, by: by, namespace: cmp.Or(by.ref.namespace, of.ref.namespace), replay: !of.refused}
}

// readLink reads a Usage. Its by may be cluster-scoped, whatever its ref says.
func readLink(obj object.View) link {
	metadata, spec := obj.Get("metadata"), obj.Get("spec")
	l := link{namespace: metadata.Get("namespace").Str(), replay: spec.Get("replayDeletion").Bool()}
	l.step, _ = strconv.Atoi(metadata.Get("annotations", stepKey).Str())
	l.cascades = metadata.Get("annotations", cascadeKey).Exists()
	l.of = end{name: metadata.Get("annotations", ofKey).Str(), ref: readRef(spec.Get("of"), l.namespace)}
	l.by = end{name: metadata.Get("annotations", byKey).Str(), ref: readRef(spec.Get("by"), l.namespace)}
	return l
}

func readRef(v object.View, namespace string) ref {
	if given := v.Get("resourceRef", "namespace"); given.Exists() {
		namespace = given.Str()
	}
	return ref{v.Get("apiVersion").Str(), v.Get("kind").Str(), namespace, v.Get("resourceRef", "name").Str()}
}

func (l link) name() string { return usageName(l.of.name, l.by.name, l.namespace) }

// object has no name, so Crossplane makes one that is valid and unique to the XR.
func (l link) object() *structpb.Struct {
	kind := "ClusterUsage"
	annotations := fields{ofKey: text(l.of.name), byKey: text(l.by.name)}
	if l.recheck != "" {
		annotations[recheckKey] = text(l.recheck)
	}
	if l.step > 1 {
		annotations[stepKey] = text(strconv.Itoa(l.step))
	}
	if l.cascades {
		annotations[cascadeKey] = text("foreground")
	}
	metadata := fields{"annotations": annotations.value(), "labels": fields{byLabel: text(labelFor(l.by.ref))}.value()}
	of, by := fields{"name": text(l.of.ref.name)}, fields{"name": text(l.by.ref.name)}
	if l.namespace != "" {
		kind, metadata["namespace"] = "Usage", text(l.namespace)
	}
	// Even an empty one must be written, or the Usage is Ready and protects nothing.
	if l.of.ref.namespace != l.namespace {
		of["namespace"] = text(l.of.ref.namespace)
	}
	spec := fields{"of": l.of.ref.value(of), "by": l.by.ref.value(by), "replayDeletion": structpb.NewBoolValue(l.replay)}
	return &structpb.Struct{Fields: fields{
		"apiVersion": text(usageAPIVersion), "kind": text(kind), "metadata": metadata.value(), "spec": spec.value(),
	}}
}

func (r ref) value(resourceRef fields) *structpb.Value {
	return fields{"apiVersion": text(r.apiVersion), "kind": text(r.kind), "resourceRef": resourceRef.value()}.value()
}

// barrierObject is an empty object of a kind that an XR of that scope may compose.
func barrierObject(subject, xrNamespace string) *structpb.Struct {
	apiVersion, kind := "apiextensions.crossplane.io/v1beta1", "EnvironmentConfig"
	if xrNamespace != "" {
		apiVersion, kind = "v1", "ConfigMap"
	}
	metadata := fields{"annotations": fields{afterKey: text(subject)}.value()}
	return &structpb.Struct{Fields: fields{"apiVersion": text(apiVersion), "kind": text(kind), "metadata": metadata.value()}}
}

func isReady(usage object.View) bool {
	return kube.IsTrue(kube.Condition(usage.Get("status"), "Ready"))
}

type fields map[string]*structpb.Value

func (f fields) value() *structpb.Value { return structpb.NewStructValue(&structpb.Struct{Fields: f}) }

func text(s string) *structpb.Value { return structpb.NewStringValue(s) }

// Ends returns the kind and the name of each end of a Usage, be it ours or the author's. It is nil for any other object.
func Ends(obj object.View) [][2]string {
	if !refOf(obj).isUsage() {
		return nil
	}
	l := readLink(obj)
	return [][2]string{{l.of.ref.kind, l.of.ref.name}, {l.by.ref.kind, l.by.ref.name}}
}
