package lives

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/test/world"
)

// A loss takes all the values away from a source.
type loss struct {
	// source is how a template reads it.
	source  string
	strikes func(*world.World)
	// mayAdd says that it leaves empty values, for which a template may add a field or a resource, as for an alert.
	mayAdd bool
}

var losses = map[string]loss{
	"NoEnvironment": {source: "$env", strikes: func(w *world.World) { w.Environment = nil }},
	"NoLookup":      {source: "$site", strikes: func(w *world.World) { delete(w.Required, "site") }},
	"NoStatus":      {source: "$db.status", strikes: func(w *world.World) { w.Troubles["db"] = world.Bare }},
	"NoValues":      {source: "$db.status", strikes: func(w *world.World) { w.Troubles["db"] = world.Lagging }},
	"NoResource": {source: "$db.status", strikes: func(w *world.World) {
		delete(w.Live, "db")
		w.Troubles["db"] = world.Bare
	}},
	"EmptyValues": {source: "$db.status", mayAdd: true, strikes: func(w *world.World) {
		w.Statuses["db"] = world.Object{"host": "", "state": "", "count": 3.0, "csv": "", "skip": "", "list": []any{}}
		w.Troubles["db"] = world.Unready
	}},
	"ShorterList": {source: "$db.status", mayAdd: true, strikes: func(w *world.World) {
		w.Statuses["db"]["list"], w.Troubles["db"] = []any{"a"}, world.Unready
	}},
}

// longKey is in the status of the resource named long. A memo that has found it is too long to stay exact.
var longKey = strings.Repeat("k", memo.MostFindings)

// withCoarseMemos puts each step of a form under a guard on longKey.
func withCoarseMemos(form string) string {
	guard := `{{- if get ((getComposedResource $ "long" | default dict).status | default dict) "` + longKey + `" }}` + "\n"
	return "=== long\n" + guard + strings.ReplaceAll(form, "STEP\n", "{{- end }}\nSTEP\n"+guard) + "\n{{- end }}"
}

// lookUpSite starts each step.
const lookUpSite = `>>> ExtraResources
requirements: {site: {apiVersion: example.org/v1, kind: Site, matchName: north}}
{{- $site := dict }}{{ range getExtraResources . "site" }}{{ $site = .resource.data }}{{ end }}
`

// Each paragraph of forms.txt is one way in which a resource can depend on a source, SRC. A line STEP starts another step.
func TestNoFormLetsAnOutageThrough(t *testing.T) {
	text, err := os.ReadFile("testdata/forms.txt")
	if err != nil {
		t.Fatal(err)
	}
	for i, form := range strings.Split(string(text), "\n\n") {
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			t.Parallel()
			if len(losses["NoEnvironment"].play(t, form, world.Object{"onOutage": "Follow"})) == 0 {
				t.Errorf("an outage does nothing even with no protection:\n%s", form)
			}
			for name, l := range losses {
				for _, input := range []world.Object{nil, {"waves": world.Object{}}} {
					if deeds := l.play(t, form, input); len(deeds) > 0 {
						t.Errorf("%s does %v, with the input %v:\n%s", name, deeds, input, form)
					}
				}
				// No guard may hold a define.
				if strings.Contains(form, "define") {
					continue
				}
				if deeds := l.play(t, withCoarseMemos(form), nil); len(deeds) > 0 {
					t.Errorf("%s does %v, with coarse memos:\n%s", name, deeds, form)
				}
			}
		})
	}
}

// play returns what happens to resources other than db, in an outage of two days and once it has ended.
func (l loss) play(t *testing.T, form string, input world.Object) (deeds []string) {
	t.Helper()
	w := world.New(t)
	for template := range strings.SplitSeq("=== db\n"+strings.ReplaceAll(form, "SRC", l.source), "STEP\n") {
		w.Steps = append(w.Steps, world.Step(lookUpSite+template, input))
	}
	w.SetSpec(world.Object{"enabled": true})
	heal := func() {
		values := world.Object{"host": "h1", "state": "ok", "count": 3.0, "csv": "a,b", "skip": "c", "list": []any{"a", "b"}}
		w.Environment, w.Statuses, w.Troubles = values, map[string]world.Object{"db": values, "long": {longKey: true}}, map[string]world.Trouble{}
		w.Required = map[string][]world.Object{
			"site":  {{"apiVersion": "example.org/v1", "kind": "Site", "metadata": world.Object{"name": "north"}, "data": values}},
			"extra": {{"apiVersion": "example.org/v1", "kind": "Site", "metadata": world.Object{"name": "h1"}, "data": world.Object{"id": "x"}}},
		}
	}
	heal()
	w.Settle()
	before := map[string]any{}
	for name, r := range w.Live {
		before[name] = r.Applied["spec"]
	}
	isAddition := func(deed string) bool {
		spec, wasLive := before[deed[1:]]
		return !wasLive || deed[0] == '~' && w.Live[deed[1:]] != nil && isPartOf(spec, w.Live[deed[1:]].Applied["spec"])
	}
	for _, next := range []func(){func() { l.strikes(w) }, func() { w.Now = w.Now.Add(48 * time.Hour) }, heal} {
		next()
		for deed := range strings.FieldsSeq(strings.Join(w.Settle(), " ")) {
			isAllowed := deed == "+db" || l.mayAdd && isAddition(deed)
			if !isAllowed {
				deeds = append(deeds, deed)
			}
		}
	}
	return deeds
}

// isPartOf reports whether each field and item of one value is in another.
func isPartOf(part, whole any) bool {
	if items, isList := part.([]any); isList {
		others, _ := whole.([]any)
		return !slices.ContainsFunc(items, func(item any) bool {
			return !slices.ContainsFunc(others, func(other any) bool { return isPartOf(item, other) })
		})
	}
	fields, isMap := part.(world.Object)
	if !isMap {
		return part == nil || reflect.DeepEqual(part, whole)
	}
	others, _ := whole.(world.Object)
	for key, field := range fields {
		if !isPartOf(field, others[key]) {
			return false
		}
	}
	return true
}
