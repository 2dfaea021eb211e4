package function

import (
	"cmp"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

func (e explainer) addPlan(result *rollout.Result) {
	snapshot, order := result.Snapshot, result.Snapshot.Order
	e.UsesWaves, e.Condition, e.Warnings = snapshot.Step.UsesWaves, result.Condition, findings(result.Warnings)
	if result.Condition != nil {
		e.ConditionPlaces = result.Decisions.Condition.Places
	}
	e.Precedes = func(first, then string) bool {
		return order.Resource(then) != nil && order.Precedes(first, order.Resource(then))
	}
	for i := range snapshot.Resources {
		r, d := &snapshot.Resources[i], &result.Decisions.Resources[i]
		isLeftAlone := r.Role == plan.PassedThrough && !e.UsesWaves
		if r.Owner == plan.ThisStep && !isLeftAlone {
			e.addOutcome(r, d)
			e.addPending(r, d)
		}
		if !d.Deadline.IsZero() {
			e.Deadlines = append(e.Deadlines, Deadline{Name: r.Name, At: d.Deadline})
		}
		if e.UsesWaves && r.Node != nil {
			e.addNode(r, d)
		}
	}
}

func (e explainer) addOutcome(r *plan.Resource, d *plan.Decision) {
	switch {
	case r.Node == nil || r.Role == plan.Gate || r.Role == plan.Block:
	case d.Outcome == plan.Held:
		e.Held = append(e.Held, r.Name)
	case d.Outcome == plan.Kept:
		e.Kept = append(e.Kept, r.Name)
	case len(d.KeptFields) > 0:
		e.Kept = append(e.Kept, r.Name)
		e.PartlyKept = append(e.PartlyKept, r.Name)
	case d.Outcome == plan.Replaced:
		e.Replaced = append(e.Replaced, r.Name)
	}
}

// sourceRules are those that look at one resource and its sources, and at no other.
var sourceRules = []plan.Rule{plan.LostValue, plan.SourceNotDone, plan.StatusFlipped, plan.NewPrerequisite, plan.PredecessorNotDone}

func (e explainer) addPending(r *plan.Resource, d *plan.Decision) {
	waits := d.Blocking(r)
	pending := Pending{Name: r.Name, Place: r.Place, Action: string(r.Action), Token: d.Token, Waits: slices.Grow([]Wait(nil), len(waits))}
	for _, w := range waits {
		wait := Wait{Rule: string(w.Rule), Reason: w.Reason.String(), On: w.On, Key: w.Key, Why: w.Why, Advice: w.Advice}
		wait.ForSource = slices.Contains(sourceRules, w.Rule)
		cause := request.Address(w.Key)
		wait.LookedUp = request.ContextRoot.Holds(cause) || request.RequiredRoot.Holds(cause)
		if w.Rule == plan.LostValue {
			_, wait.Source = cause.Split()
		}
		if w.Grace != nil {
			wait.Until = w.Grace.Ends
			e.Graces = append(e.Graces, Grace{Subject: r.Name, LookedUp: wait.LookedUp, Ends: wait.Until})
		}
		pending.Waits = append(pending.Waits, wait)
		for _, field := range w.Fields {
			pending.Fields = append(pending.Fields, r.Changes[field].Path)
		}
	}
	slices.Sort(pending.Fields)
	pending.Fields = slices.Compact(pending.Fields)
	isPlainUpdate := r.Action == plan.Update && len(pending.Waits) == 0
	if r.Action != plan.NoAction && !isPlainUpdate {
		e.Pending = append(e.Pending, pending)
	}
}

func (e explainer) addNode(r *plan.Resource, d *plan.Decision) {
	n := r.Node
	if n.InWave() && n.Wave != 0 {
		e.Numbered = true
	}
	if n.Name == "" || n.Kind == graph.Block {
		return
	}
	node := &Node{
		NodeID: NodeID{n.Name, n.Kind == graph.Gate}, InWave: n.InWave(), Wave: n.Wave, Last: n.Last, After: dependencies(n),
		Due: d.Due, Done: d.Done, Obstacle: d.Obstacle.Detail, Reason: d.Obstacle.Reason.String(),
	}
	if node.Gate && d.Due && !d.Done {
		node.Wait = &GateWait{Condition: r.Gate.Closed, Until: d.DelayEnd}
		if d.AwaitsApproval {
			node.Wait.Approval = cmp.Or(e.releases[n.Name], "true")
		}
	}
	e.Nodes = append(e.Nodes, node)
}

func dependencies(n *graph.Node) (ids []NodeID) {
	for _, before := range n.Direct() {
		if before.Kind == graph.Pattern {
			ids = append(ids, dependencies(before)...)
		} else if before.Kind != graph.Barrier {
			ids = append(ids, NodeID{before.Name, before.Kind == graph.Gate})
		}
	}
	return ids
}
