package simulate

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// reconcile does for one XR what Crossplane does each time it wakes.
func (w *World) reconcile(ctx context.Context, c *composite, r *round) error {
	c.Configure(c.composition.Object)
	if err := w.render(ctx, c); err != nil {
		return err
	}
	if w.watches(c) {
		w.Watch(c.run)
	}
	w.adviser.Observe(w.forAdviser(c))
	if !w.Patient {
		w.covered.noteRun(c)
	}
	if c.run.Fatal != nil {
		w.fatal(c, *c.run.Fatal)
		return nil
	}
	if c == w.top && c.run.ShowsNothing() {
		w.failForNothingToShow()
		return nil
	}
	writes, problem := c.compose()
	if problem != nil {
		w.fatal(c, *problem)
		return nil
	}

	before := c.Object
	changes, err := w.apply(ctx, c, writes, r)
	if err != nil {
		return err
	}
	w.writeStatus(c)
	r.changed = r.changed || !kube.Equal(before, c.Object)
	c.noteGrowth(r)
	w.tell(c, changes, r)
	return nil
}

func (w *World) watches(c *composite) bool { return w.Watch != nil && c == w.top }

func (w *World) forAdviser(c *composite) advice.Reconcile {
	return advice.Reconcile{Nested: c.path, XR: c.XR, Run: c.run, Catalog: &w.simulator.project.Catalog, Resource: func(name string) *provider.Controlled {
		return cmp.Or(c.byName[name], &resource{}).Controlled
	}}
}

// render runs the pipeline until the resources that are up have every value
// that it looks for. A real controller would have reported those already.
func (w *World) render(ctx context.Context, c *composite) error {
	// Each pass may uncover the next step of a path, or the inside of a guard.
	const mostPasses = 32
	provider.SupplyAhead(c.run, func(name string) *provider.Controlled { return c.byName[name].source() })
	for pass := 1; ; pass++ {
		if err := w.runOnce(ctx, c, w.pipelineOf(c)); err != nil {
			return err
		}
		w.followRenames(c)
		seesMore, err := w.recogniseObserved(c)
		if err != nil {
			return err
		}
		traced := w.traceLookups(c)
		find := func(name string) *provider.Controlled { return cmp.Or(c.byName[name], traced[name]).source() }
		if seesMore {
			continue
		}
		if pass < mostPasses && provider.Supply(c.run, find) {
			continue
		}
		if masksMore := w.learnSecrets(c); !masksMore || pass >= mostPasses {
			return nil
		}
	}
}

// pipelineOf returns one that is good for a single run.
func (w *World) pipelineOf(c *composite) *pipeline.Pipeline {
	return &pipeline.Pipeline{
		Composition: c.composition, Functions: w.simulator.functions, Objects: w.finder().find,
		Assumed: w.assumptions(c), Secrets: w.secretsAround(c),
		Outage: w.Outage, AddWaves: w.Remedy.Waves, Swapped: w.Remedy.Swapped,
	}
}

// assumptions are what no status can make true: a gate's condition, a ready-when
// that is too intricate to satisfy, and the failure of a kind that is ready once it exists.
func (w *World) assumptions(c *composite) function.Assumptions {
	assumed := function.Assumptions{Now: w.now, Blocks: !w.Patient, OpenGates: c.opened, Ready: map[string]bool{}}
	if w.watches(c) {
		assumed.OutOfTurn, assumed.Readers = true, true
	}
	for _, r := range c.resources {
		if r.AssumedReady || r.AssumedUnready {
			assumed.Ready[r.name] = !r.AssumedUnready
		}
	}
	assumed.Address = func(host string) string { return w.placeholders.Steady("address of " + host) }
	assumed.DependsOn = map[string][]string{}
	for path, names := range w.Remedy.DependsOn {
		if name, isOwn := strings.CutPrefix(path, c.pathOf("")); isOwn {
			assumed.DependsOn[name] = names
		}
	}
	return assumed
}

func (w *World) runOnce(ctx context.Context, c *composite, p *pipeline.Pipeline) error {
	observed, err := c.observe()
	if err != nil {
		return err
	}
	run, err := p.Run(ctx, observed)
	if err != nil {
		// Another function's error may quote a secret.
		return errors.New(w.screen.Text(err.Error()))
	}
	c.run = run
	return nil
}

// source returns the resource if placeholders may go into it. A nested XR's
// values come from its own pipeline, unless a step of that is skipped.
func (r *resource) source() *provider.Controlled {
	if r == nil || !r.Up {
		return nil
	}
	if r.nested != nil && !r.nested.run.Skips() {
		return nil
	}
	return r.Controlled
}
