package peer_test

import (
	"fmt"
	"strings"

	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
)

// vary returns a sample for each text, keyed by it.
func vary(samples map[string]sample, from func(text string) sample, texts ...string) {
	for _, text := range texts {
		samples[fmt.Sprintf("%d %.60s", len(samples), text)] = from(text)
	}
}

func after(head, request string) func(string) sample {
	return func(text string) sample { return sample{head + text, request} }
}

func input(template string) func(string) sample {
	return func(text string) sample { return sample{template, "input: {" + text + "}"} }
}

func inputs() map[string]sample {
	s := map[string]sample{
		"tag":               {"#", "meta: {tag: abc}"},
		"blank template":    {template: " "},
		"empty environment": {request: "{input: {source: Environment, environment: {key: k}}, context: {apiextensions.crossplane.io/environment: {k: ''}}}"},
	}
	vary(s, input(ft.Resource("a")+"v: '{{ .nothing }} [[ 1 ]]'"),
		"apiVersion: other.org/v9, kind: Other", "metadata: {name: i, creationTimestamp: null}",
		"ttl: null, delims: null, options: null, fileSystem: null",
		"ttl: 0s", "ttl: ''", "ttl: -5s", "ttl: soon", "ttl: '5'", "ttl: 1.5s", "ttl: 1h",
		"delims: {}", "delims: {left: '[['}", "delims: {right: ']]'}", "delims: {left: '[[', right: ']]'}", "delims: {left: '', right: ''}",
		"options: []", "options: [missingkey=zero]", "options: [missingkey=invalid]", "options: [missingkey=error, missingkey=default]",
		"inline: {templates: ['']}", "inline: {templates: [null, '#']}", "inline: {template: '#', templates: [wrong]}")
	vary(s, func(ttl string) sample {
		return sample{"#", "{input: {ttl: 5s}, observed: {composite: {resource: {metadata: {annotations: {~/ttl: " + ttl + "}}}}}}"}
	}, "9s", "0s", "7")
	return s
}

func resources() map[string]sample {
	const named = "\nmetadata: {annotations: {~/composition-resource-name: a}}"
	s := map[string]sample{
		"no apiVersion":       {template: "kind: A" + named},
		"number apiVersion":   {template: "apiVersion: 1\nkind: A" + named},
		"list kind":           {template: "apiVersion: v1\nkind: List\nitems: [{kind: A}]" + named},
		"other meta version":  {template: "apiVersion: meta.~/v1beta1\nkind: Context" + named},
		"nested XR":           {template: ft.XR + "status: {a: 1}" + named},
		"null documents":      {template: "null\n---\n~\n---\n# c\n" + ft.Resource("a")},
		"empty name":          {template: ft.Resource(`""`)},
		"spaces in a name":    {template: ft.Resource(`" a "`)},
		"name used twice":     {template: ft.Resource("a", `~/ready: "True"`) + "x: 1\n" + ft.Resource("a") + "z: 2"},
		"idle annotations":    {template: ft.Resource("a", "~/blocking: x", "~/ready-when: a", "~/revision: b", "~/ttl: 1s", "~/syncwave: c")},
		"forgotten separator": {template: ft.Resource("a") + strings.TrimPrefix(ft.Resource("b"), "---\n")},
		"earlier steps": {ft.Resource("a"), `desired: {resources: {a: {resource: {kind: B, x: 1}, ready: READY_TRUE},` +
			` b: {resource: {kind: B}, ready: READY_FALSE, connectionDetails: {k: eA==}}, c: {}}}`},
	}
	vary(s, func(mark string) sample { return sample{template: ft.Resource("a", "~/ready: '"+mark+"'")} }, "True", "False", "Unspecified", "Unknown")
	vary(s, after(ft.Resource("a"), ""),
		"  labels: {a: 1, b: null}\n  creationTimestamp: null\n  generation: 0", "status: {a: 1}",
		"spec: {a: null, b: {}, c: [], d: '', 1: 2, on: off}",
		"spec: [1e3, 1.0, 0755, 0x1f, 1_000, -0, 9007199254740993, 12345678901234567890, 2020-01-01, 1:30]",
		"spec: {a: &x {b: 1}, c: {<<: *x, d: 2}}")
	return s
}

