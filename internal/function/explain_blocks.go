package function

import (
	"context"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Block is the body or the else of an if, a with or a range, whose own text has a document.
type Block struct {
	// Place is that of its condition.
	Place message.Place
	Else  bool
	Ran   bool
	// Guard is where the run turned away from the block. It is nil if the block
	// ran, or if the run never got near it.
	Guard *Guard
}

// A Guard is a condition that kept blocks from running.
type Guard struct {
	Place message.Place
	// Source is the template's text that it guards, and Literal what that and its helpers print.
	Source, Literal string
	// TurnsOn are the parts of sources that decided.
	TurnsOn []Part
}

// A Part is a part of a source that something turns on.
type Part struct {
	Source Source
	// Name is the composed resource's, or the requirement's.
	Name string
	// Path is as a Lookup's, but ends before any list.
	Path []string
	// Unequal says that the part was compared with some value, and is another.
	Unequal bool
}

// An Inspection is what can be told of a step with no XR.
type Inspection struct {
	// Fatal is set if the input is wrong, or the template doesn't compile.
	Fatal    *Finding
	Template []TemplatePart
	Blocks   []Block
	// NeedsThisFunction says that the template uses something that function-go-templating lacks.
	NeedsThisFunction bool
}

// Inspect reads a step's input, and compiles its template.
func (r *Runner) Inspect(ctx context.Context, req *fnv1.RunFunctionRequest) Inspection {
	c := &Call{runner: r, req: req}
	var in Inspection
	r.answer(ctx, c, ReadInput, func(c *Call) (err error) {
		if c.Step.OrderOnly {
			return nil
		}
		c.program, err = r.renderer.Compile(c.Step.Template, c.budget)
		in.NeedsThisFunction = err == nil && c.program.NeedsThisFunction(c.budget)
		return err
	})
	in.Template, in.Blocks = slices.Concat(c.Step.Template.Parts, slices.Concat(c.Step.Template.Libraries...)), blocksOf(c.program, nil)
	if c.Err != nil {
		in.Fatal = &Finding{Text: c.Err.Error(), Places: message.PlacesOf(c.Err)}
	}
	return in
}

// blocksOf says how a run that made some choices met the blocks of a program, which may be nil.
func blocksOf(program *template.Program, choices map[*eval.Site]*eval.Choice) (blocks []Block) {
	if program == nil {
		return nil
	}
	for _, b := range program.Blocks() {
		own := b.Way[len(b.Way)-1]
		place, _ := own.Site.Describe()
		block := Block{Place: place, Else: own.Else}
		for _, course := range b.Way {
			choice := choices[course.Site]
			if choice == nil {
				break
			}
			took := choice.TookBody
			if course.Else {
				took = choice.TookElse
			}
			if !took {
				block.Guard = guardOf(course, choice)
				break
			}
			block.Ran = course == own
		}
		blocks = append(blocks, block)
	}
	return blocks
}

func guardOf(course *eval.Course, choice *eval.Choice) *Guard {
	place, _ := course.Site.Describe()
	return &Guard{Place: place, Source: course.Source, Literal: course.Literal, TurnsOn: partsOf(choice.From.Provenance(), course.Else)}
}

// partsOf returns what a value turns on. Held says that it is a condition that held.
func partsOf(from *value.Provenance, held bool) (parts []Part) {
	evidence := from.Evidence()
	for _, p := range slices.Concat(evidence.Values, evidence.Tested) {
		if p.Key == value.AllKeys {
			continue
		}
		part := Part{Source: sources[p.Source.Kind], Name: p.Source.Name}
		for step := p; step.Parent != nil; step = step.Parent {
			part.Path = slices.Insert(part.Path, 0, step.Key)
			if step.Key == value.AnyKey || strings.HasPrefix(step.Key, value.OfType) || strings.HasPrefix(step.Key, value.OfHash) {
				part.Path = nil
			}
		}
		part.Unequal = slices.ContainsFunc(evidence.Tests, func(test *value.Outcome) bool { return test.Path == p && isUnequal(test, held) })
		parts = append(parts, part)
	}
	return parts
}

// isUnequal passes over a comparison with "", which only asks whether a value is there.
func isUnequal(test *value.Outcome, held bool) bool {
	_, expression := test.Site.Describe()
	comparesWithEmpty := strings.HasSuffix(expression, ` ""`) || strings.HasPrefix(expression, `eq "" `) || strings.HasPrefix(expression, `ne "" `)
	if test.Kind == value.Fallback || comparesWithEmpty {
		return false
	}
	if strings.HasPrefix(expression, "ne ") {
		return held && test.Holds
	}
	return !test.Holds
}
