package usage

import (
	"cmp"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// findNewcomers notes the resources that are about to be created under a fixed name.
func (c *composer) findNewcomers() {
	c.newcomers, c.taken = map[string]ref{}, map[ref]bool{}
	for _, n := range c.Graph.Nodes() {
		if n.Kind != graph.Resource || c.observed(n.Name).Exists() || !c.Wanted(n.Name) {
			continue
		}
		if r := c.wantedRef(n.Name); r.name != "" && !c.HasVolatileName(n.Name) {
			c.newcomers[n.Name], c.taken[r.inAnyVersion()] = r, true
		}
	}
}

func (c *composer) wantedRef(name string) ref {
	r := refOf(object.Of(c.Object(name)))
	r.namespace = cmp.Or(c.namespace, r.namespace)
	return r
}

// canStay reports whether a resource that isn't wanted may stay in the response.
// It can't if that would bring it back, or if a new resource takes over its object.
func (c *composer) canStay(e end) bool { return !e.deleting && !c.taken[e.ref.inAnyVersion()] }

// blockedByLeftovers returns the new resources whose fixed name is the by of another
// XR's Usage. A deleted Usage waits until no object of that name exists. Were this XR
// to take the name first, the Usage and all that it keeps would stay for ever.
func (c *composer) blockedByLeftovers() []Wait {
	var waits []Wait
	for name, by := range c.newcomers {
		if c.Thawed(name) {
			continue
		}
		leftover := c.findLeftover(name, by, "Usage")
		if by.namespace == "" {
			leftover = cmp.Or(c.findLeftover(name, by, "ClusterUsage"), leftover)
		}
		if leftover != "" {
			waits = append(waits, Wait{Name: name, For: leftover})
		}
	}
	slices.SortFunc(waits, byName)
	return waits
}

// findLeftover asks for the Usages of a kind by an object, and describes one that
// isn't the XR's own. Crossplane calls again with the answer before it acts.
func (c *composer) findLeftover(name string, by ref, kind string) string {
	requirement, selector := leftoverRequirement(name, kind), selectorOf(ref{apiVersion: usageAPIVersion, kind: kind, namespace: by.namespace})
	selector.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: map[string]string{byLabel: labelFor(by)}}}
	c.require(requirement, selector)
	for _, item := range c.Answers[requirement].GetItems() {
		obj := object.Of(item.GetResource())
		if l := readLink(obj); !c.controls(obj) && c.observed(l.name()).Get("metadata", "name").Str() != refOf(obj).name {
			return kind + " " + refOf(obj).name + ", which keeps " + l.of.ref.kind + " " + l.of.ref.name
		}
	}
	return ""
}
