package simulate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// isOwnOutput tells an XR that --output yaml wrote: it has been reconciled, but no API server has stored it.
func isOwnOutput(xr kube.Object) bool {
	synced := xr.Condition("Synced")
	return synced != nil && synced["lastTransitionTime"] == nil && xr.Get("metadata", "uid") == nil
}

// restore turns the placeholders of an earlier simulation's output back into tokens.
func (w *World) restore(o kube.Object) kube.Object {
	if o == nil {
		return nil
	}
	restored := o.MapTexts(w.placeholders.Restore, w.placeholders.Restore)
	if data, err := restored.SecretData(); restored.IsSecret() && err == nil {
		for key, v := range data {
			if later.IsFriendly(string(v)) {
				restored.Set(w.placeholders.Restore(string(v)), "stringData", key)
			}
		}
		restored.StoreStringData()
	}
	return restored
}

// adoptAll gives the XR, and those nested in it, their observed resources.
func (w *World) adoptAll(ownOutput bool) error {
	p := w.simulator.project
	if len(p.Observed) == 0 {
		return nil
	}
	resources, err := p.ResourcesOf(project.IDOf(w.top.Object), true)
	if err == nil && len(resources) == 0 && len(p.XRs) == 1 {
		resources, err = w.othersResources()
	}
	if err == nil {
		w.top.ConnectionDetails, err = w.connectionDetails(w.top.Object)
	}
	if err != nil {
		return err
	}
	return w.adopt(w.top, resources, ownOutput)
}

// othersResources lets an export stand for the live state of an XR of another name.
func (w *World) othersResources() ([]*project.Observed, error) {
	p := w.simulator.project
	resources, owner, err := p.Orphans()
	switch {
	case len(resources) > 0:
		w.adviser.Add(finding.Assumed.Says("The observed resources are those of %s. They are taken for %s's.", owner, w.top.Name()))
	case p.ObservesResources():
		w.adviser.Add(finding.UnusedInput.Says("None of the observed resources is composed by %s, so it starts with nothing.", project.IDOf(w.top.Object)))
	}
	return resources, err
}

func (w *World) adopt(c *composite, resources []*project.Observed, ownOutput bool) error {
	for _, observed := range resources {
		if w.adopted[observed.ID] {
			continue
		}
		w.adopted[observed.ID] = true
		r, err := w.adoptOne(c, observed, ownOutput && observed.Metadata("uid").IsOrNull(object.Null))
		if err != nil {
			return fmt.Errorf("%s: %w", observed.Place(), err)
		}
		if r.nested == nil {
			continue
		}
		inner, err := w.simulator.project.ResourcesOf(observed.ID, false)
		if err == nil {
			err = w.adopt(r.nested, inner, ownOutput)
		}
		if err != nil {
			return err
		}
	}
	w.checkRefs(c)
	return nil
}

func (w *World) adoptOne(c *composite, observed *project.Observed, ownOutput bool) (*resource, error) {
	written, hasManagedFields := observed.WithoutManagedFields(), !observed.Metadata("managedFields").IsOrNull(object.Null)
	o, applied := written, kube.Object(nil)
	if ownOutput || hasManagedFields {
		applied = function.AppliedFields(observed.Encoded())
	}
	if ownOutput && project.ResourceRefs(o) != nil {
		// A nested XR's own reconciles wrote these.
		maps.DeleteFunc(applied.Map("spec"), func(key string, _ any) bool { return slices.Contains(cluster.SpecMachinery, key) })
	}
	if observed.MayHavePlaceholders() {
		o, applied = w.restore(o), w.restore(applied)
	}
	live := c.Adopt(o, applied, w.now)
	var err error
	if live.ConnectionDetails, err = w.connectionDetails(written); err != nil {
		return nil, err
	}
	r, err := w.add(c, w.placeholders.Restore(observed.ResourceName), live, observed.Place())
	if err != nil {
		return nil, err
	}
	if !ownOutput {
		w.screen.Live()
	}
	r.Origin, r.Up = provider.Exported, r.nested != nil && r.IsReady()
	hasRealStatus := r.nested == nil && o["status"] != nil
	switch {
	case ownOutput && !hasRealStatus:
		r.Origin, r.output = provider.Simulated, written
	case !hasManagedFields:
		w.adviser.Add(finding.Assumed.Says("Some observed resources have no managedFields, so a field that the Composition no longer sets may not be shown as removed. kubectl get --show-managed-fields exports them."))
	}
	return r, nil
}

// connectionDetails returns those that the files give for an observed object, or nil.
func (w *World) connectionDetails(o kube.Object) (map[string][]byte, error) {
	details, err := w.simulator.project.ConnectionDetails(o)
	for key, v := range details {
		details[key] = []byte(w.placeholders.Restore(string(v)))
	}
	return details, err
}

// checkRefs names the resources that an XR has in its cluster, and the files lack.
func (w *World) checkRefs(c *composite) {
	live := map[project.ID]bool{}
	for _, r := range c.resources {
		live[project.IDOf(r.Object)] = true
	}
	var lacking []string
	for _, id := range project.ResourceRefs(c.Object) {
		if !live[id] {
			lacking = append(lacking, id.String())
		}
	}
	if len(lacking) > 0 {
		w.adviser.Add(finding.PartialExport.Says("The resourceRefs of %s list %s, which the observed resources lack. The plan may create what is there already. Add them to --observed-resources.",
			project.IDOf(c.Object), message.List(lacking, 10)))
	}
}

// recogniseObserved has the controllers look at the observed resources, once a run has told
// how they are judged. It reports whether the next run will see more.
func (w *World) recogniseObserved(c *composite) (seesMore bool, err error) {
	for _, r := range c.resources {
		if r.recognised || r.nested != nil || r.Origin == provider.Created {
			continue
		}
		r.recognised = true
		before := r.LiveObject.Fork()
		if r.Origin == provider.Exported {
			err = r.Recognise(c.run.Readiness(r.name))
		} else if w.troubles[r.Path] == provider.Healthy {
			// The output leaves out the statuses that were made up.
			err = w.turnReady(c, r)
		}
		if err != nil {
			return false, err
		}
		gainsSecret := before.ConnectionDetails == nil && r.ConnectionSecret() != nil
		seesMore = seesMore || !r.Equal(before) || gainsSecret || r.AssumedReady || r.name != r.stored
	}
	return seesMore, nil
}

// asInOutput reports whether an edit only puts back what an earlier simulation's
// output masked, or showed as a placeholder.
func (w *World) asInOutput(c *composite, r *resource, edit cluster.Edit) bool {
	if r.output == nil {
		return false
	}
	was := r.output.Get(edit.Path...)
	if plain, ok := provider.Decode(r.output, edit.Path); ok {
		was = plain
	}
	text := fmt.Sprint(was)
	wasHidden := later.IsFriendly(text) || strings.Contains(text, message.Redacted)
	return wasHidden && kube.Equal(was, w.screen.Object(r.Object, c.maskOf(r)).Get(edit.Path...))
}

// forgetOutput ends asInOutput: once the world has settled, a masked value that changes is a change.
func (w *World) forgetOutput() {
	for c := range w.top.all() {
		for _, r := range c.resources {
			r.output = nil
		}
	}
}
