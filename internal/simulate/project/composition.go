package project

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A Composition is a pipeline of steps.
type Composition struct {
	Document
	// Steps are set by ReadSteps.
	Steps []*PipelineStep
	// group and kind are those of its XRs.
	group, kind string
	// named says that it lies at a path that the user gave.
	named   bool
	reading sync.Mutex
}

func newComposition(d Document, named bool) *Composition {
	ref := d.Map("spec", "compositeTypeRef")
	return &Composition{Document: d, group: ref.Group(), kind: ref.Kind(), named: named}
}

// A PipelineStep is one entry of a pipeline.
type PipelineStep struct {
	kube.Object
	Name string
	// Function is the name of the Function that the step calls.
	Function string
	Input    kube.Object
	Place    message.Place
	// OwnFolder is the source of the function, if that is one of a Crossplane project's own.
	OwnFolder string
	// OwnTemplates says that OwnFolder holds Go templates.
	OwnTemplates bool
	// Texts says where the input's strings are, by field, such as inline.templates[1].
	Texts map[string]Text
}

// A Text is where a string is written.
type Text struct {
	// Place is that of the string's first line.
	Place message.Place
	// Literal says that each of its lines is a line of the file, after Indent spaces.
	Literal bool
	Indent  int
}

// Name is what messages call a string that isn't Literal. Field is where the input has it.
func (t Text) Name(field string) string { return t.Place.String() + ": " + field }

// IsGoTemplate reports whether this function can run the step. Real inputs
// have all sorts of apiVersion and kind, so their fields count too.
func (s *PipelineStep) IsGoTemplate() bool {
	switch s.Input.Str("source") {
	case "Inline":
		if s.Input.Get("inline", "template") != nil || s.Input.Get("inline", "templates") != nil {
			return true
		}
	case "FileSystem":
		if s.Input.Get("fileSystem", "dirPath") != nil {
			return true
		}
	}
	return s.OwnTemplates || s.Input.Kind() == "GoTemplate" || s.Input.Group()+"/" == keys.Prefix ||
		strings.Contains(s.Function, "go-templating") || strings.Contains(s.Function, "sync-waves")
}

// Folders returns the dirPath of each FileSystem source: the template's, and its libraries'.
func (s *PipelineStep) Folders() []string {
	var folders []string
	for _, source := range append(s.Input.Maps("libraries"), s.Input) {
		if dirPath := source.Str("fileSystem", "dirPath"); dirPath != "" && source.Str("source") == "FileSystem" {
			folders = append(folders, dirPath)
		}
	}
	return folders
}

// ErrNoPipeline is what ReadSteps says of a Composition in the mode Resources.
var ErrNoPipeline = errors.New("has no spec.pipeline, so it can't be played")

// ReadSteps sets Steps.
func (c *Composition) ReadSteps() error {
	c.reading.Lock()
	defer c.reading.Unlock()
	if c.Steps != nil {
		return nil
	}
	pipeline := c.Maps("spec", "pipeline")
	if len(pipeline) == 0 {
		return message.Problem{Place: c.Place, Cause: fmt.Errorf("Composition %s %w", c.Name(), ErrNoPipeline)}
	}
	root, lines := c.tree(), strings.Split(c.text, "\n")

	layout := findLayout(c.Place.File)
	steps := make([]*PipelineStep, len(pipeline))
	for i, entry := range pipeline {
		s := &PipelineStep{
			Object: entry, Name: entry.Str("step"), Function: entry.Str("functionRef", "name"),
			Input: entry.Map("input"), Place: c.Place, Texts: map[string]Text{},
		}
		if node := descend(root, "spec", "pipeline", kube.Index(i)); node != nil {
			s.Place = c.at(node.Line)
			s.Input.Walk(func(path []string, _ any) {
				if text := descend(descend(node, "input"), path...); text != nil {
					s.Texts[kube.Dotted(path...)] = c.locate(text, lines)
				}
			})
		}
		if s.Name == "" || s.Function == "" {
			return message.Problem{Place: s.Place, Cause: message.Text("a step of the pipeline needs both step and functionRef.name")}
		}
		s.OwnFolder, s.OwnTemplates = layout.functionFolder(s.Function)
		steps[i] = s
	}
	c.Steps = steps
	return nil
}

func (c *Composition) locate(node *yaml.Node, lines []string) Text {
	if node.Style&yaml.LiteralStyle == 0 {
		return Text{Place: c.at(node.Line)}
	}
	text := Text{Place: c.at(node.Line + 1), Literal: true}
	for i, line := range strings.Split(node.Value, "\n") {
		if line != "" && node.Line+i < len(lines) {
			text.Indent = max(0, len(lines[node.Line+i])-len(line))
			break
		}
	}
	return text
}
