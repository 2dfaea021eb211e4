package function_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/function"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
)

// In these tests function-go-templating gives a wrong result, which we don't follow.

func warningsOf(rsp *fnv1.RunFunctionResponse) string {
	return strings.Join(ft.Messages(rsp, fnv1.Severity_SEVERITY_WARNING), "\n")
}

func TestAWrongTTLAnnotationIsIgnored(t *testing.T) {
	for _, ttl := range []string{"soon", "'5'", "''"} {
		rsp := run(t, "#", "{input: {ttl: 5m}, observed: {composite: {resource: {metadata: {annotations: {~/ttl: "+ttl+"}}}}}}")
		if got := rsp.GetMeta().GetTtl().AsDuration(); got != 5*time.Minute || !strings.Contains(warningsOf(rsp), "ttl is ignored") {
			t.Errorf("%s: got the TTL %s, and the Warnings %q", ttl, got, warningsOf(rsp))
		}
	}
}

func TestAWrongConnectionDetailIsLeftOut(t *testing.T) {
	template := ft.Meta("CompositeConnectionDetails") + `data:
  password: eHl6enk=
  host: prod.db.internal
  port: 5432
  missing: {{ .nothing }}
  empty: {{ .nothing | default "" }}`
	rsp := run(t, template, "")
	want := map[string][]byte{"password": []byte("xyzzy"), "missing": {}, "empty": {}}
	if diff := cmp.Diff(want, rsp.GetDesired().GetComposite().GetConnectionDetails(), cmp.Comparer(bytes.Equal)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	for _, key := range []string{"host", "port"} {
		if !strings.Contains(warningsOf(rsp), `"`+key+`" isn't base64`) {
			t.Errorf("no Warning names %s: %s", key, warningsOf(rsp))
		}
	}
}

func TestAWrongConnectionDetailKeepsItsValueWithWaves(t *testing.T) {
	template := ft.Meta("CompositeConnectionDetails") + "data: {host: prod.db.internal}"
	rsp := run(t, template, "{input: {waves: {}}, observed: {composite: {connectionDetails: {host: b2xk}}}}")
	if got := string(rsp.GetDesired().GetComposite().GetConnectionDetails()["host"]); got != "old" {
		t.Errorf("got %q", got)
	}
}

func TestAnUnknownSelectorDoesNotSelectEverything(t *testing.T) {
	for selector, isFatal := range map[string]bool{
		"matchExpressions: [{key: stage}]":                        true,
		"matchLabels: {}, selector: {stage: dev}":                 true,
		"name: settings":                                          true,
		"matchLabels: {stage: dev}, matchExpressions: [{key: a}]": false,
		"matchname: settings":                                     true,
		"namespace: team":                                         false,
	} {
		for _, input := range []string{"", "input: {waves: {}}"} {
			rsp := run(t, ft.Meta("ExtraResources")+"requirements: {r: {apiVersion: v1, kind: ConfigMap, "+selector+"}}", input)
			fatal := strings.Join(ft.Messages(rsp, fnv1.Severity_SEVERITY_FATAL), "")
			if strings.Contains(fatal, "would match every object") != isFatal || !isFatal && fatal != "" {
				t.Errorf("%s, with %q: got the Fatal %q", selector, input, fatal)
			}
		}
	}
}

// withPassword is a request in which $password is xyzzy.
const (
	withPassword = "observed: {resources: {db: {resource: " + readyDB + ", connectionDetails: {password: eHl6enk=}}}}"
	readPassword = `{{ $password := (getComposedConnectionDetails . "db").password | b64dec }}` + "\n"
)

func TestASecretInAConditionIsMasked(t *testing.T) {
	cases := map[string]struct{ conditions, want string }{
		"inside a text":    {`[{type: DB, reason: Up, message: "pg://app:{{ $password }}@db"}]`, "DB Up pg://app:(secret)@db"},
		"inside a word":    {`[{type: DB, reason: Up, message: "a{{ $password | upper }}b"}]`, "DB Up a(secret)b"},
		"quoted whole":     {`[{type: DB, reason: Up, message: {{ printf "use %s" $password | quote }} }]`, "DB Up (secret)"},
		"a reason":         {`[{type: DB, reason: {{ $password }}, message: up}]`, "DB (secret) up"},
		"a type":           {`[{type: "DB{{ $password }}", reason: Up, message: up}]`, "DB(secret) Up up"},
		"printed as data":  {`{{ list (dict "type" "DB" "reason" "Up" "message" $password) | toYaml | nindent 2 }}`, "DB Up (secret)"},
		"beside an escape": {`[{type: A, reason: B, message: "a\tb"}, {type: DB, reason: Up, message: {{ $password }} }]`, "A B a\tb, DB Up (secret)"},
		"only tested":      {`[{type: DB, reason: Up, message: "{{ if $password }}on {{ .observed.composite.resource.kind }}{{ end }}"}]`, "DB Up on Shop"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, c := range run(t, readPassword+ft.Meta("ClaimConditions")+"conditions: "+tc.conditions, withPassword).GetConditions() {
				got = append(got, c.GetType()+" "+c.GetReason()+" "+c.GetMessage())
			}
			if diff := cmp.Diff(tc.want, strings.Join(got, ", ")); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestTwoResourceNamesForOneObject(t *testing.T) {
	named := func(resource, metadata string) string { return ft.Resource(resource) + "  " + metadata + "\n" }
	a := named("a", "name: shared")
	const earlier = "desired: {resources: {b: {resource: {apiVersion: test.org/v1, kind: Part, metadata: {name: shared}}}}}"
	cases := map[string]struct{ template, request, want string }{
		"one object":        {template: a + named("b", "name: shared"), want: `the resources "a" and "b" are one object`},
		"another version":   {template: a + strings.Replace(named("b", "name: shared"), "/v1", "/v2", 1), want: `"a" and "b"`},
		"an earlier step's": {a, earlier, `the resource "a" and an earlier step's "b" are one object`},
		"in the XR's namespace": {
			a + named("b", "name: shared\n  namespace: town"), "observed: {composite: {resource: {metadata: {namespace: town}}}}", `"a" and "b"`,
		},
		"printed again":           {template: named("b", "name: shared"), request: earlier},
		"another namespace":       {template: a + named("b", "name: shared\n  namespace: town")},
		"another group":           {template: a + strings.Replace(named("b", "name: shared"), "test.org", "other.org", 1)},
		"generated names":         {template: ft.Resource("a") + ft.Resource("b")},
		"names that have to wait": {template: firstWave + "{{ range list 1 2 }}\n" + ft.Resource("r{{ . }}", "~/sync-wave: 2") + `  name: n-{{ (getComposedResource $ "db").status.id }}` + "\n{{ end }}"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			rsp := run(t, tc.template, tc.request)
			if got := warningsOf(rsp); !strings.Contains(got, tc.want) || tc.want == "" && len(rsp.GetResults()) > 0 {
				t.Errorf("got %v, want %q", rsp.GetResults(), tc.want)
			}
		})
	}
}

func TestGetHostByNameRefusesASecret(t *testing.T) {
	var asked []string
	assumed := function.Assumptions{Address: func(host string) string {
		asked = append(asked, host)
		return "192.0.2.7"
	}}
	req := ft.Request(t, readPassword+`# {{ getHostByName "db.example" }} {{ printf "%s.example" $password | getHostByName }}`, withPassword)
	fatal := ft.Messages(function.NewRunner(function.Options{}).Explain(t.Context(), req, assumed).Response, fnv1.Severity_SEVERITY_FATAL)
	if len(fatal) != 1 || !strings.Contains(fatal[0], "the name is made from a secret") || strings.Contains(fatal[0], "xyzzy") {
		t.Errorf("got the Fatals %q", fatal)
	}
	if diff := cmp.Diff([]string{"db.example"}, slices.Compact(asked)); diff != "" {
		t.Errorf("looked up: -want +got:\n%s", diff)
	}
}
