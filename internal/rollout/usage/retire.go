package usage

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
)

// A fate is what becomes of a spare Usage: one that is observed, but that the plan doesn't call for.
type fate uint8

const (
	drop fate = iota
	keep
	// keepWithoutReplay makes it safe to drop next time.
	keepWithoutReplay
	// release lets its of go next time. Crossplane prunes in random order and gives
	// up at the first refusal, for up to 30 s, with nothing applied meanwhile.
	release
)

// retire keeps those of the spare Usages and barriers that can't go yet.
func (c *composer) retire() {
	spare := map[string]link{}
	for name, l := range c.links {
		if c.objects[name] == nil && !c.isFromEarlierStep(name) && !l.isReleased() {
			spare[name] = l
		}
	}
	contradicts := c.contradictions(spare)
	ends := map[string]bool{}
	for name, l := range spare {
		of, _ := c.end(l.of.name)
		switch c.fateOf(l, of, contradicts[l.edge()]) {
		case drop:
			// A barrier goes after its Usages, so that its deletion isn't refused.
			if isBarrier(l.of.name) {
				ends[l.of.name] = true
			}
			continue
		case keep:
			l.replay = l.replay && !of.refused
		case keepWithoutReplay:
			l.replay = false
		case release:
			l, c.removing = l.released(), true
		}
		c.objects[name], ends[l.of.name] = l.object(), true
		if isBarrier(l.by.name) && !l.isReleased() {
			ends[l.by.name] = true
		}
	}
	for name := range ends {
		c.keepEnd(name)
	}
}

// keepEnd adds a live end to the response, unless that holds it already.
func (c *composer) keepEnd(name string) {
	switch obj := c.observed(name); {
	case !obj.Exists(), c.objects[name] != nil:
	case isBarrier(name):
		c.objects[name] = barrierObject(obj.Get("metadata", "annotations", afterKey).Str(), c.namespace)
	case !c.Wanted(name):
		c.objects[name] = applied.Extract(obj)
	}
}

// isFromEarlierStep reports whether an earlier step holds the Usage.
func (c *composer) isFromEarlierStep(name string) bool {
	return c.Request.GetDesired().GetResources()[name] != nil
}

func (c *composer) fateOf(l link, of end, contradicts bool) fate {
	// A deletion that is refused in this very moment and then replayed would have
	// succeeded a moment later, so only an earlier refusal delays these.
	atOnce := drop
	switch {
	case of.ref.name == "":
		return drop
	case !c.stays(of.name) && c.canWaitForRelease(l, of):
		return release
	case !c.stays(of.name):
		// Crossplane can't delete a resource while a Usage of it is kept.
		return drop
	case isBarrier(of.name) && c.objects[of.name] == nil && c.seesBothEnds(l):
		atOnce = release
	case l.replay && of.refused:
		atOnce = keepWithoutReplay
	}
	switch {
	case of.pruned && !c.kept[of.name], contradicts:
		return atOnce
	case c.kept[of.name], !of.ended && c.seesBothEnds(l) && c.firstToGo(l) != "":
		return keep
	case !c.stays(l.by.name):
		return atOnce
	case c.pending, c.isOrderUnknown && !of.ended:
		// It may be all that keeps the order until its replacement is in force.
		return keep
	case l.replay && !isBarrier(of.name):
		// There is no hurry, so replay is seen to be off before the Usage goes.
		return keepWithoutReplay
	}
	return atOnce
}

// canWaitForRelease reports whether a Usage's unwanted of may stay for the reconcile that it takes to release the Usage.
func (c *composer) canWaitForRelease(l link, of end) bool {
	if of.pruned {
		return true
	}
	return c.seesBothEnds(l) && c.canStay(of)
}

// stays reports whether the response holds an end. A barrier is ours to keep.
func (c *composer) stays(name string) bool { return isBarrier(name) || c.kept[name] || c.Wanted(name) }

// contradictions returns the spare Usages that may close a cycle with those in the
// response. Nothing on such a cycle could ever be deleted.
func (c *composer) contradictions(spare map[string]link) map[edge]bool {
	if len(spare) == 0 {
		return nil
	}
	edges := slices.Clone(c.planned)
	for name, l := range c.links {
		if _, isSpare := spare[name]; isSpare || c.isFromEarlierStep(name) {
			edges = append(edges, l.edge())
		}
	}
	found := map[edge]bool{}
	for _, e := range peel(peel(edges, 0), 1) {
		found[e] = true
	}
	return found
}

// An edge is the resource names of a Usage's of and by.
type edge [2]string

func (l link) edge() edge { return edge{l.of.name, l.by.name} }

// peel takes away, again and again, the edges whose end on that side no other edge
// leads to. What is left of a graph after both sides are peeled lies on or between cycles.
func peel(edges []edge, side int) []edge {
	inbound, outbound := map[string]int{}, map[string][]string{}
	for _, e := range edges {
		inbound[e[1-side]]++
		outbound[e[side]] = append(outbound[e[side]], e[1-side])
	}
	var free []string
	for name := range outbound {
		if inbound[name] == 0 {
			free = append(free, name)
		}
	}
	for i := 0; i < len(free); i++ {
		for _, next := range outbound[free[i]] {
			inbound[next]--
			if inbound[next] == 0 {
				free = append(free, next)
			}
		}
	}
	return slices.DeleteFunc(edges, func(e edge) bool { return inbound[e[side]] == 0 })
}

func (c *composer) withdrawn(blocked []Wait) []string {
	var names []string
	for name, desired := range c.Request.GetDesired().GetResources() {
		if !isUsage(name) || c.objects[name] != nil {
			continue
		}
		if l := readLink(object.Of(desired.GetResource())); !c.stays(l.of.name) && !l.isReleased() {
			names = append(names, name)
		}
	}
	for _, w := range blocked {
		names = append(names, w.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
