// Package response turns a step's documents and its plan into the response. It
// changes neither them nor the request.
package response

import (
	"maps"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/rollout"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
	"github.com/syncwaves/function-sync-waves/internal/step"
)

// Respond returns the response of a step that succeeded, in which any map may be
// packed.
func Respond(req *fnv1.RunFunctionRequest, step step.Config, set *document.Set, decided *rollout.Result) *fnv1.RunFunctionResponse {
	rsp := &fnv1.RunFunctionResponse{
		Meta:         meta(req, decided.TTL),
		Desired:      &fnv1.State{Composite: composite(req, set, decided), Resources: resources(req, decided)},
		Context:      pipelineContext(req, set, decided),
		Requirements: requirements(set, decided),
		Conditions:   conditions(set, decided),
	}
	if results := warnings(step, set, decided); len(results) > 0 && isNews(req, rsp) {
		rsp.Results = results
	}
	return rsp
}

// Fatal returns the response of a step that failed, which passes on what it
// was given. The set is nil if the step failed before it had one.
func Fatal(req *fnv1.RunFunctionRequest, ttl time.Duration, set *document.Set, err error) *fnv1.RunFunctionResponse {
	return &fnv1.RunFunctionResponse{
		Meta:    meta(req, ttl),
		Desired: req.GetDesired(),
		Context: req.GetContext(),
		Results: []*fnv1.Result{result(fnv1.Severity_SEVERITY_FATAL, set, err.Error())},
	}
}

func meta(req *fnv1.RunFunctionRequest, ttl time.Duration) *fnv1.ResponseMeta {
	return &fnv1.ResponseMeta{Tag: req.GetMeta().GetTag(), Ttl: durationpb.New(ttl)}
}

// Unpack decodes all that Respond has left packed, for a caller that reads the response.
func Unpack(rsp *fnv1.RunFunctionResponse) {
	for _, r := range rsp.GetDesired().GetResources() {
		r.Resource = object.Unpack(r.GetResource())
	}
	xr := rsp.GetDesired().GetComposite()
	xr.Resource, rsp.Context = object.Of(xr.GetResource()).Struct(), object.Of(rsp.GetContext()).Struct()
}

func resources(req *fnv1.RunFunctionRequest, decided *rollout.Result) map[string]*fnv1.Resource {
	earlier := req.GetDesired().GetResources()
	out := make(map[string]*fnv1.Resource, len(earlier)+len(decided.Resources))
	put := func(name string, obj *structpb.Struct, ready fnv1.Ready) {
		out[name] = &fnv1.Resource{Resource: obj, Ready: ready}
	}
	// Crossplane ignores a desired resource's connection details, and
	// function-go-templating drops them.
	for name, r := range earlier {
		put(name, orEmpty(r.GetResource()), r.GetReady())
	}
	for _, r := range decided.Resources {
		if r.Object == nil {
			delete(out, r.Name)
		} else {
			put(r.Name, r.Object, r.Ready)
		}
	}
	return out
}

func orEmpty(s *structpb.Struct) *structpb.Struct {
	if s == nil {
		return &structpb.Struct{}
	}
	return s
}

func requirements(set *document.Set, decided *rollout.Result) *fnv1.Requirements {
	all := set.Requirements
	if len(decided.Requirements) > 0 {
		all = maps.Clone(decided.Requirements)
		maps.Copy(all, set.Requirements)
	}
	if len(all) == 0 {
		return nil
	}
	// Crossplane 1 reads only this field, and knows no namespaces.
	beforeV2 := map[string]*fnv1.ResourceSelector{}
	for name, selector := range all {
		if selector.Namespace == nil && !usage.OurRequirement(name) {
			beforeV2[name] = selector
		}
	}
	return &fnv1.Requirements{Resources: all, ExtraResources: beforeV2} //nolint:staticcheck // For Crossplane 1.
}

func conditions(set *document.Set, decided *rollout.Result) []*fnv1.Condition {
	var out []*fnv1.Condition
	for _, doc := range set.Documents {
		out = append(out, doc.Conditions...)
	}
	if decided.Condition == nil {
		return out
	}
	c := decided.Condition
	ours := &fnv1.Condition{Type: c.GetType(), Status: c.GetStatus(), Reason: c.GetReason(), Target: c.Target}
	if c.Message != nil {
		ours.Message = new(publishable(set, c.GetMessage()))
	}
	return append(out, ours)
}
