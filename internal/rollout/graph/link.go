package graph

import "github.com/syncwaves/function-sync-waves/internal/limit"

// missingSize is charged for a name that nothing renders: a node, a wait and a Warning.
const missingSize = 1536

// A linker turns what nodes declare into edges.
type linker struct {
	graph *Graph
	given []*Node

	rendered, dropped *matcher
}

func (l *linker) link(n *Node) {
	if n.Kind == Outside {
		return
	}
	barrier := l.graph.barrierBefore(n.rank)
	// Last is a guess, so it must not make a cycle of a depends-on that names the node.
	if !n.Last {
		n.direct = barrier
	}
	for _, entry := range n.DependsOn {
		l.linkRendered(n, entry)
	}
	n.declared = len(n.direct)
	if n.Last {
		n.direct = append(n.direct, barrier...)
	}
	if n.Kind == Dropped {
		l.linkDropped(n)
	}
	for _, name := range n.Needs {
		l.infer(n, name)
	}
}

func (l *linker) linkRendered(n *Node, entry string) {
	resource, gates := l.graph.resources[entry], l.graph.gates[entry]
	for _, gate := range gates {
		l.connect(n, gate)
	}
	switch {
	case resource != nil && resource.Kind != Dropped:
		l.connect(n, resource)
	case len(gates) > 0:
	case isPattern(entry):
		if l.rendered == nil {
			l.rendered = newMatcher(l.graph, l.given, Resource, Gate, Outside)
		}
		l.connect(n, l.rendered.nodeFor(entry, n))
	case n.Kind != Dropped:
		l.connect(n, l.missing(entry))
	}
}

// linkDropped lets a dropped resource wait for the predecessors of the dropped
// resources that it depends on. Old annotations never make a cycle.
func (l *linker) linkDropped(n *Node) {
	for _, entry := range n.DependsOn {
		if other := l.graph.resources[entry]; other != nil && other.Kind == Dropped {
			l.connect(n, other)
		} else if isPattern(entry) {
			if l.dropped == nil {
				l.dropped = newMatcher(l.graph, l.given, Dropped)
			}
			l.connect(n, l.dropped.nodeFor(entry, n))
		}
	}
}

func (l *linker) infer(n *Node, name string) {
	needed := l.graph.resources[name]
	switch {
	case needed == n:
	case needed == nil || needed.Kind == Dropped:
		l.connect(n, l.missing(name))
	case needed.InWave() && !needed.Last && n.blocks() && needed.rank > n.rank:
		// The sort would find this cycle too, but only by walking every wave between.
		l.graph.refused = append(l.graph.refused, Edge{Node: n, Predecessor: needed})
	default:
		l.connect(n, needed)
	}
}

// missing returns the node that stands for a name that nothing renders.
func (l *linker) missing(name string) *Node {
	n := l.graph.missing[name]
	if n == nil {
		if l.graph.missing == nil {
			l.graph.missing = map[string]*Node{}
		}
		limit.Must(l.graph.budget.Charge(missingSize))
		n = l.graph.add(&Node{Kind: Missing, Name: name})
		l.graph.missing[name] = n
	}
	return n
}

func (l *linker) connect(n, predecessor *Node) {
	limit.Must(l.graph.budget.Charge(edgeSize))
	if predecessor.linkedFrom != n {
		predecessor.linkedFrom = n
		n.direct = append(n.direct, predecessor)
	}
}
