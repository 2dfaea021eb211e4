package schema

import (
	"cmp"
	"encoding/json"
	"fmt"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

const (
	crossplaneGroup = "apiextensions.crossplane.io"
	xrdKind         = "CompositeResourceDefinition"
)

// definitionGroups has the group of each kind that defines other kinds.
var definitionGroups = map[string]string{
	"CustomResourceDefinition":  "apiextensions.k8s.io",
	"ManagedResourceDefinition": crossplaneGroup,
	xrdKind:                     crossplaneGroup,
}

// IsDefinition reports whether o is a CRD, an XRD or a ManagedResourceDefinition.
func IsDefinition(o kube.Object) bool {
	group, known := definitionGroups[o.Kind()]
	return known && o.Group() == group
}

type definition struct {
	kube.Object
	place message.Place
}

func (d definition) defines(group, kind string) bool {
	return IsDefinition(d.Object) && kind != "" && d.Str("spec", "group") == group &&
		(d.Str("spec", "names", "kind") == kind || d.Str("spec", "claimNames", "kind") == kind)
}

// compile returns the schema of one of the definition's versions. It is nil if the version has none.
func (d definition) compile(version kube.Object, kind string) (*Schema, error) {
	authored := version.Map("schema", "openAPIV3Schema")
	if len(authored) == 0 {
		return nil, nil
	}
	s := &Schema{separateStatus: d.Kind() == xrdKind || version.Get("subresources", "status") != nil}
	var err error
	if s.root, err = d.rootOf(authored, kind); err == nil {
		s.hasTransitions, err = surveyRules(s.root.shape)
	}
	if err != nil {
		return nil, message.Problem{
			Place: d.place, Subject: d.Kind() + " " + d.Name(),
			Cause: fmt.Errorf("the schema of version %s is invalid: %w", version.Str("name"), err),
		}
	}
	return s, nil
}

// surveyRules reports whether some rule reads oldSelf. It fails if one is too large to compile.
func surveyRules(root *structural.Structural) (hasTransitions bool, err error) {
	visitor := structural.Visitor{Structural: func(s *structural.Structural) (changed bool) {
		for _, declared := range s.XValidations {
			hasTransitions = hasTransitions || isTransition(declared.Rule)
			err = cmp.Or(err, checkRuleSize(declared.Rule))
		}
		return false
	}}
	visitor.Visit(root)
	return hasTransitions, err
}

func (d definition) rootOf(authored kube.Object, kind string) (*node, error) {
	encoded, err := json.Marshal(authored)
	if err != nil {
		return nil, err
	}
	served := &apiextensionsv1.JSONSchemaProps{}
	if d.Kind() == xrdKind {
		served, err = d.asCrossplaneServes(encoded, kind)
	} else {
		err = json.Unmarshal(encoded, served)
	}
	if err != nil {
		return nil, err
	}
	root, err := nodeOf(served)
	if err != nil {
		return nil, err
	}
	root.isResource = true
	root.children["metadata"], err = newMetadata(served.Properties["metadata"])
	return root, err
}

// nodeOf converts an OpenAPI schema into the two forms that the API server's code takes.
func nodeOf(external *apiextensionsv1.JSONSchemaProps) (*node, error) {
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(external, &props, nil); err != nil {
		return nil, err
	}
	shape, err := structural.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	return newNode(&props, shape), nil
}
