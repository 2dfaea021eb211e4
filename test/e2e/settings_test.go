package e2e

import (
	"fmt"
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// settings are an object outside the XR, whose data a template has as $settings.
type settings struct {
	t      *testing.T
	object *kube.Object
	// before are the steps that fetch the object, and prelude starts the template.
	before  []cluster.Step
	prelude string
}

func lookUpConfigMap(xr *cluster.XR, name string) string {
	return fmt.Sprintf(`---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements:
  settings: {apiVersion: v1, kind: ConfigMap, matchName: %s, namespace: %s}
`, name, xr.Namespace)
}

func inConfigMap(t *testing.T, xr *cluster.XR) settings {
	t.Helper()
	return inNamedConfigMap(t, xr, "settings")
}

func inNamedConfigMap(t *testing.T, xr *cluster.XR, name string) settings {
	t.Helper()
	return settings{t: t, object: kube.Ref("v1", "ConfigMap", xr.Namespace, name), prelude: lookUpConfigMap(xr, name) + `{{- $settings := dict }}
{{- range getExtraResources . "settings" }}{{ $settings = .resource.data }}{{ end }}
`}
}

func inEnvironmentConfig(t *testing.T, xr *cluster.XR) settings {
	t.Helper()
	name := xr.Name + "-environment"
	return settings{
		t: t, object: kube.Ref("apiextensions.crossplane.io/v1beta1", "EnvironmentConfig", "", name),
		prelude: `{{- $settings := index .context "apiextensions.crossplane.io/environment" }}` + "\n",
		before: []cluster.Step{{Function: cluster.EnvironmentConfigs, Input: map[string]any{
			"apiVersion": "environmentconfigs.fn.crossplane.io/v1beta1", "kind": "Input",
			"spec": map[string]any{
				// By default a missing EnvironmentConfig is Fatal, and our step is never called.
				"policy":             map[string]any{"resolution": "Optional"},
				"environmentConfigs": []any{map[string]any{"type": "Reference", "ref": map[string]any{"name": name}}},
			},
		}}},
	}
}

// pipeline has the step that reads the settings last.
func (s settings) pipeline(step cluster.Step) []cluster.Step {
	step.Template = s.prelude + step.Template
	return slices.Concat(s.before, []cluster.Step{step})
}

// mixedPipeline has function-patch-and-transform on both sides of the step. Those compose
// "bucket" and "monitor", and the later one puts the XR's name in a label of the step's "db".
func (s settings) mixedPipeline(scope cluster.Scope, step cluster.Step) []cluster.Step {
	patches := []any{map[string]any{"type": "FromCompositeFieldPath", "fromFieldPath": "metadata.name", "toFieldPath": "metadata.labels.owner"}}
	composed := func(name string) any {
		base := map[string]any{"apiVersion": cluster.APIVersion, "kind": scope.Thing, "spec": map[string]any{"forProvider": map[string]any{"value": name}}}
		return map[string]any{"name": name, "base": base, "patches": patches}
	}
	patchAndTransform := func(resources ...any) cluster.Step {
		input := map[string]any{"apiVersion": "pt.fn.crossplane.io/v1beta1", "kind": "Resources", "resources": resources}
		return cluster.Step{Function: cluster.PatchAndTransform, Input: input}
	}
	s.before = slices.Concat(s.before, []cluster.Step{patchAndTransform(composed("bucket"))})
	return append(s.pipeline(step), patchAndTransform(composed("monitor"), map[string]any{"name": "db", "patches": patches}))
}

func (s settings) put(data map[string]any) {
	s.t.Helper()
	s.object.Object["data"] = data
	plane.Apply(s.t, s.object)
}

func (s settings) remove() {
	s.t.Helper()
	cluster.Must(s.t, plane.Client.Delete(s.t.Context(), s.object, metav1.DeletePropagationBackground))
}

// A style is a way to write a step, with what follows from it.
type style struct {
	// first and second are the annotations of the resources that come first, and of those that follow.
	first, second string
	condition     string
}

var (
	inOrder = style{wave(1), wave(2), "WavesReady"}
	// plain is a step as it was written for function-go-templating.
	plain = style{`ready: "True"`, `ready: "True"`, "ChangesApplied"}
)

// fromSettings has a value, a whole resource and a name that each come from a guarded read.
func fromSettings(scope cluster.Scope, st style) string {
	return thing(scope, "db", `{{ $settings.size | default "small" }}`, st.first) +
		"{{- if $settings.backups }}\n" + thing(scope, "vault", "vault", st.second) + "{{- end }}\n" +
		thing(scope, `cache-{{ $settings.region | default "pending" }}`, "cache", st.second)
}

func allSettings() map[string]any {
	return map[string]any{"size": "large", "backups": "daily", "region": "north"}
}

// webServer is a Deployment with its image from the XR's spec, and its environment from the settings.
func webServer(annotations ...string) string {
	return document("apps/v1", "Deployment", "web", `spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: {{ $.observed.composite.resource.spec.image | default "web:1" }}
          env:
            - name: REGION
              value: {{ $settings.region | default "pending" }}`, annotations...)
}

// settledWith waits until the provider and the function have written all that they will to the resources, and returns the XR.
func settledWith(xr *cluster.XR, names ...string) *kube.Object {
	for _, name := range names {
		xr.WaitUntil(name, "ready", func(o *kube.Object) bool { return kube.Is(o, "Ready") || kube.Is(o, "Available") })
	}
	xr.WaitReady()
	xr.Reconcile()
	return xr.Object()
}
