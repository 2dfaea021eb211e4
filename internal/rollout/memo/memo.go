// Package memo is what the function remembers of a resource from one call to the
// next, in an annotation on that resource. Clusters store the format, which
// docs/contributing/memo.md describes, so it may only change by a new version.
package memo

import "time"

// A Memo has a record from the step that renders the resource, and then one from
// each later step that prints it again or orders it.
type Memo []Record

// A Record is what one step remembers.
type Record struct {
	// Step counts the steps of this function, from 1.
	Step int
	// ExistenceInputs decided that the document was printed, and under which name.
	// ContentInputs are the rest of what it found.
	ExistenceInputs, ContentInputs Findings
	// FindingsUnknown says that the record was begun on a kept resource, so it has no findings yet.
	FindingsUnknown bool
	// Graces are those of the values that the findings have, and that are missing.
	Graces []Grace
	// Mark is the resource's ready mark while it has no document: "true", "false" or "".
	Mark string
	// Spent counts the tokens for thaw that are used up.
	Spent []Spent
	// Restamp is set once writing a memo has raised the resource's generation.
	Restamp Restamp

	Timeline
	Hosted
}

// A Timeline is what releases and deadlines go by. Times are zero unless they apply.
type Timeline struct {
	// Digest is a hash of the document that was last applied. Volatile says that it
	// leaves out parts from the clock or from chance.
	Digest   string
	Volatile bool
	// DigestWithoutSelf leaves out what the document read from its own resource. It is empty if that was nothing.
	DigestWithoutSelf string
	// Changing says that the resource has yet to finish taking that document, and
	// Mirrors are the fields that its status must stop showing the old values of.
	Changing bool
	Mirrors  []Mirror
	// Began is when the live resource was last given a change, and Finished when it last finished one.
	Began, Finished time.Time
	Releases        []Release
}

// Hosted is what a resource remembers for something that has no memo of its own.
type Hosted struct {
	// StepInputs are what the step found in its conditions, in the XR's connection details, and for the resources whose memo may be out of date.
	StepInputs Findings
	// GateReceipts and Replaced are for resources that are deleted, to be created again.
	GateReceipts []GateReceipt
	Replaced     []Replaced
}

// A GateReceipt says that a resource that is being replaced has passed a gate. Each text
// is a Key, and Release is empty for a gate that has none.
type GateReceipt struct{ Gate, Release string }

// Replaced is the old object of a resource that is being replaced. Resource is a Key of the resource's name.
type Replaced struct{ Resource, UID, APIVersion, Kind, Namespace, Name string }

// A Mirror is a field's path below spec.forProvider, and a hash of its old value.
type Mirror struct{ Path, Old string }

// A Release says how a resource stands with a gate in front of it. Each text is a Key.
type Release struct {
	Gate string
	// Live is the last release that the gate let through to the resource.
	Live string
	// Next is the one that it waits for, Since that time.
	Next  string
	Since time.Time
}

// A Grace says since when a value has looked removed on purpose. Value is a Key of its address.
type Grace struct {
	Value string
	Since time.Time
}

// Spent counts the used tokens for one action on one resource, which Key stands for.
type Spent struct {
	Key   string
	Count int
}

// A Restamp says that generation To differs from From only in our annotations.
type Restamp struct{ From, To int64 }

// Of returns the step's record, or nil.
func (m Memo) Of(step int) *Record {
	for i := range m {
		if m[i].Step == step {
			return &m[i]
		}
	}
	return nil
}

// Finished returns when the resource last finished taking a change, or the zero time.
func (m Memo) Finished() (last time.Time) {
	for i := range m {
		if m[i].Finished.After(last) {
			last = m[i].Finished
		}
	}
	return last
}
