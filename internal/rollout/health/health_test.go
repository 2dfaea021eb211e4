package health

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

type fixture struct {
	State, Reason string
	Unknowable    bool
	Object        map[string]any
}

func fixtures(t *testing.T) map[string]fixture {
	t.Helper()
	files, err := filepath.Glob("testdata/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("cannot find fixtures: %v", err)
	}
	all := map[string]fixture{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if err := yaml.Unmarshal(text, &all); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func view(tb testing.TB, obj map[string]any) object.View {
	tb.Helper()
	s, err := structpb.NewStruct(obj)
	if err != nil {
		tb.Fatal(err)
	}
	return object.Of(s)
}

// parse gives a missing object for an empty text.
func parse(tb testing.TB, text string) object.View {
	tb.Helper()
	if text == "" {
		return object.View{}
	}
	var obj map[string]any
	if err := yaml.Unmarshal([]byte(text), &obj); err != nil {
		tb.Fatal(err)
	}
	return view(tb, obj)
}

func verdictOn(t *testing.T, obj map[string]any) Verdict {
	t.Helper()
	got, err := Check(view(t, obj), kube.Readiness{}, limit.NewBudget(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestCheckByKind(t *testing.T) {
	states := map[string]State{"": NotReady, "Ready": Ready, "Failed": Failed}
	for name, f := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			want := Verdict{State: states[f.State], Reason: f.Reason, Unknowable: f.Unknowable}
			if diff := cmp.Diff(want, verdictOn(t, f.Object)); diff != "" {
				t.Errorf("Check: -want, +got:\n%s", diff)
			}
		})
	}
}

const job = "apiVersion: batch/v1\nkind: Job\n"

func TestSince(t *testing.T) {
	const created = `metadata: {creationTimestamp: "2026-01-01T00:00:00Z"}` + "\n"
	creation := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	cases := map[string]struct {
		object string
		want   time.Time
	}{
		"Transition":    {created + `status: {conditions: [{type: Ready, lastTransitionTime: "2026-01-01T01:00:00Z"}]}`, creation.Add(time.Hour)},
		"Creation":      {created, creation},
		"BadTime":       {created + `status: {conditions: [{type: Ready, lastTransitionTime: soon}]}`, creation},
		"JobCompletion": {created + job + `status: {completionTime: "2026-01-01T01:00:00Z"}`, creation.Add(time.Hour)},
		"JobCondition":  {created + job + `status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}`, creation.Add(time.Hour)},
		"SecondRollout": {created + `apiVersion: apps/v1
kind: Deployment
status:
  conditions:
    - {type: Available, status: "True", lastTransitionTime: "2026-01-01T00:01:00Z"}
    - {type: Progressing, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z", lastUpdateTime: "2026-01-01T01:00:00Z"}`, creation.Add(time.Hour)},
		"LastStatusWrite": {`apiVersion: apps/v1
kind: StatefulSet
metadata: {managedFields: [{subresource: status, time: "2026-01-01T01:00:00Z"}, {time: "2026-01-01T02:00:00Z"}]}`, creation.Add(time.Hour)},
		"Application": {created + `apiVersion: argoproj.io/v1alpha1
kind: Application
status: {health: {lastTransitionTime: "2026-01-01T00:01:00Z"}, operationState: {finishedAt: "2026-01-01T01:00:00Z"}}`, creation.Add(time.Hour)},
		"WrappedJob": {created + `apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
status:
  conditions: [{type: Ready, lastTransitionTime: "2026-01-01T00:00:01Z"}]
  atProvider: {manifest: {apiVersion: batch/v1, kind: Job, status: {completionTime: "2026-01-01T01:00:00Z"}}}`, creation.Add(time.Hour)},
		"OnlyReadyWithoutARule": {created + `status: {conditions: [{type: Synced, status: "True", lastTransitionTime: "2026-01-01T01:00:00Z"}]}`, creation},
		"Neither":               {"kind: Thing", time.Time{}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if got := Since(parse(t, tc.object)); !got.Equal(tc.want) {
				t.Errorf("Since = %v, want %v", got, tc.want)
			}
		})
	}
}

func TestSynced(t *testing.T) {
	cases := map[string]struct {
		status string
		want   bool
	}{
		"NoSign":         {`{}`, true},
		"Current":        {`{observedGeneration: 2, conditions: [{type: Synced, status: "True", observedGeneration: 2}]}`, true},
		"StaleStatus":    {`{observedGeneration: 1}`, false},
		"StaleSynced":    {`{conditions: [{type: Synced, status: "True", observedGeneration: 1}]}`, false},
		"StaleReady":     {`{conditions: [{type: Ready, status: "True", observedGeneration: 1}]}`, false},
		"StaleOther":     {`{conditions: [{type: Responsive, status: "True", observedGeneration: 1}]}`, true},
		"UpdateRefused":  {`{conditions: [{type: Synced, status: "False"}]}`, false},
		"UpdateUnderWay": {`{conditions: [{type: Synced, status: "True"}, {type: AsyncOperation, status: "False"}]}`, false},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if got := Synced(parse(t, "metadata: {generation: 2}\nstatus: "+tc.status)); got != tc.want {
				t.Errorf("Synced = %v, want %v", got, tc.want)
			}
		})
	}
}

func TestKnows(t *testing.T) {
	cases := map[[2]string]bool{
		{"apps/v1", "Deployment"}:                        true,
		{"v1", "ConfigMap"}:                              true,
		{"helm.crossplane.io/v1beta1", "ProviderConfig"}: true,
		{"example.org/v1", "ConfigMap"}:                  false,
	}
	for kind, want := range cases {
		if got := Knows(kind[0], kind[1]); got != want {
			t.Errorf("Knows(%v) = %v, want %v", kind, got, want)
		}
	}
}
