package value

import "slices"

// maxFaults bounds a provenance's faults. The run reports the rest as unused.
const maxFaults = 32

// A Provenance is what is known about a value besides its content. It never
// changes, and nil is that of a value that depends on nothing. It
// belongs to one run.
type Provenance struct {
	*ties
	// rarities is nil for most. Read it through rare.
	rarities *rarities

	// partOf is the source that the value is a part of, so a key that the value
	// lacks is absent from that source.
	partOf *Source

	// path is the part of partOf that the value is, if the run gathers evidence.
	path     *Path
	evidence *Evidence

	secret, volatile bool
	// enlisted says that the deferred changes know of its aliases, and visited is for a census.
	enlisted bool
	visited  uint32

	decision, afterGuard, derived *Provenance // Remembered results.
}

// Secret returns the provenance of a secret.
func Secret() *Provenance { return &Provenance{ties: &noTies, secret: true} }

// Volatile returns the provenance of a value from the clock or from chance.
func Volatile() *Provenance { return &Provenance{ties: &noTies, volatile: true} }

// Volatile reports whether the value may differ from call to call by itself.
func (p *Provenance) Volatile() bool { return p != nil && p.volatile }

// Reads returns the sources that a change to could change the value.
func (p *Provenance) Reads() []*Source { return p.orEmpty().reads }

// Needs returns the sources among Reads that the value is made from with no guard.
func (p *Provenance) Needs() []*Source { return p.orEmpty().needs }

// Absent returns the missing or null keys that the value is made from with no
// guard, one for each source. One with no Source is a printed <no value>.
func (p *Provenance) Absent() []*Lookup { return p.orEmpty().absent }

// Faults returns the errors that make the value unknown.
func (p *Provenance) Faults() []*Fault { return p.rare().faults }

// Flows returns the keys that the value is made from, in a traced run.
func (p *Provenance) Flows() []*Lookup { return p.rare().flows }

// Unknown reports whether the value has faults.
func (p *Provenance) Unknown() bool {
	return p != nil && p.rarities != nil && len(p.rarities.faults) > 0
}

// Secret reports whether the value is made from a secret.
func (p *Provenance) Secret() bool { return p != nil && p.secret }

var noProvenance = Provenance{ties: &noTies}

func (p *Provenance) orEmpty() *Provenance {
	if p == nil {
		return &noProvenance
	}
	return p
}

// fork returns a copy that may be changed.
func (p *Provenance) fork() *Provenance {
	c := newProvenance(p.orEmpty().ties)
	*c = *p.orEmpty()
	c.decision, c.afterGuard, c.derived, c.visited, c.enlisted = nil, nil, nil, 0, false
	return c
}

// Join returns the provenance of a value made from two others.
func Join(a, b *Provenance) *Provenance {
	if b == nil || a == b {
		return a
	}
	if a == nil {
		return b
	}
	return joinUnlike(a, b)
}

func joinUnlike(a, b *Provenance) *Provenance {
	if len(a.reads) > 0 {
		return a.reads[0].tracker.joins.of(a, b)
	}
	if len(b.reads) > 0 {
		return b.reads[0].tracker.joins.of(a, b)
	}
	return join(a, b)
}

// recentJoins are a run's last few joins. A change under a condition joins that to many entries,
// most of which have the same provenance. So do the documents in two nested blocks.
type recentJoins struct {
	all  [8]struct{ a, b, joined *Provenance }
	next int
}

func (r *recentJoins) of(a, b *Provenance) *Provenance {
	for i := range r.all {
		if known := &r.all[i]; known.a == a && known.b == b {
			return known.joined
		}
	}
	joined := join(a, b)
	last := &r.all[r.next]
	last.a, last.b, last.joined, r.next = a, b, joined, (r.next+1)%len(r.all)
	return joined
}

func join(a, b *Provenance) *Provenance {
	whole, evidence := joinWholes(a, b), a.evidence.join(b.evidence)
	switch {
	case a.rare().tellOfOneValue() || b.rare().tellOfOneValue():
	case evidence == a.evidence && a.isSamePart(whole) && a.coversBesidesEvidence(b):
		return a
	case evidence.size() == b.evidence.size() && b.isSamePart(whole) && b.coversBesidesEvidence(a):
		return b
	}
	joined := newProvenance(joinTies(a.ties, b.ties))
	joined.partOf, joined.path, joined.evidence = whole.partOf, whole.path, evidence
	joined.secret, joined.volatile = a.secret || b.secret, a.volatile || b.volatile
	joined.rarities = joinRarities(a, b, whole.rare().at)
	return joined
}

func (p *Provenance) isSamePart(o *Provenance) bool {
	return p.partOf == o.partOf && p.rare().at == o.rare().at && p.path == o.path
}

// joinWholes returns the one that says which part of a source the join is.
func joinWholes(a, b *Provenance) *Provenance {
	if a.partOf == nil {
		a, b = b, a
	}
	// A lookup in a group narrows the read of the whole group to one member. That
	// would be wrong here, where b reads the whole group for a reason of its own.
	if a.Group() != nil && b.partOf != a.partOf && has(b.reads, a.partOf) {
		return &noProvenance
	}
	return a
}

func (p *Provenance) covers(o *Provenance) bool {
	return p.evidence.covers(o.evidence) && p.coversBesidesEvidence(o)
}

