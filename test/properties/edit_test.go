package properties

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// An edit of the spec or the template, with no outage, ends in the same resources
// as on function-go-templating, and deletes none that it ends with.
var editEndsAsOnThePeer = property{
	generate: func(g *generator) scenario {
		s := scenario{composition: g.composition(), slow: g.oneIn(2), editedSpec: firstSpec}
		s.edited = s.composition.clone()
		for range 1 + g.IntN(3) {
			pick(g, edits)(g, &s)
		}
		return s
	},
	play: playEdit,
}

func TestAnEditEndsAsOnThePeer(t *testing.T) { editEndsAsOnThePeer.check(t) }

func TestAnEditThatIsFollowedDoesDelete(t *testing.T) {
	editEndsAsOnThePeer.checkFails(t, "which it ends with", func(s *scenario) { s.follows = true })
}

var edits = []func(*generator, *scenario){
	func(_ *generator, s *scenario) { s.editedSpec.Size, s.editedSpec.Extras = "size-2", false },
	func(_ *generator, s *scenario) { s.editedSpec.Users = []string{"bob", "cy"} },
	func(_ *generator, s *scenario) { s.editedSpec.Site = "south" },
	// Something is taken out.
	func(g *generator, s *scenario) {
		if names := s.edited.names(); len(s.edited.parts) > 1 {
			s.edited = s.edited.without(pick(g, names))
		}
	},
	// Something is new.
	func(g *generator, s *scenario) {
		s.composition = s.composition.without(pick(g, s.edited.names()))
	},
	// A resource is new, and so is all that reads it.
	func(g *generator, s *scenario) {
		added := pick(g, s.edited.parts).name
		for _, r := range s.edited.reads() {
			if s.edited.originOf(r.from) == source(added) {
				s.composition = s.composition.without(r.key)
			}
		}
		s.composition = s.composition.without(added)
	},
	// A guard is written in another way, or reads something else.
	func(g *generator, s *scenario) {
		i := g.IntN(len(s.edited.parts))
		p := &s.edited.parts[i]
		p.guards = p.guards[min(1, len(p.guards)):]
		p.guards = append(p.guards, g.guard(s.edited, i))
	},
	// So is a field.
	func(g *generator, s *scenario) {
		i := g.IntN(len(s.edited.parts))
		if fields := s.edited.parts[i].fields; len(fields) > 0 {
			next := g.field(s.edited, i)
			fields[0].form, fields[0].from = next.form, next.from
		}
	},
	// A document moves into a helper, or out of one.
	func(g *generator, s *scenario) {
		s.edited.parts[g.IntN(len(s.edited.parts))].printer = pick(g, []printer{inline, byInclude, byTpl})
	},
	// A step gets waves, or loses them.
	func(g *generator, s *scenario) {
		step := g.IntN(len(s.edited.usesWaves))
		s.edited.usesWaves[step] = !s.edited.usesWaves[step]
	},
}

// onThePeer returns the resources that a composition ends in with neither waves nor protection.
func onThePeer(t testing.TB, c composition, spec xrSpec) map[string]string {
	t.Helper()
	c = c.clone()
	clear(c.usesWaves)
	peer := rollOut(t, scenario{composition: c, follows: true}, &strings.Builder{})
	peer.install(c, spec)
	peer.settle()
	return peer.specs()
}

func playEdit(t testing.TB, s scenario, log *strings.Builder) error {
	t.Helper()
	c := rollOut(t, s, log)
	before := c.specs()
	if diff := cmp.Diff(onThePeer(t, s.composition, firstSpec), before); diff != "" {
		return fmt.Errorf("the first rollout ends otherwise, -peer +ours:\n%s", diff)
	}

	c.note("\nThe edit:")
	c.install(s.edited, s.editedSpec)
	c.converge(s.slow)
	want := onThePeer(t, s.edited, s.editedSpec)
	if s.newlyReadsWhatIsGone(before, want) || s.readsStatusOfUnknownOrigin() {
		c.thawAll()
	}
	for name := range want {
		if before[name] != "" && slices.Contains(c.deeds, "-"+name) {
			return fmt.Errorf("the edit deletes %s, which it ends with", name)
		}
	}
	if diff := cmp.Diff(want, c.specs()); diff != "" {
		return fmt.Errorf("the edit ends otherwise, -peer +ours:\n%s", diff)
	}
	if complaints := c.complaints(); len(complaints) > 0 {
		return fmt.Errorf("the edit has arrived, and yet: %s", complaints)
	}
	return nil
}

// newlyReadsWhatIsGone reports whether the edit begins to read a resource, or a field of the XR's status,
// that it drops or that no template has. Nothing says whose that is, so it can't be told from
// another function's that is lost, or yet to come.
func (s scenario) newlyReadsWhatIsGone(before, after map[string]string) bool {
	return slices.ContainsFunc(s.edited.reads(), func(r read) bool {
		origin := s.edited.originOf(r.from)
		isDropped := before[string(origin)] != "" && after[string(origin)] == ""
		i := s.edited.indexOf(origin)
		isNowhere := origin.isRelay() || origin.isPart() && (i < 0 || s.edited.parts[i].isNamedByGuard())
		// A bare read gets a guard, which reads more.
		isNew := !slices.Contains(s.composition.reads(), r) || origin.isRelay() && r.is(bare|strict) || s.isFieldOfNew(r, before, after)
		return (isDropped || isNowhere) && isNew
	})
}

// isFieldOfNew reports whether a read is a field of a resource that the edit creates.
func (s scenario) isFieldOfNew(r read, before, after map[string]string) bool {
	for resource := range after {
		name, _, _ := strings.Cut(resource, "-")
		if i := s.edited.indexOf(source(name)); i >= 0 && before[resource] == "" && slices.Contains(s.edited.parts[i].fields, r) {
			return true
		}
	}
	return false
}

// readsStatusOfUnknownOrigin reports whether a step reads a field of the XR's status that a later one
// writes, or wrote. When that goes missing, the step can't know whether an edit or an outage is why.
func (s scenario) readsStatusOfUnknownOrigin() bool {
	return len(s.composition.readsOfLaterStatus())+len(s.edited.readsOfLaterStatus()) > 0
}
