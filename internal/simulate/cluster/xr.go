package cluster

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// SpecMachinery are the fields that Crossplane adds to an XR's spec.
var SpecMachinery = []string{
	"crossplane", "claimRef", "compositeDeletePolicy", "compositionRef", "compositionRevisionRef", "compositionRevisionSelector",
	"compositionSelector", "compositionUpdatePolicy", "environmentConfigRefs", "publishConnectionDetailsTo",
	"resourceRef", "resourceRefs", "writeConnectionSecretToRef",
}

// inheritedLabels pass from an XR to what it composes.
var inheritedLabels = []string{kube.CompositeLabel, kube.ClaimNameLabel, kube.ClaimNamespaceLabel}

// An XR is a live composite resource.
type XR struct {
	*LiveObject
	// Definition is nil if the XRD isn't at hand.
	Definition *project.Definition
	// Details are the connection details that the pipeline last gave.
	Details map[string][]byte
	// status is what the pipeline last applied to the status.
	status kube.Object
}

// NewXR creates the XR of a user's manifest, which may be a claim. With a live
// one, it applies the manifest to that.
func NewXR(manifest, live kube.Object, definition *project.Definition, now time.Time) *XR {
	o := manifest.Clone()
	switch {
	case definition == nil:
		if live.Namespace() != "" {
			o.Set(live.Namespace(), "metadata", "namespace")
		}
	case definition.IsClaim(o):
		bindClaim(o, definition)
	case definition.Scope() == project.Namespaced:
		o.Set(cmp.Or(o.Namespace(), live.Namespace(), "default"), "metadata", "namespace")
	default:
		o.Remove("metadata", "namespace")
	}
	if live != nil {
		o = applyManifest(o, live)
	}
	return &XR{LiveObject: Create(o, now, 0), Definition: definition}
}

// applyManifest takes the user's spec, and keeps the rest of the live XR.
func applyManifest(manifest, live kube.Object) kube.Object {
	o := live.Clone()
	maps.DeleteFunc(o.Map("spec"), func(key string, _ any) bool { return !slices.Contains(SpecMachinery, key) })
	for _, key := range []string{"name", "uid", "generation", "creationTimestamp"} {
		if live.Get("metadata", key) != nil {
			manifest.Remove("metadata", key)
		}
	}
	if live["status"] != nil {
		delete(manifest, "status")
	}
	o.Merge(manifest)
	return o
}

// Fork returns a copy of the XR around a copy of its object.
func (xr *XR) Fork(live *LiveObject) *XR {
	return &XR{LiveObject: live, Definition: xr.Definition, Details: xr.Details, status: xr.status}
}

// Reapply does what kubectl apply does with an edited manifest of the XR, or of its claim.
func (xr *XR) Reapply(from, to kube.Object, now time.Time) {
	next := NewXR(to, xr.Object, xr.Definition, now)
	for _, key := range []string{"labels", "annotations"} {
		for name := range from.Map("metadata", key) {
			if to.Get("metadata", key, name) == nil {
				next.Remove("metadata", key, name)
			}
		}
	}
	next.Conform(xr.Schema)
	if !kube.Equal(next.Map("spec"), xr.Map("spec")) {
		next.Set(xr.Generation()+1, "metadata", "generation")
	}
	xr.Replace(next.Object)
}

// Patch changes the XR as a JSON merge patch does.
func (xr *XR) Patch(patch kube.Object) {
	before, o := xr.Map("spec"), xr.Writable()
	o.Merge(patch)
	dropNulls(map[string]any(o))
	if !kube.Equal(before, xr.Map("spec")) {
		xr.Set(xr.Generation()+1, "metadata", "generation")
	}
}

// Publish adds to the connection details, which Crossplane never takes from,
// those that the XRD lets through.
func (xr *XR) Publish(details map[string][]byte) {
	var allowed []any
	if xr.Definition != nil {
		allowed, _ = xr.Definition.Get("spec", "connectionSecretKeys").([]any)
	}
	xr.Details = map[string][]byte{}
	for key, v := range details {
		if len(allowed) == 0 || slices.Contains(allowed, any(key)) {
			xr.Details[key] = v
		}
	}
	if xr.Publishes() {
		published := map[string][]byte{}
		maps.Copy(published, xr.ConnectionDetails)
		maps.Copy(published, xr.Details)
		xr.ConnectionDetails = published
	}
}

