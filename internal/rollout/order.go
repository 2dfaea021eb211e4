package rollout

import (
	"errors"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// An order has the step's documents, earlier steps' resources and the dropped ones in one graph.
type order struct {
	*call

	// members[i] has the node graph.Nodes()[i].
	members []member
	graph   *graph.Graph
	// reach says which members wait for which, by the order or for a value.
	reach *graph.Reach
	// loops names the resources that a document waits for, to loop over their lists.
	loops map[*document.Document][]string
}

func newOrder(c *call) (*order, error) {
	draft, err := c.orderOf(c.Set.Documents, nil, nil)
	if err != nil {
		return nil, err
	}
	// Only the edges tell whether an absent value leaves a name unknown, and whether a loop
	// can be waited for. If either matters, the order is made again with what the draft has told.
	loops, unnamed := draft.awaitedLoopsByDocument(), map[*document.Document]bool{}
	hasUnsureNames := false
	for m := range draft.all {
		if m.document != nil && len(m.document.NameAbsent) > 0 {
			hasUnsureNames = true
			unnamed[m.document] = slices.ContainsFunc(m.document.NameAbsent, func(l *value.Lookup) bool { return draft.isAwaited(l, m) })
		}
	}
	if len(loops) == 0 && !hasUnsureNames {
		return draft, nil
	}
	return c.orderOf(withoutReplaced(c.Set.Documents, unnamed), unnamed, loops)
}

// withoutReplaced keeps the last of the complete resources that share a name. It adds those that have an error to unnamed.
func withoutReplaced(documents []*document.Document, unnamed map[*document.Document]bool) []*document.Document {
	isNamed := func(d *document.Document) bool { return d.Role == document.Resource && d.Name != "" && !unnamed[d] }
	last := map[string]*document.Document{}
	for _, d := range documents {
		if isNamed(d) {
			last[d.Name] = d
		}
	}
	for _, d := range documents {
		// An error is never dropped, so a replaced document that has one stays, with no name.
		if isNamed(d) && last[d.Name] != d && hasError(d) {
			unnamed[d] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(documents), func(d *document.Document) bool { return isNamed(d) && last[d.Name] != d })
}

func (c *call) orderOf(documents []*document.Document, unnamed map[*document.Document]bool, loops map[*document.Document][]string) (*order, error) {
	members, err := c.membersOf(documents, unnamed)
	if err != nil {
		return nil, err
	}
	o := &order{call: c, members: members, loops: loops}
	if c.options.Infer {
		o.inferNeeds()
	}
	nodes := make([]*graph.Node, len(members))
	for i := range members {
		nodes[i] = &members[i].Node
	}
	o.graph, err = graph.New(nodes, c.Budget)
	if cycle, isCycle := errors.AsType[*graph.CycleError](err); isCycle {
		return nil, o.blame(cycle).problem(err)
	}
	if err != nil {
		return nil, err
	}
	o.reach = o.graph.Reach(func(n *graph.Node) []string {
		if m := o.at(n); m != nil && !m.isLive() {
			return o.withGuards(o.lacks(m))
		}
		return nil
	})
	return o, c.Budget.Check()
}

// withGuards adds what an unprinted resource among the names waits for: those that the blocks which withhold it read.
func (o *order) withGuards(names []string) []string {
	names = slices.Clone(names)
	for i := 0; i < len(names); i++ { // A range would miss what is added.
		if o.named(names[i]) != nil {
			continue
		}
		for _, block := range o.Set.Deciders {
			limit.Must(o.Budget.Tick())
			if block.Withholds("", names[i]) {
				isListed := func(name string) bool { return slices.Contains(names, name) }
				names = append(names, o.origins.Gather(block.Provenance).ResourcesBesides(isListed)...)
			}
		}
	}
	return names
}

// blame returns a member whose depends-on is part of the cycle, one of this step's if it can.
func (o *order) blame(cycle *graph.CycleError) *member {
	for _, n := range cycle.Nodes {
		if m := o.at(n); m != nil && m.document != nil && len(m.DependsOn) > 0 {
			return m
		}
	}
	return o.at(cycle.Nodes[0])
}

// all yields the members in order, and aborts a call that is out of time. Work on one member may grow with the
// number of members and with what it reads, so the larger those are, the more often it looks at the clock.
func (o *order) all(yield func(*member) bool) {
	const perStep = 64
	for i := range o.members {
		m := &o.members[i]
		limit.Must(o.Budget.Work((len(o.members) + 4*m.reads) / perStep))
		if !yield(m) {
			return
		}
	}
}

// any reports whether some member fits.
func (o *order) any(fits func(*member) bool) bool {
	for i := range o.members {
		if fits(&o.members[i]) {
			return true
		}
	}
	return false
}

// at returns nil for a node that the graph added.
func (o *order) at(n *graph.Node) *member {
	if n == nil || n.ID() >= len(o.members) {
		return nil
	}
	return &o.members[n.ID()]
}

// named returns the resource of that name, or nil.
func (o *order) named(name string) *member { return o.at(o.graph.Resource(name)) }

// hasLaterStep reports whether a live resource's memo shows a later step of this function.
func (o *order) hasLaterStep() bool {
	return o.any(func(m *member) bool { return len(m.memo) > 0 && m.memo[len(m.memo)-1].Step > o.step.Number })
}

func (o *order) hasDropped() bool {
	return o.any(func(m *member) bool { return m.role == plan.Dropped })
}
