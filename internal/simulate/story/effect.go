package story

import "github.com/syncwaves/function-sync-waves/internal/message"

// A Verb says what became of a resource.
type Verb string

// The verbs of an effect.
const (
	Create Verb = "create"
	Update Verb = "update"
	// Immutable is an update of a field that can't change.
	Immutable Verb = "immutable"
	Replace   Verb = "replace"
	Delete    Verb = "delete"
)

// An Effect sums up what some reconciles did to one resource.
type Effect struct {
	Verb Verb
	// Resource is its path from the top XR.
	Resource, Group, Kind string
	// Place is where it is written, unless it is deleted.
	Place message.Place
	// Edits are those of an update or a replacement.
	Edits []Edit
	// WaitsFor is what has to come first, such as a gate.
	WaitsFor []string
	// Refused says that the API server turns the update down.
	Refused bool
	// Abandons says that a replacement has another group or kind, so Crossplane leaves the old object behind.
	Abandons bool
	// Turn counts reconciles. The effects of one turn come in no order.
	Turn int
}
