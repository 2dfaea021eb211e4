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

// An Outcome is what the response does with a resource.
type Outcome uint8

// The outcomes.
const (
	// Emitted is printed as its document has it, except for the KeptFields.
	Emitted Outcome = iota
	// Held isn't live, and is left out for now.
	Held
	// Kept stays as it was last applied.
	Kept
	// Deleted is live, and is left out.
	Deleted
	// Replaced is left out until it is gone, and is then created again.
	Replaced
)

// deletes reports whether the live object goes.
func (o Outcome) deletes() bool { return o == Deleted || o == Replaced }

// A Decision is the plan for one resource.
type Decision struct {
	graph.Standing

	Outcome Outcome
	Waits   []Wait
	// KeptFields are the indexes of the Changes that aren't applied to an Emitted resource.
	KeptFields []int
	// Token is the entry of the XR's annotation thaw that would end the waits, or "" if none could.
	Token string
	// Thawed are the actions that the annotation confirms. Spent are the keys of the tokens that are now used up.
	Thawed []Action
	Spent  []string
	// OnPurpose says of a dropped or absent resource that no outage is why it isn't printed.
	OnPurpose bool
	// Outdated says that later waves wait for its update to finish.
	Outdated bool
	// Obstacle is why it isn't done, unless it only waits for its predecessors.
	Obstacle Obstacle
	// Notice is what the condition says of its waits, or nil.
	Notice *Notice
	// Deadline is when it will have timed out, or zero.
	Deadline time.Time
}

// IsThawed reports whether the user has confirmed an action.
func (d *Decision) IsThawed(action Action) bool { return slices.Contains(d.Thawed, action) }

// A Wait blocks a resource's action, or some fields of its update.
type Wait struct {
	Rule Rule
	// On names the resource that it waits for, if any. Key is its Cause's, if it has one.
	On, Key string
	// Why follows "x would be deleted, ". Advice is a sentence on what else ends the wait.
	Why, Advice string
	Reason      Reason
	// Fields are the indexes of the Changes that it blocks. Whole says that it blocks the rest too.
	Fields []int
	Whole  bool
	// IgnoresThaw says that no thaw ends it.
	IgnoresThaw bool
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

// A Reason is what the step's condition gives as its reason. Of those that apply, it gives the highest.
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

// A Condition is what a step reports on the XR. It is True if its reason is Complete.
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
	Rule                              Rule
}
