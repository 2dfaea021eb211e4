package value

import "cmp"

// rarities are what few provenances have. Kept apart, they nearly halve the
// size of the others. Forks share them, so they never change.
type rarities struct {
	faults  []*Fault
	aliases possibleAliases
	// flows and at, which says what part of partOf the value is, are for a traced run.
	flows    []*Lookup
	at       *Lookup
	draft    *draft
	assembly *Assembly
	// settled is for a run ByField.
	settled *settlement
}

var noRarities rarities

func (p *Provenance) rare() *rarities {
	if p == nil || p.rarities == nil {
		return &noRarities
	}
	return p.rarities
}

// ownRare gives a fork a copy of its rarities, which may be changed.
func (p *Provenance) ownRare() *rarities {
	p.rarities = new(*p.rare())
	return p.rarities
}

// kept returns a copy, or nil if there is nothing to keep.
func (r rarities) kept() *rarities {
	if len(r.faults)+len(r.flows) == 0 && r.aliases.none() && r.at == nil && r.draft == nil && r.assembly == nil {
		return nil
	}
	return new(r)
}

// tellOfOneValue reports whether they hold something that isn't true of a value which is made from that one.
func (r *rarities) tellOfOneValue() bool { return r.assembly != nil || r.settled != nil }

func joinRarities(a, b *Provenance, at *Lookup) *rarities {
	switch x, y := a.rare(), b.rare(); {
	case x.at == at && !x.tellOfOneValue() && y.assembly == nil && x.covers(y):
		return a.rarities
	case y.at == at && !y.tellOfOneValue() && a.rarities == nil:
		return b.rarities
	default:
		joined := rarities{
			faults: appendNew(x.faults, y.faults, maxFaults), aliases: x.aliases.join(y.aliases), flows: appendNew(x.flows, y.flows, maxFlows),
			at: at, draft: cmp.Or(x.draft, y.draft), assembly: joinAssemblies(a, b),
		}
		return joined.kept()
	}
}

func (r *rarities) covers(o *rarities) bool {
	if o == &noRarities || o == r {
		return true
	}
	return (r.draft != nil || o.draft == nil) && holdsAll(r.faults, o.faults) && holdsAll(r.flows, o.flows) && r.aliases.covers(o.aliases)
}
