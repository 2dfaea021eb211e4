package schema

import (
	"cmp"

	"github.com/crossplane/crossplane-runtime/v2/pkg/xcrd"
	xpv1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1"
	xpcore "github.com/crossplane/crossplane/apis/v2/core/v2"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// asCrossplaneServes returns the schema of the CRD that Crossplane makes of an XRD's, for its XRs or its claims.
func (d definition) asCrossplaneServes(authored []byte, kind string) (*apiextensionsv1.JSONSchemaProps, error) {
	scope := xpv1.CompositeResourceScopeNamespaced
	if d.APIVersion() == crossplaneGroup+"/v1" {
		scope = xpv1.CompositeResourceScopeLegacyCluster
	}
	xrd := &xpv1.CompositeResourceDefinition{Spec: xpv1.CompositeResourceDefinitionSpec{
		// The names only have to differ.
		ClaimNames:                     &apiextensionsv1.CustomResourceDefinitionNames{Kind: "Claim", Plural: "claims"},
		Scope:                          new(cmp.Or(xpv1.CompositeResourceScope(d.Str("spec", "scope")), scope)),
		DefaultCompositionUpdatePolicy: new(cmp.Or(xpcore.UpdatePolicy(d.Str("spec", "defaultCompositionUpdatePolicy")), xpcore.UpdateAutomatic)),
		DefaultCompositeDeletePolicy:   new(cmp.Or(xpcore.CompositeDeletePolicy(d.Str("spec", "defaultCompositeDeletePolicy")), xpcore.CompositeDeleteBackground)),
		Versions: []xpv1.CompositeResourceDefinitionVersion{
			{Schema: &xpv1.CompositeResourceValidation{OpenAPIV3Schema: runtime.RawExtension{Raw: authored}}},
		},
	}}
	derive := xcrd.ForCompositeResource
	if kind != d.Str("spec", "names", "kind") {
		derive = xcrd.ForCompositeResourceClaim
	}
	crd, err := derive(xrd)
	if err != nil {
		return nil, err
	}
	return crd.Spec.Versions[0].Schema.OpenAPIV3Schema, nil
}
