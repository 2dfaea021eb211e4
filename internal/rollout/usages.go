package rollout

import (
	"maps"
	"slices"
	"sync"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// composeUsages is called whether or not deletion is ordered, since Usages that are no longer wanted must be retired with care.
func (o *outcome) composeUsages() usage.Result {
	if !o.usesWaves {
		return usage.Result{}
	}
	places := sync.OnceValue(func() map[string]int { return placesOf(o.resources) })
	in := usage.Input{
		Request: o.Request, Answers: o.OwnAnswers, Step: o.step.Waves, Wanted: o.isWanted, Replaceable: o.replaceable(),
		Object:          func(name string) *structpb.Struct { return o.resourceIn(o.resources, places(), name).Object },
		HasVolatileName: func(name string) bool { return !o.hasFixedName(o.named(name)) },
		Thawed: func(name string) bool {
			m := o.named(name)
			return m != nil && o.decision(m).IsThawed(o.resource(m).Action)
		},
	}
	if o.options.Deletion == v1beta1.DeletionReverse {
		in.Graph = o.graph
	}
	return usage.Compose(in)
}

// isWanted reports whether the response will hold the resource.
func (o *outcome) isWanted(name string) bool {
	if m := o.named(name); m != nil {
		outcome := o.decision(m).Outcome
		if outcome == plan.Kept {
			return o.resource(m).Owner != plan.LaterStep
		}
		return outcome == plan.Emitted
	}
	return o.desired[name] != nil
}

// replaceable returns the new resources that may be taking an old object's place, each with that object if a memo remembers it.
func (o *outcome) replaceable() map[string]memo.Replaced {
	var all map[string]memo.Replaced
	for m := range o.all {
		if m.isNew() && m.mayBeReplaced() && o.decision(m).Outcome == plan.Emitted {
			if all == nil {
				all = map[string]memo.Replaced{}
			}
			all[m.Name] = o.replacedBy(m)
		}
	}
	return all
}

// hasFixedName reports whether the member's object is to have the same name, or none, on every call.
func (c *call) hasFixedName(m *member) bool {
	if m.document == nil || !m.document.Provenance.Volatile() {
		return true
	}
	parsed, err := yamlio.ParseEncoded(m.document.Piece.Steady(), c.Budget)
	if err != nil {
		return false
	}
	steady, actual := parsed.Object.Get("metadata"), m.document.Object.Get("metadata")
	return steady.Get("name").Str() == actual.Get("name").Str() && steady.Get("namespace").Str() == actual.Get("namespace").Str()
}

// withUsages returns the snapshot with the waits that the Usages add. It is the same one if they add none.
func (o *outcome) withUsages(usages usage.Result) *plan.Snapshot {
	waits := slices.Concat(usages.Kept, usages.Blocked, usages.Premature)
	if len(waits) == 0 && !usages.Pending {
		return o.snapshot
	}
	snapshot := *o.snapshot
	snapshot.Resources = slices.Clone(snapshot.Resources)
	snapshot.Step.UsagesPending, snapshot.XR.LastProgress = usages.Pending, o.lastProgress()
	for _, w := range waits {
		if m := o.named(w.Name); m != nil {
			snapshot.Resources[m.ID()].AwaitsDeletionOf = w.For
		}
	}
	return &snapshot
}

// withUsageObjects returns the resources with the Usages and barriers, and with what those need of the others.
func (o *outcome) withUsageObjects(usages usage.Result) []Resource {
	if len(usages.Cascading)+len(usages.Resources)+len(usages.Withdrawn) == 0 {
		return o.resources
	}
	resources, places := o.resources, placesOf(o.resources)
	put := func(r Resource) {
		if i, known := places[r.Name]; known {
			r.Document = resources[i].Document
			resources[i] = r
		} else {
			resources = append(resources, r)
		}
	}
	for _, name := range usages.Cascading {
		r := o.resourceIn(resources, places, name)
		r.Object = withForegroundFinalizer(r.Object)
		put(r)
	}
	for _, u := range usages.Resources {
		r := Resource{Name: u.Name, Object: u.Object, Ready: markOf(true), Protection: usage.Ours(u.Name)}
		if !r.Protection { // It stays until its Usages have let go of it.
			r.Outcome = plan.Kept
		}
		put(r)
	}
	for _, name := range usages.Withdrawn {
		if usage.Ours(name) {
			put(Resource{Name: name, Outcome: plan.Deleted, Protection: true})
		} else {
			put(Resource{Name: name, Outcome: plan.Held})
		}
	}
	return resources
}

func placesOf(resources []Resource) map[string]int {
	places := make(map[string]int, len(resources))
	for i, r := range resources {
		places[r.Name] = i
	}
	return places
}

// resourceIn returns the step's own resource of that name, or else an earlier step's as it passes.
func (c *call) resourceIn(resources []Resource, places map[string]int, name string) Resource {
	if i, known := places[name]; known {
		return resources[i]
	}
	return Resource{Name: name, Object: c.desired[name].GetResource(), Ready: c.desired[name].GetReady()}
}

func withForegroundFinalizer(obj *structpb.Struct) *structpb.Struct {
	view := object.Of(obj)
	if !view.Exists() || usage.HasForegroundFinalizer(view) {
		return obj
	}
	root, metadata := view.Struct(), &structpb.Struct{Fields: map[string]*structpb.Value{}}
	maps.Copy(metadata.Fields, root.GetFields()["metadata"].GetStructValue().GetFields())
	finalizers := append(metadata.GetFields()["finalizers"].GetListValue().GetValues(), structpb.NewStringValue(kube.ForegroundFinalizer))
	metadata.Fields["finalizers"] = structpb.NewListValue(&structpb.ListValue{Values: finalizers})
	root.Fields["metadata"] = structpb.NewStructValue(metadata)
	return root
}

// isInOwnUsage reports whether an address is in a Usage or a barrier of ours. A loop over all that is observed reads those, but they come and go on purpose.
func isInOwnUsage(a request.Address) bool { return usage.Ours(resourceAt(a)) }

func (c *call) observesOwnUsages() bool {
	for name := range c.observed {
		if usage.Ours(name) {
			return true
		}
	}
	return false
}
