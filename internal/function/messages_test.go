package function_test

import (
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/syncwaves/function-sync-waves/internal/function"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest/served"
)

const (
	// hole fails, and absent prints <no value>, while db has no status.
	hole   = `{{ index (getComposedResource . "db").status "id" }}`
	absent = `{{ (getComposedResource . "db").status.id }}`
	// skipped opens a block that is skipped while db has no status.
	skipped = `{{- if index (getComposedResource . "db").status "id" }}`
	readyDB = `{apiVersion: test.org/v1, kind: Part, status: {conditions: [{type: Ready, status: "True"}]}}`
)

var firstWave = ft.Resource("db", "~/sync-wave: 1")

func run(t *testing.T, template, request string) *fnv1.RunFunctionResponse {
	t.Helper()
	rsp, err := served.New(function.Options{}).RunFunction(t.Context(), ft.Request(t, template, request))
	if err != nil {
		t.Fatal(err)
	}
	return rsp
}

func gate(spec string) string { return ft.Meta("Gate") + "metadata: {name: g}\nspec: " + spec + "\n" }

func TestFatalNamesCauseAndPlace(t *testing.T) {
	cases := map[string]struct{ template, request, want string }{
		"no input":         {want: "invalid input: source is required: Inline, FileSystem or Environment"},
		"misspelt field":   {"#", "input: {waves: {infre: true}}", `invalid input: unknown field "waves.infre" (did you mean "infer"?)`},
		"wrong type":       {"#", "input: {libraries: [{inline: {templates: [1]}}]}", "invalid input: libraries[0].inline.templates[0] must be a string, not a number"},
		"wrong choice":     {"#", "input: {waves: {updates: InOrder}}", `invalid input: waves.updates must be Immediate or Ordered, not "InOrder"`},
		"library's source": {"#", "input: {libraries: [{source: FileSystem}]}", "invalid input: the source FileSystem needs libraries[0].fileSystem.dirPath"},
		"a template with waves but no source doesn't just order": {
			"#", "input: {source: null, waves: {}}", "invalid input: source is required: Inline, FileSystem or Environment",
		},
		"error without waves": {template: ft.Resource("a") + ft.Resource("b") + `x: {{ fail "too big" }}`, want: `inline.template:13:7: resource "b": {{ fail "too big" }}: fail: too big`},
		"no kind":             {template: "\napiVersion: v1", want: "inline.template:2: the document needs a kind, as a string"},
		"misspelt name": {
			template: "kind: A\nmetadata: {annotations: {~/composition-resource-nam: a}}",
			want:     `inline.template:1: the document of kind "A" needs the annotation ~/composition-resource-name, not "~/composition-resource-nam"`,
		},
		"annotation that isn't a string": {template: ft.Resource("a", "port: 80"), want: `inline.template:7:5: resource "a": the annotation "port" must be a string, not a number`},
		"wrong ready":                    {template: ft.Resource("a", "~/ready: maybe"), want: `inline.template:7:5: resource "a": the annotation ready must be True, False, Unspecified or Unknown, not "maybe"`},
		"wrong wave, beside a hole":      {template: firstWave + ft.Resource("a", "~/sync-wave: 1.5") + "x: " + hole, want: `inline.template:14:5: resource "a": the annotation sync-wave must be an integer, not "1.5"`},
		"wrong blocking":                 {template: firstWave + ft.Resource("a", "~/sync-wave: 2", "~/blocking: never"), want: `inline.template:15:5: resource "a": the annotation blocking must be "true" or "false", not "never"`},
		"wrong protect":                  {template: ft.Resource("a", "~/sync-wave: 1", "~/protect: always"), want: `inline.template:8:5: resource "a": the annotation protect must be "true" or "false", not "always"`},
		"wrong replace":                  {template: ft.Resource("a", "~/sync-wave: 1", "~/replace: once"), want: `inline.template:8:5: resource "a": the annotation replace must be "true" or "false", not "once"`},
		"wrong timeout":                  {template: ft.Resource("a", "~/sync-wave: 1", "~/timeout: 2d"), want: `inline.template:8:5: resource "a": the annotation timeout must be a duration such as 90s, 10m or 2h, not "2d"`},
		"release without Ordered": {
			template: gate("{release: v1}"), want: `inline.template:5:8: gate "g": spec.release needs waves.updates to be Ordered: with Immediate, no change waits for a gate`,
		},
		"release from a secret": {
			gate(`{release: {{ (getComposedConnectionDetails . "db").password | sha1sum | quote }} }`),
			"{input: {waves: {updates: Ordered}}, observed: {resources: {db: {resource: " + readyDB + ", connectionDetails: {password: eHl6enk=}}}}}",
			`inline.template:5:8: gate "g": spec.release is made from a secret, and the XR's condition would have to show it`,
		},
		"gate's field":      {template: gate("{aproval: true}"), want: `inline.template:5:8: gate "g": unknown field spec.aproval (did you mean "approval"?): the fields are approval, open, delay, release, message`},
		"gate's delay":      {template: gate("{delay: 2 days}"), want: `inline.template:5:8: gate "g": spec.delay must be a duration such as 90s, 10m or 2h, not "2 days"`},
		"gate's condition":  {template: gate("{open: 1}"), want: `inline.template:5:8: gate "g": spec.open must be true or false, not a number`},
		"gate with no name": {template: ft.Meta("Gate"), want: "inline.template:2: a Gate needs metadata.name, as a string"},
		"reserved condition, while waves wait": {
			template: firstWave + ft.Meta("ClaimConditions") + "conditions: [{type: Synced}]",
			want:     "inline.template:11:1: conditions[0].type can't be Synced: only Crossplane sets Ready, Synced, Healthy, UpToDate",
		},
		"requirement given twice": {
			template: strings.Repeat(ft.Meta("ExtraResources")+"requirements: {r: {kind: A}}\n", 2),
			want:     `inline.template:8:16: the requirement "r" is given twice`,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := ft.Messages(run(t, tc.template, tc.request), fnv1.Severity_SEVERITY_FATAL)
			if diff := cmp.Diff([]string{tc.want}, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestMistakesAreNamedInOneWarning(t *testing.T) {
	cases := map[string]struct{ template, request, want string }{
		"name used twice": {template: ft.Resource("a") + ft.Resource("a"), want: `inline.template:8: the name "a" is used twice, so this resource replaces the one at inline.template:2`},
		"name of another kind": {
			ft.Resource("a"), "desired: {resources: {a: {resource: {apiVersion: apps/v1, kind: Deployment}}}}",
			`inline.template:2: resource "a": this Part replaces an earlier step's Deployment.apps of the same name`,
		},
		"forgotten separator": {
			template: ft.Resource("a") + strings.TrimPrefix(ft.Resource("b"), "---\n"),
			want:     `inline.template:7: resource "b": the key "apiVersion" is repeated, so the lines above it are overridden: is a --- missing?`,
		},
		"repeated key":        {template: ft.Resource("a") + "spec:\n  k: 1\n  k: 2", want: `inline.template:9: resource "a": the key "k" is repeated, and only its last value counts`},
		"misspelt annotation": {template: ft.Resource("a", "~/dependson: b"), want: `inline.template:7:5: resource "a": the annotation "~/dependson" means nothing to this function (did you mean "~/depends-on"?)`},
		"misspelt prefix": {
			template: ft.Resource("a", `gotemplating.crossplane.io/sync-wave: "1"`),
			want:     `inline.template:7:5: resource "a": the annotation "gotemplating.crossplane.io/sync-wave" means nothing to this function (did you mean "~/sync-wave"?)`,
		},
		"idle ready-when": {template: ft.Resource("a", "~/ready-when: self.ok"), want: `inline.template:7:5: resource "a": the annotation ~/ready-when does nothing in a step without waves or autoReady`},
		"no value":        {template: ft.Resource("a") + "x: {{ .nothing }}", want: `inline.template:7:7: resource "a": .nothing prints <no value>`},
		"no value in the first wave": {
			template: firstWave + "x: {{ .nothing }}", want: `inline.template:8:7: resource "db": .nothing prints <no value>`,
		},
		"nil in printf": {template: ft.Resource("a") + `x: {{ printf "a-%s" .nothing }}`, want: `inline.template:7:7: resource "a": the template prints %!s(<nil>)`},
		"nil in printf, beside a value that waits": {
			template: firstWave + ft.XR + "status: {a: " + absent + `, b: a{{ printf "%s" .nothing }} }`,
			want:     "inline.template:11:66: the template prints %!s(<nil>)",
		},
		"number label":  {template: ft.Resource("a") + "  labels: {tier: 1}", want: `inline.template:7:12: resource "a": the label "tier" must be a string, not a number`},
		"no apiVersion": {template: "kind: A\nmetadata: {annotations: {~/composition-resource-name: a}}", want: `inline.template:1: resource "a": the document has no apiVersion, so Crossplane can't apply it`},
		"not base64":    {template: ft.Meta("CompositeConnectionDetails") + "data: {k: a b}", want: `inline.template:4:8: the connection detail "k" isn't base64, so it is left out: pipe it to toString, b64enc and quote`},
		"bad ttl":       {"#", "input: {ttl: soon}", `the input's ttl "soon" is ignored: it must be a duration such as 30s or 5m`},
		"one delimiter": {"#", "input: {delims: {left: '[['}}", "the input's delims.left is ignored without delims.right"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			rsp := run(t, tc.template, tc.request)
			if diff := cmp.Diff([]string{"Likely mistake: " + tc.want}, ft.Messages(rsp, fnv1.Severity_SEVERITY_WARNING)); diff != "" {
				t.Errorf("-want +got:\n%s\nin %v", diff, rsp.GetResults())
			}
		})
	}
}

func TestManyMistakesAreCounted(t *testing.T) {
	template := "{{ range until 13 }}\n" + ft.Resource("r{{ . }}") + "x: {{ $.nothing }}\n{{ end }}"
	got := ft.Messages(run(t, template, ""), fnv1.Severity_SEVERITY_WARNING)
	if len(got) != 1 || !strings.HasPrefix(got[0], "13 likely mistakes: ") || !strings.HasSuffix(got[0], `"r9": $.nothing prints <no value>; and 3 more`) {
		t.Errorf("got %q", got)
	}
}

func TestNoResults(t *testing.T) {
	cases := map[string]string{
		"no value in a held resource":    firstWave + ft.Resource("app", "~/sync-wave: 2") + "x: " + absent,
		"no value in a waiting status":   firstWave + ft.XR + "status: {id: " + absent + "}",
		"no value in a comment":          ft.Resource("a") + "# {{ .nothing }}\nx: 1",
		"other tools' annotations":       ft.Resource("a", `argocd.argoproj.io/sync-wave: "1"`, "config.kubernetes.io/depends-on: b", "~/ttl: 5m"),
		"a wave made of an absent value": firstWave + ft.Resource("app", "~/sync-wave: "+absent),
		"a wave in a hole":               firstWave + ft.Resource("app", "~/sync-wave: "+hole),
		"names made of absent values":    firstWave + strings.Repeat(ft.Resource("r-"+absent, "~/sync-wave: 2"), 2),
		"an empty depends-on":            ft.Resource("a", "~/depends-on:"),
		"a gate's absent delay": firstWave + ft.Meta("Gate") + "metadata: {name: g, annotations: {~/sync-wave: 2}}\nspec:\n  delay:\n    " +
			absent,
		"a wrong wave, while a requirement may mend it": ft.Meta("ExtraResources") + "requirements: {r: {apiVersion: v1, kind: A, matchName: a}}\n" +
			ft.Resource("a", `~/sync-wave: "{{ range getExtraResources . "r" }}{{ .resource.wave }}{{ end }}"`),
	}
	for name, template := range cases {
		t.Run(name, func(t *testing.T) {
			if got := run(t, template, "").GetResults(); len(got) > 0 {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestMessagesHoldNoSecret(t *testing.T) {
	const secret = `{{ (getComposedConnectionDetails . "db").password | b64dec }}`
	// The password is xyzzy.
	const request = "observed: {resources: {db: {resource: " + readyDB + ", connectionDetails: {password: eHl6enk=}}}}"
	cases := map[string]string{
		"a waiting resource's name": firstWave + ft.Resource("user-"+secret, "~/sync-wave: 2"),
		"a name used twice":         strings.Repeat(ft.Resource(secret), 2),
		"a name, in an error":       ft.Resource(secret) + "x: {{ div 1 0 }}",
		"a name, in a YAML error":   ft.Resource(secret) + "x: a: b",
		"a name from the helper":    "kind: A\nmetadata:\n  annotations:\n    " + `{{ (getComposedConnectionDetails . "db").password | b64dec | setResourceNameAnnotation }}`,
		"a wave":                    ft.Resource("a", "~/sync-wave: "+secret),
		"a dependency":              ft.Resource("a", "~/depends-on: db, "+secret),
		"a ready mark":              ft.Resource("a", "~/ready: "+secret),
		"an expression":             ft.Resource("a", "~/sync-wave: 1", "~/ready-when: self.a == "+secret),
		"an annotation's key":       ft.Resource("a", secret+": 1"),
		"a repeated key":            ft.Resource("a") + secret + ": 1\n" + secret + ": 2",
		"an alias":                  ft.Resource("a") + "x: *" + secret,
		"a whole document":          secret,
		"a printf verb":             ft.Resource("a") + `x: a{{ (getComposedConnectionDetails . "db").password | b64dec | printf "%d" }}`,
		"a meta kind":               ft.Meta(secret),
		"a gate's message":          gate("{approval: true, message: log in with " + secret + "}"),
		"a gate's delay":            gate("{delay: " + secret + "}"),
		"a connection detail's key": ft.Meta("CompositeConnectionDetails") + "data: {" + secret + ": a b}",
		"a requirement's name":      firstWave + ft.Meta("ExtraResources") + "requirements: {" + secret + ": {kinds: A}}",
	}
	for name, template := range cases {
		t.Run(name, func(t *testing.T) {
			rsp := run(t, template, request)
			said := protojson.Format(&fnv1.RunFunctionResponse{Results: rsp.GetResults(), Conditions: rsp.GetConditions()})
			if strings.Contains(said, "xyzzy") || !strings.Contains(said, "message") {
				t.Errorf("want a message without the secret, got %s", said)
			}
		})
	}
}

func TestAPanicIsFatalAndReported(t *testing.T) {
	var reports []function.Report
	fn := served.New(function.Options{
		Now:     func() time.Time { panic("xyzzy") },
		Observe: func(r function.Report) { r.Render, r.CacheSize = 0, min(r.CacheSize, 1); reports = append(reports, r) },
	})
	req := ft.Request(t, "#", "observed: {composite: {resource: {metadata: {name: corner, namespace: town}}}}")
	for range 2 {
		rsp, _ := fn.RunFunction(t.Context(), req)
		got := strings.Join(ft.Messages(rsp, fnv1.Severity_SEVERITY_FATAL), "")
		if !strings.Contains(got, "messages_test.go:") || strings.Contains(got, "xyzzy") {
			t.Errorf("want the panic's place and not its value, got %q", got)
		}
	}
	want := []function.Report{{XR: "town/corner", Outcome: "Fatal", CacheMiss: true, CacheSize: 1}, {XR: "town/corner", Outcome: "Fatal", CacheHit: true}}
	if diff := cmp.Diff(want, reports); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestAJobIsNotChangedByTheSpellingOfAQuantity(t *testing.T) {
	job := func(cpu string) string {
		return "{apiVersion: batch/v1, kind: Job, metadata: {annotations: {~/composition-resource-name: job, ~/sync-wave: '1'}}," +
			" spec: {template: {spec: {containers: [{name: a, resources: {limits: {cpu: " + cpu + "}}}]}}}}"
	}
	for cpu, isChanged := range map[string]bool{"0.5": false, "0.6": true} {
		warnings := warningsOf(run(t, job(cpu), "observed: {resources: {job: {resource: "+job("500m")+"}}}"))
		if strings.Contains(warnings, "Pod template") != isChanged {
			t.Errorf("from 500m to %s: got the Warnings %q", cpu, warnings)
		}
	}
}