// everyMerge returns two maps that lay each kind of value over each other kind.
func everyMerge() (under, over string) {
	kinds := []string{"null", "false", "0", `""`, "[]", "{}", "x%", "[x%]", "{k%: 1, both: x%, none: null}"}
	for i, old := range kinds {
		for j, next := range kinds {
			under += fmt.Sprintf("k%d%d: %s, ", i, j, strings.ReplaceAll(old, "%", "1"))
			over += fmt.Sprintf("k%d%d: %s, ", i, j, strings.ReplaceAll(next, "%", "2"))
		}
	}
	return "{" + under + "deep: {" + under + "}}", "{" + over + "deep: {" + over + "}}"
}

func composites() map[string]sample {
	under, over := everyMerge()
	s := map[string]sample{"every merge": {ft.XR + "status: " + over, "desired: {composite: {resource: {status: " + under + "}}}"}}
	ready := func(mark string) string { return "metadata: {annotations: {~/ready: '" + mark + "'}}\n" }
	for _, request := range []string{"", "desired: {composite: {resource: {kind: Q, spec: {a: 1}, status: {a: {z: 1}}}, connectionDetails: {k: eA==}}}"} {
		vary(s, after(ft.XR, request),
			"", "status:", "status: {}", "status: {conditions: [{type: A}]}",
			"metadata: {name: z, labels: {a: b}, annotations: {c: d}}\nspec: {b: 1}\nstatus: {b: 1}",
			"status: {a: {b: 1}, l: [1]}\n"+ft.XR+"status: {a: {c: 1}, l: [2]}",
			ready("True"), ready("False"), ready("True")+ft.XR+"status: {}", ready("True")+ft.XR+ready("Unknown"))
	}
	return s
}

func metaKinds() map[string]sample {
	under, over := everyMerge()
	details, context, extra := ft.Meta("CompositeConnectionDetails"), ft.Meta("Context"), ft.Meta("ExtraResources")
	const fetched = "apiextensions.crossplane.io/extra-resources"
	const items = "{items: [{resource: {kind: A, v: 1}, ready: READY_TRUE, connectionDetails: {k: eA==}}, {}]}"
	s := map[string]sample{
		"every merge": {context + "data: " + over, "context: " + under},
		"answers": {context + "data: {" + fetched + ": {a: {x: 1}, q: 1}}", "{context: {" + fetched + ": {old: 1, none: {x: 1}}}," +
			" requiredResources: {a: " + items + ", none: {}, both: " + items + "}, extraResources: {b: " + items + ", both: {}}}"},
		"answers over a string": {"#", "{context: {" + fetched + ": x}, requiredResources: {a: " + items + "}}"},
	}
	vary(s, after(details, "desired: {composite: {connectionDetails: {old: eA==}}}"),
		"", "data:", "data: x", "data: {a: eA==, b: ''}", `data: {a: "{{ .nothing }}", d: "eA==\n"}`,
		"data: {a: eA==}\n"+details+"data: {a: eQ==, old: eQ==}",
		"metadata: {annotations: {~/composition-resource-name: z, ~/ready: x}}\ndata: {a: eA==}")
	vary(s, after(ft.Meta("ClaimConditions")+"conditions: ", ""),
		"", "[]", "[{}, null]", "[{type: A, status: 'True', reason: R, message: m, target: CompositeAndClaim}]",
		"[{type: A, status: 'False', target: Composite, message: ''}]", "[{type: A, status: 'true', target: x, other: 1}]",
		"[{Type: A}]", "[{type: A, lastTransitionTime: '2020-01-01T00:00:00Z', observedGeneration: 2}]",
		"[{type: A}, {type: A, reason: B}, {type: ready}, {type: Responsive}]")
	vary(s, after(context, "context: {a: {z: 1}}"), "data:", "data: {}", "data: {a: {b: 1}}\n"+context+"data: {a: {c: 1}}")
	vary(s, after(extra+"requirements: ", ""),
		"", "{}", "{a: null}", "{a: {apiVersion: v1, kind: A}}", "{a: {kind: A, matchName: b}}", "{a: {matchName: b, namespace: c}}",
		"{a: {matchName: b, namespace: ''}}", "{a: {matchLabels: {}}}", "{a: {matchLabels: {k: v}, matchName: b}}",
		"{a: {matchLabels: {k: v, e: null}, matchName: '', namespace: c}}", "{a: {Kind: A, matchName: b}}",
		"{a: {kind: A, namespace: c}}\n"+extra+"requirements: {a: {kind: B}}")
	return s
}

