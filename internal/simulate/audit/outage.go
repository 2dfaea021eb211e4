package audit

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// duration outlasts every grace.
const duration = 48 * time.Hour

// An outage takes one thing away for a while.
type outage struct {
	name string
	// resource is the one in trouble, if any is.
	resource simulate.Resource
	trouble  provider.Trouble
	lost     bool
	lookups  pipeline.Outage
	// xrStatus says that the XR's status is what goes.
	xrStatus bool
}

// outagesOf lists every single outage of a settled world, the likeliest first.
func outagesOf(w *simulate.World) (all []outage) {
	resources := w.Resources()
	for _, kind := range []struct {
		says    string
		trouble provider.Trouble
	}{{" turns unready", provider.Unready}, {" loses its status", provider.NoStatus}, {" is ready without its values", provider.NoValues}} {
		for _, r := range resources {
			if r.HasStatus {
				all = append(all, outage{name: r.Name + kind.says, resource: r, trouble: kind.trouble})
			}
		}
	}
	for _, r := range resources {
		if r.Managed {
			all = append(all, outage{name: "the provider of " + r.Name + " is throttled", resource: r, trouble: provider.Throttled})
		}
	}
	for _, r := range resources {
		all = append(all, outage{name: r.Name + " is deleted", resource: r, trouble: provider.NoStatus, lost: true})
	}
	requirements, environment := w.Lookups()
	if environment {
		all = append(all, outage{name: "the environment is empty", lookups: pipeline.Outage{Environment: true}})
	}
	for _, name := range requirements {
		all = append(all, outage{name: "the lookup " + name + " finds nothing", lookups: pipeline.Outage{Requirement: name}})
	}
	for _, name := range w.ReadyLookups() {
		all = append(all, outage{name: "what the lookup " + name + " finds turns unready", lookups: pipeline.Outage{Unready: name}})
	}
	return append(all, outage{name: "the XR loses its status", xrStatus: true})
}

// begin returns a fork in which the outage has just started.
func (o outage) begin(settled *simulate.World) (*simulate.World, error) {
	w := settled.Fork()
	w.Patient, w.Outage = true, o.lookups
	if o.xrStatus {
		w.Patch(kube.Object{"status": nil})
	}
	if o.lost {
		w.KeepValues(o.resource.Path)
		w.Lose(o.resource.Path)
	}
	if o.resource.Path == "" {
		return w, nil
	}
	return w, w.DisturbAtOnce(o.resource.Path, o.trouble)
}

// An injury is what an outage does to one resource, or to the XR's connection details.
type injury struct {
	kind Kind
	// subject is the resource, or the key of the details.
	subject string
	edits   []story.Edit
	// failure says why a resource doesn't come back.
	failure *story.Failure
}

// A trial is an outage that was played up to its first harm, or to its end.
type trial struct {
	injuries []injury
	// worst is the world just before the outage ended. It is nil if that showed no harm yet.
	worst *simulate.World
}

func (o outage) try(ctx context.Context, settled *simulate.World) (t trial, err error) {
	w, err := o.begin(settled)
	if err != nil {
		return t, err
	}
	if err := w.Settle(ctx); err != nil {
		return t, err
	}
	if w.WaitsForTime() {
		if err := w.Pass(ctx, duration); err != nil {
			return t, err
		}
	}
	blanked := overwrittenDetails(settled, w)
	isGone := func() bool {
		return o.lost && !slices.ContainsFunc(w.Resources(), func(r simulate.Resource) bool { return r.Name == o.resource.Name })
	}
	if t.injuries = append(o.injuries(settled, w), blanked...); len(t.injuries) > 0 {
		// What follows a harm, such as new ids for what is created again, is no further cause.
		if t.worst = w; !isGone() && !isFatal(w) {
			return t, nil
		}
		w = w.Fork()
	}
	if err := w.Recover(ctx, settled); err != nil {
		return t, err
	}
	t.injuries = append(o.injuries(settled, w), blanked...)
	switch failure := w.Failure(); {
	case isGone():
		t.injuries = append(t.injuries, injury{kind: NeverBack, subject: o.resource.Name, failure: failure})
	case isFatal(w):
		t.injuries = append(t.injuries, injury{kind: NeverBack, subject: "the XR", failure: failure})
	}
	return t, nil
}

func isFatal(w *simulate.World) bool { return w.Failure() != nil && w.Failure().Fatal }

// injuries has one entry for each resource that was touched, other than what the outage deleted.
func (o outage) injuries(settled, w *simulate.World) (all []injury) {
	seen := map[string]int{}
	for _, e := range w.Effects(settled) {
		if o.lost && (e.Resource == o.resource.Name || strings.HasPrefix(e.Resource, o.resource.Name+"/")) {
			continue
		}
		next := injury{kind: kinds[e.Verb], subject: e.Resource, edits: e.Edits}
		if i, known := seen[e.Resource]; !known {
			seen[e.Resource], all = len(all), append(all, next)
		} else if all[i].kind == Changed && next.kind == Deleted {
			all[i] = next
		}
	}
	return all
}

var kinds = map[story.Verb]Kind{story.Delete: Deleted, story.Replace: Deleted, story.Update: Changed, story.Create: Created}

// overwrittenDetails leaves out the keys that are dropped, as Crossplane keeps those.
func overwrittenDetails(settled, w *simulate.World) (all []injury) {
	before, published := settled.ConnectionDetails()
	after, _ := w.ConnectionDetails()
	for _, key := range slices.Sorted(maps.Keys(before.Plain)) {
		if now, kept := after.Plain[key]; published && kept && now != before.Plain[key] {
			all = append(all, injury{kind: Detail, subject: key})
		}
	}
	return all
}
