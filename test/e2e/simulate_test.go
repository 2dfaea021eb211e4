package e2e

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

// useStatuses has the provider give resources what a status file gives them in a simulation.
func useStatuses(t *testing.T, xr *cluster.XR, file string) map[string]provider.Values {
	t.Helper()
	text, err := os.ReadFile(file)
	cluster.Must(t, err)
	var values map[string]provider.Values
	cluster.Must(t, yaml.UnmarshalStrict(text, &values))
	for name, v := range values {
		xr.SetValues(path.Base(name), v)
	}
	return values
}

// A simulation is the output of the simulate command.
type simulation struct {
	Converged  bool `json:"converged"`
	Reconciles []struct {
		Created []string `json:"created"`
	} `json:"reconciles"`
	// A nested XR's resources are named XR/RESOURCE.
	Resources map[string]*kube.Object `json:"resources"`
}

func simulate(t *testing.T, example, statuses string) simulation {
	t.Helper()
	statuses, err := filepath.Abs(statuses)
	cluster.Must(t, err)
	output, err := plane.Run(t.Context(), *commands,
		"simulate", cluster.Repository("example", example), "--statuses", statuses, "--show-secrets", "--output", "json")
	cluster.Must(t, err)
	var s simulation
	cluster.Must(t, json.Unmarshal([]byte(output), &s))
	if !s.Converged {
		t.Fatalf("the simulation didn't converge:\n%s", output)
	}
	return s
}

// wantAsSimulated compares a finished rollout with the simulation of its example.
func wantAsSimulated(t *testing.T, xr *cluster.XR, example, statuses string) {
	t.Helper()
	s := simulate(t, example, statuses)
	xr.Reconcile()

	simulated, actual := map[string]any{}, map[string]any{}
	for name, o := range s.Resources {
		simulated[path.Base(name)] = wanted(o)
	}
	for name, o := range xr.Snapshot() {
		actual[name] = wanted(o)
	}
	if diff := cmp.Diff(simulated, actual); diff != "" {
		t.Errorf("final specs (-simulated +actual):\n%s", diff)
	}

	// Crossplane creates the resources of one reconcile in no order. Usages
	// follow their ends and block nothing, so they have no place in the order.
	ordered := func(name string) bool { return s.Resources[name] != nil && s.Resources[name].GetKind() != "Usage" }
	var created []string
	for _, c := range xr.History().Where(cluster.Added) {
		if ordered(c.Name) {
			created = append(created, c.Name)
		}
	}
	var wantRounds, gotRounds [][]string
	for _, reconcile := range s.Reconciles {
		round := slices.DeleteFunc(reconcile.Created, func(name string) bool { return !ordered(name) })
		n := min(len(round), len(created))
		wantRounds = append(wantRounds, slices.Sorted(slices.Values(round)))
		gotRounds = append(gotRounds, slices.Sorted(slices.Values(created[:n])))
		created = created[n:]
	}
	if diff := cmp.Diff(wantRounds, gotRounds); diff != "" || len(created) > 0 {
		t.Errorf("order of creation (-simulated +actual):\n%s\ncreated besides: %q", diff, created)
	}
}

// wanted returns what the Composition asked of a resource, without what Crossplane and the provider add.
func wanted(o *kube.Object) map[string]any {
	o = o.DeepCopy()
	unstructured.RemoveNestedField(o.Object, "spec", "crossplane")
	unstructured.RemoveNestedField(o.Object, "spec", "forProvider", provider.LateField)
	return map[string]any{"kind": o.GroupVersionKind().String(), "spec": o.Object["spec"], "data": o.Object["data"]}
}
