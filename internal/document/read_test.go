package document_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
	"github.com/syncwaves/function-sync-waves/internal/template"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

const (
	hole    = `{{ index (getComposedResource . "db").status "id" }}`
	absent  = `{{ (getComposedResource . "db").status.id }}`
	skipped = `{{- if index (getComposedResource . "db").status "id" }}` + "\n"
)

func read(t *testing.T, text string, waves bool) *document.Set {
	t.Helper()
	return readWith(t, text, document.Options{Request: ft.Request(t, text, ""), UsesWaves: waves})
}

func readWith(t *testing.T, text string, options document.Options) *document.Set {
	t.Helper()
	req, b := options.Request, limit.NewBudget(t.Context())
	options.XR = object.Of(req.GetObserved().GetComposite().GetResource())
	program, err := template.New(0).Compile(template.Template{Parts: source.Inline("inline", ft.Expand(text), nil)}, b)
	if err != nil {
		t.Fatal(err)
	}
	out, err := program.Run(req, b, value.Mode{Evidence: true})
	if err != nil {
		t.Fatal(err)
	}
	set, err := document.Read(out, options, b)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// A summary is what the rollout needs of a document.
type summary struct {
	Role                          document.Role
	Name                          string
	Order                         document.Order
	HasObject, Invalid, NameWaits bool
}

func TestReadLearnsADocumentsPlaceInTheRollout(t *testing.T) {
	second := document.Order{Wave: 2, HasWave: true}
	last := document.Order{Last: true}
	cases := map[string]struct {
		template string
		want     summary
	}{
		"unquoted annotations": {
			ft.Resource("y", "~/sync-wave: 010", "~/blocking: false", "~/depends-on: a, b-* ,"),
			summary{Name: "y", HasObject: true, Order: document.Order{Wave: 10, HasWave: true, NonBlocking: true, DependsOn: []string{"a", "b-*"}}},
		},
		"a hole elsewhere":    {ft.Resource("a", "~/sync-wave: 2") + "x: " + hole, summary{Name: "a", Order: second}},
		"a hole in the name":  {ft.Resource("a-"+hole, "~/sync-wave: 2"), summary{Order: second}},
		"a hole in the wave":  {ft.Resource("a", "~/sync-wave: "+hole), summary{Name: "a", Order: last}},
		"a hole in the names": {ft.Resource("a", "~/depends-on: b, c"+hole), summary{Name: "a", Order: document.Order{DependsOn: []string{"b"}}}},
		"all annotations in a hole": {
			"kind: A\nmetadata:\n  annotations: " + hole + "\nspec: {}", summary{Order: last},
		},
		"an absent value in the name": {
			ft.Resource("a-"+absent, "~/sync-wave: 2"), summary{Name: "a-<no value>", Order: second, HasObject: true, NameWaits: true},
		},
		"an absent value beside the name": {
			`{kind: A, metadata: {annotations: {~/composition-resource-name: a, b: "` + absent + `"}}}`, summary{Name: "a", HasObject: true},
		},
		"an absent wave": {ft.Resource("a", "~/sync-wave: "+absent), summary{Name: "a", Order: last, Invalid: true}},
		"invalid YAML, around an embedded object": {
			"kind: A\nspec:\n  manifest:\n    kind: B\n    metadata:\n      annotations:\n        ~/sync-wave: 9\n  x: a: b\n" +
				"metadata:\n  annotations:\n    # ~/sync-wave: 7\n    ~/composition-resource-name: 'a' # note\n    ~/sync-wave: \"2\"",
			summary{Name: "a", Order: second, Invalid: true},
		},
		"a nested XR whose name is in a hole": {
			ft.XR + "metadata:\n  annotations:\n    " + hole + "\n    ~/sync-wave: 2\nspec: {}", summary{Order: second},
		},
		"a skipped block": {
			skipped + ft.Resource("a", "~/sync-wave: 3") + ft.Resource("b", "~/sync-wave: 2", "~/depends-on: c") + ft.Resource("d", "~/sync-wave: 1"+absent) + "{{ end }}",
			summary{Role: document.SkippedBlock, Order: document.Order{Wave: 2, HasWave: true, DependsOn: []string{"c"}}},
		},
		"a skipped block whose wave can be worked out": {
			"{{ $base := 4 }}" + skipped + `{{ fail "not run" }}` + ft.Resource("a", "~/sync-wave: {{ add $base 1 }}") + "{{ end }}",
			summary{Role: document.SkippedBlock, Order: document.Order{Wave: 5, HasWave: true}},
		},
		"a skipped block with no wave": {skipped + ft.Resource("a") + "{{ end }}", summary{Role: document.SkippedBlock, Order: last}},
		"a skipped Context":            {skipped + ft.Meta("Context") + "data: {}\n{{ end }}", summary{Role: document.Context}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			var got []summary
			for _, d := range read(t, tc.template, true).Documents {
				got = append(got, summary{d.Role, d.Name, d.Order, d.Object.Exists(), d.Invalid != nil, len(d.NameAbsent) > 0})
			}
			if diff := cmp.Diff([]summary{tc.want}, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestReadFindsWavesInTheOutput(t *testing.T) {
	cases := map[string]struct {
		template string
		want     bool
	}{
		"a computed key":       {ft.Resource("a", `{{ print "~/sync" "-wave" }}: 1`), true},
		"depends-on":           {ft.Resource("a", "~/depends-on: b"), true},
		"a gate":               {ft.Meta("Gate") + "metadata: {name: g}", true},
		"blocking alone":       {ft.Resource("a", `~/blocking: "false"`), false},
		"an embedded object's": {ft.Resource("a") + "spec: {metadata: {annotations: {~/sync-wave: 1}}}", false},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if got := read(t, tc.template, false).UsesWaves; got != tc.want {
				t.Errorf("got %t", got)
			}
		})
	}
}

func TestReadGate(t *testing.T) {
	cases := map[string]struct {
		spec string
		want document.GateSpec
	}{
		"nothing":                {"", document.GateSpec{}},
		"everything":             {"{approval: true, open: true, delay: 90s, message: Wait.}", document.GateSpec{Approval: true, Open: new(true), Delay: 90 * time.Second, Message: "Wait."}},
		"quoted":                 {`{approval: "true", open: "False", delay: 0}`, document.GateSpec{Approval: true, Open: new(false)}},
		"open printed nothing":   {"{open: }", document.GateSpec{Open: new(false)}},
		"open printed 'Unknown'": {`{open: {{ (getResourceCondition "Ready" nil).Status }} }`, document.GateSpec{Open: new(false)}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := read(t, ft.Meta("Gate")+"metadata: {name: g}\nspec: "+tc.spec, true).Documents[0].Gate
			if diff := cmp.Diff(&tc.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestAReplacedResourceLeavesItsErrors(t *testing.T) {
	set := read(t, ft.Resource("a")+"x: {{ div 1 0 }}\n"+ft.Resource("a"), true)
	if len(set.Documents) != 1 || len(set.Unused) != 1 {
		t.Errorf("got %d documents and the unused errors %v", len(set.Documents), set.Unused)
	}
}

func TestScrubLeavesLongerWordsAlone(t *testing.T) {
	set := &document.Set{Secrets: []string{"a", "a\tb"}}
	const want = `wave waits for (secret), "(secret)" and (secret)`
	if got := set.Scrub(`wave waits for a, "a\tb" and a b`); got != want {
		t.Errorf("got %q", got)
	}
}
