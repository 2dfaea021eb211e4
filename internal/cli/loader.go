package cli

import (
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/live/export"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
	"github.com/syncwaves/function-sync-waves/internal/simulate/settings"
)

// A loader turns the user's files into Simulators, for one run of an offline command.
// Its methods take it by value, so one that changes it has a copy of its own.
type loader struct {
	// flags are the command line's, laid over the settings.
	flags    inputFlags
	settings settings.File
	// notRun says which of the settings' functions were left out.
	notRun []finding.Finding
	// namedFunctions are those on the command line. The settings may name more than one run calls.
	namedFunctions []string
	// exports lets both sides of an edit share one reading of the live state.
	exports *project.Exports
	// cluster takes their place with --live, and is otherwise nil.
	cluster *export.Cluster
}

// newLoader lays the flags over the .sync-waves.yaml that counts for a path.
func newLoader(flags inputFlags, path string) (loader, error) {
	project.LimitInput(flags.MaxInputSize)
	file, err := settings.Find(path)
	if err != nil {
		return loader{}, err
	}
	named, err := parseTargets(flags.Function)
	if err != nil {
		return loader{}, err
	}
	inputs := file.Inputs
	allowed, notRun := flags.allowedFunctions(inputs.Functions, file.Document.PlaceOf("functions"))
	inputs.Functions = allowed
	fromFile, err := flagsOf(inputs)
	if err != nil {
		return loader{}, err
	}
	flags.fileFlags = flags.over(fromFile)
	flags.Installed = flags.Installed || file.Installed
	flags.Immutable = slices.Concat(flags.Immutable, file.Immutable)
	return loader{flags: flags, settings: file, notRun: notRun, namedFunctions: slices.Collect(maps.Keys(named)), exports: &project.Exports{}}, nil
}

// paths returns the files at inputs, with those that the flags name.
func (l loader) paths(inputs ...string) project.Paths {
	f := l.flags
	return project.Paths{
		Inputs: inputs, Definitions: f.XRD, Schemas: f.Schemas, Templates: f.Templates, Statuses: f.Statuses,
		Observed: f.ObservedResources, Exports: l.exports, Required: f.RequiredResources, Credentials: f.FunctionCredentials,
		ContextFiles: f.ContextFiles, ContextValues: f.ContextValues,
		Settings: l.settings.Document, Excluded: l.excluded(),
	}
}

func (l loader) excluded() project.Exclusion {
	return project.Exclusion{Folder: l.settings.Folder, Patterns: l.settings.Exclude}
}

// open reads one set of files. The Simulator must be closed once it has played: until then it has started nothing.
func (l loader) open(paths project.Paths) (*simulate.Simulator, error) {
	targets, err := parseTargets(l.flags.Function)
	if err != nil {
		return nil, err
	}
	p, err := l.read(paths)
	if err != nil {
		return nil, err
	}
	p.Findings.Add(l.notRun...)
	return simulate.New(p, simulate.Options{
		ShowSecrets: l.flags.ShowSecrets, Installed: l.flags.Installed, Functions: targets,
		Defaults: function.Defaults{Source: paths.Templates, Options: l.flags.DefaultOptions},
		Pool:     limit.NewPool(l.flags.limits(), runtime.GOMAXPROCS(0)),
	}), nil
}

// openOnly is open for a command that has no other set of files, so each --function must be of use with this one.
func (l loader) openOnly(paths project.Paths) (*simulate.Simulator, error) {
	s, err := l.open(paths)
	if err != nil {
		return nil, err
	}
	return s, l.checkCalled(s)
}

// openForTest lays a test's inputs over the flags. It masks secrets whatever they say, since snapshots are committed.
func (l loader) openForTest(files rollouttest.Files) (*simulate.Simulator, error) {
	own, err := flagsOf(files.Inputs)
	if err != nil {
		return nil, err
	}
	l.flags.fileFlags, l.flags.ShowSecrets = own.over(l.flags.fileFlags), false
	paths := l.paths(files.Composition...)
	paths.XRsElsewhere, paths.Fallback = true, files.Fallback
	return l.open(paths)
}

func (l loader) read(paths project.Paths) (*project.Project, error) {
	_, erase := showProgress("Reading")
	defer erase()
	p, err := project.Load(paths)
	if err != nil || l.cluster == nil {
		return p, err
	}
	if err := l.cluster.Fill(p); err != nil {
		return nil, err
	}
	// diff finds the live XRs by itself. For audit they take the examples' place, unless an XR's file was named.
	if paths.XRsInEach && !p.OnlyItsXRs {
		preferLiveXRs(p)
	}
	return p, nil
}

// checkCalled says which --function is of no use with any of the files.
func (l loader) checkCalled(simulators ...*simulate.Simulator) error {
	if err := simulate.CheckCalled(slices.Values(l.namedFunctions), simulators...); err != nil {
		return fmt.Errorf("--function %w", err)
	}
	return nil
}
