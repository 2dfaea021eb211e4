package rollouttest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

func (l *life) act(ctx context.Context, i int, step Step) error {
	w := l.world
	if len(step.Composition) > 0 {
		s, err := l.simulator(l.files(step.Composition))
		if err == nil {
			err = w.Switch(s)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", l.document.PlaceOf(stepPath(i, "composition")...), err)
		}
	}
	if err := l.patch(ctx, i, step.Patch); err != nil {
		return err
	}
	statuses, err := l.document.Statuses(stepPath(i, "statuses")...)
	if err != nil {
		return err
	}
	l.giveStatuses(statuses)
	if err := l.disturb(i, step); err != nil {
		return err
	}
	return l.passGates(i, step)
}

// patch refuses what the XRD would, so that a misspelt field is no pass.
func (l *life) patch(ctx context.Context, i int, patch kube.Object) error {
	if patch == nil {
		return nil
	}
	before := l.world.CheckXR(ctx)
	l.world.Patch(patch)
	for _, f := range l.world.CheckXR(ctx) {
		if !slices.ContainsFunc(before, func(old schema.Finding) bool { return old.Error() == f.Error() }) {
			return errors.New(advice.Refused(l.document.PlaceOf(append(stepPath(i, "patch"), f.Path...)...), "the patch", f).String())
		}
	}
	return nil
}

func (l *life) giveStatuses(statuses map[string]project.Status) {
	for name, status := range statuses {
		l.world.Report(name, status)
		l.named[name] = status.Place
	}
}

func (l *life) disturb(i int, step Step) error {
	w := l.world
	var live []string
	for _, r := range w.Resources() {
		live = append(live, r.Path)
	}
	if err := l.checkNames(stepPath(i, "lose"), step.Lose, live, "live resource"); err != nil {
		return err
	}
	if err := l.checkNames(stepPath(i, "recover"), step.Recover, w.Troubled(), "resource in trouble"); err != nil {
		return err
	}
	w.Lose(step.Lose...)
	for _, action := range []struct {
		field   string
		names   Texts
		trouble provider.Trouble
	}{{"fail", step.Fail, provider.NoStatus}, {"unready", step.Unready, provider.Unready}, {"recover", step.Recover, provider.Healthy}} {
		for _, name := range action.names {
			if !l.known[name] {
				l.named[name] = l.document.PlaceOf(stepPath(i, action.field)...)
			}
			if err := w.DisturbAtOnce(name, action.trouble); err != nil {
				return err
			}
		}
	}
	if step.Outage == nil {
		return nil
	}
	requirements, _ := w.Lookups()
	if step.Outage.Environment && !w.HasEnvironment() && !w.Outage.Environment {
		return l.fault(stepPath(i, "outage", "environment"), "changes nothing, as the environment is empty already")
	}
	if name := step.Outage.Lookup; name != "" && !slices.Contains(w.Outage.Empty, name) {
		if err := l.checkNames(stepPath(i, "outage", "lookup"), Texts{name}, requirements, "requirement that finds something"); err != nil {
			return err
		}
	}
	w.Outage = pipeline.Outage{Environment: step.Outage.Environment}
	if step.Outage.Lookup != "" {
		w.Outage.Empty = []string{step.Outage.Lookup}
	}
	return nil
}

func (l *life) passGates(i int, step Step) error {
	gates := l.world.Gates()
	for _, approval := range step.Approve {
		gate, release, hasRelease := strings.Cut(approval, "=")
		if err := l.checkNames(stepPath(i, "approve"), Texts{gate}, gates, "gate"); err != nil {
			return err
		}
		if !hasRelease {
			release = "true"
		}
		l.world.Approve(gate, release)
	}
	for _, gate := range step.Open {
		l.world.Open(gate)
	}
	return l.checkNames(stepPath(i, "open"), step.Open, gates, "gate")
}

// thaw needs a settled world, since only a wait that has begun has a token.
func (l *life) thaw(ctx context.Context, i int, names Texts) error {
	if len(names) == 0 {
		return nil
	}
	if err := l.checkNames(stepPath(i, "thaw"), names, l.world.Thawable(), "resource whose wait a thaw can end"); err != nil {
		return err
	}
	l.world.Thaw(names...)
	return l.world.Settle(ctx)
}

func (l *life) checkNames(path []string, names Texts, choices []string, noun string) error {
	for _, name := range names {
		if !slices.Contains(choices, name) {
			return l.fault(path, "names %q, which is no %s%s", name, noun, message.Hint(name, choices))
		}
	}
	return nil
}
