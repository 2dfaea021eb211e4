package usage

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// manyUsers caps a count that doubles with each diamond of the graph.
const manyUsers = 1 << 20

// A vertex is a node of the graph, as deletion sees it. One that isn't live
// passes the order on, from what comes before it to what comes after.
type vertex struct {
	// node is nil for predecessors that several vertices share.
	node *graph.Node
	// subject says what a barrier here comes after. It is set only when it is needed.
	subject string
	// sorted says that the vertex has its place among the others.
	sorted bool
	// wanted says that the node is, or is about to be, an end of Usages.
	wanted bool
	// end is set for a live resource, and for a node with a live barrier.
	end *end
	// after are the direct predecessors, less those that others imply.
	after []*vertex
	// users counts the ends that come directly after the vertex.
	users int
	// ends are the vertices that the users need a Usage of. A barrier among them may not be live yet.
	ends []*vertex
	// These each mark the vertex as being in a set that is worked out for another one, which saves a map for each.
	// It is implied if a predecessor of that one comes after it, and covered if Usages can keep that predecessor.
	impliedFor, coveredFor, listedFor *vertex
}

// canBeUsed reports whether Usages can keep the vertex.
func (v *vertex) canBeUsed() bool { return v.end != nil && !v.end.ended }

func (v *vertex) name() string {
	if v.subject == "" {
		v.subject = subjectOf(v.node)
	}
	return v.subject
}

// plan composes a Usage for each end and the nearest ends before it. Those
// further back are kept by their own users in turn.
func (c *composer) plan() {
	sorted := c.vertices()
	for _, v := range slices.Backward(sorted) {
		for _, p := range v.after {
			p.users = min(p.users+v.demand(), manyUsers)
		}
	}
	for _, v := range sorted {
		if v.end == nil && v.users == 0 {
			continue
		}
		v.ends = v.nearestEnds()
		if v.end == nil {
			c.considerBarrier(v)
		}
		if v.end == nil {
			continue
		}
		for _, of := range v.ends {
			if of.end != nil {
				c.protect(*of.end, *v.end)
			}
		}
		if v.canBeUsed() {
			v.ends = []*vertex{v}
		}
	}
}

// vertices returns the graph's nodes, each after its predecessors.
func (c *composer) vertices() []*vertex {
	byID := make([]vertex, len(c.Graph.Nodes()))
	sorted := make([]*vertex, 0, len(byID))
	for _, n := range c.Graph.Sorted() {
		v := &byID[n.ID()]
		v.node = n
		c.identify(v)
		for _, p := range n.Direct() {
			v.after = append(v.after, &byID[p.ID()])
		}
		if n.Kind == graph.Barrier {
			v.reduce()
		}
		sorted = append(sorted, v)
	}
	share(sorted)
	return withShared(sorted)
}

// withShared puts the shared vertices in their places among the sorted ones.
func withShared(sorted []*vertex) []*vertex {
	all := make([]*vertex, 0, len(sorted))
	var add func(v *vertex)
	add = func(v *vertex) {
		v.sorted = true
		for _, p := range v.after {
			if !p.sorted {
				add(p)
			}
		}
		all = append(all, v)
	}
	for _, v := range sorted {
		add(v)
	}
	return all
}

func (c *composer) identify(v *vertex) {
	n := v.node
	isResource := n.Kind == graph.Resource || n.Kind == graph.Outside || n.Kind == graph.Dropped
	if !isResource || !c.Wanted(n.Name) {
		return
	}
	switch e, live := c.end(n.Name); {
	case n.Kind == graph.Dropped, n.Last:
		c.isOrderUnknown = c.isOrderUnknown || live
	case e.ref.isUsage():
		// The author's own Usage waits for its by, which may be waiting for it.
	case e.pruned:
		// An earlier step may want it only until its Usages are gone.
	case live:
		v.wanted, v.end = true, &e
	default:
		v.wanted = true
	}
}

// reduce drops the edges that a live predecessor stands for. Without it, each
// wave would use all the waves before it.
func (v *vertex) reduce() {
	for _, p := range v.after {
		if p.node.Kind == graph.Barrier {
			continue
		}
		for _, q := range p.after {
			q.impliedFor = v
			if p.canBeUsed() {
				q.coveredFor = v
			}
		}
	}
	v.after = slices.DeleteFunc(v.after, func(p *vertex) bool {
		addsNothing := !p.canBeUsed() && !slices.ContainsFunc(p.after, func(q *vertex) bool { return q.coveredFor != v })
		return p.impliedFor == v || addsNothing
	})
}

// demand is how many users the vertex gives its predecessors. A resource that
// is about to be created counts, so that its barrier is created along with it.
func (v *vertex) demand() int {
	switch {
	case v.canBeUsed():
		return 1
	case v.end != nil:
		return 1 + v.users
	case v.wanted:
		return max(1, v.users)
	}
	return v.users
}

func (v *vertex) nearestEnds() []*vertex {
	if len(v.after) == 1 {
		return v.after[0].ends
	}
	var ends []*vertex
	for _, p := range v.after {
		for _, e := range p.ends {
			if e.listedFor != v {
				e.listedFor = v
				ends = append(ends, e)
			}
		}
	}
	return ends
}

// considerBarrier puts a barrier at v if that takes fewer objects. One that
// exists stays for longer, so that a resource that comes and goes doesn't
// replace all the Usages each time.
func (c *composer) considerBarrier(v *vertex) {
	ends, users := len(v.ends), v.users
	if ends < 2 || users < 2 {
		return
	}
	subject := v.name()
	name := barrierName(subject)
	e, live := c.end(name)
	// A barrier takes a Usage for each end and for each user, and an object of its own.
	isWorthIt := live || ends+users+1 < ends*users
	// Two gates may share a name, but not a barrier.
	if subject == "" || c.objects[name] != nil || !isWorthIt {
		return
	}
	c.objects[name] = barrierObject(subject, c.namespace)
	if live {
		v.end = &e
		return
	}
	// Its Usages need the name that Crossplane will give it.
	v.ends, c.pending = []*vertex{v}, true
}
