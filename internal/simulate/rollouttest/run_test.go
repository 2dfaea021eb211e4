package rollouttest

import (
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/simulatetest"
)

func load(files Files) (*simulate.Simulator, error) {
	p, err := project.Load(project.Paths{Inputs: files.Composition, XRsElsewhere: true})
	if err != nil {
		return nil, err
	}
	return simulate.New(p, simulate.Options{}), nil
}

func TestOutcomes(t *testing.T) {
	const template = `=== db
spec: {size: {{ .observed.composite.resource.spec.size | default 1 }}}
{{ if .observed.composite.resource.spec.cache }}
=== cache
{{ end }}
{{ if .observed.composite.resource.spec.broken }}{{ fail "no way" }}{{ end }}
`
	for name, tc := range map[string]struct {
		steps string
		// want is a part of the one finding, or empty if the test passes.
		want    string
		isWrong bool
	}{
		"Change":               {steps: `[{patch: {spec: {size: 2}}, expect: {changed: [db], resources: {db: {spec: {size: 2}}}}}]`},
		"OtherValue":           {steps: `[{expect: {resources: {db: {spec: {size: "1"}}}}}]`, want: "fails in step 1: spec.size of db"},
		"StopsAtFirstFailure":  {steps: `[{expect: {created: []}}, {expect: {created: [db]}}]`, want: "fails in step 1: created"},
		"UnexpectedFatal":      {steps: `[{patch: {spec: {broken: true}}}]`, want: "fails in step 1: fatal"},
		"ExpectedFatal":        {steps: `[{patch: {spec: {broken: true}}, expect: {fatal: no way}}]`},
		"AbsentAndInTemplate":  {steps: `[{expect: {resources: {cache: null}}}]`},
		"AbsentAndMisspelt":    {steps: `[{expect: {resources: {cahce: null}}}]`, want: `no resource is named "cahce"`, isWrong: true},
		"ActionOnWhatNeverWas": {steps: `[{unready: cache}]`, want: `no resource is named "cache"`, isWrong: true},
		"UnknownField":         {steps: `[{expect: {craeted: [db]}}]`, want: `did you mean "created"`, isWrong: true},
	} {
		t.Run(name, func(t *testing.T) {
			simulatetest.WriteApp(t, "function-sync-waves", template, "demo")
			simulatetest.Write(t, "a_test.yaml", "apiVersion: "+APIVersion+"\nkind: RolloutTest\nmetadata: {name: a}\nspec: {xr: xr.yaml, steps: "+tc.steps+"}")
			tests, results := Find([]string{"."}, project.Exclusion{})
			runner := &Runner{Load: load}
			defer runner.Close()
			played, err := runner.Run(t.Context(), tests, func(int, int) {})
			if results = append(results, played...); err != nil || len(results) != 1 {
				t.Fatalf("got %d results, and the error %v", len(results), err)
			}
			got := results[0].Findings()
			if tc.want == "" {
				if len(got) > 0 {
					t.Errorf("got %v, want a pass", got)
				}
				return
			}
			if len(got) != 1 || !strings.Contains(got[0].Message, tc.want) || got[0].Place != (message.Place{File: "a_test.yaml", Line: 4}) {
				t.Errorf("got %v, want one finding at line 4 that says %q", got, tc.want)
			}
			if isWrong := results[0].Err != nil; isWrong != tc.isWrong {
				t.Errorf("is wrongly written: got %t, want %t", isWrong, tc.isWrong)
			}
		})
	}
}

func TestOnlyFindWantsATest(t *testing.T) {
	simulatetest.WriteApp(t, "function-sync-waves", "", "demo")
	simulatetest.Write(t, "chart_test.yaml", "suite: another tool's")
	if _, wrong := Find([]string{"."}, project.Exclusion{}); len(wrong) != 1 {
		t.Errorf("Find: got %d errors, want one", len(wrong))
	}
	if tests, wrong := Search([]string{".", "c.yaml"}, project.Exclusion{}); len(tests)+len(wrong) > 0 {
		t.Errorf("Search: got %v and %v, want nothing", tests, wrong)
	}
}
