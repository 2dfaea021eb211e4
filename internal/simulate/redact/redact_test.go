package redact

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
)

func TestGivenSecretsAreMaskedEverywhere(t *testing.T) {
	screen := New(later.NewTable(), false)
	screen.Given(NewGiven(map[string][]byte{"password": []byte("hunter2"), "host": []byte("db.internal"), "pin": []byte("42")}))
	for name, c := range map[string]struct{ text, want string }{
		"InsideAWord": {text: "xhunter2y", want: "x(secret)y"},
		"Encoded":     {text: "Basic bWU6aHVudGVyMg==", want: "Basic (secret)"},
		"PublicKey":   {text: "db.internal", want: "db.internal"},
		"Short":       {text: "10.42.0.0", want: "10.42.0.0"},
	} {
		if got := screen.Object(kube.Object{"v": c.text}, nil).Str("v"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatThePublicFormLacksIsMasked(t *testing.T) {
	const mark = function.SecretMark
	type fields = map[string]any
	for name, c := range map[string]struct{ value, public, want any }{
		"Same":        {value: "small", public: "small", want: "small"},
		"Number":      {value: int64(42), public: mark, want: "(secret)"},
		"Boolean":     {value: true, public: mark, want: "(secret)"},
		"PartOfText":  {value: "app:42@db", public: "app:" + mark + "@db", want: "app:(secret)@db"},
		"AnotherText": {value: "root:42@db", public: "app:" + mark + "@db", want: "(secret)"},
		"List":        {value: []any{"a", "b"}, public: mark, want: []any{"(secret)", "(secret)"}},
		"Key":         {value: fields{"k1": "a", "k2": "b"}, public: fields{mark: "a"}, want: fields{"(secret)": "(secret)", "(secret)'": "(secret)"}},
		"WrittenKey":  {value: fields{"password": "a"}, public: nil, want: fields{"password": "(secret)"}},
		"MovedItem":   {value: []any{"42", "--verbose"}, public: []any{"--verbose"}, want: []any{"(secret)", "--verbose"}},
	} {
		t.Run(name, func(t *testing.T) {
			screen := New(later.NewTable(), false)
			screen.Template(`{{ dict "password" $password | toYaml }}`)
			mask := Unexplained(fields{"v": c.value}, fields{"v": c.public})
			if diff := cmp.Diff(c.want, screen.Object(kube.Object{"v": c.value}, mask)["v"]); diff != "" {
				t.Error(diff)
			}
		})
	}
}
