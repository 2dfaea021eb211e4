package project

import (
	"cmp"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// projectFiles mark the root of a Crossplane project, or of an Upbound one.
var projectFiles = []string{"crossplane-project.yaml", "upbound.yaml"}

// A layout says where a Crossplane project keeps its parts.
type layout struct {
	apis, examples, functions string
	// repository is the path of the project's package, without its registry.
	repository string
}

// findLayout returns the layout of the project that a path lies in, or nil.
func findLayout(start string) *layout {
	for folder := range FoldersAbove(start) {
		for _, name := range projectFiles {
			if documents, _ := ReadFile(filepath.Join(folder, name)); len(documents) > 0 && documents[0].Kind() == "Project" {
				return newLayout(folder, documents[0])
			}
		}
	}
	return nil
}

// examplesFolder returns where the XRs are for the Compositions at a path in a project's apis, or "".
// Many repositories have those two folders, and no project file.
func examplesFolder(start string) string {
	if l := findLayout(start); l != nil && isWithin(start, l.apis) && isFolder(l.examples) {
		return l.examples
	}
	for folder := range FoldersAbove(start) {
		if examples := filepath.Join(folder, "examples"); isWithin(start, filepath.Join(folder, "apis")) && isFolder(examples) {
			return examples
		}
	}
	return ""
}

// FoldersAbove yields the folder that a path is or lies in, and then each above it, up to the
// root of its git repository. They stay relative if the path is, since messages show them.
func FoldersAbove(start string) iter.Seq[string] {
	return func(yield func(string) bool) {
		folder := start
		if !isFolder(start) {
			folder = filepath.Dir(start)
		}
		for yield(folder) && !isRepository(folder) {
			parent := filepath.Join(folder, "..")
			if isWithin(parent, folder) {
				return
			}
			folder = parent
		}
	}
}

func newLayout(root string, project Document) *layout {
	folder := func(part string) string { return filepath.Join(root, cmp.Or(project.Str("spec", "paths", part), part)) }
	repository := project.Str("spec", "repository")
	first, rest, hasPath := strings.Cut(repository, "/")
	isRegistry := strings.ContainsAny(first, ".:") || first == "localhost"
	if hasPath && isRegistry {
		repository = rest
	}
	return &layout{apis: folder("apis"), examples: folder("examples"), functions: folder("functions"), repository: repository}
}

// functionFolder returns the folder that the project builds a Function from, if
// it does, and whether that holds Go templates. The layout may be nil.
func (l *layout) functionFolder(function string) (source string, isTemplates bool) {
	if l == nil {
		return "", false
	}
	entries, _ := os.ReadDir(l.functions) // A project needs no functions of its own.
	for _, entry := range entries {
		// A project is often pushed under another owner than the one that it names.
		isOwn := function == functionName(l.repository, entry.Name()) ||
			strings.HasSuffix(function, "-"+functionName(path.Base(l.repository), entry.Name()))
		if folder := filepath.Join(l.functions, entry.Name()); isOwn && isFolder(folder) {
			return folder, holdsOnlyTemplates(folder)
		}
	}
	return "", false
}

// functionName is what Crossplane calls the Function that it installs from
// REPOSITORY_NAME: a DNS label, in which the underscore is dropped.
func functionName(repository, name string) string {
	const longest = 63
	full := repository + "_" + name
	return strings.Trim(strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			return r
		case strings.ContainsRune("./:-", r):
			return '-'
		default:
			return -1
		}
	}, full[:min(longest, len(full))]), "-")
}

// holdsOnlyTemplates is how a project's build tells that a function is written as Go templates.
func holdsOnlyTemplates(folder string) bool {
	templates, others := 0, 0
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch extension := path.Ext(name); {
		case err != nil || entry.IsDir() || isHidden(entry.Name()):
		case extension == ".gotmpl" || extension == ".tmpl":
			templates++
		default:
			others++
			return fs.SkipAll
		}
		return err
	})
	return err == nil && templates > 0 && others == 0
}
