package memo

import (
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Clusters store the texts in this file, so none of them may be edited.

const everyLineOfVersion1 = `version 1
step 1
restamp 4 5
grace 2030-01-02T03:04:05Z 0a1b2c3d
around
found /resources/db/resource/status/zones
test 11223344 false /resources/db
inside
found 2 1 /required/site/items/*/resource/data/a key~1b
found /resources/later/resource/status/id
foreign /resources/later
written /status/host
details
found /resources/db/connectionDetails/password
grace 2030-01-02T03:04:05Z
step 2.1
blind
digest 0123456789abcdef
outer fedcba9876543210
volatile
changing
unlinking
mirror 0a0b0c0d storage[0].size
changed 2030-01-02T03:04:05Z
waiting 2030-01-02T03:04:05Z
leaving 2030-01-02T03:04:05Z
release aaaaaaaa bbbbbbbb
release cccccccc - dddddddd 2030-01-02T03:04:05Z
pass aaaaaaaa bbbbbbbb
pass eeeeeeee -`

func TestEveryLineOfVersion1IsRead(t *testing.T) {
	want := Memo{{
		Step: 1, Restamp: Restamp{4, 5}, Graces: []Grace{{"0a1b2c3d", someTime}},
		ExistenceInputs: Findings{Found: []Found{one("/resources/db/resource/status/zones")}, Tests: []Test{{"/resources/db", "11223344", WasFalse}}},
		ContentInputs: Findings{Foreign: []string{"later"}, Written: []request.Address{"/status/host"}, Found: []Found{
			{Address: request.RequiredRoot.Child("site", "items", value.AnyKey, "resource", "data", "a key/b"), Having: 2, Lacking: 1, Size: 2},
			one("/resources/later/resource/status/id"),
		}},
		Hosted: Hosted{StepInputs: Findings{Found: []Found{one("/resources/db/connectionDetails/password")}}},
	}, {
		Step: 3, FindingsUnknown: true,
		Timeline: Timeline{
			Digest: "0123456789abcdef", DigestWithoutSelf: "fedcba9876543210", Volatile: true, Changing: true, Mirrors: []Mirror{{"storage[0].size", "0a0b0c0d"}},
			Began: someTime, Finished: someTime, Releases: []Release{{Gate: "aaaaaaaa", Live: "bbbbbbbb"}, {"cccccccc", "", "dddddddd", someTime}},
		},
		Hosted: Hosted{GateReceipts: []GateReceipt{{"aaaaaaaa", "bbbbbbbb"}, {"eeeeeeee", ""}}},
	}}
	if diff := diffMemos(want, Read(everyLineOfVersion1, Pipeline{true, true, false})); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// The release that wrote version 1 gave these memos in a pipeline of four steps, of
// which the second and the fourth use waves.
func TestMemosThatTheReleaseOfVersion1Wrote(t *testing.T) {
	cases := map[string]struct{ stored, want string }{
		"a guarded resource that remembers the connection details": {
			stored: `version 1
step 1
around
found /resources/db/resource/status/id
test 879215bc true /resources/db
inside
found 2 1 /context/apiextensions.crossplane.io~1environment/zones/*/name
details
found /context/apiextensions.crossplane.io~1environment/size`,
			want: `version 2
step 2
around
found /resources/db/resource/status/id
test 879215bc true /resources/db
inside
found 2 1 2 /context/apiextensions.crossplane.io~1environment/zones/*/name
elsewhere
found /context/apiextensions.crossplane.io~1environment/size`,
		},
		"a resource of a step without waves": {
			stored: `version 1
step 1.1
inside
found /resources/db/resource/status/id
test 2816ff94 true /resources/db
test 60302c2a true /resources/db`,
			want: `version 2
step 3
inside
found /resources/db/resource/status/id
test 2816ff94 true /resources/db
test 60302c2a true /resources/db`,
		},
		"an ordered resource behind a gate": {
			stored: "version 1\nstep 2\ndigest 140c66c44bc479ee\nchanged 2026-01-01T00:00:00Z\nrelease fdd4fdbe 9066f6c6",
			want:   "version 2\nstep 4\ndigest 140c66c44bc479ee\nchanged 2026-01-01T00:00:00Z\nrelease fdd4fdbe 9066f6c6",
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, Read(tc.stored, Pipeline{false, true, false, true}).String()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

// That release wrote this for a document which read 80 keys of one map, and tested db.
const coarseVersion1 = "version 1\nstep 1\ninside\nfilter " +
	"AkAokBGKCIECIQFApJcAKxAgBAAIERAQBAGGyUCgAAAQIMtAABBApBAAgAhQBggECgAUABCJIAhwQQECAiAQAMAJgAwCoigAAgEBQBABAgwAgBAAAFIACggA" +
	"BIAAkMKAQABACAIUiAFAQJgACIgAAgQBiBnAAARjIARCBwQgPQAAAQAAaZKOAIEyEHACggJCAAYSlAAAQAwAAFQBSQAABBEIAmCCCEAgIkKCCASnAAwCAIES" +
	"CBACAACAQMYGEgIAIAAAQKAXSEDEiQAUBAAAICEAROAAQ5ADEEAYESAAyAEAQAAQagIAAgAAEAABBABUJFwFAKACAEwEggSAAFAEAKAgBAXmCAgFcSEAAoEC" +
	"BYCgSCAAGGiCMQAIQowQJARAEAAgSAAFMEAUAAoTAAiBQAIACIswAIGSgABEABEAQCAgjEBACAGkKAEARRAAAAI4IEAkBBUAiAiQoECIAENAMQIAAAAAtEAA"

func TestAFilterOfVersion1StillAnswers(t *testing.T) {
	found := &Read(coarseVersion1, Pipeline{true})[0].ContentInputs
	for i := range 80 {
		if a := request.EnvironmentRoot.Child("many", "key-"+strconv.Itoa(i)); !found.HasFound(a) {
			t.Errorf("%s is forgotten", a)
		}
	}
	if !found.HasFound(request.EnvironmentRoot) || !found.HasTested("/resources/db") || !found.HasTest(Test{"/resources/db", "879215bc", WasTrue}) {
		t.Error("the environment, or the test on db, is forgotten")
	}
	if found.HasFound(request.EnvironmentRoot.Child("size")) || found.HasTested("/resources/app") || found.HasTest(Test{"/resources/db", "879215bc", WasFalse}) {
		t.Error("the filter claims what was never found")
	}
}

func TestStepsOfVersion1AreRenumbered(t *testing.T) {
	cases := map[string]struct {
		step     string
		pipeline Pipeline
		want     int
	}{
		"the only step":                        {"1", Pipeline{true}, 1},
		"steps without waves come first":       {"1", Pipeline{false, false, true}, 3},
		"a step without waves lies between":    {"2", Pipeline{true, false, true}, 3},
		"the second step without waves":        {"1.2", Pipeline{false, true, false, false}, 4},
		"an earlier step than the reader":      {"1", Pipeline{true, false, true}, 1},
		"a later step, read without waves":     {"1", Pipeline{false}, 2},
		"a later step, read with waves":        {"2", Pipeline{false, true}, 3},
		"a later step without waves":           {"1.1", Pipeline{true}, 2},
		"a reader that doesn't know the steps": {"2.1", nil, 3},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			want := Memo{{Step: tc.want, ContentInputs: Findings{Found: []Found{one(request.GivenRoot.Child(strconv.Itoa(tc.want), "key1"))}}}}
			got := Read("version 1\nstep "+tc.step+"\ninside\nfound /given/"+tc.step+"/key1", tc.pipeline)
			if diff := diffMemos(want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestLinesThatVersion2Lacks(t *testing.T) {
	cases := map[string]struct{ stored, want string }{
		"each value gets its own grace":      {"grace 2030-01-02T03:04:05Z aa bb", "\ngrace 2030-01-02T03:04:05Z aa\ngrace 2030-01-02T03:04:05Z bb"},
		"a grace for no value starts anew":   {"grace 2030-01-02T03:04:05Z", ""},
		"a timeout goes on counting":         {"waiting 2030-01-02T03:04:05Z", "\nbegan 2030-01-02T03:04:05Z"},
		"an unlinking change is an update":   {"changing\nunlinking", "\nchanging\nbegan 1970-01-01T00:00:00Z"},
		"a running Job no longer has a time": {"leaving 2030-01-02T03:04:05Z", ""},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff("version 2\nstep 1"+tc.want, Read("version 1\nstep 1\n"+tc.stored, Pipeline{true}).String()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
