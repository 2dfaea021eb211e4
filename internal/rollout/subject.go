package rollout

import (
	"strconv"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/doubt"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// A subject is a node of the graph, with what stands behind it.
type subject struct {
	graph.Node

	// document is set if this step renders the subject.
	document *document.Document
	// sources counts those that the document reads.
	sources int
	// earlier is set if an earlier step does, or keeps it.
	earlier *earlier

	observed object.View
	// annotations are those of observed.
	annotations object.View
	verdict     health.Verdict
	// reprinted is set if this step prints an earlier step's resource again.
	reprinted *fnv1.Resource

	memo     memo.Memo
	memoRead bool
	evidence *doubt.Evidence
	doubt    doubt.Verdict
	// leaving says of a dropped resource that nothing suggests an outage.
	leaving bool
	// doubted is set if the doubt keeps it frozen or held.
	doubted *doubtNote
	// stale are the fields of the XR's status that it waits a reconcile for.
	stale []request.Address

	// stamped says that this step writes its revision on the resource.
	stamped bool
	outcome graph.Outcome
	// unordered says of a dropped resource that it has no place in the order.
	unordered bool
	// sheltered says that it is a later step's resource that is protected or in doubt,
	// which this step passes on in case that step is gone.
	sheltered bool
	progress
}

// earlier is what earlier steps made of a subject.
type earlier struct {
	// desired is nil for a gate, a block and a held resource.
	desired     *fnv1.Resource
	annotations object.View
	// record is set if an earlier step that uses waves has judged the subject.
	record *record
	// untouched says that this step may wait for the resource, but leaves it as it is.
	untouched bool
}

func nodeOf(name string, kind graph.Kind, order document.Order) graph.Node {
	return graph.Node{
		Name: name, Kind: kind, Wave: order.Wave, Last: order.Last,
		NonBlocking: order.NonBlocking, DependsOn: order.DependsOn,
	}
}

// record returns what an earlier step said of the subject, or nil.
func (s *subject) record() *record {
	if s.earlier == nil {
		return nil
	}
	return s.earlier.record
}

// problem returns an error or a Warning about the subject.
func (s *subject) problem(cause error) message.Problem {
	if s.document == nil {
		return message.Problem{Subject: "resource " + strconv.Quote(s.Name) + " of an earlier step", Cause: cause}
	}
	return message.Problem{Place: s.document.Place, Subject: s.noun(), Cause: cause}
}

// noun is the subject's kind and name. It is empty while the name isn't known.
func (s *subject) noun() string {
	switch s.Kind {
	case graph.Block:
		return ""
	case graph.Gate:
		return "gate " + strconv.Quote(s.Name)
	default:
		return "resource " + strconv.Quote(s.Name)
	}
}

func (s *subject) carries(revision string) bool {
	return s.annotations.Get(keys.Revision).Str() == revision
}
