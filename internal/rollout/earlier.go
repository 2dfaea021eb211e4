package rollout

import (
	"fmt"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// addEarlier adds what earlier steps hold and desire, and notes its names in
// rendered. A resource that this step renders replaces theirs wholly.
func (b builder) addEarlier(rendered map[string]bool) error {
	if b.follows {
		b.addEarlierOutside(rendered)
		return nil
	}
	for _, r := range b.Earlier.records {
		if r.kind != graph.Resource {
			b.add(nodeOf(r.name, r.kind, r.order), &earlier{record: r})
		} else if (r.outcome == graph.Hold || r.outcome == graph.Replace) && !rendered[r.name] {
			// It is desired only if a step in between has patched it by name.
			b.add(nodeOf(r.name, r.kind, r.order), &earlier{record: r, desired: b.desired[r.name]})
			rendered[r.name] = true
		}
	}
	for _, name := range namesBesides(b.desired, rendered) {
		if (b.Earlier.kept[name] || b.Earlier.sheltered[name]) && b.onlyKept(name) {
			continue
		}
		if err := b.addDesired(name, b.Earlier.resources[name]); err != nil {
			return err
		}
		rendered[name] = true
	}
	return nil
}

// addEarlierOutside is addEarlier for a step with no waves, which leaves all
// that as it is, and only needs to know what is done.
func (b builder) addEarlierOutside(rendered map[string]bool) {
	for _, names := range [...][]string{namesBesides(b.desired, rendered), namesBesides(b.Earlier.resources, rendered)} {
		for _, name := range names {
			if !rendered[name] {
				e := &earlier{desired: b.desired[name], record: b.Earlier.resources[name], untouched: true}
				b.add(graph.Node{Name: name, Kind: graph.Outside}, e)
				rendered[name] = true
			}
		}
	}
}

// onlyKept reports whether a resource that an earlier step froze for want of a
// document is still just that, rather than rendered by a step in between.
func (b builder) onlyKept(name string) bool {
	observed, live := b.observed[name]
	noMemo := []object.Edit{{Key: keys.Memo, Remove: true}}
	bare := func(s *structpb.Struct) *structpb.Struct { return object.Of(s).Annotated(noMemo).Struct() }
	return live && proto.Equal(bare(b.desired[name].GetResource()), bare(applied.Extract(object.Of(observed.GetResource()))))
}

func (b builder) addDesired(name string, r *record) error {
	e := &earlier{desired: b.desired[name], record: r}
	e.annotations = kube.Annotations(object.Of(e.desired.GetResource()))
	e.untouched = !e.annotations.Get(keys.SyncWave).Exists() && !e.annotations.Get(keys.DependsOn).Exists()
	if r != nil && r != doneRecord {
		// A frozen resource's annotations are the old ones.
		b.add(nodeOf(name, graph.Resource, r.order), e)
		return nil
	}
	if r == nil && e.untouched {
		b.add(graph.Node{Name: name, Kind: graph.Outside}, e)
		return nil
	}
	order, err := document.ReadOrder(e.annotations)
	if err == nil {
		err = checkPatterns("depends-on", order.DependsOn)
	}
	s := b.add(nodeOf(name, graph.Resource, order), e)
	if err != nil {
		return s.problem(err)
	}
	return nil
}

// readiness returns what decides whether an earlier step's resource is ready.
func (e *earlier) readiness() kube.Readiness {
	var readiness kube.Readiness
	if !e.untouched {
		readiness = document.ReadReadiness(e.annotations)
	}
	if readiness.Stated == fnv1.Ready_READY_UNSPECIFIED {
		readiness.Stated = e.desired.GetReady()
	}
	return readiness
}

// corrections make another function's annotations what they would be on a
// document of this step's: some are stripped, and the rest are strings.
func (e *earlier) corrections() []object.Edit {
	var corrections []object.Edit
	for _, key := range [...]string{keys.Ready, keys.ReadyWhen, keys.FailedWhen} {
		if e.annotations.Get(key).Exists() {
			corrections = append(corrections, object.Edit{Key: key, Remove: true})
		}
	}
	for _, key := range [...]string{keys.SyncWave, keys.Blocking} {
		if v := e.annotations.Get(key); v.Kind() == object.Number || v.Kind() == object.Bool {
			corrections = append(corrections, object.Edit{Key: key, Text: fmt.Sprint(v.Any())})
		}
	}
	return corrections
}
