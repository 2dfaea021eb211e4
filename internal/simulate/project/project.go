// Package project reads the files that a simulation starts from.
package project

import (
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// Paths are what the user named on the command line.
type Paths struct {
	// Inputs is one folder, or the XR's file followed by files and folders with
	// Compositions and XRDs.
	Inputs []string
	// XRsElsewhere says that Inputs need hold no XR, and may start with a Composition's file.
	XRsElsewhere bool
	// XRsInEach says that each of Inputs may hold XRs, and none need, unless the first is an XR's file.
	XRsInEach bool
	// Fallback are files and folders whose XRDs, Compositions, Functions and
	// EnvironmentConfigs count where Inputs have none.
	Fallback    []string
	Definitions []string
	Schemas     []string
	Observed    []string
	// Exports, if it is set, spares reading Observed again.
	Exports     *Exports
	Required    []string
	Credentials []string
	// ContextFiles and ContextValues are by context key. Values win.
	ContextFiles  map[string]string
	ContextValues map[string]string
	Statuses      string
	Templates     string
	// Excluded is what a search of Inputs passes over.
	Excluded Exclusion
	// Settings has statuses that serve a whole repository, unless Statuses names a file. It may be zero.
	Settings Document
}

// A Project is all that a simulation starts from.
type Project struct {
	// XRs are the composite resources and the claims to play. The likeliest is first.
	XRs []Document
	// OnlyItsXRs says that the user named the file of the XRs, so other Compositions are of no concern.
	OnlyItsXRs bool
	// XRsBeside lie beside a Composition's file that was named in the XR's place.
	XRsBeside []Document
	Catalog
	// Schemas are those of the CRDs and XRDs that were given, or lie among the files.
	Schemas *schema.Set
	// SchemasGiven says that the user named some.
	SchemasGiven bool
	// crdFiles hold only CRDs, and aren't parsed.
	crdFiles []string
	// Functions are those that the files declare, by name.
	Functions map[string]Function
	// Observed are the objects that are live at the start, and ObservedUntil is the last time that they tell of.
	Observed      []*Observed
	ObservedUntil time.Time
	index         observedIndex
	// Required are the objects that requirements may select.
	Required []Document
	required lookupIndex[*Document]
	// Lookup finds more of those in a cluster. It is nil unless one is read.
	Lookup Lookup
	// environments are the EnvironmentConfigs among the files. They count unless a flag gives some.
	environments []Document
	// Credentials are the Secrets that steps may name.
	Credentials []Document
	Context     *structpb.Struct
	// Statuses are by resource name. A nested XR's resource is parent/name.
	Statuses map[string]Status
	// Templates stands in for a FileSystem source's folder.
	Templates string
	// Findings are about the files.
	Findings finding.List
	// SharedStatuses says that Statuses serve other XRs too, so a name that is unused is no mistake.
	SharedStatuses bool
	excluded       Exclusion
	// Root is the first of the inputs.
	Root string
	// Broken are the files that look like manifests, and were passed over.
	Broken []BrokenFile
}

// A Function is the package that steps call by its name.
type Function struct {
	Document
	// Named says that the user named its file.
	Named bool
}

func isEnvironment(d Document) bool { return IDOf(d.Object).isEnvironment() }

func (id ID) isEnvironment() bool {
	return id.Group == crossplaneGroup && id.Kind == kindEnvironment
}
