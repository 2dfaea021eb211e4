package rollouttest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// firstRollout takes the place of a step's index for a rollout that no step describes.
const firstRollout = -1

// A life is a test that is running.
type life struct {
	*Test
	*Runner
	result *Result
	world  *simulate.World
	// known are the resources that were ever live or held.
	known map[string]bool
	// named are the resources that the test acts on, perhaps before they exist, with where it does. A misspelt one would do nothing.
	named map[string]message.Place
	// expectedAbsent are the resources that a step expects to be absent, with where it says so.
	expectedAbsent map[string]message.Place
	// expectedWarnings are those of all the steps so far.
	expectedWarnings []string
}

func (l *life) play(ctx context.Context) error {
	if err := l.start(); err != nil {
		return err
	}
	if l.Spec.Steps[0].acts() {
		if err := l.step(ctx, firstRollout, Step{Name: "the first rollout"}); err != nil || !l.result.Passed() {
			return err
		}
	}
	for i, step := range l.Spec.Steps {
		if err := l.step(ctx, i, step); err != nil || !l.result.Passed() {
			return err
		}
	}
	return l.checkNamed()
}

// checkNamed refuses a name that no resource ever had. One that a template
// has in its text is no misspelling, and may be absent with good reason.
func (l *life) checkNamed() error {
	endedEarly := l.world.Failure() != nil
	all := maps.Clone(l.expectedAbsent)
	maps.Copy(all, l.named)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		_, actedOn := l.named[name]
		mayBeAbsent := (!actedOn || endedEarly) && l.world.Mentions(name)
		if l.known[name] || mayBeAbsent {
			continue
		}
		hint := message.Hint(name, slices.Collect(maps.Keys(l.known)))
		return message.Problem{Place: all[name], Cause: message.Textf("no resource is named %q%s", name, hint)}
	}
	return nil
}

// load reads the files of every step, and returns those of the start.
func (l *life) load() (*simulate.Simulator, error) {
	first, err := l.simulator(l.files(nil))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.Place(), err)
	}
	all := []*simulate.Simulator{first}
	for i, step := range l.Spec.Steps {
		s, err := l.simulator(l.files(step.Composition))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.document.PlaceOf(stepPath(i, "composition")...), err)
		}
		all = append(all, s)
	}
	if err := simulate.CheckCalled(maps.Keys(l.Spec.Functions), all...); err != nil {
		return nil, l.fault([]string{"spec", "functions"}, "%v", err)
	}
	return first, nil
}

func (l *life) start() error {
	if file := l.Spec.XR.File; file != "" {
		// Otherwise a wrong path would show as a folder with no Composition.
		if _, err := project.ReadText(l.resolve(file)); err != nil {
			return fmt.Errorf("%s: %w", l.document.PlaceOf("spec", "xr"), err)
		}
	}
	s, err := l.load()
	if err != nil {
		return err
	}
	xr, err := l.xr(s)
	if err != nil {
		return err
	}
	statuses, err := l.statuses()
	if err != nil {
		return err
	}
	if l.world, err = s.Start(xr); err != nil {
		return err
	}
	l.world.Patient = true
	l.giveStatuses(statuses)
	for _, name := range l.Spec.Fail {
		l.world.Disturb(name, provider.NoStatus)
		l.named[name] = l.document.PlaceOf("spec", "fail")
	}
	return nil
}

func (l *life) step(ctx context.Context, i int, step Step) error {
	c := &check{life: l, step: i}
	if err := l.act(ctx, i, step); err != nil {
		return err
	}
	c.earlier = l.world.Fork()
	if err := l.settle(ctx, i, step); err != nil {
		return err
	}
	c.effects = l.world.Effects(c.earlier)
	if step.Delete {
		var stuck []string
		var err error
		if c.effects, stuck, err = l.world.DeletionEffects(); err != nil {
			return err
		}
		if len(stuck) > 0 {
			c.mismatch(nil, "deletion", "every resource goes", "Usages form a cycle, and keep "+story.List(stuck, 10))
		}
	}
	if err := c.all(step.Expect); err != nil {
		return err
	}
	l.noteGaps()
	if !l.result.Passed() {
		l.result.Step, l.result.Failure = step.Name, l.world.Failure()
		if i != firstRollout {
			l.result.Step = strings.TrimSuffix(fmt.Sprintf("step %d, %s", i+1, step.Name), ", ")
		}
	}
	return nil
}

// noteGaps records the steps that didn't run, and the schemas that weren't used. No other gap leaves a test unjudged,
// since a test gives the values that it needs.
func (l *life) noteGaps() {
	l.result.Skipped = append(l.result.Skipped, l.world.Skipped()...)
	for _, f := range l.world.Findings() {
		if f.Rule == finding.SkippedStep || f.Rule == finding.UnusedSchema {
			l.result.Gaps.Add(f)
		}
	}
}

func (l *life) settle(ctx context.Context, i int, step Step) error {
	if err := l.world.Settle(ctx); err != nil {
		return err
	}
	if err := l.thaw(ctx, i, step.Thaw); err != nil {
		return err
	}
	if d, err := time.ParseDuration(step.Wait); err == nil {
		if err := l.world.Pass(ctx, d); err != nil {
			return err
		}
	}
	for _, name := range l.world.Names() {
		l.known[name] = true
	}
	return nil
}
