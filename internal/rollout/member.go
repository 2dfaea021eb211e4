package rollout

import (
	"strconv"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
)

// A member is a node of the order, with its document and its live object.
type member struct {
	graph.Node

	role plan.Role
	// owner is set for a dropped resource. isStray says that neither a memo nor the template's text shows it to be this function's.
	owner   plan.Owner
	isStray bool
	// document is set if this step prints the member.
	document *document.Document
	// desired is what earlier steps desire for it. If this step prints it too, it is set only if the document is made from that.
	desired *fnv1.Resource
	// earlierDecision is set if an earlier step that uses waves has decided on it.
	earlierDecision *relay.Node
	// isKeptEarlier says that an earlier step keeps it, so that desired is only what was last applied.
	isKeptEarlier bool

	// reads counts the sources that its document reads.
	reads int

	// live is missing unless the object exists. What follows is its own.
	live, annotations object.View
	ref               kube.Ref
	uid               string
	isProtected       bool
	onOutage          v1beta1.OnOutage
	memo              memo.Memo
	// record is this step's in the memo, or nil.
	record *memo.Record
}

func nodeOf(name string, kind graph.Kind, order document.Order) graph.Node {
	return graph.Node{Name: name, Kind: kind, Wave: order.Wave, Last: order.Last, NonBlocking: order.NonBlocking, DependsOn: order.DependsOn}
}

func (m *member) isLive() bool { return m.live.Exists() }

// isNew reports whether this step prints the member, and it isn't live yet.
func (m *member) isNew() bool { return m.role == plan.Printed && !m.isLive() }

// isKeptInEarlierOrder reports whether an earlier step with waves has decided to keep the member.
func (m *member) isKeptInEarlierOrder() bool {
	return m.earlierDecision != nil && m.earlierDecision.Outcome == plan.Kept
}

// isProtectedStray reports whether a dropped resource counts as a later step's only because it has protect.
func (m *member) isProtectedStray() bool { return m.owner == plan.LaterStep && m.isStray }

// remembered returns what the member's document found last time. It is nil if that isn't known.
func (m *member) remembered() evidence.Before {
	if m.record == nil || m.record.FindingsUnknown {
		return nil
	}
	return evidence.Before{&m.record.ExistenceInputs, &m.record.ContentInputs}
}

// rendering returns the object that this step or an earlier one has printed, if there is one.
func (m *member) rendering() object.View {
	if m.document != nil {
		return m.document.Object
	}
	return object.Of(m.desired.GetResource())
}

// renderedRef is that of the rendering.
func (m *member) renderedRef() kube.Ref {
	if m.document != nil {
		return m.document.Ref
	}
	return kube.RefOf(m.rendering())
}

// desiredAnnotations are those that earlier steps desire.
func (m *member) desiredAnnotations() object.View {
	return kube.Annotations(object.Of(m.desired.GetResource()))
}

// mayBeReplaced reports whether a change to the document deletes the object and creates it again.
func (m *member) mayBeReplaced() bool {
	return m.document != nil && m.document.Care.Replace && !m.document.Care.Protect
}

// problem returns an error or a Warning about the member.
func (m *member) problem(cause error) message.Problem {
	if m.document == nil {
		return message.Problem{Subject: nounOf(m.Name) + " of an earlier step", Cause: cause}
	}
	return message.Problem{Place: m.document.Place, Subject: m.noun(), Cause: cause}
}

// noun is the member's kind and name. It is empty while the name isn't known.
func (m *member) noun() string {
	switch m.role {
	case plan.Block:
		return ""
	case plan.Gate:
		return "gate " + strconv.Quote(m.Name)
	default:
		return nounOf(m.Name)
	}
}

func nounOf(resource string) string { return "resource " + strconv.Quote(resource) }

func markOf(ready bool) fnv1.Ready {
	if ready {
		return fnv1.Ready_READY_TRUE
	}
	return fnv1.Ready_READY_FALSE
}
