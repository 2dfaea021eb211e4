package value

import (
	"fmt"
	"hash/crc32"
	"slices"
)

// Evidence is stored and shown, so its paths must not spell out a key that is a secret, or a source's value.

// OfHash starts a Path's step to the key of a map that has a KeyHash.
const OfHash = "hash="

// KeyHash stands for a key that is itself a source's value. Memos store it, so it may not change.
func KeyHash(key string) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(key))) }

// Concealed returns the provenance of a lookup under a key, with a stand-in for that key if it is private.
func (t *Tracker) Concealed(p *Provenance, key Value) *Provenance {
	if key.From == nil || p.Evidence().Empty() {
		return p
	}
	c := concealer{tracker: t, step: AnyKey}
	c.key, _ = key.Data.(string)
	isSourceValue := slices.ContainsFunc(key.From.Evidence().Values, func(p *Path) bool { return !p.Source.Public })
	e := p.evidence
	t.spend(t.budget.Work(e.size() / smallSet))
	switch {
	case !key.From.Secret() && !isSourceValue, !slices.ContainsFunc(e.Values, c.spells) && !slices.ContainsFunc(e.Tested, c.spells):
		return p
	case !key.From.Secret():
		c.step = OfHash + KeyHash(c.key)
	}
	p = p.fork()
	p.evidence = newEvidence(Evidence{Values: mapSet(e.Values, c.path), Tested: mapSet(e.Tested, c.path), Tests: mapSet(e.Tests, c.outcome)})
	if p.path != nil {
		p.path = c.path(p.path)
	}
	return p
}

// A concealer puts another step in the place of a key.
type concealer struct {
	tracker   *Tracker
	key, step string
}

func (c concealer) spells(p *Path) bool { return p.Parent != nil && p.Key == c.key }

func (c concealer) path(p *Path) *Path {
	if !c.spells(p) {
		return p
	}
	concealed := c.tracker.child(p.Parent, c.step)
	if c.step != AnyKey {
		concealed.Map, concealed.KeyTested = concealed.Map || p.Map, concealed.KeyTested || p.KeyTested
	}
	return concealed
}

func (c concealer) outcome(o *Outcome) *Outcome {
	return c.tracker.outcomeAt(c.path(o.Path), o.Kind, o.Holds, o.Site)
}

// mapSet returns the set of what a function gives for each member of another.
func mapSet[T numbered[T]](set []T, to func(T) T) []T {
	mapped := make([]T, len(set))
	for i, member := range set {
		mapped[i] = to(member)
	}
	slices.SortFunc(mapped, func(a, b T) int { return a.order() - b.order() })
	return slices.Compact(mapped)
}
