package health

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestReasonsOfConditions(t *testing.T) {
	type reasons struct{ Unsynced, Async, Waves string }
	began := time.Date(2026, 1, 1, 12, 0, 0, 5e8, time.UTC)
	const (
		before  = `status: "False", reason: Refused, lastTransitionTime: "2026-01-01T11:59:59Z"}`
		since   = `status: "False", reason: Refused, lastTransitionTime: "2026-01-01T12:00:00Z"}`
		isReady = `{type: Ready, status: "True"}, `
	)
	for conditions, want := range map[string]reasons{
		`{type: Synced, status: "True"}, {type: LastAsyncOperation, status: "True"}, {type: WavesReady, status: "True"}`: {},

		`{type: Synced, status: "False", reason: ReconcileError, message: hunter2}`:                {Unsynced: "ReconcileError"},
		`{type: Synced, status: "False", reason: password hunter2 is short}`:                       {Unsynced: "not Synced"},
		`{type: LastAsyncOperation, status: "False", reason: AsyncUpdateFailure}`:                  {Async: "AsyncUpdateFailure"},
		`{type: LastAsyncOperation, status: "False", observedGeneration: 1}`:                       {},
		`{type: WavesReady, status: "True"}, {type: WavesReady2, status: "False", reason: Failed}`: {Waves: "Failed"},
		`{type: WavesReadyToSurf, status: "False"}`:                                                {},

		`{type: LastAsyncOperation, ` + before: {},
		`{type: LastAsyncOperation, ` + since:  {Async: "Refused"},
		`{type: Synced, status: "False", message: throttled}, {type: LastAsyncOperation, message: too big, ` + before:                {Unsynced: "not Synced"},
		`{type: Synced, status: "False", message: "update failed: too big"}, {type: LastAsyncOperation, message: too big, ` + before: {Unsynced: "not Synced", Async: "Refused"},

		isReady + `{type: WavesReady2, ` + before: {},
		isReady + `{type: WavesReady2, ` + since:  {Waves: "Refused"},
		`{type: WavesReady, ` + before:            {Waves: "Refused"},
		`{type: ChangesApplied, ` + since:         {},
		`{type: ChangesApplied2, ` + since:        {},
	} {
		obj := parse(t, "metadata: {generation: 2}\nstatus: {conditions: ["+conditions+"]}")
		if got := (reasons{UnsyncedReason(obj), AsyncFailure(obj, began), UnfinishedWaves(obj, began)}); got != want {
			t.Errorf("%s: got %+v, want %+v", conditions, got, want)
		}
	}
}

func TestPauses(t *testing.T) {
	const (
		paused    = `status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}, {type: Synced, status: "False", reason: ReconcilePaused}]}`
		annotated = `annotations: {crossplane.io/paused: "true"}`
		fields    = `fieldsV1: {"f:metadata": {"f:annotations": {"f:crossplane.io/paused": {}}}}`
		byXR      = annotated + `, managedFields: [{manager: apiextensions.crossplane.io/composed/0a, operation: Apply, ` + fields + `}]`
		byHand    = annotated + `, managedFields: [{manager: apiextensions.crossplane.io/composed/0a, operation: Apply, fieldsV1: {"f:spec": {}}}, {manager: kubectl, ` + fields + `}]`
	)
	type state struct{ paused, synced bool }
	cases := map[string]struct {
		object string
		want   state
	}{
		"by its document":           {`{metadata: {generation: 1, ` + byXR + `}, ` + paused + `}`, state{paused: true, synced: true}},
		"by its policies":           {`{spec: {managementPolicies: []}, ` + paused + `}`, state{paused: true, synced: true}},
		"by hand":                   {`{metadata: {generation: 1, ` + byHand + `}, ` + paused + `}`, state{paused: true}},
		"with a change of its spec": {`{metadata: {generation: 2, ` + byXR + `}, ` + paused + `}`, state{paused: true}},
		"about to be resumed":       {`{` + paused + `}`, state{paused: true}},
		"throttled":                 {`{metadata: {` + byXR + `}, status: {conditions: [{type: Synced, status: "False", reason: ReconcileError}]}}`, state{}},
		"suspended by Flux":         {`{apiVersion: helm.toolkit.fluxcd.io/v2, metadata: {generation: 2}, spec: {suspend: true}, status: {observedGeneration: 1}}`, state{paused: true}},
	}
	for name, tc := range cases {
		obj := parse(t, tc.object)
		if got := (state{subjectOf(obj).isPaused() || subjectOf(obj).isSuspended(), Synced(obj)}); got != tc.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tc.want)
		}
	}
}

