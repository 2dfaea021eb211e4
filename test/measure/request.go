package measure

import (
	"context"
	"fmt"
	"maps"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// An Object is a Kubernetes object, or a part of one.
type Object = map[string]any

const longAgo = "2025-01-01T00:00:00Z"

// Inline returns the request that renders template for an XR with that spec.
func Inline(template string, spec Object) (*fnv1.RunFunctionRequest, error) {
	return Request(
		Object{"apiVersion": "gotemplating.fn.crossplane.io/v1beta1", "kind": "GoTemplate", "source": "Inline", "inline": Object{"template": template}},
		Object{"apiVersion": "example.org/v1", "kind": "Platform", "metadata": Object{"name": "xr", "namespace": "team"}, "spec": spec},
	)
}

// Request returns the first request for an XR. It gives that a creation time, without which a step wouldn't protect anything.
func Request(input, xr Object) (*fnv1.RunFunctionRequest, error) {
	if err := unstructured.SetNestedField(xr, longAgo, "metadata", "creationTimestamp"); err != nil {
		return nil, fmt.Errorf("cannot build a request: %w", err)
	}
	both, err := structpb.NewStruct(Object{"input": input, "xr": xr})
	if err != nil {
		return nil, fmt.Errorf("cannot build a request: %w", err)
	}
	return &fnv1.RunFunctionRequest{
		Input:    both.GetFields()["input"].GetStructValue(),
		Observed: &fnv1.State{Composite: &fnv1.Resource{Resource: both.GetFields()["xr"].GetStructValue()}},
	}, nil
}

// WithWaves returns a copy of req whose input has waves: {}, unless it has waves already.
func WithWaves(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionRequest {
	req = proto.CloneOf(req)
	if input := req.GetInput().GetFields(); input["waves"] == nil {
		input["waves"] = structpb.NewStructValue(&structpb.Struct{})
	}
	return req
}

// A Caller is a function, in this process or another.
type Caller interface {
	Call(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error)
}

// Settle makes req observe all that the function composes as ready, until it
// composes nothing more. That is the state in which most calls find an XR.
func Settle(ctx context.Context, c Caller, req *fnv1.RunFunctionRequest) error {
	observed := map[string]*fnv1.Resource{}
	maps.Copy(observed, req.GetObserved().GetResources())
	req.Observed.Resources = observed
	for known := -1; known < len(observed); {
		known = len(observed)
		rsp, err := c.Call(ctx, req)
		if err != nil {
			return err
		}
		for name, desired := range rsp.GetDesired().GetResources() {
			if observed[name], err = ready(name, desired.GetResource().AsMap()); err != nil {
				return err
			}
		}
	}
	return nil
}

// ready returns the resource as a cluster shows it once a provider has made it.
func ready(name string, resource Object) (*fnv1.Resource, error) {
	status := Object{
		"atProvider": Object{"id": "id-" + name, "arn": "arn:aws:example:eu-north-1:123456789012:" + name},
		"conditions": []any{
			Object{"type": "Synced", "status": "True", "reason": "ReconcileSuccess", "lastTransitionTime": longAgo},
			Object{"type": "Ready", "status": "True", "reason": "Available", "lastTransitionTime": longAgo},
		},
	}
	managers := []any{
		Object{"manager": "apiextensions.crossplane.io/composed/0f1e2d3c", "operation": "Apply", "time": longAgo, "fieldsType": "FieldsV1", "fieldsV1": fieldSet(resource)},
		Object{"manager": "provider", "operation": "Update", "time": longAgo, "fieldsType": "FieldsV1", "fieldsV1": fieldSet(Object{"status": status}), "subresource": "status"},
	}
	metadata := Object{"name": "xr-" + name, "uid": "5b0c7e1a-9d42-4c8e-b7a3-2f6d1e0c9a84", "generation": 1, "creationTimestamp": longAgo, "managedFields": managers}
	if written, ok := resource["metadata"].(Object); ok {
		maps.Copy(metadata, written)
	}
	resource["metadata"], resource["status"] = metadata, status
	packed, err := Packed(resource)
	return &fnv1.Resource{Resource: packed}, err
}

func fieldSet(value any) Object {
	set := Object{}
	fields, _ := value.(Object)
	for key, field := range fields {
		set["f:"+key] = fieldSet(field)
	}
	return set
}

// Packed encodes an object once and for all, which leaves the cores to the function.
func Packed(object Object) (*structpb.Struct, error) {
	plain, err := structpb.NewStruct(object)
	if err != nil {
		return nil, fmt.Errorf("cannot build a part of a request: %w", err)
	}
	encoded, err := proto.Marshal(plain)
	if err != nil {
		return nil, fmt.Errorf("cannot encode a part of a request: %w", err)
	}
	packed := &structpb.Struct{}
	wire.Pack(packed, string(encoded))
	return packed, nil
}
