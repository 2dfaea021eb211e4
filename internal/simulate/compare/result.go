package compare

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A Result is what the edit does to every XR, the gravest first.
type Result struct {
	XRs []*XR
	// Remarks are the findings apart from the XRs' changes and failures. A gap that the edit doesn't touch is only a note.
	Remarks finding.List
	// Skipped names the steps that didn't run.
	Skipped []string
}

// An XR is what the edit does to one.
type XR struct {
	Name string
	// Changes are in the order in which they happen. A creation or a deletion has
	// the resource's values as its edits.
	Changes []story.Effect
	// Events are what was taken to happen on the way, such as an approval.
	Events []string
	// Failure is set if the edit leaves the XR Fatal or stuck.
	Failure *story.Failure

	// showsNothing says that no step that composes its resources could run.
	showsNothing bool
	// cutShort says that it rolled out before the edit, and now wants a value that the files lack.
	cutShort bool
}

// Count returns how many resources have a verb.
func (r *Result) Count(verb story.Verb) (n int) {
	for _, xr := range r.XRs {
		for _, change := range xr.Changes {
			if change.Verb == verb {
				n++
			}
		}
	}
	return n
}

// Failures returns how many XRs the edit leaves Fatal or stuck.
func (r *Result) Failures() (n int) {
	for _, xr := range r.XRs {
		if xr.Failure != nil {
			n++
		}
	}
	return n
}

// Has reports whether some change counts as an action.
func (r *Result) Has(action story.Verb) bool {
	return slices.ContainsFunc(r.XRs, func(xr *XR) bool {
		return slices.ContainsFunc(xr.Changes, func(change story.Effect) bool { return countsAs(change, action) })
	})
}

// LacksPreview reports whether there is nothing to show of the edit, or of what becomes of some XR.
func (r *Result) LacksPreview() bool {
	return r.sawNothing() || slices.ContainsFunc(r.XRs, func(xr *XR) bool { return xr.cutShort })
}

func (r *Result) sawNothing() bool {
	return !slices.ContainsFunc(r.XRs, func(xr *XR) bool { return !xr.showsNothing })
}

// Findings returns the remarks, and an error for each failure and for each change that counts as one of some actions.
func (r *Result) Findings(failOn ...story.Verb) []finding.Finding {
	all := r.Remarks.Clone()
	for _, xr := range r.XRs {
		if xr.Failure != nil {
			all.AddFor(xr.Name, xr.Failure.Finding())
		}
		for _, change := range xr.Changes {
			if slices.ContainsFunc(failOn, func(action story.Verb) bool { return countsAs(change, action) }) {
				all.AddFor(xr.Name, findingOf(change))
			}
		}
	}
	return all.All()
}

// RenameFiles rewrites the names of files wherever the result may have those of the old side.
func (r *Result) RenameFiles(rename func(text string) string) {
	var renamed finding.List
	for _, f := range r.Remarks.All() {
		f.Place.File, f.Message = rename(f.Place.File), rename(f.Message)
		renamed.Add(f)
	}
	r.Remarks = renamed
	for _, xr := range r.XRs {
		for i := range xr.Changes {
			xr.Changes[i].Place.File = rename(xr.Changes[i].Place.File)
		}
	}
}

func countsAs(change story.Effect, action story.Verb) bool {
	switch action {
	case story.Delete:
		return change.Verb == story.Delete || change.Abandons
	case story.Update:
		return change.Verb == story.Update || change.Verb == story.Immutable
	default:
		return change.Verb == action
	}
}

func findingOf(change story.Effect) finding.Finding {
	switch {
	case change.Abandons:
		return finding.Deletes.At(change.Place, "The edit gives %s another group or kind, so its object is abandoned and an empty one is created.", change.Resource)
	case change.Verb == story.Delete:
		return finding.Deletes.At(change.Place, "The edit deletes the %s %s.", change.Kind, change.Resource)
	case change.Verb == story.Immutable:
		found := finding.ChangesImmutable.At(change.Place, "The edit changes an immutable field of the %s %s.", change.Kind, change.Resource)
		for _, e := range change.Edits {
			if e.Immutable != "" {
				found.Details = append(found.Details, e.Path+": "+e.Immutable)
			}
		}
		return found
	default:
		return finding.Changes.At(change.Place, "The edit would %s the %s %s.", change.Verb, change.Kind, change.Resource)
	}
}

// byGravity are the verbs, the gravest last.
var byGravity = []story.Verb{story.Create, story.Update, story.Replace, story.Immutable, story.Delete}

func (xr *XR) gravity() int {
	gravity := 0
	for _, change := range xr.Changes {
		gravity = max(gravity, 1+slices.Index(byGravity, change.Verb))
	}
	if xr.Failure != nil {
		gravity += 1 + len(byGravity)
	}
	return gravity
}
