package project

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

func writeExport(t *testing.T, text []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "live.yaml")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func largeExport() (list kube.Object, items []kube.Object) {
	const padding = 4096
	for i := range 2 * largeList / padding {
		items = append(items, kube.Object{
			"apiVersion": "example.org/v1", "kind": "Thing",
			"metadata": map[string]any{"name": fmt.Sprint("thing-", i), "managedFields": []any{map[string]any{"manager": "provider"}}},
			"status":   map[string]any{"script": "- a\n\nitems:\n- b\n", "padding": strings.Repeat("x", padding)},
		})
	}
	return kube.Object{"apiVersion": "v1", "kind": "List", "items": items, "metadata": map[string]any{"resourceVersion": ""}}, items
}

func TestALargeListIsReadItemByItem(t *testing.T) {
	list, want := largeExport()
	asYAML, errYAML := yaml.Marshal(list)
	asJSON, errJSON := json.MarshalIndent(list, "", "    ")
	if errYAML != nil || errJSON != nil {
		t.Fatal(errYAML, errJSON)
	}
	for name, text := range map[string][]byte{
		"YAML": asYAML, "JSON": asJSON, "Windows": []byte("\ufeff" + strings.ReplaceAll(string(asYAML), "\n", "\r\n")),
	} {
		t.Run(name, func(t *testing.T) {
			documents, err := readExport(writeExport(t, text))
			if err != nil {
				t.Fatal(err)
			}
			var got []kube.Object
			for _, d := range documents {
				got = append(got, d.Document().Object)
			}
			if !cmp.Equal(want, got) {
				t.Fatalf("got %d objects that differ from the %d that were written", len(got), len(want))
			}
			if first, second := documents[0], documents[1]; first.document.Object != nil || first.Place().Line >= second.Place().Line {
				t.Errorf("want nothing decoded, and a line for each item: got %v and %v", first.Place(), second.Place())
			}
		})
	}
}

func TestAFaultInALargeListHasItsLine(t *testing.T) {
	list, _ := largeExport()
	text, err := yaml.Marshal(list)
	if err != nil {
		t.Fatal(err)
	}
	before, after, _ := strings.Cut(string(text), "    name: thing-300\n")
	_, err = readExport(writeExport(t, []byte(before+"    name: a: b\n"+after)))
	if want := fmt.Sprintf("live.yaml:%d: invalid YAML", strings.Count(before, "\n")+1); !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
