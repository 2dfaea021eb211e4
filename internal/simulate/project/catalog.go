package project

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

const (
	crossplaneGroup = "apiextensions.crossplane.io"
	kindComposition = "Composition"
	kindRevision    = "CompositionRevision"
	kindDefinition  = "CompositeResourceDefinition"
	kindEnvironment = "EnvironmentConfig"
)

// A Catalog is the XRDs and Compositions at hand.
type Catalog struct {
	definitions  []*Definition
	compositions []*Composition
	// schemas are the XRDs and the CRDs.
	schemas []Document
}

// add keeps the XRDs and Compositions among documents. Those that the user
// named, by file or by folder, come before those that merely lie beside them.
func (c *Catalog) add(documents []Document, named bool) {
	for _, d := range documents {
		if schema.IsDefinition(d.Object) {
			c.schemas = append(c.schemas, d)
		}
		switch {
		case d.Group() != crossplaneGroup:
		case d.Kind() == kindDefinition:
			c.definitions = append(c.definitions, newDefinition(d))
		case d.Kind() == kindComposition && !c.hasComposition(d):
			c.compositions = append(c.compositions, newComposition(d, named))
		}
	}
	c.addRevisions(documents, named)
}

func isComposition(d Document) bool {
	return d.Group() == crossplaneGroup && d.Kind() == kindComposition
}

// IsEmpty reports whether there is no Composition.
func (c *Catalog) IsEmpty() bool { return len(c.compositions) == 0 }

func (c *Catalog) hasComposition(d Document) bool {
	// A copy in another folder may have other template files beside it.
	return slices.ContainsFunc(c.compositions, func(known *Composition) bool {
		return kube.Equal(known.Object, d.Object) && isSameFolder(known.Place.File, d.Place.File)
	})
}

func isSameFolder(file, other string) bool {
	return isWithin(filepath.Dir(file), filepath.Dir(other)) && isWithin(filepath.Dir(other), filepath.Dir(file))
}

// DefinitionOf returns the XRD of an XR or a claim, or nil.
func (c *Catalog) DefinitionOf(o kube.Object) *Definition { return c.definitionOf(o.Group(), o.Kind()) }

func (c *Catalog) definitionOf(group, kind string) *Definition {
	for _, d := range c.definitions {
		hasKind := kind == d.CompositeKind || kind == d.claimKind
		if hasKind && kind != "" && d.group == group {
			return d
		}
	}
	return nil
}

// FunctionsCalled returns the names of the functions that the Compositions' steps call.
func (c *Catalog) FunctionsCalled() (names []string) {
	for _, composition := range c.compositions {
		for _, step := range composition.Maps("spec", "pipeline") {
			names = append(names, step.Str("functionRef", "name"))
		}
	}
	return names
}

// Composes reports whether a Composition for the object's kind is at hand.
func (c *Catalog) Composes(o kube.Object) bool { return c.composes(IDOf(o)) }

func (c *Catalog) composes(id ID) bool { return len(c.compositionsFor(id)) > 0 }

func (c *Catalog) compositionsFor(id ID) []*Composition {
	if d := c.definitionOf(id.Group, id.Kind); d != nil {
		id.Kind = d.CompositeKind
	}
	var fitting []*Composition
	for _, composition := range c.compositions {
		if id.Kind != "" && composition.kind == id.Kind && composition.group == id.Group {
			fitting = append(fitting, composition)
		}
	}
	return fitting
}

// findXRs returns the XRs among the documents found at path, the likeliest first.
func (c *Catalog) findXRs(path string, documents []Document) ([]Document, error) {
	var found []Document
	byID, isOneFile := map[ID][]Document{}, !isFolder(path)
	for _, d := range documents {
		isCandidate := c.Composes(d.Object) && (isOneFile || c.standsAlone(d))
		isCopy := func(other Document) bool { return kube.Equal(other.Object, d.Object) && c.composeAlike(other, d) }
		if id := IDOf(d.Object); isCandidate && !slices.ContainsFunc(byID[id], isCopy) {
			found, byID[id] = append(found, d), append(byID[id], d)
		}
	}
	if len(found) == 0 {
		return nil, c.noXR(path, documents)
	}
	found = narrow(found, c.standsAlone)
	likeliest := narrow(found,
		func(d Document) bool { return !c.nests(d.Kind()) },
		func(d Document) bool { return filepath.Dir(d.Place.File) == filepath.Clean(path) },
		func(d Document) bool { return strings.HasPrefix(filepath.Base(d.Place.File), "xr.") },
	)[0]
	others := slices.DeleteFunc(found, func(d Document) bool { return d.Place == likeliest.Place && kube.Equal(d.Object, likeliest.Object) })
	return append([]Document{likeliest}, others...), nil
}

// standsAlone tells an example from the objects of its kind in a folder's templates and live state.
func (c *Catalog) standsAlone(d Document) bool {
	hasOwner := d.Get("metadata", "ownerReferences") != nil || d.Get("metadata", "labels", kube.CompositeLabel) != nil
	isComposed := d.ResourceName() != "" && (hasOwner || c.nests(d.Kind()))
	return d.Name() != "" && !strings.Contains(d.Name(), "{{") && !isComposed
}

// composeAlike reports whether two XRs select the same Composition.
func (c *Catalog) composeAlike(a, b Document) bool {
	return slices.Equal(c.Choose(a.Object, a.Place.File).Among, c.Choose(b.Object, b.Place.File).Among)
}

// CheckXR says why the API server would refuse an XR out of hand.
func (d Document) CheckXR() error {
	if err := d.identified(); err != nil {
		return err
	}
	if err := d.CheckName(); err != nil {
		return message.Problem{Place: d.PlaceOf("metadata", "name"), Cause: err}
	}
	return nil
}

// nests reports whether the Composition of another kind seems to compose this one.
func (c *Catalog) nests(kind string) bool {
	return slices.ContainsFunc(c.compositions, func(other *Composition) bool {
		return other.kind != kind && strings.Contains(other.text, "kind: "+kind+"\n")
	})
}

func (c *Catalog) noXR(path string, documents []Document) error {
	wanted := list(c.compositions, func(c *Composition) string {
		ref := c.Map("spec", "compositeTypeRef")
		return fmt.Sprintf("%s composes kind %q of %q", c.Place, ref.Kind(), ref.APIVersion())
	})
	if isFolder(path) || len(documents) == 0 {
		return fmt.Errorf("%s holds no XR with a name: %s", path, wanted)
	}
	d := documents[0]
	if d.Group() == crossplaneGroup {
		return fmt.Errorf("%s is a %s: the XR comes first, then the Composition", d.Place, d.Kind())
	}
	return fmt.Errorf("%s: no Composition is for kind %q of %q: %s (a claim needs its XRD, by --xrd)", d.Place, d.Kind(), d.APIVersion(), wanted)
}

// narrow applies each preference in turn, unless it would leave nothing.
func narrow[T any](all []T, preferences ...func(T) bool) []T {
	for _, prefer := range preferences {
		if kept := slices.DeleteFunc(slices.Clone(all), func(v T) bool { return !prefer(v) }); len(kept) > 0 {
			all = kept
		}
	}
	return all
}

func list[T any](items []T, describe func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = describe(item)
	}
	return strings.Join(message.Cut(texts, 5), ", ")
}
