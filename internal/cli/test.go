package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/report"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
)

type testCommand struct {
	Paths []string `arg:"" default:"." help:"Files of tests, and folders to search for *_test.yaml." name:"path"`

	Only   *regexp.Regexp `help:"Run only the tests whose names match." name:"run" placeholder:"REGEXP"`
	Update bool           `help:"Write the snapshots, rather than compare with them."`

	inputFlags `embed:""`

	JUnit string `group:"Output" help:"Also write the results to this file, as JUnit XML." name:"junit" placeholder:"FILE"`
}

// Help is called by kong.
func (*testCommand) Help() string {
	return `Plays each RolloutTest. A step does something, such as losing a resource or changing the XR, lets the rollout settle, and checks the result. The input flags apply to every test, and a test's own fields add to them.

    test example
    test --update --run upgrade
    test --junit report.xml

Exits with 0 when all pass, 1 when one fails, 2 for wrong usage, a test that is wrongly written or no test at all, and 3 when all pass but a step was skipped.`
}

// Validate is called by kong.
func (c *testCommand) Validate() error { return c.validate() }

// Run is called by kong.
func (c *testCommand) Run() error { return c.runOffline(c.Paths[0], c.run) }

func (c *testCommand) run(ctx context.Context, l loader) (finding.Verdict, []error) {
	_, erase := showProgress("Reading")
	tests, results := rollouttest.Find(c.Paths, l.excluded())
	erase()
	if c.Only != nil {
		tests = slices.DeleteFunc(tests, func(t *rollouttest.Test) bool { return !c.Only.MatchString(t.Metadata.Name) })
	}
	if len(tests)+len(results) == 0 {
		return finding.Failed, []error{fmt.Errorf("no test's name matches --run %s", c.Only)}
	}
	runner := &rollouttest.Runner{Load: l.openForTest, Update: c.Update, ShowSecrets: c.ShowSecrets}
	played, err := runTests(ctx, runner, tests)
	if err != nil {
		return finding.Failed, []error{err}
	}
	results = append(results, played...)
	var findings []finding.Finding
	var errs []error
	for _, r := range results {
		findings = append(findings, r.Findings()...)
		if r.Err != nil {
			errs = append(errs, r.Err)
		}
	}
	if errs == nil && c.Only == nil {
		errs = append(errs, l.checkCalled(runner.Simulators()...))
	}
	return finding.Judge(findings), append(errs, report.Tests(os.Stdout, results, wantsColour(os.Stdout)), c.writeJUnit(results))
}

// runTests closes the runner.
func runTests(ctx context.Context, runner *rollouttest.Runner, tests []*rollouttest.Test) ([]*rollouttest.Result, error) {
	defer runner.Close()
	progress, erase := showProgress("Running tests")
	defer erase()
	return runner.Run(ctx, tests, progress)
}

func (c *testCommand) writeJUnit(results []*rollouttest.Result) error {
	if c.JUnit == "" {
		return nil
	}
	var text bytes.Buffer
	if err := errors.Join(report.JUnit(&text, results), os.MkdirAll(filepath.Dir(c.JUnit), 0o755)); err != nil {
		return fmt.Errorf("cannot write --junit: %w", err)
	}
	if err := os.WriteFile(c.JUnit, text.Bytes(), 0o644); err != nil {
		return fmt.Errorf("cannot write --junit: %w", err)
	}
	return nil
}
