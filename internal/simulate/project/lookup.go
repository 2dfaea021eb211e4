package project

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A lookupIndex finds the few objects of a fleet that a requirement may select. Each list is in the order of the files.
type lookupIndex[T any] struct {
	byID   map[ID][]T
	byKind map[string][]T
	// byLabel is made when a lookup first needs it.
	byLabel func() map[label][]T
}

type label struct{ kind, key, value string }

func newLookupIndex[T any](labelsOf func(T) kube.Object) lookupIndex[T] {
	byKind := map[string][]T{}
	byLabel := sync.OnceValue(func() map[label][]T {
		index := map[label][]T{}
		for kind, objects := range byKind {
			for _, o := range objects {
				labels := labelsOf(o)
				for key := range labels {
					addTo(index, label{kind, key, labels.Str(key)}, o)
				}
			}
		}
		return index
	})
	return lookupIndex[T]{byID: map[ID][]T{}, byKind: byKind, byLabel: byLabel}
}

func (index lookupIndex[T]) add(id ID, o T) {
	addTo(index.byID, id, o)
	addTo(index.byKind, id.Kind, o)
}

func addTo[K comparable, T any](index map[K][]T, key K, o T) { index[key] = append(index[key], o) }

// candidates returns a new list of the objects that a requirement selects, and maybe a few more.
func (index lookupIndex[T]) candidates(selector *fnv1.ResourceSelector) []T {
	kind := selector.GetKind()
	if name := selector.GetMatchName(); name != "" {
		return slices.Clone(index.byID[ID{kube.Group(selector.GetApiVersion()), kind, selector.GetNamespace(), name}])
	}
	fewest := index.byKind[kind]
	if len(fewest) == 0 {
		return nil
	}
	for key, value := range selector.GetMatchLabels().GetLabels() {
		if labelled := index.byLabel()[label{kind, key, value}]; len(labelled) < len(fewest) {
			fewest = labelled
		}
	}
	return slices.Clone(fewest)
}

// ObservedFor returns the observed objects that a requirement selects, and may return a few more.
func (p *Project) ObservedFor(selector *fnv1.ResourceSelector) []*Observed {
	namespace := selector.GetNamespace()
	return slices.DeleteFunc(p.index.candidates(selector), func(o *Observed) bool { return namespace != "" && o.Namespace != namespace })
}

// require makes those the objects that requirements may select.
func (p *Project) require(documents []Document) {
	p.Required = documents
	p.required = newLookupIndex(func(d *Document) kube.Object { return d.Map("metadata", "labels") })
	for i := range documents {
		p.required.add(IDOf(documents[i].Object), &documents[i])
	}
}

// FindRequired returns the object of that identity that requirements may select, or nil.
func (p *Project) FindRequired(id ID) kube.Object {
	if namesakes := p.required.byID[id]; len(namesakes) > 0 {
		return namesakes[0].Object
	}
	return nil
}

// RequiredFor is ObservedFor for Required. Of several with one identity it returns the first, but an EnvironmentConfig
// that lies beside the Composition comes before its namesakes elsewhere. Each folder may have its own copy, to test with.
func (p *Project) RequiredFor(c *Composition, selector *fnv1.ResourceSelector) []*Document {
	distance := func(d *Document) int {
		if len(p.environments) < 2 || !isEnvironment(*d) {
			return 0
		}
		way, _ := filepath.Rel(filepath.Dir(c.Place.File), d.Place.File) // Paths that don't compare are all as near.
		// Of two that are as many folders up, the one with fewer steps down is nearer.
		const stepsPerFolderUp = 1000
		return stepsPerFolderUp*strings.Count(way, "..") + strings.Count(way, string(filepath.Separator))
	}
	nearerFirst := func(a, b *Document) int { return distance(a) - distance(b) }
	found := slices.DeleteFunc(p.required.candidates(selector), func(d *Document) bool {
		return d != slices.MinFunc(p.required.byID[IDOf(d.Object)], nearerFirst)
	})
	slices.SortStableFunc(found, nearerFirst)
	return found
}
