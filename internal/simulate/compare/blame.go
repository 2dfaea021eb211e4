package compare

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// failureOfEdit returns the failure that is the edit's doing, or nil, and what there is to say of any other. Old may be nil.
func failureOfEdit(name string, old, w *simulate.World, touched bool) (*story.Failure, []finding.Finding) {
	var before *story.Failure
	if old != nil {
		before = old.Failure()
	}
	var remarks []finding.Finding
	if before != nil && before.Fatal && !before.WantsValue {
		remarks = append(remarks, finding.OldFailure.Says("%s is Fatal before the edit: %s", name, before.Cause).OnceFor(before.Cause))
	}
	after := w.Failure()
	switch {
	case after == nil:
		return nil, remarks
	case after.WantsValue:
		gap := after.Finding()
		if !touched {
			gap = asNote(gap)
		}
		return nil, append(remarks, gap)
	case before == nil || !isSameFailure(before, after):
		return after, remarks
	}
	if !before.Fatal {
		remarks = append(remarks, finding.OldFailure.Says("%s is stuck with or without the edit: %s", name, before.Cause).OnceFor(before.Cause))
	}
	if touched {
		remarks = append(remarks, finding.WantsValue.At(after.Place, "What the edit does isn't known for an XR that doesn't roll out with or without it. Mend that first, or give what it lacks."))
	}
	return nil, remarks
}

// places match FILE:LINE and FILE:LINE:COLUMN.
var places = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\S+:\d+(:\d+)?`) })

// isSameFailure overlooks the places in a cause, as the two sides lie in different folders, and lines move.
func isSameFailure(a, b *story.Failure) bool {
	cause := func(f *story.Failure) string {
		text := f.Cause
		if f.Place.File != "" {
			text = strings.ReplaceAll(text, f.Place.File, "FILE") // It may have a space.
		}
		return places().ReplaceAllString(text, "")
	}
	return a.Fatal == b.Fatal && cause(a) == cause(b)
}

// An extent says which parts of an XR's files the edit touches.
type extent struct {
	// touched says that any is.
	touched bool
	// sameSteps are the places of the steps that are the same on both sides, and read the same.
	sameSteps []message.Place
}

func (c *comparison) extentOf(s subject, o *outcome) extent {
	if s.added || s.edit != nil {
		return extent{touched: true}
	}
	e := extent{touched: len(o.Changes) > 0 && !s.exported}
	for _, composition := range o.played {
		e.touched = e.touched || c.versions.isEdited(composition)
		e.sameSteps = append(e.sameSteps, c.versions.sameSteps(composition)...)
	}
	return e
}

// weigh returns the findings of an XR as they count for the edit: neither a fault that
// the old files have too, nor a gap that can hide nothing of the edit. Old may be nil.
func (e extent) weigh(old, w *simulate.World) (weighed []finding.Finding) {
	var before []finding.Finding
	if old != nil {
		before = old.Findings()
	}
	after := w.Findings()
	for _, f := range after {
		switch {
		case f.Severity == finding.Error && slices.ContainsFunc(before, isLike(f)):
			f.Severity = finding.Warning
		case f.Severity == finding.Gap && !e.mayHide(f, before):
			f = asNote(f)
		}
		weighed = append(weighed, f)
	}
	// What only the old files didn't show may be what the edit takes away.
	for _, f := range finding.Of(before, finding.Gap) {
		if !slices.ContainsFunc(after, isLike(f)) && e.mayHide(f, after) {
			weighed = append(weighed, f)
		}
	}
	return weighed
}

// mayHide reports whether a gap of one side could hide something that the edit does.
func (e extent) mayHide(gap finding.Finding, otherSide []finding.Finding) bool {
	switch {
	case !e.touched:
		return false
	case gap.Rule == finding.SkippedStep:
		return !slices.Contains(e.sameSteps, gap.Place)
	case gap.Place.File == "", gap.Rule == finding.UnusedSchema:
		return true
	default:
		return !slices.ContainsFunc(otherSide, isLike(gap))
	}
}

// isLike tells the same finding on the other side. A block's key is a hash of its text.
func isLike(f finding.Finding) func(finding.Finding) bool {
	return func(other finding.Finding) bool {
		if f.Rule == finding.UnplayedBlock {
			return other.Rule == f.Rule && other.Key == f.Key
		}
		return other.Rule == f.Rule && places().ReplaceAllString(other.Message, "") == places().ReplaceAllString(f.Message, "")
	}
}
