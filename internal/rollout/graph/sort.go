package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// longestCycle is how many steps of a cycle a message spells out.
const longestCycle = 20

// A CycleError says that nodes wait for each other.
type CycleError struct {
	// Nodes each come directly after the next, and the last after the first,
	// which is a member of a wave.
	Nodes []*Node
}

func (e *CycleError) Error() string {
	var steps []string
	from := e.Nodes[0]
	for i, via := range e.Nodes {
		if to := e.Nodes[(i+1)%len(e.Nodes)]; to.InWave() {
			steps = append(steps, describeStep(from, via, to))
			from = to
		}
	}
	return "the order has a cycle: " + strings.Join(message.Cut(steps, longestCycle), ", ")
}

func describeStep(from, via, to *Node) string {
	switch via.Kind {
	case Barrier:
		return fmt.Sprintf("%s (wave %d) comes after %s (wave %d)", from.Name, from.Wave, to.Name, to.Wave)
	case Pattern:
		return fmt.Sprintf("%s depends on %s through %q", from.Name, to.Name, via.Name)
	default:
		return from.Name + " depends on " + to.Name
	}
}

// A visit is how far the sort has come with one node.
type visit struct {
	// edge is the place in direct of the edge being followed.
	edge           int
	onPath, sorted bool
}

// A sorter is a depth-first search with a stack of its own, as chains can be long.
type sorter struct {
	graph  *Graph
	visits []visit
	path   []*Node
}

// sort puts the nodes in order, and takes out the edges that must give way.
func (g *Graph) sort() error {
	g.sorted = make([]*Node, 0, len(g.nodes))
	s := sorter{graph: g, visits: make([]visit, len(g.nodes))}
	for _, n := range g.nodes {
		if !s.visits[n.id].sorted {
			s.push(n)
		}
		for len(s.path) > 0 {
			if err := s.step(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *sorter) push(n *Node) {
	s.visits[n.id].onPath = true
	s.path = append(s.path, n)
}

func (s *sorter) step() error {
	n := s.path[len(s.path)-1]
	v := &s.visits[n.id]
	for ; v.edge < len(n.direct); v.edge++ {
		switch next := n.direct[v.edge]; {
		case s.visits[next.id].onPath:
			return s.breakCycle(next)
		case !s.visits[next.id].sorted:
			s.push(next)
			return nil
		}
	}
	v.onPath, v.sorted = false, true
	s.path = s.path[:len(s.path)-1]
	n.index = len(s.graph.sorted)
	s.graph.sorted = append(s.graph.sorted, n)
	return nil
}

// breakCycle takes an edge out of the path from start, and goes back to the node that had it.
func (s *sorter) breakCycle(start *Node) error {
	limit.Must(s.graph.budget.Work(len(s.path)))
	cycle := s.path[slices.Index(s.path, start):]
	n := s.givesWay(cycle)
	if n == nil {
		first := slices.IndexFunc(cycle, (*Node).InWave)
		return &CycleError{Nodes: slices.Concat(cycle[first:], cycle[:first])}
	}
	edge := s.visits[n.id].edge
	if n.InWave() && n.direct[edge].Kind != Barrier {
		s.graph.refused = append(s.graph.refused, Edge{Node: n, Predecessor: n.direct[edge]})
	}
	n.direct = slices.Delete(n.direct, edge, edge+1)
	i := slices.Index(s.path, n)
	for _, left := range s.path[i+1:] {
		s.visits[left.id].onPath = false
	}
	s.path = s.path[:i+1]
	return nil
}

// givesWay returns the last node of a cycle whose edge wasn't declared, or nil. It prefers
// one that has its values, since one that lacks them would go on waiting without its edge.
func (s *sorter) givesWay(cycle []*Node) *Node {
	var lacking *Node
	for _, n := range slices.Backward(cycle) {
		switch edge := s.visits[n.id].edge; {
		case edge < n.declared:
		case slices.Contains(n.Lacks, n.direct[edge].Name):
			lacking = cmp.Or(lacking, n)
		default:
			return n
		}
	}
	return lacking
}
