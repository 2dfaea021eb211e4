package simulate

import (
	"maps"

	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// reportRestless warns of fields that change on every reconcile.
func (w *World) reportRestless(r *round) {
	what := "The XR's status"
	if len(r.updated) > 0 {
		what = story.List(r.updated, 3)
	}
	w.adviser.Add(finding.Restless.Says("%s changes on every reconcile, so Crossplane would never stop writing. Random values, the clock and copies of itself do that.", what))
}

// A field is one of a resource's, as both are shown. With no path it is all of them.
type field struct{ resource, path string }

// noteRestless records the fields that a round changed though nothing else moved. A resource
// that copies itself changes other fields each time, and is recorded as a whole.
func (w *World) noteRestless(previous, last *round) {
	fieldsOf := func(effects []story.Effect) map[field]bool {
		fields := map[field]bool{}
		for _, e := range effects {
			for _, edit := range e.Edits {
				fields[field{e.Resource, edit.Path}] = true
			}
		}
		return fields
	}
	before, restless := fieldsOf(w.journal[previous.journalFrom:last.journalFrom]), map[field]bool{}
	// Forks share the map.
	maps.Copy(restless, w.restless)
	for f := range fieldsOf(w.journal[last.journalFrom:]) {
		if !before[f] {
			f.path = ""
		}
		restless[f] = true
	}
	w.restless = restless
}

func (w *World) isRestless(resource, path string) bool {
	return w.restless[field{resource, ""}] || w.restless[field{resource, path}]
}

// ForgetRestless has Effects show a field that changed on every reconcile, unless it goes on doing so.
func (w *World) ForgetRestless() { w.restless = nil }
