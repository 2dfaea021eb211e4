package provider

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
)

// Supply gives resources the values that a run looked for in them, takes back
// placeholders that it choked on, and reports whether anything changed. Find
// returns nil for a resource that isn't to be supplied.
func Supply(run *pipeline.Run, find func(name string) *Controlled) bool {
	s := supplier{find: find, reshaped: map[*Guess]bool{}}
	for _, call := range run.Calls {
		for _, f := range call.Faults {
			s.checkIndex(f)
		}
		for _, l := range call.Lookups {
			s.checkUse(l)
		}
		for _, l := range s.missing(call) {
			s.changed = s.owner(l).supply(l) || s.changed
		}
	}
	// What is still missing may be the cause of an error, so blame comes last.
	if !s.changed {
		for _, call := range run.Calls {
			s.review(call)
		}
	}
	return s.changed
}

// SupplyAhead gives the resources that have come up since a run the texts that its held documents
// lacked. The next run would ask for those, and then have to be repeated.
func SupplyAhead(last *pipeline.Run, find func(name string) *Controlled) {
	s := supplier{find: find}
	for _, call := range last.Calls {
		if len(call.Held) == 0 || len(call.Faults) > 0 {
			continue
		}
		for _, l := range s.missing(call) {
			if l.Use == function.AsText && slices.Contains(call.Lacking, l) {
				s.owner(l).supply(l)
			}
		}
	}
}

type supplier struct {
	find    func(name string) *Controlled
	changed bool
	// reshaped keeps two errors of one run from costing a guess two shapes.
	reshaped map[*Guess]bool
	// lastOwner is that of the last lookup.
	last      *function.Lookup
	lastOwner *Controlled
}

func (s *supplier) owner(l *function.Lookup) *Controlled {
	if l.Source != function.ComposedSource || len(l.Path) == 0 {
		return nil
	}
	// The steps of one path follow each other.
	if s.last == nil || s.last.Name != l.Name {
		s.last, s.lastOwner = l, s.find(l.Name)
	}
	return s.lastOwner
}

// missing returns the ends of the paths that a call followed in vain, in resources that can be supplied.
func (s *supplier) missing(call *pipeline.Call) []*function.Lookup {
	lacks := map[string]bool{}
	for _, l := range call.Lookups {
		if l.Missing && s.owner(l) != nil {
			lacks[l.Name] = true
		}
	}
	var lookups []*function.Lookup
	for _, l := range call.Lookups {
		if lacks[l.Name] {
			lookups = append(lookups, l)
		}
	}
	return slices.DeleteFunc(Leaves(lookups), func(l *function.Lookup) bool { return !l.Missing || s.owner(l) == nil })
}

func (s *supplier) guess(l *function.Lookup) (*Controlled, *Guess) {
	r := s.owner(l)
	if r == nil || len(r.guesses) == 0 {
		return r, nil
	}
	return r, r.guesses[Field(l.Path)]
}

// checkIndex supplies a missing list that a template has failed to index, as placeholders can fill that.
// A loop over a missing list is no error, and nobody knows how many turns it should take.
func (s *supplier) checkIndex(f function.Fault) {
	for _, l := range f.Lacking {
		if r := s.owner(l); r != nil && l.Use == function.AsList && strings.Contains(f.Expression, "index ") {
			s.changed = r.supplyList(l) || s.changed
		}
	}
}

var unfitUses = map[function.Use]Unfitness{function.AsList: UsedAsList, function.AsNumber: UsedAsNumber}

// checkUse finds the lookups that no text can serve.
func (s *supplier) checkUse(l *function.Lookup) {
	r, g := s.guess(l)
	if g != nil && l.Use == function.AsText {
		g.guarded = false
	}
	unfit := unfitUses[l.Use]
	switch {
	case r == nil:
	case g != nil && g.shape == textShape && g.Unfit == "" && l.Use == function.AsMap:
		s.changed = r.reshape(g, mapShape) || s.changed
	case unfit == "", g != nil && g.shape == listShape, g != nil && g.Typed():
	case g != nil:
		g.Unfit, g.Place = unfit, l.Place()
		s.changed = r.reshape(g, noShape) || s.changed
	case l.Missing && r.reports(l.Path) && !r.isOrdinarilyAbsent(l):
		if r.Value(l.Path) != nil || r.mirror(l.Path) || r.supplyTyped(l) {
			s.changed = true
		} else {
			r.guesses[Field(l.Path)] = &Guess{Path: l.Path, Place: l.Place(), Unfit: unfit}
		}
	}
}

// review notes which placeholders flowed, and which led to an error.
func (s *supplier) review(call *pipeline.Call) {
	for _, d := range call.Documents {
		for _, l := range d.Flows {
			if _, g := s.guess(l); g != nil {
				g.flowed = true
				if d.Malformed && g.shape != noShape && !g.Typed() {
					g.Unfit = TakenApart
				}
			}
		}
	}
	for _, f := range call.Faults {
		if !f.Lacks && !s.blameInputs(f) && f.Deliberate {
			s.blameGuards(f)
		}
	}
}

// blameInputs tries another shape for each placeholder that went into an error.
func (s *supplier) blameInputs(f function.Fault) (blamed bool) {
	for _, l := range f.Flows {
		r, g := s.guess(l)
		if g == nil || g.shape == noShape || g.shape == listShape || g.Typed() {
			continue
		}
		blamed = true
		if !s.reshaped[g] {
			s.reshaped[g] = true
			s.changed = r.tryAnother(g, f.Place) || s.changed
		}
	}
	return blamed
}

// blameGuards takes back what may have opened the way to a fail, as in
// `if $db.status.error`.
func (s *supplier) blameGuards(f function.Fault) {
	for _, name := range f.Reads {
		if r := s.find(name); r != nil {
			for _, g := range slices.Backward(r.Guesses()) {
				if g.guarded && g.Place.File == f.Place.File && g.Place.Line <= f.Place.Line && g.shape != noShape && !s.changed {
					s.changed = r.reshape(g, noShape)
				}
			}
		}
	}
}
