package relay

import (
	"slices"
	"strconv"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
)

// Any step may write to the context, so what isn't understood counts as absent.

// doneNode stands for each name in an entry's done. Its order is in the resource's annotations.
var doneNode = &Node{Ready: true, Complete: true}

// HasOrder reports whether the node has its own order, rather than only being named as done.
func (n *Node) HasOrder() bool { return n != doneNode }

// add takes in the entry of the next step.
func (e *Earlier) add(entry object.View, isLastWithWaves bool) {
	e.Origins = append(e.Origins, decodeOrigins(names(entry.Get("origins")))...)
	e.Secret = append(e.Secret, names(entry.Get("secret"))...)
	for field, set := range map[string]map[string]bool{"held": e.held, "kept": e.kept, "sheltered": e.keptForLaterStep, "unprinted": e.unprinted} {
		for item := range entry.Get(field).Items() {
			set[item.Str()] = true
		}
	}
	for item := range entry.Get("expected").Items() {
		e.Expected = append(e.Expected, stream.Pattern{Kind: item.Get("kind").Str(), Name: item.Get("name").Str()})
	}
	for item := range entry.Get("doubts").Items() {
		e.Doubts = append(e.Doubts, readDoubt(item))
	}
	for item := range entry.Get("notices").Items() {
		e.notices[item.Get("name").Str()] = &plan.Notice{
			Subject: item.Get("subject").Str(), Verb: item.Get("verb").Str(), Why: item.Get("detail").Str(),
			Advice: item.Get("advice").Str(), Token: item.Get("token").Str(), Reason: plan.ReasonNamed(item.Get("reason").Str()),
			Rule: plan.Rule(item.Get("rule").Str()),
		}
	}
	if !isLastWithWaves {
		return
	}
	for item := range entry.Get("done").Items() {
		e.Resources[item.Str()] = doneNode
	}
	for item := range entry.Get("nodes").Items() {
		n := readNode(item)
		e.Nodes = append(e.Nodes, n)
		if n.Kind == graph.Resource {
			e.Resources[n.Name] = n
		}
	}
}

func readNode(v object.View) *Node {
	wave, _ := strconv.ParseInt(v.Get("wave").Str(), 10, 64)
	n := &Node{
		Name:    v.Get("name").Str(),
		Kind:    choice[graph.Kind](kindNames, v.Get("kind")),
		Outcome: choice[plan.Outcome](outcomeNames, v.Get("state")),
		Order:   document.Order{Wave: wave, Last: v.Get("last").Bool(), NonBlocking: v.Get("nonBlocking").Bool(), DependsOn: names(v.Get("dependsOn"))},
		Ready:   v.Get("ready").Bool(), Complete: v.Get("complete").Bool(), Outdated: v.Get("outdated").Bool(), DoesNotBlock: v.Get("passable").Bool(),
		Lacks:    names(v.Get("lacks")),
		Obstacle: plan.Obstacle{Reason: plan.ReasonNamed(v.Get("reason").Str()), Detail: v.Get("detail").Str()},
	}
	if key := v.Get("release").Str(); key != "" {
		n.Release = &Release{Key: key, GateStaysOpen: v.Get("passed").Bool(), Since: kube.Time(v.Get("since"))}
	}
	return n
}

func readDoubt(v object.View) Doubt {
	wave, _ := strconv.ParseInt(v.Get("wave").Str(), 10, 64)
	return Doubt{Gate: v.Get("gate").Str(), Wave: wave, Cause: plan.Cause{
		Kind: plan.LostGate, Resource: v.Get("resource").Str(), Source: v.Get("source").Str(), Key: v.Get("key").Str(),
		Unready: v.Get("unready").Bool(), Settable: v.Get("settable").Bool(), LooksRemoved: v.Get("removed").Bool(), MissingSince: kube.Time(v.Get("since")),
	}}
}

// choice returns the place of a name among some, or the first place.
func choice[T ~uint8](all []string, name object.View) T {
	return T(max(0, slices.Index(all, name.Str()))) //nolint:gosec // The lists are short.
}

func names(list object.View) []string {
	var all []string
	for item := range list.Items() {
		all = append(all, item.Str())
	}
	return all
}
