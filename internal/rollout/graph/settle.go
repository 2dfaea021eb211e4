package graph

import (
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// A State is what is known of a node before its turn is.
type State struct {
	// Done says that what comes after a resource, a block or a missing name needn't wait for it.
	Done bool
	// ProvesPassage says that the node is live, and so must once have passed the gates before it.
	ProvesPassage bool
	// Since is when a resource finished, or when a gate was approved. It is zero if that isn't known.
	Since time.Time
	// Gate is set for a gate.
	Gate *GateState
}

// A GateState is what a gate asks for.
type GateState struct {
	// Closed says that its own condition is false, or isn't known yet.
	Closed bool
	// Unapproved says that it asks for an approval that isn't given.
	Unapproved bool
	// Delay is how long it waits after its last predecessor has finished.
	Delay time.Duration
	// StaysOpen says that its approval and its delay are no longer checked.
	StaysOpen bool
	// PerRelease says that it shuts for each release, so that what is live behind it proves nothing.
	PerRelease bool
	// ReleasedAt is when that release was first seen. The delay starts no earlier.
	ReleasedAt time.Time
}

// A Standing is a node's place in the rollout now.
type Standing struct {
	// Due says that all its predecessors are done. DueSince is when the last of them finished.
	Due      bool
	DueSince time.Time
	// Done is State.Done, or for a gate says that it is due and open.
	Done bool
	// AwaitsApproval says that a gate needs one to open.
	AwaitsApproval bool
	// DelayEnd is when the delay of a due gate ends. It is zero if the gate has none, or stays open.
	DelayEnd time.Time

	// finished is when the node and all before it had finished.
	finished time.Time
}

// Settle returns each node's standing, by its ID, for the nodes' states. A gate with no
// predecessor counts its delay from start.
func (g *Graph) Settle(states []State, start, now time.Time) []Standing {
	standings, hasLiveSuccessor := make([]Standing, len(g.nodes)), g.withLiveSuccessors(states)
	for _, n := range g.sorted {
		s, state := &standings[n.id], &states[n.id]
		s.Due = true
		for _, d := range n.direct {
			before := &standings[d.id]
			waitsThrough := !before.Due && n.inherits(d)
			s.Due = s.Due && before.Done && !waitsThrough
			s.DueSince = later(s.DueSince, before.finished)
		}
		switch n.Kind {
		case Gate:
			if !n.hasPredecessors {
				s.DueSince = start
			}
			s.settleGate(state.Gate, hasLiveSuccessor[n.id], now)
		case Dropped, Barrier, Pattern: // These only pass on what comes before them.
			s.Done = s.Due
		default:
			s.Done = state.Done
		}
		if s.Due && n.Kind != Dropped {
			s.finished = later(later(s.DueSince, s.DelayEnd), state.Since)
		}
	}
	return standings
}

func (s *Standing) settleGate(gate *GateState, hasLiveSuccessor bool, now time.Time) {
	wasPassed := hasLiveSuccessor && !gate.PerRelease
	staysOpen := gate.StaysOpen || wasPassed
	s.AwaitsApproval = gate.Unapproved && !staysOpen
	s.DueSince = later(s.DueSince, gate.ReleasedAt)
	if s.Due && gate.Delay > 0 && !staysOpen {
		s.DelayEnd = s.DueSince.Add(gate.Delay)
	}
	s.Done = s.Due && !gate.Closed && !s.AwaitsApproval && !s.DelayEnd.After(now)
}

// WavesDone reports whether what comes after the last wave is due.
func (g *Graph) WavesDone(standings []Standing) bool {
	last := g.barrierBefore(len(g.waves))
	return len(last) == 0 || standings[last[0].id].Due
}

// withLiveSuccessors says, by ID, which nodes are predecessors of a resource that proves passage.
func (g *Graph) withLiveSuccessors(states []State) []bool {
	if len(g.gates) == 0 {
		return nil
	}
	// through says that the same goes for the node's own predecessors.
	found, through := make([]bool, len(g.nodes)), make([]bool, len(g.nodes))
	for _, n := range slices.Backward(g.sorted) {
		provesPassage := states[n.id].ProvesPassage && !n.Last
		if provesPassage || through[n.id] {
			for _, d := range n.direct {
				found[d.id] = true
				through[d.id] = through[d.id] || n.inherits(d)
			}
		}
	}
	return found
}

// Behind returns the nodes that a gate is a predecessor of, in order.
func (g *Graph) Behind(gate *Node) []*Node {
	limit.Must(g.budget.Work(len(g.nodes)))
	var found []*Node
	behind := make([]bool, len(g.nodes))
	for _, n := range g.sorted[gate.index+1:] {
		isBehindThrough := func(d *Node) bool { return behind[d.id] && n.inherits(d) }
		behind[n.id] = slices.Contains(n.direct, gate) || slices.ContainsFunc(n.direct, isBehindThrough)
		if behind[n.id] {
			found = append(found, n)
		}
	}
	return found
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
