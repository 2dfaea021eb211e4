package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Recording says what findings are to have, besides what is found and tested now.
type Recording struct {
	// Before are the findings that they replace. Losses are what has been lost of those, and is still to be remembered.
	Before Before
	Losses []Loss
	// Kept are earlier findings that they add to, or nil. An outage may stop a block, and so hide what that reads.
	Kept *memo.Findings
	// ListsAllTests includes the tests that can't flip, and the missing fields of the XR's status, so that a new guard shows.
	ListsAllTests bool
	// ListsAbsent includes the missing values.
	ListsAbsent bool
	// Vanishing are the fields of the XR's status that are about to go, and so aren't listed.
	Vanishing []request.Address
	// Provisional says that the tests' outcomes are about to change, so that none is learned.
	Provisional bool
	// KeepsOutcomes says that only a test's first outcome is learned, since a flip may be a backup.
	KeepsOutcomes bool
}

// Record returns what to remember of the evidence. general says that the result doesn't depend on how.Before or how.Losses.
func (s *Sources) Record(e *Evidence, how Recording) (f memo.Findings, general bool) {
	r := recorder{Sources: s, Recording: how, general: len(how.Losses) == 0 && how.Kept == nil}
	r.findings.Found = make([]memo.Found, 0, len(e.Reads))
	for _, loss := range how.Losses {
		r.findings.Found = append(r.findings.Found, loss.Found)
	}
	for _, read := range e.Reads {
		limit.Must(s.Budget.Tick())
		r.addRead(read)
	}
	if how.Kept != nil {
		r.addKept(how.Kept)
	}
	r.findings.Found = innermost(r.findings.Found)
	slices.SortFunc(r.findings.Tallies, memo.ByMap)
	r.findings.Written, r.findings.Absent = sortedSet(r.findings.Written), sortedSet(r.findings.Absent)
	r.addTests(e.Tests, append(r.untestable(e.Reads), r.keptTests(e)...))
	r.addSubjects()
	return r.findings, r.general
}

type recorder struct {
	*Sources
	Recording

	findings memo.Findings
	general  bool
}

// before returns the earlier findings, and notes that the result depends on them.
func (r *recorder) before() Before {
	r.general = false
	return r.Before
}

// addKept adds all but the tests, where the findings don't have the same already. What a lookup's old objects had is left out.
func (r *recorder) addKept(kept *memo.Findings) {
	f := &r.findings
	isOfOldObjects := func(a request.Address) bool { return r.pointsElsewhere(a.Lookup(), Before{kept}) }
	f.Found = append(f.Found, slices.DeleteFunc(slices.Clone(kept.Found), func(found memo.Found) bool { return isOfOldObjects(found.Address) })...)
	f.Written = append(f.Written, kept.Written...)
	if !slices.ContainsFunc(kept.Lookups, func(l memo.Lookup) bool { return isOfOldObjects(l.Address) }) {
		f.KeepFilterOf(kept)
	}
	for _, was := range kept.Tallies {
		r.keepTally(was)
	}
}

// keptTests returns the kept outcomes of the tests that haven't run.
func (r *recorder) keptTests(e *Evidence) []memo.Test {
	if r.Kept == nil {
		return nil
	}
	limit.Must(r.Budget.Work(len(r.Kept.Tests) * len(e.Tests) / 16))
	return slices.DeleteFunc(slices.Clone(r.Kept.Tests), func(was memo.Test) bool {
		return slices.ContainsFunc(e.Tests, func(t Test) bool { return t.Subject == was.Subject && t.Key == was.Key })
	})
}

func (r *recorder) addRead(read Read) {
	a, f := read.Address, &r.findings
	inStatus := request.StatusRoot.Holds(a)
	if read.Written && !inStatus {
		return
	}
	p := r.Find(a)
	if p.IsEmptyMap() && read.KeyTested && !read.Written && !isTopLevel(a) {
		f.Found = append(f.Found, foundEmpty(a))
	}
	switch {
	case inStatus && r.isWritten(read, p.Found > 0):
		f.Written = append(f.Written, a)
	case slices.Contains(r.Vanishing, a):
	case p.Found == 0 && (r.ListsAbsent || r.ListsAllTests && inStatus):
		f.Absent = append(f.Absent, a)
	case p.Found > 0:
		f.Found = append(f.Found, memo.Found{Address: a, Having: p.Found, Lacking: p.Missing, Size: p.Size})
		// The XR's whole status has what this step writes too.
		if read.UsesContent() && a != request.StatusRoot {
			r.addContents(read)
		}
	}
}

// isWritten reports whether the pipeline writes a field of the XR's status. The status lags: a field is
// still there in the call that stops writing it, and isn't there yet in the call that writes it again.
func (r *recorder) isWritten(read Read, isThere bool) bool {
	if isThere {
		return read.Written || r.Written[read.Address] || r.before().IsWritten(read.Address)
	}
	return read.Written
}

// untestable returns anyTest for each resource that lacks something which is read, and has never been seen done.
func (r *recorder) untestable(reads []Read) []memo.Test {
	if !r.ListsAllTests {
		return nil
	}
	var tests []memo.Test
	for _, read := range reads {
		name, subject := read.Address.Resource(), read.Address.Subject()
		if name == "" || r.IsDoneAndSynced(name) || r.Find(read.Address).Found > 0 {
			continue
		}
		if !r.before().KnowsOf(subject) || r.Before.Knows(anyTest(subject)) {
			tests = append(tests, anyTest(subject).withOutcome(memo.Seen))
		}
	}
	return tests
}

