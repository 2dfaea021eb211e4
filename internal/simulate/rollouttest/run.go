package rollouttest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A Runner runs tests. It must be closed.
type Runner struct {
	// Load reads the files that inputs name. Its Simulator must mask secrets, as snapshots are committed.
	Load func(Files) (*simulate.Simulator, error)
	// Update writes snapshots, rather than compare with them.
	Update bool
	// ShowSecrets is about the messages of failures.
	ShowSecrets bool

	simulators map[string]*simulate.Simulator
	// snapshots has what --update found each file should hold.
	snapshots        map[string]string
	loading, writing sync.Mutex
}

// Simulators returns those that the tests so far have loaded.
func (r *Runner) Simulators() []*simulate.Simulator { return slices.Collect(maps.Values(r.simulators)) }

// Close stops the programs that were started.
func (r *Runner) Close() {
	for _, s := range r.simulators {
		s.Close()
	}
}

// A Result is how one test went.
type Result struct {
	Name  string
	Place message.Place
	Took  time.Duration
	// Err says that the test, or a file that it names, is wrong.
	Err error
	// Step is the first that failed, and Mismatches say how. Later steps don't run.
	Step       string
	Mismatches []Mismatch
	// Failure says why the rollout is Fatal or stuck after that step, if it is.
	Failure *story.Failure
	// Skipped names the pipeline's steps that didn't run, and Written the snapshots that were.
	Skipped, Written []string
	// Gaps say how to run the steps that were skipped.
	Gaps finding.List
}

// Passed reports whether all that the test expects holds.
func (r *Result) Passed() bool { return r.Err == nil && len(r.Mismatches) == 0 }

// Findings returns why the test failed, or is unjudged.
func (r *Result) Findings() []finding.Finding {
	all := r.Gaps.All()
	if r.Err != nil {
		all = append(all, finding.FailedTest.Quotes(r.Err.Error(), append(message.PlacesOf(r.Err), r.Place)...))
	}
	for _, m := range r.Mismatches {
		f := finding.FailedTest.At(m.Place, "The test %s fails in %s: %s", r.Name, r.Step, m.Subject)
		f.Details = []string{"expected: " + m.Want, "actual:   " + cmp.Or(m.Got, "nothing")}
		if m.Diff != "" {
			f.Details = strings.Split(strings.TrimSuffix(m.Diff, "\n"), "\n")
		}
		all = append(all, f)
	}
	return all
}

// A Mismatch is an expectation that doesn't hold.
type Mismatch struct {
	// Place is where it is expected.
	Place message.Place
	// Subject is a field's path, or the kind of expectation.
	Subject   string
	Want, Got string
	// Diff takes the place of Want and Got for a snapshot.
	Diff string
	// Source is the template's line, if one is to blame.
	Source story.Line
}

// Run plays each test up to its first step that fails. Call it once.
func (r *Runner) Run(ctx context.Context, tests []*Test, progress story.Progress) ([]*Result, error) {
	r.simulators, r.snapshots = map[string]*simulate.Simulator{}, map[string]string{}
	return parallel.Map(tests, progress, func(t *Test) (*Result, error) { return r.run(ctx, t), ctx.Err() })
}

func (r *Runner) run(ctx context.Context, t *Test) *Result {
	started := time.Now()
	l := &life{
		Test: t, Runner: r, result: &Result{Name: t.Metadata.Name, Place: t.Place()},
		known: map[string]bool{}, named: map[string]message.Place{}, expectedAbsent: map[string]message.Place{},
	}
	l.result.Err = l.play(ctx)
	l.result.Took = time.Since(started)
	return l.result
}
