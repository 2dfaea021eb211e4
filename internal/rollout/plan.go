// Package rollout decides what one reconcile of a step does: it puts the
// step's documents and the observed resources into the wave graph, and says
// what is emitted, held and frozen, and what the XR shows.
package rollout

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// A Plan is what a step does to the desired state.
type Plan struct {
	// Resources has one entry for each composed resource that the step decides
	// on. Other steps' resources pass untouched.
	Resources []Decision
	// KeptDetails are the XR's connection details that keep their observed values.
	KeptDetails []string
	// Waiting marks the XR not ready.
	Waiting bool
	// Condition is WavesReady. It is nil without waves, as are Context and Graph.
	Condition *fnv1.Condition
	// Places are those in the template that the condition is about.
	Places []message.Place
	// Graces are those that are running.
	Graces []Grace
	// Deadlines are the timeouts, and the graces of Jobs, that have yet to run out.
	Deadlines []Deadline
	// Context is the new value of the context's waves key.
	Context *structpb.Value
	// Requirements are the function's own, beside the template's.
	Requirements map[string]*fnv1.ResourceSelector
	// TTL is the response's.
	TTL      time.Duration
	Warnings []message.Problem
	// Graph is the order that the plan follows.
	Graph *graph.Graph
}

// A Decision is the decision on one composed resource.
type Decision struct {
	Name    string
	Outcome graph.Outcome
	// Object is what the response holds. It is nil for a held or pruned resource,
	// which is also taken out of what earlier steps desired.
	Object *structpb.Struct
	Ready  fnv1.Ready
	// Document is nil unless this step renders the resource.
	Document *document.Document
	// Protection says that it is a Usage or a barrier that the function adds.
	Protection bool
}

// A Grace is a wait for a missing value that ends by itself.
type Grace struct {
	// Resource keeps what it has until then.
	Resource string
	// Missing is the value's address.
	Missing request.Address
	Ends    time.Time
}

// A Deadline is when a resource or a gate is no longer waited for in patience.
type Deadline struct {
	Name string
	At   time.Time
	// Job says that it ends a running Job's grace, rather than being a timeout.
	Job bool
}