func TestAnObjectIsNotSyncedBeforeWhatItWraps(t *testing.T) {
	if Synced(view(t, fixtures(t)["object around a release that hasn't seen its change"].Object)) {
		t.Error("Synced = true")
	}
}

func TestJobStates(t *testing.T) {
	type state struct{ running, ended bool }
	for text, want := range map[string]state{
		job:                         {},
		job + "status: {active: 1}": {running: true},
		job + `status: {conditions: [{type: Complete, status: "True"}]}`:                 {ended: true},
		job + `status: {active: 1, conditions: [{type: FailureTarget, status: "True"}]}`: {ended: true},
		"apiVersion: glue.aws.upbound.io/v1\nkind: Job\nstatus: {active: 1}":             {},
	} {
		if got := (state{JobIsRunning(parse(t, text)), JobHasEnded(parse(t, text))}); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

func managed(spec, status string) string {
	return "{spec: {forProvider: " + spec + "}, status: {atProvider: " + status + "}}"
}

func paths(mirrors []Mirror) string {
	var all []string
	for _, m := range mirrors {
		all = append(all, m.Path)
	}
	return strings.Join(all, " ")
}

func TestMirrors(t *testing.T) {
	cases := map[string]struct{ old, shown, next, policies, want string }{
		"changed":                            {old: "{a: x, b: 1, c: true, d: same}", next: "{a: z, b: 2, c: false, d: same}", want: "a b c"},
		"not mirrored":                       {old: "{a: North Europe, b: 1}", shown: "{a: northeurope}", next: "{a: West Europe, b: 2}"},
		"unset":                              {old: "{a: x, b: x, c: [x]}", next: "{b: null, c: []}"},
		"a shorter version":                  {old: `{a: "16.3", engineVersion: 16.3}`, next: `{a: "16", engineVersion: 16}`},
		"a shorter name":                     {old: "{sku: P10, host: a.example.org}", next: "{sku: P1, host: a.example}", want: "host sku"},
		"versions that are equal as numbers": {old: `{a: "1.3", b: "1.30"}`, next: `{a: "1.30", b: "1.3"}`, want: "a b"},
		"a smaller quantity":                 {old: `{a: 1.5, b: 1.5Gi, c: 1500m, limits: {cpu: "1.5"}}`, next: `{a: 1, b: "1", c: "1", limits: {cpu: "1"}}`, want: "a b c limits.cpu"},
		"another spelling":                   {old: `{a: 1Gi, b: 500m, c: "2", d: [{m: 1k}, {m: 2k}]}`, next: `{a: 1024Mi, b: 0.5, c: "2.0", d: [{m: 2000}, {m: "1000"}]}`},
		"shown in another spelling":          {old: "{a: 0.5}", shown: "{a: 500m}", next: "{a: 2}", want: "a"},
		"a longer version":                   {old: `{a: "16"}`, next: `{a: "16.3"}`, want: "a"},
		"a smaller number":                   {old: "{a: 100}", next: "{a: 10}", want: "a"},
		"another case":                       {old: "{a: standard}", next: "{a: Standard}"},
		"a block":                            {old: "{disk: [{size: 1}]}", shown: "{disk: [{size: 1, iops: 3}]}", next: "{disk: [{size: 2}]}", want: "disk[0].size"},
		"a tag":                              {old: "{tags: {a.b/c: x}}", next: "{tags: {a.b/c: z}}", want: "tags[a.b/c]"},
		"a set":                              {old: "{ids: [a, b]}", shown: "{ids: [b, a]}", next: "{ids: [a, c]}", want: "ids"},
		"a reordered set":                    {old: "{rules: [{port: 1}, {port: 2}]}", next: "{rules: [{port: 2}, {port: 1}]}"},
		"only observed":                      {old: "{a: x}", next: "{a: z}", policies: "[Observe, Create]"},
		"paused by policies":                 {old: "{a: x}", next: "{a: z}", policies: "[]"},
		"updates allowed":                    {old: "{a: x}", next: "{a: z}", policies: "[Observe, Update]", want: "a"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if tc.shown == "" {
				tc.shown = tc.old
			}
			next := parse(t, "spec: {forProvider: "+tc.next+", managementPolicies: "+tc.policies+" }")
			mirrors := Mirrors(parse(t, managed(tc.old, tc.shown)), next, nil)
			if got := paths(mirrors); got != tc.want {
				t.Errorf("Mirrors = %q, want %q", got, tc.want)
			}
			if diff := cmp.Diff(mirrors, Lingering(parse(t, managed(tc.next, tc.shown)), mirrors)); diff != "" {
				t.Errorf("while the update runs: -want, +got:\n%s", diff)
			}
			if got := Lingering(parse(t, managed(tc.next, tc.next)), mirrors); got != nil {
				t.Errorf("after the update, %v linger", got)
			}
		})
	}
}

func TestMirrorsOfAChangeUnderWay(t *testing.T) {
	first := Mirrors(parse(t, managed("{v: a}", "{v: a}")), parse(t, managed("{v: b}", "{}")), nil)
	if diff := cmp.Diff([]Mirror{{Path: "v", Old: "ac8d8342"}}, first); diff != "" {
		t.Errorf("memos store the hash: -want, +got:\n%s", diff)
	}
	running := parse(t, managed("{v: b}", "{v: a}"))
	for next, want := range map[string]string{"{v: c}": "v", "{v: a}": "", "{}": ""} {
		if got := paths(Mirrors(running, parse(t, managed(next, "{}")), first)); got != want {
			t.Errorf("on to %s: Mirrors = %q, want %q", next, got, want)
		}
	}
	if got := Lingering(parse(t, managed("{v: b}", "{v: normalised}")), first); got != nil {
		t.Errorf("any other value ends the wait, but %v linger", got)
	}
}

func TestEveryChangedFieldIsWatched(t *testing.T) {
	const fields = 40
	// spec gives each field its new value, except one.
	spec := func(value string, except int) string {
		entries := []string{"region: North Europe"}
		for i := range fields {
			key, v := fmt.Sprint(strings.Repeat("f", 1+3*i), i), value
			if i == except {
				v = "old"
			}
			entries = append(entries, key+": "+v)
		}
		return "{" + strings.Join(entries, ", ") + "}"
	}
	live := func(wanted, shown string) string {
		return managed(wanted, strings.Replace(shown, "North Europe", "northeurope", 1))
	}
	before, after := spec("old", -1), spec("new", -1)
	mirrors := Mirrors(parse(t, live(before, before)), parse(t, live(after, "{}")), nil)
	if size := len(fmt.Sprint(mirrors)); size > 700 {
		t.Errorf("the mirrors take %d bytes of a memo", size)
	}
	for slow := range fields {
		if Lingering(parse(t, live(after, spec("new", slow))), mirrors) == nil {
			t.Errorf("field %d isn't waited for", slow)
		}
	}
	if got := Lingering(parse(t, live(after, after)), mirrors); got != nil {
		t.Errorf("after the update, %v linger", got)
	}
}
