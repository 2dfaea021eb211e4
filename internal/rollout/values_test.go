package rollout_test

import "testing"

const (
	dbID       = `{{ (getComposedResource . "db").status.id | quote }}`
	dbIDOrFail = `{{ index (getComposedResource . "db").status "id" | upper }}`
	dbIDOrNone = `{{ (getComposedResource . "db").status.id | default "" | quote }}`
	liveApp    = "spec: {id: i-1}\n" + ready
)

var (
	db           = thing("db", "1")
	needSettings = meta("ExtraResources", "requirements: {settings: {apiVersion: v1, kind: ConfigMap, matchName: settings}}")
)

func TestValuesThatAreNotThere(t *testing.T) {
	play(t, map[string]scene{
		"a printed <no value> of the XR's spec waits once there are predecessors": {
			template: db + thing("app", "2", "spec: {size: {{ .observed.composite.resource.spec.size }} }"),
			observed: objects{"db": ready},
			want:     want{desired: "db", reason: "WaitingForValue", unready: true, warnings: has(`resource "app"`, "inline.template:15", "spec.size"), message: has("spec.size")},
		},
		"a printed <no value> in the first wave is emitted": {
			template: thing("db", "1", "spec: {size: {{ .observed.composite.resource.spec.size }} }"),
			want:     want{desired: "db", reason: "Waiting", warnings: has("<no value>"), fields: map[string]any{"db spec.size": "<no value>"}},
		},
		"a printed <no value> of a sibling waits": {
			template: db + thing("cache", "2") + thing("app", "2", `spec: {id: {{ (getComposedResource . "cache").status.id }} }`),
			observed: objects{"db": ready},
			want:     want{desired: "cache db", reason: "WaitingForValue", unready: true, warnings: has("status.id")},
		},
		"a quoted absent value of a sibling doesn't": {
			template: db + thing("cache", "2") + thing("app", "2", `spec: {id: {{ (getComposedResource . "cache").status.id | quote }} }`),
			observed: objects{"db": ready},
			want:     want{desired: "app cache db", reason: "Waiting"},
		},
		"an absent value of an indirect dependency waits": {
			template: thing("db", "") + thing("user", "depends-on: db") + thing("app", "depends-on: user", "spec: {id: "+dbID+" }"),
			observed: objects{"db": ready, "user": ready},
			want:     want{desired: "db user", reason: "WaitingForValue", unready: true, warnings: has("in db")},
		},
		"an absent value of the context waits": {
			template: db + thing("app", "2", "spec: {zone: {{ .context.zone | quote }} }"),
			observed: objects{"db": ready},
			want:     want{desired: "db", reason: "WaitingForValue", unready: true, warnings: has("in the context")},
		},
		"an error that depends on a composed resource waits": {
			template: db + thing("app", "2", `spec: {n: {{ div 1 (getComposedResource . "db").status.replicas }} }`),
			observed: objects{"db": readyWith("replicas: 0"), "app": ready},
			want:     want{desired: "app* db", reason: "WaitingForValue", warnings: has(`resource "app"`, "div")},
		},
		"a mistake beside an awaited value is fatal": {
			template: db + thing("app", "2", "spec: {id: "+dbIDOrFail+", n: {{ div 1 0 }} }"),
			observed: objects{"db": ready},
			want:     want{fatal: has(`resource "app"`, "div")},
		},
		"a mistake in a live resource that isn't due freezes it": {
			template: db + thing("app", "2", "spec: {n: {{ div 1 0 }} }"),
			observed: objects{"db": creating, "app": ready},
			want:     want{desired: "app* db", reason: "Waiting", unready: true},
		},
		"a lower wave that doesn't block is no predecessor": {
			template: thing("db", `1; blocking: "false"`) + thing("app", "2", `spec: {id: {{ index "a" "b" }} }`),
			want:     want{fatal: has(`resource "app"`)},
		},
		"invalid YAML is fatal once due": {
			template: db + thing("app", "2", "spec: {a: b: c}"),
			observed: objects{"db": ready},
			want:     want{fatal: has("inline.template:15", "app")},
		},
		"invalid YAML made from a predecessor waits": {
			template: db + thing("app", "2", "spec:", `  url: {{ (getComposedResource . "db").status.url }}`),
			observed: objects{"db": readyWith(`url: "a: b"`)},
			want:     want{desired: "db", reason: "WaitingForValue", unready: true, warnings: has("app")},
		},
		"a wave that isn't known counts last": {
			template: db + thing("app", `sync-wave: "{{ index (getComposedResource . "db").status "wave" }}"`) + thing("web", "2"),
			want:     want{desired: "db", reason: "Waiting", unready: true, message: has("Held: app, web.")},
		},
		"depending on one whose wave isn't known is no cycle": {
			template: db + thing("app", `sync-wave: "{{ index (getComposedResource . "db").status "wave" }}"`) + thing("web", "9; depends-on: app"),
			want:     want{desired: "db", reason: "WaitingForValue", unready: true, warnings: has("app")},
		},
		"names made from absent values replace and prune nothing": {
			template: db + thing(`rule-{{ (getComposedResource . "db").status.id }}`, "2") + thing(`rule-{{ (getComposedResource . "db").status.arn }}`, "2"),
			observed: objects{"db": ready, "rule-7": ready},
			want:     want{desired: "db rule-7*", reason: "WaitingForValue", unready: true, warnings: has("status.id", "status.arn")},
		},
		"annotations made from absent values wait quietly": {
			template: db + thing("app", `2; depends-on: "{{ (getComposedResource . "db").status.peer }}"; ready-when: self.id == `+dbID),
			want:     want{desired: "db", reason: "Waiting", unready: true},
		},
		"an unused error waits for the last wave": {
			template: "{{ $x := div 1 0 }}\n" + db,
			want:     want{desired: "db", reason: "Waiting"},
		},
		"an unused absent value is a Warning at the end": {
			template: `{{ $x := (getComposedResource . "db").status.id | upper }}` + "\n" + db,
			observed: objects{"db": ready},
			want:     want{desired: "db", reason: "Complete", warnings: has("inline.template:1", "upper")},
		},
		"fail in the XR's status is fatal at once": {
			template: db + xrStatus(`x: {{ fail "no" }}`),
			want:     want{fatal: has("no")},
		},
		"a status that stays incomplete is a Warning at the end": {
			template: db + xrStatus("id: "+dbID),
			observed: objects{"db": ready},
			want:     want{desired: "db", reason: "Complete", warnings: has("the XR's status", "status.id")},
		},
	})
}

