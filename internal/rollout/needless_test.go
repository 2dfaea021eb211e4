package rollout_test

import (
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/function"
)

const inCluster = "metadata: {name: demo, uid: u, creationTimestamp: '2030-01-01T00:00:00Z'}\n"

func TestATemplateWithNoSourceGetsNoPlan(t *testing.T) {
	const guarded = `{{ if .context.on }}`
	for name, tc := range map[string]struct {
		template  string
		isPlanned bool
	}{
		"only the spec": {thing("a", "", "spec: {name: {{ .observed.composite.resource.metadata.name }} }") + xrStatus("a: b"), false},
		"a source":      {thing("a", "") + guarded + "\n" + thing("b", "") + "{{ end }}", true},
	} {
		req := scene{xr: inCluster, observed: objects{"a": ready}}.request(t)
		req.Input = step{template: tc.template}.toInput(t)
		var call *function.Call
		rsp := function.NewRunner(function.Options{}).Answer(t.Context(), req,
			function.ReadInput, function.RenderTemplate, function.ReadDocuments, function.PlanRollout, func(c *function.Call) error { call = c; return nil })
		if call == nil {
			t.Fatalf("%s: %v", name, rsp.GetResults())
		}
		if isPlanned := call.Result.Snapshot != nil; isPlanned != tc.isPlanned {
			t.Errorf("%s: it is planned: %t, want %t", name, isPlanned, tc.isPlanned)
		}
	}
}

// A scene fails if its response differs from that of Explain, which always plans.
func TestSkippingThePlanChangesNoResponse(t *testing.T) {
	const externalName = "---\napiVersion: example.org/v1\nkind: Thing\n" +
		"metadata: {annotations: {~/composition-resource-name: a, crossplane.io/external-name: ''}}\n"
	const secret = "---\napiVersion: external-secrets.io/v1\nkind: ExternalSecret\nmetadata: {annotations: {~/composition-resource-name: a}}\n"
	templates := []string{
		thing("a", ""), thing("a", "protect: 'true'"), thing("a", "replace: 'true'"), thing("a", "ready: 'True'"), thing("a", "ready: 'False'"),
		thing("a", "ready-when: 'true'"), thing("a", "on-outage: Follow"), thing("a", "memo: x"), externalName, secret,
		thing("a", "", "spec: {v: {{ .nothing }} }"), thing("a", "", `spec: {v: '{{ printf "%s" .nothing }}'}`), thing("a", "", "spec: {v: <no value>}"),
		thing("a", "", "spec: {v: {{ .context.v | default 1 }} }"), thing("b", "") + "{{ if .context.v }}\n" + thing("a", "") + "{{ end }}",
		thing("a", "") + thing("b", "")[len("---\n"):], thing("a", "") + secret, thing("b", ""), thing("a", "") + xrStatus("v: 1"),
		thing("a", "") + meta("Context", "data: {v: 1}"), thing("a", "") + meta("CompositeConnectionDetails", "data: {v: dg==}"),
	}
	remembered := scene{xr: inCluster, template: thing("a", "protect: 'true'")}.run(t).last.GetDesired().GetResources()["a"].GetResource()
	withMemo, err := remembered.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	observed := []objects{
		{}, {"a": ready}, {"a": creating + "spec: {v: old}"}, {"a": "kind: Other"}, {"a": ready, "b": ready}, {"a": string(withMemo)},
		{"a": annotated("crossplane.io/external-name: id")}, {"a": annotated("~/protect: 'true'")},
		{"a": "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\n" + annotated("~/revision: r")},
	}
	around := []scene{
		{xr: inCluster},
		{xr: inCluster, input: "autoReady: true"},
		{xr: inCluster + "status: {conditions: [{type: ChangesApplied, status: 'False', reason: WaitingForValue}]}"},
		{xr: "metadata: {name: demo, creationTimestamp: '2030-01-01T00:00:00Z', annotations: {~/thaw: a}}"},
		{xr: inCluster, earlier: objects{"a": "kind: Other", "b": annotated("~/sync-wave: '1'"), "c": annotated("~/memo: x")}},
		{xr: inCluster, then: []step{{template: thing("c", "")}}},
	}
	for _, s := range around {
		for _, s.template = range templates {
			for _, s.observed = range observed {
				if r := s.run(t); r.fatal != nil || t.Failed() {
					t.Fatalf("%q for %+v", r.fatal, s)
				}
			}
		}
	}
}
