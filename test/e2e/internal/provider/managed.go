package provider

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

const (
	// LateField is the field of spec.forProvider that the provider late-initialises.
	LateField = "chosenByProvider"
	// ExternalName is the annotation in which the provider records its own name for a resource.
	ExternalName = "crossplane.io/external-name"

	pausedAnnotation = "crossplane.io/paused"
	finalizer        = "finalizer.managedresource.crossplane.io"
)

// ID returns the status.atProvider.id that a resource gets. A recreated resource gets another.
func ID(o *kube.Object) string { return "id-" + string(o.GetUID()) }

func (p *Provider) reconcileManaged(ctx context.Context, o *kube.Object, orders orders) error {
	if o.GetAnnotations()[pausedAnnotation] == "true" {
		return p.writeStatus(ctx, o, withConditions(o, current(o, "Synced", "False", "ReconcilePaused")))
	}
	if o.GetDeletionTimestamp() != nil {
		return p.finalize(ctx, o)
	}
	adopted := o.DeepCopy()
	if err := adopt(adopted); err != nil {
		return err
	}
	if !reflect.DeepEqual(o, adopted) {
		// The write wakes us again.
		_, err := p.client.Update(ctx, adopted)
		return err
	}
	if orders.state == Ready {
		if err := p.publish(ctx, o, orders.values.ConnectionDetails); err != nil {
			return err
		}
	}
	return p.writeStatus(ctx, o, managedStatus(o, orders))
}

func (p *Provider) publish(ctx context.Context, o *kube.Object, details map[string]string) error {
	name := kube.Text(o, "spec.writeConnectionSecretToRef.name")
	if name == "" {
		return nil
	}
	data := map[string]any{}
	for key, value := range details {
		data[key] = base64.StdEncoding.EncodeToString([]byte(value))
	}
	secret := kube.Ref("v1", "Secret", cmp.Or(kube.Text(o, "spec.writeConnectionSecretToRef.namespace"), o.GetNamespace()), name)
	secret.Object["type"], secret.Object["data"] = "connection.crossplane.io/v1alpha1", data
	_, err := p.client.Apply(ctx, secret)
	return err
}

// adopt sets what a real provider sets on a resource, outside its status.
func adopt(o *kube.Object) error {
	if !slices.Contains(o.GetFinalizers(), finalizer) {
		o.SetFinalizers(append(o.GetFinalizers(), finalizer))
	}
	if o.GetAnnotations()[ExternalName] == "" {
		if err := unstructured.SetNestedField(o.Object, o.GetName(), "metadata", "annotations", ExternalName); err != nil {
			return err
		}
	}
	if kube.Field(o, "spec.forProvider") == nil {
		return nil
	}
	return unstructured.SetNestedField(o.Object, "standard", "spec", "forProvider", LateField)
}

func managedStatus(o *kube.Object, orders orders) map[string]any {
	synced := current(o, "Synced", "True", "ReconcileSuccess")
	switch orders.state {
	case Blank:
		return map[string]any{}
	case Ready:
		conditions := withConditions(o, current(o, "Ready", "True", "Available"), synced)["conditions"]
		status := map[string]any{"atProvider": map[string]any{"id": ID(o)}}
		maps.Copy(status, orders.values.Status)
		status["conditions"] = conditions
		return status
	case Refused:
		// Upjet gives this condition no generation, and doesn't take it back when the change is undone.
		return withConditions(o, current(o, "Ready", "True", "Available"), synced, condition(o, "LastAsyncOperation", "False", "ApplyFailure"))
	default:
		return withConditions(o, current(o, "Ready", "False", "Creating"), synced)
	}
}

// withConditions returns the object's status with those conditions set. As on a
// real provider, no other condition is ever removed.
func withConditions(o *kube.Object, conditions ...map[string]any) map[string]any {
	status := map[string]any{}
	before, _ := kube.Field(o, "status").(map[string]any)
	maps.Copy(status, before)
	all, _ := status["conditions"].([]any)
	all = slices.Clone(all)
	for _, c := range conditions {
		i := slices.IndexFunc(kube.Items(o, "status.conditions"), func(old *kube.Object) bool { return kube.Text(old, "type") == c["type"] })
		if i < 0 {
			all = append(all, c)
		} else {
			all[i] = c
		}
	}
	status["conditions"] = all
	return status
}

// current is a condition that says which generation it describes.
func current(o *kube.Object, conditionType, status, reason string) map[string]any {
	c := condition(o, conditionType, status, reason)
	c["observedGeneration"] = o.GetGeneration()
	return c
}

// condition keeps the time of the object's last transition unless this is one.
func condition(o *kube.Object, conditionType, status, reason string) map[string]any {
	since := now()
	if old := kube.ConditionOf(o, conditionType); old.Status == status {
		since = old.LastTransitionTime
	}
	return map[string]any{"type": conditionType, "status": status, "reason": reason, "lastTransitionTime": since}
}

func now() string { return time.Now().UTC().Format(time.RFC3339) }

// writeStatus writes nothing if the status is nil or unchanged.
func (p *Provider) writeStatus(ctx context.Context, o *kube.Object, status map[string]any) error {
	if status == nil || reflect.DeepEqual(kube.Field(o, "status"), status) {
		return nil
	}
	o.Object["status"] = status
	_, err := p.client.Update(ctx, o, "status")
	return err
}
