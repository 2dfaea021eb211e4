package finding

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

func line(n int) message.Place { return message.Place{File: "c.yaml", Line: n} }

func TestVerdict(t *testing.T) {
	note, warning, gap, fault := Assumed.Says("a"), Restless.Says("b"), SkippedStep.Says("c"), Refused.Says("d")
	for name, tc := range map[string]struct {
		findings        []Finding
		plain, strictly Verdict
	}{
		"Notes":            {[]Finding{note}, Passed, Passed},
		"Warning":          {[]Finding{warning}, Passed, Failed},
		"Gap":              {[]Finding{note, gap}, Unjudged, Unjudged},
		"GapAndWarning":    {[]Finding{gap, warning}, Unjudged, Failed},
		"FaultOutranksGap": {[]Finding{gap, fault}, Failed, Failed},
	} {
		if plain, strictly := Judge(tc.findings), JudgeStrictly(tc.findings); plain != tc.plain || strictly != tc.strictly {
			t.Errorf("%s: got %s and strictly %s, want %s and %s", name, plain, strictly, tc.plain, tc.strictly)
		}
	}
}

func TestListHasEachFindingOnce(t *testing.T) {
	var l List
	l.AddFor("one", Refused.At(line(1), "a-0").OnceForLine(""), Refused.At(line(1), "a-1").OnceForLine(""))
	before := l.Clone()
	l.AddFor("two", Refused.At(line(1), "a-2").OnceForLine(""), Refused.At(line(2), "b").OnceForLine(""), Retyped.At(line(1), "c").OnceForLine(""))

	if diff := cmp.Diff([]string{"c.yaml:1: a-0", "c.yaml:2: b", "c.yaml:1: c"}, Texts(l.All())); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if diff := cmp.Diff([][]string{{"one", "two"}, {"one"}}, [][]string{l.All()[0].XRs, before.All()[0].XRs}); diff != "" {
		t.Errorf("the XRs of the list and of its clone, -want +got:\n%s", diff)
	}
}

func TestFoldedNamesThePlacesOfOneCause(t *testing.T) {
	got := Folded([]Finding{
		SkippedStep.At(line(1), "a").CausedBy("kcl"), Refused.At(line(2), "b"), Refused.At(line(3), "c"), SkippedStep.At(line(4), "d").CausedBy("kcl"),
	})
	if len(got) != 3 || !slices.Equal(got[0].Details, []string{"The same goes for c.yaml:4."}) || got[1].Details != nil {
		t.Errorf("got %+v", got)
	}
}
