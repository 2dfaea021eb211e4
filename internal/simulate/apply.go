package simulate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A wanted resource is one that Crossplane is about to apply.
type wanted struct {
	name string
	// written is as the pipeline has it, and object as it is applied.
	written, object kube.Object
	// frozen says that all of it is taken from the live object.
	frozen bool
	// document is nil unless a template rendered the resource.
	document *function.Document
}

// compose returns what is new to apply, in the template's order, or why Crossplane
// would apply nothing.
func (w *World) compose(c *composite) (desired []wanted, problem *function.Finding) {
	resources, rendered, frozen := c.run.Desired.GetResources(), c.run.Rendered(), c.run.Waiting()
	for _, name := range c.inOrder(maps.Keys(resources)) {
		want := wanted{name: name, document: rendered[name], frozen: frozen[name] && !c.run.IsPartlyFrozen(name)}
		live := c.byName[name]
		if live == nil {
			live = &resource{stored: name, Controlled: &provider.Controlled{}}
		} else if live.desired != nil && cluster.Encodes(resources[name].GetResource(), live.desired) {
			continue
		}
		want.written = kube.FromStruct(resources[name].GetResource())
		want.object = want.written.Clone()
		if err := c.Compose(live.stored, want.object, live.LiveObject); err != nil {
			return nil, new(function.FindingAt(c.placeOf(want.document, nil), "Crossplane can't apply resource %q: %v", name, err))
		}
		desired = append(desired, want)
	}
	return desired, nil
}

func (w *World) apply(ctx context.Context, c *composite, desired []wanted, round *round) ([]story.Change, error) {
	changes := w.prune(c, round)
	for _, want := range desired {
		r, place := c.byName[want.name], c.placeOf(want.document, nil)
		if r != nil && (r.Kind() != want.object.Kind() || r.Group() != want.object.Group()) {
			w.adviser.Add(finding.Abandoned.At(place, "%s changes from %s of %s to %s of %s. Crossplane creates the new object, and abandons the old.",
				r.Path, r.Kind(), r.APIVersion(), want.object.Kind(), want.object.APIVersion()))
			c.remove(r)
			r = nil
		}
		s := w.schemaOf(want.object, place)
		s.Prune(want.object)
		change := story.Change{Action: story.Updated, Name: want.name, Group: strings.Clone(want.object.Group()), Kind: strings.Clone(want.object.Kind()), Place: place}
		var edits []cluster.Edit
		var doubts []cluster.Refusal
		if r == nil {
			w.creations++
			var err error
			if r, err = w.add(c, want.name, c.NewResource(want.object, w.given(project.IDOf(want.object)), w.now, w.creations), place); err != nil {
				return nil, err
			}
			if change.Action, r.fresh = story.Created, true; c.replaced[want.name] != nil {
				change.Replaced, edits = true, r.EditsSince(c.replaced[want.name])
				delete(c.replaced, want.name)
			}
		} else {
			r.Schema, r.desired = s, nil
			if doubts = w.admit(ctx, c, r, want); r.refused != nil {
				continue
			}
			edits = r.Apply(want.object, want.frozen)
			r.Notice(edits)
		}
		w.review(ctx, c, r, want)
		if r.nested != nil && len(edits) > 0 {
			r.nested.forgetDesired()
		}
		round.changed = round.changed || len(edits) > 0
		edits = w.authorsEdits(c, r, edits)
		if change.Action == story.Created || len(edits) > 0 {
			if change.Action == story.Created {
				change.Fields, change.Edits = w.showEdits(c, r, edits)
			} else {
				change.Fields, change.Edits = w.showUpdate(c, r, edits, doubts)
			}
			change.Flows = w.flows(c, want, change.Fields)
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// review notes what the document that was just applied says of a resource.
func (w *World) review(ctx context.Context, c *composite, r *resource, want wanted) {
	r.composed = true
	w.shareMask(c, r)
	if want.frozen {
		return
	}
	r.desired = cluster.Detached(want.written)
	if !kube.Equal(r.checked, r.desired) {
		r.checked, r.faults = r.desired, w.checkWritten(ctx, c, r, want)
	}
}

// prune deletes what the pipeline left out, unless a skipped step may want it.
func (w *World) prune(c *composite, round *round) []story.Change {
	var changes []story.Change
	for _, r := range slices.Clone(c.resources) {
		if c.run.Desired.GetResources()[r.name] == nil && (r.composed || !c.run.Skips()) {
			c.remove(r)
			// What was there from the start can go only once, so it is no sign of a loop.
			if r.fresh && !function.IsProtection(r.name) {
				round.pruned = r.Path
			}
			if c.run.Replaces(r.name) {
				c.replaced[r.name] = r.LastApplied()
			}
			changes = append(changes, story.Change{Action: story.Deleted, Name: r.name, Group: r.Group(), Kind: r.Kind(), Replaced: c.run.Replaces(r.name)})
		}
	}
	return changes
}
