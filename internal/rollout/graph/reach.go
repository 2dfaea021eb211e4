package graph

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// mostReached bounds the memory of a Reach.
const mostReached = 64

// A Reach says which nodes wait for which, directly or not: by the order, or for a value.
type Reach struct {
	graph   *Graph
	awaits  func(*Node) []string
	reached map[*Node]map[*Node]bool
}

// Reach returns a Reach over the graph's edges, and over more that awaits gives: it names the
// resources that a node waits for besides its predecessors.
func (g *Graph) Reach(awaits func(*Node) []string) *Reach { return &Reach{graph: g, awaits: awaits} }

// WaitsFor reports whether the resource of that name is n, or waits for it.
func (r *Reach) WaitsFor(name string, n *Node) bool {
	start := r.graph.Resource(name)
	if start == nil {
		return false
	}
	if r.reached[start] == nil {
		if r.reached == nil || len(r.reached) > mostReached {
			r.reached = map[*Node]map[*Node]bool{}
		}
		r.reached[start] = r.from(start)
	}
	return r.reached[start][n]
}

func (r *Reach) from(start *Node) map[*Node]bool {
	reached := map[*Node]bool{start: true}
	for pending := []*Node{start}; len(pending) > 0; {
		limit.Must(r.graph.budget.Tick())
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		next := slices.Clone(n.direct)
		for _, name := range r.awaits(n) {
			next = append(next, r.graph.Resource(name))
		}
		for _, n := range next {
			if n != nil && !reached[n] {
				reached[n] = true
				pending = append(pending, n)
			}
		}
	}
	return reached
}

// Matches reports whether a name fits one of some names and patterns.
func (g *Graph) Matches(entries []string, name string) bool {
	return slices.ContainsFunc(entries, func(entry string) bool { return Match(entry, name, g.budget) })
}

// Work counts steps of a caller's work on the graph, and aborts a call that is out of time.
func (g *Graph) Work(steps int) { limit.Must(g.budget.Work(steps)) }
