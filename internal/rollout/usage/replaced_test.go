package usage

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
)

func TestAReplacementWaitsForItsOldObject(t *testing.T) {
	type metadata = map[string]any
	remembered := memo.Replaced{UID: "old", APIVersion: "example.org/v1", Kind: "Thing", Name: "db-v1"}
	leaving := metadata{"uid": "old", "deletionTimestamp": "2030-01-01T00:00:00Z"}
	cases := map[string]struct {
		old memo.Replaced
		// next is the metadata of the new document, and found that of the object which the lookup finds.
		next, found      metadata
		thawed, restless bool
		wantLookup       string
		wantWait         bool
	}{
		"the old object is gone":                 {old: remembered, wantLookup: "db-v1"},
		"it is leaving, under another name":      {old: remembered, next: metadata{"name": "db-v2"}, found: leaving, wantLookup: "db-v1", wantWait: true},
		"a cache still shows it as it was":       {old: remembered, found: metadata{"uid": "old"}, wantLookup: "db-v1", wantWait: true},
		"another object has its name":            {old: remembered, found: metadata{"uid": "new"}, wantLookup: "db-v1"},
		"a thaw ends the wait":                   {old: remembered, found: leaving, thawed: true},
		"with no memo, the new name counts":      {next: metadata{"name": "db-v2"}, found: leaving, wantLookup: "db-v2", wantWait: true},
		"with no memo, a live namesake is taken": {next: metadata{"name": "db-v2"}, found: metadata{"uid": "old"}, wantLookup: "db-v2"},
		// That is the start of sha256("xr-1db").
		"with no name, Crossplane's counts": {found: leaving, wantLookup: "demo-1b2f874db32c", wantWait: true},
		"a random name can't be asked for":  {next: metadata{"name": "db-x7"}, found: leaving, restless: true},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c, desired := newCluster(t, ""), map[string]*fnv1.Resource{}
			in := c.input(step{nodes: inWaves("db").nodes, unordered: true}, desired)
			desired["db"] = c.resource(map[string]any{"apiVersion": "example.org/v1", "kind": "Thing", "metadata": tc.next})
			in.Replaceable = map[string]memo.Replaced{"db": tc.old}
			in.Thawed, in.HasVolatileName = func(string) bool { return tc.thawed }, func(string) bool { return tc.restless }
			if tc.found != nil {
				found := c.resource(map[string]any{"metadata": tc.found})
				in.Answers = map[string]*fnv1.Resources{replacedRequirement("db"): {Items: []*fnv1.Resource{found}}}
			}

			got := Compose(in)
			if lookup := got.Requirements[replacedRequirement("db")].GetMatchName(); lookup != tc.wantLookup {
				t.Errorf("it looks for %q, want %q", lookup, tc.wantLookup)
			}
			var want []Wait
			if tc.wantWait {
				want = []Wait{{Name: "db", For: "the old Thing " + tc.wantLookup}}
			}
			if diff := cmp.Diff(want, got.Premature); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if (len(got.Withdrawn) > 0) != tc.wantWait || got.Pending != tc.wantWait {
				t.Errorf("withdrawn %v, pending %t", got.Withdrawn, got.Pending)
			}
		})
	}
}
