package applied

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/structured-merge-diff/v6/typed"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
)

type fixture struct{ Observed, Want map[string]any }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fixtures(tb testing.TB) map[string]fixture {
	tb.Helper()
	var all map[string]fixture
	if err := yaml.Unmarshal(must(os.ReadFile("testdata/extract.yaml")), &all); err != nil {
		tb.Fatal(err)
	}
	return all
}

func view(obj map[string]any) object.View { return object.Of(must(structpb.NewStruct(obj))) }

func TestExtract(t *testing.T) {
	for name, f := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(view(f.Want).Any(), object.Of(Extract(view(f.Observed))).Any()); diff != "" {
				t.Errorf("Extract: -want, +got:\n%s", diff)
			}
		})
	}
}

const schema = `types:
- name: node
  map:
    fields:
    - {name: name, type: {scalar: string}}
    - {name: port, type: {scalar: numeric}}
    - {name: ours, type: {scalar: string}}
    - {name: theirs, type: {scalar: string}}
    - {name: child, type: {namedType: node}}
    - {name: selector, type: {map: {elementType: {scalar: string}, elementRelationship: atomic}}}
    - {name: args, type: {list: {elementType: {scalar: string}, elementRelationship: atomic}}}
    - {name: set, type: {list: {elementType: {scalar: string}, elementRelationship: associative}}}
    - {name: items, type: {list: {elementType: {namedType: node}, elementRelationship: associative, keys: [name, port]}}}
`

// randomNode returns what a manager applies. Two managers share maps and keyed
// items, and never set one field to different values.
func randomNode(r *rand.Rand, manager string, depth int) map[string]any {
	choices := map[string]func() any{
		manager: func() any { return `a "<b>" é` },
		"set":   func() any { return []any{"shared", manager + " <&>"} },
	}
	if manager == "ours" {
		choices["selector"] = func() any { return map[string]any{"a": "b"} }
		choices["args"] = func() any { return []any{"x", "x"} }
	}
	if depth > 0 {
		choices["child"] = func() any { return randomNode(r, manager, depth-1) }
		choices["items"] = func() any {
			items := []any{}
			for port := r.IntN(2); port < 3; port += 1 + r.IntN(2) {
				item := randomNode(r, manager, depth-1)
				item["name"], item["port"] = `"é"`, port*1_000_000
				items = append(items, item)
			}
			return items
		}
	}
	node := map[string]any{}
	for _, name := range []string{manager, "set", "selector", "args", "child", "items"} {
		if choose := choices[name]; choose != nil && r.IntN(2) == 0 {
			node[name] = choose()
		}
	}
	return node
}

// The library is the one that the API server merges and records with.
func TestExtractUndoesMerge(t *testing.T) {
	node := must(typed.NewParser(schema)).Type("node")
	entry := func(manager string, doc *typed.TypedValue) any {
		return map[string]any{"manager": manager, "operation": "Apply", "fieldsV1": json.RawMessage(must(must(doc.ToFieldSet()).ToJSON()))}
	}
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		want := randomNode(r, "ours", 3)
		ours, theirs := must(node.FromUnstructured(want)), must(node.FromUnstructured(randomNode(r, "theirs", 3)))
		live := map[string]any{"metadata": map[string]any{"managedFields": []any{entry(composedManager+"/1", ours), entry("provider", theirs)}}}
		merged, _ := must(theirs.Merge(ours)).AsValue().Unstructured().(map[string]any)
		maps.Copy(live, merged)
		observed := &structpb.Struct{}
		if err := protojson.Unmarshal(must(json.Marshal(live)), observed); err != nil {
			t.Fatal(err)
		}
		want["metadata"] = map[string]any{}
		if diff := cmp.Diff(view(want).Any(), object.Of(Extract(object.Of(observed))).Any()); diff != "" {
			t.Fatalf("seed %d: -applied, +extracted:\n%s", seed, diff)
		}
	}
}

func FuzzExtract(f *testing.F) {
	for _, fixture := range fixtures(f) {
		f.Add(must(json.Marshal(fixture.Observed)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		observed := &structpb.Struct{}
		if protojson.Unmarshal(text, observed) != nil {
			return
		}
		obj := object.Of(observed)
		got := Extract(obj)
		if diff := cmp.Diff(got, Extract(object.Of(observed)), protocmp.Transform()); diff != "" {
			t.Errorf("two calls differ:\n%s", diff)
		}
		if WouldChange(obj, object.Of(got)) {
			t.Error("the kept form would change a field")
		}
		doc := object.Of(got)
		if doc.Get("metadata", "managedFields").Exists() {
			t.Error("managedFields is emitted")
		}
		for name, value := range doc.Fields() {
			if name != "metadata" && !isPart(value, obj.Get(name)) {
				t.Errorf("%s holds something that the object doesn't", name)
			}
		}
	})
}

func isPart(part, whole object.View) bool {
	for name, value := range part.Fields() {
		if !isPart(value, whole.Get(name)) {
			return false
		}
	}
	rest := slices.Collect(whole.Items())
	for item := range part.Items() {
		i := slices.IndexFunc(rest, func(candidate object.View) bool { return isPart(item, candidate) })
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return part.Kind() == whole.Kind() && (part.Kind() == object.Map || part.Kind() == object.List || part.Any() == whole.Any())
}

func BenchmarkExtract(b *testing.B) {
	for _, size := range []int{10, 100, 1000} {
		owned, items := map[string]any{}, []any{}
		for i := range size {
			owned[fmt.Sprintf(`k:{"name":"%d"}`, i)] = map[string]any{"f:name": map[string]any{}}
			items = append(items, map[string]any{"name": strconv.Itoa(i), "late": true})
		}
		entry := map[string]any{"manager": composedManager, "operation": "Apply", "fieldsV1": map[string]any{"f:items": owned}}
		obj := view(map[string]any{"metadata": map[string]any{"managedFields": []any{entry}}, "items": items})
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				Extract(obj)
			}
		})
	}
}