// addTests learns outcomes only from subjects that are done. Of the others it keeps what was known.
func (r *recorder) addTests(tests []Test, recorded []memo.Test) {
	learns := false
	recorded = slices.Grow(recorded, len(tests))
	for i, t := range tests {
		if i == 0 || t.Subject != tests[i-1].Subject {
			learns = !r.Provisional && r.isHealthy(t.Subject)
		}
		count := len(recorded)
		switch learns := learns && (!r.KeepsOutcomes || !r.before().hasAnyOutcome(t)); {
		case learns && t.Holds:
			recorded = append(recorded, t.withOutcome(memo.WasTrue))
		case learns && !t.OneWay:
			recorded = append(recorded, t.withOutcome(memo.WasFalse))
		case !learns:
			for _, outcome := range [...]memo.Outcome{memo.WasTrue, memo.WasFalse} {
				if r.before().had(t, outcome) {
					recorded = append(recorded, t.withOutcome(outcome))
				}
			}
		}
		if len(recorded) == count && r.ListsAllTests {
			recorded = append(recorded, t.withOutcome(memo.Seen))
		}
	}
	// They come in a few long runs, on which the stable sort is the quicker.
	slices.SortStableFunc(recorded, byTest)
	r.findings.Tests = slices.Compact(recorded)
}

func (r *recorder) isHealthy(subject request.Address) bool {
	if slices.ContainsFunc(r.Recording.Losses, func(loss Loss) bool { return !loss.Shrunk && subject.Holds(loss.Gone) }) {
		return false
	}
	if name := subject.Resource(); name != "" {
		return r.IsDoneAndSynced(name)
	}
	return !r.IsTroubled(subject, r.before())
}

// addSubjects says more of each resource and lookup in which something was found.
func (r *recorder) addSubjects() {
	var last request.Address
	for _, found := range r.findings.Found {
		// The addresses in one subject are next to each other.
		subject := found.Address.Subject()
		if subject == "" || subject == last {
			continue
		}
		last = subject
		if name := subject.Resource(); name == "" {
			r.addLookup(subject)
		} else if r.isForeign(name) {
			r.findings.Foreign = append(r.findings.Foreign, name)
		}
	}
}

func (r *recorder) addLookup(a request.Address) {
	now := r.lookup(a).remembered(a)
	if was, known := r.before().lookup(a); known {
		// An outage mustn't change what is remembered.
		hasLoss := slices.ContainsFunc(r.Recording.Losses, func(loss Loss) bool { return !loss.Shrunk && a.Holds(loss.Address) })
		if now.Objects == "" || hasLoss || r.IsTroubled(a, r.Before) {
			now = was
		}
	}
	if now.Objects != "" {
		r.findings.Lookups = append(r.findings.Lookups, now)
	}
}

func (r *recorder) isForeign(name string) bool {
	certainly, maybe := r.IsForeign(name)
	if certainly || !maybe {
		return certainly
	}
	// One that has just been dropped is still the pipeline's own, as any memo that has read it can tell.
	for _, known := range [...]Before{r.before(), r.Remembered} {
		if known.HasFound(request.ComposedRoot.Child(name)) {
			return known.IsForeign(name)
		}
	}
	return true
}

// innermost sorts the addresses, and leaves out those that hold another: if one goes
// missing, so does all that is inside it. Of two for one address, the first stays.
func innermost(found []memo.Found) []memo.Found {
	slices.SortStableFunc(found, byAddress)
	found = slices.CompactFunc(found, func(a, b memo.Found) bool { return a.Address == b.Address })
	kept := found[:0]
	for i, f := range found {
		if i+1 == len(found) || !f.Address.Holds(found[i+1].Address) {
			kept = append(kept, f)
		}
	}
	return kept
}

func sortedSet[T cmp.Ordered](items []T) []T {
	slices.Sort(items)
	return slices.Compact(items)
}

// Without returns the findings without what others hold too. Both come from Record.
func Without(f, others memo.Findings) memo.Findings {
	if others.Empty() {
		return f
	}
	f.Found, f.Tests = without(f.Found, others.Found, byAddress), without(f.Tests, others.Tests, byTest)
	f.Written, f.Absent = without(f.Written, others.Written, cmp.Compare), without(f.Absent, others.Absent, cmp.Compare)
	f.Tallies = slices.DeleteFunc(slices.Clone(f.Tallies), func(t *memo.Tally) bool { return placeOfTally(others.Tallies, t) >= 0 })
	return f
}

// without returns the items that aren't among the others. Both are sorted.
func without[T comparable](items, others []T, order func(a, b T) int) []T {
	var rest []T
	for i, item := range items {
		for len(others) > 0 && others[0] != item && order(others[0], item) < 0 {
			others = others[1:]
		}
		if len(others) > 0 && others[0] == item {
			others = others[1:]
		} else {
			rest = append(slices.Grow(rest, len(items)-i), item)
		}
	}
	return rest
}

func byAddress(a, b memo.Found) int { return strings.Compare(string(a.Address), string(b.Address)) }

func byTest(a, b memo.Test) int {
	if a.Subject != b.Subject {
		return strings.Compare(string(a.Subject), string(b.Subject))
	}
	return cmp.Or(strings.Compare(a.Key, b.Key), strings.Compare(string(a.Outcome), string(b.Outcome)))
}
