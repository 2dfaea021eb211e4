package compare

import (
	"context"
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A live XR has all its values, so it doesn't notice an edit that makes a resource wait for a later one. Only a first rollout does.

// shapeOf sums up an XR by its Compositions and the kinds that it composes.
func shapeOf(w *simulate.World) string {
	var parts []string
	for _, composition := range w.Compositions() {
		parts = append(parts, composition.Place.String())
	}
	for _, r := range w.Resources() {
		parts = append(parts, r.Kind)
	}
	slices.Sort(parts)
	return fmt.Sprint(parts)
}

// tryNewXRs rolls out each XR of the files anew, and of an export one of each shape.
func (c *comparison) tryNewXRs(ctx context.Context, outcomes []*outcome, progress story.Progress) error {
	var samples []*outcome
	seen := map[string]bool{}
	for _, o := range outcomes {
		isLikeAnother := o.subject.exported && seen[o.shape]
		if o.shape != "" && !isLikeAnother {
			seen[o.shape], samples = true, append(samples, o)
		}
	}
	_, err := parallel.Map(samples, progress, func(o *outcome) (struct{}, error) { return struct{}{}, c.tryNewXR(ctx, o) })
	return err
}

// tryNewXR adds to an outcome what keeps a new XR like it from coming up, if the old files brought one up.
func (c *comparison) tryNewXR(ctx context.Context, o *outcome) error {
	manifest := o.subject.xr
	if o.subject.edit != nil && !o.subject.exported {
		manifest = o.subject.edit.to
	}
	manifest.Composition = o.played[0]
	w, err := rollOutAnew(ctx, c.After, manifest)
	if err != nil {
		return err
	}
	failure, faults := w.Failure(), finding.Of(w.Findings(), finding.Error)
	if failure == nil && len(faults) == 0 {
		return nil
	}
	old, err := rollOutAnew(ctx, c.Before, o.subject.xr)
	if err != nil {
		return err
	}
	oldFindings := old.Findings()
	for _, f := range faults {
		if !slices.ContainsFunc(oldFindings, isLike(f)) {
			o.remarks = append(o.remarks, f)
		}
	}
	switch {
	case failure == nil || old.Failure() != nil:
	case failure.WantsValue:
		o.remarks = append(o.remarks, failure.Finding())
	default:
		failure.Cause = "no new XR like this one can come up: " + failure.Cause
		o.Failure = failure
	}
	return nil
}

func rollOutAnew(ctx context.Context, files *simulate.Simulator, xr project.Document) (*simulate.World, error) {
	w, err := files.StartAnew(xr)
	if err != nil {
		return nil, err
	}
	return w, w.Settle(ctx)
}
