package cluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

// An XR is one test's composite resource, with its claim if it has one. Its
// methods end the test on any error. The usual order is Compose, Set, Create.
type XR struct {
	// Name is that of the claim, or else of the XR.
	Name string
	// Namespace is for the test's namespaced objects, even if the XR has none.
	Namespace string

	tb          testing.TB
	cluster     *Cluster
	manifest    *kube.Object
	composite   schema.GroupVersionKind
	composition string
	created     bool
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// NewXR prepares an XR that is named after the test, and a namespace for it.
func (c *Cluster) NewXR(tb testing.TB, scope Scope) *XR {
	tb.Helper()
	name := notInNames.ReplaceAllString(strings.ToLower(strings.TrimPrefix(tb.Name(), "Test")), "-")
	name = fmt.Sprintf("%.24s%d", name, c.serial.Add(1))
	c.Apply(tb, kube.Ref("v1", "Namespace", "", name))

	manifest := kube.Ref(APIVersion, cmp.Or(scope.claim, scope.composite), "", name)
	if scope.namespaced || scope.claim != "" {
		manifest.SetNamespace(name)
	}
	x := c.XRFrom(tb, manifest)
	x.Namespace, x.composite, x.composition = name, ownKind(scope.composite), name
	return x
}

// XRFrom prepares an XR from its manifest. Its kind must be watched, and its name unique in the suite.
func (c *Cluster) XRFrom(tb testing.TB, manifest *kube.Object) *XR {
	x := &XR{
		Name: manifest.GetName(), Namespace: manifest.GetNamespace(),
		tb: tb, cluster: c, manifest: manifest.DeepCopy(), composite: manifest.GroupVersionKind(),
	}
	tb.Cleanup(x.explainFailure)
	return x
}

// A Step is a step of a Composition's pipeline.
type Step struct {
	// Function defaults to Ours.
	Function string
	// Template is the inline template. Without one, the step has no source.
	Template string
	// Input holds further fields of the input, such as waves.
	Input map[string]any
}

func (s Step) manifest(name string) map[string]any {
	input := map[string]any{"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate"}
	if s.Template != "" {
		input["source"], input["inline"] = "Inline", map[string]any{"template": s.Template}
	}
	maps.Copy(input, s.Input)
	return map[string]any{"step": name, "functionRef": map[string]any{"name": cmp.Or(s.Function, Ours)}, "input": input}
}

// Compose gives the XR a Composition, or changes it. It returns once Crossplane
// has accepted the new revision, and an existing XR has moved to it.
func (x *XR) Compose(steps ...Step) {
	x.tb.Helper()
	pipeline := make([]any, len(steps))
	for i, step := range steps {
		pipeline[i] = step.manifest(fmt.Sprintf("step-%d", i+1))
	}
	composition := kube.Ref("apiextensions.crossplane.io/v1", "Composition", "", x.composition)
	composition.Object["spec"] = map[string]any{
		"compositeTypeRef": map[string]any{"apiVersion": x.composite.GroupVersion().String(), "kind": x.composite.Kind},
		"mode":             "Pipeline",
		"pipeline":         pipeline,
	}
	if !x.created {
		x.cluster.ApplyComposition(x.tb, composition)
		return
	}
	// An XR that meets a revision before Crossplane has checked it fails, and may back off for a minute.
	x.Pause()
	revision := x.cluster.ApplyComposition(x.tb, composition)
	x.Resume()
	Eventually(x.tb, func() error {
		o := x.Object()
		got := cmp.Or(kube.Text(o, "spec.crossplane.compositionRevisionRef.name"), kube.Text(o, "spec.compositionRevisionRef.name"))
		return Expect(got == revision, "the XR uses revision %s, want %s", got, revision)
	})
}

// ShareComposition makes the XR use another's Composition.
func (x *XR) ShareComposition(other *XR) { x.composition = other.composition }

// ApplyComposition applies a Composition, waits until its revision is usable, and returns that revision's name.
func (c *Cluster) ApplyComposition(tb testing.TB, composition *kube.Object) string {
	tb.Helper()
	applied, err := c.Client.Apply(tb.Context(), composition)
	Must(tb, err)
	pipeline := fmt.Sprint(kube.Field(applied, "spec.pipeline"))

	var name string
	Eventually(tb, func() error {
		revisions, err := c.Client.List(tb.Context(), applied.GroupVersionKind().GroupVersion().WithKind("CompositionRevision"),
			metav1.ListOptions{LabelSelector: "crossplane.io/composition-name=" + applied.GetName()})
		for _, revision := range revisions {
			if fmt.Sprint(kube.Field(revision, "spec.pipeline")) == pipeline {
				name = revision.GetName()
				return Expect(kube.Is(revision, "ValidPipeline"), "revision %s: %+v", name, kube.ConditionOf(revision, "ValidPipeline"))
			}
		}
		return cmp.Or(err, fmt.Errorf("no revision of Composition %s is current", applied.GetName()))
	})
	return name
}

// Create creates the XR or its claim, with these fields added to its spec.
func (x *XR) Create(spec map[string]any) {
	x.tb.Helper()
	fields := map[string]any{}
	given, _ := kube.Field(x.manifest, "spec").(map[string]any)
	maps.Copy(fields, given)
	maps.Copy(fields, spec)
	if reference := map[string]any{"name": x.composition}; x.claimed() {
		fields["compositionRef"] = reference
	} else if x.composition != "" {
		fields["crossplane"] = map[string]any{"compositionRef": reference}
	}
	x.manifest.Object["spec"] = fields
	x.cluster.Apply(x.tb, x.manifest)
	x.created = true
}

func (x *XR) claimed() bool { return x.manifest.GroupVersionKind() != x.composite }

// Change merges fields into the spec of the XR or its claim. A nil value removes a field.
func (x *XR) Change(spec map[string]any) {
	x.tb.Helper()
	_, err := x.cluster.Client.Patch(x.tb.Context(), x.manifest, map[string]any{"spec": spec})
	Must(x.tb, err)
}

// Annotate sets an annotation of the XR or its claim.
func (x *XR) Annotate(key, value string) {
	x.tb.Helper()
	_, err := x.cluster.Client.Patch(x.tb.Context(), x.manifest, map[string]any{"metadata": map[string]any{"annotations": map[string]any{key: value}}})
	Must(x.tb, err)
}

// Root returns the current state of what a user created: the claim, or else the XR.
func (x *XR) Root() *kube.Object {
	x.tb.Helper()
	o, err := x.cluster.Client.Get(x.tb.Context(), x.manifest)
	Must(x.tb, err)
	return o
}

// Delete asks for the deletion of the XR or its claim, and doesn't wait for it.
func (x *XR) Delete(policy metav1.DeletionPropagation) {
	x.tb.Helper()
	// A reconcile in flight would compose again what the garbage collector has just
	// deleted, and the XR would wait for that. A pause lets it end first.
	if policy == metav1.DeletePropagationForeground {
		x.Pause()
		defer x.patchPaused(nil)
	}
	Must(x.tb, x.cluster.Client.Delete(x.tb.Context(), x.manifest, policy))
}

// Set tells the provider what to make of the named resources, now or once they exist.
func (x *XR) Set(state provider.State, names ...string) {
	for _, name := range names {
		x.cluster.provider.Set(provider.Key{Root: x.Name, Name: name}, state)
	}
}

// SetValues tells the provider which status and connection details a resource has once it is ready.
func (x *XR) SetValues(name string, values provider.Values) {
	x.cluster.provider.SetValues(provider.Key{Root: x.Name, Name: name}, values)
}

// DeletedInTheCloud returns the external names that the provider has deleted for a resource, in order.
func (x *XR) DeletedInTheCloud(name string) []string {
	return x.cluster.provider.Deleted(provider.Key{Root: x.Name, Name: name})
}

// Object returns the current state of the XR itself, never of its claim.
func (x *XR) Object() *kube.Object {
	x.tb.Helper()
	var o *kube.Object
	Eventually(x.tb, func() (err error) {
		o, err = x.get(x.tb.Context())
		return err
	})
	return o
}

func (x *XR) get(ctx context.Context) (*kube.Object, error) {
	o, err := x.cluster.Client.Get(ctx, x.manifest)
	if err != nil || !x.claimed() {
		return o, err
	}
	return x.cluster.Client.Get(ctx, kube.Ref(APIVersion, x.composite.Kind, "", kube.Text(o, "spec.resourceRef.name")))
}

// Reconcile makes Crossplane reconcile the XR twice, and waits until it has. The
// second sees what the first one wrote. Call it before asserting that something didn't happen.
func (x *XR) Reconcile() {
	x.tb.Helper()
	// A reconcile that changes nothing leaves no trace, but one that ends a pause does.
	for range 2 {
		x.Pause()
		x.Resume()
	}
}

// Pause pauses the XR, and waits until Crossplane has seen that.
func (x *XR) Pause() {
	x.tb.Helper()
	x.setPaused("true", "ReconcilePaused")
}

// Resume ends a pause, and waits until a reconcile has succeeded.
func (x *XR) Resume() {
	x.tb.Helper()
	x.setPaused(nil, "ReconcileSuccess")
}

func (x *XR) patchPaused(value any) *kube.Object {
	x.tb.Helper()
	patch := map[string]any{"metadata": map[string]any{"annotations": map[string]any{"crossplane.io/paused": value}}}
	patched, err := x.cluster.Client.Patch(x.tb.Context(), x.Object(), patch)
	Must(x.tb, err)
	return patched
}

func (x *XR) setPaused(value any, wantReason string) {
	x.tb.Helper()
	patched := x.patchPaused(value)
	x.WaitUntil("", wantReason, func(o *kube.Object) bool {
		return kube.Revision(o) >= kube.Revision(patched) && kube.ConditionOf(o, "Synced").Reason == wantReason
	})
}

func (x *XR) explainFailure() {
	if !x.tb.Failed() {
		return
	}
	x.tb.Logf("History of %s:\n%s", x.Name, x.cluster.journal.of(x.Name))
	// The test's own context has ended by now.
	if o, err := x.get(x.cluster.lifetime); err == nil {
		x.tb.Logf("Synced: %+v\nReady: %+v", kube.ConditionOf(o, "Synced"), kube.ConditionOf(o, "Ready"))
		events, _ := x.cluster.events(x.cluster.lifetime, o)
		x.tb.Logf("Events:\n%s", strings.Join(events, "\n"))
	}
}
