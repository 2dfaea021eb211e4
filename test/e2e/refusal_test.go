package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

const (
	refusalsNamespace  = "refusals"
	refusalsDefinition = "testdata/refusals/definition.yaml"
)

// TestDiffForetellsRefusals tries each kind of update that diff says the API server refuses, on both.
func TestDiffForetellsRefusals(t *testing.T) {
	t.Parallel()
	definitions, err := kube.Load(refusalsDefinition)
	cluster.Must(t, err)
	plane.Apply(t, append(definitions, kube.Ref("v1", "Namespace", "", refusalsNamespace))...)
	cluster.Eventually(t, func() error {
		_, err := plane.Client.List(t.Context(), schema.FromAPIVersionAndKind("refusals.example.org/v1", "Disk"), metav1.ListOptions{})
		return err
	})

	text, err := os.ReadFile("testdata/refusals/cases.yaml")
	cluster.Must(t, err)
	var cases map[string]struct {
		Object, Edit map[string]any
		Refused      bool
	}
	cluster.Must(t, yaml.Unmarshal(text, &cases))
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before := &kube.Object{Object: c.Object}
			before.SetName(name)
			if before.GetKind() != "ClusterRoleBinding" {
				before.SetNamespace(refusalsNamespace)
			}
			after := before.DeepCopy()
			mergePatch(after.Object, c.Edit)

			plane.Apply(t, before)
			if _, err := plane.Client.Apply(t.Context(), after); (err != nil) != c.Refused {
				t.Errorf("The API server says %v, want refused to be %t", err, c.Refused)
			}
			if refused, output := diffRefuses(t, before, after); refused != c.Refused {
				t.Errorf("Want refused to be %t, and diff says:\n%s", c.Refused, output)
			}
		})
	}
}

func mergePatch(o, patch map[string]any) {
	for key, v := range patch {
		inner, isMap := v.(map[string]any)
		into, wasMap := o[key].(map[string]any)
		switch {
		case v == nil:
			delete(o, key)
		case isMap && wasMap:
			mergePatch(into, inner)
		default:
			o[key] = v
		}
	}
}

// diffRefuses runs diff from a Composition that prints one object to one that prints the other.
func diffRefuses(t *testing.T, before, after *kube.Object) (refused bool, output string) {
	t.Helper()
	definition, err := filepath.Abs(refusalsDefinition)
	cluster.Must(t, err)
	// It exits with 1 on a refusal, and gives no JSON on any other error.
	output, runErr := plane.Run(t.Context(), *commands, "diff", folderComposing(t, before), folderComposing(t, after), "--schemas", definition, "--output", "json")
	type finding struct {
		Severity string `json:"severity"`
		Message  string `json:"message"`
	}
	var diff struct {
		Findings []finding `json:"findings"`
	}
	if err := json.Unmarshal([]byte(output), &diff); err != nil {
		t.Fatal(runErr, err)
	}
	refused = slices.ContainsFunc(diff.Findings, func(f finding) bool { return f.Severity == "error" && strings.Contains(f.Message, "refuse") })
	if refused != (runErr != nil) {
		t.Errorf("A refusal, and nothing else here, must fail the run: %v", runErr)
	}
	return refused, output
}

func folderComposing(t *testing.T, o *kube.Object) string {
	t.Helper()
	o = o.DeepCopy()
	o.SetAnnotations(map[string]string{"gotemplating.fn.crossplane.io/composition-resource-name": "it"})
	template, err := json.Marshal(o.Object)
	cluster.Must(t, err)
	files := `{apiVersion: example.org/v1, kind: App, metadata: {name: demo, namespace: ` + refusalsNamespace + `}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  pipeline:
  - step: render
    functionRef: {name: function-sync-waves}
    input:
      source: Inline
      autoReady: true
      inline:
        template: |
          ` + string(template) + "\n"
	folder := t.TempDir()
	cluster.Must(t, os.WriteFile(filepath.Join(folder, "all.yaml"), []byte(files), 0o600))
	return folder
}
