// Package graph orders a rollout. Waves, depends-on, inference and gates are all
// edges of one graph, and the graph says whose turn it is.
//
// New builds the graph from what the nodes declare. Settle then says, for given
// states of the nodes, which are due and done.
package graph

// A Kind is what a node stands for.
type Kind uint8

// The kinds of node. The caller gives those up to Dropped, and New adds the rest.
const (
	// Resource is a composed resource in a wave.
	Resource Kind = iota
	// Gate is a step that composes nothing.
	Gate
	// Block stands for documents whose names aren't known yet. It is never done.
	Block
	// Outside is a resource that another step renders, and that joins no wave.
	// Only what names it waits for it.
	Outside
	// Dropped is a live resource that is no longer rendered. It blocks nothing.
	Dropped
	// Missing is a name that is depended on, and that nothing renders. It is never done.
	Missing
	// Barrier is the end of a wave. It comes after the wave's blocking members
	// and the barrier before it, and the next wave's members come after it.
	Barrier
	// Pattern comes after all that a pattern in depends-on matches. Its Name is the pattern.
	Pattern
)

// A Node is one vertex of the graph.
type Node struct {
	Name string
	Kind Kind
	Wave int64
	// Last puts the node after every wave, in place of Wave.
	Last bool
	// NonBlocking says that higher waves don't wait for the node.
	NonBlocking bool
	// DependsOn holds names and patterns.
	DependsOn []string
	// Needs names the resources to infer edges to. Lacks names those without whose values it can't be printed at all.
	Needs, Lacks []string

	// direct[:declared] are the edges that the author wrote. The rest give way to break a cycle.
	direct   []*Node
	declared int
	// linkedFrom is the node that last got an edge to this one.
	linkedFrom *Node
	// id is the node's place in Graph.Nodes, and index its place in Graph.Sorted.
	id, index int
	// rank is the place of the node's wave among the waves. The blocking members
	// of the first level waves are all predecessors.
	rank, level     int
	hasPredecessors bool
	// dependedOn says that some edge other than a barrier's leads to the node.
	dependedOn bool
}

// InWave reports whether the node is part of a wave.
func (n *Node) InWave() bool { return n.Kind <= Block }

// ID returns the node's place in Graph.Nodes.
func (n *Node) ID() int { return n.id }

// Direct returns the nodes that n comes directly after: the barrier of the wave
// before its own, then what it depends on or needs. The caller must not change it.
func (n *Node) Direct() []*Node { return n.direct }

// Inferred returns the part of Direct that comes from Needs alone.
func (n *Node) Inferred() []*Node {
	if !n.InWave() {
		return nil
	}
	inferred := n.direct[n.declared:]
	if len(inferred) > 0 && inferred[0].Kind == Barrier {
		return inferred[1:]
	}
	return inferred
}

// HasPredecessors reports whether anything comes before the node.
func (n *Node) HasPredecessors() bool { return n.hasPredecessors }

// blocks reports whether higher waves wait for the node.
func (n *Node) blocks() bool { return n.InWave() && !n.Last && !n.NonBlocking }

// inherits reports whether the predecessors of d, which n comes directly after,
// are n's too. A wave waits for lower waves, but not for what they depend on.
func (n *Node) inherits(d *Node) bool { return n.Kind != Barrier || d.Kind == Barrier }
