package simulate

import (
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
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
	rollout.Findings = w.Findings()
	return rollout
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
