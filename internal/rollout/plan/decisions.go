package plan

import (
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// Decisions are a step's plan.
type Decisions struct {
	// Resources[i] is the decision on the snapshot's Resources[i].
	Resources []Decision
	// Condition is nil for a step without waves that has never had anything to report.
	Condition *Condition
	// Unready marks the XR not ready.
	Unready  bool
	Warnings []message.Problem
	TTL      time.Duration
	// WavesDone says that nothing waits for the last wave.
	WavesDone bool
}

// An Outcome is what the response holds for a resource.
type Outcome uint8

// The outcomes.
const (
	// Emitted is its document, in which the KeptFields stay as they are.
	Emitted Outcome = iota
	// Held is nothing, for a resource that isn't live.
	Held
	// Kept is what was last applied.
	Kept
	// Deleted is nothing, for a live resource.
	Deleted
	// Replaced is nothing, for a live resource that is created again once it is gone.
	Replaced
)

// A Decision is the plan for one resource.
type Decision struct {
	graph.Standing

	Outcome Outcome
	Waits   []Wait
	// KeptFields are the places, among the Changes of an Emitted resource, of those that aren't applied.
	KeptFields []int
	// Token is the entry of the XR's annotation thaw that would end the waits, or "" if none could.
	Token string
	// Thawed are the actions that the annotation confirms. Spent are the keys of the tokens that are now used up.
	Thawed []Action
	Spent  []string
	// OnPurpose says of a dropped or absent resource that no outage is why it isn't printed.
	OnPurpose bool
	// Outdated says that later waves wait for its update.
	Outdated bool
	// Obstacle is why it isn't done, unless it only waits for its predecessors.
	Obstacle Obstacle
	// Notice is what the condition says of its waits, or nil.
	Notice *Notice
	// Deadline is when it will have timed out, or zero.
	Deadline time.Time
}

// Blocking returns the waits of a resource that no thaw has ended.
func (d *Decision) Blocking(r *Resource) []Wait { return d.blockedBy(r) }

// IsThawed reports whether the user has confirmed an action.
func (d *Decision) IsThawed(action Action) bool { return slices.Contains(d.Thawed, action) }

// A Wait blocks a resource's action, or some fields of its update.
type Wait struct {
	Rule Rule
	// On names the resource that it waits for, if any. Key is that of its cause.
	On, Key string
	// Why follows "x would be deleted, ". Advice is a sentence on what else ends the wait.
	Why, Advice string
	Reason      Reason
	// Fields are the places of the Changes that it blocks. Whole says that it blocks the rest too.
	Fields []int
	Whole  bool
	// Firm says that no thaw ends it.
	Firm bool
	// Substitute says that a new resource is printed only because of an outage. Nothing waits for it.
	Substitute bool
	// Grace is set if the wait ends by itself.
	Grace *Grace
}

// A Grace is the time for which a value that looks removed on purpose is waited for.
type Grace struct {
	Since, Ends time.Time
	// Begins says that it isn't in a memo yet, and is to be put there.
	Begins bool
}

// A Reason is one of the condition's. Of those that apply, the highest is given.
type Reason uint8

// The reasons.
const (
	NoReason Reason = iota
	Complete
	Waiting
	WaitingForGate
	WaitingForValue
	Protected
	Failed
)

var reasonNames = []string{"", "Complete", "Waiting", "WaitingForGate", "WaitingForValue", "Protected", "Failed"}

func (r Reason) String() string { return reasonNames[r] }

// ReasonNamed returns NoReason for a name that isn't one.
func ReasonNamed(name string) Reason { return Reason(max(0, slices.Index(reasonNames, name))) } //nolint:gosec // The list is short.

// A Condition is a step's on the XR. It is True if its reason is Complete.
type Condition struct {
	Reason  Reason
	Message string
	// Places are those in the template that the message is about.
	Places []message.Place
	// Since is when the XR's condition last changed. It is set only in XR.Shown.
	Since time.Time
}

// An Obstacle is why a node of the order isn't done.
type Obstacle struct {
	Reason Reason
	Detail string
	Places []message.Place
}

// A Notice says what would happen to a resource: "SUBJECT would VERB, WHY. ADVICE To confirm: TOKEN".
type Notice struct {
	Subject, Verb, Why, Advice, Token string
	Reason                            Reason
}
