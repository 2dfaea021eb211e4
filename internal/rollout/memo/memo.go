// Package memo is what the function remembers of a resource from one call to the
// next, in an annotation on that resource. Clusters store the format, which
// docs/reference/memo.md describes, so it may only grow by a new version.
package memo

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"time"
)

// MostBytes is the greatest length of a memo.
const MostBytes = 2 << 10

// A Memo has a record from the step that renders the resource, and then one from
// each later step that prints it again.
type Memo []Record

// A Step is a place in the pipeline. Number counts the steps that use waves.
// After counts on from there, through the steps that have none.
type Step struct{ Number, After int }

// Compare orders steps as the pipeline does.
func (s Step) Compare(o Step) int {
	return cmp.Or(cmp.Compare(s.Number, o.Number), cmp.Compare(s.After, o.After))
}

// A Record is what one step remembers.
type Record struct {
	Step Step
	// Around is what decided that the document was printed, and under which name.
	// Inside is the rest of what it found.
	Around, Inside Findings
	Grace          Grace
	// Details is what the XR's connection details found, as the XR has no memo.
	Details      Findings
	DetailsGrace Grace
	// Restamp is set once writing a memo has raised the resource's generation.
	Restamp Restamp
	// Blind says that the record was begun on a frozen resource, so it has no findings yet.
	Blind bool
	Timeline
}

// A Timeline is what releases and deadlines go by. Times are zero unless they apply.
type Timeline struct {
	// Digest is a hash of the document that was last applied. Volatile says that it
	// leaves out parts from the clock or from chance.
	Digest   string
	Volatile bool
	// Outer is the digest less what the resource read from itself, if it did.
	Outer string
	// Changing says that the resource has yet to finish taking that document, and
	// Mirrors are the fields that its status must stop showing the old values of.
	Changing bool
	Mirrors  []Mirror
	// Unlinking says that before this change, it came after a resource that is dropped.
	Unlinking bool
	// Changed is when its last change finished or, while it is Changing, began.
	Changed time.Time
	// Waiting is since when it has been due and not done.
	Waiting time.Time
	// Leaving is since when a running Job has been due for deletion.
	Leaving  time.Time
	Releases []Release
	Passes   []Pass
}

// A Pass says that a resource that is being replaced has passed a gate. Each text
// is a Key, and Release is empty for a gate that has none.
type Pass struct{ Gate, Release string }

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

// A Grace is a wait for missing values. It is zero while none runs.
type Grace struct {
	Since time.Time
	// For has a Key of each value's address.
	For []string
}

// A Restamp says that generation To differs from From only in our annotations.
type Restamp struct{ From, To int64 }

// Key returns a short hash of texts.
func Key(texts ...string) string {
	var sum [8]byte
	binary.BigEndian.PutUint64(sum[:], hash(texts...))
	return string(hex.AppendEncode(make([]byte, 0, 8), sum[:4]))
}

// hash is FNV-1a of the texts with a NUL between them. Its bits are mixed once
// more, so that all of them are of use.
func hash(texts ...string) uint64 {
	h := emptyHasher
	for i, text := range texts {
		h = h.add("\x00"[:min(i, 1)]).add(text)
	}
	return h.sum()
}

// A hasher is the state of a hash. As a plain value, it can give the hash of each
// start of a text in one pass.
type hasher uint64

const emptyHasher hasher = 14695981039346656037

func (h hasher) add(text string) hasher {
	for i := range len(text) {
		h = (h ^ hasher(text[i])) * 1099511628211
	}
	return h
}

func (h hasher) sum() uint64 {
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return uint64(h ^ h>>29)
}

// Of returns the step's record, or nil.
func (m Memo) Of(step Step) *Record {
	for i := range m {
		if m[i].Step == step {
			return &m[i]
		}
	}
	return nil
}

// Changed returns when the resource last finished taking a change, or the zero time.
func (m Memo) Changed() (last time.Time) {
	for i := range m {
		if m[i].Changed.After(last) {
			last = m[i].Changed
		}
	}
	return last
}
