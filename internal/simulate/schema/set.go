// Package schema judges objects by their CRDs and XRDs, with the code that the
// Kubernetes API server uses.
//
// Add and AddFile fill a Set, and Find gives the Schema of one kind. A Schema
// defaults an object, checks it, and answers questions about a path. Paths are
// those of kube.Object: they start at the object's root, and "[3]" is an index.
//
// A Set and its Schemas compile what they need on first use, under a lock.
// Once a Set is filled, both are safe for concurrent use.
package schema

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A Set holds definitions. The zero Set is empty and ready to use.
type Set struct {
	added   []definition
	indexed []*entry
	found   map[typeName]lookup
	finding sync.Mutex
}

type typeName struct{ apiVersion, kind string }

type lookup struct {
	schema *Schema
	err    error
}

// Add adds a definition that is parsed already, and ignores any other object. Errors will name place.
// Of several for one kind the first counts, and any counts over those of AddFile.
func (s *Set) Add(o kube.Object, place message.Place) {
	if IsDefinition(o) {
		s.added, s.found = append(s.added, definition{o, place}), nil
	}
}

// AddFile notes which kinds the documents of a file may define, and reports whether there
// are any. It keeps no text: Find calls readAgain when it needs one of those kinds.
func (s *Set) AddFile(path, text string, readAgain func() (string, error)) (hasDefinitions bool) {
	entries := index(path, text, readAgain)
	s.indexed, s.found = append(s.indexed, entries...), nil
	return len(entries) > 0
}

// Find returns the schema of a kind, or nil if the Set doesn't define the kind.
// Calling it again costs nothing.
//
// The error is a *NotServedError if the kind is defined in other versions only,
// which is the object's fault. Any other is a message.Problem at a definition
// that can't be read.
func (s *Set) Find(apiVersion, kind string) (*Schema, error) {
	s.finding.Lock()
	defer s.finding.Unlock()
	name := typeName{apiVersion, kind}
	l, known := s.found[name]
	if !known {
		if s.found == nil {
			s.found = map[typeName]lookup{}
		}
		l.schema, l.err = s.find(name)
		s.found[name] = l
	}
	return l.schema, l.err
}

func (s *Set) find(name typeName) (*Schema, error) {
	group := kube.Group(name.apiVersion)
	var served []string
	defined := false
	for d, err := range s.candidates(group, name.kind) {
		if err != nil {
			return nil, err
		}
		if !d.defines(group, name.kind) {
			continue
		}
		defined = true
		for _, version := range d.Maps("spec", "versions") {
			switch apiVersion := group + "/" + version.Str("name"); {
			case version["served"] == false:
			case apiVersion == name.apiVersion:
				return d.compile(version, name.kind)
			default:
				served = append(served, apiVersion)
			}
		}
	}
	if !defined {
		return nil, nil
	}
	slices.Sort(served)
	return nil, &NotServedError{APIVersion: name.apiVersion, Kind: name.kind, Served: slices.Compact(served)}
}

// candidates yields the definitions that may define a kind, and parses no others.
func (s *Set) candidates(group, kind string) iter.Seq2[definition, error] {
	return func(yield func(definition, error) bool) {
		for _, d := range s.added {
			if !yield(d, nil) {
				return
			}
		}
		for _, e := range s.indexed {
			if e.mayDefine(group, kind) && !yield(e.parse()) {
				return
			}
		}
	}
}

// A NotServedError says that a kind is defined, but not in the version asked for.
type NotServedError struct {
	APIVersion, Kind string
	// Served are the apiVersions that the kind has.
	Served []string
}

func (e *NotServedError) Error() string {
	if len(e.Served) == 0 {
		return fmt.Sprintf("the definition of %s serves no version", e.Kind)
	}
	return fmt.Sprintf("%s isn't served as %s, only as %s", e.Kind, e.APIVersion, message.List(e.Served, mostListed))
}
