package properties

import (
	"iter"
	"slices"
)

// A composition is a generated pipeline. Whatever is taken out of one, it stays valid:
// a bare read gets a guard once its value is no longer sure to come.
type composition struct {
	// usesWaves has an entry for each step.
	usesWaves []bool
	// annotated gives each resource of a step with waves a sync-wave.
	annotated, infer, ordered bool
	// parts are in an order in which they can come up. Their waves never fall.
	parts  []part
	relays []relay
}

// A part is a document, and the guards around it.
type part struct {
	name       string
	step, wave int
	printer    printer
	guards     []read
	fields     []read
}

// A printer is how a document gets into the output.
type printer string

const (
	inline    printer = ""
	byInclude printer = "include"
	byTpl     printer = "tpl"
)

// A relay passes a source's values on, under its read's key.
type relay struct {
	read

	step int
	// inContext says that it writes to the context. Otherwise it writes to the XR's status.
	inContext bool
}

// A read is a field, a guard or a relay. No other has its key.
type read struct {
	form

	key  string
	from source
}

// A source is one of these, or the name of a part, or the key of a relay.
type source string

const (
	spec        source = "the spec"
	environment source = "the environment"
	// network is a map in the environment.
	network source = "network"
	// site is a looked-up object with data, which the spec names. shared is one with a status.
	site   source = "site"
	shared source = "shared"
)

var outsideSources = []source{environment, network, site, shared}

func (s source) isPart() bool  { return s[0] == 'r' }
func (s source) isRelay() bool { return s[0] == 'o' }

// hasStatus reports whether the source is an object with conditions.
func (s source) hasStatus() bool { return s.isPart() || s == shared }

// indexOf returns -1 if there is no such part.
func (c composition) indexOf(s source) int {
	return slices.IndexFunc(c.parts, func(p part) bool { return source(p.name) == s })
}

func (c composition) relayOf(s source) (relay, bool) {
	i := slices.IndexFunc(c.relays, func(r relay) bool { return source(r.key) == s })
	if i < 0 {
		return relay{}, false
	}
	return c.relays[i], true
}

// originOf follows relays back to where the values come from.
func (c composition) originOf(s source) source {
	if r, isRelay := c.relayOf(s); isRelay {
		return c.originOf(r.from)
	}
	return s
}

// readsBySteps yields each read, with its step.
func (c composition) readsBySteps() iter.Seq2[int, read] {
	return func(yield func(int, read) bool) {
		for _, p := range c.parts {
			for _, r := range slices.Concat(p.guards, p.fields) {
				if !yield(p.step, r) {
					return
				}
			}
		}
		for _, r := range c.relays {
			if !yield(r.step, r.read) {
				return
			}
		}
	}
}

func (c composition) reads() []read {
	var all []read
	for _, r := range c.readsBySteps() {
		all = append(all, r)
	}
	return all
}

// readsOfLaterStatus returns the reads of a field of the XR's status that a later step writes.
func (c composition) readsOfLaterStatus() []read {
	var found []read
	for step, r := range c.readsBySteps() {
		if writer, isRelay := c.relayOf(r.from); isRelay && writer.step > step {
			found = append(found, r)
		}
	}
	return found
}

// isReadBefore reports whether a source's values reach a step before the given one.
func (c composition) isReadBefore(s source, step int) bool {
	for reader, r := range c.readsBySteps() {
		if reader < step && c.originOf(r.from) == s {
			return true
		}
	}
	return false
}

// isSure reports whether a source's values come, whatever the spec says, without the part at an index or any after it.
func (c composition) isSure(s source, before int) bool {
	if r, isRelay := c.relayOf(s); isRelay {
		return c.isSure(r.from, before)
	}
	i := c.indexOf(s)
	if i < 0 || i >= before {
		return slices.Contains(outsideSources, s)
	}
	mayHide := func(guard read) bool { return guard.is(negative|naming) || !c.isSure(guard.from, i) }
	return !slices.ContainsFunc(c.parts[i].guards, mayHide)
}

// needsGuard reports whether a read must get a guard that its form lacks. before is as for isSure.
func (c composition) needsGuard(r read, step, before int) bool {
	if r.is(strict) && !c.usesWaves[step] {
		return true
	}
	return r.is(bare|strict) && !c.isSure(r.from, before)
}

func (p part) isNamedByGuard() bool {
	return slices.ContainsFunc(p.guards, func(guard read) bool { return guard.is(naming) })
}

func (c composition) clone() composition {
	c.usesWaves, c.parts, c.relays = slices.Clone(c.usesWaves), slices.Clone(c.parts), slices.Clone(c.relays)
	for i := range c.parts {
		p := &c.parts[i]
		p.guards, p.fields = slices.Clone(p.guards), slices.Clone(p.fields)
	}
	return c
}

// without returns the composition less the part, the field, the guard or the relay that has a name.
func (c composition) without(name string) composition {
	c = c.clone()
	hasName := func(r read) bool { return r.key == name }
	c.relays = slices.DeleteFunc(c.relays, func(r relay) bool { return hasName(r.read) })
	c.parts = slices.DeleteFunc(c.parts, func(p part) bool { return p.name == name })
	for i := range c.parts {
		p := &c.parts[i]
		p.guards, p.fields = slices.DeleteFunc(p.guards, hasName), slices.DeleteFunc(p.fields, hasName)
	}
	return c
}

// names returns all that without can take out, the largest first.
func (c composition) names() []string {
	var names []string
	for _, p := range c.parts {
		names = append(names, p.name)
	}
	for _, r := range c.reads() {
		names = append(names, r.key)
	}
	return names
}
