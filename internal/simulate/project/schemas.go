package project

import (
	"bytes"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

func (p *Project) loadSchemas(paths []string) (err error) {
	p.SchemasGiven = len(paths) > 0
	among := slices.DeleteFunc(p.crdFiles, func(file string) bool {
		return slices.ContainsFunc(paths, func(path string) bool { return isWithin(file, path) })
	})
	if p.Schemas, err = schema.Load(append(among, paths...)...); err != nil {
		return err
	}
	// The last one counts, and the catalog has the user's choice first.
	for _, d := range slices.Backward(p.schemas) {
		p.Schemas.Add(d.Object, d.Place)
	}
	return nil
}

// addDefinitionsAmong takes the XRDs among the schemas for their scopes and claims too.
func (p *Project) addDefinitionsAmong(paths []string) {
	for _, path := range paths {
		files := []string{path}
		if isFolder(path) {
			files, _ = ManifestsBelow(path) // loadSchemas reports what can't be read.
		}
		for _, file := range files {
			if raw, _ := readBytes(file); bytes.Contains(raw, []byte(kindDefinition)) && !holdsOnlyCRDs(raw) {
				documents, _ := ReadFile(file)
				p.add(slices.DeleteFunc(documents, func(d Document) bool { return d.Kind() != kindDefinition }), false)
			}
		}
	}
}

// holdsOnlyCRDs tells a file that needn't be parsed until one of its kinds is
// composed. A provider has a thousand of them.
func holdsOnlyCRDs(raw []byte) bool {
	crds := 0
	for line := range bytes.Lines(raw) {
		switch {
		case bytes.HasPrefix(line, []byte("kind: CustomResourceDefinition")):
			crds++
		// A template that composes a CRD has an action at the margin, or a resource's name.
		case bytes.HasPrefix(line, []byte("kind:")), bytes.HasPrefix(line, []byte("{")):
			return false
		}
	}
	return crds > 0 && !bytes.Contains(raw, []byte(keys.ResourceName)) && !bytes.Contains(raw, []byte("setResourceNameAnnotation"))
}
