package cli

import (
	"context"
	"fmt"

	"github.com/syncwaves/function-sync-waves/internal/simulate/check"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/gitbase"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// holdAgainstBase lets the findings pass that the base has too, and adds what the edit does.
func (c *checkCommand) holdAgainstBase(ctx context.Context, paths project.Paths, result *check.Result) error {
	if result.Verdict() != finding.Passed {
		if err := c.excuse(ctx, paths, result); err != nil {
			return fmt.Errorf("--base %s: %w", c.Base, err)
		}
	}
	c.explore = true
	edit, err := c.compareWithBase(ctx, c.Base, c.Paths[0])
	if err != nil {
		return err
	}
	result.AddEdit(edit)
	return nil
}

func (c *checkCommand) excuse(ctx context.Context, paths project.Paths, result *check.Result) error {
	base, err := gitbase.CheckOut(ctx, c.Base, c.Paths[0])
	if err != nil {
		return err
	}
	defer base.Remove()
	if old, existed := base.Paths(paths); existed {
		// A base that can't be checked at all excuses nothing.
		if before, err := c.check(ctx, c.open, old); err == nil {
			result.Excuse(before, base.Original)
		}
	}
	return ctx.Err()
}
