package properties

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// An outage of any length that heals writes nothing to any other resource, not even an annotation.
var outageWritesNothing = property{
	generate: func(g *generator) scenario {
		s := scenario{composition: g.composition(), slow: g.oneIn(2)}
		for range 4 {
			s.outages = append(s.outages, g.outage(s.composition))
		}
		return s
	},
	play: playOutages,
}

func TestAnOutageWritesNothingElse(t *testing.T) { outageWritesNothing.check(t) }

func TestAnOutageThatIsFollowedDoesWrite(t *testing.T) {
	outageWritesNothing.checkFails(t, "the outage does", func(s *scenario) { s.follows = true })
}

func playOutages(t testing.TB, s scenario, log *strings.Builder) error {
	t.Helper()
	c := rollOut(t, s, log)
	for _, o := range s.outages {
		if c.hasNowhereToRemember(o) {
			continue
		}
		c.begin(o)
		c.settle()
		c.wait(48 * time.Hour)
		for i, healed := range o {
			c.note("No longer so: %s.", healed.description)
			c.suffer(o[i+1:])
			c.settle()
		}
		for _, deed := range c.deeds {
			isOwn := deed[0] != '-' && o.touches(source(deed[1:]))
			isLearnedAnew := deed[0] == '*' && s.composition.losesMemoOfGuard(o)
			if !isOwn && !isLearnedAnew {
				return fmt.Errorf("the outage does %s", deed)
			}
		}
		if complaints := c.complaints(); len(complaints) > 0 {
			return fmt.Errorf("all is well again, and yet: %s", complaints)
		}
		c.deeds = nil
	}
	return nil
}

// hasNowhereToRemember reports whether an outage would make a step print something, and leaves that step
// no resource. Only resources hold memos, so to the step the value has never been there.
func (c *cluster) hasNowhereToRemember(o outage) bool {
	remembers := map[int]bool{}
	for resource := range c.Live {
		name, _, _ := strings.Cut(resource, "-")
		if step, isPart := c.stepOf[name]; isPart && !o.deletes(source(resource)) {
			remembers[step] = true
		}
	}
	for step, r := range c.composition.readsBySteps() {
		printsMore := r.is(negative) || strings.Contains(r.text, "STAND-IN")
		isHit := o.touches(c.composition.originOf(r.from)) || r.from.isRelay() && slices.ContainsFunc(o, trouble.losesStatus)
		if printsMore && !remembers[step] && isHit {
			return true
		}
	}
	return false
}

// losesMemoOfGuard reports whether an outage deletes a resource while another that its guard tests is in
// trouble. The memo of that test goes with it, so the step learns as in a first rollout, and writes memos.
func (c composition) losesMemoOfGuard(o outage) bool {
	testsResource := func(guard read) bool { return c.disturbs(o, guard) && c.originOf(guard.from).isPart() }
	return slices.ContainsFunc(c.parts, func(p part) bool { return o.deletes(source(p.name)) && slices.ContainsFunc(p.guards, testsResource) })
}
