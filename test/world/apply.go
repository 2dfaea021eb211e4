package world

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

func clone(o Object) Object { return kube.Object(o).Clone() }

func (w *World) apply(desired map[string]*fnv1.Resource) string {
	var created, changed, deleted []string
	for name, r := range w.Live {
		if desired[name] == nil {
			if w.Troubles[name] == Lingering {
				w.lingering[name] = r.observed()
				Child(w.lingering[name], "metadata")["deletionTimestamp"] = w.stamp()
			}
			delete(w.Live, name)
			deleted, w.moved = append(deleted, name), true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(desired)) {
		next, r := desired[name].GetResource().AsMap(), w.Live[name]
		metadata := Child(next, "metadata")
		switch {
		case r != nil: // Crossplane keeps a live object's name.
			metadata["name"] = Child(r.Applied, "metadata")["name"]
		case metadata["name"] == nil:
			metadata["name"] = "demo-" + name
		}
		switch {
		case r == nil:
			w.creations++
			r = &Resource{Generation: 1, uid: "object-" + strconv.Itoa(w.creations), created: w.Now}
			w.Live[name], created = r, append(created, name)
		case !reflect.DeepEqual(content(r.Applied), content(next)):
			r.Generation++
			changed = append(changed, name)
		case next["kind"] == "Deployment" && !reflect.DeepEqual(r.Applied, next):
			r.Generation++
		}
		if r.Applied != nil && !reflect.DeepEqual(r.Applied, next) {
			w.Writes[name]++
		}
		w.moved = w.moved || !reflect.DeepEqual(r.Applied, next)
		r.Applied = next
	}
	var deeds []string
	for i, names := range [][]string{created, changed, deleted} {
		for _, name := range slices.Sorted(slices.Values(names)) {
			if !strings.HasPrefix(name, "sync-waves-") {
				deeds = append(deeds, "+~-"[i:i+1]+name)
			}
		}
	}
	return strings.Join(deeds, " ")
}

func content(o Object) Object {
	o = clone(o)
	maps.DeleteFunc(Child(o, "metadata", "annotations"), func(key string, _ any) bool { return strings.HasPrefix(key, keys.Prefix) })
	return o
}

var conditionStatuses = map[bool]string{true: "True", false: "False"}

// isReady judges the XR as Crossplane does after function-auto-ready.
func (w *World) isReady(desired *fnv1.State) bool {
	for name, r := range desired.GetResources() {
		showsReady := w.Live[name] != nil && (kube.Object{"status": w.Live[name].status}).Condition("Ready")["status"] == "True"
		isMarked := r.GetReady() != fnv1.Ready_READY_UNSPECIFIED
		if r.GetReady() == fnv1.Ready_READY_FALSE || !isMarked && !showsReady {
			return false
		}
	}
	return desired.GetComposite().GetReady() != fnv1.Ready_READY_FALSE
}

func (w *World) applyToXR(state *fnv1.State) {
	desired := state.GetComposite()
	status := Child(desired.GetResource().AsMap(), "status")
	conditions := []Object{
		{"type": "Synced", "status": "True", "observedGeneration": Child(w.XR, "metadata")["generation"]},
		{"type": "Ready", "status": conditionStatuses[w.isReady(state)]},
	}
	for _, rsp := range w.Responses {
		for _, c := range rsp.GetConditions() {
			holds := conditionStatuses[c.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE]
			conditions = append(conditions, Object{"type": c.GetType(), "status": holds, "reason": c.GetReason(), "message": c.GetMessage()})
		}
	}
	before, _ := w.XR["status"].(Object)
	// Crossplane never removes a condition.
	for _, old := range kube.Object(before).Maps("conditions") {
		if !slices.ContainsFunc(conditions, func(c Object) bool { return c["type"] == old["type"] }) {
			conditions = append(conditions, clone(old))
		}
	}
	status["conditions"] = w.dated(conditions, before)
	w.moved = w.moved || !reflect.DeepEqual(before, status)
	w.XR["status"], w.Details = status, desired.GetConnectionDetails()
}

// dated gives each condition the time since when it has been as it is.
func (w *World) dated(conditions []Object, before Object) (list []any) {
	for _, c := range conditions {
		c["lastTransitionTime"] = w.stamp()
		if old := (kube.Object{"status": before}).Condition(kube.Object(c).Str("type")); old["status"] == c["status"] && old["message"] == c["message"] {
			c["lastTransitionTime"] = old["lastTransitionTime"]
		}
		list = append(list, c)
	}
	return list
}

// provide plays a resource's controller.
func (w *World) provide(name string, r *Resource) {
	status, secrets := clone(w.Statuses[name]), w.Secrets[name]
	ready := Object{"type": "Ready", "status": "True", "reason": "Available", "observedGeneration": float64(r.Generation)}
	switch w.Troubles[name] {
	case Lagging:
		status, secrets = Object{}, nil
	case Unready:
		ready["status"], ready["reason"] = "False", "Unavailable"
	case Unseen:
		return
	default:
	}
	conditions := []Object{ready}
	if given := kube.Object(status).Maps("conditions"); status["conditions"] != nil {
		conditions = nil
		for _, c := range given {
			conditions = append(conditions, c)
		}
	}
	status["conditions"] = w.dated(conditions, r.status)
	if r.Applied["kind"] == "Deployment" {
		maps.Copy(status, Object{"observedGeneration": float64(r.Generation), "replicas": 1.0, "updatedReplicas": 1.0, "availableReplicas": 1.0})
	}
	if w.Troubles[name] == Bare || r.Applied["apiVersion"] == "v1" {
		status, secrets = nil, nil
	}
	w.moved = w.moved || !reflect.DeepEqual(r.status, status)
	r.status, r.secrets = status, secrets
}

func (r *Resource) observed() Object {
	o, owned := clone(r.Applied), clone(r.Applied)
	delete(owned, "apiVersion")
	delete(owned, "kind")
	delete(Child(owned, "metadata"), "name")
	maps.Copy(Child(o, "metadata"), Object{
		"uid": r.uid, "generation": r.Generation, "creationTimestamp": r.created.Format(time.RFC3339),
		"managedFields": []any{Object{"manager": "apiextensions.crossplane.io/composed/0a", "operation": "Apply", "fieldsV1": fieldSet(owned)}},
	})
	if r.status != nil {
		o["status"] = r.status
	}
	return o
}

func fieldSet(o Object) Object {
	set := Object{}
	for key, v := range o {
		inner, _ := v.(Object)
		set["f:"+key] = fieldSet(inner)
	}
	return set
}

// Observed returns the resource as Crossplane would pass it to a function.
func (r *Resource) Observed() Object { return r.observed() }
