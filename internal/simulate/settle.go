package simulate

import (
	"context"
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// A round is what one reconcile of every XR, and the controllers' work after it, did.
type round struct {
	// changed says that the next reconcile will see something new, and
	// progressed that it is more than a changed field.
	changed, progressed bool
	// pruned names a new resource that was deleted, and grown one that was never rendered before.
	pruned, grown string
	// feedsItself says that the rollout's own size may have brought that one about.
	feedsItself bool
	// resources is how many are live.
	resources int
	// updated names the fields that changed, with their resources.
	updated []string
	// journalFrom is where its effects start in the journal.
	journalFrom int
}

// Settle reconciles until nothing changes and no wait is left to end. An error
// means that the files or the options are wrong. A rollout that fails is no error: see Failure.
func (w *World) Settle(ctx context.Context) error { return w.settle(ctx, nil) }

// Recover ends every trouble and outage in a fork of a settled world, and settles it.
func (w *World) Recover(ctx context.Context, settled *World) error {
	w.Patient, w.Outage = false, pipeline.Outage{}
	for _, path := range w.Troubled() {
		if err := w.DisturbAtOnce(path, provider.Healthy); err != nil {
			return err
		}
	}
	return w.settle(ctx, settled)
}

// isLike reports whether the next reconciles would see the same in both.
func (c *composite) isLike(other *composite) bool {
	if other == nil || len(c.resources) != len(other.resources) || !c.Equal(other.LiveObject) {
		return false
	}
	return !slices.ContainsFunc(c.resources, func(r *resource) bool {
		twin := other.byName[r.name]
		if twin == nil || r.Pending() != twin.Pending() || r.Up != twin.Up || !r.Equal(twin.LiveObject) {
			return true
		}
		return r.nested != nil && !r.nested.isLike(twin.nested)
	})
}

// settle stops early if the world becomes like one that has settled, which may be nil.
func (w *World) settle(ctx context.Context, settled *World) error {
	w.failure = nil
	defer w.forgetOutput()
	for c := range w.top.all() {
		clear(c.updated)
		for _, r := range c.resources {
			r.isNew = false
		}
	}
	var endless endlessRounds
	var r, previous *round
	idle := 0
	for range mostRounds {
		var err error
		previous = r
		if r, err = w.round(ctx); err != nil || w.failure != nil {
			return err
		}
		idle++
		if r.progressed {
			idle = 0
		}
		switch cause := endless.add(r); {
		case cause != "":
			w.fail(cause)
			return nil
		case settled != nil && w.now.Equal(settled.now) && w.top.isLike(settled.top):
			w.failure = settled.failure
			return nil
		case r.changed && idle < mostIdleRounds:
			continue
		case r.changed:
			w.reportRestless(r)
			w.noteRestless(previous, r)
		}
		idle = 0
		if w.Patient || !w.endWaits() {
			w.judge()
			return nil
		}
	}
	w.fail(fmt.Sprintf("The rollout still changes after %d reconciles.", mostRounds))
	return nil
}

func (w *World) round(ctx context.Context) (*round, error) {
	r := &round{journalFrom: len(w.journal)}
	for c := range w.top.all() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := w.reconcile(ctx, c, r); err != nil || w.failure != nil {
			return r, err
		}
	}
	for c := range w.top.all() {
		r.resources += len(c.resources)
		for _, resource := range c.resources {
			if err := w.control(c, resource, r); err != nil {
				return nil, err
			}
		}
	}
	r.changed = r.changed || r.progressed
	return r, nil
}

// control plays a resource's controller, between two reconciles.
func (w *World) control(c *composite, r *resource, round *round) error {
	wasUp := r.Up
	trouble := w.troubles[r.Path]
	isChangedInTrouble := trouble != provider.Healthy && r.Pending()
	switch {
	case trouble != r.Trouble || isChangedInTrouble:
		round.changed = true
		if err := r.Suffer(trouble); err != nil {
			return err
		}
	case trouble != provider.Healthy:
	case r.nested != nil:
		r.Up = r.IsReady()
		if r.Up && r.nested.run.Skips() {
			r.ReportGiven()
		}
	case r.Pending():
		round.changed = true
		if err := w.turnReady(c, r); err != nil {
			return err
		}
	}
	round.progressed = round.progressed || r.Up != wasUp
	return nil
}

func (w *World) turnReady(c *composite, r *resource) error {
	err := r.TurnReady(c.run.Readiness(r.name), w.now)
	if r.AssumedReady {
		w.adviser.Add(finding.Assumed.Says("The ready-when of %s is taken to hold. --statuses can give a status to try it on.", r.Path))
	}
	return err
}
