// Package request presents a request to a template, in its protobuf JSON form. It
// decodes only what the template reads, and notes what comes from a tracked
// source or is secret.
package request

import "github.com/syncwaves/function-sync-waves/internal/template/value"

// The kinds of source whose reads are tracked.
const (
	// Composed is the observed resource that the source names, with its
	// connection details. Paths start at its wrapper: resource, status, id.
	Composed value.SourceKind = iota + 1
	// AnyComposed is every observed resource, present or not.
	AnyComposed
	// XRStatus is the observed XR's status.
	XRStatus
	// Context is the pipeline's context.
	Context
	// Required is the required resources of the requirement that the source
	// names, or of all requirements if it names none.
	Required
	// Desired is what earlier steps desire. It is a source only in a run that gathers evidence.
	Desired
	// Spec is the XR's spec. It has no outages, and is a source only in a run ByField.
	Spec
)
