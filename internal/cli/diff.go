package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/gitbase"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/report"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

type diffCommand struct {
	Paths []string `arg:"" help:"OLD and NEW. Each is a folder, or the file of a Composition or a CompositionRevision. With --base only NEW, which is . by default." name:"path" optional:""`

	Base string `help:"Take OLD from this git commit, branch or tag." placeholder:"REF"`

	inputFlags `embed:""`

	Output string       `default:"text" enum:"text,markdown,json" group:"Output" help:"text, markdown for a pull request, or json." placeholder:"FORMAT"`
	FailOn []story.Verb `enum:"create,update,replace,delete" group:"Output" help:"Exit with 1 if one of these happens: create, update, replace, delete." placeholder:"ACTION"`
}

// Help is called by kong.
func (*diffCommand) Help() string {
	return `Rolls out OLD, switches to NEW, and shows what is created, changed, replaced and deleted, in order and with values. With -o, exported live XRs take the place of the first rollout.

    diff old new
    diff --base main apis/database --fail-on delete
    diff --base main -o live.yaml --output markdown

Exits with 0 whether or not anything changes, 1 when --fail-on applies or the edit leaves an XR stuck or Fatal, and 2 for wrong usage or unreadable files.`
}

// Validate is called by kong.
func (c *diffCommand) Validate() error {
	switch {
	case c.Base == "" && len(c.Paths) != 2:
		return errors.New("give OLD and NEW, or --base REF")
	case c.Base != "" && len(c.Paths) > 1:
		return errors.New("--base takes the place of OLD, so give only NEW")
	}
	return c.validate()
}

// Run is called by kong.
func (c *diffCommand) Run() error { return c.runOffline(c.run) }

func (c *diffCommand) run(ctx context.Context) (finding.Verdict, []error) {
	compareFiles := c.compareFolders
	if c.Base != "" {
		compareFiles = c.compareWithBase
	}
	result, err := compareFiles(ctx)
	if err != nil {
		return finding.Failed, []error{err}
	}
	switch c.Output {
	case "json":
		err = report.DiffJSON(os.Stdout, result)
	case "markdown":
		err = report.DiffMarkdown(os.Stdout, result)
	default:
		err = report.Diff(os.Stdout, result, wantsColour(os.Stdout))
	}
	verdict := finding.Passed
	if result.Failures() > 0 {
		verdict = finding.Failed
	}
	if i := slices.IndexFunc(c.FailOn, func(verb story.Verb) bool { return result.Count(verb) > 0 }); i >= 0 {
		fmt.Fprintf(os.Stderr, "Failed: the edit would %s a resource, and --fail-on has %[1]s.\n", c.FailOn[i])
		verdict = finding.Failed
	}
	return verdict, []error{err}
}

// side returns the files of OLD or of NEW. A lone file borrows what it lacks, such as its XRD, from the other side.
func (c *diffCommand) side(path string, other ...string) project.Paths {
	paths := c.paths(path)
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		paths.Fallback = other
	}
	paths.XRsElsewhere = true
	return paths
}

func (c *diffCommand) compareFolders(ctx context.Context) (*compare.Result, error) {
	before, err := c.open(c.side(c.Paths[0], c.Paths[1]))
	if err != nil {
		return nil, err
	}
	after, err := c.open(c.side(c.Paths[1], c.Paths[0]))
	if err != nil {
		return nil, err
	}
	return c.compare(ctx, before, after)
}

func (c *diffCommand) compareWithBase(ctx context.Context) (*compare.Result, error) {
	paths := c.side(append(c.Paths, ".")[0])
	base, err := gitbase.CheckOut(ctx, c.Base, paths.Inputs[0])
	if err != nil {
		return nil, fmt.Errorf("--base %s: %w", c.Base, err)
	}
	defer base.Remove()
	result, err := c.compareWithCheckout(ctx, base, paths)
	if err != nil {
		return nil, errors.New(base.Name(err.Error()))
	}
	for i, warning := range result.Warnings {
		result.Warnings[i] = base.Name(warning)
	}
	return result, nil
}

// compareWithCheckout lets one side lack every Composition, as when a branch adds or deletes a folder.
func (c *diffCommand) compareWithCheckout(ctx context.Context, base *gitbase.Checkout, paths project.Paths) (*compare.Result, error) {
	var before *simulate.Simulator
	if old, existed := base.Paths(paths); existed {
		var err error
		if before, err = c.open(old); err != nil && !errors.Is(err, project.ErrNoComposition) {
			return nil, err
		}
	}
	after, err := c.open(paths)
	if _, errPath := os.Stat(paths.Inputs[0]); before != nil && (errors.Is(err, project.ErrNoComposition) || errors.Is(errPath, fs.ErrNotExist)) {
		after, err = simulate.New(&project.Project{}, simulate.Options{}), nil
	}
	if err != nil {
		return nil, err
	}
	result, err := c.compare(ctx, before, after)
	if err == nil && before == nil {
		result.Note(fmt.Sprintf("%s has no Composition at %s, so everything is new.", c.Base, paths.Inputs[0]))
	}
	return result, err
}

// compare closes both sides. Before is nil if the files are all new.
func (c *diffCommand) compare(ctx context.Context, before, after *simulate.Simulator) (*compare.Result, error) {
	defer after.Close()
	sides := []*simulate.Simulator{after}
	if before != nil {
		defer before.Close()
		sides = append(sides, before)
	}
	if err := c.checkCalled(sides...); err != nil {
		return nil, err
	}
	progress, erase := showProgress("Playing the edit")
	defer erase()
	return compare.Run(ctx, before, after, progress)
}
