package doubt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Record returns what to remember of the evidence: the reads that keep asks for,
// and the tests. before are the findings that it replaces, and general says that
// it had no need of them.
func (w World) Record(e *Evidence, keep func(Read) bool, before ...*memo.Findings) (f memo.Findings, general bool) {
	general = true
	had := func(fits func(*memo.Findings) bool) bool {
		general = false
		return slices.ContainsFunc(before, fits)
	}
	f = memo.Findings{Found: make([]memo.Found, 0, len(e.Reads)), Tests: w.testsToRecord(e, had)}
	for _, r := range e.Reads {
		limit.Must(w.Budget.Tick())
		inStatus := request.StatusRoot.Holds(r.Address)
		if r.Written && !inStatus || !keep(r) {
			continue
		}
		switch p := w.Find(r.Address); {
		case p.Found == 0:
		// The status lags: a field is still there in the call that stops writing it.
		case r.Written || inStatus && had(func(old *memo.Findings) bool { return old.IsWritten(r.Address) }):
			f.Written = append(f.Written, r.Address)
		default:
			f.Found = append(f.Found, memo.Found{Address: r.Address, Having: p.Found, Lacking: p.Missing})
			// A map that is used whole may lose a value that nothing looks up by its key.
			if !r.Tested && !inStatus {
				for _, a := range w.Inside(r.Address) {
					f.Found = append(f.Found, memo.Found{Address: a, Having: 1})
				}
			}
		}
	}
	slices.Sort(f.Written)
	f.Written = slices.Compact(f.Written)
	f.Found = innermost(f.Found)

	last := ""
	for _, found := range f.Found {
		// The addresses in one resource are next to each other.
		name := found.Address.Resource()
		if name == "" || name == last {
			continue
		}
		last = name
		// A resource that this step has just dropped is still its own.
		if s := w.Resource(name); !s.Rendered && (s.Later || !had(func(old *memo.Findings) bool {
			return old.HasFound(request.ComposedRoot.Child(name)) && !old.IsForeign(name)
		})) {
			f.Foreign = append(f.Foreign, name)
		}
	}
	return f, general
}

// testsToRecord returns, in order, the tests on resources that are or were done.
func (w World) testsToRecord(e *Evidence, had func(func(*memo.Findings) bool) bool) []memo.Test {
	tests, wasDone := make([]memo.Test, 0, len(e.Tests)), false
	for i, t := range e.Tests {
		if i == 0 || t.Resource != e.Tests[i-1].Resource {
			wasDone = w.Resource(t.Resource).Well || had(func(old *memo.Findings) bool { return old.HasTested(t.Resource) })
		}
		if wasDone && (t.Holds || !t.OneWay) {
			tests = append(tests, t.Test)
		}
	}
	// They come in a few long runs, on which the stable sort is the quicker.
	slices.SortStableFunc(tests, byTest)
	return slices.Compact(tests)
}

// innermost sorts the addresses, and leaves out those that hold another: if one
// goes missing, so does all that is inside it.
func innermost(found []memo.Found) []memo.Found {
	slices.SortFunc(found, byAddress)
	kept := found[:0]
	for i, f := range found {
		if i+1 == len(found) || !f.Address.Holds(found[i+1].Address) {
			kept = append(kept, f)
		}
	}
	return kept
}

// Less returns the findings without what others hold too. Both come from Record.
func Less(f, others memo.Findings) memo.Findings {
	if others.Empty() {
		return f
	}
	f.Found, f.Tests = less(f.Found, others.Found, byAddress), less(f.Tests, others.Tests, byTest)
	f.Written = less(f.Written, others.Written, cmp.Compare)
	return f
}

// less returns the items that aren't among the others. Both are sorted.
func less[T comparable](items, others []T, order func(a, b T) int) []T {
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
	if a.Resource != b.Resource {
		return strings.Compare(a.Resource, b.Resource)
	}
	if a.Key != b.Key {
		return strings.Compare(a.Key, b.Key)
	}
	return strings.Compare(strconv.FormatBool(a.Holds), strconv.FormatBool(b.Holds))
}
