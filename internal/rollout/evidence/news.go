package evidence

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
)

// News says what some findings have that older ones lack.
type News struct {
	// Values says that something is found anew, be it another object of a lookup. Tests says that a test is new.
	Values, Tests bool
	// Flips says that a test has come out otherwise.
	Flips bool
	// Progress says that a test has its first outcome, since its subject is done at last. No outage brings that about.
	Progress bool
}

// NewsIn compares findings that come from Record with older ones.
func NewsIn(next *memo.Findings, old Before) (news News) {
	isNewValue := func(found memo.Found) bool { return !old.HasFound(found.Address) || old.hadOtherCounts(found) }
	isNewLookup := func(l memo.Lookup) bool { was, _ := old.lookup(l.Address); return was != l }
	news.Values = slices.ContainsFunc(next.Found, isNewValue) || slices.ContainsFunc(next.Lookups, isNewLookup)
	for _, a := range next.Written {
		news.Values = news.Values || !old.IsWritten(a)
	}
	for _, recorded := range next.Tests {
		t := Test{Subject: recorded.Subject, Key: recorded.Key}
		switch {
		case old.had(t, recorded.Outcome):
		case recorded.Outcome == memo.Seen:
			news.Tests = true
		case old.hasAnyOutcome(t):
			news.Flips = true
		default:
			news.Tests, news.Progress = true, news.Progress || old.had(t, memo.Seen) || old.Knows(anyTest(t.Subject))
		}
	}
	return news
}

func (b Before) hadOtherCounts(now memo.Found) bool {
	differs := func(was memo.Found) bool { return was.Address == now.Address && was != now }
	return b.any(func(f *memo.Findings) bool {
		return slices.ContainsFunc(f.Found, differs) || f.HadOtherSize(now.Address, now.Size)
	})
}

// AreOnlyFlips reports whether some tests have come out otherwise, and that is all.
func (n News) AreOnlyFlips() bool { return n == News{Flips: true} }

// CannotWait reports whether the news are to be learned even in an outage, or a second one would find the memo out of date.
// hasOtherCause says that there is an edit or the like. Without that, the outage itself may have made the template read more.
func (n News) CannotWait(hasOtherCause bool) bool {
	return n.Progress || hasOtherCause && (n.Values || n.Tests)
}
