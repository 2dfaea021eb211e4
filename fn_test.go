package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/syncwaves/function-sync-waves/internal/function"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/step"
)

// barePart is what ft.Resource composes when nothing follows it.
const barePart = "{apiVersion: test.org/v1, kind: Part, metadata: {annotations: {}}}"

func functionWith(o function.Options) Function { return Function{function.NewRunner(o)} }

func TestRunFunction(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "part.yaml"), []byte(ft.Expand(ft.Resource("filed"))), 0o600); err != nil {
		t.Fatal(err)
	}
	cases := map[string]struct {
		reason            string
		template, request string
		defaults          step.Defaults
		want              string
	}{
		"Resources": {
			reason:   "The name and ready annotations are stripped, and others stay.",
			template: ft.Resource("a", `~/ready: "True"`, "team: red") + "spec: {size: {{ .observed.composite.resource.spec.size }} }\n" + ft.Resource("b"),
			request:  "{meta: {tag: t1}, observed: {composite: {resource: {spec: {size: 12000000}}}}}",
			want: `
meta: {tag: t1, ttl: 60s}
desired:
  composite: {resource: {}}
  resources:
    a: {ready: READY_TRUE, resource: {apiVersion: test.org/v1, kind: Part, metadata: {annotations: {team: red}}, spec: {size: 12000000}}}
    b: {resource: ` + barePart + `}`,
		},
		"EarlierSteps": {
			reason:   "A repeated name replaces an earlier step's resource wholly. The rest, and the XR's mark, pass on.",
			template: ft.Resource("a"),
			request: `
desired:
  composite: {ready: READY_FALSE, resource: {status: {seen: true}}, connectionDetails: {user: Ym9i}}
  resources:
    a: {ready: READY_TRUE, resource: {apiVersion: test.org/v2, kind: Part, spec: {old: true}}}
    b: {ready: READY_TRUE, resource: {kind: Other}}`,
			want: `
meta: {ttl: 60s}
desired:
  composite: {ready: READY_FALSE, resource: {status: {seen: true}}, connectionDetails: {user: Ym9i}}
  resources: {a: {resource: ` + barePart + `}, b: {ready: READY_TRUE, resource: {kind: Other}}}`,
		},
		"XRStatus": {
			reason: "Only status and ready are taken from the XR's document. Empty values override, but an empty map doesn't.",
			template: ft.XR + "metadata: {name: x, annotations: {~/ready: True}}\nspec: {size: 1}\n" +
				`status: {flag: false, count: 0, text: "", list: [], gone: null, map: {}}` + "\n" + ft.XR + "status: {map: {b: 2}}",
			request: "desired: {composite: {resource: {status: {flag: true, count: 3, text: t, list: [1], gone: 1, map: {a: 1}}}}}",
			want: `
meta: {ttl: 60s}
desired: {composite: {ready: READY_TRUE, resource: {status: {flag: false, count: 0, text: "", list: [], gone: null, map: {a: 1, b: 2}}}}}
results:
  - severity: SEVERITY_WARNING
    target: TARGET_COMPOSITE
    message: "Likely mistake: inline.template:5:1: Crossplane ignores the spec of the XR's document: a function can set only its status"`,
		},
		"XRReadyBehindAnEarlierWait": {
			reason:   "A template can't call the XR ready while an earlier step holds something.",
			template: ft.XR + "metadata: {annotations: {~/ready: True}}",
			request:  "context: {~/waves: {first: {step: 1, waiting: true}}}",
			want: `
meta: {ttl: 60s}
desired: {composite: {ready: READY_FALSE, resource: {}}}
context: {~/waves: {first: {step: 1, waiting: true}}}`,
		},
		"MetaKinds": {
			reason: "Each meta kind fills its own part of the response.",
			template: ft.Meta("CompositeConnectionDetails") + `data: {user: {{ b64enc "bob" }} }` + "\n" +
				ft.Meta("ClaimConditions") + "conditions: [{type: Open, status: True, reason: Day, message: Come in, target: CompositeAndClaim}, {type: Lit}]\n" +
				ft.Meta("Context") + "data: {shared: {b: 2}}\n" +
				ft.Meta("ExtraResources") + "requirements:\n  one: {apiVersion: v1, kind: Secret, matchName: s, namespace: ns}\n  many: {apiVersion: v1, kind: Node, matchLabels: {a: b}}",
			request: "{context: {shared: {a: 1}}, requiredResources: {one: {items: [{resource: {kind: Secret}}]}, many: {}}}",
			want: `
meta: {ttl: 60s}
desired: {composite: {resource: {}, connectionDetails: {user: Ym9i}}}
conditions:
  - {type: Open, status: STATUS_CONDITION_TRUE, reason: Day, message: Come in, target: TARGET_COMPOSITE_AND_CLAIM}
  - {type: Lit, status: STATUS_CONDITION_UNKNOWN, target: TARGET_COMPOSITE}
context:
  shared: {a: 1, b: 2}
  apiextensions.crossplane.io/extra-resources: {one: {items: [{resource: {kind: Secret}}]}, many: {}}
requirements:
  extraResources: {many: &many {apiVersion: v1, kind: Node, matchLabels: {labels: {a: b}}}}
  resources: {many: *many, one: {apiVersion: v1, kind: Secret, matchName: s, namespace: ns}}`,
		},
		"Fatal": {
			reason:   "A Fatal response passes on what it was given, and nothing that was rendered.",
			template: ft.Resource("a") + ft.Meta("Context") + "data: {b: 2}\n" + ft.Resource("b") + "spec: a: b",
			request:  "{context: {a: 1}, desired: {resources: {c: {resource: {kind: Other}}}}}",
			want: `
meta: {ttl: 60s}
desired: {resources: {c: {resource: {kind: Other}}}}
context: {a: 1}
results:
  - severity: SEVERITY_FATAL
    target: TARGET_COMPOSITE
    message: 'inline.template:17: resource "b": invalid YAML: mapping values are not allowed in this context'`,
		},
		"DefaultFlags": {
			reason:   "The flags stand in for an input.",
			defaults: step.Defaults{TTL: new(7 * time.Second), Source: folder},
			want:     "{meta: {ttl: 7s}, desired: {composite: {resource: {}}, resources: {filed: {resource: " + barePart + "}}}}",
		},
		"EarlierRename": {
			reason:   "A rename that an earlier step left in the context holds here too.",
			template: ft.Resource("store"),
			request:  "{context: {~/renamed: {bucket: store}}, observed: {resources: {bucket: {resource: " + barePart + "}}}}",
			want:     "{meta: {ttl: 60s}, context: {~/renamed: {bucket: store}}, desired: {composite: {resource: {}}, resources: {bucket: {resource: " + barePart + "}}}}",
		},
		"TemplateInTheEnvironment": {
			reason:  "The template may be a value of the environment.",
			request: "{input: {source: Environment, environment: {key: k}}, context: {apiextensions.crossplane.io/environment: {k: '# none'}}}",
			want:    "{meta: {ttl: 60s}, context: {apiextensions.crossplane.io/environment: {k: '# none'}}, desired: {composite: {resource: {}}}}",
		},
		"EmptyOptions": {
			reason:   "An empty list of options turns the default ones off.",
			defaults: step.Defaults{Options: "missingkey=error"},
			template: "{{ if .nothing }}{{ end }}",
			request:  "input: {options: [], ttl: 0s}",
			want:     "{meta: {ttl: 0s}, desired: {composite: {resource: {}}}}",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			fn, req := functionWith(function.Options{Defaults: tc.defaults}), ft.Request(t, tc.template, tc.request)
			want := ft.Response(t, tc.want)
			if diff := cmp.Diff(want, ft.OverTheWire(t, fn, req), protocmp.Transform()); diff != "" {
				t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
			}
			got, _ := fn.RunFunction(t.Context(), req)
			if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
				t.Errorf("with a decoded request: -want +got:\n%s", diff)
			}
			if diff := cmp.Diff(ft.Request(t, tc.template, tc.request), req, protocmp.Transform()); diff != "" {
				t.Errorf("the request is changed:\n%s", diff)
			}
		})
	}
}

