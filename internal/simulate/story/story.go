// Package story holds what happened in a simulation, ready to be shown:
// placeholders are in their friendly form, and secrets are masked.
package story

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// A Rollout is one simulation from start to end. The name of a nested XR's
// resource is its path from the top, such as postgres/release.
type Rollout struct {
	// Subject says which XR was simulated, and with which files.
	Subject string
	Moments []Moment
	// Failure is nil if the rollout converged.
	Failure *Failure
	// Skipped names the steps that didn't run.
	Skipped []string
	// Findings are all that there is to say besides the Failure.
	Findings []finding.Finding

	// Composite is the XR at the end, and Resources are what it composed, in
	// the order of their creation.
	Composite kube.Object
	Resources []FinalResource
	// ConnectionDetails are the XR's. ConnectionSecrets are the Secrets that it and nested XRs publish.
	ConnectionDetails map[string]string
	ConnectionSecrets []kube.Object
	Order             *Order
	// Deletion is nil unless it was asked for.
	Deletion *Deletion
}

// AllFindings returns the Findings, and the Failure as one more.
func (r *Rollout) AllFindings() []finding.Finding {
	if r.Failure == nil {
		return r.Findings
	}
	return append(slices.Clip(r.Findings), r.Failure.Finding())
}

// Converged reports whether the rollout ended, with nothing that a cluster would refuse.
func (r *Rollout) Converged() bool {
	return r.Failure == nil && finding.Judge(r.Findings) != finding.Failed
}

// NeverReady reports whether the XR stays unready though nothing waits.
func (r *Rollout) NeverReady() bool {
	return slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Rule == finding.NeverReady })
}

// A Moment is one reconcile, or one event between reconciles.
type Moment struct {
	// Nested names the nested XR that it concerns. It is empty for the top XR.
	Nested    string
	Event     string
	Reconcile *Reconcile
}

// A Reconcile is one run of the pipeline that changed something.
type Reconcile struct {
	Number  int
	Changes []Change
	// Holds and Releases name the resources that began and ceased to be held. All
	// that are held would be most of a large rollout, in every reconcile.
	Holds, Releases []string
	// Reason and Message are those of the condition WavesReady, or of a Fatal.
	Reason, Message string
}

// Fatal is the reason of a reconcile after which nothing is applied.
const Fatal = "Fatal"

// Names returns the resources that had that action.
func (r *Reconcile) Names(action Action) []string {
	names := []string{}
	for _, c := range r.Changes {
		if c.Action == action {
			names = append(names, c.Name)
		}
	}
	return names
}

// An Action is what a reconcile did with a resource.
type Action uint8

// The actions, in the order in which they are shown.
const (
	Created Action = iota
	Updated
	Deleted
	Kept
)

// A Change is one resource's part in a reconcile.
type Change struct {
	Action            Action
	Name, Group, Kind string
	// Wave is nil for a resource that isn't in a numbered wave.
	Wave *int64
	// Protection says that it is a Usage or a barrier that the function adds.
	Protection bool
	// Replaced marks a deletion, and then a creation, that together replace the
	// resource. The creation has the Fields and Edits in which the two objects differ.
	Replaced bool
	// Partly says of a kept resource that its other fields go on.
	Partly bool
	// Place is where the resource is written, unless it is deleted or kept.
	Place message.Place
	// Fields are the paths that an update changed, each list as one. Edits have the detail.
	Fields []string
	Edits  []Edit
	Flows  []Flow
	// WaitsFor is what had to come first, and the simulation only assumed.
	WaitsFor []string
}

// An Edit is one changed value. From or To is nil if the field wasn't there, or is gone.
type Edit struct {
	Path string
	// Keys are the steps of Path.
	Keys     []string
	From, To any
	// Immutable says why a live resource can't take the edit, as a clause. It is empty for most.
	Immutable string
	// StandIn is set if To has a placeholder, which may stand for the live value. Equal ones are of equal values, even if those are masked.
	StandIn string
}

// A Flow is a value that a resource took from another.
type Flow struct {
	// From is the other resource's name and the path in it.
	From string
	// To is the field that got the value. It is empty if that can't be told.
	To string
	// Value is empty for a map or a list.
	Value string
}

// A FinalResource is a composed resource at the end.
type FinalResource struct {
	Name   string
	Object kube.Object
	// Protection says that it is a Usage or a barrier that the function adds.
	Protection bool
}

// An Order is the graph that one XR's rollout follows.
type Order struct {
	Nodes []Node
	Edges []Edge
}

// A Node is a resource or a gate.
type Node struct {
	Name string
	// Detail is a resource's kind, or what a gate waits for.
	Detail string
	Gate   bool
	Wave   *int64
	// Nested is the order inside a nested XR.
	Nested *Order
}

// An Edge says that a node depends on another, or takes values from it.
type Edge struct {
	// From and To are indexes of Nodes.
	From, To int
	// Values are paths in From.
	Values []string
}

// A Deletion is the order in which an XR's resources go when it is deleted.
type Deletion struct {
	// Rounds are in order. The resources of one round go together.
	Rounds [][]string
	// Stuck are kept for ever by Usages that form a cycle.
	Stuck []string
	// Nested has the deletion inside each nested XR, by its name here.
	Nested map[string]*Deletion
}
