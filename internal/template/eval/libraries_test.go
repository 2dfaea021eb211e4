package eval_test

import (
	"math"
	"strings"
	"testing"
	"text/template"

	"gopkg.in/yaml.v3"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire/wiretest"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
)

func TestCommonCallsEqualTheLibraries(t *testing.T) {
	calls := []string{
		`quote .a`, `quote .a .b`, `indent .n .s`, `.s | nindent .n`, `toJson .a`, `toYaml .a`, `.a | default "x"`, `.a | default (dict "k" 1)`,
		`add .a .n`, `sub .n .a`, `mul .a .b`, `div .a .n`, `mod .n .b`, `add .n .n .n`,
		`printf "%s" .a`, `printf "%v-%d" .a .b`, `printf "%s/%s%" .s .s`, `printf "%d%%" .n`, `printf "%s" .s .s`, `printf "%v %v" .s`, `printf .s .a`,
	}
	toYAML := func(x any) (string, error) {
		text, err := yaml.Marshal(x)
		return string(text), err
	}
	g := wiretest.New(4)
	texts := []string{"", "word", "yes", "true", "a-1.b/c", "1", "<a&b>", `"\`, "a\n\nb\n", "\x7f", "\xff", "%d", strings.Repeat("long\n", 4096)}
	numbers := []int{0, 1, -1, 4, 64, 65, 300}
	anything := func() any {
		switch n := g.IntN(len(numbers)); g.IntN(6) {
		case 0:
			return texts[g.IntN(len(texts))]
		case 1:
			return numbers[n]
		case 2:
			return []int64{0, -7, math.MaxInt64, math.MinInt64}[n%4]
		case 3:
			return []any{[]any(nil), []any{}, map[string]any(nil), map[string]any{texts[g.IntN(len(texts))]: int64(n), "b": []any{nil}}}[n%4]
		}
		return g.Value(3).AsInterface()
	}
	for range 150 {
		data := map[string]any{"a": anything(), "b": anything(), "s": texts[g.IntN(len(texts))], "n": numbers[g.IntN(len(numbers))]}
		for _, call := range calls {
			body := "{{ " + call + " }}"
			var want strings.Builder
			wantErr := template.Must(template.New("").Funcs(referenceFuncs).Funcs(template.FuncMap{"toYaml": toYAML}).Parse(body)).Execute(&want, data)
			got, err := run(limit.NewBudget(t.Context()), body, eval.MissingInvalid, data)
			if problem := differs(got, err, want.String(), wantErr); problem != "" {
				t.Fatalf("%s on %.300v: %.600s", body, data, problem)
			}
		}
	}
}
