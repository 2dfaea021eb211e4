// Package compare tells what an edit of the files does to XRs that are live.
package compare

import (
	"cmp"
	"context"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// An Edit leads from one set of files to another.
type Edit struct {
	// Before is nil if the files are all new.
	Before, After *simulate.Simulator
	// Immutable are the fields that the user knows to be so.
	Immutable []Field
	// Explore also plays the edit on XRs that are made up to reach the old files' other blocks of documents.
	Explore bool
}

// A comparison is an Edit that is being played.
type comparison struct {
	Edit
	versions *versions
}

// Run plays each XR through the edit. An error means that the files are wrong.
func Run(ctx context.Context, edit Edit, progress story.Progress) (*Result, error) {
	c := &comparison{Edit: edit, versions: versionsOf(edit)}
	result := &Result{}
	result.Remarks.Add(c.findingsOfFiles()...)
	ofBroken, err := c.checkBroken()
	if err != nil {
		return nil, err
	}
	chosen, err := c.selectXRs()
	if err != nil {
		return nil, err
	}
	result.Remarks.Add(slices.Concat(ofBroken, chosen.notes, c.versions.renames())...)

	outcomes, err := c.playAll(ctx, chosen.subjects, progress)
	if err != nil {
		return nil, err
	}
	madeUp, gaps := c.forUnplayedCompositions(chosen.fromExport, outcomes)
	if chosen.hasResourcesOnly && !slices.ContainsFunc(outcomes, func(o *outcome) bool { return o.sawLive }) {
		gaps = append(gaps, finding.PartialExport.Says("None of the observed resources belongs to an XR among the files. Add their XRs to --observed-resources."))
	}
	if c.Explore && !chosen.fromExport {
		variations, err := c.forUnrunBlocks(ctx, progress)
		if err != nil {
			return nil, err
		}
		madeUp = append(madeUp, variations...)
	}
	more, err := c.playAll(ctx, madeUp, progress)
	if err != nil {
		return nil, err
	}
	outcomes = append(outcomes, more...)
	if err := c.tryNewXRs(ctx, outcomes, progress); err != nil {
		return nil, err
	}

	var firstErr error
	for _, o := range outcomes {
		if o.err != nil {
			firstErr = cmp.Or(firstErr, o.err)
			result.Remarks.Add(passOver(o))
			continue
		}
		result.XRs, result.Skipped = append(result.XRs, o.XR), append(result.Skipped, o.skipped...)
		result.Remarks.AddFor(o.Name, o.remarks...)
	}
	if len(result.XRs) == 0 && firstErr != nil {
		return nil, firstErr
	}
	result.Remarks.Add(gaps...)
	switch {
	case len(result.XRs) == 0:
		result.Remarks.Add(finding.Assumed.Says("There is no XR to play. Put one beside the Composition, or give live ones with --observed-resources."))
	case result.sawNothing() && finding.Judge(result.Remarks.All()) == finding.Passed:
		result.Remarks.Add(finding.SkippedStep.Says("No step that composes resources ran, for any XR."))
	}
	slices.SortStableFunc(result.XRs, func(a, b *XR) int { return cmp.Compare(b.gravity(), a.gravity()) })
	slices.Sort(result.Skipped)
	result.Skipped = slices.Compact(result.Skipped)
	return result, nil
}

func (c *comparison) playAll(ctx context.Context, subjects []subject, progress story.Progress) ([]*outcome, error) {
	return parallel.Map(subjects, progress, func(s subject) (*outcome, error) { return c.play(ctx, s) })
}

// passOver keeps one XR that is wrong from stopping the others. An example that isn't
// played leaves its Composition to be found unplayed, so it is no gap by itself.
func passOver(o *outcome) finding.Finding {
	found := finding.NoXR.Says("%s is passed over: %v", project.IDOf(o.subject.xr.Object), o.err)
	standsForLive := o.subject.exported || o.subject.xr.MadeUp || o.subject.edit != nil || o.subject.removed
	if !standsForLive {
		return asNote(found)
	}
	return found
}

// asNote returns a finding that is worth saying, but is no part of the verdict on this edit.
func asNote(f finding.Finding) finding.Finding {
	f.Severity = finding.Note
	return f
}
