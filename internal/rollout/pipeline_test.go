package rollout_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

func TestSeveralSteps(t *testing.T) {
	inWave := func(wave string) string { return annotated("~/sync-wave: '" + wave + "'") }
	eraser := step{others: objects{}}
	play(t, map[string]scene{
		"another function's annotations are read as our own": {
			then: []step{{others: objects{
				"a": annotated("~/sync-wave: 1, ~/ready-when: self.status.up"),
				"b": annotated("~/depends-on: a"), "c": inWave("2"),
			}}, orderOnly},
			want: want{fatal: has("cycle", "b depends on a", "a (wave 1) comes after b (wave 0)")},
		},
		"and stripped, or made strings": {
			then:     []step{{others: objects{"a": annotated("~/sync-wave: 1, ~/ready-when: self.status.up"), "b": inWave("2")}}, orderOnly},
			observed: objects{"a": "status: {up: true}"},
			want: want{desired: "a b", reason: "Waiting", fields: map[string]any{
				"a metadata.annotations": map[string]any{keys.SyncWave: "1"},
			}},
		},
		"a bad wave names the resource": {
			then: []step{{others: objects{"a": inWave("first")}}, orderOnly},
			want: want{fatal: has(`"a"`, "sync-wave", "first")},
		},
		"another function's update goes through an outage": {
			then:     []step{{others: objects{"a": inWave("1"), "b": inWave("2") + "spec: {id: new}"}}, orderOnly},
			observed: objects{"a": creating, "b": liveApp},
			want:     want{desired: "a b", reason: "Waiting"},
		},
		"unless it loses a field": {
			then:     []step{{others: objects{"a": inWave("1"), "b": inWave("2")}}, orderOnly},
			observed: objects{"a": creating, "b": liveApp},
			want:     want{desired: "a b*", reason: "Waiting"},
		},
		"an earlier step of ours knows that the loss is meant": {
			template: db + thing("app", "2"),
			then:     []step{orderOnly},
			observed: objects{"db": creating, "app": liveApp},
			want:     want{desired: "app db", reason: "Waiting"},
		},
		"a later step holds what an earlier one emits": {
			template: db + thing("app", "3"),
			then:     []step{{template: thing("user", "2")}},
			observed: objects{"db": ready},
			want:     want{desired: "db user", reason: "Waiting", unready: true, message: has("Wave 2 (2 of 3) waits for user", "Held: app.")},
		},
		"an earlier step's resource with no annotation is in wave 0, and passes": {
			template: thing("plain", "") + db,
			then:     []step{{template: thing("first", "-1") + thing("app", "1")}},
			want:     want{desired: "first plain", reason: "Waiting", unready: true},
		},
		"an earlier step's verdict stands": {
			template: thing("db", "1; ready-when: self.status.up"),
			then:     []step{{template: thing("app", "2")}},
			observed: objects{"db": "status: {up: true}"},
			want:     want{desired: "app db", reason: "Waiting"},
		},
		"so does its failure": {
			template: thing("db", "1; failed-when: self.status.down"),
			then:     []step{{template: thing("app", "2")}},
			observed: objects{"db": readyWith("down: true")},
			want:     want{desired: "db", reason: "Failed", unready: true, message: has("db (failed"), warnings: has(`"db": failed`)},
		},
		"and its freeze": {
			template: db + thing("app", "2", needs("db")),
			then:     []step{{others: objects{"app": "spec: {patched: true}"}}, {template: thing("web", "3")}},
			observed: objects{"db": ready, "app": liveApp},
			want: want{
				desired: "app* db", reason: "WaitingForValue", unready: true, warnings: has("status.id"),
				fields: map[string]any{"app spec": map[string]any{"id": "i-1"}},
			},
		},
		"a patch doesn't bring a held resource back": {
			template: db + thing("app", "2"),
			then:     []step{{others: objects{"app": "spec: {patched: true}"}}, orderOnly},
			want:     want{desired: "db", reason: "Waiting", unready: true, message: has("patches app")},
		},
		"a last step that only orders restores the mark": {
			template: db + gate("ok", "2", "approval: true") + thing("app", "3"),
			then:     []step{eraser, orderOnly, eraser, orderOnly},
			observed: objects{"db": ready},
			want:     want{desired: "db", reason: "WaitingForGate", unready: true, message: has("approve.~/ok")},
		},
		"a later step may depend on an earlier step's gate": {
			template: gate("ok", "", "open: true"),
			then:     []step{{template: thing("app", "depends-on: ok")}},
			want:     want{desired: "app", reason: "Waiting"},
		},
		"a later step's live resource keeps an earlier step's gate passed": {
			template: gate("ok", "1", "approval: true"),
			then:     []step{{template: thing("app", "2")}},
			observed: objects{"app": inWave("2") + ready},
			want:     want{desired: "app", reason: "Complete"},
		},
		"an earlier step's skipped block holds later waves": {
			template: db + `{{ range index (getComposedResource . "db").status.net "zones" }}` + "\n" + thing("r-{{ . }}", "2") + "{{ end }}",
			then:     []step{{template: thing("app", "3")}},
			observed: objects{"db": ready},
			want:     want{desired: "db", reason: "WaitingForValue", unready: true, warnings: has("zones")},
		},
		"what an earlier step only keeps blocks nothing": {
			template: db,
			then:     []step{{template: thing("app", "depends-on: old")}},
			observed: objects{"db": creating, "old": inWave("2") + ready},
			want:     want{desired: "app db old*", reason: "Waiting", unready: true},
		},
		"it is ordered if a step in between renders it": {
			template: db,
			then:     []step{{others: objects{"mid": inWave("2") + "spec: {id: new}"}}, {template: thing("app", "3; depends-on: mid")}},
			observed: objects{"db": creating, "mid": inWave("2") + liveApp},
			want:     want{desired: "db mid", reason: "Waiting", unready: true, fields: map[string]any{"mid spec.id": "new"}},
		},
		"and a later step's other name for its object is held": {
			template: db,
			then:     []step{{template: thing("new", "1", "  name: x")}},
			observed: objects{"db": creating, "old": "metadata: {name: x, annotations: {~/sync-wave: '2'}}"},
			want:     want{desired: "db old*", reason: "Waiting", unready: true, message: has("old still has its object")},
		},
	})
}

