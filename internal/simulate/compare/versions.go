package compare

import (
	"slices"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// versions pairs the Compositions of the old files with those of the new. It is safe for concurrent use.
type versions struct {
	// olds and news are those that the user named.
	olds, news []*project.Composition
	// counterparts has each Composition's other version, where there is one.
	counterparts map[*project.Composition]*project.Composition
	digests      map[*project.Composition]func() project.Digests
}

func versionsOf(edit Edit) *versions {
	before, after := &project.Project{}, edit.After.Project()
	if edit.Before != nil {
		before = edit.Before.Project()
	}
	v := &versions{
		olds: before.Compositions(), news: after.Compositions(),
		counterparts: map[*project.Composition]*project.Composition{}, digests: map[*project.Composition]func() project.Digests{},
	}
	for _, p := range []*project.Project{before, after} {
		for _, c := range p.AllCompositions() {
			v.digests[c] = sync.OnceValue(func() project.Digests { return p.DigestsOf(c) })
		}
	}
	// Folders may share a name for their Compositions, and an edit may move or rename one.
	sameName := func(old, c *project.Composition) bool { return old.Name() == c.Name() }
	sameFile := func(old, c *project.Composition) bool {
		return before.Relative(old.Place.File) == after.Relative(c.Place.File)
	}
	for _, matches := range []func(old, c *project.Composition) bool{
		func(old, c *project.Composition) bool { return sameName(old, c) && sameFile(old, c) },
		sameName,
		sameFile,
		func(_, _ *project.Composition) bool { return true },
	} {
		v.pair(before.AllCompositions(), after.AllCompositions(), matches)
	}
	return v
}

// pair joins those for one kind that match, and have no counterpart yet.
func (v *versions) pair(olds, news []*project.Composition, matches func(old, c *project.Composition) bool) {
	for _, old := range olds {
		for _, c := range news {
			if v.counterparts[old] == nil && v.counterparts[c] == nil && composeOneKind(old, c) && matches(old, c) {
				v.counterparts[old], v.counterparts[c] = c, old
			}
		}
	}
}

func composeOneKind(a, b *project.Composition) bool {
	refA, refB := a.Map("spec", "compositeTypeRef"), b.Map("spec", "compositeTypeRef")
	return refA.Group() == refB.Group() && refA.Kind() == refB.Kind()
}

// isEdited reports whether a Composition of either side comes, goes or changes.
func (v *versions) isEdited(c *project.Composition) bool {
	other := v.counterparts[c]
	return other == nil || v.digests[c]().Whole != v.digests[other]().Whole
}

// sameSteps returns the places of a Composition's steps that the edit leaves as they are, with all that they read.
func (v *versions) sameSteps(c *project.Composition) (places []message.Place) {
	other := v.counterparts[c]
	if other == nil {
		return nil
	}
	own, others := v.digests[c](), v.digests[other]()
	for _, step := range c.Steps {
		if own.Surroundings == others.Surroundings && own.Steps[step.Name] == others.Steps[step.Name] {
			places = append(places, step.Place)
		}
	}
	return places
}

// renames warns of each Composition whose name is gone.
func (v *versions) renames() (warnings []finding.Finding) {
	for _, c := range v.news {
		old := v.counterparts[c]
		if old != nil && !slices.ContainsFunc(v.news, func(other *project.Composition) bool { return other.Name() == old.Name() }) {
			warnings = append(warnings, finding.RenamedComposition.At(c.Place,
				"The Composition %s is renamed to %s. Live XRs keep their compositionRef, so they don't take the edit, and fail once %[1]s is deleted.", old.Name(), c.Name()))
		}
	}
	return warnings
}