func (p *Provenance) coversBesidesEvidence(o *Provenance) bool {
	return (p.secret || !o.secret) && (p.volatile || !o.volatile) && p.ties.covers(o.ties) && p.rare().covers(o.rare())
}

// Decision returns the provenance of a decision taken on the value. It reads what the
// value reads, but a missing key is ordinary to it.
func (p *Provenance) Decision() *Provenance {
	if p == nil {
		return nil
	}
	if p.decision == nil {
		if len(p.reads) == 0 && !p.Unknown() {
			return nil
		}
		p.noteUse(AsCondition)
		p.decision = newProvenance(p.readsAlone())
		p.decision.evidence = p.evidence.decided()
		p.decision.rarities = rarities{faults: p.rare().faults, aliases: p.rare().aliases}.kept()
		if p.Unknown() { // A guard excuses a missing value, but not an error.
			p.decision.ties = ties{reads: p.reads, needs: p.needs}.kept()
		}
		p.decision.decision = p.decision
	}
	return p.decision
}

// AfterGuard returns the provenance of the value itself once it has passed a guard.
func (p *Provenance) AfterGuard() *Provenance {
	if p == nil || p.Unknown() || len(p.needs)+len(p.absent) == 0 {
		return p
	}
	if p.afterGuard == nil {
		p.noteUse(AsCondition)
		p.afterGuard = p.fork()
		p.afterGuard.ties = p.readsAlone()
	}
	return p.afterGuard
}

// GuardedBy returns the provenance less the needs that a condition has checked.
func (p *Provenance) GuardedBy(condition *Provenance) *Provenance {
	if p == nil || condition == nil || p.Unknown() {
		return p
	}
	checked := func(s *Source) bool { return has(condition.reads, s) }
	if !slices.ContainsFunc(p.needs, checked) {
		return p
	}
	c := p.fork()
	c.ties = ties{reads: p.reads, needs: slices.DeleteFunc(slices.Clone(p.needs), checked), absent: p.absent}.kept()
	return c
}

// ReadsNoMoreThan reports whether the value is known, and reads only what a condition does.
func (p *Provenance) ReadsNoMoreThan(condition *Provenance) bool {
	if p.Unknown() {
		return false
	}
	for _, s := range p.Reads() {
		isRead := has(condition.Reads(), s) || s.group != nil && has(condition.Reads(), s.group)
		if !isRead {
			return false
		}
	}
	return true
}

// AddsNothingTo reports whether all that depends on a condition thereby depends
// on the value too, down to its evidence.
func (p *Provenance) AddsNothingTo(condition *Provenance) bool {
	return p.ReadsNoMoreThan(condition) && condition.orEmpty().evidence.covers(p.orEmpty().evidence)
}

// Under returns the provenance of the value when it is stored only under a condition.
func (p *Provenance) Under(condition *Provenance) *Provenance {
	return Join(p.GuardedBy(condition), condition)
}

// Derived returns the provenance of a new value that a function made from this one.
func (p *Provenance) Derived() *Provenance {
	tellsOfOriginal := p != nil && (p.partOf != nil || p.HasAliases() || p.rare().tellOfOneValue())
	if !tellsOfOriginal {
		return p
	}
	if p.derived == nil {
		p.derived = p.fork()
		p.derived.partOf, p.derived.path = nil, nil
		p.derived.rarities = rarities{faults: p.rare().faults, flows: p.rare().flows, draft: p.rare().draft}.kept()
	}
	return p.derived
}

// Failed returns the provenance of a value that the fault left unknown.
func Failed(f *Fault) *Provenance {
	failed := f.Inputs.Derived().fork()
	failed.ownRare().faults = appendNew([]*Fault{f}, failed.Faults(), maxFaults)
	return failed
}

// InPlaceOf returns the provenance of an unknown value that was to be one with provenance
// of. If that is a group, UnknownPart can still tell which member a lookup is after.
func (p *Provenance) InPlaceOf(of *Provenance) *Provenance {
	if !p.Unknown() || of.Group() == nil {
		return p
	}
	c := p.fork()
	c.partOf, c.path = of.partOf, of.path
	return c
}

// UnknownPart returns the provenance of what a key would select from an unknown value.
func (p *Provenance) UnknownPart(key string) *Provenance {
	if group := p.Group(); group != nil {
		return Join(p.Derived(), group.Member(key).prov.Derived())
	}
	return p
}

// MayShrink reports whether the value is a part of a source that can have an outage.
func (p *Provenance) MayShrink() bool { return p != nil && p.partOf != nil && !p.partOf.NeverFails }

// Group returns the group of sources that the value is, if it is one.
func (p *Provenance) Group() *Source {
	if p == nil || p.partOf == nil || p.partOf.members == 0 {
		return nil
	}
	return p.partOf
}

// outsideGroup returns what a group's provenance says apart from being that group.
func (p *Provenance) outsideGroup() *Provenance {
	if p == p.partOf.prov {
		return nil
	}
	c := p.fork()
	c.partOf, c.path = nil, nil
	if c.rare().at != nil {
		c.ownRare().at = nil
	}
	if p.path != nil {
		c.evidence = p.evidence.moved(p.path, nil)
	}
	others := slices.DeleteFunc(append(p.partOf.room(len(p.reads))[:0], p.reads...), func(s *Source) bool { return s == p.partOf })
	c.ties = ties{reads: others, needs: p.needs, absent: p.absent}.kept()
	return c
}
