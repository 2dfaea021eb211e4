package simulate

import (
	"cmp"
	"slices"
)

// followRenames gives each resource the name that the last run's templates have for it.
func (w *World) followRenames(c *composite) {
	if c.run.Fatal != nil {
		return
	}
	isRenamed := func(r *resource) bool { return r.name != r.stored }
	if len(c.run.Renamed) == 0 && !slices.ContainsFunc(c.resources, isRenamed) {
		return
	}
	clear(c.byName)
	for _, r := range c.resources {
		name := cmp.Or(c.run.Renamed[r.stored], r.stored)
		c.byName[name] = r
		if name == r.name {
			continue
		}
		if name != r.stored {
			w.event(c, "%s is renamed to %s. It stays the same object, and Crossplane keeps its old name.", r.name, name)
		}
		r.name = name
		w.movePath(c, r)
	}
}

func (w *World) movePath(c *composite, r *resource) {
	r.Path = c.pathOf(r.name)
	if given, found := w.statusOf(r.Path); found {
		r.Given = given
	}
	if r.nested != nil {
		r.nested.path = r.Path
		for _, inner := range r.nested.resources {
			w.movePath(r.nested, inner)
		}
	}
}
