package function_test

import (
	"maps"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"

	"github.com/syncwaves/function-sync-waves/internal/function"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest/served"
)

// settle calls as Crossplane 2.4 does. The first call has the old answers, and each later one has those that the call before asked for.
func settle(t *testing.T, req *fnv1.RunFunctionRequest, byName map[string]*fnv1.Resources) *fnv1.RunFunctionResponse {
	t.Helper()
	const mostCalls = 6
	fn, old := served.New(function.Options{}), req.GetRequiredResources()
	var asked *fnv1.Requirements
	for range mostCalls {
		rsp, err := fn.RunFunction(t.Context(), req)
		if err != nil {
			t.Fatal(err)
		}
		if len(ft.Messages(rsp, fnv1.Severity_SEVERITY_FATAL)) > 0 || proto.Equal(asked, rsp.GetRequirements()) {
			return rsp
		}
		asked, req.Context, req.RequiredResources = rsp.GetRequirements(), rsp.GetContext(), maps.Clone(old)
		for name, selector := range asked.GetResources() {
			req.RequiredResources[name] = byName[selector.GetMatchName()]
		}
	}
	t.Fatal("the requirements didn't settle")
	return nil
}

func TestOnlyFreshAnswersAreFatal(t *testing.T) {
	lookup := func(name, matchName string) string {
		return ft.Meta("ExtraResources") + "requirements:\n  " + name + ":\n    apiVersion: v1\n    kind: ConfigMap\n    matchName: " + matchName + "\n"
	}
	const (
		named = "{{ .observed.composite.resource.spec.config }}"
		check = `{{- if not (getExtraResources . "settings") }}{{ fail "no settings" }}{{ end }}` + "\n"
	)
	cases := map[string]struct{ template, oldAnswers string }{
		"the check comes first":        {check + lookup("settings", named), "{settings: {}}"},
		"the check follows the lookup": {lookup("settings", named) + check, "{settings: {}}"},
		"one lookup names the next": {
			lookup("index", named) + lookup("settings", `{{ (first (getExtraResources . "index")).resource.data.next }}`) + check,
			"{index: {items: [{resource: {data: {next: deleted}}}]}, settings: {}}",
		},
	}
	byName := ft.Request(t, "", `requiredResources:
  good: {items: [{resource: {data: {next: good}}}]}
  dangling: {items: [{resource: {data: {next: deleted}}}]}`).GetRequiredResources()
	for name, tc := range cases {
		for _, input := range []string{"{}", "{waves: {}}"} {
			t.Run(name+" with "+input, func(t *testing.T) {
				answer := func(config string) *fnv1.RunFunctionResponse {
					xr := "{metadata: {name: x, creationTimestamp: '2026-01-01T00:00:00Z'}, spec: {config: " + config + "}}"
					rest := "{input: " + input + ", requiredResources: " + tc.oldAnswers + ", observed: {composite: {resource: " + xr + "}}}"
					return settle(t, ft.Request(t, tc.template+ft.Resource("db"), rest), byName)
				}
				if rsp := answer("good"); rsp.GetDesired().GetResources()["db"] == nil {
					t.Errorf("a lookup that now finds something gave %v", rsp.GetResults())
				}
				missing := "deleted"
				if strings.Contains(tc.template, "index") {
					missing = "dangling"
				}
				if fatal := strings.Join(ft.Messages(answer(missing), fnv1.Severity_SEVERITY_FATAL), ""); !strings.Contains(fatal, "no settings") {
					t.Errorf("a lookup that still finds nothing gave the Fatal %q", fatal)
				}
			})
		}
	}
}
