// Package gitbase gives a user's files as they were at a git commit.
package gitbase

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// A Checkout is a commit's files in a temporary folder. It must be removed.
type Checkout struct {
	// Ref is what the user calls the commit.
	Ref string
	// worktree is the root of the user's repository, and files that of the copy, inside scratch.
	worktree, scratch, files string
}

// CheckOut copies a commit of the repository that path lies in. It takes the whole
// tree, as templates and XRDs may lie anywhere, and leaves the repository as it is.
func CheckOut(ctx context.Context, ref, path string) (*Checkout, error) {
	folder, _, err := splitAtFolder(path)
	if err != nil {
		return nil, err
	}
	c := &Checkout{Ref: ref}
	if c.worktree, err = git(ctx, folder, nil, "rev-parse", "--show-toplevel"); err != nil {
		return nil, err
	}
	tree, err := git(ctx, c.worktree, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("the repository at %s has no such commit (a shallow clone must fetch it first)", c.worktree)
	}
	if c.scratch, err = os.MkdirTemp("", "function-sync-waves-"); err != nil {
		return nil, err
	}
	c.files = filepath.Join(c.scratch, "files")
	// Unlike git archive, an index of our own includes what is marked export-ignore.
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(c.scratch, "index"), "GIT_LFS_SKIP_SMUDGE=1"}
	_, err = git(ctx, c.worktree, env, "-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "read-tree", tree)
	if err == nil {
		_, err = git(ctx, c.worktree, env, "checkout-index", "--all", "--prefix="+filepath.ToSlash(c.files)+"/")
	}
	if err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

// splitAtFolder returns the real path of the nearest folder that is or holds path,
// and the rest. Path need not exist, as the edit may have deleted it.
func splitAtFolder(path string) (folder, rest string, err error) {
	if folder, err = filepath.Abs(path); err != nil {
		return "", "", err
	}
	for {
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			folder = resolved
		}
		info, err := os.Stat(folder)
		isFolder, isRoot := err == nil && info.IsDir(), folder == filepath.Dir(folder)
		if isFolder || isRoot {
			return folder, rest, nil
		}
		folder, rest = filepath.Dir(folder), filepath.Join(filepath.Base(folder), rest)
	}
}

func git(ctx context.Context, folder string, env []string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir, command.Env = folder, append(os.Environ(), env...)
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git: %s", bytes.TrimSpace(exit.Stderr))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Remove deletes the copy.
func (c *Checkout) Remove() { _ = os.RemoveAll(c.scratch) } // It is only a temporary folder.

// Paths returns the commit's version of each file that an edit can change, and whether
// the commit has the inputs at all. Live state, and a file that git lacks, stay as they are.
func (c *Checkout) Paths(now project.Paths) (then project.Paths, existed bool) {
	then = now
	for _, paths := range []*[]string{&then.Inputs, &then.Definitions, &then.Schemas, &then.Required} {
		*paths = slices.Clone(*paths)
		for i, path := range *paths {
			(*paths)[i] = c.locate(path)
		}
	}
	then.Templates, then.ContextFiles = c.locate(now.Templates), maps.Clone(now.ContextFiles)
	for key, path := range now.ContextFiles {
		then.ContextFiles[key] = c.locate(path)
	}
	then.Excluded.Folder, then.Excluded.AllTracked = c.locate(now.Excluded.Folder), true
	return then, then.Inputs[0] != now.Inputs[0]
}

// locate returns a path's counterpart in the copy, or the path itself if it has none.
func (c *Checkout) locate(path string) string {
	folder, rest, err := splitAtFolder(path)
	if path == "" || err != nil {
		return path
	}
	relative, err := filepath.Rel(c.worktree, filepath.Join(folder, rest))
	if err != nil || !filepath.IsLocal(relative) {
		return path
	}
	copied := filepath.Join(c.files, relative)
	if _, err := os.Stat(copied); err != nil {
		return path
	}
	return copied
}

// Original returns where in the user's repository a file of the copy belongs. Any other path stays as it is.
func (c *Checkout) Original(path string) string {
	if relative, isCopied := strings.CutPrefix(path, c.files); isCopied {
		return c.worktree + relative
	}
	return path
}

// Name writes the copy's files in a text as git names them: REF:PATH.
func (c *Checkout) Name(text string) string {
	return strings.NewReplacer(c.files+string(filepath.Separator), c.Ref+":", c.files, c.Ref+":.").Replace(text)
}