func TestEachStepHasItsOwnCondition(t *testing.T) {
	var got []string
	for _, c := range (scene{template: db, then: []step{orderOnly, {template: thing("plain", "")}, orderOnly}}).run(t).conditions {
		got = append(got, c.GetType())
	}
	if diff := cmp.Diff([]string{"WavesReady", "WavesReady2", "WavesReady3"}, got); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}

func TestAStepReplacesItsOwnEntry(t *testing.T) {
	s := scene{observed: objects{"db": ready}}
	f, req := newFunction(), s.request(t)
	req.Input = step{template: db}.toInput(t)
	earlier, _ := f.RunFunction(t.Context(), req)

	input := step{template: needSettings + thing("app", "2", `spec: {tier: {{ (index (getExtraResources . "settings") 0).resource.tier }} }`)}.toInput(t)
	req.Input, req.Desired, req.Context = input, earlier.GetDesired(), earlier.GetContext()
	lacking, _ := f.RunFunction(t.Context(), req)

	s.required = map[string][]string{"settings": {"tier: gold"}}
	req.RequiredResources = s.request(t).GetRequiredResources()
	want, _ := f.RunFunction(t.Context(), req)
	req.Context = lacking.GetContext()
	got, _ := f.RunFunction(t.Context(), req)
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" || got.GetDesired().GetResources()["app"] == nil {
		t.Errorf("want app, and the response to a fresh context: -want, +got:\n%s", diff)
	}
}

func TestALaterStepShowsNoSecret(t *testing.T) {
	const password = `{{ (getComposedConnectionDetails . "db").password | b64dec }}`
	f, req := newFunction(), scene{observed: objects{"db": ready}}.request(t)
	req.Observed.Resources["db"].ConnectionDetails = map[string][]byte{"password": []byte("hunter2")}
	first := step{template: db + gate("ok", "2", `approval: true, message: "use `+password+`"`) + thing("user-"+password, "3")}
	for _, step := range []step{first, orderOnly, orderOnly} {
		req.Input = step.toInput(t)
		rsp, _ := f.RunFunction(t.Context(), req)
		if message := rsp.GetConditions()[0].GetMessage(); strings.Contains(message, "hunter2") || !strings.Contains(message, "Held: ") {
			t.Errorf("want what is held, and no password, in %q", message)
		}
		req.Desired, req.Context = rsp.GetDesired(), rsp.GetContext()
	}
}

func TestOnlyOneStepStampsAResource(t *testing.T) {
	first := scene{template: db, input: ordered}
	both := first
	both.then = []step{{template: thing("app", "1"), input: ordered}}
	r := both.run(t)
	if want := first.run(t).revision("db"); r.revision("db") != want || r.revision("app") == want {
		t.Errorf("want only db at revision %s, got db at %s and app at %s", want, r.revision("db"), r.revision("app"))
	}
}
