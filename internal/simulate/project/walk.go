package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A walk lists the manifests below a folder.
type walk struct {
	// searching says that the folder holds other things too, and ignoring that what git ignores is passed over.
	searching, ignoring bool
	excluded            patterns
	// entered has the real paths of the folders so far, since links may lead in a circle.
	entered map[string]bool
	// links are followed last, so that a folder which is met both ways keeps its own name.
	links []string
	files []string
}

// ManifestsBelow lists the YAML and JSON files in a folder and below it, hidden ones aside.
func ManifestsBelow(root string) ([]string, error) {
	return (&walk{excluded: newPatterns(root)}).from(root)
}

// SearchBelow is ManifestsBelow, less node_modules, what git ignores and what is excluded.
// A folder that the user names is searched, whatever the patterns above it say of it.
func SearchBelow(root string, excluded Exclusion) ([]string, error) {
	w := &walk{searching: true, ignoring: !excluded.AllTracked, excluded: newPatterns(root)}
	w.excluded.add(excluded.Folder, strings.Join(excluded.Patterns, "\n"))
	return w.from(root)
}

func (w *walk) passesOver(name string) bool {
	return isHidden(name) || w.searching && name == "node_modules"
}

func (w *walk) from(root string) ([]string, error) {
	w.entered, w.links = map[string]bool{}, []string{root}
	for len(w.links) > 0 {
		next := w.links[0]
		w.links = w.links[1:]
		if err := w.enter(next, nil); err != nil {
			return nil, err
		}
	}
	return w.files, nil
}

// enter takes git's view of the folder above, or nil at the root and behind a link.
func (w *walk) enter(folder string, git *gitView) error {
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
		if git == nil || isRepository(folder) {
			git = newGitView(folder)
		}
		git.addFile(folder, ".gitignore")
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isLinkedFolder := entry.Type()&fs.ModeSymlink != 0 && isFolder(path)
		switch isAnyFolder := entry.IsDir() || isLinkedFolder; {
		case w.passesOver(entry.Name()), !isAnyFolder && !isManifest(entry.Name()):
		case w.excluded.match(path, isAnyFolder), w.ignoring && git.ignores(path, isAnyFolder):
		case isLinkedFolder:
			w.links = append(w.links, path)
		case !entry.IsDir():
			w.files = append(w.files, path)
		default:
			if err := w.enter(path, git); err != nil {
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
