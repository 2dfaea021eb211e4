package project

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"
)

// An Exclusion is patterns in the syntax of .gitignore, which start at a folder.
type Exclusion struct {
	Folder   string
	Patterns []string
	// AllTracked says that the files are a copy of a commit, so none is one that git ignores.
	AllTracked bool
}

// patterns are those in the syntax of .gitignore that bear on the search of one folder.
type patterns struct {
	searched string
	matcher  *gitignore.Matcher
}

func newPatterns(searched string) patterns { return patterns{searched, gitignore.New("")} }

// add takes the patterns that start at a folder. One from above is left out if it would pass over all that is searched.
func (p patterns) add(folder, text string) {
	isAbove := !isWithin(folder, p.searched)
	for line := range strings.Lines(text) {
		if !isAbove || !coversAll(p.searched, folder, line) {
			p.matcher.AddPatterns([]byte(line), fromTop(folder))
		}
	}
}

func coversAll(searched, folder, pattern string) bool {
	alone := newPatterns(folder)
	alone.add(folder, pattern)
	return alone.match(filepath.Join(searched, "any name"), false)
}

// addFile reads bytes, as git does: a comment may be in any encoding.
func (p patterns) addFile(folder, name string) {
	if raw, err := readBytes(filepath.Join(folder, name)); err == nil {
		p.add(folder, string(raw))
	}
}

func (p patterns) match(path string, isFolder bool) bool {
	return p.matcher.MatchPath(fromTop(path), isFolder)
}

// fromTop returns a path as it is seen from the top of the file system.
func fromTop(path string) string {
	absolute, _ := filepath.Abs(path) // Without a working directory no file can be read either.
	return strings.Trim(filepath.ToSlash(absolute), "/")
}

// A gitView tells what git ignores in a folder and below it.
type gitView struct {
	patterns
	tracked func() map[string]bool
}

// newGitView starts with the patterns that reach a folder from the rest of its repository, if it is in one.
func newGitView(folder string) *gitView {
	view := &gitView{newPatterns(folder), sync.OnceValue(func() map[string]bool { return trackedBelow(folder) })}
	above := slices.Collect(FoldersAbove(folder))
	if top := above[len(above)-1]; isRepository(top) {
		view.addFile(top, filepath.Join(".git", "info", "exclude"))
		for _, outer := range slices.Backward(above[1:]) {
			view.addFile(outer, ".gitignore")
		}
	}
	return view
}

func (v *gitView) ignores(path string, isFolder bool) bool {
	return v.match(path, isFolder) && !v.tracked()[path]
}

func isRepository(folder string) bool { return exists(filepath.Join(folder, ".git")) }

// trackedBelow returns the files below a folder that git tracks, and the folders that hold them.
func trackedBelow(folder string) map[string]bool {
	list := exec.CommandContext(context.Background(), "git", "-C", folder, "-c", "core.fsmonitor=false", "ls-files", "-z")
	out, _ := list.Output() // Without git, or outside a repository, the patterns decide.
	tracked := map[string]bool{}
	for name := range strings.SplitSeq(string(out), "\x00") {
		for name = filepath.FromSlash(name); filepath.IsLocal(name) && name != "."; name = filepath.Dir(name) {
			tracked[filepath.Join(folder, name)] = true
		}
	}
	return tracked
}
