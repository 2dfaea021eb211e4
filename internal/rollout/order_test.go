package rollout_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
)

const (
	infer     = "waves: {infer: true}"
	ordered   = "waves: {updates: Ordered}"
	failedJob = "{apiVersion: batch/v1, kind: Job, status: {conditions: [{type: Failed, status: 'True', reason: DeadlineExceeded}]}}"
)

func needs(name string) string {
	return `spec: {id: {{ (getComposedResource . "` + name + `").status.id | quote }} }`
}

func TestDependencies(t *testing.T) {
	play(t, map[string]scene{
		"a pattern doesn't match its own user": {
			template: thing("a", "") + thing("z", `depends-on: "*"`),
			observed: objects{"a": ready},
			want:     want{desired: "a z", reason: "Waiting"},
		},
		"a pattern that matches nothing is no predecessor": {
			template: thing("z", "depends-on: none-*", "spec: {n: {{ div 1 0 }} }"),
			want:     want{fatal: has("div")},
		},
		"a malformed pattern": {
			template: thing("z", `depends-on: "a[b"`),
			want:     want{fatal: has("inline.template:2", `resource "z"`, `"a[b"`)},
		},
		"depending on itself": {
			template: thing("a", "depends-on: a"),
			want:     want{fatal: has("inline.template:2", "cycle: a depends on a")},
		},
		"a misspelt name": {
			template: thing("network", "") + thing("db", "depends-on: netwrok"),
			want:     want{desired: "network", reason: "Waiting", unready: true, warnings: has(`did you mean "network"`), message: has("netwrok (nothing renders it)")},
		},
		"a name that a skipped block may render waits quietly": {
			template: db + `{{ range index (getComposedResource . "db").status "zones" }}` + "\n" + thing("r-{{ . }}", "2") + "{{ end }}\n" + thing("app", "3; depends-on: r-a"),
			want:     want{desired: "db", reason: "Waiting", unready: true},
		},
		"a gate by name": {
			template: gate("g", "", "approval: true") + thing("a", "depends-on: g") + thing("b", ""),
			want:     want{desired: "b", reason: "WaitingForGate", unready: true},
		},
		"depends-on waits for a resource that doesn't block": {
			template: thing("a", `1; blocking: "false"`) + thing("b", "2; depends-on: a") + thing("c", "2"),
			want:     want{desired: "a c", reason: "Waiting", unready: true},
		},
		"lower waves hold a resource that doesn't block": {
			template: db + thing("a", `2; blocking: "false"`) + thing("b", "3"),
			want:     want{desired: "db", reason: "Waiting", unready: true},
		},
		"inferred edges join those that are written": {
			template: thing("db", "") + thing("net", "") + thing("app", "depends-on: net", needs("db")),
			input:    infer,
			observed: objects{"db": readyWith("id: x"), "net": ready},
			want:     want{desired: "app db net", reason: "Waiting", fields: map[string]any{"app metadata.annotations[~/depends-on]": "net, db"}},
		},
		"a resource doesn't infer itself": {
			template: thing("app", "", needs("app")),
			input:    infer,
			want:     want{desired: "app", reason: "Waiting", fields: map[string]any{"app metadata.annotations[~/depends-on]": nil}},
		},
		"an inferred edge that closes a cycle is left out": {
			template: thing("a", "", needs("b")) + thing("b", "", needs("a")),
			input:    infer,
			want:     want{desired: "b", reason: "Waiting", unready: true, warnings: has(`resource "b"`, `"a"`, "cycle")},
		},
		"so is one against the waves": {
			template: thing("a", "1", needs("b")) + thing("b", "2"),
			input:    infer,
			want:     want{desired: "a", reason: "Waiting", unready: true, warnings: has(`resource "a"`, "cycle")},
		},
		"an error in a condition infers an edge": {
			template: thing("db", "") + thing("app", "", `{{ if index (getComposedResource . "db").status "up" }}spec: {}{{ end }}`),
			input:    infer,
			want:     want{desired: "db", reason: "Waiting", unready: true},
		},
		"missingkey=error doesn't stop the first reconcile": {
			template: thing("db", "") + thing("app", "", "spec: {id: {{ .observed.resources.db.resource.status.id }} }"),
			input:    "{waves: {infer: true}, options: [missingkey=error]}",
			want:     want{desired: "db", reason: "Waiting", unready: true},
		},
		"missingkey=error on a read that names no resource waits too": {
			template: thing("db", "") + thing("app", "", "spec: {count: {{ len .observed.resources }} }"),
			input:    "{waves: {infer: true}, options: [missingkey=error]}",
			want:     want{desired: "db", reason: "WaitingForValue", unready: true, warnings: has("missingkey")},
		},
		"a need of what nothing renders waits": {
			template: thing("app", "", needs("db")),
			input:    infer,
			want:     want{reason: "Waiting", unready: true, warnings: has(`needs a value from "db"`)},
		},
		"until a later step's resource has the value": {
			template: thing("app", "", needs("db")),
			input:    infer,
			observed: objects{"db": readyWith("id: x")},
			want:     want{desired: "app", reason: "Waiting"},
		},
	})
}

