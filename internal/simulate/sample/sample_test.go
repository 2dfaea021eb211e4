package sample

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

func parse(t *testing.T, text string) (o kube.Object) {
	t.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = kjson.UnmarshalCaseSensitivePreserveInts(encoded, &o)
	}
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// Each schema is that of the items of a list of two, which must be valid and must differ.
func TestLeastIsValid(t *testing.T) {
	schemas := []string{
		`{type: string}`, `{type: string, minLength: 20}`, `{type: string, maxLength: 3}`, `{type: string, enum: [a, b]}`,
		`{type: string, pattern: '^[a-z]{2}-[a-z]+-\d$'}`, `{type: string, pattern: '^\d{12}$'}`, `{type: string, pattern: '^(small|large)$'}`,
		`{type: string, pattern: '^[A-Z]+$', minLength: 5}`, `{type: string, pattern: '^arn:aws:iam::\d+:role/.+$'}`,
		`{type: integer, minimum: 100, maximum: 200}`, `{type: integer, minimum: 5, exclusiveMinimum: true}`, `{type: number, minimum: 2.5}`,
		`{type: object, required: [a], properties: {a: {type: string}, b: {type: string}}}`,
		`{type: object, oneOf: [{required: [a]}, {required: [b]}], properties: {a: {type: string}, b: {type: string}}}`,
		`{type: object, minProperties: 1, additionalProperties: {type: string}}`,
	}
	for format := range formats {
		schemas = append(schemas, `{type: string, format: `+format+`}`)
	}
	for _, item := range schemas {
		text := `{type: object, required: [x], properties: {x: {type: array, minItems: 2, uniqueItems: true, items: ` + item + `}}}`
		var s spec.Schema
		if err := yaml.Unmarshal([]byte(text), &s); err != nil {
			t.Fatal(err)
		}
		least := Least(parse(t, text))
		if err := validate.AgainstSchema(&s, map[string]any(least), strfmt.Default); err != nil {
			t.Errorf("%s: %v: %v", item, least, err)
		}
	}
}

func TestVariationsChangeOneThingThatMatters(t *testing.T) {
	schema := parse(t, `{type: object, required: [tier], properties: {
		tier: {type: string, enum: [a, b]}, note: {type: string}, ignored: {type: boolean},
		backup: {type: object, properties: {enabled: {type: boolean}}}, zones: {type: array, items: {type: string}}}}`)
	base := parse(t, `{tier: a, note: x}`)
	matters := func(name string) bool { return name != "ignored" }
	var want []kube.Object
	for _, text := range []string{
		`{tier: a, note: x, backup: {}}`, `{tier: a, note: x, backup: {enabled: false}}`, `{tier: a, note: x, backup: {enabled: true}}`,
		`{tier: a}`, `{tier: b, note: x}`,
		`{tier: a, note: x, zones: []}`, `{tier: a, note: x, zones: [example]}`, `{tier: a, note: x, zones: [example, example2]}`,
	} {
		want = append(want, parse(t, text))
	}
	if diff := cmp.Diff(want, Variations(schema, base, matters)); diff != "" {
		t.Errorf("Variations: -want +got:\n%s", diff)
	}
	if diff := cmp.Diff(parse(t, `{tier: a, note: x, backup: {enabled: true}, zones: [example]}`), Fullest(schema, base, matters)); diff != "" {
		t.Errorf("Fullest: -want +got:\n%s", diff)
	}
	if len(base) != 2 {
		t.Errorf("the object has changed to %v", base)
	}
}
