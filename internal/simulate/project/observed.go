package project

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A fleet's export is far larger as maps than as text, and most of it is in status
// and managedFields. So an observed Document lacks those until Whole is called.

// Exports keeps the files of live state that were read, for the next project that names
// them. It is safe for concurrent use, and a nil one keeps nothing.
type Exports struct {
	reading sync.Mutex
	byPath  map[string][]Document
}

func (e *Exports) read(path string) ([]Document, error) {
	if e == nil {
		return readExport(path)
	}
	e.reading.Lock()
	defer e.reading.Unlock()
	if documents, known := e.byPath[path]; known {
		return documents, nil
	}
	documents, err := readExport(path)
	if err != nil {
		return nil, err
	}
	if e.byPath == nil {
		e.byPath = map[string][]Document{}
	}
	e.byPath[path] = documents
	return documents, nil
}

func readExport(path string) ([]Document, error) { return readPath(path, (*Document).abridge) }

func (d *Document) abridge() error {
	if err := d.prepareObject(); err != nil || d.IsSecret() {
		return err
	}
	d.latest, d.abridged = d.LatestTime(), true
	delete(d.Object, "status")
	d.Remove("metadata", "managedFields")
	return nil
}

// Whole returns an observed document with all of its fields.
func (d Document) Whole() Document {
	if d.abridged {
		d.Object, _ = d.encoded.Any().(map[string]any)
		d.abridged = false
	}
	return d
}

// LatestTime returns the last time at which the object, or one inside it, was created or changed a condition.
func (d Document) LatestTime() time.Time {
	if d.abridged {
		return d.latest
	}
	return latestTime(time.Time{}, map[string]any(d.Object))
}

func latestTime(latest time.Time, v any) time.Time {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			latest = latestTime(latest, item)
		}
	case map[string]any:
		for key, field := range v {
			if key != "creationTimestamp" && key != "lastTransitionTime" {
				latest = latestTime(latest, field)
			} else if t, err := time.Parse(time.RFC3339, fmt.Sprint(field)); err == nil && t.After(latest) {
				latest = t.UTC()
			}
		}
	}
	return latest
}

// An observedIndex has the places in Observed of the objects that each XR looks for.
type observedIndex struct {
	byID map[ID]int
	// byName are by metadata.name, byOwner by the name of the XR that composed them, and byClaim by that of their claim.
	byKind, byName, byOwner, byClaim map[string][]int
	// listers has the XR whose resourceRefs list an object.
	listers map[ID]ID
}

func (p *Project) loadObserved(paths []string, exports *Exports) error {
	documents, err := readEach(paths, func(path string) ([]Document, error) {
		documents, err := exports.read(path)
		p.warnIfEmpty(path, documents)
		return documents, err
	})
	if err != nil {
		return err
	}
	p.Observe(documents)
	isOfUse := func(d Document) bool { return d.ResourceName() != "" || d.IsSecret() || p.Composes(d.Object) }
	if len(documents) > 0 && !slices.ContainsFunc(documents, isOfUse) {
		return needsName(documents[0])
	}
	return nil
}

// Observe makes those the objects that are live at the start.
func (p *Project) Observe(documents []Document) {
	p.Observed = nil
	p.index = observedIndex{
		byID: map[ID]int{}, listers: map[ID]ID{},
		byKind: map[string][]int{}, byName: map[string][]int{}, byOwner: map[string][]int{}, byClaim: map[string][]int{},
	}
	for _, d := range documents {
		first, known := p.index.byID[IDOf(d.Object)]
		// Two exports may overlap.
		if known && kube.Equal(p.Observed[first].Whole().Object, d.Whole().Object) {
			continue
		}
		if !known {
			p.index.byID[IDOf(d.Object)] = len(p.Observed)
		}
		p.Observed = append(p.Observed, d)
	}
	for _, xr := range slices.Concat(p.XRs, p.Observed) {
		for _, id := range ResourceRefs(xr.Object) {
			p.index.listers[id] = IDOf(xr.Object)
		}
	}
	for i, d := range p.Observed {
		add := func(index map[string][]int, key string) { index[key] = append(index[key], i) }
		add(p.index.byKind, d.Kind())
		add(p.index.byName, d.Name())
		if _, listed := p.index.listers[IDOf(d.Object)]; listed || d.ResourceName() != "" {
			add(p.index.byOwner, p.ownerOf(d).Name)
		}
		if claim := cmp.Or(d.Str("spec", "claimRef", "name"), d.Str("metadata", "labels", kube.ClaimNameLabel)); claim != "" {
			add(p.index.byClaim, claim)
		}
	}
}

// observedAt returns the observed documents at those places, which aren't whole.
func (p *Project) observedAt(places []int) []Document {
	documents := make([]Document, len(places))
	for i, place := range places {
		documents[i] = p.Observed[place]
	}
	return documents
}

// FindObserved returns the observed object of that identity, or nil.
func (p *Project) FindObserved(id ID) kube.Object {
	if i, found := p.index.byID[id]; found {
		return p.Observed[i].Whole().Object
	}
	return nil
}

// ObservedOfKind returns the observed documents of a kind, or only those of them that have a name. They aren't whole.
func (p *Project) ObservedOfKind(kind, name string) []Document {
	if name == "" {
		return p.observedAt(p.index.byKind[kind])
	}
	return slices.DeleteFunc(p.observedAt(p.index.byName[name]), func(d Document) bool { return d.Kind() != kind })
}
