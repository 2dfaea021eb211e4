package memo

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strconv"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// The words that start a memo's lines.
const (
	versionLine     = "version 1"
	stepWord        = "step"
	aroundWord      = "around"
	insideWord      = "inside"
	detailsWord     = "details"
	foundWord       = "found"
	testWord        = "test"
	foreignWord     = "foreign"
	writtenWord     = "written"
	filterWord      = "filter"
	graceWord       = "grace"
	restampWord     = "restamp"
	blindWord       = "blind"
	digestWord      = "digest"
	volatileWord    = "volatile"
	changingWord    = "changing"
	mirrorWord      = "mirror"
	changedWord     = "changed"
	waitingWord     = "waiting"
	leavingWord     = "leaving"
	releaseWord     = "release"
	passWord        = "pass"
	outerWord       = "outer"
	unlinkingWord   = "unlinking"
	resourcesPrefix = string(request.ComposedRoot) + "/"
	// none stands for an empty Key.
	none = "-"
)

const (
	// mostGraceKeys is how many missing values a grace names. Past it, it names none.
	mostGraceKeys = 16
	// mostReleases keeps a timeline short.
	mostReleases = 12
	// filterRoom is for a record's filters, in bytes. It leaves room for a later step's record.
	filterRoom = 900
)

// String returns the annotation's text, which is empty for a memo with no record.
// Where it would be too long, its findings are coarsened, the last record's first.
func (m Memo) String() string {
	text := m.text()
	if len(text) <= MostBytes {
		return text
	}
	m = slices.Clone(m)
	for i := range slices.Backward(m) {
		exact := m[i]
		for room := filterRoom; room > 0; room /= 2 {
			m[i] = exact.coarsened(room)
			if text = m.text(); len(text) <= MostBytes {
				return text
			}
			// An earlier record that is exact is the better one to coarsen.
			if i > 0 && room < filterRoom/4 {
				break
			}
		}
	}
	// Only a resource that dozens of steps print gets here. The first step's record matters most.
	return m[:len(m)-1].String()
}

func (r Record) coarsened(room int) Record {
	parts := []*Findings{&r.Around, &r.Inside, &r.Details}
	total := 0
	for _, f := range parts {
		total += len(f.Found) + len(f.Tests)
	}
	for _, f := range parts {
		*f = f.coarsened(room * (len(f.Found) + len(f.Tests)) / max(1, total))
	}
	return r
}

type writer []byte

func (w *writer) line(words ...string) {
	for i, word := range words {
		*w = append(append(*w, "\n "[min(i, 1)]), word...)
	}
}

func (m Memo) text() string {
	if len(m) == 0 {
		return ""
	}
	w := append(make(writer, 0, 512), versionLine...)
	for i := range m {
		r := &m[i]
		w.line(stepWord, r.Step.String())
		if r.Restamp != (Restamp{}) {
			w.line(restampWord, strconv.FormatInt(r.Restamp.From, 10), strconv.FormatInt(r.Restamp.To, 10))
		}
		w.flag(blindWord, r.Blind)
		w.timeline(&r.Timeline)
		w.grace(r.Grace)
		w.findings(aroundWord, &r.Around)
		w.findings(insideWord, &r.Inside)
		if w.findings(detailsWord, &r.Details); !r.Details.Empty() {
			w.grace(r.DetailsGrace)
		}
	}
	return string(w)
}

func (s Step) String() string {
	if s.After == 0 {
		return strconv.Itoa(s.Number)
	}
	return strconv.Itoa(s.Number) + "." + strconv.Itoa(s.After)
}

func (w *writer) flag(word string, set bool) {
	if set {
		w.line(word)
	}
}

func (w *writer) time(word string, t time.Time) {
	if !t.IsZero() {
		w.line(word, stamp(t))
	}
}

func (w *writer) timeline(t *Timeline) {
	if t.Digest != "" {
		w.line(digestWord, t.Digest)
	}
	if t.Outer != "" {
		w.line(outerWord, t.Outer)
	}
	w.flag(volatileWord, t.Volatile)
	w.flag(changingWord, t.Changing)
	w.flag(unlinkingWord, t.Unlinking)
	for _, m := range t.Mirrors {
		w.line(mirrorWord, m.Old, m.Path)
	}
	w.time(changedWord, t.Changed)
	w.time(waitingWord, t.Waiting)
	w.time(leavingWord, t.Leaving)
	for _, r := range t.Releases[:min(len(t.Releases), mostReleases)] {
		if r.Next == "" {
			w.line(releaseWord, r.Gate, cmp.Or(r.Live, none))
		} else {
			w.line(releaseWord, r.Gate, cmp.Or(r.Live, none), r.Next, stamp(r.Since))
		}
	}
	for _, p := range t.Passes[:min(len(t.Passes), mostReleases)] {
		w.line(passWord, p.Gate, cmp.Or(p.Release, none))
	}
}

func (w *writer) grace(g Grace) {
	if g.Since.IsZero() {
		return
	}
	if len(g.For) > mostGraceKeys {
		g.For = nil
	}
	w.line(append([]string{graceWord, stamp(g.Since)}, g.For...)...)
}

func stamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func (w *writer) findings(title string, f *Findings) {
	if f.Empty() {
		return
	}
	w.line(title)
	for _, found := range f.Found {
		if len(*w) > MostBytes {
			return // It will be coarsened.
		}
		if found.Having == 1 && found.Lacking == 0 {
			w.line(foundWord, string(found.Address))
		} else {
			w.line(foundWord, strconv.Itoa(found.Having), strconv.Itoa(found.Lacking), string(found.Address))
		}
	}
	for _, t := range f.Tests {
		if len(*w) > MostBytes {
			return
		}
		w.line(testWord, t.Key, strconv.FormatBool(t.Holds), resourcesPrefix)
		*w = append(*w, request.Escaped(t.Resource)...)
	}
	for _, name := range f.Foreign {
		w.line(foreignWord, string(request.ComposedRoot.Child(name)))
	}
	for _, a := range f.Written {
		w.line(writtenWord, string(a))
	}
	if f.Coarse() {
		w.line(filterWord, base64.StdEncoding.EncodeToString(f.filter))
	}
}

// hash is that of the test's line.
func (t Test) hash() uint64 {
	return emptyHasher.add(testWord + " ").add(t.Key).add(" ").add(strconv.FormatBool(t.Holds)).add(" ").add(resourcesPrefix).add(request.Escaped(t.Resource)).sum()
}
