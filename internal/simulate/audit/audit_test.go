package audit

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/simulatetest"
)

func run(t *testing.T, required ...string) *Result {
	t.Helper()
	p, err := project.Load(project.Paths{Inputs: []string{"."}, Required: required, XRsInEach: true})
	if err != nil {
		t.Fatal(err)
	}
	s := simulate.New(p, simulate.Options{})
	defer s.Close()
	survey, err := s.Survey(t.Context(), func(int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	r, err := Run(t.Context(), survey, func(int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

const lookup = `{apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1, kind: ExtraResources, requirements: {cluster: {apiVersion: example.org/v1, kind: Cluster, matchName: a}}}`

// Each guard is on the template's seventh line, and deletes app on function-go-templating.
func TestEachKindOfGuardIsFoundAndMendedByTheSwap(t *testing.T) {
	for name, tc := range map[string]struct{ guard, outage string }{
		"Ready":           {`if eq (getResourceCondition "Ready" (getComposedResource . "db")).Status "True"`, "db turns unready"},
		"Value":           {`if (getComposedResource . "db").status.id`, "db is ready without its values"},
		"Synced":          {`if eq (getResourceCondition "Synced" (getComposedResource . "db")).Status "True"`, "the provider of db is throttled"},
		"Lookup":          {`range getExtraResources . "cluster"`, "the lookup cluster finds nothing"},
		"LookedUpIsReady": {`if eq (getResourceCondition "Ready" (getExtraResources . "cluster" | default list | first)).Status "True"`, "what the lookup cluster finds turns unready"},
	} {
		t.Run(name, func(t *testing.T) {
			template := lookup + "\n=== db\nspec: {forProvider: {size: 1}}\n{{ " + tc.guard + " }}\n=== app\n{{ end }}\n"
			simulatetest.WriteApp(t, "function-go-templating", template, "a", "b")
			simulatetest.Write(t, "cluster.txt", `{apiVersion: example.org/v1, kind: Cluster, metadata: {name: a}, status: {conditions: [{type: Ready, status: "True"}]}}`)
			r := run(t, "cluster.txt")
			if _, findings, _ := r.Count(); findings != 1 {
				t.Fatalf("got %v, want one finding for both XRs", r.Findings())
			}
			got := r.XRs[0].Findings[0]
			want := []any{simulatetest.TemplateLine + 6, []string{"app"}, []string{"App team/a", "App team/b"}, swapPackage}
			if diff := cmp.Diff(want, []any{got.Place.Line, got.Subjects(Deleted), got.XRs, got.Remedy}); diff != "" {
				t.Errorf("the line, what is deleted, the XRs and the remedy, -want +got:\n%s", diff)
			}
			if !slices.Contains(got.Outages, tc.outage) {
				t.Errorf("got the outages %q, want %q among them", got.Outages, tc.outage)
			}
		})
	}
}

func TestWhoPlaysAStep(t *testing.T) {
	const guarded = "=== db\n{{ if (getComposedResource . \"db\").status.id }}\n=== app\n{{ end }}\n"
	for name, tc := range map[string]struct {
		function, more string
		want           finding.Verdict
	}{
		"ThePeer":             {"function-go-templating", "", finding.Failed},
		"OurName":             {"function-sync-waves", "", finding.Passed},
		"OneOfOurFunctions":   {"function-go-templating", `{{ $_ := required "a" 1 }}`, finding.Passed},
		"OnlyAWordInAComment": {"function-go-templating", "# (required ) gotemplating.fn.crossplane.io/protect", finding.Failed},
	} {
		t.Run(name, func(t *testing.T) {
			simulatetest.WriteApp(t, tc.function, guarded+tc.more+"\n", "a")
			if all := run(t).Findings(); finding.Judge(all) != tc.want {
				t.Errorf("got %v, want the verdict %s", all, tc.want)
			}
		})
	}
}

func TestAnXRThatIsWrongDoesNotStopTheOthers(t *testing.T) {
	simulatetest.WriteApp(t, "function-sync-waves", "=== db\n", "Not_A_Name", "b")
	r := run(t)
	wrong := finding.Of(r.Findings(), finding.Error)
	if len(r.XRs) != 1 || r.XRs[0].Outages == 0 || len(wrong) != 1 || wrong[0].Place.File != "xr.yaml" {
		t.Errorf("got %d XRs and the errors %v", len(r.XRs), wrong)
	}
}
