package function

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Reader is a document, a condition or an error that depends on sources.
type Reader struct {
	// Role and Name are a document's.
	Role Role
	Name string
	// Steers says that it may change what other documents read or wait for.
	Steers bool
	// Idle says that it stands for all the conditions that kept a document from being printed.
	Idle  bool
	Reads []Read
}

// A Read is one source.
type Read struct {
	Source Source
	// Name is the composed resource's or the requirement's. It is empty for all requirements.
	Name string
}

func readersOf(set *document.Set, s *stream.Stream) (readers []Reader) {
	add := func(reader Reader, from *value.Provenance) {
		for _, source := range from.Reads() {
			if source.Kind != request.Spec {
				reader.Reads = append(reader.Reads, Read{sources[source.Kind], source.Name})
			}
		}
		if slices.ContainsFunc(partsOf(from, false), holdsAnswers) {
			reader.Reads = append(reader.Reads, Read{Source: RequiredSource})
		}
		if len(reader.Reads) > 0 {
			readers = append(readers, reader)
		}
	}
	for _, d := range set.Documents {
		role := roles[d.Role]
		isEnd := role == ResourceRole || role == XRRole || role == ConnectionDetailsRole || d.Role == document.Conditions
		add(Reader{Role: role, Name: d.Name, Steers: !isEnd}, d.Provenance)
	}
	for _, shaper := range s.Shapers {
		add(Reader{}, shaper.Provenance)
	}
	for _, fault := range s.Faults {
		add(Reader{}, fault.Inputs)
	}
	add(Reader{Idle: true}, s.Idle)
	return readers
}

// holdsAnswers reports whether a part has the context's copy of what requirements have found.
func holdsAnswers(part Part) bool {
	return part.Source == ContextSource && (len(part.Path) == 0 || part.Path[0] == keys.ExtraResourcesContext)
}
