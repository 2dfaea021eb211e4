package audit

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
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
	// lookup is the requirement in trouble, if any is. Its objects are Unready, or else lost.
	lookup string
	// environment and xrStatus say that this is what goes.
	environment, xrStatus bool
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
	answered, ready := w.Lookups()
	if w.HasEnvironment() {
		all = append(all, outage{name: "the environment is empty", environment: true})
	}
	for _, name := range answered {
		all = append(all, outage{name: "the lookup " + name + " finds nothing", lookup: name, lost: true})
	}
	for _, name := range ready {
		all = append(all, outage{name: "what the lookup " + name + " finds turns unready", lookup: name, trouble: provider.Unready})
	}
	return append(all, outage{name: "the XR loses its status", xrStatus: true})
}

// losesResource reports whether the outage deletes a composed resource.
func (o outage) losesResource() bool { return o.lost && o.resource.Path != "" }

// A batch is outages that happen at once.
type batch []outage

// begin returns a fork in which the outages have just started.
func (b batch) begin(settled *simulate.World) (*simulate.World, error) {
	w := settled.Fork()
	w.Patient = true
	for _, o := range b {
		if err := o.begin(w); err != nil {
			return nil, err
		}
	}
	return w, nil
}

func (o outage) begin(w *simulate.World) error {
	switch {
	case o.environment:
		w.Outage.Environment = true
	case o.xrStatus:
		w.Patch(kube.Object{"status": nil})
	case o.lookup != "" && o.lost:
		w.Outage.Empty = append(w.Outage.Empty, o.lookup)
	case o.lookup != "":
		w.Outage.Unready = append(w.Outage.Unready, o.lookup)
	default:
		if o.lost {
			w.KeepValues(o.resource.Path)
			w.Lose(o.resource.Path)
		}
		return w.DisturbAtOnce(o.resource.Path, o.trouble)
	}
	return nil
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
	// wasFatal says that nothing was applied during the outage.
	wasFatal bool
}

func (b batch) try(ctx context.Context, settled *simulate.World) (t trial, err error) {
	w, err := b.begin(settled)
	if err != nil {
		return t, err
	}
	if err := w.Settle(ctx); err != nil {
		return t, err
	}
	t.wasFatal = isFatal(w)
	if w.WaitsForTime() {
		if err := w.Pass(ctx, duration); err != nil {
			return t, err
		}
	}
	details := overwrittenDetails(settled, w)
	t.injuries = append(b.injuries(settled, w), details...)
	if len(t.injuries) > 0 {
		t.worst = w
		// What follows a harm, such as new ids for what is created again, is no further cause.
		if len(b.stillGone(w)) == 0 && !isFatal(w) {
			return t, nil
		}
		w = w.Fork()
	}
	if err := w.Recover(ctx, settled); err != nil {
		return t, err
	}
	t.injuries = append(b.injuries(settled, w), details...)
	gone := b.stillGone(w)
	if len(gone) == 0 && isFatal(w) {
		gone = []string{"the XR"}
	}
	for _, name := range gone {
		t.injuries = append(t.injuries, injury{kind: NeverBack, subject: name, failure: w.Failure()})
	}
	return t, nil
}

// stillGone names the resources that the outages deleted, and that aren't back.
func (b batch) stillGone(w *simulate.World) (names []string) {
	live := w.Resources()
	for _, o := range b {
		if o.losesResource() && !slices.ContainsFunc(live, func(r simulate.Resource) bool { return r.Name == o.resource.Name }) {
			names = append(names, o.resource.Name)
		}
	}
	return names
}

// deletes reports whether the outages take a resource away, by itself or with its XR.
func (b batch) deletes(name string) bool {
	return slices.ContainsFunc(b, func(o outage) bool {
		return o.losesResource() && strings.HasPrefix(name+"/", o.resource.Name+"/")
	})
}

func isFatal(w *simulate.World) bool { return w.Failure() != nil && w.Failure().Fatal }

// injuries has one entry for each resource that was touched, other than what the outage deleted.
func (b batch) injuries(settled, w *simulate.World) (all []injury) {
	seen := map[string]int{}
	for _, e := range w.Effects(settled) {
		if b.deletes(e.Resource) {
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
