package simulate

import (
	"context"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A wanted resource is one that Crossplane is about to apply.
type wanted struct {
	name string
	// written is as the pipeline has it, and object as it is applied.
	written object.View
	object  kube.Object
	// frozen says that all of it is taken from the live object.
	frozen bool
	// document is nil unless a template rendered the resource.
	document *function.Document
}

// compose returns what is new to apply, in the template's order, or why Crossplane
// would apply nothing.
func (c *composite) compose() (desired []wanted, problem *function.Finding) {
	resources := c.run.Desired.GetResources()
	var names []string
	for name, r := range resources {
		if live := c.byName[name]; live == nil || !isSameDocument(live.desired, object.Of(r.GetResource())) {
			names = append(names, name)
		}
	}
	for _, name := range c.run.InOrder(slices.Values(names)) {
		want := wanted{
			name: name, written: object.Of(resources[name].GetResource()), object: kube.FromStruct(resources[name].GetResource()),
			document: c.run.Rendered()[name], frozen: c.run.Waiting()[name] == pipeline.Frozen,
		}
		stored, live := name, (*cluster.LiveObject)(nil)
		if r := c.byName[name]; r != nil {
			stored, live = r.stored, r.LiveObject
		}
		if err := c.Compose(stored, want.object, live); err != nil {
			return nil, new(function.FindingAt(c.placeOf(want.document, nil), "Crossplane can't apply resource %q: %v", name, err))
		}
		desired = append(desired, want)
	}
	return desired, nil
}

// isSameDocument is false if there is no earlier one. It seldom has to decode them: a template prints
// its fields in one order, and only another function may shuffle them.
func isSameDocument(earlier, next object.View) bool {
	return earlier.Exists() && (earlier == next || earlier.Size() == next.Size() && kube.Equal(earlier.Any(), next.Any()))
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
			r.Schema, r.desired = s, object.View{}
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
	r.desired = want.written
	if !isSameDocument(r.checked, r.desired) {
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
