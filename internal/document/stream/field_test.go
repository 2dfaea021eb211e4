package stream_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
	"github.com/syncwaves/function-sync-waves/internal/template"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

func compile(t *testing.T, text string) *template.Program {
	t.Helper()
	program, err := template.New(0).Compile(template.Template{Parts: source.Inline("inline", ft.Expand(text), nil)}, limit.NewBudget(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// run gives the template a context, as $c, in which the key gone is missing.
func run(t *testing.T, text string) *stream.Stream {
	t.Helper()
	req := ft.Request(t, "", "context: {a: x, b: z, held: true, names: [A, B], tags: {k: v}}")
	s, err := compile(t, "{{ $c := .context }}"+text).Run(req, limit.NewBudget(t.Context()), value.Mode{Evidence: true, ByField: true})
	if err != nil || len(s.Faults) > 0 {
		t.Fatal(err, s.Faults)
	}
	return s
}

// contextKeys lists the keys of the context that something is made from.
func contextKeys(p *value.Provenance) string {
	if p.Evidence().Empty() {
		return ""
	}
	var keys []string
	for _, path := range slices.Concat(p.Evidence().Values, p.Evidence().Tested) {
		keys = append(keys, request.AddressOf(path).Under(request.ContextRoot))
	}
	slices.Sort(keys)
	return strings.TrimSpace(strings.Join(slices.Compact(keys), " "))
}

// fieldAt follows a path with dots, in which NAME@INDEX is an item of a list.
func fieldAt(field *stream.Field, path string) *stream.Field {
	for step := range strings.SplitSeq(path, ".") {
		name, place, isItem := strings.Cut(step, "@")
		if index, _ := strconv.Atoi(place); isItem {
			field = field.Item(name, index)
		} else {
			field = field.Key(name)
		}
	}
	return field
}

func TestWhatAFieldIsMadeFrom(t *testing.T) {
	cases := map[string]struct {
		template string
		// want has the keys of the context, by the field's path.
		want map[string]string
	}{
		"its own values": {
			"spec:\n  one: {{ $c.a }}\n  two: {{ $c.a }}-{{ $c.b }}\n  plain: x",
			map[string]string{"spec.one": "a", "spec.two": "a b", "spec.plain": "", "spec.lacking": "", "spec": "a b"},
		},
		"in flow style": {
			`spec: {one: {{ $c.a }}, inner: {two: "{{ $c.gone | default "d" }}"}, plain: x}`,
			map[string]string{"spec.one": "a", "spec.inner.two": "gone", "spec.plain": ""},
		},
		"a block that prints it": {
			"spec:\n  before: x\n  {{- if $c.held }}\n  one: {{ $c.a }}\n  {{- end }}\n  after: x",
			map[string]string{"spec.one": "a held", "spec.before": "", "spec.after": ""},
		},
		"a block that would have": {
			"spec:\n  before: x\n  {{- if $c.gone }}\n  one: x\n  {{- end }}\n  after: x",
			map[string]string{"spec.one": "gone", "spec.before": "", "spec.after": "", "spec.other": ""},
		},
		"a block at a map's end goes by its depth": {
			"spec:\n  inner:\n    k: x\n    {{- if $c.gone }}\n    deep: x\n    {{- end }}\n  other:\n    k: x\n  {{- if $c.gone }}\n  shallow: x\n  {{- end }}",
			map[string]string{"spec.inner.deep": "gone", "spec.inner.k": "", "spec.other": "", "spec.shallow": "gone"},
		},
		"a block that would print it again": {
			"spec:\n  size: small\n  {{- if $c.gone }}\n  size: big\n  {{- end }}",
			map[string]string{"spec.size": "gone"},
		},
		"a loop that prints keys": {
			"labels:\n  own: x\n  {{- range $k, $v := $c.tags }}\n  {{ $k }}: {{ $v }}\n  {{- end }}",
			map[string]string{"labels.k": "tags", "labels.lacking": "tags", "labels.own": ""},
		},
		"the entries of a map that toYaml prints": {
			`spec: {{- dict "one" $c.a "two" $c.b "plain" "x" | toYaml | nindent 2 }}`,
			map[string]string{"spec.one": "a", "spec.two": "b", "spec.plain": ""},
		},
		"those of one that toJson prints": {
			`spec: {{ dict "one" $c.a "inner" (dict "two" $c.b) | toJson }}`,
			map[string]string{"spec.one": "a", "spec.inner.two": "b"},
		},
		"the items of a list": {
			"env:\n- name: A\n  value: {{ $c.a }}\n- name: B\n  value: {{ $c.b }}\n- {name: C, value: x}",
			map[string]string{"env.A@0.value": "a", "env.A@0.name": "", "env.B@1": "b", "env.C@2": "", "env.D@-1": ""},
		},
		"an item that a block would print": {
			"env:\n  - name: A\n    value: {{ $c.a }}\n  {{- if $c.gone }}\n  - name: B\n  {{- end }}\n  - name: C",
			map[string]string{"env.B@-1": "gone", "env.A@0.value": "a", "env.C@1": ""},
		},
		"an item that a loop would print": {
			"env:\n{{- range $c.names }}\n- name: {{ . }}\n{{- end }}\nother: x",
			map[string]string{"env.C@-1": "names", "other": ""},
		},
		"an alias may copy anything": {
			"one: &x {{ $c.a }}\ntwo: *x",
			map[string]string{"two": "a"},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			root, _ := run(t, tc.template).Pieces[0].Fields()
			got := map[string]string{}
			for path := range tc.want {
				got[path] = contextKeys(fieldAt(root, path).Inputs())
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestGuardsAreToldFromValues(t *testing.T) {
	const text = `{{ if $c.tags }}
guarded:
  {{- if $c.held }}
  size: {{ $c.a }}
  {{- end }}
chosen:
  {{- if $c.held }}
  size: {{ $c.a }}
  {{- else }}
  size: small
  {{- end }}
{{ end }}`
	root, around := run(t, text).Pieces[0].Fields()
	got := []string{contextKeys(around), contextKeys(fieldAt(root, "guarded.size").ValueInputs()), contextKeys(fieldAt(root, "chosen.size").ValueInputs())}
	if diff := cmp.Diff([]string{"tags", "a", "a held"}, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