func TestGates(t *testing.T) {
	soak := db + gate("soak", "2", "delay: 10m") + thing("app", "9")
	play(t, map[string]scene{
		"a delay counts from the last predecessor": {
			template: soak + thing("net", "0"),
			observed: objects{"db": readyFor(time.Hour), "net": readyFor(10*time.Minute - 20*time.Second)},
			want:     want{desired: "db net", reason: "WaitingForGate", unready: true, message: has("gate soak (a delay of 10m0s)"), ttl: 20 * time.Second},
		},
		"a delay ends on time": {
			template: soak,
			observed: objects{"db": readyFor(10 * time.Minute)},
			want:     want{desired: "app db", reason: "Waiting"},
		},
		"a delay stays passed": {
			template: soak,
			observed: objects{"db": readyFor(0), "app": ready},
			want:     want{desired: "app db", reason: "Complete"},
		},
		"delays add up": {
			template: soak + gate("more", "3", "delay: 10m"),
			observed: objects{"db": readyFor(15 * time.Minute)},
			want:     want{desired: "db", reason: "WaitingForGate", unready: true, message: has("gate more")},
		},
		"a delay with no predecessor counts from the XR's creation": {
			template: gate("soak", "2", "delay: 10m") + thing("app", "9"),
			xr:       "metadata: {creationTimestamp: " + ago(time.Minute) + "}",
			want:     want{reason: "WaitingForGate", unready: true},
		},
		"a delay after an approval counts from the approval": {
			template: soak + gate("ok", "1", "approval: true"),
			xr: "metadata: {annotations: {approve.~/ok: 'true'}, managedFields: [{time: " + ago(time.Minute) +
				", fieldsV1: {'f:metadata': {'f:annotations': {'f:approve.~/ok': {}}}}}]}",
			observed: objects{"db": readyFor(time.Hour)},
			want:     want{desired: "db", reason: "WaitingForGate", unready: true, message: has("gate soak")},
		},
		"all that the spec names must hold": {
			template: gate("g", "1", "approval: true, open: false") + thing("app", "2"),
			xr:       annotated("approve.~/g: 'true'"),
			want:     want{reason: "WaitingForGate", unready: true, message: has("spec.open is false at inline.template:2")},
		},
		"open doesn't stay passed": {
			template: gate("g", "1", "open: false") + thing("app", "2") + thing("web", "2"),
			observed: objects{"app": ready},
			want:     want{desired: "app", reason: "WaitingForGate", unready: true},
		},
		"a resource beside the gate doesn't pass it": {
			template: gate("g", "1", "approval: true") + db + thing("app", "2"),
			observed: objects{"db": ready},
			want:     want{desired: "db", reason: "WaitingForGate", unready: true},
		},
		"nor does one that no wave ever held": {
			template: gate("g", "-1", "approval: true") + thing("app", "2"),
			observed: objects{"other": ready},
			want:     want{desired: "other*", reason: "WaitingForGate", unready: true},
		},
		"nor does a higher wave, if the gate doesn't block": {
			template: gate("g", `0; blocking: "false"`, "approval: true") + thing("a", "1; depends-on: g") + thing("b", "2"),
			observed: objects{"b": ready},
			want:     want{desired: "b", reason: "WaitingForGate", unready: true},
		},
		"a delay that the XR's spec lacks is fatal with no predecessor": {
			template: gate("g", "", "delay: {{ .observed.composite.resource.spec.soak }}"),
			want:     want{fatal: has("spec.delay")},
		},
		"a last gate keeps the XR unready": {
			template: db + gate("g", "2", "approval: true"),
			observed: objects{"db": ready},
			want:     want{desired: "db", reason: "WaitingForGate", unready: true},
		},
		"a gate waits for a required resource that doesn't exist yet": {
			template: needSettings + gate("g", "", `open: {{ eq (index (getExtraResources . "settings") 0).resource.data.state "ok" }}`) + db,
			required: map[string][]string{"settings": nil},
			want:     want{reason: "WaitingForValue", unready: true, warnings: has(`gate "g"`)},
		},
	})
}

