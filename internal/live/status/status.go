// Package status says how live XRs stand: from a replay of their pipelines where
// there is one, and else from what their conditions and their resources say.
package status

import (
	"iter"
	"path"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A Reason is that of a step's condition, unless Crossplane's own say more: Unsynced, Paused or Deleting.
type Reason string

// The reasons.
const (
	Complete        Reason = "Complete"
	Waiting         Reason = "Waiting"
	WaitingForGate  Reason = "WaitingForGate"
	WaitingForValue Reason = "WaitingForValue"
	Protected       Reason = "Protected"
	Failed          Reason = "Failed"
	// Unsynced is an XR that Crossplane can't reconcile, as after a Fatal.
	Unsynced Reason = "Unsynced"
	Paused   Reason = "Paused"
	Deleting Reason = "Deleting"
)

// byGravity has the gravest reason last.
var byGravity = []Reason{Complete, Waiting, WaitingForGate, WaitingForValue, Protected, Failed, Unsynced, Paused, Deleting}

// A Ref names an XR or a claim.
type Ref struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// RefOf returns an object's Ref.
func RefOf(o kube.Object) Ref { return Ref{o.Kind(), o.Namespace(), o.Name()} }

func (r Ref) String() string { return r.Kind + " " + path.Join(r.Namespace, r.Name) }

// Argument returns the Ref as a command takes it.
func (r Ref) Argument() string {
	if r.Namespace == "" {
		return strings.ToLower(r.Kind) + "/" + r.Name
	}
	return strings.ToLower(r.Kind) + "/" + r.Name + " -n " + r.Namespace
}

// An XR is how one stands. No exported text holds a secret.
type XR struct {
	Ref
	Claim *Ref `json:"claim,omitempty"`
	// Parent is the XR that it is nested in, if that was examined too.
	Parent *Ref   `json:"parent,omitempty"`
	Reason Reason `json:"reason"`
	// Since is when its condition last changed.
	Since time.Time `json:"since,omitzero"`
	// Cause is the same for XRs that wait for the same thing. It is empty if the XR is Complete.
	Cause string `json:"cause,omitempty"`
	// Messages are those of the conditions that aren't True.
	Messages []string `json:"messages,omitempty"`
	// Behind says why Crossplane has yet to act on the present spec, or is empty.
	Behind string `json:"behind,omitempty"`
	// Replayed is false if all here is only what the cluster says. Missing says what the replay lacks.
	Replayed bool     `json:"replayed"`
	Missing  []string `json:"missing,omitempty"`
	// NotFound are the lookups that find nothing.
	NotFound []string `json:"notFound,omitempty"`
	// Leftovers are the types of False conditions that no step writes any more.
	Leftovers []string    `json:"leftovers,omitempty"`
	Resources []*Resource `json:"resources"`
	Gates     []*Resource `json:"gates,omitempty"`

	// annotated is where the XR's annotations are set: its claim, if it has one.
	annotated kube.Object
	// isHidden says that only its claim could be read, and isWhole that every step was replayed.
	isHidden, isWhole bool
	// needsEachReady says that the XR is known to turn Ready only once each resource shows as ready.
	needsEachReady bool
	// isFatal says that a step fails in the cluster.
	isFatal bool
}

// A State is how a resource or a gate stands.
type State string

// The states of a resource.
const (
	Ready   State = "ready"
	Unready State = "unready"
	// Syncing is ready, but its controller hasn't acted on its present spec.
	Syncing State = "syncing"
	Broken  State = "failed"
	Held    State = "held"
	Kept    State = "kept"
	// Absent is about to be created.
	Absent State = "absent"
)

// The states of a gate.
const (
	Open State = "open"
	Shut State = "shut"
	// Queued waits for its predecessors.
	Queued State = "queued"
)

// The actions that may be pending.
const (
	Create  = "create"
	Update  = "update"
	Replace = "replace"
	Delete  = "delete"
)

// A Resource is a composed resource, live or not, or a gate.
type Resource struct {
	Name string `json:"name"`
	Kind string `json:"kind,omitempty"`
	// Object is the metadata.name of a live one.
	Object string    `json:"object,omitempty"`
	Wave   *int64    `json:"wave,omitempty"`
	State  State     `json:"state"`
	Since  time.Time `json:"since,omitzero"`
	// Detail is why it isn't done, apart from its Waits.
	Detail string `json:"detail,omitempty"`
	// Pending is an action, or empty. Fields are those of an update, as far as they are known.
	Pending string   `json:"pending"`
	Fields  []string `json:"fields,omitempty"`
	Waits   []Wait   `json:"waits,omitempty"`
	// Partly says that only the Fields are kept, and the rest of its document is applied.
	Partly bool `json:"partly,omitempty"`
	// Token ends its waits as an entry of the annotation thaw.
	Token string `json:"token,omitempty"`
	// Approval is the value that a gate waits for in its annotation.
	Approval string `json:"approval,omitempty"`

	Step string `json:"step,omitempty"`
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`

	// Nested is set if the resource is an XR.
	Nested *XR `json:"-"`

	// rawToken and rawApproval have nothing masked. approvalKey is the annotation that approves a gate.
	rawToken, rawApproval, approvalKey string
	// live and encoded are the object, or nil.
	live    kube.Object
	encoded *structpb.Struct
	// isUnsynced says that its controller hasn't acted on its present spec, and hasOldStatus that its status is an older spec's.
	isUnsynced, hasOldStatus bool
	// isDone says that nothing has to wait for it. after is what it depends on, apart from its wave.
	isDone bool
	after  []function.NodeID
	// lacksValue says that it is due, and its document incomplete.
	lacksValue bool
	// isKeptUnready says that it is unready too, which the State Kept hides.
	isKeptUnready bool
}

// A Wait is one reason for what is pending to wait.
type Wait struct {
	Rule string `json:"rule"`
	// On is the resource that it waits for, if it is one.
	On string `json:"on,omitempty"`
	// Why follows "it would be deleted, ", unless nothing is pending. Advice is a sentence, or empty.
	Why    string `json:"why"`
	Advice string `json:"advice,omitempty"`
	// Until is the end of its grace.
	Until time.Time `json:"until,omitzero"`

	reason Reason
	// cause is for XR.Cause. It is empty if the wait only follows from another resource's state.
	cause string
}

// Annotated returns the object that carries the XR's annotations: its claim, if it has one, or else itself.
func (x *XR) Annotated() kube.Object { return x.annotated }

// Entry returns the Token as the annotation thaw takes it. It may hold a secret.
func (r *Resource) Entry() string { return r.rawToken }

// Approving returns the annotation that approves a gate. It may hold a secret.
func (r *Resource) Approving() (key, value string) { return r.approvalKey, r.rawApproval }

// All yields the XR and those nested in it, each with the start of its resources' paths, such as "db/".
func (x *XR) All() iter.Seq2[string, *XR] {
	return func(yield func(string, *XR) bool) { x.walk("", yield) }
}

func (x *XR) walk(prefix string, yield func(string, *XR) bool) bool {
	if !yield(prefix, x) {
		return false
	}
	for _, r := range x.Resources {
		if r.Nested != nil && !r.Nested.walk(prefix+r.Name+"/", yield) {
			return false
		}
	}
	return true
}
