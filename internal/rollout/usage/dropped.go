package usage

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// keepDropped keeps each dropped resource until the dropped ones after it are
// really gone. Crossplane stops showing a resource once it has asked for its
// deletion. So the Usages stay too: they remember the order, and the object to ask for.
//
// With a < b < c all dropped, c goes at once. The Usage of b by c stays, with a and b,
// until a requirement no longer finds c. Then b goes, and a waits for it likewise.
func (c *composer) keepDropped() []Wait {
	c.kept, c.usersOf, c.awaited = map[string]bool{}, map[string][]link{}, map[string]string{}
	for _, l := range c.links {
		if !c.seesBothEnds(l) || l.isReleased() || !c.observed(l.of.name).Exists() {
			continue
		}
		c.usersOf[l.of.name] = append(c.usersOf[l.of.name], l)
		if c.isOutOfSight(l) {
			c.require(goneRequirement(l.by.name), selectorOf(l.by.ref))
		}
	}
	var waits []Wait
	for name := range c.usersOf {
		// One that is being replaced has a node of another kind, and keeps its users.
		if !c.isDropped(name) || c.Wanted(name) || c.Thawed(name) {
			continue
		}
		if e, _ := c.end(name); !c.canStay(e) {
			continue
		}
		if user := c.awaitedBy(name); user != "" {
			waits = append(waits, Wait{Name: name, For: user})
			c.kept[name] = true
		}
	}
	for name := range c.kept {
		c.keepEnd(name)
		c.removing = true
	}
	slices.SortFunc(waits, byName)
	return waits
}

// seesBothEnds reports whether the step would see both ends of the Usage if they
// were rendered. What a later step renders looks dropped to it.
func (c *composer) seesBothEnds(l link) bool { return c.Graph != nil && l.step <= c.Step }

func (c *composer) isDropped(name string) bool {
	n := c.Graph.Resource(name)
	return n != nil && n.Kind == graph.Dropped
}

// isOutOfSight reports whether Crossplane no longer shows a Usage's by, whose deletion is yet to be waited for.
func (c *composer) isOutOfSight(l link) bool {
	by := l.by.name
	return !c.observed(by).Exists() && !isBarrier(by) && !c.Wanted(by) && !c.Thawed(l.of.name)
}

// awaitedBy returns a resource after the named one that is on its way out, or "".
func (c *composer) awaitedBy(name string) string {
	if _, known := c.awaited[name]; !known {
		// This also ends the walk on a cycle.
		c.awaited[name] = ""
		for _, l := range c.usersOf[name] {
			// The lowest name is given, so that the message stays the same.
			user := c.firstToGo(l)
			isLower := c.awaited[name] == "" || user < c.awaited[name]
			if user != "" && isLower {
				c.awaited[name] = user
			}
		}
	}
	return c.awaited[name]
}

// firstToGo returns a resource that is on its way out, and that the Usage's of
// must outlast: its by, or one after that. It is "" if there is none.
func (c *composer) firstToGo(l link) string {
	by := l.by.name
	switch {
	case c.isOutOfSight(l):
		if !c.mayStillExist(by) {
			return ""
		}
		c.removing = true
		return by
	case !c.observed(by).Exists():
		return ""
	case isBarrier(by):
	case !c.Wanted(by), c.isDropped(by):
		return by
	}
	return c.awaitedBy(by)
}

// mayStillExist reports whether a resource that Crossplane no longer shows may still exist.
func (c *composer) mayStillExist(name string) bool {
	answer, answered := c.Answers[goneRequirement(name)]
	// Another resource, or another XR, may have taken the object's name since.
	return !answered || slices.ContainsFunc(answer.GetItems(), func(r *fnv1.Resource) bool {
		obj := object.Of(r.GetResource())
		return c.controls(obj) && c.nameOf(refOf(obj)) == ""
	})
}

// controls reports whether the XR is the object's controller.
func (c *composer) controls(obj object.View) bool {
	for owner := range obj.Get("metadata", "ownerReferences").Items() {
		if owner.Get("controller").Bool() {
			return owner.Get("uid").Str() == c.uid
		}
	}
	return false
}
