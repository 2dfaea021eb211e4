package memo

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

var someTime = time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)

// one is what is remembered of a single value.
func one(a request.Address) Found { return Found{Address: a, Having: 1, Size: 1} }

func diffMemos(want, got Memo) string {
	return cmp.Diff(want, got, cmp.AllowUnexported(Findings{}, Tally{}), cmpopts.EquateEmpty())
}

// Clusters store this text, so every later release must read it the same way.
const everyLineOfVersion2 = `version 2
step 1
mark true
restamp 4 5
spent 01020304 2
grace 2030-01-02T03:04:05Z 0a1b2c3d
around
found 1 0 3 /resources/db/resource/status/zones
test 11223344 false /resources/db
test 55667788 seen /resources/cache
inside
found 2 1 2 /required/site/items/*/resource/data/a key~1b
found /resources/later/resource/status/id
test 99aabbcc true /required/site
lookup 0a0a0a0a,0b0b0b0b 1 /required/site
foreign /resources/later
written /status/host
absent /context/size
keys CgEzAVQBfwE= /context/tags
entries CgEzAVQBfwE= /context/tags
elsewhere
found /resources/db/connectionDetails/password
step 3
blind
digest 0123456789abcdef
outer fedcba9876543210
volatile
changing
mirror 0a0b0c0d storage[0].size
began 2030-01-02T03:04:05Z
changed 2030-01-02T04:04:05Z
release aaaaaaaa bbbbbbbb
release cccccccc - dddddddd 2030-01-02T03:04:05Z
pass aaaaaaaa bbbbbbbb
pass eeeeeeee -
replaced ffffffff uid-1 batch/v1 Job team migrate
replaced abababab - example.org/v1 Thing - a name`

func TestTheFormatIsPinned(t *testing.T) {
	tally := &Tally{Address: "/context/tags", Unlisted: true}
	for key, kind := range map[string]KeyKind{"team": KeyWithGrace, "tier": KeyWithoutGrace, "more": KeyOfMap, "off": BlankKey} {
		tally.Add(tally.Address.Child(key), kind)
	}
	entries := *tally
	entries.OfEntries = true
	want := Memo{{
		Step: 1, Mark: "true", Restamp: Restamp{4, 5}, Spent: []Spent{{"01020304", 2}}, Graces: []Grace{{"0a1b2c3d", someTime}},
		ExistenceInputs: Findings{
			Found: []Found{{Address: "/resources/db/resource/status/zones", Having: 1, Size: 3}},
			Tests: []Test{{"/resources/db", "11223344", WasFalse}, {"/resources/cache", "55667788", Seen}},
		},
		ContentInputs: Findings{
			Found: []Found{
				{Address: request.RequiredRoot.Child("site", "items", value.AnyKey, "resource", "data", "a key/b"), Having: 2, Lacking: 1, Size: 2},
				one("/resources/later/resource/status/id"),
			},
			Tallies: []*Tally{tally, &entries},
			Tests:   []Test{{"/required/site", "99aabbcc", WasTrue}}, Lookups: []Lookup{{"/required/site", "0a0a0a0a,0b0b0b0b", 1}},
			Foreign: []string{"later"}, Written: []request.Address{"/status/host"}, Absent: []request.Address{"/context/size"},
		},
		Hosted: Hosted{StepInputs: Findings{Found: []Found{one("/resources/db/connectionDetails/password")}}},
	}, {
		Step: 3, FindingsUnknown: true,
		Timeline: Timeline{
			Digest: "0123456789abcdef", DigestWithoutSelf: "fedcba9876543210", Volatile: true, Changing: true, Mirrors: []Mirror{{"storage[0].size", "0a0b0c0d"}},
			Began: someTime, Finished: someTime.Add(time.Hour),
			Releases: []Release{{Gate: "aaaaaaaa", Live: "bbbbbbbb"}, {"cccccccc", "", "dddddddd", someTime}},
		},
		Hosted: Hosted{
			GateReceipts: []GateReceipt{{"aaaaaaaa", "bbbbbbbb"}, {"eeeeeeee", ""}},
			Replaced:     []Replaced{{"ffffffff", "uid-1", "batch/v1", "Job", "team", "migrate"}, {"abababab", "", "example.org/v1", "Thing", "", "a name"}},
		},
	}}
	// The pipeline has no say in a memo of this version.
	if diff := diffMemos(want, Read(everyLineOfVersion2, Pipeline{false, true})) + cmp.Diff(everyLineOfVersion2, want.String()); diff != "" {
		t.Error(diff)
	}
	short := Findings{Found: want[0].ExistenceInputs.Found, Tests: want[0].ExistenceInputs.Tests[:1]}
	short.filter = make(filter, 8)
	coarse := Memo{{ContentInputs: short.coarsened(8)}}.String()
	if got, want := Key("a", "b")+" "+coarse, "83a489c8 version 2\nstep 0\ninside\nfilter 49f626tJ/yo="; got != want {
		t.Errorf("the hashes give %q, not %q", got, want)
	}
	withoutSizes := Read("version 2\nstep 1\ninside\nfilter 4Ud62aJB/yo=", nil)[0].ContentInputs
	for _, found := range short.Found {
		if !withoutSizes.HasFound(found.Address) {
			t.Errorf("a filter with no sizes has forgotten %s", found.Address)
		}
	}
}

