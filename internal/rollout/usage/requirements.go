package usage

import (
	"maps"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Requirements never depend on their answers, or they wouldn't settle.
const requirementPrefix = "sync-waves-required-"

func goneRequirement(name string) string { return hashed(requirementPrefix, "gone", name) }

func replacedRequirement(name string) string { return hashed(requirementPrefix, "replaced", name) }

func leftoverRequirement(name, kind string) string { return hashed(requirementPrefix, kind, name) }

// RecheckRequirement names a requirement that only makes Crossplane fetch those lookups, and call again.
func RecheckRequirement(lookups map[string]*fnv1.ResourceSelector) string {
	// Only text that isn't UTF-8 fails, and no response could hold that either.
	encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(&fnv1.Requirements{Resources: lookups})
	return hashed(requirementPrefix, "recheck", string(encoded))
}

// OurRequirement reports whether a requirement is the function's own, rather than a template's.
func OurRequirement(name string) bool { return isHashed(name, requirementPrefix) }

// TakeAnswers returns the request as the template should see it, and apart from
// that the answers to Compose's requirements. It leaves req as it is.
func TakeAnswers(req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionRequest, map[string]*fnv1.Resources) {
	var ours map[string]*fnv1.Resources
	for name, answer := range req.GetRequiredResources() {
		if OurRequirement(name) {
			if ours == nil {
				ours = map[string]*fnv1.Resources{}
			}
			ours[name] = answer
		}
	}
	if ours == nil {
		return req, nil
	}
	rest := &fnv1.RunFunctionRequest{}
	req.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		rest.ProtoReflect().Set(field, v)
		return true
	})
	rest.ProtoReflect().SetUnknown(req.ProtoReflect().GetUnknown())
	rest.RequiredResources = maps.Clone(req.GetRequiredResources())
	maps.DeleteFunc(rest.GetRequiredResources(), func(name string, _ *fnv1.Resources) bool { return OurRequirement(name) })
	return rest, ours
}

func (c *composer) require(name string, selector *fnv1.ResourceSelector) {
	if c.requirements == nil {
		c.requirements = map[string]*fnv1.ResourceSelector{}
	}
	c.requirements[name] = selector
}

// selectorOf selects one object, or with no name all of its kind.
func selectorOf(r ref) *fnv1.ResourceSelector {
	selector := &fnv1.ResourceSelector{ApiVersion: r.apiVersion, Kind: r.kind}
	if r.name != "" {
		selector.Match = &fnv1.ResourceSelector_MatchName{MatchName: r.name}
	}
	if r.namespace != "" {
		selector.Namespace = &r.namespace
	}
	return selector
}