// Publishes reports whether the XR has a connection Secret.
func (xr *XR) Publishes() bool {
	return xr.Scope() == project.LegacyCluster && xr.Get("spec", "writeConnectionSecretToRef") != nil
}

// bindClaim turns a claim into its XR, in place.
func bindClaim(o kube.Object, definition *project.Definition) {
	name, namespace := o.Name(), cmp.Or(o.Namespace(), "default")
	o.Set(map[string]any{"apiVersion": o.APIVersion(), "kind": o.Kind(), "name": name, "namespace": namespace}, "spec", "claimRef")
	o.Set(name, "metadata", "labels", kube.ClaimNameLabel)
	o.Set(namespace, "metadata", "labels", kube.ClaimNamespaceLabel)
	o.Set(name+"-"+digest(namespace + "/" + name)[:5], "metadata", "name")
	o.Remove("metadata", "namespace")
	o["kind"] = definition.CompositeKind
}

// Scope returns the XRD's scope. Without the XRD, a namespace tells that the
// XR follows Crossplane 2's rules, and its absence tells nothing.
func (xr *XR) Scope() project.Scope {
	switch {
	case xr.Definition != nil:
		return xr.Definition.Scope()
	case xr.Namespace() != "":
		return project.Namespaced
	case xr.Get("spec", "crossplane") != nil:
		return project.Cluster
	default:
		return project.LegacyCluster
	}
}

// Configure does what precedes each run of the pipeline: the XRD's pruning and
// defaults, and the label and the references that Crossplane adds.
func (xr *XR) Configure(composition kube.Object) {
	xr.Set(cmp.Or(xr.Str("metadata", "labels", kube.CompositeLabel), xr.Name()), "metadata", "labels", kube.CompositeLabel)
	xr.Set(composition.Name(), xr.machinery("compositionRef", "name")...)
	if namespace := composition.Str("spec", "writeConnectionSecretsToNamespace"); namespace != "" && xr.Scope() == project.LegacyCluster {
		ref := kube.Object{"name": xr.Str("metadata", "uid"), "namespace": namespace}
		ref.Merge(xr.Map("spec", "writeConnectionSecretToRef"))
		xr.Set(map[string]any(ref), "spec", "writeConnectionSecretToRef")
	}
	xr.pruneAndStore()
}

func (xr *XR) pruneAndStore() {
	if xr.Schema != nil {
		o := xr.Writable()
		xr.Schema.Prune(o)
		xr.Schema.Default(o)
	}
}

func (xr *XR) machinery(path ...string) []string {
	if xr.Scope() == project.LegacyCluster {
		return append([]string{"spec"}, path...)
	}
	return append([]string{"spec", "crossplane"}, path...)
}

// manager is the field manager that applies the XR's composed resources.
func (xr *XR) manager() string {
	return "apiextensions.crossplane.io/composed/" + digest(xr.Name()+xr.Kind()+"."+xr.Group())
}

