package value

import "slices"

// maxAliases is the most maps that a value names as its possible aliases. Past it, any map may be one.
const maxAliases = 64

// possibleAliases are the maps that a value might have been, or been a part of, in a run
// with other data. Changing the value here may mean changing them there.
type possibleAliases struct {
	maps []*Map
	all  bool
}

func (r possibleAliases) none() bool { return !r.all && len(r.maps) == 0 }

func (r possibleAliases) covers(o possibleAliases) bool {
	return r.all || !o.all && holdsAll(r.maps, o.maps)
}

func (r possibleAliases) join(o possibleAliases) possibleAliases {
	if !r.all && !o.all {
		if maps := appendNew(r.maps, o.maps, maxAliases+1); len(maps) <= maxAliases {
			return possibleAliases{maps: maps}
		}
	}
	return possibleAliases{all: true}
}

// HasAliases reports whether the provenance names a map that a choice might have gone to.
func (p *Provenance) HasAliases() bool { return !p.rare().aliases.none() }

// WithAliases returns the provenance of a choice, which names the values that the choice
// might have gone to.
func (t *Tracker) WithAliases(choice *Provenance, others ...Value) *Provenance {
	finder, useful := t.FindAliases(choice)
	if !useful {
		return choice
	}
	for _, v := range others {
		finder.Add(v)
	}
	return finder.Provenance()
}

// An AliasFinder is WithAliases for values that come one by one.
type AliasFinder struct {
	tracker *Tracker
	choice  *Provenance
	found   possibleAliases
}

// FindAliases reports false if no value could add to the choice's provenance.
func (t *Tracker) FindAliases(choice *Provenance) (AliasFinder, bool) {
	return AliasFinder{tracker: t, choice: choice}, t.mutable && choice != nil && !choice.rare().aliases.all
}

// Add names a value that the choice might have gone to. It reports whether more could matter.
func (f *AliasFinder) Add(v Value) bool {
	f.found.all = f.found.all || !f.tracker.outerMaps(v.Data, 0, func(m *Map) bool {
		if !slices.Contains(f.found.maps, m) {
			f.found.maps = append(f.found.maps, m)
		}
		return len(f.found.maps) <= maxAliases
	})
	if v.From.HasAliases() && !f.found.covers(v.From.rare().aliases) {
		f.found = f.found.join(v.From.rare().aliases)
		f.found.maps = slices.Clip(f.found.maps)
	}
	return !f.found.all
}

// Provenance returns that of the choice, with its aliases.
func (f *AliasFinder) Provenance() *Provenance {
	if f.choice.rare().aliases.covers(f.found) {
		return f.choice
	}
	c := f.choice.fork()
	c.ownRare().aliases = f.choice.rare().aliases.join(f.found)
	return c
}
