package function

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/template"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Reader is a part of a run that depends on sources. A document that only reports in the XR's status isn't one.
type Reader struct {
	Kind ReaderKind
	// Resource names the one whose document it is, if it is one.
	Resource string
	Reads    []Read
}

// A ReaderKind says what a reader has a say in.
type ReaderKind uint8

// The kinds of reader.
const (
	// PlainReader is a resource, the connection details, one guard of documents, or an error.
	PlainReader ReaderKind = iota
	// SteeringReader is a document that others may read or wait for, such as a lookup or a gate.
	SteeringReader
	// UntakenBranchReader stands for all the conditions that kept a document from being printed.
	UntakenBranchReader
	// BranchReader stands for all the conditions that guard no document.
	BranchReader
)

// A Read is one source.
type Read struct {
	Source Source
	// Name is the composed resource's or the requirement's. It is empty for all requirements.
	Name string
}

func readersOf(program *template.Program, set *document.Set, s *stream.Stream) (readers []Reader) {
	add := func(kind ReaderKind, resource string, from *value.Provenance) {
		if reads := readsOf(from); len(reads) > 0 {
			readers = append(readers, Reader{kind, resource, reads})
		}
	}
	for _, d := range set.Documents {
		switch d.Role {
		case document.XR, document.Conditions:
		case document.Resource, document.ConnectionDetails:
			add(PlainReader, d.Name, d.Provenance)
		default:
			add(SteeringReader, "", d.Provenance)
		}
	}
	for _, decider := range s.Deciders {
		add(PlainReader, "", decider.Provenance)
	}
	for _, fault := range s.Faults {
		add(PlainReader, "", fault.Inputs)
	}
	add(UntakenBranchReader, "", s.Deciders.Untaken().Conditions())
	add(BranchReader, "", otherConditions(program, s.Choices))
	return readers
}

// otherConditions joins those that guard no document.
func otherConditions(program *template.Program, choices map[*eval.Site]*eval.Choice) *value.Provenance {
	if len(choices) == 0 {
		return nil
	}
	guards := map[*eval.Site]bool{}
	for _, block := range program.Blocks() {
		for _, course := range block.Way {
			guards[course.Site] = true
		}
	}
	var sum value.Sum
	for site, choice := range choices {
		if !guards[site] {
			sum.Add(choice.From.Provenance())
		}
	}
	return sum.Provenance()
}

func readsOf(from *value.Provenance) (reads []Read) {
	for _, source := range from.Reads() {
		if source.Kind != request.Spec {
			reads = append(reads, Read{sources[source.Kind], source.Name})
		}
	}
	if slices.ContainsFunc(partsOf(from, false), holdsAnswers) {
		reads = append(reads, Read{Source: RequiredSource})
	}
	return reads
}

// holdsAnswers reports whether a part has the context's copy of what requirements have found.
func holdsAnswers(part Part) bool {
	return part.Source == ContextSource && (len(part.Path) == 0 || part.Path[0] == keys.ExtraResourcesContext)
}