func TestRunFunctionRefusesALargeResponse(t *testing.T) {
	template := ft.Resource("small") + ft.Resource("large") + `spec: {{ repeat 1100000 "x" }}`
	limits := limit.Defaults()
	limits.Response = limit.MiB
	rsp := ft.OverTheWire(t, functionWith(function.Options{Pool: limit.NewPool(limits, 1)}), ft.Request(t, template, ""))
	got := strings.Join(ft.Messages(rsp, fnv1.Severity_SEVERITY_FATAL), "")
	for _, want := range []string{"inline.template:8: ", "1 MiB", "--max-response-size", `resource "large"`} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in the Fatal %q", want, got)
		}
	}
}

// sharedTemplate changes what it reads, so calls that shared any of it would race.
var sharedTemplate = `{{ define "id" }}{{ .status.id }}{{ end }}{{ $xr := .observed.composite.resource }}` +
	`{{ $_ := set $xr "seen" (dict "n" $xr.spec.number) }}` + "\n" +
	ft.Resource("db", "~/sync-wave: 1", "~/ready-when: has(self.status.id)") + "spec: {{ toJson $xr.seen }}\n" +
	ft.Resource("app", "~/sync-wave: 2") + `spec: {db: {{ include "id" (getComposedResource . "db") }} }` + "\n" +
	ft.XR + `status: {late: {{ index (getComposedResource . "app").status "id" }} }`

