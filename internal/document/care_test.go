package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

func TestReadCare(t *testing.T) {
	const follow, misspelt = "~/on-outage: Follow", "~/on-outage: follow"
	cases := map[string]struct {
		template         string
		waves            bool
		want             document.Care
		mistake, invalid bool
	}{
		"nothing is said":                {template: ft.Resource("a")},
		"without waves":                  {template: ft.Resource("a", follow, `~/protect: "true"`), want: document.Care{OnOutage: "Follow", Protect: true}},
		"with waves":                     {template: ft.Resource("a", "~/on-outage: Keep"), waves: true, want: document.Care{OnOutage: "Keep"}},
		"replace needs waves":            {template: ft.Resource("a", `~/replace: "true"`)},
		"an incomplete document follows": {template: ft.Resource("a", follow) + "x: " + hole, waves: true, want: document.Care{OnOutage: "Follow"}},
		"a wrong value with waves":       {template: ft.Resource("a", misspelt), waves: true, invalid: true},
		// It runs on function-go-templating, so it must run here.
		"a wrong value without waves": {template: ft.Resource("a", misspelt), mistake: true},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			set := read(t, tc.template, tc.waves)
			d := set.Documents[0]
			if diff := cmp.Diff(tc.want, d.Care); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			const problem = `on-outage must be Keep or Follow, not "follow"`
			if strings.Contains(fmt.Sprint(set.Mistakes), problem) != tc.mistake || strings.Contains(fmt.Sprint(d.Invalid), problem) != tc.invalid {
				t.Errorf("got the mistakes %v, and invalid is %v", set.Mistakes, d.Invalid)
			}
		})
	}
}

func TestOverwritten(t *testing.T) {
	unseparated := func(name string) string { return strings.TrimPrefix(ft.Resource(name), "---\n") }
	cases := map[string]struct {
		template string
		want     map[string]string
	}{
		"a missing separator": {ft.Resource("db") + unseparated("app"), map[string]string{"db": "line 6 runs into app"}},
		"two of them": {
			ft.Resource("db") + unseparated("cache") + unseparated("app"), map[string]string{"db": "line 6 runs into app", "cache": "line 11 runs into app"},
		},
		"one name for two kinds": {
			ft.Resource("db") + strings.Replace(ft.Resource("db"), "Part", "Other", 1), map[string]string{"db": "the Part of line 2 gives way to db"},
		},
		"one name for one kind is an override": {ft.Resource("db") + ft.Resource("db"), map[string]string{}},
		"an embedded object has its own name":  {ft.Resource("db") + "spec:\n  metadata:\n    annotations:\n      ~/composition-resource-name: inner\n", map[string]string{}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := map[string]string{}
			for name, lost := range read(t, tc.template, false).Overwritten {
				got[name] = fmt.Sprintf("the %s of line %d gives way to %s", lost.Kind, lost.Place.Line, lost.By.Name)
				if lost.LacksSeparator {
					got[name] = fmt.Sprintf("line %d runs into %s", lost.Place.Line, lost.By.Name)
				}
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestTheRestOfAnIncompleteDocument(t *testing.T) {
	const unknown = stream.Placeholder
	type fields = map[string]any
	cases := map[string]struct {
		spec string
		// want is nil if there is no rest.
		want any
	}{
		"a complete document": {"  image: v2", nil},
		"an error":            {"  image: v2\n  id: " + hole, fields{"image": "v2", "id": unknown}},
		"a missing value":     {"  image: v2\n  url: https://" + absent + "/x", fields{"image": "v2", "url": "https://" + unknown + "/x"}},
		"whole lines":         {"  image: v2\n  tags:\n    a: x\n" + skipped + "    b: x\n{{- end }}", fields{"image": "v2", "tags": fields{"a": "x", unknown: unknown}}},
		"invalid YAML":        {"  image: a: b\n  id: " + hole, nil},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			rest := read(t, ft.Resource("a", "~/sync-wave: 2", `~/ready: "True"`)+"spec:\n"+tc.spec, true).Documents[0].Rest()
			if diff := cmp.Diff(tc.want, rest.Get("spec").Any()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			// It is applied as any document is: without the annotations that are only for us, and with the others as text.
			if got := kube.Annotations(rest).Any(); rest.Exists() && !cmp.Equal(got, fields{ft.Expand("~/sync-wave"): "2"}) {
				t.Errorf("got the annotations %v", got)
			}
		})
	}
}
