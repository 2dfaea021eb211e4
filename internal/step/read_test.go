package step

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
	"github.com/syncwaves/function-sync-waves/internal/template"
)

func TestRead(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "a.yaml"), []byte("filed"), 0o600); err != nil {
		t.Fatal(err)
	}
	filed, err := source.NewLoader().Files(folder, limit.NewBudget(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	inline := source.Inline("inline", "text", nil)
	plainWaves := &v1beta1.Waves{Updates: v1beta1.UpdatesImmediate, Deletion: v1beta1.DeletionUnordered}

	cases := map[string]struct {
		defaults          Defaults
		hooks             Hooks
		template, request string
		want              Config
	}{
		"waves with no source only order": {
			request: "input: {waves: {}}",
			want:    Config{TTL: time.Minute, Waves: plainWaves, OrderOnly: true},
		},
		"waves don't turn the default source off": {
			defaults: Defaults{Source: folder}, request: "input: {waves: {}}",
			want: Config{TTL: time.Minute, Waves: plainWaves, Template: template.Template{Parts: filed}},
		},
		"default options": {
			defaults: Defaults{Options: "missingkey=zero, missingkey=error"}, template: "text",
			want: Config{TTL: time.Minute, Template: template.Template{Parts: inline, Options: []string{"missingkey=zero", "missingkey=error"}}},
		},
		"the outer options win": {
			request: "input: {source: Inline, options: [missingkey=zero], inline: {template: text, options: [missingkey=error]}}",
			want:    Config{TTL: time.Minute, Template: template.Template{Parts: inline, Options: []string{"missingkey=zero"}}},
		},
		"the XR's ttl wins": {
			template: "text", request: "{input: {ttl: 5m}, observed: {composite: {resource: {metadata: {annotations: {~/ttl: 9s}}}}}}",
			want: Config{TTL: 9 * time.Second, Template: template.Template{Parts: inline}},
		},
		"hooks": {
			hooks: Hooks{
				Folder: func(string) string { return folder },
				Locate: func(_ *fnv1.RunFunctionRequest, p source.Part) source.Part { p.FirstLine = 7; return p },
			},
			request: "input: {source: FileSystem, fileSystem: {dirPath: /templates}, libraries: [{source: Inline, inline: {template: lent}}]}",
			want: Config{TTL: time.Minute, Template: template.Template{
				Parts: filed, Libraries: [][]source.Part{{{Name: "libraries[0].inline.template", Text: "lent", FirstLine: 7}}},
			}},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			req := ft.Request(t, tc.template, tc.request)
			got, err := NewReader(tc.defaults, tc.hooks).Read(req, object.Of(req.GetObserved().GetComposite().GetResource()), limit.NewBudget(t.Context()))
			if err != nil {
				t.Fatal(err)
			}
			tc.want.Grace, tc.want.OnOutage = 15*time.Minute, v1beta1.OnOutageKeep
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func readInput(t *testing.T, input string) (Config, error) {
	t.Helper()
	return NewReader(Defaults{}, Hooks{}).Read(ft.Request(t, "text", "input: "+input), object.View{}, limit.NewBudget(t.Context()))
}

func TestReadWaitsAndNames(t *testing.T) {
	type options struct {
		Grace, Timeout time.Duration
		Renamed        map[string]string
	}
	for input, want := range map[string]options{
		"{waves: {grace: 0s}}":                {},
		"{waves: {grace: 1h, timeout: 90s}}":  {Grace: time.Hour, Timeout: 90 * time.Second},
		"{renamed: {b: c, a: b, c: d, x: z}}": {Grace: 15 * time.Minute, Renamed: map[string]string{"a": "b", "b": "c", "c": "d", "x": "z"}},
	} {
		got, err := readInput(t, input)
		if diff := cmp.Diff(want, options{got.Grace, got.Timeout, got.Renamed}); err != nil || diff != "" {
			t.Errorf("%s: %v, -want +got:\n%s", input, err, diff)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	const rule = "{apiVersion: a/v1, kind: A, readyWhen: 'true'}"
	for input, want := range map[string]string{
		"{waves: {grace: soon}}":  `waves.grace must be a duration of zero or more, such as 0s, 15m or 2h, not "soon"`,
		"{waves: {grace: -1s}}":   `waves.grace must be a duration of zero or more, such as 0s, 15m or 2h, not "-1s"`,
		"{waves: {grace: 15}}":    `waves.grace must be a duration of zero or more, such as 0s, 15m or 2h, not "15"`,
		"{waves: {timeout: 0s}}":  `waves.timeout must be a duration above zero, such as 90s, 30m or 2h, not "0s"`,
		"{waves: {timeout: 1d}}":  `waves.timeout must be a duration above zero, such as 90s, 30m or 2h, not "1d"`,
		"{renamed: [a]}":          "renamed must be a map, not a list",
		"{renamed: {a: 1}}":       "renamed.a must be a string, not a number",
		"{renamed: {'': a}}":      "renamed has an empty old name: write each entry as OLD: NEW",
		"{renamed: {a: null}}":    "renamed.a needs the resource's new name",
		"{renamed: {a: a}}":       `renamed.a must be another name than "a"`,
		"{renamed: {a: c, b: c}}": `renamed.a and renamed.b are both "c": if one name followed the other, rename the first to the second`,

		"{renamed: {a: z, b: c, c: d, d: b}}":                                     "renamed has a loop, b to c to d to b: a resource can't take a name that another has had",
		"{readiness: [{apiVersion: a.io, kind: A}]}":                              `readiness[0].apiVersion must be a group and a version, such as apps/v1, or v1 for a core kind, not "a.io"`,
		"{readiness: [{apiVersion: v1}]}":                                         "readiness[0] needs a kind",
		"{readiness: [{apiVersion: v1, kind: A}]}":                                "readiness[0] needs readyWhen, failedWhen or both",
		"{readiness: [{ready-when: x}]}":                                          `unknown field "readiness[0].ready-when" (did you mean "readyWhen"?)`,
		"{readiness: [" + rule + ", " + rule + "]}":                               "readiness[0] and readiness[1] are both for a/v1 A: make them one",
		"{readiness: [" + rule + ", {apiVersion: v1, kind: A, failedWhen: '1'}]}": "readiness[1].failedWhen must give a boolean, but gives int",
	} {
		if _, err := readInput(t, input); err == nil || err.Error() != "invalid input: "+want {
			t.Errorf("%s:\n got %v\nwant %s", input, err, want)
		}
	}
}

func TestReadinessOf(t *testing.T) {
	config, err := readInput(t, `{readiness: [{apiVersion: a/v1, kind: A, readyWhen: self.up, failedWhen: self.down}, {apiVersion: a/v2, kind: A, readyWhen: self.two}]}`)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]struct {
		apiVersion, kind string
		own              kube.Readiness
		want             [2]string
	}{
		"its kind's":         {apiVersion: "a/v1", kind: "A", want: [2]string{"self.up", "self.down"}},
		"its version's":      {apiVersion: "a/v2", kind: "A", want: [2]string{"self.two", ""}},
		"another version's":  {apiVersion: "a/v3", kind: "A", want: [2]string{"self.up", "self.down"}},
		"not another group":  {apiVersion: "b/v1", kind: "A"},
		"not another kind":   {apiVersion: "a/v1", kind: "B"},
		"its own ready-when": {"a/v1", "A", kube.Readiness{ReadyWhen: "self.own"}, [2]string{"self.own", "self.down"}},
		"its own failure":    {"a/v1", "A", kube.Readiness{FailedWhen: "self.own"}, [2]string{"self.up", "self.own"}},
	}
	for name, tc := range cases {
		if got := config.ReadinessOf(tc.apiVersion, tc.kind, tc.own); [2]string{got.ReadyWhen, got.FailedWhen} != tc.want {
			t.Errorf("%s: got %+v, want %q", name, got, tc.want)
		}
	}
}