func functions() map[string]sample {
	const request = `
meta: {tag: t, capabilities: [CAPABILITY_CAPABILITIES]}
observed:
  composite: {resource: {spec: {big: 12000000, huge: 1e21, half: 0.5}}, connectionDetails: {k: eA==}}
  resources:
    a.b: {resource: {kind: A}}
    empty: {}
    db:
      connectionDetails: {k: eA==}
      resource: {status: {conditions: [{type: Ready, status: "True", reason: R, lastTransitionTime: "2020-01-01T00:00:00Z"}]}}
desired: {resources: {d: {resource: {kind: A}, ready: READY_TRUE}}}
context: {apiextensions.crossplane.io/extra-resources: {c: {items: [{resource: {v: 1}}]}, bad: {items: x}}}
credentials: {login: {credentialData: {data: {k: eA==}}}, none: {}}
requiredResources: {r: {items: [{resource: {v: 1}}]}, none: {}}
`
	s := map[string]sample{}
	vary(s, func(expression string) sample {
		return sample{`{{ define "h" }}[{{ . }}]{{ end }}{{ $v := ` + expression + " }}\n" + ft.Resource("a") +
			`v: {{ list (printf "%v" $v) (toJson $v) (toYaml $v) | toJson }}`, request}
	},
		`omit . "input"`, `getCompositeResource .`, `getCompositeResource nil`, `(getCompositeResource .).spec.big | typeOf`,
		`getComposedResource . "db"`, `getComposedResource . "a.b"`, `getComposedResource . "empty"`, `getComposedResource . "nope"`,
		`(getComposedResource . "nope").status.id`, `getComposedResource (pick . "observed") "a.b"`, `getComposedResource .nope "db"`,
		`getComposedConnectionDetails . "db"`, `getComposedConnectionDetails . "a.b"`,
		`getExtraResources . "r"`, `getExtraResources . "none"`, `getExtraResources . "nope"`,
		`getExtraResourcesFromContext . "c"`, `getExtraResourcesFromContext . "bad"`,
		`getCredentialData . "login"`, `(getCredentialData . "login").k | toString`, `getCredentialData . "none"`,
		`getResourceCondition "Ready" .observed.resources.db`, `getResourceCondition "Ready" .observed.resources.db.resource`,
		`getResourceCondition "Synced" .observed.resources.db`, `(getResourceCondition "Ready" nil).Status`,
		`list (set (getComposedResource . "a.b") "z" 1) (getComposedResource . "a.b")`, `set .context "z" 1`, `set .desired.resources.d.resource "z" 1`,
		`setResourceNameAnnotation "a"`, `randomChoice "a"`, `include "h" nil`,
		`fromYaml ""`, `fromYaml "a: yes\nb: 1.0\nc: 2020-01-01"`, `fromYaml "a: 1\n---\nb: 2"`)
	return s
}

func refused() map[string]sample {
	s := map[string]sample{"no input": {}}
	vary(s, input("#"), "source: null", "source: inline", "source: FileSystem", "source: Environment", "inline: null",
		"inline: {template: ''}", "inline: {templates: []}", "TTL: 1s", "ttl: 5", "options: [wrong]", "options: missingkey=error")
	vary(s, after("", ""), "{}", "[]", "text", "a: 1", "kind: A", "kind: 1", "apiVersion: other.org/v1\nkind: Shop",
		ft.XR+"status: x", ft.XR+"metadata: x", ft.XR+"metadata: {annotations: {~/ready: x}}", ft.Meta("Other"),
		ft.Resource(""), ft.Resource("a", "k: 1"), ft.Resource("a", "k:"), ft.Resource("a", "~/ready: ''"), ft.Resource("a")+"v: .nan",
		ft.Meta("Context"), ft.Meta("Context")+"data: x", ft.Meta("ClaimConditions"), ft.Meta("ExtraResources"),
		strings.Repeat(ft.Meta("ExtraResources")+"requirements: {a: {kind: A}}\n", 2), `{{ env "HOME" }}`)
	vary(s, after(ft.Meta("ClaimConditions")+"conditions: ", ""),
		"x", "[{type: A, reason: 1}]", "[{type: Ready}]", "[{type: Synced}]", "[{type: Healthy}]", "[{type: UpToDate}]")
	vary(s, after(ft.Meta("ExtraResources")+"requirements: ", ""), "x", "{a: {matchName: 1}}", "{a: {matchLabels: {k: 1}}}")
	return s
}
