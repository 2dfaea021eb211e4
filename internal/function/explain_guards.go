package function

import (
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Test is a condition, a default or a loop on a part of a source, and how it came out.
type Test struct {
	Place  message.Place
	Source Source
	// Name is the composed resource's, or the requirement's.
	Name  string
	Holds bool
}

func testsOf(from *value.Provenance) (tests []Test) {
	for _, o := range from.Evidence().Tests {
		place, _ := o.Site.Describe()
		tests = append(tests, Test{Place: place, Source: sources[o.Path.Source.Kind], Name: o.Path.Source.Name, Holds: o.Holds})
	}
	return tests
}

func allTests(s *stream.Stream) []Test {
	tests := testsOf(s.Deciders.Conditions())
	for _, piece := range s.Pieces {
		tests = append(tests, testsOf(piece.Provenance)...)
	}
	return tests
}

// testsBehind returns those that decide on a field of a document, or with no path on whether it is printed.
func testsBehind(piece *stream.Piece, path []string) []Test {
	if len(path) == 0 {
		return testsOf(piece.Existence)
	}
	var from *value.Provenance
	entry := piece.Entries()
	for _, key := range path {
		if entry.Keys[key] == nil {
			return testsOf(value.Join(from, value.Join(entry.Own, entry.Rest)))
		}
		from, entry = value.Join(from, entry.Own), entry.Keys[key]
	}
	return testsOf(value.Join(from, entry.All()))
}
