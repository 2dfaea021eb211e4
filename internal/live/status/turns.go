package status

import (
	"cmp"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
)

// explainTurns words the waits that the plan leaves to the order, by naming the predecessors that aren't done.
func explainTurns(all []*Resource, run *pipeline.Run) {
	const mostNamed = 3
	// Each resource is compared with these alone, so that a long rollout takes no quadratic time.
	const mostObstacles = 32
	var obstacles []*Resource
	for _, r := range all {
		if r.isObstacle() && len(obstacles) < mostObstacles {
			obstacles = append(obstacles, r)
		}
	}
	for _, r := range all {
		for i := range r.Waits {
			w := &r.Waits[i]
			switch {
			case w.Why != "":
			case w.Rule == function.IncompleteRule:
				w.Why = "but its document lacks a value"
			default:
				w.Why = "but waits for " + cmp.Or(message.List(r.predecessorsAmong(obstacles, run), mostNamed), "its predecessors")
			}
		}
	}
}

// isObstacle reports whether a resource or a gate holds others up for a reason of its own.
func (r *Resource) isObstacle() bool {
	return !r.isDone && (r.lacksValue || r.isKeptUnready || slices.Contains([]State{Unready, Syncing, Broken, Absent, Shut}, r.State))
}

func (r *Resource) predecessorsAmong(obstacles []*Resource, run *pipeline.Run) (names []string) {
	for _, other := range obstacles {
		precedes := func(c *pipeline.Call) bool { return c.Precedes != nil && c.Precedes(other.Name, r.Name) }
		switch isGate := other.State == Shut; {
		case isGate && r.isBehind(other):
			names = append(names, "gate "+other.Name)
		case !isGate && slices.ContainsFunc(run.Calls, precedes):
			names = append(names, other.Name)
		}
	}
	return names
}

func (r *Resource) isBehind(gate *Resource) bool {
	return CompareWaves(gate, r) < 0 || slices.Contains(r.after, function.NodeID{Name: gate.Name, Gate: true})
}