// Compose turns a desired resource, in place, into what Crossplane applies.
// Live is nil for a new resource. An error fails the whole reconcile.
func (xr *XR) Compose(name string, o kube.Object, live *LiveObject) error {
	if o.APIVersion() == "" || o.Kind() == "" {
		return errors.New("it needs both apiVersion and kind")
	}
	dropNulls(map[string]any(o))
	delete(o, "status")
	if !o.Set(name, "metadata", "annotations", kube.ResourceNameAnnotation) || !xr.label(o) {
		return errors.New("its metadata, annotations and labels must be maps")
	}
	o.Set([]any{map[string]any{
		"apiVersion": xr.APIVersion(), "kind": xr.Kind(), "name": xr.Name(), "uid": xr.Str("metadata", "uid"),
		"controller": true, "blockOwnerDeletion": true,
	}}, "metadata", "ownerReferences")

	// A live resource keeps its identity, whatever the pipeline says.
	if live != nil {
		for _, key := range []string{"name", "generateName", "namespace"} {
			o.Remove("metadata", key)
			if live.Str("metadata", key) != "" {
				o.Set(live.Str("metadata", key), "metadata", key)
			}
		}
	}
	if xr.Namespace() != "" {
		o.Set(xr.Namespace(), "metadata", "namespace")
	}
	if o.Name() == "" {
		prefix := cmp.Or(o.Str("metadata", "generateName"), xr.Str("metadata", "labels", kube.CompositeLabel)+"-")
		o.Set(prefix, "metadata", "generateName")
		o.Set(generateName(prefix, xr.Str("metadata", "uid")+name), "metadata", "name")
	}
	if live != nil {
		return nil
	}
	return o.CheckName()
}

func (xr *XR) label(o kube.Object) bool {
	for _, key := range inheritedLabels {
		if v := xr.Str("metadata", "labels", key); v != "" && !o.Set(v, "metadata", "labels", key) {
			return false
		}
	}
	return true
}

// dropNulls does what the API server does to fields that aren't nullable.
func dropNulls(v any) {
	switch v := v.(type) {
	case map[string]any:
		maps.DeleteFunc(v, func(_ string, field any) bool {
			dropNulls(field)
			return field == nil
		})
	case []any:
		for _, item := range v {
			dropNulls(item)
		}
	}
}

// generateName gives the name that Crossplane gives: the prefix, cut to fit in
// 63 characters, and twelve digits of the seed's hash.
func generateName(prefix, seed string) string {
	const digits, room = 12, 63 - 12 - 1
	prefix = strings.TrimSuffix(prefix, "-")
	return prefix[:min(room, len(prefix))] + "-" + digest(seed)[:digits]
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// Refer records the composed resources in the XR's spec.
func (xr *XR) Refer(resources []*LiveObject) {
	sorted := make([]*reference, len(resources))
	for i, r := range resources {
		sorted[i] = r.reference
	}
	slices.SortFunc(sorted, func(a, b *reference) int { return strings.Compare(a.order, b.order) })
	refs := make([]any, len(sorted))
	for i, r := range sorted {
		refs[i] = r.entry
	}
	xr.Set(refs, xr.machinery("resourceRefs")...)
}

// A reference is a composed resource's entry in its XR's resourceRefs.
type reference struct {
	entry map[string]any
	// order is what the entries are sorted by.
	order string
}

func referenceTo(o kube.Object, withNamespace bool) *reference {
	entry := map[string]any{"apiVersion": o.APIVersion(), "kind": o.Kind(), "name": o.Name()}
	if withNamespace && o.Namespace() != "" {
		entry["namespace"] = o.Namespace()
	}
	return &reference{entry: entry, order: o.APIVersion() + "\x00" + o.Kind() + "\x00" + o.Name()}
}

// ApplyStatus applies the status that the pipeline desires.
func (xr *XR) ApplyStatus(status kube.Object) {
	next := status.Clone()
	dropNulls(map[string]any(next))
	for _, condition := range next.Maps("conditions") {
		xr.SetCondition(condition)
	}
	delete(next, "conditions")
	xr.Set(merger{}.value(xr.Get("status"), map[string]any(xr.status), map[string]any(next), "status"), "status")
	xr.status = next
	xr.pruneAndStore()
}

// Report sets a condition. It keeps its time while its status stays the same.
func (xr *XR) Report(conditionType, status, reason, message string, now time.Time) {
	condition := kube.Object{
		"type": conditionType, "status": status, "reason": reason,
		"lastTransitionTime": now.UTC().Format(time.RFC3339), "observedGeneration": xr.Generation(),
	}
	if old := xr.Condition(conditionType); old.Str("status") == status && old["lastTransitionTime"] != nil {
		condition["lastTransitionTime"] = old["lastTransitionTime"]
	}
	if message != "" {
		condition["message"] = message
	}
	xr.SetCondition(condition)
}
