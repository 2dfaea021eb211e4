package document

import (
	"errors"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A draft is a piece on its way to being a document. It is read in two passes,
// because what it means depends on whether any piece uses waves.
type draft struct {
	*reader
	piece *stream.Piece
	// doc is empty until finish fills it in.
	doc  *Document
	head head

	// printed is the text as it was printed. Its Object is missing if the piece is
	// blank, has a hole, or doesn't parse; syntax then says why it doesn't.
	printed parsed
	syntax  error
	// masked is the text with its unknown and absent values hidden, once needed.
	masked *masked
	// public is the text with its secrets hidden, once needed.
	public string
	// passes counts the searches of the whole text.
	passes int
}

// mostPasses keeps a document with a great many mistakes from costing a search
// for each. The rest get less exact messages.
const mostPasses = 256

func (d *draft) maySearch() bool {
	d.passes++
	return d.passes <= mostPasses
}

type masked struct {
	text string
	// lost says that whole lines are missing.
	lost bool
	// parsed has no Object if the text doesn't parse.
	parsed yamlio.Document
}

// A parsed is a document's text once it has parsed, with the parts that are read again and again.
type parsed struct {
	yamlio.Encoded

	metadata, annotations object.View
}

func parsedOf(e yamlio.Encoded) parsed {
	metadata := e.Object.Get("metadata")
	return parsed{Encoded: e, metadata: metadata, annotations: metadata.Get("annotations")}
}

// parse is the first pass: it learns what the piece says of itself.
func (d *draft) parse() error {
	if d.piece.Skipped {
		return nil
	}
	if !d.piece.Provenance.Unknown() {
		encoded, err := d.parser.ParseEncoded(d.piece.Text, d.budget)
		if err == nil {
			d.printed = parsedOf(encoded)
			d.head = d.printed.head()
			return nil
		}
		d.syntax = err
		if limit.Stops(err) {
			return message.Problem{Place: d.piece.Place(), Cause: err}
		}
	}
	if err := d.mask(); err != nil {
		return err
	}
	if d.masked.parsed.Object != nil {
		d.head = new(parsedOf(d.masked.parsed.Encoded())).head()
	} else {
		d.head = scanHead(d.masked.text)
	}
	d.head.partial = true
	return nil
}

func incomplete(p stream.Print) bool { return p.Provenance.Incomplete() }

func (d *draft) mask() error {
	if d.masked != nil {
		return nil
	}
	d.masked = &masked{}
	d.masked.text, d.masked.lost = d.piece.Complete()
	d.masked.text = detachHoles(d.masked.text)
	parsed, err := yamlio.Parse(d.masked.text, d.budget)
	if err == nil {
		d.masked.parsed = parsed
	} else if limit.Stops(err) {
		return message.Problem{Place: d.piece.Place(), Cause: err}
	}
	return nil
}

// finish is the second pass: it adds the piece's documents to the set.
func (d *draft) finish() error {
	if err := d.budget.Tick(); err != nil {
		return message.Problem{Place: d.piece.Place(), Cause: err}
	}
	if d.piece.Skipped {
		d.addSkipped()
		return nil
	}
	if !d.printed.Object.Exists() && !d.head.partial {
		return nil
	}
	*d.doc = Document{Role: d.head.role(d.xr), Place: d.piece.Place(), Provenance: d.piece.Provenance, Piece: d.piece}
	d.set.Documents = append(d.set.Documents, d.doc)
	if d.doc.Role == Resource || d.doc.Role == Gate {
		d.readNode()
	} else if err := d.readMeta(); err != nil {
		return err
	}
	if d.printed.Object.Exists() {
		d.noteRepeatedKeys()
		d.noteRunTogether()
		if mayHaveBlanks(d.piece.Text) {
			d.doc.draft = d
		}
	}
	return nil
}

// reportSyntax makes the document invalid if it doesn't parse.
func (d *draft) reportSyntax() {
	switch bad, placed := errors.AsType[*yamlio.Error](d.syntax); {
	case d.syntax == nil:
	case !placed:
		d.invalid(d.doc.Place, "invalid YAML")
	case d.piece.Provenance.Secret() || kube.MayHoldSecrets(d.head.kind) || d.doc.Role == ConnectionDetails:
		d.invalid(d.placeOfLine(bad.Line), "invalid YAML: "+bad.Redacted)
	default:
		d.invalid(d.placeOfLine(bad.Line), "invalid YAML: "+bad.Problem)
	}
}

// invalid records a flaw. A value that hasn't come yet may be its cause, so the
// rollout decides what follows.
func (d *draft) invalid(at message.Place, text string) { d.addFlaw(Flaw{Problem: d.problem(at, text)}) }

// refuse is invalid for a flaw that no wait can mend, unless the wrong text is
// made from one of the absent values given.
func (d *draft) refuse(at message.Place, text string, absent []*value.Lookup) {
	d.addFlaw(Flaw{Problem: d.problem(at, text), Final: len(absent) == 0})
}

func (d *draft) addFlaw(f Flaw) {
	if d.doc.Invalid == nil {
		d.doc.Invalid = f.Problem
	}
	d.set.Flaws = append(d.set.Flaws, f)
}

func (d *draft) mistake(at message.Place, text string) {
	d.set.Mistakes = append(d.set.Mistakes, d.problem(at, text))
}

func (d *draft) problem(at message.Place, text string) message.Problem {
	return message.Problem{Place: at, Subject: d.subject(), Cause: message.Text(text)}
}

// subject is the document's kind and name, where that is known.
func (d *draft) subject() string {
	switch {
	case d.doc.Name == "":
		return ""
	case d.doc.Role == Gate:
		return "gate " + d.quote(d.doc.Name)
	default:
		return "resource " + d.quote(d.doc.Name)
	}
}

func (d *draft) placeOfLine(line int) message.Place {
	if line == 0 || !d.maySearch() {
		return d.doc.Place
	}
	return d.piece.PlaceOfLine(line)
}

// placeOf returns where a key is written, or else where the document is.
func (d *draft) placeOf(key string) message.Place {
	if d.maySearch() {
		if e, ok := findEntry(d.piece.Text, key); ok {
			return d.piece.PlaceOf(e.start)
		}
	}
	return d.doc.Place
}

// absentIn returns the absent values that went into the entry of a key, and
// whether they were printed as part of many lines, which may not touch it.
func (d *draft) absentIn(key string) (absent []*value.Lookup, amongLines bool) {
	if len(d.piece.Provenance.Absent()) == 0 {
		return nil, false
	}
	e, ok := findEntry(d.piece.Text, key)
	if !ok {
		return nil, false
	}
	goesOn := e.value == "" || e.value[0] == '|' || e.value[0] == '>'
	if goesOn {
		e.end += continuation(d.piece.Text[e.end:], e.column)
	}
	for _, p := range d.piece.Prints {
		if lacks := p.Provenance.Absent(); len(lacks) > 0 && p.Start <= e.end && p.End > e.start {
			absent = append(absent, lacks...)
			amongLines = amongLines || strings.Contains(strings.TrimSpace(d.piece.Text[p.Start:p.End]), "\n")
		}
	}
	if len(absent) > 0 && !goesOn {
		// A printed map may lack other entries and have this one.
		complete, _ := d.piece.Complete()
		if same, ok := findEntry(complete, key); ok && same.value == e.value {
			return nil, false
		}
	}
	return absent, amongLines
}
