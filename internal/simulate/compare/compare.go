// Package compare tells what an edit of the files does to XRs that are live.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A Result is what the edit does to every XR, the gravest first.
type Result struct {
	XRs []*XR
	story.Remarks
	// Skipped names the steps that didn't run.
	Skipped []string
}

// An XR is what the edit does to one.
type XR struct {
	Name string
	// Changes are in the order in which they happen. A creation or a deletion has
	// the resource's values as its edits.
	Changes []story.Effect
	// Events are what was taken to happen on the way, such as an approval.
	Events []string
	// Failure is set if the edit leaves the XR Fatal or stuck.
	Failure *story.Failure
}

// Count returns how many resources have a verb.
func (r *Result) Count(verb story.Verb) (n int) {
	for _, xr := range r.XRs {
		n += xr.count(verb)
	}
	return n
}

// Failures returns how many XRs the edit leaves Fatal or stuck.
func (r *Result) Failures() (n int) {
	for _, xr := range r.XRs {
		if xr.Failure != nil {
			n++
		}
	}
	return n
}

func (xr *XR) count(verb story.Verb) (n int) {
	for _, c := range xr.Changes {
		if c.Verb == verb {
			n++
		}
	}
	return n
}

func (xr *XR) gravity() int {
	verbs := []story.Verb{story.Create, story.Update, story.Replace, story.Delete}
	gravity := 0
	for _, c := range xr.Changes {
		gravity = max(gravity, 1+slices.Index(verbs, c.Verb))
	}
	if xr.Failure != nil {
		gravity += 1 + len(verbs)
	}
	return gravity
}

// A comparison is a Result in the making. Before is nil if the files are all new.
type comparison struct {
	*Result
	before, after *simulate.Simulator
}

// Run plays each XR through the edit from one set of files to another. Before
// is nil if there were none. An error means that the files are wrong.
func Run(ctx context.Context, before, after *simulate.Simulator, progress story.Progress) (*Result, error) {
	c := &comparison{Result: &Result{}, before: before, after: after}
	ofFiles := after.Project().Findings.All()
	c.Add(finding.Texts(finding.Of(ofFiles, finding.Note)), finding.Texts(finding.Of(ofFiles, finding.Warning)))
	if err := c.checkBroken(); err != nil {
		return nil, err
	}
	subjects, err := c.subjects()
	if err != nil {
		return nil, err
	}
	parts, err := parallel.Map(subjects, progress, func(s subject) (*Result, error) {
		part := &comparison{Result: &Result{}, before: before, after: after}
		xr, err := part.play(ctx, s)
		part.XRs = []*XR{xr}
		return part.Result, err
	})
	if err != nil {
		return nil, err
	}
	for _, part := range parts {
		c.XRs, c.Skipped = append(c.XRs, part.XRs...), append(c.Skipped, part.Skipped...)
		c.Add(part.Notes, part.Warnings)
	}
	slices.SortStableFunc(c.XRs, func(a, b *XR) int { return cmp.Compare(b.gravity(), a.gravity()) })
	slices.Sort(c.Skipped)
	c.Skipped = slices.Compact(c.Skipped)
	return c.Result, nil
}

func (c *comparison) play(ctx context.Context, s subject) (*XR, error) {
	w, wasStuck, err := c.baseline(ctx, s)
	if err != nil {
		return nil, err
	}
	name, _ := w.Subject()
	if s.removed {
		return c.removal(name, s, w)
	}
	if !c.after.Project().Composes(s.xr.Object) {
		return nil, fmt.Errorf("%s is live, and the new files have no Composition for its kind", name)
	}
	earlier := w.Fork()
	w.ForgetRestless()
	if err := w.Switch(c.after); err != nil {
		return nil, err
	}
	if s.edit != nil {
		w.Reapply(s.edit.from, s.edit.to)
	}
	if err := w.Settle(ctx); err != nil {
		return nil, err
	}

	xr := &XR{Name: name, Changes: w.Effects(earlier), Events: w.Events(earlier), Failure: w.Failure()}
	for i, change := range xr.Changes {
		switch change.Verb {
		case story.Create:
			xr.Changes[i].Edits = w.Fields(change.Resource)
		case story.Delete:
			xr.Changes[i].Edits = lostFields(earlier, change.Resource)
		}
	}
	if project.IsPinned(s.xr.Object) && s.exported {
		xr.Events = slices.Insert(xr.Events, 0, "Its compositionUpdatePolicy is Manual, so it takes the edit only when it is given the new revision.")
	}
	if held, frozen := w.Waiting(); len(held)+len(frozen) > 0 {
		xr.Events = append(xr.Events, "What the edit does to these isn't known, as they still wait: "+story.List(slices.Concat(frozen, held), 10)+".")
	}
	if wasStuck != nil && xr.Failure != nil && !xr.Failure.Fatal && !w.IsHollow() && xr.Failure.Cause == wasStuck.Cause {
		c.Warn(fmt.Sprintf("%s is stuck with or without the edit: %s", name, wasStuck.Cause))
		xr.Failure = nil
	}
	// Only the new files may show that a name is made from a secret.
	for i, warning := range c.Warnings {
		c.Warnings[i] = w.Text(warning)
	}
	c.Add(w.Remarks())
	c.Warn(renameWarnings(xr.Changes)...)
	c.Skipped = append(c.Skipped, w.Skipped()...)
	return xr, nil
}

// baseline returns the world in which the edit is made, and why that doesn't converge as it is.
func (c *comparison) baseline(ctx context.Context, s subject) (*simulate.World, *story.Failure, error) {
	if s.added {
		w, err := c.after.Start(s.xr)
		return w, nil, err
	}
	w, err := c.before.Start(s.xr)
	if err != nil {
		return w, nil, err
	}
	start := w.Fork()
	if err := w.Settle(ctx); err != nil {
		return nil, nil, err
	}
	name, _ := w.Subject()
	if failure := w.Failure(); failure != nil && failure.Fatal {
		c.Warn(fmt.Sprintf("%s is Fatal before the edit: %s", name, failure.Cause))
	}
	// Of a simulation's output, only the old files can say what was masked.
	pending := w.Effects(start)
	if !s.exported || w.StartsFromOutput() && len(pending) == 0 {
		w.ForgetRemarks()
		return w, w.Failure(), nil
	}
	// The cluster goes on from the export, so the old files only explain it.
	if len(pending) > 0 {
		var names []string
		for _, e := range pending {
			names = append(names, e.Resource)
		}
		c.Warn(fmt.Sprintf("%s differs from the old files already, in %s. It may use another revision, or the simulation may lack what it looks up.", name, story.List(names, 5)))
	}
	start.LearnFrom(w)
	return start, w.Failure(), nil
}

// removal is the deletion of an XR that the edit takes out of the files.
func (c *comparison) removal(name string, s subject, w *simulate.World) (*XR, error) {
	effects, _, err := w.DeletionEffects()
	for i, e := range effects {
		effects[i].Edits = lostFields(w, e.Resource)
	}
	why := "The new files lack this XR, so it is deleted."
	if !c.after.Project().Composes(s.xr.Object) {
		why = "The new files have no Composition for this XR, so it is taken to be deleted."
	}
	return &XR{Name: name, Changes: effects, Events: []string{why}}, err
}

func lostFields(w *simulate.World, name string) []story.Edit {
	edits := w.Fields(name)
	for i, e := range edits {
		edits[i].From, edits[i].To = e.To, nil
	}
	return edits
}