func TestWaitingNeverHarms(t *testing.T) {
	play(t, map[string]scene{
		"reading every resource reads the predecessors": {
			template: db + thing("app", "2", "spec: {id: i-{{ len .observed.resources }} }"),
			observed: objects{"db": creating, "app": liveApp},
			want:     want{desired: "app* db", reason: "Waiting", unready: true},
		},
		"a gate isn't a resource that is read": {
			template: db + gate("g", "2", "open: false") + thing("app", "3", "spec: {id: i-{{ len .observed.resources }} }"),
			observed: objects{"db": ready, "app": liveApp},
			want:     want{desired: "app db", reason: "WaitingForGate", unready: true},
		},
		"the XR's status doesn't blank a field while a predecessor isn't done": {
			template: db + thing("app", "2", `spec: {id: {{ .observed.composite.resource.status.id | default "" | quote }} }`),
			observed: objects{"db": creating, "app": liveApp},
			want:     want{desired: "app* db", reason: "Waiting"},
		},
		"it may once they are": {
			template: db + thing("app", "2", `spec: {id: {{ .observed.composite.resource.status.id | default "" | quote }} }`),
			observed: objects{"db": ready, "app": liveApp},
			want:     want{desired: "app db", reason: "Complete"},
		},
		"a higher wave doesn't blank a field, and the message says why": {
			template: thing("app", "0", "spec: {id: "+dbIDOrNone+" }") + db,
			observed: objects{"db": creating, "app": liveApp},
			want:     want{desired: "app* db", reason: "Waiting", unready: true, message: has("spec.id of app would change, since db isn't done", "~/thaw")},
		},
		"a resource that is gone for good lets its reader's field go": {
			template: thing("app", "1", "spec: {id: "+dbIDOrNone+" }"),
			observed: objects{"app": liveApp},
			want:     want{desired: "app", reason: "Complete"},
		},
		"a later step's resource that isn't ready doesn't blank a field": {
			template: thing("app", "1", "spec: {id: "+dbIDOrNone+" }"),
			observed: objects{"app": liveApp, "db": creating},
			want:     want{desired: "app*", reason: "Waiting", unready: true},
		},
		"a value from a resource that dropped out and vanished is kept": {
			template: thing("net", "0") + thing("app", "2", `spec: {id: {{ printf "%s/x" (getComposedResource . "db").status.id | b64enc }} }`),
			observed: objects{"net": creating, "app": liveApp},
			want:     want{desired: "app* net", reason: "Waiting"},
		},
		"a bare thaw doesn't emit an incomplete document": {
			template: db + thing("app", "2", "spec: {id: "+dbID+" }") + thing("web", "2"),
			xr:       annotated("~/thaw: 'app, web'"),
			observed: objects{"db": creating, "app": liveApp},
			want:     want{desired: "app* db", reason: "Waiting", unready: true, warnings: has("does nothing for app, web")},
		},
		"a malformed pattern in thaw": {
			template: db,
			xr:       annotated("~/thaw: 'a['"),
			want:     want{desired: "db", reason: "Waiting", warnings: has("does nothing for a[")},
		},
	})
}

