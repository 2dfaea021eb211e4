package compare

import (
	"context"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// forUnplayedCompositions returns an XR to play on each Composition that the edit
// touches and no XR has met, or else the gap that this leaves.
func (c *comparison) forUnplayedCompositions(exported bool, outcomes []*outcome) (madeUp []subject, gaps []finding.Finding) {
	played := map[*project.Composition]bool{}
	for _, o := range outcomes {
		for _, composition := range o.played {
			played[composition] = true
		}
	}
	for _, s := range c.editedCompositions() {
		switch {
		case played[s.composition]:
			continue
		case exported && s.added: // Nothing that is live can use it.
			continue
		case exported:
			gaps = append(gaps, finding.NoXR.At(s.composition.Place,
				"The edit touches the Composition %s, and no exported XR that could take it uses that. Add its XRs to --observed-resources.", s.composition.Name()))
			continue
		}
		xr, err := s.files.LeastXR(s.composition)
		if err != nil {
			gaps = append(gaps, finding.NoXR.At(s.composition.Place, "%v", err))
			continue
		}
		madeUp = append(madeUp, subject{xr: xr, added: s.added, removed: s.removed})
	}
	return madeUp, gaps
}

// forUnrunBlocks returns the XRs that reach those blocks of the changed Compositions which no example does.
func (c *comparison) forUnrunBlocks(ctx context.Context, progress story.Progress) (madeUp []subject, err error) {
	var changed []*project.Composition
	for _, s := range c.editedCompositions() {
		if !s.added && !s.removed {
			changed = append(changed, s.composition)
		}
	}
	if len(changed) == 0 {
		return nil, nil
	}
	survey, err := c.Before.Survey(ctx, progress)
	if err != nil {
		return nil, err
	}
	variations, err := survey.Explore(ctx, changed, progress)
	for _, p := range variations {
		madeUp = append(madeUp, subject{xr: p.Manifest})
	}
	return madeUp, err
}

// An editedComposition is the old version of one that changes or goes, or one that is new.
type editedComposition struct {
	composition    *project.Composition
	files          *project.Project
	added, removed bool
}

func (c *comparison) editedCompositions() (edited []editedComposition) {
	v, after := c.versions, c.After.Project()
	for _, old := range v.olds {
		counterpart := v.counterparts[old]
		// A lone file says nothing of the other Compositions.
		isCompared := slices.Contains(v.news, counterpart) || counterpart == nil && !after.IsLoneFile()
		if isCompared && v.isEdited(old) {
			edited = append(edited, editedComposition{composition: old, files: c.Before.Project(), removed: counterpart == nil})
		}
	}
	for _, composition := range v.news {
		wasLoneFile := c.Before != nil && c.Before.Project().IsLoneFile()
		if v.counterparts[composition] == nil && !wasLoneFile {
			edited = append(edited, editedComposition{composition: composition, files: after, added: true})
		}
	}
	return edited
}
