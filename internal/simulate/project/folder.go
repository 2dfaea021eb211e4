package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// readPath reads a file, or all the manifests in a folder and below it.
func readPath(path string, prepare func(*Document) error) ([]Document, error) {
	if !isFolder(path) {
		return readFile(path, prepare)
	}
	files, err := ManifestsBelow(path)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no .yaml, .yml or .json file", path)
	}
	return readEach(files, func(file string) ([]Document, error) { return readFile(file, prepare) })
}

// search is readPath for a folder that also holds templates and other files,
// which it passes over.
func (p *Project) search(path string) ([]Document, error) {
	if !isFolder(path) {
		return ReadFile(path)
	}
	files, err := ManifestsBelow(path)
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

func readEach(paths []string, read func(string) ([]Document, error)) ([]Document, error) {
	var all []Document
	for _, path := range paths {
		documents, err := read(path)
		if err != nil {
			return nil, err
		}
		all = append(all, documents...)
	}
	return all, nil
}

// readIfManifest passes over a file that isn't YAML. That is worth a warning if
// the run may be hollow without it, and no word if it is a template.
func (p *Project) readIfManifest(path string) (documents []Document) {
	if raw, _ := os.ReadFile(path); holdsOnlyCRDs(raw) {
		p.crdFiles = append(p.crdFiles, path)
		return nil
	}
	text, err := ReadText(path)
	if err == nil {
		if documents, err = parseFile(path, text, nil); err == nil {
			return documents
		}
	}
	isTemplate := strings.Contains(text, "{{") || strings.Contains(text, keys.Prefix)
	isAPI := strings.Contains(text, "compositeTypeRef") || strings.Contains(text, kindDefinition)
	const remark = "A file is passed over: %v"
	switch {
	case isAPI:
		p.Findings.Add(finding.UnusedInput.Says(remark, err))
		p.Broken = append(p.Broken, BrokenFile{path, err})
	case isTemplate:
	case strings.Contains(text, "apiVersion"):
		p.Findings.Add(finding.Assumed.Says(remark, err))
		p.Broken = append(p.Broken, BrokenFile{path, err})
	default:
		p.Findings.Add(finding.Assumed.Says(remark, err))
	}
	return nil
}

// ManifestsBelow lists the YAML and JSON files in a folder and below it, hidden ones aside.
func ManifestsBelow(root string) ([]string, error) {
	var files []string
	// The separator makes the walk enter a root that is a symbolic link.
	err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return unreadable(path, err)
		case entry.IsDir() && isHidden(entry.Name()) && filepath.Clean(path) != filepath.Clean(root):
			return fs.SkipDir
		case isManifest(entry.Name()) && !isFolder(path):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

func isManifest(name string) bool {
	return !isHidden(name) && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isWithin reports whether path is root, or lies below it.
func isWithin(path, root string) bool {
	path, errPath := filepath.Abs(path)
	root, errRoot := filepath.Abs(root)
	relative, err := filepath.Rel(root, path)
	return errors.Join(errPath, errRoot, err) == nil && filepath.IsLocal(relative)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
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
