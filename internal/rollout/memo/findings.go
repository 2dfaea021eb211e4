package memo

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Findings are what a template found in its sources, and how its tests came out.
// They hold no value.
type Findings struct {
	Found   []Found
	Tests   []Test
	Lookups []Lookup
	// Foreign names the resources that were read, and that no step so far rendered.
	Foreign []string
	// Written are the fields of the XR's status that were read, and that the
	// pipeline writes. What they are made from is listed in their place.
	Written []request.Address
	// Absent are the addresses that had no value. They are listed for a guard on the XR's status, and in a memo that may go out of date.
	Absent []request.Address
	// Tallies are those of the maps that were used whole.
	Tallies []*Tally
	// filter stands for most of those, where they would be too long.
	filter filter
}

// A Found is an address that had a value. If it has a *, Having counts the elements that
// had one, and Lacking those that had none. Size is as in request.Presence.
type Found struct {
	Address               request.Address
	Having, Lacking, Size int
}

// IsEmptyMap reports whether the value was a map with no keys.
func (found Found) IsEmptyMap() bool { return found.Having == 0 }

// An Outcome is how a test came out.
type Outcome string

// The outcomes. Seen is that of a test on a resource that has never been done, which can't flip.
const (
	WasTrue  Outcome = "true"
	WasFalse Outcome = "false"
	Seen     Outcome = "seen"
)

// A Test is one outcome of a test. A test that ran many times may have several.
type Test struct {
	// Subject is the composed resource or the lookup that was tested.
	Subject request.Address
	// Key stands for the test's expression, and for what it tested in the subject.
	Key     string
	Outcome Outcome
}

// A Lookup says which objects a lookup found, and how many were unready.
type Lookup struct {
	Address request.Address
	// Objects has a Key of the names of the first few, and then of the first unready ones after a mark, with commas between them.
	Objects string
	Unready int
}

// Empty reports whether nothing was found or tested.
func (f *Findings) Empty() bool {
	return len(f.Found)+len(f.Tests)+len(f.Written)+len(f.Absent)+len(f.filter) == 0
}

// Coarse reports whether the findings can only be asked about, and not listed.
// They may then claim a little more than was found, but never less.
func (f *Findings) Coarse() bool { return len(f.filter) > 0 }

// HasFound reports whether there was a value at an address, or inside it.
func (f *Findings) HasFound(a request.Address) bool {
	isListed := slices.ContainsFunc(f.Found, func(found Found) bool { return a.Holds(found.Address) })
	return isListed || f.HasUnlisted(a) || slices.ContainsFunc(f.Tallies, func(t *Tally) bool { return a.Holds(t.AnyKey()) })
}

// HasUnlisted is HasFound for what only the filter has.
func (f *Findings) HasUnlisted(a request.Address) bool { return f.filter.has(string(a)) }

// KeepFilterOf makes the findings claim all that the filter of earlier ones does.
func (f *Findings) KeepFilterOf(earlier *Findings) { f.filter = earlier.filter }

// HadOtherSize reports whether coarse findings had several values at an address, and not that many. They can't tell more from fewer.
func (f *Findings) HadOtherSize(a request.Address, size int) bool {
	return f.Coarse() && f.filter.hasHash(countHash(a, severalValues)) && !f.filter.hasHash(countHash(a, size))
}

// HadSomeLacking reports whether, in coarse findings, some of a list's items had no value at an address.
func (f *Findings) HadSomeLacking(a request.Address) bool {
	return f.Coarse() && f.filter.hasHash(countHash(a, someLacking))
}

// HasTest reports whether a test came out so.
func (f *Findings) HasTest(t Test) bool {
	if f.Coarse() && f.filter.hasHash(t.hash()) {
		return true
	}
	return slices.Contains(f.Tests, t)
}

// HasTested reports whether a subject was tested while it was done.
func (f *Findings) HasTested(subject request.Address) bool {
	if f.Coarse() && f.filter.hasHash(testedHash(subject)) {
		return true
	}
	return slices.ContainsFunc(f.Tests, func(t Test) bool { return t.Subject == subject && t.Outcome != Seen })
}

// IsForeign reports whether a resource was read that no step so far rendered.
func (f *Findings) IsForeign(resource string) bool {
	return slices.Contains(f.Foreign, resource) || f.filter.has(foreignWord+resource)
}

// IsWritten reports whether the pipeline wrote that field of the XR's status.
func (f *Findings) IsWritten(a request.Address) bool {
	return slices.Contains(f.Written, a) || f.filter.has(writtenWord+string(a))
}

// WasAbsent reports whether an address is known to have had no value.
func (f *Findings) WasAbsent(a request.Address) bool {
	return slices.Contains(f.Absent, a) || f.filter.has(absentWord+string(a))
}

// Rename makes what the memo says of a resource hold under its new name.
func (m Memo) Rename(old, name string) {
	from, to := request.ComposedRoot.Child(old), request.ComposedRoot.Child(name)
	for i := range m {
		for _, f := range [...]*Findings{&m[i].ExistenceInputs, &m[i].ContentInputs, &m[i].StepInputs} {
			for j, found := range f.Found {
				if from.Holds(found.Address) {
					f.Found[j].Address = to + found.Address[len(from):]
				}
			}
			for _, t := range f.Tallies {
				if from.Holds(t.Address) {
					t.Address = to + t.Address[len(from):]
				}
			}
			for j := range f.Tests {
				if f.Tests[j].Subject == from {
					f.Tests[j].Subject = to
				}
			}
		}
	}
}