func TestOrderedUpdates(t *testing.T) {
	template := db + thing("app", "2", "spec: {id: new}")
	revision := func(template string) string { return scene{template: template, input: ordered}.run(t).revision("db") }
	at := func(template string) string { return annotated("~/revision: '" + revision(template) + "'") }
	mutual := thing("db", "1", `spec: {id: {{ (getComposedResource . "app").status.id | default "" | quote }} }`) + thing("app", "2")
	play(t, map[string]scene{
		"turning it on starts with the first wave": {
			template: template, input: ordered,
			observed: objects{"db": liveApp, "app": liveApp},
			want:     want{desired: "app* db", reason: "Waiting", unready: true, message: has("db (change not applied yet)"), ttl: time.Second},
		},
		"the change must be synced": {
			template: template, input: ordered,
			observed: objects{"db": at(template) + "status: {conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'False'}]}", "app": liveApp},
			want:     want{desired: "app* db", reason: "Waiting", unready: true, message: has("db (change not synced yet)")},
		},
		"then the next wave gets it": {
			template: template, input: ordered,
			observed: objects{"db": at(template) + ready, "app": liveApp},
			want:     want{desired: "app db", reason: "Waiting", fields: map[string]any{"app spec.id": "new"}},
		},
		"and the rollout completes": {
			template: template, input: ordered,
			observed: objects{"db": at(template) + ready, "app": at(template) + liveApp},
			want:     want{desired: "app db", reason: "Complete"},
		},
		"only a token jumps the queue": {
			template: template, input: ordered,
			xr:       annotated("~/thaw: app"),
			observed: objects{"db": creating, "app": liveApp},
			want:     want{desired: "app* db", reason: "Waiting", unready: true, message: has("~/thaw=app@"), warnings: has("does nothing for app")},
		},
		"a resource that is kept for a held one gives up its turn": {
			template: mutual, input: ordered, then: []step{orderOnly},
			observed: objects{"db": liveApp},
			want: want{desired: "db*", reason: "Waiting", unready: true, fields: map[string]any{
				"db spec.id": "i-1", "db metadata.annotations[~/revision]": revision(mutual),
			}},
		},
		"a higher wave's old revision doesn't freeze its reader for ever": {
			template: mutual, input: ordered,
			observed: objects{"db": liveApp, "app": ready},
			want:     want{desired: "app db", reason: "Waiting", message: has("db (change not applied yet)")},
		},
	})
}

func TestRevision(t *testing.T) {
	revision := func(template, spec string) string {
		return scene{template: template, input: ordered, xr: "spec: {" + spec + "}"}.run(t).revision("db")
	}
	base := revision(db, "size: 1, tags: {a: b, c: d}")
	for name, tc := range map[string]struct {
		template, spec string
		same           bool
	}{
		"the same":               {db, "tags: {c: d, a: b}, size: 1", true},
		"Crossplane 2's fields":  {db, "size: 1, tags: {a: b, c: d}, crossplane: {resourceRefs: [x]}", true},
		"Crossplane 1's fields":  {db, "size: 1, tags: {a: b, c: d}, resourceRefs: [x], claimRef: {}, compositionRevisionRef: {}, writeConnectionSecretToRef: {}", true},
		"a v2 user's own field":  {db, "size: 1, tags: {a: b, c: d}, crossplane: {}, writeConnectionSecretToRef: {}", false},
		"another value":          {db, "size: 2, tags: {a: b, c: d}", false},
		"another type":           {db, "size: '1', tags: {a: b, c: d}", false},
		"a nested machinery key": {db, "size: 1, tags: {a: b, c: d, claimRef: x}", false},
		"another template":       {db + "spec: {}", "size: 1, tags: {a: b, c: d}", false},
	} {
		if same := revision(tc.template, tc.spec) == base; same != tc.same {
			t.Errorf("%s: the revision is the same: want %t, got %t", name, tc.same, same)
		}
	}
}

