package applied

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

func parse(t *testing.T, text string) map[string]any {
	t.Helper()
	var obj map[string]any
	if err := yaml.Unmarshal([]byte(text), &obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

func TestChangesThatLoseSomething(t *testing.T) {
	const (
		recorded = `
metadata:
  name: app
  generateName: demo-
  labels: {crossplane.io/composite: demo, team: blue, added: later}
  annotations: {crossplane.io/composition-resource-name: app, gotemplating.fn.crossplane.io/depends-on: db}
  ownerReferences: [{uid: "1", controller: true}]
  managedFields:
    - manager: apiextensions.crossplane.io/composed/1
      operation: Apply
      fieldsV1:
        f:metadata:
          f:generateName: {}
          f:labels: {"f:crossplane.io/composite": {}, "f:team": {}}
          f:annotations: {}
          f:ownerReferences: {}
        f:spec: {"f:id": {}}
spec: {id: db-1, late: true}`
		restored = `{metadata: {managedFields: [{manager: restore}]}, spec: {id: db-1, late: true}}`
		secret   = `{apiVersion: v1, kind: Secret, data: {password: aHVudGVyMg==}}`
		// Keeping it gives up Crossplane's hold on stringData.
		keptSecret = `{apiVersion: v1, kind: Secret, data: {password: aHVudGVyMg==},
			metadata: {managedFields: [{manager: apiextensions.crossplane.io/composed/1, operation: Apply, fieldsV1: {}}]}}`
	)
	cases := map[string]struct {
		observed, next string
		want           bool
	}{
		"ChangesAndAdds":       {`spec: {a: x, n: 1, up: true}`, `spec: {a: z, n: 0, up: false, b: ""}`, false},
		"Drops":                {`spec: {a: {b: x, c: x}}`, `spec: {a: {b: x}}`, true},
		"DropsFalse":           {`spec: {a: false}`, `spec: {}`, true},
		"DropsEmptyMap":        {`spec: {emptyDir: {}}`, `spec: {}`, true},
		"DropsEmptyText":       {`spec: {a: ""}`, `spec: {}`, false},
		"FillsEmptyText":       {`spec: {a: ""}`, `spec: {a: x}`, false},
		"EmptiesText":          {`spec: {a: x}`, `spec: {a: ""}`, true},
		"NullsNumber":          {`spec: {a: 0}`, `spec: {a: null}`, true},
		"EmptiesMap":           {`spec: {a: {b: x}}`, `spec: {a: {}}`, true},
		"EmptiesList":          {`spec: {a: [x]}`, `spec: {a: []}`, true},
		"ShortensList":         {`spec: {a: [x, z]}`, `spec: {a: [x]}`, true},
		"ReplacesItem":         {`spec: {a: [x, {name: x}]}`, `spec: {a: [z, {name: z}]}`, false},
		"InsertsNamedItem":     {`env: [{name: A, value: x}]`, `env: [{name: B, valueFrom: {}}, {name: A, value: x}]`, false},
		"EmptiesNamedItem":     {`env: [{name: A, value: x}]`, `env: [{name: B, value: x}, {name: A, value: ""}]`, true},
		"PrintsNoValue":        {`spec: {url: "https://db"}`, `spec: {url: "https://<no value>"}`, true},
		"FormatsNil":           {`spec: {url: "db/x"}`, `spec: {url: "%!s(<nil>)/x"}`, true},
		"AlwaysHadNoValue":     {`spec: {url: "<no value>/a"}`, `spec: {url: "<no value>/b"}`, false},
		"LeavesOutStatus":      {`{spec: {a: x}, status: {b: x}}`, `spec: {a: x}`, false},
		"UnknownLabel":         {`metadata: {name: a, labels: {b: x}}`, `{}`, false},
		"EmptiesAnyLabel":      {`metadata: {labels: {b: x}}`, `metadata: {labels: {b: ""}}`, true},
		"WhatOthersAdded":      {recorded, `{metadata: {labels: {team: red}}, spec: {id: db-2}}`, false},
		"DropsAppliedLabel":    {recorded, `spec: {id: db-1}`, true},
		"RestoredLeftOut":      {restored, `{}`, false},
		"RestoredOverwrites":   {restored, `spec: {id: ""}`, true},
		"SecretRewritten":      {secret, `stringData: {password: other}`, false},
		"SecretDropped":        {secret, `stringData: {user: root}`, true},
		"SecretEncodesNoValue": {secret, `data: {password: PG5vIHZhbHVlPg==}`, true},
		"KeptSecretBlanked":    {keptSecret, `stringData: {password: ""}`, true},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			changes := Changes(view(parse(t, tc.observed)), view(parse(t, tc.next)))
			if got := slices.ContainsFunc(changes, func(c Change) bool { return c.Loses && !c.Unseen }); got != tc.want {
				t.Errorf("some change loses something: got %v, want %v", got, tc.want)
			}
		})
	}
}

// describe writes a change as its path after + for an addition, - for a removal and ~ for any other.
func describe(c Change) string {
	text := "~" + c.Path.String()
	if c.Adds {
		text = "+" + text[1:]
	} else if c.Removes {
		text = "-" + text[1:]
	}
	if c.Blanks {
		text += " (blanks)"
	}
	if c.Unseen {
		text += " (unseen)"
	}
	return text
}

