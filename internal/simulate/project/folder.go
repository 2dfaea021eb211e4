package project

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// readPath reads a file, or all the manifests in a folder and below it. It leaves the objects encoded.
func readPath(path string) ([]Document, error) {
	if !isFolder(path) {
		return readEncoded(path)
	}
	files, err := ManifestsBelow(path)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no .yaml, .yml or .json file", path)
	}
	if err := checkSize(sizeOf(files...)); err != nil {
		return nil, unreadable(path, err)
	}
	return readEach(files, readEncoded)
}

// search is readPath for a folder that also holds templates and other files,
// which it passes over.
func (p *Project) search(path string) ([]Document, error) {
	if !isFolder(path) {
		return ReadFile(path)
	}
	files, err := SearchBelow(path, p.excluded)
	if err != nil {
		return nil, err
	}
	return readEach(files, func(file string) ([]Document, error) { return p.readIfManifest(file), nil })
}

// neighbours returns what can be read of the other manifests in a file's folder.
func (p *Project) neighbours(path string) []Document {
	entries, _ := os.ReadDir(filepath.Dir(path)) // Nobody asked for these files, so their faults don't count.
	var documents []Document
	var quiet Project
	for _, entry := range entries {
		if isManifest(entry.Name()) && entry.Name() != filepath.Base(path) {
			documents = append(documents, quiet.readIfManifest(filepath.Join(filepath.Dir(path), entry.Name()))...)
		}
	}
	p.crdFiles = append(p.crdFiles, quiet.crdFiles...)
	return documents
}

func readEach[T any](paths []string, read func(string) ([]T, error)) ([]T, error) {
	var all []T
	for _, path := range paths {
		documents, err := read(path)
		if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	return all, nil
}

// PathFrom returns a path that a file in some folder gives as one from the working directory.
func PathFrom(folder, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, filepath.FromSlash(path))
}

// TemplateFolder returns where on this machine the files are that a
// Composition expects at dirPath in the function's Pod.
func (p *Project) TemplateFolder(c *Composition, dirPath string) (string, bool) {
	roots := []string{filepath.Dir(c.Place.File), filepath.Join(filepath.Dir(c.Place.File), "templates")}
	if p.Templates != "" {
		roots = []string{p.Templates}
	}
	// The longest tail wins: /templates/db may be ./templates/db, or ./db.
	steps := strings.FieldsFunc(dirPath, func(r rune) bool { return r == '/' })
	for i := range steps {
		for _, root := range roots {
			if path := filepath.Join(root, filepath.Join(steps[i:]...)); exists(path) {
				return path, true
			}
		}
	}
	for _, path := range []string{p.Templates, dirPath, roots[len(roots)-1]} {
		if path != "" && exists(path) {
			return path, true
		}
	}
	return dirPath, false
}
