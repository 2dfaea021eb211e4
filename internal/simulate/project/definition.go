package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// A Scope is where an XRD's objects live, and which Crossplane's rules they follow.
type Scope string

// The scopes of an XRD.
const (
	Namespaced    Scope = "Namespaced"
	Cluster       Scope = "Cluster"
	LegacyCluster Scope = "LegacyCluster"
)

// A Definition is an XRD.
type Definition struct {
	Document
	// CompositeKind is that of the XRs that it defines. claimKind is empty if they have no claims.
	CompositeKind, claimKind string
	group                    string
}

func newDefinition(d Document) *Definition {
	spec := d.Map("spec")
	return &Definition{Document: d, CompositeKind: spec.Str("names", "kind"), claimKind: spec.Str("claimNames", "kind"), group: spec.Str("group")}
}

// IsClaim reports whether o is a claim of this XRD's.
func (d *Definition) IsClaim(o kube.Object) bool {
	return o.Kind() != "" && d.claimKind == o.Kind()
}

// specSchema returns the schema of an XR's spec, or nil.
func (d *Definition) specSchema(xr kube.Object) kube.Object {
	for _, version := range d.Maps("spec", "versions") {
		if xr.Group()+"/"+version.Str("name") == xr.APIVersion() {
			return version.Map("schema", "openAPIV3Schema", "properties", "spec")
		}
	}
	return nil
}

// Refusals says why the API server would refuse the XRD's scope.
func (d *Definition) Refusals() []finding.Finding {
	allowed := []string{string(Namespaced), string(Cluster)}
	if d.APIVersion() == crossplaneGroup+"/v1" {
		allowed = append(allowed, string(LegacyCluster))
	}
	var fault string
	switch scope := d.Scope(); {
	case !slices.Contains(allowed, string(scope)):
		fault = fmt.Sprintf("its scope must be one of %s, not %q", strings.Join(allowed, ", "), scope)
	case scope != LegacyCluster && d.Get("spec", "claimNames") != nil:
		fault = fmt.Sprintf("its scope is %s, and only %s has claims", scope, LegacyCluster)
	default:
		return nil
	}
	return []finding.Finding{finding.Refused.At(d.PlaceOf("spec", "scope"), "the API server would refuse the XRD: %s.", fault)}
}

// Scope returns the XRD's scope, whose default depends on its own version.
func (d *Definition) Scope() Scope {
	switch scope := d.Str("spec", "scope"); {
	case scope != "":
		return Scope(scope)
	case d.APIVersion() == crossplaneGroup+"/v1":
		return LegacyCluster
	default:
		return Namespaced
	}
}