func TestDroppedResources(t *testing.T) {
	const inWave2 = "metadata: {name: x, annotations: {~/sync-wave: '2'}}\n"
	play(t, map[string]scene{
		"kept while a lower wave isn't done": {
			template: db,
			observed: objects{"db": creating, "old": inWave2},
			want:     want{desired: "db old*", reason: "Waiting", unready: true, message: has("old would be deleted", "~/thaw=old@")},
		},
		"not kept for its own wave or a higher one": {
			template: thing("db", "2"),
			observed: objects{"db": creating, "old": inWave2, "plain": ready},
			want:     want{desired: "db", reason: "Waiting"},
		},
		"kept for what it depends on, through other dropped resources": {
			template: db,
			observed: objects{"db": creating, "sub-a": annotated("~/depends-on: db"), "b": annotated("~/depends-on: sub-a"), "c": annotated("~/depends-on: sub-*")},
			want:     want{desired: "b* c* db sub-a*", reason: "Waiting", unready: true},
		},
		"old annotations are never fatal": {
			template: db,
			observed: objects{"db": ready, "a": annotated("~/depends-on: 'b, gone, ['"), "b": annotated("~/depends-on: '*', ~/sync-wave: first")},
			want:     want{desired: "db", reason: "Complete"},
		},
		"it blocks nothing": {
			template: db + thing("app", "3"),
			observed: objects{"db": ready, "old": inWave2 + creating},
			want:     want{desired: "app db", reason: "Waiting"},
		},
		"not kept once it is being deleted": {
			template: db,
			observed: objects{"db": creating, "old": "metadata: {deletionTimestamp: " + ago(0) + ", annotations: {~/sync-wave: '2'}}"},
			want:     want{desired: "db", reason: "Waiting"},
		},
		"kept when the text gives its object another resource name": {
			template: db + thing("new", "1", "  name: x"),
			observed: objects{"db": creating, "old": inWave2},
			want:     want{desired: "db old*", reason: "Waiting", unready: true, warnings: has("renamed: {old: new}")},
		},
		"kept until a held document that names it is emitted": {
			template: db + thing("new", "3", "  name: x"),
			observed: objects{"db": creating, "old": "metadata: {name: x}"},
			want:     want{desired: "db old*", reason: "Waiting", unready: true, warnings: has("renamed: {old: new}")},
		},
		"kept when the same name is in another namespace": {
			template: db + thing("new", "1", "  name: x", "  namespace: other"),
			observed: objects{"db": creating, "old": inWave2},
			want:     want{desired: "db new old*", reason: "Waiting", unready: true},
		},
	})
}

func TestRequirements(t *testing.T) {
	const guardedTier = `{{ range getExtraResources . "settings" }}{{ .resource.data.tier }}{{ end }}`
	play(t, map[string]scene{
		"fail waits for a lacking requirement": {
			template: needSettings + thing("db", "1", `{{ fail "no settings" }}`),
			observed: objects{"db": ready},
			want:     want{desired: "db*", reason: "WaitingForValue", message: has("required resources settings")},
		},
		"so does a cycle": {
			template: needSettings + thing("a", "depends-on: b") + thing("b", "depends-on: a"),
			observed: objects{"a": ready, "old": ready},
			want:     want{desired: "a old", reason: "Waiting", unready: true, message: has("required resources settings")},
		},
		"nothing is pruned or blanked meanwhile": {
			template: needSettings + thing("app", "1", `spec: {id: "`+guardedTier+`"}`),
			observed: objects{"app": liveApp, "old": ready},
			want:     want{desired: "app* old*", reason: "Waiting"},
		},
		"an answer with no items is an answer": {
			template: needSettings + thing("app", "1", `spec: {id: "`+guardedTier+`"}`),
			observed: objects{"app": liveApp, "old": ready},
			required: map[string][]string{"settings": nil},
			want:     want{desired: "app", reason: "Complete"},
		},
		"a requirement that is left out blanks and prunes nothing": {
			template: meta("ExtraResources", "requirements: {settings: {apiVersion: v1, kind: ConfigMap, matchName: "+dbID+" }}") +
				db + thing("app", "2", `spec: {id: "`+guardedTier+`"}`),
			observed: objects{"db": ready, "app": liveApp, "old": ready},
			want:     want{desired: "app* db old*", reason: "Waiting", warnings: has("ExtraResources", "status.id")},
		},
	})
}
