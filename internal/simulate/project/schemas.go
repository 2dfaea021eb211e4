package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// ReadSchemas returns the definitions in some files and folders, each of which must hold one.
// It parses only the XRDs, which it also returns, since they have scopes and claims too.
func ReadSchemas(paths ...string) (set *schema.Set, xrds []Document, err error) {
	set = &schema.Set{}
	for _, path := range paths {
		files := []string{path}
		if isFolder(path) {
			if files, err = ManifestsBelow(path); err != nil {
				return nil, nil, err
			}
		}
		holdsAny := false
		for _, file := range files {
			text, err := ReadText(file)
			if err != nil {
				return nil, nil, err
			}
			holdsAny = set.AddFile(file, text, rereader(file, text)) || holdsAny
			xrds = append(xrds, xrdsIn(file, text)...)
		}
		if !holdsAny {
			return nil, nil, fmt.Errorf("%s holds no CRD and no XRD", path)
		}
	}
	return set, xrds, nil
}

// rereader keeps the text only of what can't be read twice, such as a pipe.
func rereader(file, text string) func() (string, error) {
	if sizeOf(file) == 0 {
		return func() (string, error) { return text, nil }
	}
	return func() (string, error) { return ReadText(file) }
}

func xrdsIn(file, text string) []Document {
	if !strings.Contains(text, kindDefinition) || holdsOnlyCRDs(text) {
		return nil
	}
	documents, _ := decodeAll(parseFile(file, text, nil)) // The Set reports a fault when it needs the kind.
	return slices.DeleteFunc(documents, func(d Document) bool { return d.Kind() != kindDefinition })
}

// addSchemasAmongFiles adds those that the search for Compositions came across. The catalog has the user's choice first.
func (p *Project) addSchemasAmongFiles() error {
	for _, d := range p.schemas {
		p.Schemas.Add(d.Object, d.Place)
	}
	for _, file := range p.crdFiles {
		text, err := ReadText(file)
		if err != nil {
			return err
		}
		p.Schemas.AddFile(file, text, rereader(file, text))
	}
	return nil
}

// holdsOnlyCRDs tells a file that needn't be parsed until one of its kinds is
// composed. A provider has a thousand of them.
func holdsOnlyCRDs(text string) bool {
	crds := 0
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(line, "kind: CustomResourceDefinition"):
			crds++
		// A template that composes a CRD has an action at the margin, or a resource's name.
		case strings.HasPrefix(line, "kind:"), strings.HasPrefix(line, "{"):
			return false
		}
	}
	return crds > 0 && !strings.Contains(text, keys.ResourceName) && !strings.Contains(text, "setResourceNameAnnotation")
}
