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
	// held and failed are the outcomes that it had.
	held, failed bool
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
			held, failed := before.had(o.Test, memo.WasTrue), before.had(o.Test, memo.WasFalse)
			flips = append(flips, Flip{Test: o.Test, Outright: held && !o.holds || failed && !o.fails, held: held, failed: failed})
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

// IsOtherSideOf reports whether the evidence has a flipped test, and not just with the outcomes that it had. The objects of a
// lookup share their tests, so a resource for a newcomer has the same as one whose own object has turned unready.
func (e *Evidence) IsOtherSideOf(flip Flip) bool {
	same := outcomesOf(e, func(t Test) bool { return t.withOutcome("") == flip.withOutcome("") })
	return len(same) > 0 && (same[0].holds != flip.held || same[0].fails != flip.failed)
}
