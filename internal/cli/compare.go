package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/gitbase"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// side returns the files of OLD or of NEW. A lone file borrows what it lacks, such as its XRD, from the other side.
func (c *inputFlags) side(path string, other ...string) project.Paths {
	paths := c.paths(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		paths.Fallback = other
	}
	paths.XRsElsewhere = true
	return paths
}

// compareFolders plays the edit from the files at one path to those at another.
func (c *inputFlags) compareFolders(ctx context.Context, oldPath, newPath string) (*compare.Result, error) {
	before, err := c.open(c.side(oldPath, newPath))
	if err != nil {
		return nil, err
	}
	after, err := c.open(c.side(newPath, oldPath))
	if err != nil {
		return nil, err
	}
	return c.compare(ctx, before, after)
}

// compareWithBase plays the edit from a git commit to the files at a path.
func (c *inputFlags) compareWithBase(ctx context.Context, ref, path string) (*compare.Result, error) {
	base, err := gitbase.CheckOut(ctx, ref, path)
	if err != nil {
		return nil, fmt.Errorf("--base %s: %w", ref, err)
	}
	defer base.Remove()
	before, after, err := c.openWithCheckout(base, c.side(path))
	if err != nil {
		return nil, errors.New(base.Name(err.Error()))
	}
	result, err := c.compare(ctx, before, after)
	if err != nil {
		return nil, errors.New(base.Name(err.Error()))
	}
	result.RenameFiles(base.Name)
	if before == nil {
		result.Remarks.Add(finding.Assumed.Says("%s has no Composition at %s, so everything is new.", ref, path))
	}
	return result, nil
}

// openWithCheckout lets one side lack every Composition, as when a branch adds or deletes a folder. Before is then nil.
func (c *inputFlags) openWithCheckout(base *gitbase.Checkout, paths project.Paths) (before, after *simulate.Simulator, err error) {
	if old, existed := base.Paths(paths); existed {
		if before, err = c.open(old); err != nil && !errors.Is(err, project.ErrNoComposition) {
			return nil, nil, err
		}
	}
	after, err = c.open(paths)
	_, errPath := os.Stat(paths.Inputs[0])
	if isGone := errors.Is(err, project.ErrNoComposition) || errors.Is(errPath, fs.ErrNotExist); isGone && before != nil {
		return before, simulate.New(&project.Project{}, simulate.Options{}), nil
	}
	return before, after, err
}

// compare closes both sides. Before is nil if the files are all new.
func (c *inputFlags) compare(ctx context.Context, before, after *simulate.Simulator) (*compare.Result, error) {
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
	for _, text := range c.Immutable {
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