// partlyApplied has fields of Crossplane's, and fields and items that others have added.
const partlyApplied = `
metadata:
  managedFields:
    - manager: apiextensions.crossplane.io/composed/1
      operation: Apply
      fieldsV1: {"f:spec": {"f:size": {}, "f:env": {'k:{"name":"A"}': {".": {}, "f:name": {}, "f:value": {}}}}}
spec: {size: big, late: true, env: [{name: A, value: x}, {name: INJECTED, value: y}]}`

// filledByOthers has a list that Crossplane applied empty.
const filledByOthers = `
metadata:
  managedFields:
    - {manager: apiextensions.crossplane.io/composed/1, operation: Apply, fieldsV1: {"f:env": {}}}
    - {manager: injector, operation: Update, fieldsV1: {"f:env": {'k:{"name":"INJECTED"}': {".": {}, "f:name": {}}}}}
env: [{name: INJECTED}]`

func TestChanges(t *testing.T) {
	cases := map[string]struct {
		observed, next string
		want           []string
	}{
		"nothing":               {`spec: {a: x, l: [1, 2]}`, `spec: {l: [1, 2], a: x}`, nil},
		"maps go by key":        {`spec: {c: x, b: {d: 1, e: 2}}`, `spec: {a: x, b: {d: 1, e: 3}}`, []string{"+spec.a", "~spec.b.e", "-spec.c"}},
		"a new map goes by key": {`spec: {}`, `spec: {tags: {a: x, b: z}}`, []string{"+spec.tags.a", "+spec.tags.b"}},
		"a removed map is one":  {`spec: {tags: {a: x, b: z}}`, `spec: {}`, []string{"-spec.tags"}},
		"another type":          {`spec: {a: {b: x}}`, `spec: {a: x}`, []string{"~spec.a"}},
		"a key with a dot":      {`metadata: {labels: {a.b/c: x}}`, `metadata: {labels: {a.b/c: z}}`, []string{"~metadata.labels[a.b/c]"}},

		"lists go by name": {
			`env: [{name: A, value: x}, {name: B}, {name: C}]`, `env: [{name: D}, {name: A, value: z}, {name: C}]`,
			[]string{"+env[D]", "~env[A].value", "-env[B]"},
		},
		"a list with no names is one":     {`spec: {l: [a, b]}`, `spec: {l: [a, c]}`, []string{"~spec.l"}},
		"a list with a name twice is one": {`env: [{name: A}, {name: A, value: x}]`, `env: [{name: A}, {name: A, value: z}]`, []string{"~env"}},
		"a reordered list is one":         {`env: [{name: A}, {name: B}]`, `env: [{name: B}, {name: A}]`, []string{"~env"}},

		"what others added stays":  {partlyApplied, `spec: {size: big, env: [{name: A, value: x}]}`, nil},
		"only ours can be removed": {partlyApplied, `spec: {env: [{name: A}]}`, []string{"-spec.env[A].value", "-spec.size"}},
		"theirs can be changed":    {partlyApplied, `spec: {size: big, late: false, env: [{name: A, value: x}]}`, []string{"~spec.late"}},

		"an empty list that others have filled": {filledByOthers, `env: []`, nil},
		"an item beside theirs":                 {filledByOthers, `env: [{name: A}]`, []string{"~env"}},

		"an empty value that the API server left out": {`spec: {}`, `spec: {a: "", l: [], n: null}`, nil},
		"an empty map may mean something":             {`spec: {}`, `spec: {emptyDir: {}}`, []string{"+spec.emptyDir"}},

		"another version": {`{apiVersion: a.org/v1, kind: A}`, `{apiVersion: a.org/v2, kind: A}`, nil},
		"another type of object": {
			`{apiVersion: a.org/v1, kind: A}`, `{apiVersion: b.org/v1, kind: B}`, []string{"~apiVersion", "~kind"},
		},
		"another name": {`metadata: {name: a}`, `metadata: {name: b}`, []string{"~metadata.name (unseen)"}},
		"our annotations": {
			`metadata: {annotations: {gotemplating.fn.crossplane.io/memo: a, gotemplating.fn.crossplane.io/sync-wave: "1"}}`,
			`metadata: {annotations: {gotemplating.fn.crossplane.io/memo: b, gotemplating.fn.crossplane.io/sync-wave: "2"}}`,
			[]string{"~metadata.annotations[gotemplating.fn.crossplane.io/sync-wave] (unseen)"},
		},

		"no value over a value":  {`spec: {a: x}`, `spec: {a: <no value>}`, []string{"~spec.a (blanks)"}},
		"no value over no value": {`spec: {}`, `spec: {a: <no value>}`, []string{"+spec.a"}},
		"an erased external name": {
			`metadata: {annotations: {crossplane.io/external-name: db-1}}`, `metadata: {annotations: {crossplane.io/external-name: ""}}`,
			[]string{"~metadata.annotations[crossplane.io/external-name] (blanks)"},
		},
		"a Secret's stringData is stored as data": {
			`{apiVersion: v1, kind: Secret, data: {a: eA==, b: eA==}}`, `stringData: {a: x, b: z}`, []string{"~stringData.b"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, c := range Changes(view(parse(t, tc.observed)), view(parse(t, tc.next))) {
				got = append(got, describe(c))
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
