package simulate

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
)

// These methods do something to a world. Crossplane notices at the next Settle.

// A Remedy is an edit of the Compositions that is played without being made.
type Remedy struct {
	// Swapped gives the Functions that run function-go-templating this function's package.
	Swapped bool
	// Waves adds waves: {} to the input of each of this function's steps.
	Waves bool
	// DependsOn adds to that annotation, by a resource's path, the names of its siblings.
	DependsOn map[string][]string
}

// Disturb gives a resource a trouble until it is called again with Healthy. The
// resource need not be live yet.
func (w *World) Disturb(path string, trouble provider.Trouble) { w.troubles[path] = trouble }

// Lose deletes resources behind Crossplane's back, whatever protects them.
func (w *World) Lose(paths ...string) {
	for c := range w.top.all() {
		for _, r := range slices.Clone(c.resources) {
			if slices.Contains(paths, r.Path) {
				c.remove(r)
				w.event(c, "%s vanishes (--lose).", r.name)
			}
		}
	}
}

// Patch changes the XR as a JSON merge patch does. {status: null} takes its status away.
func (w *World) Patch(patch kube.Object) {
	w.top.Patch(patch)
	if patch["metadata"] != nil {
		w.top.forgetDesired()
	}
}

// Approve annotates a gate's XR with its approval: true, or the gate's release.
func (w *World) Approve(gate, value string) {
	c, name := w.gateAt(gate)
	c.Set(value, "metadata", "annotations", keys.ApprovePrefix+name)
}

// Thawable returns the resources that the last reconciles offered a token for, as they are shown.
func (w *World) Thawable() (paths []string) {
	for c, call := range w.calls() {
		for _, pending := range call.Pending {
			if pending.Token != "" {
				paths = append(paths, w.screen.Name(c.pathOf(pending.Name)))
			}
		}
	}
	return paths
}

// Thaw adds the tokens of some thawable resources to the annotation thaw of their XRs.
func (w *World) Thaw(paths ...string) {
	for c, call := range w.calls() {
		for _, pending := range call.Pending {
			if pending.Token != "" && slices.Contains(paths, w.screen.Name(c.pathOf(pending.Name))) {
				c.Set(strings.TrimPrefix(c.Annotation(keys.Thaw)+","+pending.Token, ","), "metadata", "annotations", keys.Thaw)
			}
		}
	}
}

// Switch gives the XR, and those nested in it, the Compositions of other files.
func (w *World) Switch(to *Simulator) (err error) {
	// Where several Compositions fit, the one nearest to the XR's place among the other files is taken.
	near := w.manifest.Place.File
	if relative := w.simulator.project.Relative(near); filepath.IsLocal(relative) && !to.project.IsLoneFile() {
		near = filepath.Join(to.project.Root, relative)
	}
	w.simulator = to
	w.screen.Given(to.secrets)
	for c := range w.top.all() {
		for _, r := range c.resources {
			if r.nested != nil && !to.project.Composes(r.Object) {
				r.nested = nil
			}
		}
		old := c.composition
		if c.composition, err = to.project.CompositionOf(c.Object, near); err != nil {
			return err
		}
		if err := checkTemplates(to.project, c.composition); err != nil {
			return err
		}
		// Crossplane first puts a Composition's new revision into the XR's spec.
		if !kube.Equal(old.Map("spec"), c.composition.Map("spec")) {
			c.Set(c.Generation()+1, "metadata", "generation")
		}
		c.forgetDesired()
		clear(c.waitedFor)
		c.Definition = to.project.DefinitionOf(c.Object)
		c.Conform(w.schemaOf(c.Object, c.composition.Place))
	}
	return nil
}

// DisturbAtOnce is Disturb for live resources, whose controllers show it at once. So
// it ends a trouble even while every reconcile is Fatal.
func (w *World) DisturbAtOnce(path string, trouble provider.Trouble) error {
	w.Disturb(path, trouble)
	for c, r := range w.top.everyResource() {
		// A controller first recovers, and then acts.
		for pass := 0; r.Path == path && pass < 2; pass++ {
			if err := w.control(c, r, &round{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// Troubled returns the paths of the resources that are in trouble.
func (w *World) Troubled() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.troubles)), func(path string) bool { return w.troubles[path] == provider.Healthy })
}

// Report has a resource's controller report a status from now on, in place of the one in the files.
func (w *World) Report(path string, status project.Status) {
	w.reports[path] = status
	w.screen.Given(redact.NewGiven(status.ConnectionDetails))
	for _, r := range w.top.everyResource() {
		if r.Path != path {
			continue
		}
		r.Given = status
		if r.Up {
			r.ReportGiven()
		}
	}
}

func (w *World) statusOf(path string) (status project.Status, found bool) {
	if reported, isReported := w.reports[path]; isReported {
		return reported, true
	}
	status, found = w.simulator.project.Statuses[path]
	return status, found
}

// KeepValues has a resource, and all inside it, come back with the values that it
// has now, should it be lost. Without that it gets new ids, and its readers follow.
func (w *World) KeepValues(path string) {
	for _, r := range w.top.everyResource() {
		if r.Path == path || strings.HasPrefix(r.Path, path+"/") {
			w.reports[r.Path] = r.Reported()
		}
	}
}

// Open takes a gate's condition to hold.
func (w *World) Open(gate string) {
	c, name := w.gateAt(gate)
	c.opened[name] = true
}

func (w *World) gateAt(path string) (owner *composite, name string) {
	owner, name = w.top, path
	for c := range w.top.all() {
		if inner, found := strings.CutPrefix(path, c.path+"/"); found {
			owner, name = c, inner
		}
	}
	return owner, name
}

// Reapply applies an edit of the XR's manifest.
func (w *World) Reapply(ctx context.Context, from, to project.Document) {
	stored := w.top.Clone()
	w.top.Reapply(from.Object, w.restore(to.Object), w.now)
	for _, broken := range w.top.Schema.CheckUpdate(ctx, stored, w.top.Object, nil) {
		w.adviser.Add(finding.Refused.At(to.PlaceOf(broken.Path...), "The API server would refuse the edit of %s: %v", project.IDOf(stored), broken.Finding))
	}
	w.top.forgetDesired()
	w.adviser.Manifest(to, w.schemaOf(to.Object, to.Place))
}

// LearnFrom takes from a world that has played the same export what the export
// doesn't say: which fields Crossplane applied, which are secret, and which never rest.
func (w *World) LearnFrom(played *World) {
	w.restless = played.restless
	w.learnSecretsFrom(played)
	byID := map[project.ID]*resource{}
	for _, r := range played.top.everyResource() {
		byID[project.IDOf(r.Object)] = r
	}
	for _, r := range w.top.everyResource() {
		if twin := byID[project.IDOf(r.Object)]; twin != nil {
			r.LearnApplied(twin.LiveObject)
			r.composed = twin.composed
		}
	}
}
