package function_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/function"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
)

func TestPublicLeavesOutWhatIsMadeFromASecret(t *testing.T) {
	const mark = function.SecretMark
	type fields = map[string]any
	const observed = `observed: {resources: {db: {resource: {spec: {pin: "0123", items: [{v: a}, {v: b}]}}}}}`
	secrets := [][]string{
		{"observed", "resources", "db", "resource", "spec", "pin"},
		{"observed", "resources", "db", "resource", "spec", "items", "[1]", "v"},
	}
	for name, c := range map[string]struct {
		spec string
		want fields
	}{
		"Number":     {spec: "{pin: {{ $db.pin }}, size: small}", want: fields{"pin": mark, "size": "small"}},
		"PartOfText": {spec: `{url: "app:{{ $db.pin }}@db"}`, want: fields{"url": "app:" + mark + "@db"}},
		"Key":        {spec: "{ {{ $db.pin }}: a}", want: fields{mark: "a"}},
		"Alias":      {spec: "{a: &pin {{ $db.pin }}, b: *pin}", want: fields{"a": mark, "b": mark}},
		"Item":       {spec: "{all: [{{ range $db.items }}{{ .v }},{{ end }}]}", want: fields{"all": []any{"a", mark}}},
		"Lines":      {spec: "\n  size: small\n  {{- dict \"pin\" $db.pin | toYaml | nindent 2 }}", want: fields{"size": "small"}},
	} {
		t.Run(name, func(t *testing.T) {
			req := ft.Request(t, `{{ $db := (getComposedResource . "db").spec }}`+"\n"+ft.Resource("app")+"spec: "+c.spec+"\n", observed)
			got := function.NewRunner(function.Options{}).Explain(t.Context(), req, function.Assumptions{Secrets: secrets}).Documents[0]
			if diff := cmp.Diff(c.want, got.Public()["spec"]); diff != "" {
				t.Error(diff)
			}
			if cmp.Equal(got.Public(), got.Printed()) {
				t.Errorf("Printed lacks the secret: %v", got.Printed())
			}
		})
	}
}
