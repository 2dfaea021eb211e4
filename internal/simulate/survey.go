package simulate

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A Survey has rolled XRs out until every Composition was played, as far as it could.
type Survey struct {
	Played []*Played
	// findings are all but the gaps in the coverage, which a later XR may close.
	findings  finding.List
	covered   Coverage
	simulator *Simulator
}

// Played is an XR that was rolled out.
type Played struct {
	Manifest project.Document
	// Name tells it from the others.
	Name string
	// Fresh is its world before the rollout, and Settled after it.
	Fresh, Settled *World
}

// Survey compiles each Composition, and rolls out each XR among the files. A Composition
// that none of them meets gets the least XR that its XRD allows. What is wrong with
// one file is a finding, and doesn't stop the others.
func (s *Simulator) Survey(ctx context.Context, progress story.Progress) (*Survey, error) {
	v := &Survey{simulator: s}
	v.findings.Add(s.project.Findings.All()...)
	var sound []*project.Composition
	if !s.project.OnlyItsXRs {
		sound = slices.DeleteFunc(s.project.Compositions(), func(c *project.Composition) bool { return !v.compile(ctx, c) })
	}
	var examples []project.Document
	for _, xr := range s.project.XRs {
		examples = append(examples, v.cast(xr)...)
	}
	if err := v.playAll(ctx, examples, progress); err != nil {
		return nil, err
	}
	var madeUp []project.Document
	for _, c := range slices.DeleteFunc(sound, v.hasPlayed) {
		if xr, err := s.project.LeastXR(c); err == nil {
			madeUp = append(madeUp, xr)
		} else {
			v.findings.Add(finding.NoXR.At(c.Place, "%v.", err))
		}
	}
	if err := v.playAll(ctx, madeUp, progress); err != nil {
		return nil, err
	}
	owners := objectOwners{}
	for _, p := range v.Played {
		v.findings.Add(owners.claim(p.Settled)...)
	}
	return v, nil
}

// Findings returns all that the rollouts show, their failures included.
func (v *Survey) Findings() []finding.Finding { return append(v.findings.All(), v.covered.gaps()...) }

// Compositions returns those at the user's paths, and any other that an XR was played on.
func (v *Survey) Compositions() []*project.Composition {
	p := v.simulator.project
	return slices.DeleteFunc(slices.Clone(p.AllCompositions()), func(c *project.Composition) bool {
		isAskedFor := !p.OnlyItsXRs && slices.Contains(p.Compositions(), c)
		return !isAskedFor && !v.hasPlayed(c)
	})
}

// Blocks counts the blocks of documents that ran.
func (v *Survey) Blocks() Blocks { return v.covered.count(v.simulator.project) }

// compile reports whether XRs can be played on a Composition.
func (v *Survey) compile(ctx context.Context, c *project.Composition) (sound bool) {
	p := v.simulator.project
	if definition := p.DefinitionOf(c.Map("spec", "compositeTypeRef")); definition != nil {
		v.findings.Add(definition.Refusals()...)
	}
	if err := cmp.Or(c.ReadSteps(), checkTemplates(p, c)); err != nil {
		v.findings.Add(findingOf(err, c.Place))
		return false
	}
	sound = true
	for _, step := range c.Steps {
		if !step.IsGoTemplate() {
			continue
		}
		in := v.simulator.functions.Inspect(ctx, c, step)
		if len(in.Template) > 0 {
			v.covered.noteStep(c, step, in.Template, in.Blocks, false)
		}
		if in.Fatal != nil {
			f := finding.Fatal.Quotes(in.Fatal.Text, in.Fatal.Places...)
			v.findings.Add(moved(f, cmp.Or(pipeline.InFile(p, c, step, in.Template, f.Place), step.Place)).OnceForLine(""))
			sound = false
		}
	}
	return sound
}

// findingOf words an error that keeps an XR or a Composition at a place from being played.
func findingOf(err error, place message.Place) finding.Finding {
	rule := finding.WrongFile
	text := err.Error()
	if errors.Is(err, project.ErrNoPipeline) {
		rule, text = finding.NoXR, text+". Convert it, or exclude it in .sync-waves.yaml."
	} else if errors.Is(err, errNoTemplates) {
		rule = finding.NoXR
	}
	return rule.Quotes(text, append(message.PlacesOf(err), place)...)
}

// cast returns an XR once for each Composition that Crossplane may give it.
func (v *Survey) cast(xr project.Document) (cast []project.Document) {
	choice := v.simulator.project.Choose(xr.Object, xr.Place.File)
	if choice.Unmet != nil && len(choice.Among) > 1 {
		v.findings.Add(choice.Refusal(xr.PlaceOf(choice.Unmet...), xr.Object))
		return nil
	}
	for _, c := range choice.Among {
		xr.Composition = c
		cast = append(cast, xr)
	}
	return cast
}

func (v *Survey) hasPlayed(c *project.Composition) bool {
	return slices.ContainsFunc(v.Played, func(p *Played) bool { return slices.Contains(p.Settled.Compositions(), c) })
}

func (v *Survey) playAll(ctx context.Context, xrs []project.Document, progress story.Progress) error {
	type outcome struct {
		played *Played
		err    error
	}
	outcomes, err := parallel.Map(xrs, progress, func(xr project.Document) (outcome, error) {
		played, err := v.simulator.rollOut(ctx, xr)
		return outcome{played, err}, ctx.Err()
	})
	if err != nil {
		return err
	}
	for i, o := range outcomes {
		if o.err != nil {
			v.findings.Add(findingOf(o.err, xrs[i].Place))
		} else {
			v.add(o.played)
		}
	}
	return nil
}

func (s *Simulator) rollOut(ctx context.Context, xr project.Document) (*Played, error) {
	w, err := s.Start(xr)
	if err != nil {
		return nil, err
	}
	p := &Played{Manifest: xr, Fresh: w.Fork(), Settled: w}
	p.Name, _ = w.Subject()
	return p, w.Settle(ctx)
}

func (v *Survey) add(p *Played) {
	v.Played = append(v.Played, p)
	v.covered.add(p.Settled.coverage())
	v.findings.AddFor(p.Name, p.Settled.remarks()...)
	if failure := p.Settled.Failure(); failure != nil && !p.Settled.ShowsNothing() {
		v.findings.AddFor(p.Name, failure.Finding().OnceForLine("").CausedBy(p.Settled.lookedForInVain()))
	}
}
