package value

// A Sum joins many provenances in close to linear time, which repeated Joins don't.
type Sum struct {
	first *Provenance
	many  *addends
}

// addends hold a large Sum's sets apart, which saves making a Provenance for each step.
type addends struct {
	reads, needs   setSum[*Source]
	values, tested setSum[*Path]
	tests          setSum[*Outcome]
	// rest and rare have all else that those bring, and unusual are joined as a whole.
	rest    Provenance
	rare    rarities
	unusual []*Provenance
	last    *Provenance
}

// Add puts a provenance into the sum.
func (s *Sum) Add(p *Provenance) {
	if p != nil {
		s.add(p)
	}
}

func (s *Sum) add(p *Provenance) {
	if s.many == nil {
		if len(s.first.Reads()) < smallSet && s.first.Evidence().size() < 4*smallSet {
			s.first = Join(s.first, p)
			return
		}
		s.many = new(addends)
	}
	a := s.many
	if p == a.last {
		return
	}
	a.last = p
	rare := p.rare()
	if len(p.absent)+len(rare.faults)+len(rare.flows) > 0 || rare.assembly != nil || rare.draft != nil || p.Group() != nil {
		a.unusual = append(a.unusual, p)
		return
	}
	a.reads.add(p.reads)
	a.needs.add(p.needs)
	if e := p.evidence; e != nil {
		a.values.add(e.Values)
		a.tested.add(e.Tested)
		a.tests.add(e.Tests)
	}
	rest := &a.rest
	if rest.partOf == nil {
		rest.partOf, rest.path, a.rare.at = p.partOf, p.path, rare.at
	}
	rest.secret, rest.volatile = rest.secret || p.secret, rest.volatile || p.volatile
	if p.HasAliases() {
		a.rare.aliases = a.rare.aliases.join(rare.aliases)
	}
}

// Provenance returns the join of all that was added.
func (s *Sum) Provenance() *Provenance {
	if a := s.many; a != nil {
		all := newProvenance(s.first.ties)
		*all = a.rest
		all.ties, all.rarities = ties{reads: a.reads.union(), needs: a.needs.union()}.kept(), a.rare.kept()
		all.evidence = newEvidence(Evidence{Values: a.values.union(), Tested: a.tested.union(), Tests: a.tests.union()})
		s.first, s.many = Join(Join(s.first, all), reduce(a.unusual, Join)), nil
	}
	return s.first
}

// A setSum unites many sets. They mostly come in order, and then each only extends a run.
type setSum[T numbered[T]] struct {
	run  []T
	runs [][]T
	// own says that nothing else has the run's memory.
	own bool
}

func (s *setSum[T]) add(set []T) {
	if len(set) == 0 {
		return
	}
	switch extendsRun := len(s.run) == 0 || &set[0] == &s.run[0] && len(set) > len(s.run); {
	case extendsRun:
		s.run, s.own = set, false
	case len(set) <= smallSet && set[0].order() > s.run[len(s.run)-1].order():
		if !s.own || len(s.run)+len(set) > cap(s.run) {
			s.run, s.own = append(set[0].room(4*len(s.run) + 2*smallSet)[:0], s.run...), true
		}
		s.run = append(s.run, set...)
	case subset(set, s.run):
	case len(s.run) < smallSet:
		s.run, s.own = union(s.run, set), false
	default:
		s.runs, s.run, s.own = append(s.runs, s.run), set, false
	}
}

func (s *setSum[T]) union() []T { return union(reduce(s.runs, union), s.run) }

// reduce combines items by halves, so that no large result is combined with each small one.
func reduce[T any](items []T, combine func(a, b T) T) (none T) {
	switch len(items) {
	case 0:
		return none
	case 1:
		return items[0]
	}
	return combine(reduce(items[:len(items)/2], combine), reduce(items[len(items)/2:], combine))
}
