// Package relay is all that passes from one step of this function to the later ones
// of a pipeline. Each step leaves an Entry in one key of the context, and reads the
// others' as Earlier. docs/contributing/context.md describes the entries.
package relay

import (
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
)

// An Entry is what a step tells later steps. That of a step with waves covers the steps before it.
type Entry struct {
	// Waiting says that the XR is marked not ready.
	Waiting bool
	// Done names the resources of the order that are done and emitted. Nodes has the rest of the order.
	Done  []string
	Nodes []*Node
	// Held and Kept name such resources that aren't in the order.
	Held, Kept []string
	// KeptForLaterStep names the resources of later steps that are passed on, in case those steps are gone.
	KeptForLaterStep []string
	// Notices are what the condition says of resources, by their names.
	Notices []Notice
	// Doubts are those about the step's own gates.
	Doubts []Doubt
	// Expected is what blocks that wait for a source could print.
	Expected stream.Printable
	// Unprinted names the absent resources that the step's text spells out.
	Unprinted []string
	// Secret holds the names that are made from secrets.
	Secret []string
	// Origins are those of the values that the step itself passes on.
	Origins []evidence.Origin
	// Given has the keys of the context that it reads and writes over, as it was given them.
	Given *structpb.Struct
}

// A Node is a step's decision on a resource, a gate or a block.
type Node struct {
	Name    string
	Kind    graph.Kind
	Order   document.Order
	Outcome plan.Outcome
	// Ready says of a gate that it is open.
	Ready, Complete, Outdated bool
	// DoesNotBlock says that nothing waits for the node although it isn't done.
	DoesNotBlock bool
	Obstacle     plan.Obstacle
	// Lacks names the resources that its document lacks a value from.
	Lacks []string
	// Release is a gate's, if it has one.
	Release *Release
}

// IsLeftOut reports whether the resource is missing from the desired state for now.
func (n *Node) IsLeftOut() bool { return n.Outcome == plan.Held || n.Outcome == plan.Replaced }

// IsDone reports whether the node is done in its own right.
func (n *Node) IsDone() bool { return n.Ready && n.Complete && !n.Outdated }

// A Release is how a gate stands with the release that it names.
type Release struct {
	// Key is a memo.Key of the release.
	Key string
	// GateStaysOpen says that it is live behind the gate, or changes nothing there. Since is when it was first seen.
	GateStaysOpen bool
	Since         time.Time
}

// A Notice is a plan.Notice about the resource of that name.
type Notice struct {
	plan.Notice

	Name string
}

// A Doubt is an outage that may be why a gate is open, or isn't printed.
type Doubt struct {
	// Gate is "" for one that isn't printed.
	Gate  string
	Wave  int64
	Cause plan.Cause
}

var (
	kindNames    = []string{graph.Resource: "Resource", graph.Gate: "Gate", graph.Block: "Block"}
	outcomeNames = []string{plan.Emitted: "emitted", plan.Held: "held", plan.Kept: "frozen", plan.Deleted: "pruned", plan.Replaced: "replaced"}
)

func (w *writer) writeEntry(e *Entry, step Step) {
	w.entry("step", func() { w.Number(float64(step.Waves)) })
	w.entry("waiting", func() { w.Bool(e.Waiting) })
	if step.After > 0 {
		w.entry("after", func() { w.Number(float64(step.After)) })
	}
	if e.Given != nil {
		w.entry("given", func() { w.Value(structpb.NewStructValue(e.Given)) })
	}
	w.names("origins", encodeOrigins(e.Origins))
	w.names("done", e.Done)
	w.names("held", e.Held)
	w.names("kept", e.Kept)
	w.names("sheltered", e.KeptForLaterStep)
	w.names("unprinted", e.Unprinted)
	w.names("secret", e.Secret)
	writeMaps(w, "nodes", e.Nodes, w.writeNode)
	writeMaps(w, "notices", e.Notices, func(n Notice) {
		w.text("name", n.Name)
		w.text("reason", n.Reason.String())
		w.text("rule", string(n.Rule))
		w.text("subject", n.Subject)
		w.text("verb", n.Verb)
		w.text("detail", n.Why)
		w.text("advice", n.Advice)
		w.text("token", n.Token)
	})
	writeMaps(w, "doubts", e.Doubts, w.writeDoubt)
	writeMaps(w, "expected", e.Expected, func(p stream.Pattern) {
		w.text("kind", p.Kind)
		w.text("name", p.Name)
	})
}

func (w *writer) writeNode(n *Node) {
	w.text("name", n.Name)
	if n.Kind == graph.Resource {
		w.text("state", outcomeNames[n.Outcome])
	} else {
		w.text("kind", kindNames[n.Kind])
	}
	// As text, since a number in the context is a float and can't hold every wave.
	w.text("wave", strconv.FormatInt(n.Order.Wave, 10))
	w.flag("last", n.Order.Last)
	w.flag("nonBlocking", n.Order.NonBlocking)
	w.names("dependsOn", n.Order.DependsOn)
	w.flag("ready", n.Ready)
	w.flag("complete", n.Complete)
	w.flag("outdated", n.Outdated)
	w.flag("passable", n.DoesNotBlock)
	w.names("lacks", n.Lacks)
	if n.Release != nil {
		w.text("release", n.Release.Key)
		w.text("since", n.Release.Since.UTC().Format(time.RFC3339))
		w.flag("passed", n.Release.GateStaysOpen)
	}
	w.text("reason", n.Obstacle.Reason.String())
	w.text("detail", n.Obstacle.Detail)
}

func (w *writer) writeDoubt(d Doubt) {
	w.text("gate", d.Gate)
	w.text("wave", strconv.FormatInt(d.Wave, 10))
	w.text("resource", d.Cause.Resource)
	w.text("source", d.Cause.Source)
	w.text("key", d.Cause.Key)
	w.flag("unready", d.Cause.Unready)
	w.flag("settable", d.Cause.Settable)
	w.flag("removed", d.Cause.LooksRemoved)
	if since := d.Cause.MissingSince; !since.IsZero() {
		w.text("since", since.UTC().Format(time.RFC3339))
	}
}
