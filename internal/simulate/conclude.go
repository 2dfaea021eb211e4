package simulate

import (
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// Story returns all that has happened, and how things stand.
func (w *World) Story() *story.Rollout {
	top := w.top
	rollout := &story.Rollout{
		Subject: fmt.Sprintf("%s, composed by %s", project.IDOf(top.Object), top.composition.Place.File),
		Moments: slices.Clip(w.moments), Failure: w.failure, Skipped: w.Skipped(), Order: w.order(top),
		Composite: w.screen.Object(top.Manifest(), top.mask), ConnectionDetails: map[string]string{},
	}
	for key, v := range top.Details {
		rollout.ConnectionDetails[w.detailKey(top, key)] = w.screen.Secret(string(v))
	}
	for c := range top.all() {
		if c.Publishes() && len(c.ConnectionDetails) > 0 {
			rollout.ConnectionSecrets = append(rollout.ConnectionSecrets, w.screen.Object(c.ConnectionSecret(), c.run.DetailsMask().Under("data")))
		}
		for _, r := range c.resources {
			rollout.Resources = append(rollout.Resources, story.FinalResource{Name: w.screen.Name(r.Path), Object: w.final(c, r), Protection: function.IsProtection(r.name)})
		}
	}
	rollout.Notes, rollout.Warnings = w.Remarks()
	return rollout
}

// advise judges an XR's last reconcile. Faults of earlier ones came from values that have arrived since.
func (w *World) advise(adviser *advice.Adviser, c *composite) {
	var resources []*provider.Controlled
	var faults []string
	for _, r := range c.resources {
		resources, faults = append(resources, r.Controlled), append(faults, r.faults...)
	}
	for _, fault := range append(faults, c.faults...) {
		adviser.Warn("%s", fault)
	}
	adviser.Conclude(w.scene(c), resources)
	if w.failure == nil {
		for _, hint := range advice.Hints(w.scene(c)) {
			adviser.Note("%s", hint)
		}
	}
}

// final leaves out a status that the simulation made up.
func (w *World) final(c *composite, r *resource) kube.Object {
	o := r.Manifest()
	if !r.Real && r.nested == nil {
		delete(o, "status")
	}
	return w.screen.Object(o, c.maskOf(r))
}

// detailKey returns the key of one of an XR's connection details as it is shown.
func (w *World) detailKey(c *composite, key string) string {
	return w.screen.Path(c.run.DetailsMask(), []string{key})[0]
}
