package graph

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// edgeSize is charged for an edge. It stands for the time of the passes over it too.
const edgeSize = 64

// A matcher gives all users of a pattern one shared node.
type matcher struct {
	graph           *Graph
	names           nameIndex
	shared, private map[string]*Node
}

func newMatcher(g *Graph, nodes []*Node, kinds ...Kind) *matcher {
	m := &matcher{graph: g, shared: map[string]*Node{}, private: map[string]*Node{}}
	for _, n := range nodes {
		if slices.Contains(kinds, n.Kind) {
			m.names.nodes = append(m.names.nodes, n)
		}
	}
	return m
}

// nodeFor returns the node that user waits for. A pattern doesn't match its own
// user. Two users that it matches wait for each other, which the shared node shows.
func (m *matcher) nodeFor(pattern string, user *Node) *Node {
	if user.InWave() && user.Kind != Block && m.private[pattern] == nil && Match(pattern, user.Name, m.graph.budget) {
		m.private[pattern] = m.newNode(pattern, user)
		return m.private[pattern]
	}
	if m.private[pattern] != nil && m.private[pattern].linkedFrom == user {
		return m.private[pattern]
	}
	if m.shared[pattern] == nil {
		m.shared[pattern] = m.newNode(pattern, nil)
	}
	return m.shared[pattern]
}

func (m *matcher) newNode(pattern string, except *Node) *Node {
	n := &Node{Kind: Pattern, Name: pattern}
	for _, c := range m.names.candidates(pattern) {
		if c != except && Match(pattern, c.Name, m.graph.budget) {
			n.direct = append(n.direct, c)
		}
	}
	limit.Must(m.graph.budget.Charge(edgeSize * int64(len(n.direct))))
	if len(n.direct) > 0 && n.direct[0].Kind != Dropped {
		n.declared = len(n.direct)
	}
	return m.graph.add(n)
}
