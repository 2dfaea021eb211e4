package value

import (
	"math"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A SourceKind tells sources apart. The caller gives the kinds their meaning, and
// keeps them below mostKinds.
type SourceKind uint8

const mostKinds = 8

// A Source is a part of the data whose reads are tracked. One run has one
// Source for each kind and name, so pointers can be compared.
type Source struct {
	Kind SourceKind
	Name string
	// Public says that evidence may name its values, as it does those in the template's text.
	Public bool
	// NeverFails says that it has no outages.
	NeverFails bool

	id   int
	prov *Provenance
	// needed is prov with no evidence: what any part of the source reads and needs.
	needed *Provenance
	// alone is the set of just this source.
	alone [1]*Source
	// members is the kind of the sources that a group holds, one under each key.
	members SourceKind
	// group is the group that the source is a member of.
	group   *Source
	tracker *Tracker
	// namesake is an earlier source of another kind.
	namesake *Source
}

// Provenance returns the provenance of the source's own value.
func (s *Source) Provenance() *Provenance { return s.prov }

// Presence returns the provenance of whether the source is there. It has no
// evidence, since each part that is read has its own.
func (s *Source) Presence() *Provenance { return s.needed.Decision() }

// Member returns the source that a group holds under a key, or would hold.
func (s *Source) Member(key string) *Source { return s.tracker.Source(s.members, key) }

// order sorts no source last, since a named one explains more.
func (s *Source) order() int {
	if s == nil {
		return math.MaxInt32
	}
	return s.id
}

// A Use is what a template did with a value.
type Use uint8

// The uses of a value.
const (
	AsText Use = iota
	AsMap
	AsList
	AsNumber
	// AsCondition is a guard: the template copes with the value's absence.
	AsCondition
)

// A Lookup is a key that a template looked up.
type Lookup struct {
	// Source holds the key. It is nil for a printed <no value> of other data.
	Source *Source
	Site   Site

	// The rest is filled in only when the run is traced.

	// Path leads from the source's root to the key. A list's index is "[3]".
	Path []string
	// Missing says that the key is missing or null.
	Missing bool
	Use     Use
	// Label is free for the caller to remember its copy of the lookup in.
	Label any

	// alone is the list of just this lookup.
	alone [1]*Lookup
}

// A Site is an expression of a template.
type Site interface {
	// Describe returns where the expression is, and its text.
	Describe() (message.Place, string)
}
