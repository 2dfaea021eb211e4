package simulate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// mostProbes bounds the variations that are tried on one Composition.
const mostProbes = 600

// Explore varies the XRs of some Compositions by their XRDs. It keeps, and returns,
// the variations that reach a block of documents which hasn't run.
func (v *Survey) Explore(ctx context.Context, compositions []*project.Composition, progress story.Progress) ([]*Played, error) {
	if v.simulator.project.OnlyItsXRs {
		return nil, nil
	}
	found, err := parallel.Map(compositions, progress, func(c *project.Composition) ([]*Played, error) {
		e := &explorer{simulator: v.simulator, composition: c, covered: v.covered.clone(), matters: v.covered.namesIn(c)}
		e.explore(ctx, v.Played)
		return e.kept, ctx.Err()
	})
	variations := slices.Concat(found...)
	for _, p := range variations {
		v.add(p)
	}
	return variations, err
}

// An explorer looks for the XRs that one Composition's blocks need.
type explorer struct {
	simulator   *Simulator
	composition *project.Composition
	covered     Coverage
	// matters tells the names of fields that the templates have.
	matters func(name string) bool
	probes  int
	kept    []*Played
}

func (e *explorer) explore(ctx context.Context, played []*Played) {
	bases := slices.DeleteFunc(slices.Clone(played), func(p *Played) bool { return p.Settled.top.composition != e.composition })
	if len(bases) == 0 && e.covered.lacks(e.composition) {
		// So far it was played only inside another XR.
		if xr, err := e.simulator.project.LeastXR(e.composition); err == nil {
			if p, err := e.simulator.rollOut(ctx, xr); err == nil {
				e.keepIfNew(p)
				bases = append(bases, p)
			}
		}
	}
	// What a variation opens may have further conditions inside, so it is varied in turn, and first.
	for len(bases) > 0 {
		known := len(e.kept)
		e.vary(ctx, bases[0])
		bases = slices.Concat(e.kept[known:], bases[1:])
	}
	e.dropNeedless()
}

func (e *explorer) vary(ctx context.Context, base *Played) {
	for xr := range e.simulator.project.Variations(base.Manifest, e.matters) {
		e.probes++
		if e.probes > mostProbes || ctx.Err() != nil || !e.covered.lacks(e.composition) {
			return
		}
		xr.Composition = e.composition
		if reached := base.Settled.probe(ctx, xr); !reached.adds(e.covered) {
			continue
		}
		if p, err := e.simulator.rollOut(ctx, xr); err == nil {
			e.keepIfNew(p)
		}
	}
}

// keepIfNew passes over a rollout that fails on a value that was made up.
func (e *explorer) keepIfNew(p *Played) {
	failure := p.Settled.Failure()
	wantsValue := failure != nil && failure.WantsValue
	if !wantsValue && p.Settled.covered.adds(e.covered) {
		e.covered.add(p.Settled.covered)
		e.kept = append(e.kept, p)
	}
}

// dropNeedless leaves out each XR whose blocks a later one runs too, as every XR is audited.
func (e *explorer) dropNeedless() {
	var later Coverage
	for i, p := range slices.Backward(slices.Clone(e.kept)) {
		switch {
		case p.Settled.Failure() != nil:
		case p.Settled.covered.adds(later):
			later.add(p.Settled.covered)
		default:
			e.kept = slices.Delete(e.kept, i, i+1)
		}
	}
}

// probe returns the blocks that run if a settled XR gets another spec. That takes
// one run of the pipeline, where a rollout takes many.
func (w *World) probe(ctx context.Context, xr project.Document) (reached Coverage) {
	fork := w.Fork()
	top := fork.top
	top.Reapply(w.manifest.Object, xr.Object, w.now)
	top.Configure(top.composition.Object)
	if err := fork.runOnce(ctx, top, fork.pipelineOf(top)); err == nil {
		reached.noteRun(top)
	}
	return reached
}

// namesIn returns a test for the words in a Composition's templates. A field that they never name opens no block.
func (c *Coverage) namesIn(composition *project.Composition) func(name string) bool {
	texts := map[string]bool{}
	for id, b := range c.blocks {
		for _, part := range b.template {
			if id.composition == composition {
				texts[part.Text] = true
			}
		}
	}
	all := strings.Join(slices.Collect(maps.Keys(texts)), "\n")
	return func(name string) bool { return strings.Contains(all, "."+name) || strings.Contains(all, `"`+name+`"`) }
}
