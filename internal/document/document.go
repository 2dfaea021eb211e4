// Package document reads a template's output as documents.
package document

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Set is all that one step rendered.
type Set struct {
	// Documents are in the order of the output. Of resources that share a name,
	// only the last is here.
	Documents []*Document
	// Flaws are those of all documents, in order.
	Flaws []Flaw
	// UsesWaves says that the input, the template's text or its output uses
	// waves.
	UsesWaves bool
	// Waits says that a document may be incomplete: the step uses waves, or lacks a
	// value that an earlier one is yet to pass on. Without it, a template that has
	// an error gives that flaw and no documents.
	Waits bool
	// These say that the template's text has a document of the kind Context, ExtraResources or CompositeConnectionDetails.
	MayWriteContext, MayLookUp, MayWriteDetails bool
	// Unused are the errors that no document uses.
	Unused []*value.Fault
	// Requirements are the complete ones of all ExtraResources documents.
	Requirements map[string]*fnv1.ResourceSelector
	// SpoiltRequirements are those of the documents that an error has left a hole in, as if it had printed
	// nothing. They may be wrong, so they serve only to find out whether fresh answers end that error.
	SpoiltRequirements map[string]*fnv1.ResourceSelector
	// Mistakes are likely mistakes that don't change the result.
	Mistakes []message.Problem
	// Deciders are all that decides which documents there are.
	Deciders stream.Deciders
	// Printable is all that the template's text could print.
	Printable stream.Printable
	// Overwritten are the resources whose documents are lost to a mistake, by name.
	Overwritten map[string]Overwrite
	// Secrets are the texts made from secrets that documents hand on, such as a
	// name or a gate's message. No message may show them.
	Secrets []string
}

// A Flaw is why some document isn't valid.
type Flaw struct {
	message.Problem
	// Final says that no value that may still come can mend it.
	Final bool
}

// A Role is what a document is for.
type Role uint8

// The roles of a document.
const (
	// Resource is a composed resource. So is a document too incomplete to tell.
	Resource Role = iota
	// SkippedBlock stands for documents that can't be rendered yet.
	SkippedBlock
	Gate
	// XR carries the XR's status.
	XR
	ConnectionDetails
	Conditions
	Context
	Requirements
)

// A Document is one YAML document of the output.
type Document struct {
	Role  Role
	Place message.Place
	// Name is a resource's or a gate's. It is empty while it isn't known.
	Name string
	// Object is the document less the annotations that are stripped. For a
	// resource or a gate it is missing if Provenance is Unknown or Invalid is set.
	Object object.View
	// Ref is that of Object.
	Ref kube.Ref
	// RefBesideHoles is that of a document with holes, if there is none in its metadata.name.
	RefBesideHoles *kube.Ref
	// Provenance says what the document reads, needs and lacks, and holds its faults.
	Provenance *value.Provenance
	// Piece is the document's text. It is nil for one that only may be there.
	Piece *stream.Piece
	// Invalid says why the text isn't a valid document, with its place and no
	// secret. An absent value may be the cause, so it isn't always Fatal.
	Invalid error
	// NameAbsent are the absent values that Name is made from. If one of them
	// makes the document incomplete, its name isn't known.
	NameAbsent []*value.Lookup

	Order     Order
	Readiness kube.Readiness
	Care      Care
	// StatesReady says that it has the ready annotation, be that Unspecified.
	StatesReady bool
	// Gate is set for a complete gate.
	Gate *GateSpec

	// Entries are the complete ones of the XR's status, or of a Context's data.
	Entries object.View
	// Details are the complete connection details.
	Details map[string][]byte
	// Conditions are the complete ones of a ClaimConditions document.
	Conditions []*fnv1.Condition
	// Gaps say where Entries or Details are incomplete.
	Gaps []Gap

	rest func() object.View
	// draft is set if its text may have blanks.
	draft *draft
}

// Blanks returns the places where it prints <no value> or the like. They are
// mistakes only if the document is used, and not while it waits.
func (d *Document) Blanks() []message.Problem {
	if d.draft == nil {
		return nil
	}
	return d.draft.blanks()
}

// Rest returns an incomplete resource with stream.Placeholder for all that isn't known. It is missing if that doesn't parse.
func (d *Document) Rest() object.View {
	if d.rest == nil {
		return object.View{}
	}
	return d.rest()
}

// A Gap is a part of a document's entries that isn't known yet.
type Gap struct {
	// Path leads to the entry. It is empty for all of them.
	Path []string
	// Open says that the entry is a map whose keys aren't all known.
	Open bool
}

// Order is what a document's annotations say of its place in the rollout.
type Order struct {
	// Wave is 0 without the annotation. For a skipped block it is the lowest
	// wave written there.
	Wave int64
	// HasWave says that the annotation is there, and its value is known.
	HasWave bool
	// Last says that the wave isn't known, so the document counts after all others.
	Last bool
	// DependsOn holds names and patterns.
	DependsOn   []string
	NonBlocking bool
}
