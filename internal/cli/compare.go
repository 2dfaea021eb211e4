package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/gitbase"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// A comparer plays an edit, whose old files are in a folder, at a git commit or in the cluster.
type comparer struct {
	loader
	// explore has the edit played on XRs that are varied by their XRDs too.
	explore bool
}

// side returns the files of OLD or of NEW. A lone file borrows what it lacks, such as its XRD, from the other side.
func (c comparer) side(path string, other ...string) project.Paths {
	paths := c.paths(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		paths.Fallback = other
	}
	paths.XRsElsewhere = true
	return paths
}

// fromFiles plays the edit from the files at one path to those at another.
func (c comparer) fromFiles(ctx context.Context, oldPath, newPath string) (*compare.Result, error) {
	before, err := c.open(c.side(oldPath, newPath))
	if err != nil {
		return nil, err
	}
	after, err := c.open(c.side(newPath, oldPath))
	if err != nil {
		return nil, err
	}
	return c.play(ctx, before, after)
}

// fromCommit plays the edit from a git commit to the files at a path. One side may
// lack every Composition, as when a branch adds or deletes a folder.
func (c comparer) fromCommit(ctx context.Context, base *gitbase.Checkout, path string) (*compare.Result, error) {
	before, err := c.openCommit(base, path)
	if err != nil {
		return nil, renamedIn(err, base.Name)
	}
	after, err := c.open(c.side(path))
	editLeavesNothing := errors.Is(err, project.ErrNoComposition) || isGone(path)
	if before != nil && editLeavesNothing {
		after, err = simulate.New(&project.Project{}, simulate.Options{}), nil
	}
	if err != nil {
		return nil, err
	}
	result, err := c.play(ctx, before, after)
	if err != nil {
		return nil, renamedIn(err, base.Name)
	}
	result.RenameFiles(base.Name)
	if before == nil {
		result.Remarks.Add(finding.Assumed.Says("%s has no Composition at %s, so everything is new.", base.Ref, path))
	}
	return result, nil
}

// openCommit returns nil if the commit has no Composition at that path.
func (c comparer) openCommit(base *gitbase.Checkout, path string) (*simulate.Simulator, error) {
	old, existed := base.Paths(c.side(path))
	if !existed {
		return nil, nil
	}
	before, err := c.open(old)
	if errors.Is(err, project.ErrNoComposition) {
		return nil, nil
	}
	return before, err
}

// checkOut copies the commit that --base names. The copy must be removed.
func checkOut(ctx context.Context, ref, path string) (*gitbase.Checkout, error) {
	_, erase := showProgress("Checking out the base")
	defer erase()
	base, err := gitbase.CheckOut(ctx, ref, path)
	if err != nil {
		return nil, fmt.Errorf("--base %s: %w", ref, err)
	}
	return base, nil
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// fromCluster plays the edit from the cluster's Compositions to their namesakes at a path.
func (c comparer) fromCluster(ctx context.Context, path string) (*compare.Result, error) {
	after, err := c.open(c.side(path))
	if err != nil {
		return nil, err
	}
	compositions, err := c.cluster.Compositions(after.Project())
	if err != nil {
		return nil, err
	}
	if len(compositions) == 0 {
		result, err := c.play(ctx, nil, after)
		if err == nil {
			result.Remarks.Add(finding.Assumed.Says("The cluster has no Composition of those at %s, so everything is new.", path))
		}
		return result, err
	}

	// As a file, they have lines for messages to name.
	folder, err := os.MkdirTemp("", "sync-waves-cluster-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, "compositions.yaml")
	if err := os.WriteFile(file, compositions, 0o600); err != nil {
		return nil, err
	}
	rename := strings.NewReplacer(file, "cluster").Replace
	before, err := c.open(c.side(file, path))
	if err != nil {
		return nil, renamedIn(err, rename)
	}
	result, err := c.play(ctx, before, after)
	if err != nil {
		return nil, renamedIn(err, rename)
	}
	result.RenameFiles(rename)
	return result, nil
}

// renamedIn keeps the paths of temporary files out of an error.
func renamedIn(err error, rename func(text string) string) error {
	return errors.New(rename(err.Error()))
}

// play closes both sides. Before is nil if the files are all new.
func (c comparer) play(ctx context.Context, before, after *simulate.Simulator) (*compare.Result, error) {
	defer after.Close()
	sides := []*simulate.Simulator{after}
	if before != nil {
		defer before.Close()
		sides = append(sides, before)
	}
	if err := c.checkCalled(sides...); err != nil {
		return nil, err
	}
	edit := compare.Edit{Before: before, After: after, Explore: c.explore}
	for _, text := range c.flags.Immutable {
		field, err := compare.ParseField(text)
		if err != nil {
			return nil, fmt.Errorf("--immutable: %w", err)
		}
		edit.Immutable = append(edit.Immutable, field)
	}
	progress, erase := showProgress("Playing the edit")
	defer erase()
	return compare.Run(ctx, edit, progress)
}
