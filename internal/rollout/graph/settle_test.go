package graph

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

func newGraph(t *testing.T, nodes ...*Node) *Graph {
	t.Helper()
	g, err := New(nodes, limit.NewBudget(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestAGateBetweenTwoResources(t *testing.T) {
	at := func(minute int) time.Time { return time.Date(2030, 1, 1, 0, minute, 0, 0, time.UTC) }
	finished, now := at(10), at(30)
	cases := map[string]struct {
		gate                     GateState
		beforeWaits, behindLives bool
		want                     Standing
	}{
		"asks for nothing":        {want: Standing{Due: true, DueSince: finished, Done: true}},
		"isn't due":               {beforeWaits: true, gate: GateState{Delay: time.Minute}, want: Standing{}},
		"is closed":               {gate: GateState{Closed: true}, want: Standing{Due: true, DueSince: finished}},
		"is unapproved":           {gate: GateState{Unapproved: true}, want: Standing{Due: true, DueSince: finished, AwaitsApproval: true}},
		"is within its delay":     {gate: GateState{Delay: time.Hour}, want: Standing{Due: true, DueSince: finished, DelayEnd: at(70)}},
		"is at its delay's end":   {gate: GateState{Delay: 20 * time.Minute}, want: Standing{Due: true, DueSince: finished, DelayEnd: now, Done: true}},
		"delays from its release": {gate: GateState{Delay: 20 * time.Minute, ReleasedAt: at(25)}, want: Standing{Due: true, DueSince: at(25), DelayEnd: at(45)}},
		"is remembered as passed": {gate: GateState{Unapproved: true, Delay: time.Hour, StaysOpen: true}, want: Standing{Due: true, DueSince: finished, Done: true}},
		"has a live resource behind it": {
			gate: GateState{Unapproved: true, Delay: time.Hour}, behindLives: true, want: Standing{Due: true, DueSince: finished, Done: true},
		},
		"closes again, whatever is behind it": {gate: GateState{Closed: true}, behindLives: true, want: Standing{Due: true, DueSince: finished}},
		"shuts for each release": {
			gate: GateState{Unapproved: true, PerRelease: true}, behindLives: true, want: Standing{Due: true, DueSince: finished, AwaitsApproval: true},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			g := newGraph(t, &Node{Name: "before", Wave: 1}, &Node{Name: "gate", Kind: Gate, Wave: 2}, &Node{Name: "behind", Wave: 3})
			states := make([]State, len(g.Nodes()))
			states[1].Gate, states[2].ProvesPassage = &tc.gate, tc.behindLives
			if !tc.beforeWaits {
				states[0] = State{Done: true, Since: finished}
			}
			standings := g.Settle(states, at(0), now)
			if diff := cmp.Diff(tc.want, standings[1], cmpopts.IgnoreUnexported(Standing{})); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if standings[2].Due != tc.want.Done {
				t.Errorf("what is behind the gate is due: %t", standings[2].Due)
			}
		})
	}
}

func TestAFirstGateDelaysFromTheStart(t *testing.T) {
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	g := newGraph(t, &Node{Name: "gate", Kind: Gate})
	states := make([]State, len(g.Nodes()))
	states[0].Gate = &GateState{Delay: time.Hour}
	for elapsed, want := range map[time.Duration]bool{time.Hour - time.Second: false, time.Hour: true} {
		if got := g.WavesDone(g.Settle(states, start, start.Add(elapsed))); got != want {
			t.Errorf("after %s, the waves are done: %t", elapsed, got)
		}
	}
}

func TestReach(t *testing.T) {
	g := newGraph(t,
		&Node{Name: "network", Wave: 1}, &Node{Name: "extra", Wave: 1, NonBlocking: true}, &Node{Name: "db", Wave: 2},
		&Node{Name: "dns", Wave: 1, NonBlocking: true}, &Node{Name: "certificate", Wave: 1, NonBlocking: true},
	)
	awaited := map[string][]string{"dns": {"certificate", "unknown"}, "certificate": {"dns", "db"}}
	reach := g.Reach(func(n *Node) []string { return awaited[n.Name] })
	cases := map[string]struct {
		waiter, waitedFor string
		want              bool
	}{
		"itself":                       {"db", "db", true},
		"a lower wave":                 {"db", "network", true},
		"a higher wave":                {"network", "db", false},
		"what doesn't block":           {"db", "extra", false},
		"a value":                      {"dns", "certificate", true},
		"values, and then the order":   {"dns", "network", true},
		"what a cycle doesn't lead to": {"dns", "extra", false},
		"a name that the graph lacks":  {"unknown", "db", false},
	}
	for name, tc := range cases {
		if got := reach.WaitsFor(tc.waiter, g.Resource(tc.waitedFor)); got != tc.want {
			t.Errorf("%s: %s waits for %s: got %t", name, tc.waiter, tc.waitedFor, got)
		}
	}
}