func TestADamagedMemoIsNone(t *testing.T) {
	texts := []string{"", "{}", "version 1", "version 2", "version 3\nstep 1", "version 2\nstep 1.1", "version 2\nstep 1\nunlinking"}
	for _, body := range []string{
		"inside", "step x", "step 1 2", "step 1\nfound /a", "step 1\ninside\nfound a", "step 1\ninside\nfound 1 /a", "step 1\ninside\ntest k maybe /resources/a",
		"step 1\ninside\ntest k true /resources/a/resource", "step 1\ngrace soon k", "step 1\nspent k -1", "step 1\ninside\nfilter ?", "step 1\nnew word",
		"step 1\ninside\nkeys ? /a", "step 1\ninside\nkeys /wE= /a", "step 1\ninside\nkeys AQ== /a",
	} {
		texts = append(texts, "version 1\n"+body, "version 2\n"+body)
	}
	for _, text := range texts {
		if m := Read(text, Pipeline{true}); m != nil {
			t.Errorf("%q gives %v", text, m)
		}
	}
}

func TestALongMemoGetsCoarserButForgetsNothing(t *testing.T) {
	for _, size := range []struct{ steps, found int }{{1, 100}, {1, 5000}, {3, 300}} {
		var f Findings
		for i := range size.found {
			resource := request.ComposedRoot.Child("resource-" + strconv.Itoa(i))
			f.Found = append(f.Found, one(resource.Child("resource", "status", "id")))
			f.Tests = append(f.Tests, Test{resource, Key(string(resource)), WasTrue})
		}
		text := slices.Repeat(Memo{{ExistenceInputs: f, ContentInputs: f}}, size.steps).String()
		read := Read(text, nil)
		if len(text) > size.steps*MostFindings || len(read) != size.steps {
			t.Fatalf("%v: %d bytes, %d records", size, len(text), len(read))
		}
		for _, r := range read {
			for i, found := range f.Found {
				if !r.ContentInputs.HasFound(found.Address) || !r.ExistenceInputs.HasFound(found.Address.Parent()) || !r.ContentInputs.HasTest(f.Tests[i]) {
					t.Fatalf("%v: %s is forgotten", size, found.Address)
				}
			}
		}
	}
}

