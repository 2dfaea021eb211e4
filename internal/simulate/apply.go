package simulate

import (
	"context"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A write is a resource that Crossplane is about to apply.
type write struct {
	name string
	// written is as the pipeline has it, and object as it is applied.
	written object.View
	object  kube.Object
	// kept says that all of it is taken from the live object.
	kept bool
	// document is nil unless a template rendered the resource.
	document *function.Document
}

// compose returns what is new to apply, in the template's order, or why Crossplane
// would apply nothing.
func (c *composite) compose() (writes []write, problem *function.Finding) {
	resources := c.run.Desired.GetResources()
	var names []string
	for name, r := range resources {
		if live := c.byName[name]; live == nil || !isSameDocument(live.desired, object.Of(r.GetResource())) {
			names = append(names, name)
		}
	}
	for _, name := range c.run.InOrder(slices.Values(names)) {
		want := write{
			name: name, written: object.Of(resources[name].GetResource()), object: kube.FromStruct(resources[name].GetResource()),
			document: c.run.Rendered()[name], kept: c.run.Waiting()[name] == pipeline.Kept,
		}
		stored, live := name, (*cluster.LiveObject)(nil)
		if r := c.byName[name]; r != nil {
			stored, live = r.stored, r.LiveObject
		}
		if err := c.Compose(stored, want.object, live); err != nil {
			return nil, new(function.FindingAt(c.placeOf(want.document, nil), "Crossplane can't apply resource %q: %v", name, err))
		}
		writes = append(writes, want)
	}
	return writes, nil
}

// isSameDocument is false if there is no earlier one. It seldom has to decode them: a template prints
// its fields in one order, and only another function may shuffle them.
func isSameDocument(earlier, next object.View) bool {
	if !earlier.Exists() || earlier.Size() != next.Size() {
		return false
	}
	return earlier == next || kube.Equal(earlier.Any(), next.Any())
}

func (w *World) apply(ctx context.Context, c *composite, writes []write, round *round) ([]story.Change, error) {
	changes := w.prune(c, round)
	for _, want := range writes {
		change := story.Change{Name: want.name, Group: want.object.Group(), Kind: want.object.Kind(), Place: c.placeOf(want.document, nil)}
		w.abandonOtherKind(c, want, change.Place)
		s := w.schemaOf(want.object, change.Place)
		s.Prune(want.object)
		if r := c.byName[want.name]; r == nil {
			if err := w.create(ctx, c, want, &change); err != nil {
				return nil, err
			}
		} else {
			r.Schema = s
			round.changed = w.update(ctx, c, r, want, &change) || round.changed
		}
		if change.Action == story.Created || len(change.Edits) > 0 {
			change.Flows = w.flows(c, want, change.Fields)
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// abandonOtherKind forgets the live resource of a name whose document has another group or kind.
func (w *World) abandonOtherKind(c *composite, want write, place message.Place) {
	r := c.byName[want.name]
	if r == nil {
		return
	}
	if r.Kind() != want.object.Kind() || r.Group() != want.object.Group() {
		w.adviser.Add(finding.Abandoned.At(place, "%s changes from %s of %s to %s of %s. Crossplane creates the new object, and abandons the old.",
			r.Path, r.Kind(), r.APIVersion(), want.object.Kind(), want.object.APIVersion()))
		c.remove(r)
	}
}

// create makes a resource, and completes the change that tells of it.
func (w *World) create(ctx context.Context, c *composite, want write, change *story.Change) error {
	w.creations++
	r, err := w.add(c, want.name, c.NewResource(want.object, w.existing(project.IDOf(want.object)), w.now, w.creations), change.Place)
	if err != nil {
		return err
	}
	change.Action, r.isNew = story.Created, true
	w.review(ctx, c, r, want)
	if old := c.replaced[want.name]; old != nil {
		delete(c.replaced, want.name)
		change.Replaced = true
		change.Fields, change.Edits = w.showEdits(c, r, w.authorsEdits(c, r, r.EditsSince(old)))
	}
	return nil
}

// update applies a document to a live resource unless the API server refuses, and gives the
// change the author's edits. It reports whether anything was written, be it only a memo.
func (w *World) update(ctx context.Context, c *composite, r *resource, want write, change *story.Change) (wrote bool) {
	change.Action, r.desired = story.Updated, object.View{}
	doubts := w.admit(ctx, c, r, want)
	if r.refused != nil {
		return false
	}
	edits := r.Apply(want.object, want.kept)
	r.Notice(edits)
	w.review(ctx, c, r, want)
	if len(edits) == 0 {
		return false
	}
	if r.nested != nil {
		r.nested.forgetDesired()
	}
	change.Fields, change.Edits = w.showUpdate(c, r, w.authorsEdits(c, r, edits), doubts)
	return true
}

// review notes what the document that was just applied says of a resource.
func (w *World) review(ctx context.Context, c *composite, r *resource, want write) {
	r.composed = true
	w.shareMask(c, r)
	if want.kept {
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
		mayBeSkippedSteps := !r.composed && c.run.Skips()
		if c.run.Desired.GetResources()[r.name] == nil && !mayBeSkippedSteps {
			c.remove(r)
			// What was there from the start can go only once, so it is no sign of a loop.
			if r.isNew && !function.IsProtection(r.name) {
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
