package applied

import (
	"slices"
	"testing"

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
		// A freeze gives up Crossplane's hold on stringData.
		frozenSecret = `{apiVersion: v1, kind: Secret, data: {password: aHVudGVyMg==},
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
		"FrozenSecretBlanked":  {frozenSecret, `stringData: {password: ""}`, true},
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
