package e2e

import (
	"encoding/base64"
	"os"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

func TestFrozen(t *testing.T) {
	t.Parallel()
	template, err := os.ReadFile("testdata/frozen.yaml.tmpl")
	cluster.Must(t, err)
	dependents := []string{"config", "deployment", "service", "secret", "string-secret"}

	cases := map[string]func(*testing.T, *cluster.XR){
		"Unready":    func(_ *testing.T, xr *cluster.XR) { xr.Set(provider.Unready, "server") },
		"StatusLost": func(_ *testing.T, xr *cluster.XR) { xr.Set(provider.Blank, "server") },
		"Recreated": func(t *testing.T, xr *cluster.XR) {
			old := xr.WaitFor("server")
			// While the provider is paused, the old server is ready and being deleted.
			xr.Set(provider.Paused, "server")
			cluster.Must(t, plane.Client.Delete(t.Context(), old, metav1.DeletePropagationBackground))
			xr.WaitForWaves("Waiting", "server")
			xr.Set(provider.Unready, "server")
			xr.WaitUntil("server", "recreated", func(o *kube.Object) bool { return o.GetUID() != old.GetUID() })
		},
	}
	for name, disturb := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			xr := plane.NewXR(t, cluster.Namespaced)
			xr.Compose(cluster.Step{Template: string(template)})
			xr.Create(map[string]any{"edition": "old"})
			xr.WaitReady()
			// An autoscaler sets a field that the template doesn't.
			_, err := plane.Client.Patch(t.Context(), xr.WaitFor("deployment"), map[string]any{"spec": map[string]any{"replicas": 4}})
			cluster.Must(t, err)
			before := xr.Snapshot()

			disturb(t, xr)
			xr.WaitForWaves("Waiting", "server")
			// In every dependent, this changes a field that is made from the server too.
			xr.Change(map[string]any{"edition": "new"})
			xr.WaitForWaves("Waiting", dependents...)
			xr.Reconcile()
			wantUnharmed(t, xr, before, dependents...)

			xr.Set(provider.Ready, "server")
			wantThawed(xr, provider.ID(xr.WaitFor("server"))+"-new")
			wantOthersFields(t, xr, before)
		})
	}
}

func wantThawed(xr *cluster.XR, value string) {
	encoded := base64.StdEncoding.EncodeToString([]byte(value))
	xr.WaitForField("config", valueField, value)
	xr.WaitForField("deployment", "spec.template.metadata.labels.server", value)
	xr.WaitForField("service", "spec.selector.server", value)
	xr.WaitForField("secret", "data.server", encoded)
	xr.WaitForField("string-secret", "data.server", encoded)
	xr.WaitForWaves("Complete")
}

// wantOthersFields checks every write since the snapshot: what the provider, an
// autoscaler and the API server had set keeps its value, and never becomes Crossplane's.
func wantOthersFields(t *testing.T, xr *cluster.XR, snapshot map[string]*kube.Object) {
	t.Helper()
	fields := []struct {
		resource string
		path     []string
	}{
		{"config", []string{"spec", "forProvider", provider.LateField}},
		{"config", []string{"metadata", "annotations", provider.ExternalName}},
		{"deployment", []string{"spec", "replicas"}},
		{"service", []string{"spec", "clusterIP"}},
	}
	history := xr.History()
	for _, f := range fields {
		before, field := snapshot[f.resource], f.path[len(f.path)-1]
		want, _, _ := unstructured.NestedFieldNoCopy(before.Object, f.path...)
		for _, c := range history.Of(f.resource).After(kube.Revision(before)) {
			if got, _, _ := unstructured.NestedFieldNoCopy(c.Object.Object, f.path...); want == nil || got != want {
				t.Errorf("%s had %s=%v, and has %v at %d", f.resource, field, want, got, c.Revision)
			}
			if applies(c.Object, field) {
				t.Errorf("Crossplane owns %s of %s at %d", field, f.resource, c.Revision)
			}
		}
	}
}

// applies says whether Crossplane, the only manager here that applies, owns a field of that name.
func applies(o *kube.Object, field string) bool {
	return slices.ContainsFunc(o.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Operation == metav1.ManagedFieldsOperationApply && strings.Contains(string(entry.FieldsV1.Raw), `"f:`+field+`"`)
	})
}
