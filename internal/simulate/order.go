package simulate

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A drawing is an order that is being built.
type drawing struct {
	story.Order
	// nodes has the index of each, by whether it is a gate and by its name.
	nodes map[function.NodeID]int
	edges map[[2]int]int
}

// order returns the graph of c's last reconcile.
func (w *World) order(c *composite) *story.Order {
	d := &drawing{nodes: map[function.NodeID]int{}, edges: map[[2]int]int{}}
	for _, call := range c.run.Calls {
		for _, doc := range call.Documents {
			if doc.Name != "" && doc.Role == function.ResourceRole {
				d.node(function.NodeID{Name: doc.Name}).Detail = doc.Kind
			} else if doc.Name != "" && doc.Role == function.GateRole {
				d.node(function.NodeID{Gate: true, Name: doc.Name}).Detail = gateDetail(doc.Gate)
			}
		}
		d.addWaves(call.Nodes, call.Numbered)
	}
	for _, r := range c.resources {
		if function.IsProtection(r.name) {
			continue
		}
		n := d.node(function.NodeID{Name: r.name})
		n.Detail = r.Kind()
		if r.nested != nil {
			n.Nested = w.order(r.nested)
		}
	}
	for _, role := range []function.Role{function.ResourceRole, function.GateRole} {
		for doc := range c.run.NamedDocuments(role) {
			d.addFlows(doc, w.screen.Name)
		}
	}
	for i := range d.Nodes {
		d.Nodes[i].Name = w.screen.Name(d.Nodes[i].Name)
	}
	return &d.Order
}

// node returns the node of that key. The pointer is good until the next is added.
func (d *drawing) node(key function.NodeID) *story.Node {
	if _, known := d.nodes[key]; !known {
		d.nodes[key] = len(d.Nodes)
		d.Nodes = append(d.Nodes, story.Node{Name: key.Name, Gate: key.Gate})
	}
	return &d.Nodes[d.nodes[key]]
}

// edge returns the edge between two nodes, or nil if they aren't two nodes.
func (d *drawing) edge(from, to function.NodeID) *story.Edge {
	tail, hasTail := d.nodes[from]
	head, hasHead := d.nodes[to]
	if !hasTail || !hasHead || tail == head {
		return nil
	}
	ends := [2]int{tail, head}
	if _, known := d.edges[ends]; !known {
		d.edges[ends] = len(d.Edges)
		d.Edges = append(d.Edges, story.Edge{From: tail, To: head})
	}
	return &d.Edges[d.edges[ends]]
}

func (d *drawing) addWaves(nodes []*function.Node, numbered bool) {
	members := slices.DeleteFunc(slices.Clone(nodes), func(n *function.Node) bool { return !n.InWave })
	for _, n := range members {
		if drawn := d.node(n.NodeID); numbered && !n.Last {
			drawn.Wave = new(n.Wave)
		}
	}
	for _, n := range members {
		for _, before := range n.After {
			d.edge(before, n.NodeID)
		}
	}
}

func (d *drawing) addFlows(doc *function.Document, show func(string) string) {
	for _, l := range provider.Leaves(doc.Flows) {
		if l.Source != function.ComposedSource {
			continue
		}
		e := d.edge(function.NodeID{Name: l.Name}, function.NodeID{Gate: doc.Role == function.GateRole, Name: doc.Name})
		if field := show(provider.Field(l.Path)); e != nil && field != "" && !slices.Contains(e.Values, field) {
			e.Values = append(e.Values, field)
		}
	}
}

func gateDetail(spec function.GateTerms) string {
	var waits []string
	if spec.Condition {
		waits = append(waits, "condition")
	}
	if spec.Delay > 0 {
		waits = append(waits, "delay "+spec.Delay.String())
	}
	if spec.Approval {
		waits = append(waits, "approval")
	}
	return strings.Join(waits, ", ")
}
