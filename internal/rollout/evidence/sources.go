package evidence

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Sources are the request as it is now, to compare findings with.
type Sources struct {
	*request.Finder

	// Budget aborts a call that is out of time.
	Budget *limit.Budget
	// IsDoneAndSynced reports whether a composed resource is done, and synced.
	IsDoneAndSynced func(name string) bool
	IsXRReady       bool
	// IsForeign reports whether a live resource is a later step's, or may be another function's.
	IsForeign func(name string) (certainly, maybe bool)
	// Remembered is what all the step's memos have, and Written the fields of the XR's status that they know the pipeline to write.
	Remembered Before
	Written    map[request.Address]bool

	lookups  map[request.Address]lookup
	contents map[request.Address]*contents
}

// Before is what one or more findings have, taken together.
type Before []*memo.Findings

func (b Before) any(has func(*memo.Findings) bool) bool { return slices.ContainsFunc(b, has) }

// ledBy returns the findings so that one of them has the last word on its own lookups.
func (b Before) ledBy(first *memo.Findings) Before {
	if len(first.Lookups) == 0 || b[0] == first {
		return b
	}
	return append(Before{first}, b...)
}

// HasFound reports whether there was a value at an address, or inside it.
func (b Before) HasFound(a request.Address) bool {
	return b.any(func(f *memo.Findings) bool { return f.HasFound(a) })
}

func (b Before) hasUnlisted(a request.Address) bool {
	return b.any(func(f *memo.Findings) bool { return f.HasUnlisted(a) })
}

// WasAbsent reports whether an address is known to have had no value.
func (b Before) WasAbsent(a request.Address) bool {
	return b.any(func(f *memo.Findings) bool { return f.WasAbsent(a) })
}

// HasTested reports whether a subject was tested while it was done.
func (b Before) HasTested(subject request.Address) bool {
	return b.any(func(f *memo.Findings) bool { return f.HasTested(subject) })
}

// KnowsOf reports whether something was found in a subject, or tested on it.
func (b Before) KnowsOf(subject request.Address) bool {
	return b.HasFound(subject) || b.HasTested(subject)
}

// IsForeign reports whether a resource was read that no step so far rendered.
func (b Before) IsForeign(name string) bool {
	return b.any(func(f *memo.Findings) bool { return f.IsForeign(name) })
}

// IsWritten reports whether the pipeline wrote that field of the XR's status.
func (b Before) IsWritten(a request.Address) bool {
	return b.any(func(f *memo.Findings) bool { return f.IsWritten(a) })
}

// Written returns the fields of the XR's status that the pipeline wrote, as far as the findings can list them.
func (b Before) Written() map[request.Address]bool {
	written := map[request.Address]bool{}
	for _, f := range b {
		for _, a := range f.Written {
			written[a] = true
		}
	}
	return written
}

// IsInWritten is IsWritten for the field, or for a map that it is in.
func (b Before) IsInWritten(a request.Address) bool {
	return a != "" && (b.IsWritten(a) || b.IsInWritten(a.Parent()))
}

// Coarse reports whether some of the findings can't be listed.
func (b Before) Coarse() bool { return b.any((*memo.Findings).Coarse) }

// Knows reports whether the findings have a test, with any outcome.
func (b Before) Knows(t Test) bool {
	return b.hasAnyOutcome(t) || b.had(t, memo.Seen)
}

func (b Before) hasAnyOutcome(t Test) bool { return b.had(t, memo.WasTrue) || b.had(t, memo.WasFalse) }

// WasTrue reports whether a test held while its subject was done.
func (b Before) WasTrue(t Test) bool { return b.had(t, memo.WasTrue) }

// HasOutcome reports whether a test came out as it does now while its subject was done.
func (b Before) HasOutcome(t Test) bool {
	if t.Holds {
		return b.had(t, memo.WasTrue)
	}
	return b.had(t, memo.WasFalse)
}

// HasOnAnotherSubject reports whether the findings have the same test on another subject.
func (b Before) HasOnAnotherSubject(t Test) bool {
	isAlike := func(known memo.Test) bool { return known.Key == t.Key && known.Subject != t.Subject }
	return b.any(func(f *memo.Findings) bool { return slices.ContainsFunc(f.Tests, isAlike) })
}

func (b Before) had(t Test, outcome memo.Outcome) bool {
	return b.any(func(f *memo.Findings) bool { return f.HasTest(t.withOutcome(outcome)) })
}

func (b Before) lookup(a request.Address) (memo.Lookup, bool) {
	for _, f := range b {
		if i := slices.IndexFunc(f.Lookups, func(l memo.Lookup) bool { return l.Address == a }); i >= 0 {
			return f.Lookups[i], true
		}
	}
	return memo.Lookup{}, false
}

// WithoutIdlePreconditions drops the evidence's preconditions if they can explain nothing: each value that a block
// might write is still where the findings had it. They list only what this function's steps didn't write.
func (s *Sources) WithoutIdlePreconditions(e *Evidence, before Before) *Evidence {
	mayLackWriter := func(r Read) bool {
		if request.ComposedRoot.Holds(r.Address) || r.Address.InSpec() || e.isOnTheWay(r) {
			return false
		}
		now := s.Find(r.Address)
		isAsFound := now.Missing == 0 && !now.IsMap() && before.HasFound(r.Address)
		return !isAsFound || r.Written || before.IsWritten(r.Address)
	}
	if len(e.Preconditions) == 0 || slices.ContainsFunc(e.Reads, mayLackWriter) {
		return e
	}
	return &Evidence{Reads: e.Reads, Tests: e.Tests}
}

// ReadsMissingOrUnready reports whether the evidence reads a value that the context, a lookup or a live resource lacks, or an unready object.
func (s *Sources) ReadsMissingOrUnready(e *Evidence) bool {
	return e.HasRead(func(r Read) bool {
		isOutside := request.ContextRoot.Holds(r.Address) || request.RequiredRoot.Holds(r.Address)
		isInLiveResource := r.Address.Resource() != "" && s.Find(r.Address.Subject()).Found > 0
		if !isOutside && !isInLiveResource {
			return false
		}
		return s.Find(r.Address).Found == 0 || r.Address.Lookup() != "" && len(s.lookup(r.Address.Lookup()).unready) > 0
	})
}
