package properties

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A generator makes compositions, and all else that is random, from a seed.
type generator struct {
	*rand.Rand

	// keys counts the reads so far.
	keys int
}

func newGenerator(seed uint64) *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g *generator, from []T) T { return from[g.IntN(len(from))] }

func (g *generator) key(prefix string) string {
	g.keys++
	return fmt.Sprint(prefix, g.keys)
}

func (g *generator) composition() composition {
	c := composition{usesWaves: []bool{g.oneIn(2)}, annotated: !g.oneIn(4), infer: g.oneIn(4), ordered: g.oneIn(5)}
	if g.oneIn(2) {
		c.usesWaves = append(c.usesWaves, c.usesWaves[0] != g.oneIn(4))
	}
	wave := 0
	for i := range 2 + g.IntN(4) {
		wave += g.IntN(2)
		printer := pick(g, []printer{inline, inline, inline, inline, byInclude, byTpl})
		c.parts = append(c.parts, part{name: fmt.Sprint("r", i), step: g.IntN(len(c.usesWaves)), wave: wave, printer: printer})
	}
	for range g.IntN(3) {
		step := g.IntN(len(c.usesWaves))
		passed := read{form: pick(g, relayForms), key: g.key("out"), from: pick(g, c.sourcesFor(step, len(c.parts)))}
		c.relays = append(c.relays, relay{read: passed, step: step, inContext: step+1 < len(c.usesWaves) && g.oneIn(2)})
	}
	for i := range c.parts {
		for range pick(g, []int{0, 0, 0, 1, 1, 2}) {
			c.parts[i].guards = append(c.parts[i].guards, g.guard(c, i))
		}
		for range g.IntN(4) {
			c.parts[i].fields = append(c.parts[i].fields, g.field(c, i))
		}
	}
	return c
}

// sourcesFor returns what a step can read, of all that comes from outside or from the parts before an index.
func (c composition) sourcesFor(step, before int) []source {
	sources := slices.Clone(outsideSources)
	for _, p := range c.parts[:before] {
		sources = append(sources, source(p.name), source(p.name))
	}
	for _, r := range c.relays {
		isVisible := !r.inContext || r.step < step
		if isVisible && c.indexOf(c.originOf(r.from)) < before {
			sources = append(sources, source(r.key), source(r.key), source(r.key))
		}
	}
	return sources
}

// field may read any resource, even its own.
func (g *generator) field(c composition, index int) read {
	before := index
	if g.oneIn(4) {
		before = len(c.parts)
	}
	from := pick(g, c.sourcesFor(c.parts[index].step, before))
	return read{form: g.formFor(from, fieldForms, 0), key: g.key("f"), from: from}
}

// guard reads only the parts before its own, or nothing might ever come up.
func (g *generator) guard(c composition, index int) read {
	var unfit trait
	if c.parts[index].isNamedByGuard() {
		unfit = naming
	}
	if g.oneIn(4) {
		return read{form: g.formFor(spec, specGuardForms, unfit), key: g.key("g"), from: spec}
	}
	from := pick(g, c.sourcesFor(c.parts[index].step, index))
	return read{form: g.formFor(from, guardForms, unfit), key: g.key("g"), from: from}
}

func (g *generator) formFor(from source, forms []form, unfit trait) form {
	if !from.hasStatus() {
		unfit |= onObject
	}
	return pick(g, slices.DeleteFunc(slices.Clone(forms), func(f form) bool { return f.is(unfit) }))
}