func TestConcurrentCallsShareATemplate(t *testing.T) {
	const callers, calls = 8, 20
	requests, want := make([]*fnv1.RunFunctionRequest, callers), make([]*fnv1.RunFunctionResponse, callers)
	for i := range requests {
		n := strconv.Itoa(i)
		requests[i] = ft.Request(t, sharedTemplate, `
observed:
  composite: {resource: {spec: {number: `+n+`}, status: {late: was-`+n+`}}}
  resources: {db: {resource: {apiVersion: test.org/v1, kind: Part, status: {id: db-`+n+`}}}}`)
		want[i] = ft.OverTheWire(t, functionWith(function.Options{}), requests[i])
		if len(want[i].GetDesired().GetResources()) != 2 {
			t.Fatalf("want both resources, got %v", want[i])
		}
	}

	fn := functionWith(function.Options{})
	var group sync.WaitGroup
	for i, req := range requests {
		group.Go(func() {
			for range calls {
				if got := ft.OverTheWire(t, fn, req); !proto.Equal(want[i], got) {
					t.Errorf("caller %d: -alone +among others:\n%s", i, cmp.Diff(want[i], got, protocmp.Transform()))
					return
				}
			}
		})
	}
	group.Wait()
}

func FuzzRunFunction(f *testing.F) {
	const hole = `{{ index (getComposedResource . "app").status "id" }}`
	const block = `{{- if index (getComposedResource . "app").status "id" }}`
	for _, seed := range []string{
		sharedTemplate,
		ft.Resource("a", "~/ready: True", "~/syncwave: 1") + "spec: {a: {{ .nothing }}, a: 2}",
		ft.Resource("db", "~/sync-wave: -1") + block + "\n" + ft.Resource("b", "~/sync-wave: 2", "~/depends-on: d*") + "{{ end }}",
		ft.XR + "status:\n  list:\n  - a: 1\n" + block + "\n    b: 2\n{{- end }}\n  text: |\n    " + hole,
		ft.Meta("Gate") + "metadata: {name: g}\nspec: {approval: true, open: {{ true }}, delay: 1m, message: hi}",
		ft.Meta("ClaimConditions") + "conditions:\n- {type: A, status: True, message: " + hole + "}",
		ft.Meta("ExtraResources") + "requirements:\n  r: {apiVersion: v1, kind: Node, matchLabels: {a: b}}\n" + ft.Meta("Context") + "data: {a: " + hole + "}",
		ft.Meta("CompositeConnectionDetails") + `data: {p: {{ (getComposedConnectionDetails . "db").password }} }`,
		ft.Resource(`{{ (getComposedConnectionDetails . "db").password | b64dec }}`, "~/depends-on: nothing"),
		`{"apiVersion": "v1", "kind": "A", "metadata": {"annotations": {"~/composition-resource-name": "a"}}}`,
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	// The password is xyzzy-plugh.
	const request = `
context: {a: 1}
desired: {resources: {earlier: {resource: {apiVersion: test.org/v1, kind: Part}}}}
observed:
  composite: {resource: {spec: {number: 1}, status: {text: old, list: [1]}}, connectionDetails: {p: b2xk}}
  resources:
    db: {resource: {apiVersion: test.org/v1, kind: Part, status: {id: db-1}}, connectionDetails: {password: eHl6enktcGx1Z2g=}}
`
	limits := limit.Defaults()
	limits.Time, limits.Memory = 500*time.Millisecond, 32*limit.MiB
	fn := functionWith(function.Options{Pool: limit.NewPool(limits, limit.DefaultHeavyCalls)})
	f.Fuzz(func(t *testing.T, template string, waves bool) {
		if strings.Contains(template, "getHostByName") {
			t.Skip("tests ask no name server")
		}
		rest := request
		if waves {
			rest += "input: {waves: {infer: true, deletion: Reverse}}"
		}
		req := ft.Request(t, template, rest)
		rsp := ft.OverTheWire(t, fn, req)
		for _, result := range rsp.GetResults() {
			if m := result.GetMessage(); strings.HasPrefix(m, "internal error") || strings.Contains(m, "xyzzy-plugh") && !strings.Contains(template, "xyzzy") {
				t.Errorf("the result is %q", m)
			}
		}
		fatal := len(ft.Messages(rsp, fnv1.Severity_SEVERITY_FATAL)) > 0
		if fatal && (!proto.Equal(req.GetDesired(), rsp.GetDesired()) || !proto.Equal(req.GetContext(), rsp.GetContext())) {
			t.Errorf("a Fatal response changes something: %v", rsp)
		}
	})
}
