package compare

import (
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// A subject is an XR to play.
type subject struct {
	xr project.Document
	// exported says that it is live, added that only the new files have it, and removed that only the old ones do.
	exported, added, removed bool
	// edit is set if its own manifest changes too.
	edit *edit
}

type edit struct{ from, to project.Document }

// A selection is the XRs to play: the exported ones, or else those in the files.
type selection struct {
	subjects []subject
	// fromExport says that they stand for all that is live.
	fromExport bool
	// hasResourcesOnly says that there is an export, with composed resources and no XR.
	hasResourcesOnly bool
	notes            []finding.Finding
}

func (c *comparison) selectXRs() (selection, error) {
	written, p := c.written(), c.After.Project()
	if c.Before != nil {
		p = c.Before.Project()
	}
	var chosen selection
	exported, foreign := p.ExportedXRs()
	for _, d := range foreign {
		chosen.notes = append(chosen.notes, finding.Assumed.Says("The XRs that use the Composition %s are passed over, as it isn't among the files.", project.CompositionUsedBy(d.Object)))
	}
	if len(exported) == 0 && len(foreign) > 0 {
		return chosen, fmt.Errorf("no exported XR uses a Composition among the files: %s uses %s", project.IDOf(foreign[0].Object), project.CompositionUsedBy(foreign[0].Object))
	}
	if len(exported) == 0 {
		// An export may hold only the resources of an XR that is in the files.
		chosen.hasResourcesOnly = p.ObservesResources()
		for _, s := range written {
			s.exported = chosen.hasResourcesOnly
			chosen.subjects = append(chosen.subjects, c.onEachComposition(s)...)
		}
		return chosen, nil
	}

	chosen.fromExport = true
	edits := map[project.ID]*edit{}
	for _, s := range written {
		if s.edit != nil {
			edits[project.IDOf(p.LiveXR(s.xr.Object))] = s.edit
		}
	}
	for _, d := range exported {
		if d.Get("metadata", "deletionTimestamp") != nil {
			chosen.notes = append(chosen.notes, finding.Assumed.Says("%s is passed over, as it is being deleted.", project.IDOf(d.Object)))
		} else {
			chosen.subjects = append(chosen.subjects, subject{xr: d, exported: true, added: c.Before == nil, edit: edits[project.IDOf(d.Object)]})
		}
	}
	return chosen, nil
}

// onEachComposition returns an example once for each Composition that Crossplane may give it.
func (c *comparison) onEachComposition(s subject) (all []subject) {
	files := c.After
	if !s.added {
		files = c.Before
	}
	among := files.Project().Choose(s.xr.Object, s.xr.Place.File).Among
	if len(among) <= 1 {
		return []subject{s}
	}
	for _, composition := range among {
		pinned := s
		pinned.xr.Composition = composition
		isGone := !s.added && c.versions.counterparts[composition] == nil && !c.After.Project().IsLoneFile()
		pinned.removed = s.removed || isGone
		all = append(all, pinned)
	}
	return all
}

// written pairs the XRs in the old files with those in the new. Where one side
// has none at all, it is only the Compositions that are compared.
func (c *comparison) written() (subjects []subject) {
	var olds []project.Document
	if c.Before != nil {
		olds = c.Before.XRs()
	}
	news := slices.Clone(c.After.XRs())
	if len(olds)+len(news) == 0 {
		news = c.After.Project().XRsBeside
	}
	if len(olds)+len(news) == 0 && c.Before != nil {
		olds = c.Before.Project().XRsBeside
	}
	for _, old := range olds {
		s := subject{xr: old}
		// Examples in several files may share a name. Each pairs with its equal, or else with the next.
		i := slices.IndexFunc(news, func(d project.Document) bool { return kube.Equal(d.Object, old.Object) })
		if i < 0 {
			i = slices.IndexFunc(news, func(d project.Document) bool {
				return project.IDOf(d.Object) == project.IDOf(old.Object) &&
					!slices.ContainsFunc(olds, func(other project.Document) bool { return kube.Equal(d.Object, other.Object) })
			})
		}
		if i < 0 {
			s.removed = len(c.After.XRs()) > 0 || c.After.Project().IsEmpty()
		} else {
			if !kube.Equal(news[i].Object, old.Object) {
				s.edit = &edit{old, news[i]}
			}
			news = slices.Delete(news, i, i+1)
		}
		// A lone Composition says nothing of the XRs of other kinds.
		if s.removed || c.After.Project().Composes(old.Object) {
			subjects = append(subjects, s)
		}
	}
	for _, d := range news {
		if added := c.Before == nil || len(olds) > 0; added || c.Before.Project().Composes(d.Object) {
			subjects = append(subjects, subject{xr: d, added: added})
		}
	}
	return subjects
}
