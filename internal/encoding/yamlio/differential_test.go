package yamlio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const generated = 10000

var seeds = []string{
	"a: 1\nb:\n- c: [d, {e: 'f'}]\n  g: |+\n    h\n\n", "a: >-\n  b\n  c\n\n   d\n", "a: b\n  c\n\n  d # e\n",
	`{"a": "\u00e9\/", "b": [1e3, null]}`, "a: &x {b: 1}\nc: {<<: *x, d: !!binary aGk=}\n", "a: \"b\n  c\\n\"\na: 010\n",
	"metadata:\n  annotations:\n    a: 010\n    b: [c]\n", "- - a\n  - 2001-01-02\n- ? b\n  : c\n", "a: ! 1\r\n",
	"a: 1\n--- # b\n{c: 1}{d: 2}\n...\n%YAML 1.1\n--- !!map\ne: 1",
}

// A reading is all that can be observed of a document.
type reading struct {
	Object      map[string]any
	Repeated    []Key
	Annotations map[string]string
}

// observe reads the bytes with the stock decoder.
func observe(t *testing.T, e Encoded) reading {
	t.Helper()
	encoded, _ := proto.Marshal(e.Object.Packed())
	decoded := &structpb.Struct{}
	if err := proto.Unmarshal(encoded, decoded); err != nil {
		t.Fatalf("the document doesn't decode: %v", err)
	}
	r := reading{Object: decoded.AsMap(), Repeated: e.Repeated, Annotations: map[string]string{}}
	for key, v := range e.Object.Get("metadata", "annotations").Fields() {
		if kind := v.Kind(); kind == object.Number || kind == object.Bool {
			r.Annotations[key] = e.Written(key)
		}
	}
	return r
}

// checkFastParse reports whether the fast path took the text.
func checkFastParse(t *testing.T, text string) bool {
	t.Helper()
	if text = tidy(text); text == "" {
		return false
	}
	var s scanner
	if err := s.scan(text, newBudget()); err != nil {
		return false
	}
	fast, err := s.build()
	if err != nil {
		return false
	}
	plain, err := parseWithLibrary(text, newBudget())
	if err != nil {
		t.Fatalf("the fast path reads %q, which the library refuses: %v", text, err)
	}
	if want, got := observe(t, plain.Encoded()), observe(t, fast.Encoded()); !reflect.DeepEqual(want, got) || !proto.Equal(plain.Object, fast.Object) {
		t.Fatalf("%q: -library +fast:\n%s", text, cmp.Diff(want, got))
	}
	checkPacking(t, text)
	checkPacking(t, "a: [b]\nmetadata:\n annotations:\n  "+strings.ReplaceAll(text, "\n", "\n  ")+"\nz: {y: 1}\n")
	return true
}

// checkPacking compares ParseEncoded with Parse.
func checkPacking(t *testing.T, text string) {
	t.Helper()
	plain, wantErr := Parse(text, newBudget())
	packed, err := ParseEncoded(text, newBudget())
	if fmt.Sprint(err) != fmt.Sprint(wantErr) {
		t.Fatalf("%q: ParseEncoded gives the error %v, and Parse %v", text, err, wantErr)
	}
	if want, got := observe(t, plain.Encoded()), observe(t, packed); !reflect.DeepEqual(want, got) {
		t.Fatalf("%q: -Parse +ParseEncoded:\n%s", text, cmp.Diff(want, got))
	}
}

// checkAgainstKubernetes compares Parse with the reader of kubectl. We refuse
// more than it does only where it ignores part of the text.
func checkAgainstKubernetes(t *testing.T, text string) {
	t.Helper()
	got, err := Parse(text, newBudget())
	text = tidy(text)
	if limit.Stops(err) || isJSON(text) || len(Split(text)) > 1 || checkMarkers(text) != nil {
		return
	}
	var want map[string]any
	raw, wantErr := kubeyaml.YAMLToJSON([]byte(text))
	if wantErr == nil {
		wantErr = json.Unmarshal(raw, &want)
	}
	problem, _ := errors.AsType[*Error](err)
	switch {
	case err != nil && (problem == nil || problem.Line < 1 || problem.Line > strings.Count(text, "\n")):
		t.Fatalf("%q: the error has no line of the text: %v", text, err)
	case err != nil && wantErr == nil && !hasIgnoredText(text):
		t.Fatalf("%q: Kubernetes reads %s, but got: %v", text, raw, err)
	case err == nil && wantErr != nil:
		t.Fatalf("%q: got no error, but Kubernetes gives: %v", text, wantErr)
	case err == nil && len(want)+len(got.Object.GetFields()) > 0 && !reflect.DeepEqual(want, got.Object.AsMap()) && !hasTypedRepeat(got):
		t.Fatalf("%q: -Kubernetes +got:\n%s", text, cmp.Diff(want, got.Object.AsMap()))
	}
}

