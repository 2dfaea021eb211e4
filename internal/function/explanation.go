package function

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// Assumptions are what an offline caller takes to be true, whatever the request shows.
type Assumptions struct {
	// Now is the time, unless it is zero.
	Now time.Time
	// OpenGates names the gates whose condition holds.
	OpenGates map[string]bool
	// Ready says of a resource that it is ready, or isn't. A document's own ready: "False" still counts.
	Ready map[string]bool
	// DependsOn adds, by a resource's name, to its annotation depends-on.
	DependsOn map[string][]string
	// Tests asks for the template's tests, which cost time in a step without waves.
	Tests bool
	// Address gives what getHostByName finds. Explain never asks DNS, so it has a default.
	Address func(host string) string
	// Blocks asks for the blocks of documents, and for what each fault turns on.
	Blocks bool
	// Standings asks how each live resource is doing, and which values come from chance.
	Standings bool
	// AsPeer has a step without waves act as function-go-templating does, with no protection.
	AsPeer bool
	// OutOfTurn has no resource wait for its turn. It still waits for the values that it lacks.
	OutOfTurn bool
	// Readers asks for what depends on each source.
	Readers bool
	// Secrets are the paths in the request of values that are made from secrets, as a
	// template would write them. A list's index is "[3]".
	Secrets [][]string
}

// An Explanation is a response and how it came about, as far as the call got.
// Unlike the response, it may hold texts that are made from secrets.
type Explanation struct {
	Response *fnv1.RunFunctionResponse
	// FatalPlaces are those that the response's Fatal names.
	FatalPlaces        []message.Place
	Mistakes, Warnings []Finding

	// Template is the text of the step's template and libraries.
	Template []TemplatePart
	// Lookups are all that the template made in sources. Lacking are those whose absence matters.
	Lookups, Lacking []*Lookup
	Faults           []Fault
	// Tests are those that the output turns on, if they were asked for.
	Tests []Test
	// Blocks are the blocks of documents, if they were asked for.
	Blocks []Block
	// Readers are the parts of the run that depend on a source, if they were asked for.
	Readers []Reader
	// PrintedSecrets are the outputs of the actions that printed a secret.
	PrintedSecrets []string
	// SecretNames are the texts made from secrets that messages may quote, such as a resource's name.
	SecretNames []string
	Documents   []*Document
	// MayRenderMore says that some resources' names aren't known yet.
	MayRenderMore bool
	// Renamed gives the name that all else here has for a resource, by the one that Response has.
	Renamed map[string]string

	UsesWaves bool
	// Condition is the step's own. It is nil for a step without waves that has had nothing to report.
	Condition       *fnv1.Condition
	ConditionPlaces []message.Place
	// Kept has the live resources that stay as they are, wholly or in some fields.
	Held, Kept []string
	// PartlyKept are those of them whose other fields go on.
	PartlyKept []string
	// Pending has all that waits, and all that the step is about to create, replace or delete.
	Pending []Pending
	// Replaced are left out of the response, to be created again.
	Replaced  []string
	Graces    []Grace
	Deadlines []Deadline
	Nodes     []*Node
	// Standings are by resource name, if they were asked for.
	Standings map[string]Standing
	// Numbered says that something is in another wave than 0.
	Numbered bool
	// Precedes reports whether one resource is a predecessor of another.
	Precedes func(first, then string) bool
}

// A Finding is a message, and the places that it names.
type Finding struct {
	Text   string
	Places []message.Place
}

// FindingAt returns a finding about one place, which may be zero.
func FindingAt(place message.Place, format string, args ...any) Finding {
	return findings([]message.Problem{{Place: place, Cause: message.Textf(format, args...)}})[0]
}

// A Role is what a document is for.
type Role uint8

// The roles that callers tell apart.
const (
	OtherRole Role = iota
	ResourceRole
	GateRole
	XRRole
	ConnectionDetailsRole
)

// A Document is one document of the template's output.
type Document struct {
	Role  Role
	Place message.Place
	// Name is a resource's or a gate's. It is empty while it isn't known.
	Name, Kind string
	// NameLacks says that Name is made from a missing value.
	NameLacks bool
	// Secret says that it is made from a secret, and Malformed that it is invalid though it lacks nothing.
	Secret, Malformed bool
	Readiness         kube.Readiness
	// Reads names the composed resources that it depends on, and Needs those that it reads with no guard.
	Reads, Needs []string
	// Sources are those that it depends on.
	Sources []Source
	// Flows are the values that it is made from, and Lacking the missing ones among them.
	Flows, Lacking []*Lookup
	// LacksInput says that all it lacks is of no source, such as a field of the XR's spec.
	LacksInput bool
	// Text is as it was printed. PlaceOfLine says where a line of it is written.
	Text        string
	PlaceOfLine func(line int) message.Place
	// TestsBehind returns the tests that decide on a field, or with no path on
	// whether the document is printed. It is nil unless they were asked for.
	TestsBehind func(path []string) []Test
	Gate        GateTerms

	piece *stream.Piece
}

