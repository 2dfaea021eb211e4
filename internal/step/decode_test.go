package step

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
)

func jsonNames(of reflect.Type) []string {
	var names []string
	for field := range of.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		} else {
			names = append(names, jsonNames(field.Type)...)
		}
	}
	slices.Sort(names)
	return names
}

func TestKnownFieldsAreThoseOfTheType(t *testing.T) {
	for of, known := range map[reflect.Type][]string{
		reflect.TypeFor[v1beta1.GoTemplate]():     inputFields,
		reflect.TypeFor[v1beta1.TemplateSource](): sourceFields,
		reflect.TypeFor[v1beta1.Inline]():         inlineFields,
		reflect.TypeFor[v1beta1.FileSystem]():     fileSystemFields,
		reflect.TypeFor[v1beta1.Environment]():    environmentFields,
		reflect.TypeFor[v1beta1.Delims]():         delimsFields,
		reflect.TypeFor[v1beta1.Waves]():          wavesFields,
		reflect.TypeFor[v1beta1.ReadinessRule]():  readinessFields,
	} {
		if diff := cmp.Diff(jsonNames(of), slices.Sorted(slices.Values(known))); diff != "" {
			t.Errorf("%s: -type +known:\n%s", of, diff)
		}
	}
}

func TestDecodeInputAgreesWithJSON(t *testing.T) {
	cases := map[string]string{
		"nothing": "{}",
		"nulls":   "{source: null, inline: null, options: null, waves: null, delims: {left: null}}",
		"empty":   "{options: [], inline: {options: []}, delims: {left: '', right: ''}}",
		"everything": `{source: Inline, inline: {template: a, templates: [b, null], options: [c]}, fileSystem: {dirPath: d},
			environment: {key: e}, libraries: [{source: Environment, environment: {key: f}}], delims: {left: g, right: h},
			options: [i], ttl: j, autoReady: true, onOutage: Follow, waves: {infer: true, updates: Ordered, deletion: Reverse, grace: k, timeout: l},
			renamed: {m: o}, readiness: [{apiVersion: p, kind: q, readyWhen: r, failedWhen: s}]}`,
	}
	for name, text := range cases {
		t.Run(name, func(t *testing.T) {
			input := ft.Request(t, "", "input: "+strings.ReplaceAll(text, "\t", " ")).GetInput()
			encoded, err := input.MarshalJSON()
			if err != nil {
				t.Fatal(err)
			}
			want := &v1beta1.GoTemplate{OnOutage: v1beta1.OnOutageKeep} // That is its default.
			if err := json.Unmarshal(encoded, want); err != nil {
				t.Fatal(err)
			}
			got, err := decodeInput(object.Of(input))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("-JSON +ours:\n%s", diff)
			}
		})
	}
}
