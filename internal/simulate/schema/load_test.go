package schema_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

const sized = "{type: object, properties: {size: {type: integer}}}"

func crd(kind, openAPI string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things}
spec:
  group: schema.example.org
  names:
    kind: ` + kind + `
  versions:
  - name: v1
    schema:
      openAPIV3Schema: ` + openAPI + "\n"
}

func folder(tb testing.TB, files map[string]string) string {
	tb.Helper()
	dir := tb.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			tb.Fatal(err)
		}
	}
	return dir
}

func TestLoadReadsEveryLayout(t *testing.T) {
	thing, other := crd("Thing", sized), crd("Other", "{type: object}")
	item := func(indent, text string) string {
		return indent + "- " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  "+indent) + "\n"
	}
	asJSON := func(text string) string {
		encoded, err := json.Marshal(parse(t, text))
		if err != nil {
			t.Fatal(err)
		}
		return string(encoded)
	}
	for name, text := range map[string]string{
		"deep/in/folders.yml": thing,
		"stream.yaml":         "---\n" + other + "---\nkind: ConfigMap\n---\n" + thing,
		"windows.yaml":        "\uFEFF" + strings.ReplaceAll(other+"---\n"+thing, "\n", "\r\n"),
		"quoted.yaml":         crd(`"Thing" # a comment`, sized),
		"next-line.yaml":      crd("# a comment\n      &name Thing", sized),
		"alias.yaml":          "name: &name Thing\n" + crd("*name", sized),
		"folded.yaml":         crd(">-\n      Thing", sized),
		"managed.yaml":        strings.NewReplacer("k8s.io/v1", "crossplane.io/v1alpha1", "Custom", "Managed").Replace(thing),
		"list.yaml":           "apiVersion: v1\nitems:\n" + item("", other) + item("", thing) + "kind: List\n",
		"indented-list.yaml":  "kind: List\nitems:\n" + item("  ", thing) + "\n# a comment\n" + item("  ", other),
		"one.json":            asJSON(thing),
		"list.json":           `{"kind": "List", "metadata": {}, "items": [` + asJSON(other) + ",\n " + asJSON(thing) + "]}",
	} {
		dir := folder(t, map[string]string{name: text, "README.md": "\x00", ".git/a.yaml": "\x00", "chart.yaml": "{{ a }}: ["})
		for _, path := range []string{dir, filepath.Join(dir, name)} {
			set, _, err := project.ReadSchemas(path)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			if s, err := set.Find(apiVersion, "Thing"); s.TypeAt("size") != schema.Integer {
				t.Errorf("%s: want the schema of Thing, got the error %v", name, err)
			}
			if s, err := set.Find("other.example.org/v1", "Thing"); s != nil || err != nil {
				t.Errorf("%s: want nothing for another group, got %v and %v", name, s, err)
			}
		}
	}
}

func TestOnlyWhatIsNeededIsParsed(t *testing.T) {
	dir := folder(t, map[string]string{
		"a.yaml": crd("Thing", sized) + "---\n" + crd("Broken", "a: b"),
		"b.yaml": crd("Odd", "{type: object, required: yes}"),
	})
	set, _, err := project.ReadSchemas(dir)
	if err != nil {
		t.Fatal(err)
	}
	if s, err := set.Find(apiVersion, "Thing"); s == nil {
		t.Errorf("want the schema of Thing, got the error %v", err)
	}
	for kind, want := range map[string]message.Place{
		"Broken": {File: filepath.Join(dir, "a.yaml"), Line: 23},
		"Odd":    {File: filepath.Join(dir, "b.yaml"), Line: 1},
	} {
		_, err := set.Find(apiVersion, kind)
		if problem, _ := errors.AsType[message.Problem](err); problem.Place != want {
			t.Errorf("%s: want a problem at %s, got %v", kind, want, err)
		}
	}
}

func TestLoadRefusesBadPaths(t *testing.T) {
	dir := folder(t, map[string]string{"none/a.yaml": "kind: ConfigMap", "binary/a.yaml": "\x00"})
	for name, want := range map[string]string{"none": "holds no CRD and no XRD", "binary": "a.yaml: it is a binary file", "absent": "cannot read"} {
		if _, _, err := project.ReadSchemas(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want an error with %q, got %v", name, want, err)
		}
	}
}

func TestVersionThatIsNotServed(t *testing.T) {
	set, _, err := project.ReadSchemas(fixtures + "definitions.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, version := range []string{"schema.example.org/v0", "schema.example.org/v2"} {
		_, err := set.Find(version, "Server")
		if _, ok := errors.AsType[*schema.NotServedError](err); !ok || err.Error() != "Server isn't served as "+version+", only as "+apiVersion {
			t.Errorf("%s: want a NotServedError, got %v", version, err)
		}
	}
}

func TestAddedDefinitionCountsFirst(t *testing.T) {
	set, _, err := project.ReadSchemas(folder(t, map[string]string{"a.yaml": crd("Thing", "{type: object}")}))
	if err != nil {
		t.Fatal(err)
	}
	before, _ := set.Find(apiVersion, "Thing")
	set.Add(parse(t, crd("Thing", sized)), message.Place{})
	if after, _ := set.Find(apiVersion, "Thing"); before.TypeAt("size") != schema.Any || after.TypeAt("size") != schema.Integer {
		t.Errorf("want a size only after Add, got %q and %q", before.TypeAt("size"), after.TypeAt("size"))
	}
}

