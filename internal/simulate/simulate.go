// Package simulate plays rollouts with no cluster: it reconciles an XR as
// Crossplane does, turns what was created ready, and goes on until nothing changes.
//
// A Simulator holds the user's files and functions, and starts a World for each
// XR. A command settles the World, does something to it or to a fork of it,
// settles it again, and reads what changed. Play is the simulate command's script.
package simulate

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
	"github.com/syncwaves/function-sync-waves/internal/simulate/remote"
)

// Options set a Simulator up.
type Options struct {
	ShowSecrets bool
	// Installed says that no step is to be played as function-go-templating.
	Installed bool
	// Functions says where the real functions are, by the names that steps call them.
	Functions map[string]remote.Target
	// Defaults and Pool are what the function's flags would give. A nil Pool has the default limits.
	Defaults function.Defaults
	Pool     *limit.Pool
}

// A Simulator starts worlds from one set of files. It is safe for concurrent use.
// A World may be read and forked concurrently, as long as nothing changes it.
type Simulator struct {
	project     *project.Project
	showSecrets bool
	functions   *pipeline.Functions
	// secrets are the data of the Secrets and the connection details in the files.
	secrets *redact.Given
	// lookedUp has the same for each Secret that was found in a real cluster, by its ID.
	lookedUp sync.Map
}

// New returns a Simulator, which must be closed.
func New(p *project.Project, options Options) *Simulator {
	functions := pipeline.NewFunctions(p, options.Functions, function.Options{Defaults: options.Defaults, Pool: options.Pool})
	functions.Installed = options.Installed
	return &Simulator{project: p, showSecrets: options.ShowSecrets, functions: functions, secrets: secretsOf(p)}
}

// CheckCalled says which of the functions that the user named no step calls, in any of the files.
func CheckCalled(functions iter.Seq[string], simulators ...*Simulator) error {
	var called []string
	for _, s := range simulators {
		called = append(called, s.project.FunctionsCalled()...)
	}
	for _, name := range slices.Sorted(functions) {
		if !slices.Contains(called, name) {
			return fmt.Errorf("takes a step's functionRef.name, and no step calls %q%s", name, message.Hint(name, called))
		}
	}
	return nil
}

// Close stops the programs that were started.
func (s *Simulator) Close() { s.functions.Close() }

// XRs returns the XRs and claims among the files, the likeliest first.
func (s *Simulator) XRs() []project.Document { return s.project.XRs }

// Project returns the files.
func (s *Simulator) Project() *project.Project { return s.project }
