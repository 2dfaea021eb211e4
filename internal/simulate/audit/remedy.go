package audit

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

const (
	swapPackage = "Swap the package of function-go-templating for this function's. If that is done, say so with --installed."
	addWaves    = "waves: {} to the input of each step that renders templates"
)

// findRemedies tries the least edit first: another package, then waves, and then dependencies.
func (a *auditor) findRemedies(ctx context.Context, progress story.Progress) error {
	unmended := func() []*Finding {
		return slices.DeleteFunc(slices.Clone(a.Findings), func(f *Finding) bool { return f.Remedy != "" })
	}
	if a.settled.HasPeer() {
		if err := a.tryRemedy(ctx, simulate.Remedy{Swapped: true}, swapPackage, progress, unmended()...); err != nil {
			return err
		}
	}
	lacksWaves := a.settled.LacksWaves()
	if lacksWaves {
		if err := a.tryRemedy(ctx, simulate.Remedy{Swapped: true, Waves: true}, "Add "+addWaves+".", progress, unmended()...); err != nil {
			return err
		}
	}
	for _, f := range a.Findings {
		dependencies := dependenciesFor(f)
		if f.Remedy != "" || len(dependencies) == 0 {
			continue
		}
		var edits []string
		for _, name := range slices.Sorted(maps.Keys(dependencies)) {
			edits = append(edits, fmt.Sprintf("%s to the annotation depends-on of %s", strings.Join(dependencies[name], ", "), name))
		}
		if lacksWaves {
			edits = append(edits, addWaves)
		}
		if err := a.tryRemedy(ctx, simulate.Remedy{Swapped: true, Waves: true, DependsOn: dependencies}, "Add "+strings.Join(edits, ", and ")+".", func(int, int) {}, f); err != nil {
			return err
		}
	}
	return nil
}

// dependenciesFor has each harmed resource depend on its siblings whose outages harm it.
func dependenciesFor(f *Finding) map[string][]string {
	dependencies := map[string][]string{}
	for _, h := range f.Harms {
		for _, o := range f.outages {
			name, found := siblingOf(h.Subject, o.resource.Name)
			if found && h.Kind != Detail && !slices.Contains(dependencies[h.Subject], name) {
				dependencies[h.Subject] = append(dependencies[h.Subject], name)
			}
		}
	}
	return dependencies
}

// siblingOf names the resource beside a harmed one that is in trouble, or the nested XR beside it that holds that.
func siblingOf(harmed, troubled string) (name string, found bool) {
	for strings.Contains(troubled, "/") && path.Dir(troubled) != path.Dir(harmed) {
		troubled = path.Dir(troubled)
	}
	return path.Base(troubled), troubled != "" && troubled != harmed && path.Dir(troubled) == path.Dir(harmed)
}

// tryRemedy gives the remedy to each finding whose harm the edit removes.
func (a *auditor) tryRemedy(ctx context.Context, edit simulate.Remedy, remedy string, progress story.Progress, findings ...*Finding) error {
	if len(findings) == 0 {
		return nil
	}
	mended, stuck, err := a.mend(ctx, edit)
	if mended == nil {
		return err
	}
	if stuck != nil && edit.DependsOn != nil {
		// The new dependency may be what it waits for.
		return nil
	}
	if stuck != nil {
		remedy += " But a new XR is then stuck, which needs mending too: " + stuck.Cause
	}
	var outages []outage
	isListed := map[outage]bool{}
	for _, f := range findings {
		for _, o := range f.outages {
			if !isListed[o] {
				isListed[o], outages = true, append(outages, o)
			}
		}
	}
	if outages, err = suspectsAmong(ctx, mended, outages, progress.Part(0, 2)); err != nil {
		return err
	}
	suffered, err := parallel.Map(outages, progress.Part(1, 2), func(o outage) ([]injury, error) {
		t, err := batch{o}.try(ctx, mended)
		return t.injuries, err
	})
	if err != nil {
		return err
	}
	injuries := map[outage][]injury{}
	for i, o := range outages {
		injuries[o] = suffered[i]
	}
	for _, f := range findings {
		if !slices.ContainsFunc(f.outages, func(o outage) bool { return slices.ContainsFunc(injuries[o], f.includes) }) {
			f.Remedy = remedy
		}
	}
	return nil
}

// includes reports whether an injury is to what the finding is about. One to other fields has its own cause.
func (f *Finding) includes(hurt injury) bool {
	return slices.ContainsFunc(f.Harms, func(h Harm) bool {
		if h.Subject != hurt.subject || h.Kind != Changed || hurt.kind != Changed {
			return h.Subject == hurt.subject
		}
		return slices.ContainsFunc(h.Edits, func(e story.Edit) bool {
			return slices.ContainsFunc(hurt.edits, func(other story.Edit) bool {
				return strings.HasPrefix(e.Path, other.Path) || strings.HasPrefix(other.Path, e.Path)
			})
		})
	})
}

// mend returns the settled world after an edit, or nil if the edit is Fatal or touches a live resource.
// Stuck is set if a new XR no longer comes up: with waves it may wait for a value that it used to print as nothing.
func (a *auditor) mend(ctx context.Context, edit simulate.Remedy) (live *simulate.World, stuck *story.Failure, err error) {
	fresh, live := a.fresh.Fork(), a.settled.Fork()
	for _, w := range []*simulate.World{fresh, live} {
		w.Remedy = edit
		if err := w.Settle(ctx); err != nil || isFatal(w) {
			return nil, nil, err
		}
	}
	if len(live.Effects(a.settled)) > 0 {
		return nil, nil, nil
	}
	if a.settled.Failure() == nil || len(fresh.Resources()) < len(a.settled.Resources()) {
		stuck = fresh.Failure()
	}
	return live, stuck, nil
}
