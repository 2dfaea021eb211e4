// Package template compiles a step's template, once, and runs it on requests.
package template

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/funcs"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// mainName is the name by which a template can include itself, here as on
// function-go-templating.
const mainName = "manifests"

// programSize is the bytes that a program takes, however short its text.
const programSize = 1024

// A Template is the text of a step, and how to read it.
type Template struct {
	Parts []source.Part
	// Libraries lend their helpers, and print nothing.
	Libraries             [][]source.Part
	LeftDelim, RightDelim string
	// Options are text/template's. The last of a kind wins.
	Options []string
}

// A Program is a compiled Template. It is safe for concurrent use.
type Program struct {
	// template holds no string of the request that it came from.
	template  Template
	program   *eval.Program
	usesWaves bool
	metaKinds map[string]bool
	digest    func() [sha256.Size]byte
	printable func() stream.Printable
	blocks    func() []Block
	// size is the memory that it takes, in bytes.
	size int64
}

func compile(t Template, b *limit.Budget) (*Program, error) {
	missingKey, err := missingKeyOf(t.Options)
	if err != nil {
		return nil, err
	}
	own := Template{LeftDelim: strings.Clone(t.LeftDelim), RightDelim: strings.Clone(t.RightDelim)}
	for _, option := range t.Options {
		own.Options = append(own.Options, strings.Clone(option))
	}
	main := join(t.Parts, own.delims())
	own.Parts = main.parts
	size := programSize + main.size()
	var libraries []eval.Text
	for _, parts := range t.Libraries {
		library := join(parts, own.delims())
		size += library.size()
		own.Libraries, libraries = append(own.Libraries, library.parts), append(libraries, library.text("library"))
	}
	options := eval.Options{LeftDelim: own.LeftDelim, RightDelim: own.RightDelim, MissingKey: missingKey, Funcs: funcs.All(), Foresee: hasComputedWave}
	program, err := eval.Compile(main.text(mainName), libraries, options, b)
	if err != nil {
		return nil, err
	}
	p := &Program{template: own, program: program, digest: sync.OnceValue(own.digest), size: size + program.Size()}
	p.blocks = sync.OnceValue(func() []Block { return findBlocks(program) })
	p.printable = sync.OnceValue(func() stream.Printable { return stream.PrintableOf(program.Outline()) })
	p.usesWaves = mentionsWaves(withoutActionComments(main.body, own.delims()))
	p.metaKinds = metaKindsIn(append(libraries, main.text(mainName)))
	if len(libraries) > 0 { // Only the helpers that it uses are its own text.
		p.usesWaves = p.usesWaves || mentionsWaves(program.Literal())
	}
	return p, nil
}

func missingKeyOf(options []string) (eval.MissingKey, error) {
	choice := eval.MissingInvalid
	for _, option := range options {
		switch option {
		case "missingkey=default", "missingkey=invalid":
			choice = eval.MissingInvalid
		case "missingkey=zero":
			choice = eval.MissingZero
		case "missingkey=error":
			choice = eval.MissingError
		default:
			return 0, fmt.Errorf("options: %q is not one of missingkey=default, missingkey=invalid, missingkey=zero, missingkey=error", option)
		}
	}
	return choice, nil
}

// digest is part of the revision that clusters store, so its input may not change.
func (t Template) digest() [sha256.Size]byte {
	var all []byte
	for _, parts := range append([][]source.Part{t.Parts}, t.Libraries...) {
		for _, part := range parts {
			all = fmt.Appendf(all, "%d:%s", len(part.Text), part.Text)
		}
	}
	return sha256.Sum256(all)
}

// UsesWaves reports whether the template's text, outside comments, has one of
// our ordering annotations or a Gate.
func (p *Program) UsesWaves() bool { return p.usesWaves }

// MayPrint reports whether the template's text has a document of the kind Context, ExtraResources or CompositeConnectionDetails.
func (p *Program) MayPrint(kind string) bool { return p.metaKinds[kind] }

// Printable returns the resources that the template's text could print.
func (p *Program) Printable() stream.Printable { return p.printable() }

// Digest returns a hash of all the template's text.
func (p *Program) Digest() [sha256.Size]byte { return p.digest() }

// Run renders a request. It fails only if it passes a limit: the template's own
// errors are the stream's Faults.
func (p *Program) Run(req *fnv1.RunFunctionRequest, b *limit.Budget, mode value.Mode, secrets ...request.Address) (*stream.Stream, error) {
	tracker := value.NewTracker(b, mode)
	out, err := p.program.Run(tracker, request.Of(req, tracker, secrets...))
	if err != nil {
		return nil, p.placed(err)
	}
	s, err := stream.Cut(out, b)
	if err != nil {
		return nil, p.placed(err)
	}
	s.Lookups, s.Choices = tracker.Lookups(), out.Choices
	return s, nil
}

// placed names the template in a limit's error that has no place of its own.
func (p *Program) placed(err error) error {
	if _, bare := err.(*limit.Error); bare && len(p.template.Parts) > 0 { //nolint:errorlint // A wrapped one has its place.
		return message.Problem{Place: message.Place{File: p.template.Parts[0].Name}, Cause: err}
	}
	return err
}
