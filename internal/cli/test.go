package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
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
func (c *testCommand) Run() error { return c.runOffline(c.run) }

func (c *testCommand) run(ctx context.Context) (finding.Verdict, []error) {
	tests, results := rollouttest.Find(c.Paths)
	if c.Only != nil {
		tests = slices.DeleteFunc(tests, func(t *rollouttest.Test) bool { return !c.Only.MatchString(t.Metadata.Name) })
	}
	if len(tests)+len(results) == 0 {
		return finding.Failed, []error{fmt.Errorf("no test's name matches --run %s", c.Only)}
	}
	runner := &rollouttest.Runner{Load: c.loadFiles, Update: c.Update, ShowSecrets: c.ShowSecrets}
	defer runner.Close()
	progress, erase := showProgress("Running tests")
	played, err := runner.Run(ctx, tests, progress)
	if erase(); err != nil {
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
		errs = append(errs, c.checkCalled(runner.Simulators()...))
	}
	return finding.Judge(findings), append(errs, report.Tests(os.Stdout, results, wantsColour(os.Stdout)), c.writeJUnit(results))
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

// loadFiles adds a test's inputs to the flags'. Where only one can count, it is the test's.
func (c *testCommand) loadFiles(files rollouttest.Files) (*simulate.Simulator, error) {
	flags := c.inputFlags
	flags.ShowSecrets, flags.DefaultOptions = false, cmp.Or(files.DefaultOptions, c.DefaultOptions)
	flags.Function = slices.DeleteFunc(slices.Clone(c.Function), func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return files.Functions[name] != ""
	})
	for name, target := range files.Functions {
		flags.Function = append(flags.Function, name+"="+target)
	}

	paths := flags.paths(files.Composition...)
	paths.XRsElsewhere, paths.Fallback, paths.Templates = true, files.Fallback, cmp.Or(files.Templates, c.Templates)
	paths.Definitions, paths.Schemas = slices.Concat(files.XRD, c.XRD), slices.Concat(files.Schemas, c.Schemas)
	paths.Observed, paths.Required = slices.Concat(files.ObservedResources, c.ObservedResources), slices.Concat(files.RequiredResources, c.RequiredResources)
	paths.Credentials = slices.Concat(files.FunctionCredentials, c.FunctionCredentials)
	paths.ContextFiles, paths.ContextValues = map[string]string{}, map[string]string{}
	maps.Copy(paths.ContextFiles, c.ContextFiles)
	maps.Copy(paths.ContextValues, c.ContextValues)
	for key, file := range files.ContextFiles {
		paths.ContextFiles[key] = file
		delete(paths.ContextValues, key)
	}
	for key, v := range files.ContextValues {
		text, err := json.Marshal(v)
		if err != nil {
			return nil, err
		}
		paths.ContextValues[key] = string(text)
	}
	return flags.open(paths)
}
