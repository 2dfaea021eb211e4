package memo

import (
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Read returns the memo in an annotation's text. Text that is damaged, or of a later
// version, gives none. An older memo is brought up to date by the pipeline so far.
func Read(text string, pipeline Pipeline) Memo {
	if body, isOld := strings.CutPrefix(text, version1Line+"\n"); isOld {
		text = fromVersion1(body, pipeline)
	}
	body, known := strings.CutPrefix(text, versionLine+"\n")
	if !known {
		return nil
	}
	var r reader
	for line := range strings.SplitSeq(body, "\n") {
		r.rest = line
		if !r.line() {
			return nil
		}
	}
	return r.memo
}

type reader struct {
	memo Memo
	// findings are those that the next lines belong to.
	findings *Findings
	// rest is what is left of the line, and damaged says that some word was wrong.
	rest    string
	damaged bool
}

func (r *reader) expect(holds bool) { r.damaged = r.damaged || !holds }

func (r *reader) word() (word string) {
	word, r.rest, _ = strings.Cut(r.rest, " ")
	r.expect(word != "")
	return word
}

func (r *reader) wordOrNone() string {
	if word := r.word(); word != none {
		return word
	}
	return ""
}

func (r *reader) number() int {
	n, err := strconv.Atoi(r.word())
	r.expect(err == nil && n >= 0)
	return n
}

func (r *reader) time() time.Time {
	t, err := time.Parse(time.RFC3339, r.word())
	r.expect(err == nil)
	return t
}

// remainder takes the rest of the line, which may have spaces.
func (r *reader) remainder() (text string) {
	text, r.rest = r.rest, ""
	return text
}

func (r *reader) address() request.Address {
	r.expect(strings.HasPrefix(r.rest, "/"))
	return request.Address(r.remainder())
}

// line reports whether the line made sense.
func (r *reader) line() bool {
	switch word := r.word(); {
	case word == stepWord:
		r.memo, r.findings = append(r.memo, Record{Step: r.number()}), nil
	case len(r.memo) == 0:
		return false
	default:
		r.recordLine(word, &r.memo[len(r.memo)-1])
	}
	return !r.damaged && r.rest == ""
}

func (r *reader) recordLine(word string, record *Record) {
	switch word {
	case unknownWord:
		record.FindingsUnknown = true
	case markWord:
		record.Mark = r.word()
	case restampWord:
		record.Restamp = Restamp{From: int64(r.number()), To: int64(r.number())}
	case spentWord:
		record.Spent = append(record.Spent, Spent{Key: r.word(), Count: r.number()})
	case graceWord:
		record.Graces = append(record.Graces, Grace{Since: r.time(), Value: r.word()})
	case receiptWord:
		record.GateReceipts = append(record.GateReceipts, GateReceipt{Gate: r.word(), Release: r.wordOrNone()})
	case replacedWord:
		record.Replaced = append(record.Replaced, Replaced{
			Resource: r.word(), UID: r.wordOrNone(), APIVersion: r.word(), Kind: r.word(), Namespace: r.wordOrNone(), Name: r.remainder(),
		})
	case existenceWord:
		r.findings = &record.ExistenceInputs
	case contentWord:
		r.findings = &record.ContentInputs
	case stepInputsWord:
		r.findings = &record.StepInputs
	default:
		r.timelineLine(word, &record.Timeline)
	}
}

func (r *reader) timelineLine(word string, t *Timeline) {
	switch word {
	case digestWord:
		t.Digest = r.word()
	case withoutSelfWord:
		t.DigestWithoutSelf = r.word()
	case volatileWord:
		t.Volatile = true
	case changingWord:
		t.Changing = true
	case mirrorWord:
		t.Mirrors = append(t.Mirrors, Mirror{Old: r.word(), Path: r.remainder()})
	case beganWord:
		t.Began = r.time()
	case finishedWord:
		t.Finished = r.time()
	case releaseWord:
		release := Release{Gate: r.word(), Live: r.wordOrNone()}
		if r.rest != "" {
			release.Next, release.Since = r.word(), r.time()
		}
		t.Releases = append(t.Releases, release)
	default:
		r.findingsLine(word, r.findings)
	}
}

func (r *reader) findingsLine(word string, f *Findings) {
	if f == nil {
		r.damaged = true
		return
	}
	switch word {
	case foundWord:
		found := Found{Having: 1, Size: 1}
		if !strings.HasPrefix(r.rest, "/") {
			found.Having, found.Lacking, found.Size = r.number(), r.number(), r.number()
		}
		found.Address = r.address()
		f.Found = append(f.Found, found)
	case testWord:
		t := Test{Key: r.word(), Outcome: Outcome(r.word()), Subject: r.address()}
		r.expect(t.Outcome == WasTrue || t.Outcome == WasFalse || t.Outcome == Seen)
		r.expect(t.Subject == t.Subject.Subject() || t.Subject == request.XRConditions)
		f.Tests = append(f.Tests, t)
	case lookupWord:
		f.Lookups = append(f.Lookups, Lookup{Objects: r.word(), Unready: r.number(), Address: r.address()})
	case foreignWord:
		name := r.address().Resource()
		r.expect(name != "")
		f.Foreign = append(f.Foreign, name)
	case writtenWord:
		f.Written = append(f.Written, r.address())
	case absentWord:
		f.Absent = append(f.Absent, r.address())
	case tallyWord, entriesWord:
		t := &Tally{OfEntries: word == entriesWord, Unlisted: true}
		r.expect(t.decodeCounts(r.word()))
		t.Address = r.address()
		f.Tallies = append(f.Tallies, t)
	case filterWord:
		var err error
		f.filter, err = base64.StdEncoding.DecodeString(r.word())
		r.expect(err == nil)
	default:
		r.damaged = true
	}
}
