package properties

import (
	"flag"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
)

var (
	seeds      = flag.Uint64("seeds", 50, "how many seeds to play each property on")
	firstSeed  = flag.Uint64("first-seed", 0, "the seed to begin with")
	showsMemos = flag.Bool("memos", false, "show how each memo changes in a failing scenario")
)

// A scenario is all that one seed gives. Each property uses a part of it.
type scenario struct {
	composition composition
	// slow says that providers take their time over a new resource.
	slow bool
	// follows turns the protection off, to show that a property can fail.
	follows bool

	outages []outage
	// sudden says that the spec changes in the very reconcile in which the outage begins.
	sudden bool

	edited     composition
	editedSpec xrSpec
}

// A property makes a scenario, and says what is wrong when that is played. It tells the log what it does.
type property struct {
	generate func(*generator) scenario
	play     func(t testing.TB, s scenario, log *strings.Builder) error
}

func (p property) check(t *testing.T) {
	t.Helper()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := p.generate(newGenerator(seed))
			if _, err := p.try(t, s); err != nil {
				log, err := p.try(t, p.shrink(t, s))
				t.Errorf("%v\n\n%s", err, log)
			}
		})
	}
}

// checkFails wants some of the first seeds to fail, with an error that has some words, once they are spoiled.
func (p property) checkFails(t *testing.T, words string, spoil func(*scenario)) {
	t.Helper()
	for seed := range uint64(100) {
		s := p.generate(newGenerator(seed))
		spoil(&s)
		if _, err := p.try(t, s); err != nil && strings.Contains(err.Error(), words) {
			return
		}
	}
	t.Errorf("no seed fails with %q", words)
}

// A trial turns the world's Fatalf into an error, so that such a scenario can be shrunk too.
type trial struct{ testing.TB }

type stopped struct{ error }

func (t trial) Fatal(args ...any) { t.Fatalf("%s", fmt.Sprint(args...)) }

func (trial) Fatalf(format string, args ...any) { panic(stopped{fmt.Errorf(format, args...)}) }

func (p property) try(t *testing.T, s scenario) (log *strings.Builder, err error) {
	t.Helper()
	log = &strings.Builder{}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case stopped:
			err = r.error
		default:
			panic(r)
		}
	}()
	return log, p.play(trial{t}, s, log)
}

// shrink returns a scenario that fails, and of which no simpler one does.
func (p property) shrink(t *testing.T, s scenario) scenario {
	t.Helper()
	for simpler := range s.simpler() {
		if _, err := p.try(t, simpler); err != nil {
			return p.shrink(t, simpler)
		}
	}
	return s
}

// simpler yields the scenarios that have one thing less.
func (s scenario) simpler() iter.Seq[scenario] {
	var all []scenario
	add := func(change func(*scenario)) {
		next := s
		next.composition, next.edited, next.outages = s.composition.clone(), s.edited.clone(), slices.Clone(s.outages)
		change(&next)
		if fmt.Sprint(next) != fmt.Sprint(s) {
			all = append(all, next)
		}
	}
	inBoth := func(change func(*composition)) { add(func(s *scenario) { change(&s.composition); change(&s.edited) }) }

	for i, o := range s.outages {
		add(func(s *scenario) { s.outages = slices.Delete(s.outages, i, i+1) })
		for j := range o {
			add(func(s *scenario) { s.outages[i] = o[j : j+1] })
		}
	}
	for _, name := range slices.Concat(s.composition.names(), s.edited.names()) {
		inBoth(func(c *composition) { *c = c.without(name) })
	}
	add(func(s *scenario) { s.slow = false })
	add(func(s *scenario) { s.sudden = false })
	add(func(s *scenario) { s.editedSpec = firstSpec })
	inBoth(func(c *composition) { c.infer = false })
	inBoth(func(c *composition) { c.ordered = false })
	inBoth(func(c *composition) { clear(c.usesWaves) })
	inBoth(func(c *composition) {
		for i := range c.parts {
			c.parts[i].printer = inline
		}
	})
	return slices.Values(all)
}