// GateTerms say what a gate asks for. One that is incomplete counts as having a condition.
type GateTerms struct {
	Condition, Approval bool
	Delay               time.Duration
}

// A NodeID names a resource or a gate.
type NodeID struct {
	Name string
	Gate bool
}

// A Node is a resource or a gate that the step's order knows of.
type Node struct {
	NodeID
	// InWave is false for a resource that is dropped, or that another step renders.
	InWave bool
	Wave   int64
	// Last says that the wave isn't known, so it comes after all others.
	Last bool
	// After is what it depends on, apart from its wave.
	After []NodeID
	// Due says that its predecessors are done, and Done that nothing has to wait for it.
	Due, Done bool
	// Obstacle says why it isn't done, unless it only waits for its predecessors. Reason is the one that this gives the condition.
	Obstacle, Reason string
	// Wait is set for a gate that is due and shut.
	Wait *GateWait
}

// A GateWait says what keeps a gate shut.
type GateWait struct {
	Condition bool
	// Approval is what the XR's annotation must say, or empty if none is awaited.
	Approval string
	// Until is the end of its delay, or zero.
	Until time.Time
}

// A Grace is a wait for a missing value that ends by itself.
type Grace struct {
	// Subject is what keeps its old value until then.
	Subject string
	// LookedUp says that the value is missing from the context or a requirement.
	LookedUp bool
	Ends     time.Time
}

// A Deadline is when a resource or a gate runs into its timeout.
type Deadline struct {
	Name string
	At   time.Time
}

// Pending is what is yet to happen to a resource, and what that waits for.
type Pending struct {
	Name  string
	Place message.Place
	// Action is create, update, replace or delete.
	Action string
	// Fields are those of an update that its waits are about. The rest waits too, unless the resource is in PartlyKept.
	Fields []string
	// Waits is empty if the action goes through in this reconcile.
	Waits []Wait
	// Token is the entry of the XR's annotation thaw that ends the waits, or "" if none can.
	Token string
}

// A Wait is one reason for an action to wait.
type Wait struct {
	// Rule names the kind of reason, such as lost-value. Reason is the one that it gives the condition.
	Rule, Reason string
	// On is the resource that it waits for, if any. Key tells its cause from others, and is the same for every XR.
	On, Key string
	// Source names what a lost value is missing from, such as "the environment".
	Source string
	// Why follows "it would be deleted, ". It is empty for a wait that the order alone explains. Advice is a sentence, or empty.
	Why, Advice string
	// Until is the end of its grace, or zero.
	Until time.Time
	// LookedUp says that its cause is in the context or a requirement.
	LookedUp bool
	// ForSource says that it turns on nothing but a source that the resource itself reads.
	ForSource bool
}

// A Source is a part of the request that can fail by itself.
type Source uint8

// The sources that callers tell apart.
const (
	OtherSource Source = iota
	ComposedSource
	// AllComposedSource is the map of all composed resources.
	AllComposedSource
	XRStatusSource
	ContextSource
	RequiredSource
)

// A Use is what a template did with a value.
type Use uint8

// The uses of a value. AsCondition is a guard: the template copes with the value's absence.
const (
	AsText Use = iota
	AsMap
	AsList
	AsNumber
	AsCondition
)

// A Lookup is a key that a template looked up in a source.
type Lookup struct {
	Source Source
	// Name is the composed resource's, or the requirement's.
	Name string
	// Path leads to the key. That of a composed resource starts with resource or connectionDetails.
	Path    []string
	Site    Site
	Missing bool
	Use     Use
}

// A Site says where a lookup is written. That costs time, and few are ever shown.
type Site interface {
	Describe() (where message.Place, expression string)
}

// Place returns where the lookup is written.
func (l *Lookup) Place() message.Place {
	where, _ := l.Site.Describe()
	return where
}

// A Fault is an error that the template ran on past.
type Fault struct {
	Place      message.Place
	Expression string
	// Deliberate says that the template called fail.
	Deliberate bool
	// OfShape says that a value is missing or of the wrong type, whatever its content.
	OfShape bool
	// TurnsOn are the parts of sources that led to it, if blocks were asked for.
	TurnsOn []Part
	// Lacks says that a missing value led to it. Lacking are those of them that a source lacks.
	Lacks          bool
	Lacking, Flows []*Lookup
	// Reads names the composed resources that led to it.
	Reads []string
}
