package compare

import (
	"cmp"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// changes returns what has become of the resources in a world in which the edit was made.
func (c *comparison) changes(old baseline, w *simulate.World) (changes []story.Effect) {
	for _, change := range slices.Concat(w.Effects(old.start), newlyRefused(old.settled, w)) {
		switch change.Verb {
		case story.Create:
			change.Edits = w.Fields(change.Resource)
		case story.Delete:
			change.Edits, change.Place = lostFields(old.start, change.Resource), w.Compositions()[0].Place
		case story.Update:
			change.Edits = withoutStandIns(change, old.drift)
			if len(change.Edits) == 0 {
				continue
			}
			change = c.markImmutable(change)
		}
		changes = append(changes, change)
	}
	return changes
}

func lostFields(w *simulate.World, name string) []story.Edit {
	edits := w.Fields(name)
	for i, e := range edits {
		edits[i].From, edits[i].To = e.To, nil
	}
	return edits
}

// withoutStandIns leaves out the edits in which the old files and the new put the same
// placeholder in place of a live value. The export only lacks what that is made from.
func withoutStandIns(change story.Effect, drift []story.Effect) []story.Edit {
	i := slices.IndexFunc(drift, func(e story.Effect) bool { return e.Resource == change.Resource })
	if i < 0 {
		return change.Edits
	}
	return slices.DeleteFunc(change.Edits, func(e story.Edit) bool {
		return e.StandIn != "" && slices.ContainsFunc(drift[i].Edits, func(old story.Edit) bool { return old.Path == e.Path && old.StandIn == e.StandIn })
	})
}

// markImmutable adds what the user knows, and gives an update of an immutable field its own verb.
func (c *comparison) markImmutable(change story.Effect) story.Effect {
	for i, e := range change.Edits {
		if slices.ContainsFunc(c.Immutable, func(f Field) bool { return f.isChangedBy(change, e) }) {
			change.Edits[i].Immutable = cmp.Or(e.Immutable, "--immutable or the settings list it")
		}
		if change.Edits[i].Immutable != "" {
			change.Verb = story.Immutable
		}
	}
	return change
}

// newlyRefused returns the updates that the API server refuses, less those that it refused before too. Old may be nil.
func newlyRefused(old, w *simulate.World) []story.Effect {
	if old == nil {
		return w.RefusedEffects()
	}
	before := old.RefusedEffects()
	return slices.DeleteFunc(w.RefusedEffects(), func(e story.Effect) bool {
		return slices.ContainsFunc(before, func(earlier story.Effect) bool {
			return earlier.Resource == e.Resource && slices.EqualFunc(immutableEdits(earlier), immutableEdits(e), func(a, b story.Edit) bool {
				return a.Path == b.Path && kube.Equal(a.To, b.To)
			})
		})
	})
}

func immutableEdits(e story.Effect) []story.Edit {
	return slices.DeleteFunc(slices.Clone(e.Edits), func(edit story.Edit) bool { return edit.Immutable == "" })
}

// refusals returns an error for each refused update of an XR whose failure doesn't already fail the run.
func refusals(o *outcome) (found []finding.Finding) {
	for _, change := range o.Changes {
		if change.Refused && o.Failure == nil {
			found = append(found, finding.Refused.At(change.Place, "The API server refuses the edit of %s.", change.Resource))
		}
	}
	return found
}
