package schema

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A Schema is that of one kind in one version. An XR's and a claim's include
// Crossplane's own fields.
//
// A nil Schema is that of a kind with no definition: it changes nothing, finds
// nothing and knows no type.
type Schema struct {
	root *node
	// compiling guards the nodes below root.
	compiling sync.Mutex
	// separateStatus says that a write to the object itself ignores its status.
	separateStatus bool
	// hasTransitions says that some rule reads oldSelf.
	hasTransitions bool
}

// Default does to o, in place, what the API server does before it stores an
// object: it removes the nulls that aren't allowed, and fills in the defaults
// inside the maps that are there. Check first, since that needs the nulls.
func (s *Schema) Default(o kube.Object) {
	if s != nil {
		defaulting.PruneNonNullableNullsWithoutDefaults(map[string]any(o), s.root.shape)
		defaulting.Default(map[string]any(o), s.root.shape)
	}
}

// Prune removes from o, in place, the fields outside metadata that the schema lacks.
func (s *Schema) Prune(o kube.Object) {
	if s != nil {
		pruning.Prune(map[string]any(o), s.root.shape, true)
	}
}

// OpenAPI returns the schema as the API server publishes it.
func (s *Schema) OpenAPI() (published kube.Object, err error) {
	s.compiling.Lock()
	defer s.compiling.Unlock()
	var external apiextensionsv1.JSONSchemaProps
	if err := apiextensionsv1.Convert_apiextensions_JSONSchemaProps_To_v1_JSONSchemaProps(s.root.props, &external, nil); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(external)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(encoded, &published); err != nil {
		return nil, err
	}
	for field, kind := range map[string]Type{"apiVersion": String, "kind": String, "metadata": Map} {
		if published.Get("properties", field) == nil {
			published.Set(string(kind), "properties", field, "type")
		}
	}
	return published, nil
}

// IsPlaceholder reports whether the value at path stands for one that isn't
// known yet. It is asked of maps and lists too, and the path is valid only
// during the call. A check passes over such a value and all that is in it, and
// over the CEL rules that read it. The name of its field is still checked.
// A nil IsPlaceholder means that every value is real.
type IsPlaceholder func(path []string, value any) bool

// CheckApplied returns what the API server would refuse if o were created by
// server-side apply, as a composed resource is. So a null is a finding, unless
// the field is nullable or has a default. o may lack its name.
//
// Like the other checks it applies the defaults first, leaves o as it is, and
// gives the findings in an order that depends only on o. CEL rules are run only
// once no field is missing or of the wrong type.
func (s *Schema) CheckApplied(ctx context.Context, o kube.Object, isPlaceholder IsPlaceholder) []Finding {
	if s == nil {
		return nil
	}
	o = o.Clone()
	if s.separateStatus {
		delete(o, "status")
	}
	return s.check(ctx, o, isPlaceholder)
}

// CheckCreated is CheckApplied for an object that a user creates with kubectl,
// such as an XR or a claim. The API server drops a null in a map then.
func (s *Schema) CheckCreated(ctx context.Context, o kube.Object, isPlaceholder IsPlaceholder) []Finding {
	o = o.Clone()
	s.Default(o)
	return s.CheckApplied(ctx, o, isPlaceholder)
}

// CheckStatus returns what the API server would refuse if the status of o were
// written by server-side apply, as Crossplane writes what a pipeline gives an
// XR. Pass the whole object, as rules may read its spec. Paths start with
// "status", apart from that of a rule of the whole object.
func (s *Schema) CheckStatus(ctx context.Context, o kube.Object, isPlaceholder IsPlaceholder) []Finding {
	if s == nil {
		return nil
	}
	stored := o.Clone()
	delete(stored, "status")
	s.Prune(stored)
	s.Default(stored)
	written := maps.Clone(stored)
	if status, isSet := o["status"]; isSet {
		written["status"] = kube.Copy(status)
	}
	findings := s.check(ctx, written, isPlaceholder)
	if len(findings) == 0 {
		return nil
	}
	before := s.check(ctx, stored, isPlaceholder)
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return slices.ContainsFunc(before, func(old Finding) bool { return old.Error() == f.Error() })
	})
}
