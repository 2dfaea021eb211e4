package rollout

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A template reads the XR's status as the last reconcile left it. So what it makes
// of a field that this response changes is out of date already.

// readsStaleStatus reports whether a live resource with that provenance has any staleStatus.
func (o *origins) readsStaleStatus(p *value.Provenance) bool {
	return len(o.staleStatus(o.Gather(p), true)) > 0
}

// staleStatus returns the fields of the XR's status that some evidence reads, and that this response
// changes. Many templates ask whether there is a status at all, which needn't delay a creation.
func (o *origins) staleStatus(e *evidence.Evidence, isLive bool) []request.Address {
	readsStatus := func(r evidence.Read) bool {
		if r.Tested && r.Address == request.StatusRoot {
			return isLive
		}
		return request.StatusRoot.Holds(r.Address)
	}
	if !e.HasRead(readsStatus) {
		return nil
	}
	if o.changing == nil {
		o.changing = new(o.changingStatus())
	}
	return slices.DeleteFunc(slices.Clone(*o.changing), func(a request.Address) bool {
		return !e.HasRead(func(r evidence.Read) bool { return readsStatus(r) && r.Address.Overlaps(a) })
	})
}

// isStatusField reports whether an address is in the part of the XR's status that steps write.
func isStatusField(a request.Address) bool {
	return request.StatusRoot.Holds(a) && !request.XRConditions.Overlaps(a)
}

// vanishingStatus returns the fields of the XR's status that some evidence reads and that are there, but that a block no
// longer writes. It leaves out those that a memo has found, which are another step's.
func (q *inquiry) vanishingStatus(e *evidence.Evidence) (fields []request.Address) {
	for _, r := range e.Reads {
		a := r.Address
		if !isStatusField(a) || r.Written || q.finder.Find(a).Found == 0 || q.findings.HasFound(a) {
			continue
		}
		if slices.ContainsFunc(q.origins.under(request.StatusRoot), func(o evidence.Origin) bool { return o.Unwritten && o.Address.Holds(a) }) {
			fields = append(fields, a)
		}
	}
	return fields
}

func (o *origins) changingStatus() []request.Address {
	changes := map[request.Address]bool{}
	var walk func(at request.Address, observed object.View, next *structpb.Value)
	walk = func(at request.Address, observed object.View, next *structpb.Value) {
		if next.GetStructValue() == nil {
			isAbsent := observed.Kind() <= object.Null && object.OfValue(next).Kind() <= object.Null
			changes[at] = !isAbsent && !proto.Equal(observed.Value(), next)
		}
		for key, v := range next.GetStructValue().GetFields() {
			walk(at.Child(key), observed.Get(key), v)
		}
	}
	c := o.call
	observed := c.xr.Get("status")
	if earlier := object.Of(c.Request.GetDesired().GetComposite().GetResource()).Get("status"); earlier.Kind() == object.Map {
		walk(request.StatusRoot, observed, earlier.Value())
	}
	for _, d := range c.Set.Documents {
		if d.Role == document.XR && d.Entries.Exists() {
			walk(request.StatusRoot, observed, d.Entries.Value())
		}
	}
	delete(changes, request.XRConditions)
	maps.DeleteFunc(changes, func(a request.Address, changes bool) bool { return !changes || !o.willHoldStill(a) })
	return slices.Sorted(maps.Keys(changes))
}

// willHoldStill reports whether a field of the status will stop changing. Nothing may wait for one
// that changes on every call: from the clock, by chance, or because it is made from itself.
func (o *origins) willHoldStill(a request.Address) bool {
	readsSource := false
	seen := map[evidence.Origin]bool{}
	for pending := []request.Address{a}; len(pending) > 0; pending = pending[1:] {
		for _, origin := range o.under(request.StatusRoot) {
			if origin.Open || !origin.Address.Overlaps(pending[0]) || seen[origin] {
				continue
			}
			seen[origin] = true
			if origin.Volatile {
				return false
			}
			for _, r := range origin.Evidence.Reads {
				copiesOuterMap := r.Address.Holds(a) && !r.Tested
				if r.Address == a || copiesOuterMap {
					return false
				}
				readsSource = true
				if request.StatusRoot.Holds(r.Address) && r.Address != request.StatusRoot {
					pending = append(pending, r.Address)
				}
			}
		}
	}
	// Another function's field, or one from the XR's own metadata, may be a clock too.
	return readsSource || o.call.finder.Find(a).Found == 0 || kube.HasNewSpec(o.call.xr)
}
