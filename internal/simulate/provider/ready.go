package provider

import (
	"slices"
	"strconv"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// MakeReady plays obj's controller: it gives obj the status that makes it ready
// in its kind's own way, as of now. The rest of the status stays, and a second
// call changes nothing. A kind that is ready once it exists gets no status.
func MakeReady(obj kube.Object, now time.Time) {
	draft{obj: obj, now: now.UTC().Format(time.RFC3339)}.makeReady()
}

func (d draft) makeReady() {
	switch controller := controllers[kindOf(d.obj)]; {
	case controller != nil:
		controller(d)
	case isReadyWithoutStatus(d.obj):
		return
	default:
		d.setCondition("Ready", "Available")
		readyWrapped(d)
	}
	if d.get("status", "observedGeneration") != nil {
		d.observe()
	}
}

func isReadyWithoutStatus(obj kube.Object) bool {
	bare, err := kube.Object{"apiVersion": obj.APIVersion(), "kind": obj.Kind(), "spec": obj["spec"]}.Struct()
	if err != nil {
		return false
	}
	ready, _ := function.Judge(bare, kube.Readiness{})
	return ready
}

// A draft is an object whose status is being written.
type draft struct {
	obj kube.Object
	now string
}

func inPhase(phase string) func(draft) {
	return func(d draft) { d.set("phase", phase) }
}

func withFlag(field string) func(draft) {
	return func(d draft) { d.set(field, true) }
}

func withConditions(conditionTypes ...string) func(draft) {
	return func(d draft) {
		for _, conditionType := range conditionTypes {
			d.setCondition(conditionType, conditionType)
		}
	}
}

func (d draft) get(path ...string) any { return d.obj.Get(path...) }

// number is 1 where the field is missing, as Kubernetes defaults these counts.
func (d draft) number(path ...string) int64 {
	switch n := d.get(path...).(type) {
	case int64:
		return n
	case int:
		return int64(n)
	case float64:
		return int64(n)
	}
	return 1
}

func (d draft) generation() int64 { return d.number("metadata", "generation") }

func (d draft) status() map[string]any {
	status, _ := d.obj["status"].(map[string]any)
	if status == nil {
		status = map[string]any{}
		d.obj["status"] = status
	}
	return status
}

func (d draft) set(field string, v any) { d.status()[field] = v }

// observe keeps the field's type, since Argo Rollouts has text there.
func (d draft) observe() {
	if _, isText := d.get("status", "observedGeneration").(string); isText {
		d.set("observedGeneration", strconv.FormatInt(d.generation(), 10))
		return
	}
	d.set("observedGeneration", d.generation())
}

// setCondition makes a condition true. One that already is keeps its time.
func (d draft) setCondition(conditionType, reason string) {
	conditions, _ := d.get("status", "conditions").([]any)
	next := map[string]any{"type": conditionType, "status": "True", "reason": reason, "lastTransitionTime": d.now}
	for i, item := range conditions {
		old, _ := item.(map[string]any)
		if old["type"] != conditionType {
			continue
		}
		if old["status"] == "True" {
			next = old
		}
		if old["observedGeneration"] != nil {
			next["observedGeneration"] = d.generation()
		}
		conditions[i] = next
		return
	}
	d.set("conditions", append(conditions, next))
}

func (d draft) dropConditions(conditionTypes ...string) {
	conditions, _ := d.get("status", "conditions").([]any)
	d.set("conditions", slices.DeleteFunc(conditions, func(item any) bool {
		condition, _ := item.(map[string]any)
		conditionType, _ := condition["type"].(string)
		return slices.Contains(conditionTypes, conditionType)
	}))
}
