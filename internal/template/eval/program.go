// Package eval runs the trees of text/template/parse. It prints what
// text/template prints wherever that succeeds. Beyond that it goes on past an
// error, and says what each stretch of output depends on. Take this template,
// while $db has no status yet:
//
//	{{ $size := "small" }}
//	{{ if $db.status.busy }}{{ $size = "large" }}{{ end }}
//	size: {{ $size }}
//	id: {{ $db.status.id | upper }}
//
// The block doesn't run, but with other data it would assign to $size. So it is
// analysed for its effects, and "small" gets a Note that it reads db. upper
// fails, so the last line has a hole: no text, and a Note with the Fault.
package eval

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"text/template/parse"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
)

// MissingKey says what looking up a missing key by its field name gives.
type MissingKey uint8

// The choices of text/template's missingkey option.
const (
	MissingInvalid MissingKey = iota
	MissingZero
	MissingError
)

// Options say how to read and run a template.
type Options struct {
	LeftDelim, RightDelim string
	MissingKey            MissingKey
	// Funcs are added to the functions of text/template, and may replace them.
	Funcs map[string]*Func
	// Foresee says, from a skipped block's literal text, whether its Note should
	// have what it would print. It may be nil.
	Foresee func(literal string) bool
}

// A Text is the source of a template and of the helpers that it defines.
type Text struct {
	// Name is the name by which the text can call itself.
	Name string
	Body string
	// Locate returns where the byte at an offset of Body is written.
	Locate func(offset int) message.Place

	rightDelim string
	described  *descriptions
}

// A Program is a compiled template. It is safe for concurrent use.
type Program struct {
	options Options
	main    *routine
	helpers map[string]*routine
	// outer is the program whose helpers a template made at run time may use.
	outer *Program
	// mutable says that the program may change a map.
	mutable bool
	// decodes says that it may decode YAML or JSON.
	decodes bool
	// textsWithActions are the strings that may be meant for tpl. Once it is compiled, only the changingTexts are left.
	textsWithActions []string
	changingTexts    []changingText
	size             int64
	room             room
}

// A routine is the main template or a helper.
type routine struct {
	name  string
	body  []statement
	slots int
	// height is the deepest nesting of its blocks and expressions.
	height int
	// changes says that it changes a map itself. calls are the helpers that it
	// uses, in which anyHelper stands for a computed name.
	changes bool
	calls   []string
	// runsText says that it has a tpl.
	runsText bool

	loops  []*loop
	shape  shape.Shape
	shaped bool
}

// Compile compiles a template that may use the helpers which libraries define.
// A later definition of a name replaces an earlier one.
func Compile(main Text, libraries []Text, o Options, b *limit.Budget) (*Program, error) {
	return compile(&Program{options: o}, main, libraries, b)
}

func compile(p *Program, main Text, libraries []Text, b *limit.Budget) (*Program, error) {
	p.helpers = map[string]*routine{}
	for _, library := range libraries {
		if err := p.add(library, b); err != nil {
			return nil, err
		}
		delete(p.helpers, library.Name)
	}
	if err := p.add(main, b); err != nil {
		return nil, err
	}
	p.main = p.helpers[main.Name]
	for _, name := range slices.Sorted(maps.Keys(p.helpers)) {
		t := p.helpers[name]
		p.shapeOfRoutine(t)
		for _, l := range t.loops {
			p.noteRest(l.body(), nil, shape.Shape{}, l)
		}
	}
	if err := p.compileChangingTexts(b); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Program) add(t Text, b *limit.Budget) error {
	t.rightDelim, t.described = cmp.Or(p.options.RightDelim, "}}"), &descriptions{at: map[offsets]description{}}
	trees, err := parseText(t, p.options, b)
	if err != nil {
		return err
	}
	inOrder := slices.SortedFunc(maps.Values(trees), func(a, b *parse.Tree) int { return int(a.Root.Pos - b.Root.Pos) })
	// An empty definition replaces no earlier one.
	inOrder = slices.DeleteFunc(inOrder, func(tree *parse.Tree) bool {
		return tree.Name != t.Name && p.helpers[tree.Name] != nil && parse.IsEmptyTree(tree.Root)
	})
	var all nodes
	err = p.addRoutines(inOrder, &t, &all, b)
	// A program that is cached is compiled again, into arrays of just the right size.
	if err == nil && p.outer == nil {
		all.counted = true
		err = p.addRoutines(inOrder, &t, &all, b)
	}
	p.size += all.size
	return err
}

func (p *Program) addRoutines(trees []*parse.Tree, t *Text, all *nodes, b *limit.Budget) error {
	all.reset()
	for _, tree := range trees {
		c := compiler{program: p, text: t, budget: b, nodes: all}
		p.helpers[tree.Name] = c.compile(tree)
		if c.err != nil {
			return c.err
		}
	}
	return nil
}

func (p *Program) helper(name string) *routine {
	for ; p != nil; p = p.outer {
		if r := p.helpers[name]; r != nil {
			return r
		}
	}
	return nil
}

// Literal returns the literal text of the template and the helpers that it uses.
func (p *Program) Literal() string { return p.Outline().Text("") }

// Outline returns what the program may print.
func (p *Program) Outline() *Outline { return p.newOutline(p.main.body) }

func (p *Program) helperNames() []string {
	if p == nil {
		return nil
	}
	return slices.AppendSeq(p.outer.helperNames(), maps.Keys(p.helpers))
}

func (p *Program) function(name string) *Func {
	if f := p.options.Funcs[name]; f != nil {
		return f
	}
	return builtins()[name]
}

// at returns err as having happened at a place.
func at(where message.Place, err error) error {
	if errors.Is(err, limit.ErrCancelled) {
		return err
	}
	return message.Problem{Place: where, Cause: err}
}
