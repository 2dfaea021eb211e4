package simulate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// WhatIf is what happens besides the rollout. A nested XR's resource is named
// by its path, such as postgres/release.
type WhatIf struct {
	// Fail names resources that never turn ready.
	Fail []string
	// Lose names resources that vanish once the rollout has converged.
	Lose []string
	// Delete asks for the order of deletion.
	Delete bool
}

// Play rolls each XR out. An error means that the files or the options are
// wrong, and comes with the stories of the other XRs. A rollout that fails is no
// error: its story says why.
func (s *Simulator) Play(ctx context.Context, xrs []project.Document, whatIf WhatIf, progress story.Progress) (rollouts []*story.Rollout, errs []error) {
	names, owners := &resourceNames{}, objectOwners{}
	for i, xr := range xrs {
		progress(i, len(xrs))
		rollout, err := s.play(ctx, xr, whatIf, names, owners)
		switch {
		case ctx.Err() != nil:
			return nil, []error{ctx.Err()}
		case err == nil:
			rollouts = append(rollouts, rollout)
		case !slices.ContainsFunc(errs, func(earlier error) bool { return earlier.Error() == err.Error() }):
			errs = append(errs, err)
		}
	}
	if errs != nil || len(rollouts) == 0 {
		return rollouts, errs
	}
	if err := names.check(whatIf); err != nil {
		return nil, []error{err}
	}
	first := rollouts[0]
	first.Findings = slices.Concat(s.project.Findings.All(), names.strayStatuses(s.project), first.Findings)
	return rollouts, nil
}

func (s *Simulator) play(ctx context.Context, xr project.Document, whatIf WhatIf, names *resourceNames, owners objectOwners) (*story.Rollout, error) {
	w, err := s.Start(xr)
	if err != nil {
		return nil, err
	}
	for _, name := range whatIf.Fail {
		w.Disturb(name, provider.NoStatus)
	}
	if err := w.Settle(ctx); err != nil {
		return nil, err
	}
	names.add(w)
	switch {
	case len(whatIf.Lose) == 0:
	case w.Failure() != nil:
		w.adviser.Add(finding.Assumed.Says("--lose isn't played, as the rollout doesn't converge."))
	default:
		w.Lose(whatIf.Lose...)
		if err := w.Settle(ctx); err != nil {
			return nil, err
		}
	}
	rollout := w.Story()
	rollout.Findings = append(rollout.Findings, owners.claim(w)...)
	if whatIf.Delete {
		rollout.Deletion, err = w.Deletion()
	}
	return rollout, err
}

// resourceNames are those that the rollouts had, for the names that the user gave to be held against.
type resourceNames struct {
	all, shown []string
	// partial says that a rollout ended early, so it may not have shown them all.
	partial bool
}

func (n *resourceNames) add(w *World) {
	n.partial = n.partial || w.Failure() != nil
	for _, name := range w.Names() {
		n.all, n.shown = append(n.all, name), append(n.shown, w.screen.Name(name))
	}
}

func (n *resourceNames) check(whatIf WhatIf) error {
	for _, name := range slices.Concat(whatIf.Fail, whatIf.Lose) {
		if !n.partial && !slices.Contains(n.all, name) {
			return fmt.Errorf("--fail and --lose take the name of a composed resource, and none is named %q%s", name, n.hint(name))
		}
	}
	return nil
}

func (n *resourceNames) strayStatuses(p *project.Project) (warnings []finding.Finding) {
	if p.SharedStatuses {
		return nil
	}
	statuses := p.Statuses
	for _, name := range slices.Sorted(maps.Keys(statuses)) {
		isSurelyWrong := !n.partial || n.hint(name) != ""
		if isSurelyWrong && !slices.Contains(n.all, name) {
			warnings = append(warnings, finding.UnusedInput.At(statuses[name].Place, "no resource is named %q%s", name, n.hint(name)))
		}
	}
	return warnings
}

func (n *resourceNames) hint(name string) string {
	if i := slices.IndexFunc(n.shown, func(path string) bool { return strings.HasSuffix(path, "/"+name) }); i >= 0 {
		name = n.shown[i]
	}
	return message.Hint(name, n.shown)
}
