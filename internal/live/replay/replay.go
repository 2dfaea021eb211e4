// Package replay runs a live XR's pipeline on this machine, on what the cluster holds now.
// It says what it lacks for that, and gives no run that may differ from the cluster's.
package replay

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/live/fetch"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/remote"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// Options give what a cluster doesn't hold.
type Options struct {
	// Templates stands in for the folders in the function's image.
	Templates string
	// Functions says where other functions are, by the names that steps call them.
	Functions map[string]remote.Target
	// DefaultOptions is the function's flag of that name.
	DefaultOptions string
}

// A Replayer keeps each revision's compiled templates. It is safe for concurrent use, and must be closed.
type Replayer struct {
	options   Options
	functions *pipeline.Functions

	mu        sync.Mutex
	revisions map[string]*revision
}

// New returns a Replayer.
func New(options Options) *Replayer {
	files := &project.Project{Templates: options.Templates, Schemas: &schema.Set{}}
	return &Replayer{
		options: options, revisions: map[string]*revision{},
		functions: pipeline.NewFunctions(files, options.Functions, function.Options{
			Defaults: function.Defaults{Source: options.Templates, Options: options.DefaultOptions},
			Pool:     limit.NewPool(limit.Defaults(), runtime.GOMAXPROCS(0)),
		}),
	}
}

// Close stops the programs that were started.
func (r *Replayer) Close() { r.functions.Close() }

// A Result is an XR's resources, and what its pipeline makes of them.
type Result struct {
	// Live has the composed resources, by the names that their annotations give.
	Live map[string]kube.Object
	// Observed has the same as a request carries them. It is never nil.
	Observed *fnv1.State
	// AllRead says that Live lacks no resource.
	AllRead bool
	// Superseded says that the XR has yet to move to its Composition's latest edit.
	Superseded bool

	// Run is nil unless each step of this function was given all that it gets in the cluster.
	Run *pipeline.Run
	// Missing says why Run is nil, or why it skips steps.
	Missing []string
	// Secrets are the data of those that were read.
	Secrets []map[string][]byte
}

func (r *Result) lacks(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.Missing, text) {
		r.Missing = append(r.Missing, text)
	}
}

func (r *Result) cannotRead(errs ...error) {
	for _, err := range errs {
		r.lacks("%v", err)
	}
}

// Replay reads what an XR has composed, and runs its pipeline. isOurs says that the
// cluster is known to run this function for it, whatever its Function is called.
func (r *Replayer) Replay(ctx context.Context, s *kubeapi.Snapshot, xr kube.Object, isOurs bool) *Result {
	result := observe(ctx, s, xr)
	rev, err := r.revisionOf(ctx, s, xr)
	if err != nil {
		result.cannotRead(err)
		return result
	}
	result.Superseded = rev.isSuperseded(ctx, s, xr)
	if rev.needsFiles != "" && r.options.Templates == "" {
		result.lacks("the templates of step %q are in the function's image (give a copy with --templates)", rev.needsFiles)
	}
	if err := result.observeXR(ctx, s, xr, rev); err != nil {
		result.cannotRead(err)
	}
	if len(result.Missing) > 0 {
		return result
	}

	credentials, unread := fetch.Credentials(ctx, s, rev.Object)
	result.cannotRead(unread...)
	for _, secret := range credentials {
		result.learnSecret(secret.Object)
	}
	if rev.mayReadDetails || len(r.options.Functions) > 0 {
		result.observeDetails(ctx, s, xr)
	}
	if len(result.Missing) == 0 {
		result.run(ctx, s, &pipeline.Pipeline{
			Composition: rev.Composition, Functions: r.functions, Credentials: credentials, Swapped: isOurs || result.hasMemos(),
		})
	}
	return result
}

func (r *Result) run(ctx context.Context, s *kubeapi.Snapshot, p *pipeline.Pipeline) {
	p.Assumed = function.Assumptions{Standings: true, Address: func(string) string {
		r.lacks("a template calls getHostByName, which only the cluster can answer")
		return ""
	}}
	p.Objects = func(selector *fnv1.ResourceSelector) []kube.Object {
		found, err := fetch.Selected(ctx, s, selector)
		if err != nil {
			r.cannotRead(err)
		}
		for _, o := range found {
			r.learnSecret(o)
		}
		return found
	}
	run, err := p.Run(ctx, r.Observed)
	if err != nil {
		r.cannotRead(err)
		return
	}
	isExact, isAfterSkip := len(r.Missing) == 0, false
	for _, call := range run.Calls {
		switch {
		case call.Skipped():
			r.lacks("step %q calls %s (run it with --function)", call.Step.Name, call.Step.Function)
			isAfterSkip = true
		case len(call.LackingSchemas) > 0:
			r.lacks("step %q requires schemas", call.Step.Name)
			isExact = false
		case len(call.LackingSecrets) > 0:
			r.lacks("the Secret %s of step %q isn't there", call.LackingSecrets[0], call.Step.Name)
			isExact = false
		case isAfterSkip && call.By == pipeline.ThisFunction:
			isExact = false
		}
	}
	if isExact && !run.ShowsNothing() {
		r.Run = run
	}
}
