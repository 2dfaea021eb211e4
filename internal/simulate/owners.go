package simulate

import (
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// objectOwners has the XR that composes each object, among those played so far.
type objectOwners map[project.ID]project.ID

// claim returns a finding for each object of a world that another XR composes too.
func (owners objectOwners) claim(w *World) (shared []finding.Finding) {
	if w.manifest.MadeUp {
		return nil
	}
	for c, r := range w.top.everyResource() {
		object, xr := project.IDOf(r.Object), project.IDOf(c.Object)
		other, taken := owners[object]
		if !taken {
			owners[object] = xr
		}
		// Placeholders are alike in every world, though what they stand for isn't.
		if taken && other != xr && !function.IsProtection(r.name) && !w.placeholders.Holds(object.String()) {
			f := finding.SharedObject.At(c.placeOf(c.run.Rendered()[r.name], []string{"metadata", "name"}),
				"%s and %s both compose %s. Crossplane lets only the first have it. Make its name from the XR's.", other, xr, object)
			shared = append(shared, w.show(f.OnceForLine("")))
		}
	}
	return shared
}