// BenchmarkLargeProvider loads 1,500 CRDs of 100 MB in all, and checks an object of each of ten kinds.
func BenchmarkLargeProvider(b *testing.B) {
	var openAPI strings.Builder
	line := func(depth int, text string) { openAPI.WriteString("\n" + strings.Repeat("  ", depth+4) + text) }
	line(0, "type: object")
	line(0, "x-kubernetes-validations: [{rule: has(self.field0)}, {rule: has(self.field1)}]")
	line(0, "properties:")
	for i := range 282 {
		line(1, fmt.Sprintf("field%d:", i))
		line(2, "description: |-")
		line(3, "The kind of thing that this field holds, and the resource group that it belongs to.")
		line(3, "Changing this forces a new resource to be created.")
		line(2, "type: string")
	}
	files, size := map[string]string{}, 0
	for i := range 1500 {
		text := crd(fmt.Sprint("Kind", i), openAPI.String())
		files[fmt.Sprint(i, ".yaml")], size = text, size+len(text)
	}
	dir := folder(b, files)
	for b.Loop() {
		set, _, err := project.ReadSchemas(dir)
		if err != nil {
			b.Fatal(err)
		}
		for i := range 10 {
			s, err := set.Find(apiVersion, fmt.Sprint("Kind", i*150))
			if findings := s.CheckApplied(b.Context(), kube.Object{"field0": "a"}, nil); len(findings) != 1 {
				b.Fatalf("want one finding, got %v and the error %v", findings, err)
			}
		}
	}
	b.ReportMetric(float64(size)/1e6, "MB")
}

// The API server would refuse these definitions, but a user may give us anything.
func TestMalformedSchemas(t *testing.T) {
	object := parse(t, "{metadata: {name: a}, spec: {a: [{b: 1}, {b: 1}, c], d: text, e: {f: null}}}")
	for spec, want := range map[string]string{
		"{type: object, properties: [a]}":                    "is invalid",
		"{type: object, properties: {a: {items: [{}, {}]}}}": "is invalid",
		"{$ref: other}": "is invalid",
		"{type: object, properties: {d: {type: string, pattern: (}}}": "spec.d must match (",
		"{type: thing}": "spec must be a thing",
		"{type: object, properties: {a: {type: array}}}":                                                                           "spec.d isn't in the schema",
		"{type: object, additionalProperties: false}":                                                                              "spec.e isn't in the schema",
		"{x-kubernetes-validations: [{rule: 'false'}]}":                                                                            "spec.a isn't in the schema",
		"{type: object, x-kubernetes-validations: [{rule: '('}, {}]}":                                                              "spec.a isn't in the schema",
		"{type: object, properties: {a: {type: array, x-kubernetes-list-type: map, x-kubernetes-validations: [{rule: 'false'}]}}}": "spec.d isn't in the schema",
	} {
		definition := crd("Thing", "{type: object, properties: {spec: "+spec+"}}")
		xrd := strings.NewReplacer("k8s.io/v1", "crossplane.io/v2", "Custom", "Composite").Replace(definition)
		for _, text := range []string{definition, xrd} {
			var set schema.Set
			set.Add(parse(t, text), message.Place{})
			s, err := set.Find(apiVersion, "Thing")
			if is := s.TypeAt("spec", "a", "[0]", "b"); is != schema.Any {
				t.Errorf("%s: want no type for an undeclared field, got %q", spec, is)
			}
			got := fmt.Sprint(err, sentences(s.CheckApplied(t.Context(), object, nil)))
			// Crossplane replaces some of these faults, so of an XRD we only ask that something is said.
			if text == definition && !strings.Contains(got, want) || got == "<nil>" {
				t.Errorf("%s: want %q, got %q", spec, want, got)
			}
		}
	}
}

func TestTheRulesOfAnObjectShareOneBudget(t *testing.T) {
	costly := `{rule: "self.all(a, !a.contains(a + a))"}, `
	openAPI := "{type: object, properties: {spec: {type: array, items: {type: string}, x-kubernetes-validations: [" + strings.Repeat(costly, 20) + "]}}}"
	set, _, err := project.ReadSchemas(folder(t, map[string]string{"thing.yaml": crd("Thing", openAPI)}))
	if err != nil {
		t.Fatal(err)
	}
	s, err := set.Find(apiVersion, "Thing")
	if err != nil {
		t.Fatal(err)
	}
	for length, want := range map[int]int{100: 0, 6000: 1} {
		findings := s.CheckApplied(t.Context(), kube.Object{"spec": []any{strings.Repeat("x", length)}}, nil)
		if len(findings) != want || strings.Count(sentences(findings), "cost more than the API server allows") != want {
			t.Errorf("a text of %d: got %q, want %d findings of too high a cost", length, sentences(findings), want)
		}
	}
}