func TestTTL(t *testing.T) {
	const unresponsive = "status: {conditions: [{type: Responsive, status: 'False'}]}"
	waiting := func(since time.Duration, input, xr string, ttl time.Duration) scene {
		return scene{
			template: db + thing("app", "2"), input: input, xr: xr,
			observed: objects{"db": readyFor(time.Hour), "app": "metadata: {creationTimestamp: " + ago(since) + "}\n" + creating},
			want:     want{desired: "app db", reason: "Waiting", ttl: ttl},
		}
	}
	play(t, map[string]scene{
		"just after progress":          waiting(2*time.Second, "", "", time.Second),
		"a clock that is ahead":        waiting(-time.Minute, "", "", time.Second),
		"a minute on":                  waiting(time.Minute, "", "", 8*time.Second),
		"long after":                   waiting(time.Hour, "", "", time.Minute),
		"a longer configured TTL":      waiting(time.Hour, "ttl: 5m", "", 5*time.Minute),
		"a configured TTL of 0":        waiting(time.Hour, "ttl: 0s", "", time.Minute),
		"an open circuit breaker":      waiting(time.Hour, "", unresponsive, 10*time.Second),
		"and a shorter configured TTL": waiting(time.Hour, "ttl: 3s", unresponsive, 3*time.Second),
		"while creating": {
			template: db,
			want:     want{desired: "db", reason: "Waiting", ttl: time.Second},
		},
		"while creating in vain": {
			template: db,
			xr:       "status: {conditions: [{type: WavesReady, message: 'Wave 1 (1 of 1) waits for db (not created yet).', lastTransitionTime: " + ago(time.Hour) + "}]}",
			want:     want{desired: "db", reason: "Waiting", ttl: time.Minute},
		},
		"even when all is done": {
			template: db, xr: unresponsive,
			observed: objects{"db": readyFor(0)},
			want:     want{desired: "db", reason: "Complete", ttl: 10 * time.Second},
		},
	})
}

func TestMessage(t *testing.T) {
	var many strings.Builder
	for i := range 8 {
		many.WriteString(thing(fmt.Sprint("a", i), "1") + thing(fmt.Sprint("b", i), "2"))
	}
	for name, tc := range map[string]struct {
		scene scene
		want  string
	}{
		"ordinary waiting": {
			scene{template: thing("server", "1") + thing("config", "2"), observed: objects{"server": creating}},
			"Wave 1 (1 of 2) waits for server (Creating). Held: config.",
		},
		"long lists, with a failure first": {
			scene{template: many.String(), observed: objects{"a7": failedJob}},
			"Wave 1 (1 of 2) waits for a7 (failed: DeadlineExceeded), a0 (not created yet), a1 (not created yet), a2 (not created yet), " +
				"a3 (not created yet) and 3 more. Held: b0, b1, b2, b3, b4 and 3 more.",
		},
		"a claim that may bind on first use": {
			scene{template: db + thing("pod", "2"), observed: objects{"db": "{apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Pending}}"}},
			`Wave 1 (1 of 2) waits for db (Pending). Held: pod. If db binds on first use, it waits for its Pod: put both in one wave, or give it blocking: "false".`,
		},
		"an erased mark": {
			scene{
				template: db + thing("app", "2"),
				xr:       "status: {conditions: [{type: Ready, status: 'True'}, {type: WavesReady, reason: Waiting}]}",
				observed: objects{"db": creating},
			},
			"Wave 1 (1 of 2) waits for db (Creating). Held: app. " +
				"The XR is Ready because a later step erases the mark that it isn't: end the pipeline with a step that only orders.",
		},
	} {
		if diff := cmp.Diff(tc.want, tc.scene.run(t).condition().GetMessage()); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}

func TestAutoReady(t *testing.T) {
	r := scene{
		template: thing("a", "") + thing("b", "") + thing("c", "ready-when: self.status.up") + thing("d", `ready: "True"`),
		input:    "autoReady: true",
		observed: objects{"a": ready, "b": creating, "c": "status: {up: true}"},
	}.run(t)
	want{desired: "a b c d", ttl: time.Minute}.check(t, r)
	got := map[string]fnv1.Ready{}
	for name, resource := range r.last.GetDesired().GetResources() {
		got[name] = resource.GetReady()
	}
	yes, no := fnv1.Ready_READY_TRUE, fnv1.Ready_READY_FALSE
	if diff := cmp.Diff(map[string]fnv1.Ready{"a": yes, "b": no, "c": yes, "d": no}, got); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
}
