package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/check"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/report"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
)

type checkCommand struct {
	Paths []string `arg:"" default:"." help:"Folders and files with Compositions, XRDs, XRs and tests. - reads standard input." name:"path"`

	Base string `help:"Also show what the edit since this git commit does. Findings that it has too then pass." placeholder:"REF"`

	inputFlags `embed:""`

	Output string `default:"text" enum:"text,markdown,github,sarif,json" group:"Output" help:"text, markdown, github for a workflow's annotations, sarif or json." placeholder:"FORMAT"`
}

// Help is called by kong.
func (*checkCommand) Help() string {
	return `Compiles every Composition, and runs simulate --strict, audit and the tests. Where examples leave a block of documents out, XRs are made up from the XRD. With --base it adds diff, and fails on a deletion or on a change to an immutable field.

    check
    check --base origin/main --output github
    helm template chart | function-sync-waves check -

Exits with 0 when all passes, 1 when something fails, 2 for wrong usage or no Composition at all, and 3 when something that wasn't seen could hide a fault.`
}

// Validate is called by kong.
func (c *checkCommand) Validate() error {
	if c.Base != "" && (len(c.Paths) > 1 || slices.Contains(c.Paths, project.StandardInput)) {
		return errors.New("--base takes one path, in a git repository")
	}
	return c.validate()
}

// Run is called by kong.
func (c *checkCommand) Run() error { return c.runOffline(c.Paths[0], c.run) }

func (c *checkCommand) run(ctx context.Context) (finding.Verdict, []error) {
	paths := c.paths(c.Paths...)
	paths.XRsInEach = true
	result, err := c.check(ctx, c.load, paths)
	if err == nil && c.Base != "" {
		err = c.holdAgainstBase(ctx, paths, result)
	}
	if err != nil {
		return finding.Failed, []error{err}
	}
	return result.Verdict(), []error{c.write(result)}
}

func (c *checkCommand) check(ctx context.Context, open func(project.Paths) (*simulate.Simulator, error), paths project.Paths) (*check.Result, error) {
	s, err := open(paths)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	tests, err := c.runTests(ctx, paths)
	if err != nil {
		return nil, err
	}
	progress, erase := showProgress("Checking")
	defer erase()
	return check.Run(ctx, s, tests, progress)
}

// runTests treats what a test names as it does the settings, since nobody has asked for that test by name.
func (c *checkCommand) runTests(ctx context.Context, paths project.Paths) ([]*rollouttest.Result, error) {
	tests, wrong := rollouttest.Search(paths.Inputs, paths.Excluded)
	flags := c.inputFlags
	flags.remarks = nil
	for _, t := range tests {
		t.Spec.Functions = flags.allowedFunctions(t.Spec.Functions, t.Place())
	}
	runner := &rollouttest.Runner{Load: c.loadTestFiles, ShowSecrets: c.ShowSecrets}
	defer runner.Close()
	progress, erase := showProgress("Running tests")
	defer erase()
	played, err := runner.Run(ctx, tests, progress)
	if len(played) > 0 {
		played[0].Gaps.Add(flags.remarks...)
	}
	return append(wrong, played...), err
}

func (c *checkCommand) write(r *check.Result) error {
	switch c.Output {
	case "markdown":
		return report.CheckMarkdown(os.Stdout, r)
	case "github":
		return report.CheckGitHub(os.Stdout, r)
	case "sarif":
		return report.CheckSARIF(os.Stdout, r)
	case "json":
		return report.CheckJSON(os.Stdout, r)
	default:
		return report.Check(os.Stdout, r, wantsColour(os.Stdout))
	}
}
