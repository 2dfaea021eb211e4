package e2e

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// An outcome is what an edit does to one resource. Fields has the values before and after.
type outcome struct {
	Action string
	Fields map[string][2]any
}

// knownLater stands for a value that only the cluster can give.
const knownLater = "(known later"

func TestDiffForetellsAnEdit(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		scope cluster.Scope
		waves map[string]any
	}{
		"Namespaced": {cluster.Namespaced, map[string]any{}},
		"Ordered":    {cluster.ClusterScoped, map[string]any{"updates": "Ordered", "deletion": "Reverse"}},
		"Claimed":    {cluster.Claimed, map[string]any{}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			one := func(name, value string, n int, annotations ...string) string {
				return thing(tc.scope, name, value, append(annotations, wave(n))...)
			}
			same := one("network", specField("region"), 1) + one("reader", idOf("network"), 2)
			before := cluster.Step{Input: map[string]any{"waves": tc.waves}, Template: same +
				one("resized", "small\n    zones: [a, b]", 2) + one("trimmed", "x\n    backup: daily", 2) + one("rewired", idOf("network"), 3) +
				one("dropped", "x", 3) + one("old-name", "kept", 3) + one("migration", "v1", 3, `replace: "true"`)}
			after := cluster.Step{Input: map[string]any{"waves": tc.waves, "renamed": map[string]any{"old-name": "new-name"}}, Template: same +
				one("resized", "large\n    zones: [a, c]", 2) + one("trimmed", "x", 2) + one("rewired", idOf("added"), 3) +
				one("added", idOf("network"), 2) + one("new-name", "kept", 3) + one("migration", "v2", 3, `replace: "true"`)}

			xr := plane.NewXR(t, tc.scope)
			xr.Compose(before)
			xr.Create(map[string]any{"region": "north"})
			xr.WaitReady()
			xr.Reconcile()
			live, since := xr.Snapshot(), kube.Revision(xr.Object())
			foretold := foretell(t, xr, tc.scope, after)

			xr.Compose(after)
			xr.WaitForField("migration", valueField, "v2")
			xr.WaitGone("dropped")
			xr.WaitForWaves("Complete")
			xr.Reconcile()
			happened := outcomes(live, xr.Snapshot())

			isKnownLater := func(v any) bool { return strings.HasPrefix(fmt.Sprint(v), knownLater) }
			anyValue := cmp.FilterValues(func(a, b any) bool { return a != nil && b != nil && (isKnownLater(a) || isKnownLater(b)) }, cmp.Ignore())
			if diff := cmp.Diff(foretold, happened, cmp.FilterPath(func(p cmp.Path) bool { _, is := p.Last().(cmp.SliceIndex); return is }, anyValue)); diff != "" {
				t.Errorf("-foretold +happened:\n%s", diff)
			}
			actions := map[string]string{}
			for name, o := range happened {
				actions[name] = o.Action
			}
			want := map[string]string{"added": "create", "resized": "update", "trimmed": "update", "rewired": "update", "migration": "replace", "dropped": "delete"}
			if diff := cmp.Diff(want, actions); diff != "" {
				t.Errorf("the edit isn't the one that this test is about (-want +got):\n%s", diff)
			}
			// Nothing else was touched on the way, and put back.
			for _, c := range xr.History().After(since) {
				if isThing := c.Object.GetKind() == tc.scope.Thing; isThing && foretold[c.Name].Action == "" && outcomes(
					map[string]*kube.Object{c.Name: live[c.Name]}, map[string]*kube.Object{c.Name: c.Object})[c.Name].Action != "" {
					t.Errorf("%s was touched at %d", c.Name, c.Revision)
				}
			}
		})
	}
}

