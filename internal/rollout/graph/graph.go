package graph

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// A Graph is the order of one rollout. It isn't safe for concurrent use.
type Graph struct {
	budget        *limit.Budget
	nodes, sorted []*Node
	// resources holds the Resource, Outside and Dropped nodes.
	resources map[string]*Node
	missing   map[string]*Node
	gates     map[string][]*Node
	waves     []int64
	// barriers[i] ends waves[:i+1]. It is nil while none of them blocks.
	barriers []*Node
	refused  []Edge

	ancestors ancestry
	hasBlock  bool
}

// An Edge says that Node comes after Predecessor.
type Edge struct{ Node, Predecessor *Node }

// New returns the graph of nodes, which it keeps. No two resources may share a
// name. The error is a *CycleError. The graph aborts a call that passes its budget.
func New(nodes []*Node, b *limit.Budget) (*Graph, error) {
	g := &Graph{budget: b, nodes: slices.Clip(nodes), resources: make(map[string]*Node, len(nodes))}
	for i, n := range nodes {
		n.id = i
		g.register(n)
	}
	g.addBarriers()
	l := linker{graph: g, given: nodes}
	for _, n := range nodes {
		l.link(n)
	}
	if err := g.sort(); err != nil {
		return nil, err
	}
	g.measure()
	return g, nil
}

// Nodes returns the nodes given to New, in order, and then those that it added.
func (g *Graph) Nodes() []*Node { return g.nodes }

// Sorted returns all nodes, each after its predecessors.
func (g *Graph) Sorted() []*Node { return g.sorted }

// Resource returns the Resource, Outside or Dropped node of that name, or nil.
func (g *Graph) Resource(name string) *Node { return g.resources[name] }

// Waves returns the waves that have members, lowest first.
func (g *Graph) Waves() []int64 { return g.waves }

// Refused returns the inferred edges that would have closed a cycle.
func (g *Graph) Refused() []Edge { return g.refused }

func (g *Graph) register(n *Node) {
	switch n.Kind {
	case Block:
		g.hasBlock = true
	case Gate:
		if g.gates == nil {
			g.gates = map[string][]*Node{}
		}
		g.gates[n.Name] = append(g.gates[n.Name], n)
	default:
		g.resources[n.Name] = n
	}
	isSameAsLast := len(g.waves) > 0 && g.waves[len(g.waves)-1] == n.Wave
	if n.InWave() && !n.Last && !isSameAsLast {
		g.waves = append(g.waves, n.Wave)
	}
}

func (g *Graph) add(n *Node) *Node {
	n.id = len(g.nodes)
	g.nodes = append(g.nodes, n)
	return n
}

func (g *Graph) addBarriers() {
	slices.Sort(g.waves)
	g.waves = slices.Compact(g.waves)
	members := make([][]*Node, len(g.waves))
	for _, n := range g.nodes {
		n.rank = len(g.waves)
		if !n.Last {
			n.rank, _ = slices.BinarySearch(g.waves, n.Wave)
		}
		if n.blocks() {
			members[n.rank] = append(members[n.rank], n)
		}
	}
	g.barriers = make([]*Node, len(g.waves))
	var previous *Node
	for i, direct := range members {
		if len(direct) > 0 {
			if previous != nil {
				direct = append(direct, previous)
			}
			previous = g.add(&Node{Kind: Barrier, Wave: g.waves[i], direct: direct, declared: len(direct), level: i + 1})
		}
		g.barriers[i] = previous
	}
}

// barrierBefore returns, as a list of one or none, the barrier that a wave waits for.
func (g *Graph) barrierBefore(rank int) []*Node {
	if rank == 0 || g.barriers[rank-1] == nil {
		return nil
	}
	return g.barriers[rank-1 : rank : rank]
}

// measure works out what the edges imply for each node.
func (g *Graph) measure() {
	for _, n := range g.sorted {
		if n.Kind == Barrier {
			continue
		}
		n.hasPredecessors = n.Last && len(g.waves) > 0
		for _, d := range n.direct {
			d.dependedOn = true
			n.level = max(n.level, d.level)
			n.hasPredecessors = n.hasPredecessors || d.Kind != Pattern || d.hasPredecessors
		}
	}
}

// HasBlock reports whether some documents' names aren't known yet.
func (g *Graph) HasBlock() bool { return g.hasBlock }

// HasGate reports whether there is a gate.
func (g *Graph) HasGate() bool { return len(g.gates) > 0 }
