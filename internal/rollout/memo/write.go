package memo

import (
	"cmp"
	"encoding/base64"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// The words that start a memo's lines.
const (
	versionLine     = "version 2"
	stepWord        = "step"
	unknownWord     = "blind"
	graceWord       = "grace"
	markWord        = "mark"
	spentWord       = "spent"
	restampWord     = "restamp"
	digestWord      = "digest"
	withoutSelfWord = "outer"
	volatileWord    = "volatile"
	changingWord    = "changing"
	mirrorWord      = "mirror"
	beganWord       = "began"
	finishedWord    = "changed"
	releaseWord     = "release"
	receiptWord     = "pass"
	replacedWord    = "replaced"
	existenceWord   = "around"
	contentWord     = "inside"
	stepInputsWord  = "elsewhere"
	foundWord       = "found"
	testWord        = "test"
	lookupWord      = "lookup"
	foreignWord     = "foreign"
	writtenWord     = "written"
	absentWord      = "absent"
	tallyWord       = "keys"
	entriesWord     = "entries"
	filterWord      = "filter"
	// none stands for an empty word.
	none = "-"
)

const (
	// MostFindings is the length, in bytes, past which a record's findings are coarsened.
	MostFindings = 2 << 10
	// filterRoom is for a record's filters, in bytes.
	filterRoom = 900
)

// String returns the annotation's text, which is empty for a memo with no record.
func (m Memo) String() string { return new(Printer).Text(m) }

// A Printer writes the memos of one call in turn, in one working space. The zero Printer is ready.
type Printer struct{ out writer }

// Text is Memo.String.
func (p *Printer) Text(m Memo) string {
	const usualLength = 512
	if len(m) == 0 {
		return ""
	}
	p.out = append(slices.Grow(p.out[:0], usualLength), versionLine...)
	for i := range m {
		p.out.record(&m[i])
	}
	return string(p.out)
}

type writer []byte

func (w *writer) line(words ...string) {
	separator := byte('\n')
	for _, word := range words {
		*w = append(append(*w, separator), word...)
		separator = ' '
	}
}

func (w *writer) flag(word string, set bool) {
	if set {
		w.line(word)
	}
}

func (w *writer) text(word, text string) {
	if text != "" {
		w.line(word, text)
	}
}

func (w *writer) time(word string, t time.Time) {
	if !t.IsZero() {
		w.line(word, stamp(t))
	}
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func (w *writer) record(r *Record) {
	w.line(stepWord, strconv.Itoa(r.Step))
	w.flag(unknownWord, r.FindingsUnknown)
	w.text(markWord, r.Mark)
	if r.Restamp != (Restamp{}) {
		w.line(restampWord, strconv.FormatInt(r.Restamp.From, 10), strconv.FormatInt(r.Restamp.To, 10))
	}
	for _, s := range r.Spent {
		w.line(spentWord, s.Key, strconv.Itoa(s.Count))
	}
	for _, g := range r.Graces {
		w.line(graceWord, stamp(g.Since), g.Value)
	}
	w.timeline(&r.Timeline)
	for _, p := range r.GateReceipts {
		w.line(receiptWord, p.Gate, cmp.Or(p.Release, none))
	}
	for _, old := range r.Replaced {
		w.line(replacedWord, old.Resource, cmp.Or(old.UID, none), old.APIVersion, old.Kind, cmp.Or(old.Namespace, none), old.Name)
	}
	w.allFindings(r)
}

func (w *writer) timeline(t *Timeline) {
	w.text(digestWord, t.Digest)
	w.text(withoutSelfWord, t.DigestWithoutSelf)
	w.flag(volatileWord, t.Volatile)
	w.flag(changingWord, t.Changing)
	for _, m := range t.Mirrors {
		if !strings.Contains(m.Path, "\n") {
			w.line(mirrorWord, m.Old, m.Path)
		}
	}
	w.time(beganWord, t.Began)
	w.time(finishedWord, t.Finished)
	for _, r := range t.Releases {
		if r.Next == "" {
			w.line(releaseWord, r.Gate, cmp.Or(r.Live, none))
		} else {
			w.line(releaseWord, r.Gate, cmp.Or(r.Live, none), r.Next, stamp(r.Since))
		}
	}
}

// coarsened shares the room for filters out by how much each part has found.
func (r *Record) coarsened() *Record {
	coarse := *r
	parts := []*Findings{&coarse.ExistenceInputs, &coarse.ContentInputs, &coarse.StepInputs}
	total := 0
	for _, f := range parts {
		total += f.length()
	}
	for _, f := range parts {
		*f = f.coarsened(filterRoom * f.length() / max(1, total))
	}
	return &coarse
}

func (f *Findings) length() int { return len(f.Found) + len(f.Tests) + len(f.Written) + len(f.Absent) }

// allFindings coarsens what doesn't fit. The guards' findings are the last to turn coarse, since a
// filter's mistake there could hide a new guard. What a host remembers for its step never crowds out its own.
func (w *writer) allFindings(r *Record) {
	start := len(*w)
	if !w.findings(existenceWord, &r.ExistenceInputs, start+MostFindings) {
		*w, r = (*w)[:start], r.coarsened()
		w.findings(existenceWord, &r.ExistenceInputs, math.MaxInt)
	}
	w.findingsOrFilter(contentWord, &r.ContentInputs, start+MostFindings)
	w.findingsOrFilter(stepInputsWord, &r.StepInputs, start+MostFindings)
}

// findingsOrFilter writes findings as they are if they end by the offset end, and else coarse.
func (w *writer) findingsOrFilter(title string, f *Findings, end int) {
	if start := len(*w); !w.findings(title, f, end) {
		*w = (*w)[:start]
		w.findings(title, new(f.coarsened(filterRoom)), math.MaxInt)
	}
}

// findings reports whether the text ends by the offset end. It stops early if it doesn't.
func (w *writer) findings(title string, f *Findings, end int) bool {
	if f.Empty() {
		return true
	}
	w.line(title)
	for _, found := range f.Found {
		if found.Having == 1 && found.Lacking == 0 && found.Size == 1 {
			w.line(foundWord, string(found.Address))
		} else {
			w.line(foundWord, strconv.Itoa(found.Having), strconv.Itoa(found.Lacking), strconv.Itoa(found.Size), string(found.Address))
		}
		if len(*w) > end {
			return false
		}
	}
	for _, t := range f.Tests {
		w.line(testWord, t.Key, string(t.Outcome), string(t.Subject))
		if len(*w) > end {
			return false
		}
	}
	for _, l := range f.Lookups {
		w.line(lookupWord, l.Objects, strconv.Itoa(l.Unready), string(l.Address))
	}
	for _, name := range f.Foreign {
		w.line(foreignWord, string(request.ComposedRoot.Child(name)))
	}
	for _, a := range f.Written {
		w.line(writtenWord, string(a))
	}
	for _, a := range f.Absent {
		w.line(absentWord, string(a))
	}
	for _, t := range f.Tallies {
		if t.Unlisted || f.Coarse() {
			w.line(t.word(), t.encodedCounts(), string(t.Address))
		}
	}
	if f.Coarse() {
		w.line(filterWord, base64.StdEncoding.EncodeToString(f.filter))
	}
	return len(*w) <= end
}