// foretell exports the XR as the manual says, and runs diff from its revision to the edited Composition.
func foretell(t *testing.T, xr *cluster.XR, scope cluster.Scope, edited cluster.Step) map[string]outcome {
	t.Helper()
	folder := t.TempDir()
	write := func(name, text string) string {
		cluster.Must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
		return filepath.Join(folder, name)
	}
	composite := xr.Object()
	kinds := strings.Join([]string{composite.GetKind(), scope.Thing, "usages.protection.crossplane.io", "clusterusages", "environmentconfigs"}, ",")
	export := write("live.yaml", plane.Kubectl(t, "get", kinds, "-A", "-l", kube.CompositeLabel+"="+composite.GetName(), "-o", "yaml", "--show-managed-fields"))
	// A legacy XR has the one field, and any other XR the other.
	name := kube.Text(composite, "spec.compositionRevisionRef.name") + kube.Text(composite, "spec.crossplane.compositionRevisionRef.name")
	revision := write("revision.yaml", plane.Kubectl(t, "get", "compositionrevision", name, "-o", "yaml"))

	compositions, err := kube.Parse(plane.Kubectl(t, "get", "composition", xr.Name, "-o", "yaml"))
	cluster.Must(t, err)
	input, _ := kube.Items(compositions[0], "spec.pipeline")[0].Object["input"].(map[string]any)
	maps.Copy(input, edited.Input)
	input["inline"] = map[string]any{"template": edited.Template}
	text, err := yaml.Marshal(compositions[0])
	cluster.Must(t, err)

	output, err := plane.Run(t.Context(), *commands, "diff", revision, write("composition.yaml", string(text)), "-o", export, "--output", "json")
	cluster.Must(t, err)
	var diff struct {
		Changes []struct {
			Resource string `json:"resource"`
			Action   string `json:"action"`
			Fields   []struct {
				Path string `json:"path"`
				From any    `json:"from"`
				To   any    `json:"to"`
			} `json:"fields"`
		} `json:"changes"`
		Warnings []string `json:"warnings"`
	}
	cluster.Must(t, json.Unmarshal([]byte(output), &diff))
	if len(diff.Warnings) > 0 {
		t.Errorf("diff warns: %q", diff.Warnings)
	}
	foretold := map[string]outcome{}
	for _, c := range diff.Changes {
		if _, twice := foretold[c.Resource]; twice {
			t.Errorf("%s is listed twice:\n%s", c.Resource, output)
		}
		o := outcome{c.Action, map[string][2]any{}}
		for _, f := range c.Fields {
			o.Fields[f.Path] = [2]any{f.From, f.To}
		}
		foretold[c.Resource] = o
	}
	return foretold
}

// outcomes compares two snapshots, less the function's own objects.
func outcomes(before, after map[string]*kube.Object) map[string]outcome {
	all := map[string]outcome{}
	for _, snapshot := range []map[string]*kube.Object{before, after} {
		for name, o := range snapshot {
			if o == nil || o.GetAPIVersion() != cluster.APIVersion {
				continue
			}
			from, to := leaves(before[name]), leaves(after[name])
			result := outcome{"update", map[string][2]any{}}
			for _, fields := range []map[string]any{from, to} {
				for path := range fields {
					if from[path] != to[path] {
						result.Fields[path] = [2]any{from[path], to[path]}
					}
				}
			}
			switch {
			case before[name] == nil:
				result.Action = "create"
			case after[name] == nil || deleting(after[name]):
				result.Action = "delete"
			case before[name].GetUID() != after[name].GetUID():
				result.Action = "replace"
			case len(result.Fields) == 0:
				continue
			}
			all[name] = result
		}
	}
	return all
}

// leaves returns, by their paths, the values that the Composition asked for. The object may be nil.
func leaves(o *kube.Object) map[string]any {
	values := map[string]any{}
	var walk func(path string, v any)
	walk = func(path string, v any) {
		switch v := v.(type) {
		case map[string]any:
			for key, inner := range v {
				walk(path+"."+key, inner)
			}
		case []any:
			for i, item := range v {
				walk(fmt.Sprintf("%s[%d]", path, i), item)
			}
		default:
			values[path] = v
		}
	}
	if o != nil {
		walk("spec", wanted(o)["spec"])
	}
	return values
}
