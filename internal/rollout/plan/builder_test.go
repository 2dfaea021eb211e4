package plan

import (
	"slices"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// This file builds snapshots. Unless a test says otherwise, the step uses waves, its
// grace is 15m, its TTL is a minute, the XR is a day old, and what is live is ready.

var now = time.Date(2030, 1, 2, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) time.Time { return now.Add(-d) }

// A part adds something to a snapshot: a resource, or a fact of the step or the XR.
type part func(*Snapshot)

// given lists a snapshot's parts. Absent resources come last.
type given []part

func (g given) and(more ...part) given { return slices.Concat(g, more) }

func (g given) snapshot(t *testing.T) *Snapshot {
	t.Helper()
	s := &Snapshot{
		Now:  now,
		Step: Step{UsesWaves: true, IsFirst: true, Grace: 15 * time.Minute, TTL: time.Minute},
		XR:   XR{UID: "uid-xr", CreatedAt: ago(24 * time.Hour), LastProgress: ago(24 * time.Hour)},
	}
	for _, add := range g {
		add(s)
	}
	var nodes []*graph.Node
	for _, r := range s.Resources {
		if r.Node != nil {
			nodes = append(nodes, r.Node)
		}
	}
	var err error
	if s.Order, err = graph.New(nodes, limit.NewBudget(t.Context())); err != nil {
		t.Fatal(err)
	}
	return s
}

func (g given) plan(t *testing.T) Decisions {
	t.Helper()
	return Plan(g.snapshot(t))
}

// The facts of the step and the XR.

func withoutWaves(s *Snapshot) { s.Step.UsesWaves = false }
func ordered(s *Snapshot)      { s.Step.Ordered = true }
func unanswered(s *Snapshot)   { s.Step.Unanswered = []string{"settings"} }

func thaw(entries ...string) part { return func(s *Snapshot) { s.XR.Thaw = entries } }

func shown(reason Reason, since time.Time) part {
	return func(s *Snapshot) { s.XR.Shown = &Condition{Reason: reason, Since: since} }
}

// The resources.

// A trait says more of a resource. The snapshot has the resources that come before it.
type trait func(*Resource, *Snapshot)

func resource(r Resource, traits []trait) part {
	return func(s *Snapshot) {
		r := r
		if kind, isOrdered := nodeKinds[r.Role]; isOrdered {
			r.Node = &graph.Node{Name: r.Name, Kind: kind}
		}
		if r.Action == Update || r.Action == Delete {
			r.Live = &Live{UID: "uid-" + r.Name, Ready: true}
		}
		if r.Role == Gate {
			r.Gate = &GateTerms{Approval: "approve/" + r.Name + "=true"}
		}
		for _, add := range traits {
			add(&r, s)
		}
		s.Resources = append(s.Resources, r)
	}
}

var nodeKinds = map[Role]graph.Kind{Printed: graph.Resource, Dropped: graph.Dropped, Gate: graph.Gate, Block: graph.Block}

// live is printed, and exists. fresh is printed, and doesn't yet.
func live(name string, traits ...trait) part {
	return resource(Resource{Name: name, Role: Printed, Action: Update}, traits)
}

func fresh(name string, traits ...trait) part {
	return resource(Resource{Name: name, Role: Printed, Action: Create}, traits)
}

func dropped(name string, traits ...trait) part {
	return resource(Resource{Name: name, Role: Dropped, Action: Delete}, traits)
}

func absent(name string, traits ...trait) part {
	return resource(Resource{Name: name, Role: Absent}, traits)
}

func gate(name string, traits ...trait) part {
	return resource(Resource{Name: name, Role: Gate}, traits)
}

func block(traits ...trait) part { return resource(Resource{Name: "a block", Role: Block}, traits) }

// The traits.

func unready(r *Resource, _ *Snapshot) { r.Live.Ready, r.Live.Status = false, "Creating" }
func failed(r *Resource, _ *Snapshot) {
	r.Live.Ready, r.Live.Failed, r.Live.Status = false, true, "Denied"
}
func outOfSync(r *Resource, _ *Snapshot)   { r.Live.Troubled, r.Live.Unsynced = true, "ReconcileError" }
func protected(r *Resource, _ *Snapshot)   { r.Live.Protected = true }
func running(r *Resource, _ *Snapshot)     { r.Live.RunningJob, r.Live.Ready = true, false }
func follows(r *Resource, _ *Snapshot)     { r.FollowsOutages = true }
func replaces(r *Resource, _ *Snapshot)    { r.Action, r.HasUpdate = Replace, true }
func nonBlocking(r *Resource, _ *Snapshot) { r.Node.NonBlocking = true }
func unapproved(r *Resource, _ *Snapshot)  { r.Gate.Unapproved = true }

// notInTheCloud is an update that the provider has taken, while the cloud still shows the old value.
func notInTheCloud(r *Resource, _ *Snapshot) {
	r.Live.CloudLags, r.Live.Unfinished = true, "status.atProvider.size still has its old value"
}

// has is for a trait that only one test needs.
func has(edit func(*Resource)) trait { return func(r *Resource, _ *Snapshot) { edit(r) } }

func wave(n int64) trait { return has(func(r *Resource) { r.Node.Wave = n }) }

func ownedBy(owner Owner) trait { return has(func(r *Resource) { r.Owner = owner }) }

func dependsOn(names ...string) trait { return has(func(r *Resource) { r.Node.DependsOn = names }) }

// because gives the causes of its creation, replacement or deletion.
func because(causes ...Cause) trait { return has(func(r *Resource) { r.Causes = causes }) }

func changes(path string, causes ...Cause) trait { return updates(Change{Path: path, Causes: causes}) }

func adds(path string, causes ...Cause) trait {
	return updates(Change{Path: path, Adds: true, Causes: causes})
}

func removes(path string, causes ...Cause) trait {
	return updates(Change{Path: path, Removes: true, Causes: causes})
}

// changesWithTheSpec is changes for a field that is made from the XR's spec too.
func changesWithTheSpec(path string, causes ...Cause) trait {
	return updates(Change{Path: path, Entangled: true, Causes: causes})
}

func updates(change Change) trait {
	return func(r *Resource, s *Snapshot) {
		r.Changes, r.HasUpdate = append(r.Changes, change), r.HasUpdate || s.Step.Ordered
	}
}

// lacks makes the document incomplete, for want of a value from a resource.
func lacks(from string) trait {
	return has(func(r *Resource) {
		r.Lack = &Lack{Problem: message.Problem{Cause: message.Text("status.id has no value in " + from)}, From: []string{from}, HasRest: true}
	})
}

func earlier(outcome Outcome) trait {
	return has(func(r *Resource) { r.Role, r.Earlier = Received, &Earlier{Outcome: outcome, Done: outcome == Emitted} })
}

// uses names the dropped resources that a live one came after.
func uses(names ...string) trait {
	return func(r *Resource, s *Snapshot) { r.ComesAfter = placesOf(s, names...) }
}

func succeededBy(name string) trait {
	return func(r *Resource, s *Snapshot) { r.Successor = placesOf(s, name)[0] + 1 }
}

func behindRelease(gate string) trait {
	return func(r *Resource, s *Snapshot) { r.ReleaseGates = placesOf(s, gate) }
}

func placesOf(s *Snapshot, names ...string) (places []int) {
	for _, name := range names {
		places = append(places, slices.IndexFunc(s.Resources, func(r Resource) bool { return r.Name == name }))
	}
	return places
}

// The causes.

// lostSetting is a key at the top level of the environment.
func lostSetting(key string) Cause {
	return Cause{Kind: Lost, Part: key, Source: "the environment", Key: "/environment/" + key, Settable: true}
}

// lostTag looks removed on purpose. Its grace began then, or with a zero time hasn't.
func lostTag(since time.Time) Cause {
	c := lostSetting("tags.team")
	c.LooksRemoved, c.MissingSince = true, since
	return c
}

// in is a cause in the status of a composed resource.
func in(resource string, kind CauseKind) Cause {
	return Cause{Kind: kind, Resource: resource, Part: "status.id", Source: resource, Key: "/" + resource + "/status/id", OnStatus: true}
}

// inUnreadyLookup is a cause in a looked-up object that has turned unready.
func inUnreadyLookup(kind CauseKind) Cause {
	return Cause{Kind: kind, Unready: true, Part: "status.id", Source: "the required resources site", Key: "/site/status/id", OnStatus: true}
}

var vanishingField = Cause{Kind: StaleStatus, Part: "degraded", Source: "the XR's status", Key: "/status/degraded", MayStay: true}

func (c Cause) that(edit func(*Cause)) Cause {
	edit(&c)
	return c
}

func looksRemoved(c *Cause)     { c.LooksRemoved = true }
func isForeign(c *Cause)        { c.Foreign = true }
func hidesNothingLive(c *Cause) { c.HidesNothingLive = true }
func decidesExistence(c *Cause) { c.DecidesExistence = true }