func hasIgnoredText(text string) bool {
	_, problem, _ := problemLine(text, newBudget())
	return problem != "EOF" || strings.Contains(text, startMarker)
}

// hasTypedRepeat reports keys such as 1 and "1", of which Kubernetes keeps either.
func hasTypedRepeat(d Document) bool {
	return slices.ContainsFunc(d.Repeated, func(k Key) bool { return resolve(k.Name).kind != stringKind })
}

// checkDecode reports whether the fast path took the text.
func checkDecode(t *testing.T, text string) bool {
	t.Helper()
	var want any
	wantErr := yaml.Unmarshal([]byte(text), &want)
	check := func(path string, got any, err error) {
		t.Helper()
		if limit.Stops(err) || wantErr != nil && strings.Contains(wantErr.Error(), "excessive aliasing") {
			return
		}
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("%q: %s gives the error %v, and yaml.v3 %v", text, path, err, wantErr)
		}
		if err == nil && !reflect.DeepEqual(want, got) && fmt.Sprintf("%#v", want) != fmt.Sprintf("%#v", got) {
			t.Fatalf("%q: -yaml.v3 +%s:\n%s", text, path, cmp.Diff(want, got))
		}
	}
	got, err := Decode(text, newBudget())
	check("Decode", got, err)
	if _, err := decodeFast(text, newBudget()); err != nil {
		return false
	}
	got, err = decodeWithLibrary(text, newBudget())
	check("the plain path", got, err)
	return true
}

// checkFastEncode reports whether the fast path took the value.
func checkFastEncode(t *testing.T, v any) bool {
	t.Helper()
	got, ok := encodeFast(v, limit.NewBudget(context.Background()))
	if !ok {
		return false
	}
	if want, err := encodeWithLibrary(v); err != nil || got != want {
		t.Fatalf("%#v: got %q, but the library gives %q, %v", v, got, want, err)
	}
	return true
}

// checkMany also makes sure that the fast path doesn't pass by giving up.
func checkMany(t *testing.T, check func(*generator) bool) {
	t.Helper()
	g, taken := newGenerator(1), 0
	for range generated {
		if check(g) {
			taken++
		}
	}
	if taken < generated/5 {
		t.Errorf("the fast path took only %d of %d inputs", taken, generated)
	}
}

func TestFastParseMatchesLibrary(t *testing.T) {
	checkMany(t, func(g *generator) bool { return checkFastParse(t, g.document()) })
}

func TestParseMatchesKubernetes(t *testing.T) {
	g := newGenerator(2)
	for range generated {
		checkAgainstKubernetes(t, g.document())
	}
}

func TestDecodeMatchesLibrary(t *testing.T) {
	checkMany(t, func(g *generator) bool { return checkDecode(t, strings.TrimSuffix(g.document(), g.pick("", "\n"))) })
}

func TestFastEncodeMatchesLibrary(t *testing.T) {
	checkMany(t, func(g *generator) bool { return checkFastEncode(t, g.value(4)) })
}

func TestKeyOrderMatchesLibrary(t *testing.T) {
	checkMany(t, func(g *generator) bool {
		key := func() string {
			return g.pick("", "a", "1", "10", "0") + g.pick("", "0", "00", "1", "2", "9", "-", "_", "B", "b") + g.pick("", "0", "5", "a", ".")
		}
		return checkFastEncode(t, map[string]any{key(): 1, key(): 2})
	})
}

func addSeeds(f *testing.F) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
}

func FuzzParse(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		checkFastParse(t, text)
		if _, err := Parse(text, newBudget()); err != nil && !limit.Stops(err) {
			if problem, ok := errors.AsType[*Error](err); !ok || problem.Line < 1 || problem.Line > lineAt(text, len(text)) {
				t.Fatalf("%q: the error has no line of the text: %v", text, err)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := decodeFast(text, newBudget()); err == nil {
			checkDecode(t, text)
		} else if _, err := Decode(text, newBudget()); err != nil && !limit.Stops(err) {
			if _, ok := errors.AsType[*Error](err); !ok {
				t.Fatalf("%q: got an error of type %T: %v", text, err, err)
			}
		}
	})
}

func FuzzEncode(f *testing.F) {
	for i, word := range oddWords {
		f.Add(word, words[i])
	}
	f.Fuzz(func(t *testing.T, a, b string) {
		checkFastEncode(t, a)
		checkFastEncode(t, []any{a, map[string]any{"k": []any{b}, "l": a}})
		checkFastEncode(t, map[string]any{a: b, b: map[string]any{a: 1}})
	})
}
