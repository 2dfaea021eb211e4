package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// An outcome is all that was learnt from one XR. It holds no World, as there may be thousands.
type outcome struct {
	// XR is nil, and err says why, if it couldn't be played.
	*XR
	err error

	subject subject
	remarks []finding.Finding
	skipped []string
	// sawLive says that some of the observed resources are the XR's.
	sawLive bool
	// played are the Compositions of the XR and of those nested in it: the new ones, and then the old.
	played []*project.Composition
	// shape is set if a new XR like it should be tried. XRs that have the same would come up alike.
	shape string
}

// A baseline is an XR as the old files leave it.
type baseline struct {
	// settled is the world once the old files have nothing more to do. It is nil for an XR that they lack.
	settled *simulate.World
	// start is the world in which the edit is made.
	start *simulate.World
	// drift is what the old files would do to an export.
	drift []story.Effect
}

// An unplayable is the error of an XR that even the old files can't start.
type unplayable struct{ error }

func (c *comparison) baseline(ctx context.Context, s subject) (baseline, error) {
	if s.added {
		w, err := c.After.Start(s.xr)
		return baseline{start: w}, err
	}
	w, err := c.Before.Start(s.xr)
	if err != nil {
		return baseline{}, unplayable{err}
	}
	export := w.Fork()
	if err := w.Settle(ctx); err != nil {
		return baseline{}, err
	}
	drift := w.Effects(export)
	// Of a simulation's output, only the old files can say what was masked.
	isOldFilesOutput := w.StartsFromOutput() && len(drift) == 0
	if !s.exported || isOldFilesOutput {
		start := w.Fork()
		start.ForgetRemarks()
		return baseline{settled: w, start: start}, nil
	}
	// The cluster goes on from the export, so the old files only explain it.
	export.LearnFrom(w)
	return baseline{settled: w, start: export, drift: drift}, nil
}

func (c *comparison) play(ctx context.Context, s subject) (*outcome, error) {
	old, err := c.baseline(ctx, s)
	if cause, isOld := errors.AsType[unplayable](err); isOld {
		return &outcome{subject: s, err: cause.error}, nil
	}
	if err != nil {
		return nil, err
	}
	name, _ := old.start.Subject()
	if s.xr.Composition != nil {
		name += " on " + s.xr.Composition.Name()
	}
	if s.removed {
		return c.removal(name, s, old.settled)
	}
	if !c.After.Project().Composes(s.xr.Object) {
		return nil, fmt.Errorf("%s is live, and the new files have no Composition for its kind", name)
	}
	w, err := c.makeEdit(ctx, s, old.start)
	if err != nil {
		return nil, err
	}

	o := &outcome{XR: &XR{Name: name, showsNothing: w.ShowsNothing()}, subject: s, skipped: w.Skipped(), played: w.Compositions()}
	o.Changes, o.sawLive = c.changes(old, w), w.StartsFromLiveResources()
	o.Events = slices.Concat(whyItMayNotApply(s, w), w.Events(old.start), stillWaiting(w))
	if old.settled != nil {
		o.played = append(o.played, old.settled.Compositions()...)
		o.cutShort = old.settled.Failure() == nil && w.Failure() != nil
	}
	extent := c.extentOf(s, o)
	var ofFailure []finding.Finding
	o.Failure, ofFailure = failureOfEdit(name, old.settled, w, extent.touched)
	o.remarks = slices.Concat(ofFailure, driftWarning(name, old.drift, w), extent.weigh(old.settled, w), refusals(o), renameWarnings(o.Changes))
	if extent.touched && !s.added && w.Failure() == nil {
		o.shape = shapeOf(w)
	}
	return o, nil
}

// makeEdit returns a fork of a world once the new files have nothing more to do in it.
func (c *comparison) makeEdit(ctx context.Context, s subject, start *simulate.World) (*simulate.World, error) {
	w := start.Fork()
	w.ForgetRestless()
	if err := w.Switch(c.After); err != nil {
		return nil, err
	}
	if s.edit != nil {
		w.Reapply(ctx, s.edit.from, s.edit.to)
	}
	return w, w.Settle(ctx)
}

// removal is the deletion of an XR that the edit takes out of the files.
func (c *comparison) removal(name string, s subject, w *simulate.World) (*outcome, error) {
	effects, _, err := w.DeletionEffects()
	for i, e := range effects {
		effects[i].Edits, effects[i].Place = lostFields(w, e.Resource), s.xr.Place
	}
	why := "The new files lack this XR, so it is deleted."
	losesItsComposition := s.xr.Composition != nil && c.versions.counterparts[s.xr.Composition] == nil
	if losesItsComposition || !c.After.Project().Composes(s.xr.Object) {
		why = "The new files have no Composition for this XR, so it is taken to be deleted."
	}
	xr := &XR{Name: name, Changes: effects, Events: []string{why}, showsNothing: w.ShowsNothing()}
	return &outcome{XR: xr, subject: s, sawLive: w.StartsFromLiveResources(), played: w.Compositions(), remarks: finding.Of(w.Findings(), finding.Gap)}, err
}

// whyItMayNotApply says what keeps a live XR from taking the edit by itself.
func whyItMayNotApply(s subject, w *simulate.World) []string {
	switch {
	case !s.exported:
		return nil
	case project.IsPinned(s.xr.Object):
		return []string{"Its compositionUpdatePolicy is Manual, so it takes the edit only when it is given the new revision."}
	case !project.SelectsRevisionOf(s.xr.Object, w.Compositions()[0]):
		return []string{"Its compositionRevisionSelector excludes the edit, so it takes that only when the Composition has the labels that it selects."}
	default:
		return nil
	}
}

func stillWaiting(w *simulate.World) []string {
	held, kept := w.Waiting()
	if len(held)+len(kept) == 0 {
		return nil
	}
	return []string{"What the edit does to these isn't known, as they still wait: " + story.List(slices.Concat(kept, held), 10) + "."}
}

func driftWarning(name string, drift []story.Effect, w *simulate.World) []finding.Finding {
	var names []string
	for _, e := range drift {
		isReal := func(edit story.Edit) bool { return edit.StandIn == "" }
		if e.Verb != story.Update || slices.ContainsFunc(e.Edits, isReal) {
			names = append(names, e.Resource)
		}
	}
	if len(names) == 0 {
		return nil
	}
	// Only the new files may show that a name is made from a secret.
	list := w.Text(story.List(names, 5))
	return []finding.Finding{finding.Drift.Says("%s differs from the old files already, in %s. It may use another revision, or the simulation may lack what it looks up.", name, list)}
}
