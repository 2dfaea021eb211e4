package evidence

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// outcomes are those of one test, which may have run many times.
type outcomes struct {
	Test

	holds, fails bool
}

// A Flip is a test that comes out otherwise than it did while its subject was done.
type Flip struct {
	Test

	// Outright says that an outcome which it had no longer occurs at all.
	Outright bool
}

// IsOfSameTest reports whether two flips are of one test, on one subject.
func (f Flip) IsOfSameTest(other Flip) bool { return f.withOutcome("") == other.withOutcome("") }

// Flips returns the tests that have flipped, among those that matter.
func (s *Sources) Flips(now *Evidence, before Before, matters func(Test) bool) []Flip {
	if len(before) == 0 {
		return nil
	}
	var flips []Flip
	for _, o := range outcomesOf(now, matters) {
		limit.Must(s.Budget.Tick())
		if s.hasFlipped(o, before) {
			hasStoppedHolding := !o.holds && before.had(o.Test, memo.WasTrue)
			hasStoppedFailing := !o.fails && before.had(o.Test, memo.WasFalse)
			flips = append(flips, Flip{Test: o.Test, Outright: hasStoppedHolding || hasStoppedFailing})
		}
	}
	return flips
}

// outcomesOf counts a precondition's test only if the evidence itself lacks it.
func outcomesOf(now *Evidence, matters func(Test) bool) []outcomes {
	var all []outcomes
	var places map[memo.Test]int
	for _, e := range now.WithPreconditions() {
		known := len(all)
		for _, t := range e.Tests {
			if !matters(t) {
				continue
			}
			place, seen := places[t.withOutcome("")]
			if !seen {
				if places == nil {
					places = map[memo.Test]int{}
				}
				place = len(all)
				places[t.withOutcome("")] = place
				all = append(all, outcomes{Test: t})
			}
			if place >= known {
				all[place].holds = all[place].holds || t.Holds
				all[place].fails = all[place].fails || !t.Holds
			}
		}
	}
	return all
}

func (s *Sources) hasFlipped(o outcomes, before Before) bool {
	held, failed := before.had(o.Test, memo.WasTrue), before.had(o.Test, memo.WasFalse)
	changed := o.holds != held || o.fails != failed
	if o.OneWay {
		changed = held && !o.holds
	}
	if !held && !failed {
		return false
	}
	if o.Subject.Lookup() == "" {
		return changed
	}
	// The objects of a lookup share one test, so with both outcomes any of them may have flipped.
	if s.IsTroubled(o.Subject, before) {
		hasBoth := o.holds && o.fails
		return changed || hasBoth
	}
	was, _ := before.lookup(o.Subject)
	return changed && was.Unready == 0 && was == s.lookup(o.Subject).remembered(o.Subject)
}

// anyTest stands in a memo for all tests on a resource that has never been seen done. Those on a
// value that it still lacks have had no outcome, so they couldn't be listed.
func anyTest(subject request.Address) Test { return Test{Subject: subject, Key: "any"} }

// Unknown returns the tests on composed resources that the findings don't have. A resource that is read
// and has no test, because it isn't there, counts as anyTest.
func (e *Evidence) Unknown(before Before) []Test {
	var unknown []Test
	for _, part := range e.WithPreconditions() {
		for _, t := range part.Tests {
			if t.Subject.Resource() != "" && !before.Knows(t) && !before.Knows(anyTest(t.Subject)) {
				unknown = append(unknown, t)
			}
		}
		for _, r := range part.Reads {
			subject := r.Address.Subject()
			isTested := slices.ContainsFunc(part.Tests, func(t Test) bool { return t.Subject == subject })
			if subject.Resource() != "" && !isTested && !before.KnowsOf(subject) && !before.Knows(anyTest(subject)) {
				unknown = append(unknown, anyTest(subject))
			}
		}
	}
	return unknown
}

// Has reports whether the evidence has a test, with any outcome.
func (e *Evidence) Has(test Test) bool {
	return slices.ContainsFunc(e.WithPreconditions(), func(part *Evidence) bool {
		return slices.ContainsFunc(part.Tests, func(t Test) bool { return t.withOutcome("") == test.withOutcome("") })
	})
}

// DiffersOnlyByFlips reports whether some tests have come out otherwise, and that is all that the new findings could add to the old.
func DiffersOnlyByFlips(next, old memo.Findings) bool {
	news := Without(next, old)
	hasNewValues := len(news.Found)+len(news.Written) > 0
	hasNewLookups := slices.ContainsFunc(next.Lookups, func(l memo.Lookup) bool { return !slices.Contains(old.Lookups, l) })
	if len(news.Tests) == 0 || hasNewValues || hasNewLookups || next.Coarse() || old.Coarse() {
		return false
	}
	return !slices.ContainsFunc(news.Tests, func(t memo.Test) bool {
		t.Outcome = opposites[t.Outcome]
		return !old.HasTest(t)
	})
}

var opposites = map[memo.Outcome]memo.Outcome{memo.WasTrue: memo.WasFalse, memo.WasFalse: memo.WasTrue}
