package properties

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// During an outage, a change of the spec arrives at once in every field that is made from no troubled source.
var specArrives = property{
	generate: func(g *generator) scenario {
		s := scenario{composition: g.composition(), slow: g.oneIn(2), sudden: g.oneIn(3)}
		s.composition.ordered = false // That asks for updates to wait.
		for range 3 {
			s.outages = append(s.outages, g.outage(s.composition))
		}
		return s
	},
	play: playSpecChanges,
}

func TestAChangeOfTheSpecArrivesAtOnce(t *testing.T) { specArrives.check(t) }

func TestAChangeOfTheSpecThatIsOrderedDoesWait(t *testing.T) {
	specArrives.checkFails(t, "doesn't arrive", func(s *scenario) { s.composition.ordered = true })
}

func playSpecChanges(t testing.TB, s scenario, log *strings.Builder) error {
	t.Helper()
	c := rollOut(t, s, log)
	for i, o := range s.outages {
		before, oldSize, next := c.specs(), c.spec.Size, c.spec
		next.Size = fmt.Sprint("size-", i+2)
		if c.hasNowhereToRemember(o) {
			continue
		}
		c.begin(o)
		if s.sudden {
			// What reads the XR's status may wait for the reconcile that writes it.
			c.setSpec(next)
			c.settle()
		} else {
			c.settle()
			c.setSpec(next)
			c.record(c.Reconcile())
		}

		after := c.specs()
		for _, name := range slices.Sorted(maps.Keys(before)) {
			want := strings.ReplaceAll(before[name], oldSize, next.Size)
			switch {
			case after[name] == want, o.touches(source(name)):
			case after[name] != before[name]:
				return fmt.Errorf("%s has %s, and should have %s", name, after[name], want)
			case !s.composition.mayFreeze(name, o):
				return fmt.Errorf("the new size doesn't arrive in %s", name)
			}
		}
		c.note("All is well again.")
		c.suffer(nil)
		c.settle()
	}
	return nil
}

// mayFreeze reports whether the manual lets a whole resource stay as it is during an outage.
func (c composition) mayFreeze(resource string, o outage) bool {
	name, _, _ := strings.Cut(resource, "-")
	index := c.indexOf(source(name))
	if index < 0 {
		return false
	}
	p := c.parts[index]
	// Its document isn't printed, so there is nothing to apply.
	if c.hides(o, p) || c.mayBeIncomplete(index, o) {
		return true
	}
	if c.mayComeFromUnknownText(index, o) {
		return true
	}
	return slices.ContainsFunc(p.fields, func(field read) bool {
		origin := c.originOf(field.from)
		// Half of a release may be worse than none.
		if field.is(mixed) && c.disturbs(o, field) {
			return true
		}
		// A field would change, and is made from a predecessor that isn't done.
		wouldChange := field.is(mixed|settled) || c.disturbs(o, field)
		return wouldChange && c.mayPrecede(origin, index) && (o.touches(origin) || c.mayBeIncomplete(c.indexOf(origin), o))
	})
}

func (c composition) hides(o outage, p part) bool {
	return slices.ContainsFunc(p.guards, func(guard read) bool { return c.disturbs(o, guard) })
}

// mayComeFromUnknownText reports whether a block with tpl may have a hand in a part. Nothing can know what it
// would print on another course: it may write the XR's status or the context, or add lines to the lookup before it.
func (c composition) mayComeFromUnknownText(index int, o outage) bool {
	p := c.parts[index]
	writesContext := slices.ContainsFunc(c.relays, func(r relay) bool { return r.inContext && r.step < p.step })
	mayBeWritten := func(r read) bool {
		return r.from == site || r.from == shared || r.from.isRelay() || writesContext && (r.from == environment || r.from == network)
	}
	isUnknown := func(other part) bool { return other.printer == byTpl && len(other.guards) > 0 }
	testsOutage := func(other part) bool {
		return slices.ContainsFunc(other.guards, func(guard read) bool { return c.reaches(o, guard) })
	}
	mayChange := slices.ContainsFunc(c.parts, isUnknown) && slices.ContainsFunc(c.parts, testsOutage)
	return mayChange && slices.ContainsFunc(slices.Concat(p.guards, p.fields), mayBeWritten)
}

// disturbs reports whether an outage changes what a read prints.
func (c composition) disturbs(o outage, r read) bool {
	// The XR's status may keep its old value, and an `or` stops at that.
	isSettled := r.is(settled) && !r.from.isRelay()
	return c.reaches(o, r) && !isSettled
}

// reaches reports whether an outage changes what a read finds.
func (c composition) reaches(o outage, r read) bool {
	origin := c.originOf(r.from)
	return slices.ContainsFunc(o, func(t trouble) bool { return t.touches(origin) && (t.effect != keepsValues || r.is(onHealth)) })
}

// mayBeIncomplete reports whether a part reads a troubled source with no guard, at or after a step with waves.
func (c composition) mayBeIncomplete(index int, o outage) bool {
	p := c.parts[index]
	isLacking := func(field read) bool { return field.is(bare|strict) && c.disturbs(o, field) }
	return slices.Contains(c.usesWaves[:p.step+1], true) && slices.ContainsFunc(p.fields, isLacking)
}

func (c composition) mayPrecede(s source, index int) bool {
	other, p := c.indexOf(s), c.parts[index]
	if other < 0 || !slices.Contains(c.usesWaves[p.step:], true) {
		return false
	}
	return c.infer && other != index || c.annotated && c.parts[other].wave < p.wave
}
