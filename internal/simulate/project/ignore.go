package project

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// An Exclusion is patterns in the syntax of .gitignore, which start at a folder.
type Exclusion struct {
	Folder   string
	Patterns []string
	// AllTracked says that the files are a copy of a commit, so none is one that git ignores.
	AllTracked bool
}

// patterns are in the syntax of .gitignore. The last one that fits a path decides.
type patterns []gitignore.Pattern

func patternsIn(folder string, lines []string) (found patterns) {
	for _, line := range lines {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			found = append(found, gitignore.ParsePattern(strings.TrimSuffix(line, "\r"), stepsOf(folder)))
		}
	}
	return found
}

// withFile adds those that a file, if there is one, gives for a folder.
func (p patterns) withFile(folder, name string) patterns {
	text, err := ReadText(filepath.Join(folder, name))
	if err != nil {
		return p
	}
	return slices.Concat(p, patternsIn(folder, strings.Split(text, "\n")))
}

// sparing leaves out those that would pass over a whole folder.
func (p patterns) sparing(folder string) patterns {
	return slices.DeleteFunc(p, func(pattern gitignore.Pattern) bool { return pattern.Match(stepsOf(folder), true) == gitignore.Exclude })
}

func (p patterns) match(path string, isFolder bool) bool {
	return len(p) > 0 && gitignore.NewMatcher(p).Match(stepsOf(path), isFolder)
}

func stepsOf(path string) []string {
	absolute, _ := filepath.Abs(path) // Without a working directory no file can be read either.
	return strings.FieldsFunc(filepath.ToSlash(absolute), func(r rune) bool { return r == '/' })
}

// ignoredAbove returns the patterns that reach a folder from the rest of its repository, if it is in one.
func ignoredAbove(folder string) patterns {
	above := slices.Collect(FoldersAbove(folder))
	top := above[len(above)-1]
	if !exists(filepath.Join(top, ".git")) {
		return nil
	}
	ignored := patterns{}.withFile(top, filepath.Join(".git", "info", "exclude"))
	for _, outer := range slices.Backward(above[1:]) {
		ignored = ignored.withFile(outer, ".gitignore")
	}
	return ignored
}

// trackedThoughIgnored lists the files below a folder that git tracks, though a pattern matches them.
func trackedThoughIgnored(folder string) []string {
	list := exec.CommandContext(context.Background(), "git", "-C", folder, "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
	out, _ := list.Output() // Without git, or outside a repository, the patterns decide.
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}
