package graph

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// plainGraph answers by the definitions, with no barriers, shared nodes or shortcuts.
type plainGraph struct {
	nodes []*Node
	known map[*Node]map[*Node]bool
}

func (g plainGraph) predecessors(n *Node) map[*Node]bool {
	if found, ok := g.known[n]; ok {
		return found
	}
	found := map[*Node]bool{}
	for _, other := range g.nodes {
		if other.Wave < n.Wave && !other.NonBlocking {
			found[other] = true
		}
		if other != n && slices.ContainsFunc(n.DependsOn, func(entry string) bool { return Match(entry, other.Name, limit.NewBudget(context.Background())) }) {
			found[other] = true
			for further := range g.predecessors(other) {
				found[further] = true
			}
		}
	}
	g.known[n] = found
	return found
}

// randomNodes depend only on nodes made before them, and are then shuffled.
func randomNodes(r *rand.Rand, count int) []*Node {
	nodes, wave, group := make([]*Node, count), int64(-2), 0
	for i := range nodes {
		wave, group = wave+int64(r.IntN(8)/7*3), group+r.IntN(2)
		n := &Node{Name: fmt.Sprintf("%d/n%d/%d.", group, i, group), Wave: wave, NonBlocking: r.IntN(3) == 0}
		for range min(i, r.IntN(3)*r.IntN(7)) {
			n.DependsOn = append(n.DependsOn, nodes[r.IntN(i)].Name)
		}
		if group > 0 && r.IntN(4) == 0 {
			n.DependsOn = append(n.DependsOn, fmt.Sprintf([]string{"%d/*", "*/%d.", "*/%d[.]"}[r.IntN(3)], r.IntN(group)))
		}
		nodes[i] = n
	}
	r.Shuffle(count, func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	return nodes
}

func TestGraphAgreesWithTheDefinitions(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 0))
		nodes := randomNodes(r, 1+r.IntN(3*groupSize))
		g, err := New(nodes, limit.NewBudget(context.Background()))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		states := make([]State, len(g.Nodes()))
		for _, n := range nodes {
			states[n.ID()].Done = r.IntN(len(nodes)) > 1
		}
		standings := g.Settle(states, time.Time{}, time.Time{})
		plain := plainGraph{nodes: nodes, known: map[*Node]map[*Node]bool{}}
		for _, n := range nodes {
			want, due := plain.predecessors(n), true
			for _, other := range nodes {
				due = due && (!want[other] || states[other.ID()].Done)
				if got := g.Precedes(other.Name, n); got != want[other] {
					t.Fatalf("seed %d: %s precedes %s: got %t", seed, other.Name, n.Name, got)
				}
			}
			if got := standings[n.ID()].Due; got != due || n.HasPredecessors() != (len(want) > 0) {
				t.Fatalf("seed %d: %s: due %t, has predecessors %t; want %t, and %d", seed, n.Name, got, n.HasPredecessors(), due, len(want))
			}
		}
	}
}

func TestInferenceLeavesNoCycle(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		nodes := randomNodes(r, 2+r.IntN(20))
		for _, n := range nodes {
			n.Needs = []string{nodes[r.IntN(len(nodes))].Name}
		}
		g, err := New(nodes, limit.NewBudget(context.Background()))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for i, n := range g.Sorted() {
			for _, d := range n.Direct() {
				if !slices.Contains(g.Sorted()[:i], d) {
					t.Fatalf("seed %d: %s is sorted before its predecessor %s", seed, n.Name, d.Name)
				}
			}
		}
		for _, n := range nodes {
			needed := g.Resource(n.Needs[0])
			kept, refused := slices.Contains(n.Direct(), needed), slices.Contains(g.Refused(), Edge{Node: n, Predecessor: needed})
			if needed != n && kept == refused {
				t.Fatalf("seed %d: the edge from %s to %s is kept: %t, and refused: %t", seed, n.Name, needed.Name, kept, refused)
			}
		}
	}
}

func TestCycles(t *testing.T) {
	node := func(name string, wave int64, dependsOn ...string) *Node {
		return &Node{Name: name, Wave: wave, DependsOn: dependsOn}
	}
	for name, tc := range map[string]struct {
		nodes []*Node
		want  string
	}{
		"by name": {
			[]*Node{node("x", 0, "a"), node("a", 0, "b"), node("b", 0, "a")},
			"a depends on b, b depends on a",
		},
		"through waves": {
			[]*Node{node("a", 1, "c"), node("b", 2), node("c", 3)},
			"a depends on c, c (wave 3) comes after b (wave 2), b (wave 2) comes after a (wave 1)",
		},
		"through a pattern": {
			[]*Node{node("a-1", 0, "a-*"), node("a-2", 0, "a-*")},
			`a-1 depends on a-2 through "a-*", a-2 depends on a-1 through "a-*"`,
		},
	} {
		_, err := New(tc.nodes, limit.NewBudget(context.Background()))
		if diff := cmp.Diff("the order has a cycle: "+tc.want, fmt.Sprint(err)); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}

func TestALongCycleIsCut(t *testing.T) {
	const count = 100_000
	nodes := make([]*Node, count)
	for i := range nodes {
		nodes[i] = &Node{Name: fmt.Sprint(i), DependsOn: []string{fmt.Sprint((i + 1) % count)}}
	}
	_, err := New(nodes, limit.NewBudget(context.Background()))
	var cycle *CycleError
	if !errors.As(err, &cycle) || len(cycle.Nodes) != count || !strings.HasSuffix(err.Error(), "19 depends on 20, and 99980 more") {
		t.Errorf("want the whole cycle, and a short message; got %.500v", err)
	}
}

func TestEdgesAreLinear(t *testing.T) {
	const count = 1000
	var nodes []*Node
	for i := range count {
		nodes = append(nodes, &Node{Name: fmt.Sprint("a", i)}, &Node{Name: fmt.Sprint("b", i), Wave: 1, DependsOn: []string{"a*"}})
	}
	g, err := New(nodes, limit.NewBudget(context.Background()))
	if err != nil {
		t.Fatal(err)
	}
	edges := 0
	for _, n := range g.Nodes() {
		edges += len(n.Direct())
	}
	if want := 5*count + 1; edges != want {
		t.Errorf("want %d edges, got %d", want, edges)
	}
}
