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
	isOnePathOnDisk := len(c.Paths) <= 1 && !slices.Contains(c.Paths, project.StandardInput)
	if c.Base != "" && !isOnePathOnDisk {
		return errors.New("--base takes one path, in a git repository")
	}
	return c.validate()
}

// Run is called by kong.
func (c *checkCommand) Run() error { return c.runOffline(c.Paths[0], c.run) }

func (c *checkCommand) run(ctx context.Context, l loader) (finding.Verdict, []error) {
	paths := l.paths(c.Paths...)
	paths.XRsInEach = true
	s, err := l.openOnly(paths)
	if err != nil {
		return finding.Failed, []error{err}
	}
	result, err := checkFiles(ctx, l, s, paths)
	if err == nil && c.Base != "" {
		err = c.holdAgainstBase(ctx, l, paths, result)
	}
	if err != nil {
		return finding.Failed, []error{err}
	}
	return result.Verdict(), []error{c.write(result)}
}

// checkFiles checks what a Simulator has read from some paths, and the tests there. It closes the Simulator.
func checkFiles(ctx context.Context, l loader, s *simulate.Simulator, paths project.Paths) (*check.Result, error) {
	defer s.Close()
	tests, wrong := rollouttest.Search(paths.Inputs, paths.Excluded)
	// Nobody has asked for these tests by name, so they may start no more than the settings may.
	var notRun []finding.Finding
	for _, t := range tests {
		allowed, leftOut := l.flags.allowedFunctions(t.Spec.Functions, t.Place())
		t.Spec.Functions, notRun = allowed, append(notRun, leftOut...)
	}
	runner := &rollouttest.Runner{Load: l.openForTest, ShowSecrets: l.flags.ShowSecrets}
	played, err := runTests(ctx, runner, tests)
	if err != nil {
		return nil, err
	}

	progress, erase := showProgress("Checking")
	defer erase()
	result, err := check.Run(ctx, s, append(wrong, played...), progress)
	if err != nil {
		return nil, err
	}
	result.Add(notRun...)
	return result, nil
}

// holdAgainstBase lets the findings pass that the base has too, and adds what the edit does.
func (c *checkCommand) holdAgainstBase(ctx context.Context, l loader, paths project.Paths, result *check.Result) error {
	base, err := checkOut(ctx, c.Base, c.Paths[0])
	if err != nil {
		return err
	}
	defer base.Remove()
	if old, existed := base.Paths(paths); existed && result.Verdict() != finding.Passed {
		// A base that can't be checked at all excuses nothing.
		if s, err := l.open(old); err == nil {
			if before, err := checkFiles(ctx, l, s, old); err == nil {
				result.Excuse(before, base.Original)
			}
		}
	}
	edit, err := comparer{loader: l, explore: true}.fromCommit(ctx, base, c.Paths[0])
	if err != nil {
		return err
	}
	result.AddEdit(edit)
	return nil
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