func TestACoarseMemoAnswersAsAnExactOne(t *testing.T) {
	exact := Findings{
		Tests:   []Test{{"/resources/new", "k", Seen}, {"/required/site", "k", WasFalse}},
		Lookups: []Lookup{{"/required/site", "0a0a0a0a", 1}},
		Foreign: []string{"later"}, Written: []request.Address{"/status/host"}, Absent: []request.Address{"/context/size"},
	}
	for i := range 60 {
		for test := range 1 + i%3 {
			exact.Tests = append(exact.Tests, Test{request.ComposedRoot.Child("resource-" + strconv.Itoa(i)), Key(strconv.Itoa(test)), WasTrue})
		}
	}
	coarse := Read(Memo{{ContentInputs: exact}}.String(), nil)[0].ContentInputs
	if !coarse.Coarse() || !slices.Equal(coarse.Lookups, exact.Lookups) {
		t.Fatalf("want a filter, and the lookups beside it; got %+v", coarse)
	}
	for _, test := range exact.Tests {
		if !coarse.HasTest(test) || coarse.HasTested(test.Subject) != (test.Outcome != Seen) {
			t.Errorf("%v isn't remembered as it was", test)
		}
	}
	for _, f := range []*Findings{&exact, &coarse} {
		if !f.IsForeign("later") || !f.IsWritten("/status/host") || !f.WasAbsent("/context/size") {
			t.Errorf("coarse %t: something is forgotten", f.Coarse())
		}
		if f.HasTested("/resources/another") || f.IsForeign("new") || f.IsWritten("/context/size") || f.WasAbsent("/status/host") {
			t.Errorf("coarse %t: something is made up", f.Coarse())
		}
	}
}

func TestNoListIsCut(t *testing.T) {
	var r Record
	for i := range 40 {
		key := Key(strconv.Itoa(i))
		r.Releases, r.GateReceipts = append(r.Releases, Release{Gate: key, Live: key}), append(r.GateReceipts, GateReceipt{Gate: key})
		r.Graces, r.Spent = append(r.Graces, Grace{key, someTime}), append(r.Spent, Spent{key, 1})
		r.Mirrors = append(r.Mirrors, Mirror{Path: strings.Repeat("a.", 100) + key, Old: key})
	}
	if diff := diffMemos(Memo{r}, Read(Memo{r}.String(), nil)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestRename(t *testing.T) {
	about := func(name request.Address) Findings {
		return Findings{
			Found: []Found{one("/resources/" + name + "/resource/status/id"), one("/resources/db2/resource/status/id")},
			Tests: []Test{{"/resources/" + name, "k", WasTrue}, {"/required/db", "k", WasTrue}},
		}
	}
	memoAbout := func(name request.Address) Memo {
		return Memo{{ExistenceInputs: about(name)}, {ContentInputs: about(name), Hosted: Hosted{StepInputs: about(name)}}}
	}
	got := memoAbout("db")
	got.Rename("db", "store")
	if diff := diffMemos(memoAbout("store"), got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func FuzzMemo(f *testing.F) {
	for _, seed := range []string{everyLineOfVersion1, coarseVersion1, everyLineOfVersion2, "version 2\nstep 1\ninside\nfilter AAEC"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := Read(text, Pipeline{false, true})
		for _, r := range m {
			r.ContentInputs.HasFound("/status")
		}
		if written := m.String(); Read(written, nil).String() != written {
			t.Errorf("%q is written as %q, which reads back as %q", text, written, Read(written, nil).String())
		}
	})
}

func TestAHostsOwnFindingsStayExact(t *testing.T) {
	own := Findings{Found: []Found{one(request.ComposedRoot.Child("db", "resource", "status", "id"))}}
	var hosted Findings
	for i := range 300 {
		hosted.Found = append(hosted.Found, one(request.ComposedRoot.Child("resource-"+strconv.Itoa(i))))
	}
	read := Read(Memo{{ContentInputs: own, Hosted: Hosted{StepInputs: hosted}}}.String(), nil)[0]
	if !slices.Equal(read.ContentInputs.Found, own.Found) || !read.StepInputs.Coarse() {
		t.Errorf("own findings %v, hosted ones coarse: %t", read.ContentInputs, read.StepInputs.Coarse())
	}
}
