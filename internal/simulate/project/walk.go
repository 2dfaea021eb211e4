package project

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	ignore "github.com/sabhiram/go-gitignore"
)

// An Exclusion is patterns in the syntax of .gitignore, which start at a folder.
type Exclusion struct {
	Folder   string
	Patterns []string
	// AllTracked says that the files are a copy of a commit, so none is one that git ignores.
	AllTracked bool
}

// A walk lists the manifests below a folder.
type walk struct {
	// searching says that the folder holds other things too, and ignoring that what git ignores is passed over.
	searching, ignoring bool
	// hasFiltered says that some pattern has matched.
	hasFiltered bool
	// entered has the real paths of the folders so far, since links may lead in a circle.
	entered map[string]bool
	// links are followed last, so that a folder which is met both ways keeps its own name.
	links []link
	files []string
}

type link struct {
	path    string
	filters []filter
}

type filter struct {
	folder   string
	patterns *ignore.GitIgnore
}

// ManifestsBelow lists the YAML and JSON files in a folder and below it, hidden ones aside.
func ManifestsBelow(root string) ([]string, error) { return new(walk).from(root, nil) }

// SearchBelow is ManifestsBelow, less node_modules, what git ignores and what is excluded.
// A folder that the user names is searched, whatever the patterns above it say of it.
func SearchBelow(root string, excluded Exclusion) ([]string, error) {
	w := &walk{searching: true, ignoring: !excluded.AllTracked}
	exclusion := filter{excluded.Folder, ignore.CompileIgnoreLines(excluded.Patterns...)}
	filters := []filter{exclusion}
	above := slices.Collect(FoldersAbove(root))
	isInRepository := exists(filepath.Join(above[len(above)-1], ".git"))
	if isInRepository && w.ignoring {
		for _, folder := range above[1:] {
			filters = withGitignore(filters, folder)
		}
	}
	files, err := w.from(root, slices.DeleteFunc(filters, func(f filter) bool { return f.matches(root, true) }))
	if err != nil || !isInRepository || !w.hasFiltered {
		return files, err
	}
	for _, file := range unignoredBelow(root) {
		isExcluded := exclusion.matches(file, false) && !exclusion.matches(root, true)
		if !isExcluded && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return files, nil
}

// unignoredBelow lists the manifests that git doesn't ignore, though a pattern may match: it tracks them, or a nearer .gitignore takes the pattern back.
func unignoredBelow(root string) (files []string) {
	list := exec.CommandContext(context.Background(), "git", "-C", root, "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	out, _ := list.Output() // Without git the patterns decide.
	for name := range strings.SplitSeq(string(out), "\x00") {
		path := filepath.Join(root, filepath.FromSlash(name))
		isPassedOver := slices.ContainsFunc(strings.Split(name, "/"), func(step string) bool { return isHidden(step) || step == "node_modules" })
		if !isPassedOver && isManifest(filepath.Base(path)) && exists(path) {
			files = append(files, path)
		}
	}
	return files
}

func withGitignore(filters []filter, folder string) []filter {
	text, err := ReadText(filepath.Join(folder, ".gitignore"))
	if err != nil {
		return filters
	}
	return append(slices.Clip(filters), filter{folder, ignore.CompileIgnoreLines(strings.Split(text, "\n")...)})
}

func (f filter) matches(path string, isFolder bool) bool {
	relative, isBelow := relativeTo(f.folder, path)
	if !isBelow || relative == "." {
		return false
	}
	if isFolder {
		relative += "/"
	}
	return f.patterns.MatchesPath(relative)
}

func (w *walk) from(root string, filters []filter) ([]string, error) {
	w.entered, w.links = map[string]bool{}, []link{{root, filters}}
	for len(w.links) > 0 {
		next := w.links[0]
		w.links = w.links[1:]
		if err := w.enter(next.path, next.filters); err != nil {
			return nil, err
		}
	}
	return w.files, nil
}

func (w *walk) enter(folder string, filters []filter) error {
	resolved, err := filepath.Abs(folder)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return unreadable(folder, err)
	}
	if w.entered[resolved] {
		return nil
	}
	w.entered[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return unreadable(folder, err)
	}
	if w.ignoring {
		filters = withGitignore(filters, folder)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isLinkedFolder := entry.Type()&fs.ModeSymlink != 0 && isFolder(path)
		switch {
		case isHidden(entry.Name()), w.searching && entry.Name() == "node_modules":
		case !entry.IsDir() && !isLinkedFolder && !isManifest(entry.Name()):
		case slices.ContainsFunc(filters, func(f filter) bool { return f.matches(path, entry.IsDir() || isLinkedFolder) }):
			w.hasFiltered = true
		case isLinkedFolder:
			w.links = append(w.links, link{path, filters})
		case !entry.IsDir():
			w.files = append(w.files, path)
		default:
			if err := w.enter(path, filters); err != nil {
				return err
			}
		}
	}
	return nil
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
	_, within := relativeTo(root, path)
	return within
}

func relativeTo(root, path string) (relative string, within bool) {
	path, errPath := filepath.Abs(path)
	root, errRoot := filepath.Abs(root)
	relative, err := filepath.Rel(root, path)
	return relative, errors.Join(errPath, errRoot, err) == nil && filepath.IsLocal(relative)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
