// Package plan decides what one reconcile of a step does to each resource. It is a
// pure function of plain values:
//
//	Snapshot → Plan → Decisions
//
// Left alone, each resource would undergo its Action. Each rule in rules.go may give it
// Waits, which block that action, or only some fields of an update. Everything else
// follows from the waits: the outcome, the condition, the Warnings, the TTL and the
// token with which a user may thaw them.
package plan

import (
	"time"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// A Snapshot is all that a plan is made from.
type Snapshot struct {
	Now  time.Time
	Step Step
	XR   XR
	// Order has a node for each of the first Resources, in the same order.
	Order     *graph.Graph
	Resources []Resource
}

// A Step is what holds for all of a step's resources.
type Step struct {
	UsesWaves bool
	// Ordered makes changes wait their turn, as new resources do.
	Ordered bool
	// OutOfTurn has nothing wait for its turn. Only the offline commands assume that.
	OutOfTurn bool
	// Grace is how long a value that looks removed on purpose is waited for.
	Grace time.Duration
	// TTL is the response's while nothing waits.
	TTL time.Duration
	// Unanswered names the lookups that Crossplane has yet to answer.
	Unanswered []string
	// MayPrintMore says that a lookup can't be made yet, so that the template may print more than it has.
	MayPrintMore bool
	// UsagesPending says that the Usages which order deletion are still changing.
	UsagesPending bool
	// IsFirst says that no step of this function comes before.
	IsFirst            bool
	OtherStepsUseWaves bool
}

// XR is the composite resource.
type XR struct {
	UID       string
	CreatedAt time.Time
	Ready     bool
	// Settling says that it has just been edited, or says that it isn't ready. Its status may then be yet to come.
	Settling bool
	// Unresponsive says that Crossplane's circuit breaker drops its events.
	Unresponsive bool
	// Resumed says that it was paused until now.
	Resumed bool
	// Shown is the step's condition as the XR has it, or nil.
	Shown *Condition
	// LastProgress is when one of its resources was last created or turned ready.
	LastProgress time.Time
	// Thaw has the entries of its annotation thaw. Spent counts the tokens that are used up, by SpentKey.
	Thaw  []string
	Spent map[string]int
}

// A Role is what a Resource stands for.
type Role uint8

// The roles.
const (
	// Printed is a resource that this step prints.
	Printed Role = iota
	// Received is an earlier step's resource, which this step orders.
	Received
	// PassedThrough is an earlier step's resource, which this step may wait for, but leaves as it is.
	PassedThrough
	// Dropped is a live resource that no step so far prints.
	Dropped
	// Absent is a resource that the template reads, and that is neither live nor printed so far.
	Absent
	Gate
	// Block stands for documents whose names aren't known yet.
	Block
	// Details are the XR's connection details. Each is a field.
	Details
)

// An Action is what would happen to a resource if nothing waited.
type Action string

// The actions. Update is that of any live resource that is printed, whether or not it changes.
const (
	NoAction Action = ""
	Create   Action = "create"
	Update   Action = "update"
	Replace  Action = "replace"
	Delete   Action = "delete"
	// Finish is no resource's action. It is what a thaw does to an update that the cloud never shows.
	Finish Action = "finish"
)

// destroys reports whether the action deletes the live object.
func (a Action) destroys() bool { return a == Delete || a == Replace }

// An Owner says which step answers for a dropped resource.
type Owner uint8

// The owners.
const (
	ThisStep Owner = iota
	// LaterStep may have been taken out of the pipeline, so this one passes on what it would keep.
	LaterStep
	Nobody
)

// A Resource is a composed resource, or something else that takes part in the plan.
type Resource struct {
	Name   string
	Role   Role
	Action Action
	// Node is its place in the order. It is nil for Absent and Details. The rollout waits only for
	// a node that is InWave, which a Dropped one never is.
	Node  *graph.Node
	Place message.Place

	// Live is nil unless the object exists.
	Live *Live
	// Lack is nil unless it has a document that lacks a value.
	Lack *Lack
	// FollowsOutages says that outages are meant to change it: it has on-outage: Follow.
	FollowsOutages bool
	Timeout        time.Duration

	// Causes may be why it is created, replaced or deleted.
	Causes []Cause
	// Changes are the fields that an update would change. They are listed only if one may have a cause.
	Changes []Change
	// Mistake is a slip in the template that its action comes from, or nil.
	Mistake *Mistake
	// Retyped says how its document gives a live object another group or kind.
	Retyped string

	// HasUpdate says that it has a change to apply, where updates are ordered or it may be replaced.
	HasUpdate bool
	// Volatile says that its document changes on every call.
	Volatile bool
	// SpecMayBeNew says that the XR's spec or the template has changed since its last update.
	SpecMayBeNew bool
	// ReleaseGates are the indexes, among the Resources, of the gates before it that shut for each release.
	ReleaseGates []int

	Removal
	// Gate is set for a gate.
	Gate *GateTerms
	// Earlier is set if an earlier step has decided on it.
	Earlier *Earlier
	// AwaitsDeletionOf names what must be gone before its action, for deletion to go in reverse order.
	AwaitsDeletionOf string
}

// Live is the state of a live object.
type Live struct {
	UID   string
	Ready bool
	// Troubled says that its own conditions say it is unready or out of sync, even if it counts as Ready.
	Troubled bool
	// Status says why it isn't ready. Failed says that it never will be.
	Status string
	Failed bool
	// Unsynced is the reason of its condition Synced, if that is False.
	Unsynced string
	// Finished is when it turned ready, or finished its last change. UnreadySince is
	// zero unless it says so itself. ChangeBegan is when it was last given a change.
	Finished, UnreadySince, ChangeBegan time.Time
	// Unfinished says why it hasn't finished taking its last change.
	Unfinished string
	// CloudLags says that the cloud still shows an old value, and Updating that the change wasn't its creation.
	CloudLags, Updating bool

	Protected, RunningJob bool
	// Trap is a known way for it never to turn ready, or nil.
	Trap *message.Trap
}

// A Lack is why a document is incomplete.
type Lack struct {
	// Problem is its first missing value, or its first error.
	Problem message.Problem
	// From names the resources that it lacks a value from.
	From []string
	// HasRest says that its other fields could be applied.
	HasRest bool
}

// A Change is a field that an update would add, alter or remove.
type Change struct {
	Path          string
	Adds, Removes bool
	// Entangled says that the rest of the document mustn't go on without it: it is
	// also made from the XR's spec, or says what kind of object this is.
	Entangled bool
	Causes    []Cause
}

// A Mistake is a slip in the template, and how to mend it.
type Mistake struct{ What, Remedy string }

// Removal is what bears on deleting a dropped resource.
type Removal struct {
	Owner Owner
	// Successor is the index among the Resources of a new one that describes the same object, plus one. It is 0 if there is none.
	Successor int
	// These are indexes of the dropped resources that a live one may use: those that it comes
	// after, those in its own wave, and those that it has read from or has the name of.
	ComesAfter, SameWave, RefersTo []int
	// UsageEnds are the indexes of the two resources that a Usage names.
	UsageEnds []int
	// DoesNotProvePassage says that its being live doesn't show that a gate was passed.
	DoesNotProvePassage bool
	// Expected says of an Absent resource that an earlier step may yet print it.
	Expected bool
}

// GateTerms are what a gate asks for.
type GateTerms struct {
	graph.GateState

	// Approval is the annotation, with its value, that approves it. ApprovedAt is when that was set.
	Approval   string
	ApprovedAt time.Time
	Message    string
}

// Earlier is an earlier step's decision.
type Earlier struct {
	Outcome Outcome
	// Done says that what comes after it needn't wait. Outdated says that it has an ordered update to finish.
	Done, Outdated bool
	Obstacle       Obstacle
	Notice         *Notice
	// Patched says that a step in between has patched it while it is held.
	Patched bool
}

// A CauseKind is a way in which a source may have led to an action.
type CauseKind uint8

// The kinds of cause. Whether one blocks anything is for the rules to say.
const (
	// Lost is a value that the step found last time, and that is now missing.
	Lost CauseKind = iota
	// Shrunk is a value that has turned empty, or a list that may have lost an item.
	Shrunk
	// Flipped is a test that comes out otherwise than it did while its source was done.
	Flipped
	// NewTest is a test that the memo doesn't know, of a block that could print the resource and didn't run.
	NewTest
	// NewStatus is a field of the XR's status that such a block tests. The memo doesn't know it, and no step so far writes it.
	NewStatus
	// Leaving is a resource that may be dropped, that such a block reads, and that the memo has never found.
	Leaving
	// Predecessor is a predecessor that the field is made from.
	Predecessor
	// Blanked is a source of a field that would lose its value, where no memo says what it found.
	Blanked
	// StaleStatus is a field of the XR's status that this response changes.
	StaleStatus
	// LostGate is a lost value or a flipped test that a gate in front of the resource turns on.
	LostGate
	// NoValue is text such as <no value> in place of a value.
	NoValue
)

// A Cause is something in a source that an action, or a changed field, turns on.
type Cause struct {
	Kind CauseKind
	// Resource is the composed resource that it is in, if any. Foreign says that this is
	// a later step's, or another function's.
	Resource string
	Foreign  bool
	// Unready says that it is in a lookup that is unanswered, or whose object has turned unready.
	Unready bool
	// Part and Source name it for a message, as "size" and "the environment" do. Key tells it from other causes.
	Part, Source, Key string

	// OnStatus says that a test is on an object's status, and OnXR that it is on the XR's own conditions.
	OnStatus, OnXR bool
	// LooksRemoved says that a lost value was no secret, and leaves others in its map, which isn't a source's top level.
	LooksRemoved bool
	// MissingSince is when its grace began, or zero.
	MissingSince time.Time
	// Settable says that a user can set it to false, "" or [].
	Settable bool
	// DecidesExistence says that a new resource is printed, or has its name, because of it.
	DecidesExistence bool
	// MayStay says that a field of the XR's status is no longer written so far. A later step may yet write it.
	MayStay bool
	// HidesNothingLive says that a flipped test prints a new resource in place of others, of which none is live.
	HidesNothingLive bool
}
