package advice

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// clusterKinds are Kubernetes' common kinds that have no namespace.
var clusterKinds = map[string][]string{
	"":                            {"Namespace", "PersistentVolume"},
	"rbac.authorization.k8s.io":   {"ClusterRole", "ClusterRoleBinding"},
	"storage.k8s.io":              {"StorageClass"},
	"apiextensions.k8s.io":        {"CustomResourceDefinition"},
	"apiextensions.crossplane.io": {"EnvironmentConfig"},
}

// checkScope warns of what a namespaced XR can't compose as it is written.
func (a *Adviser) checkScope(r Reconcile, resource *provider.Controlled) {
	if r.XR.Definition == nil || r.XR.Scope() != project.Namespaced {
		return
	}
	group := resource.Group()
	// Providers put ".m." in the groups of their namespaced kinds.
	isLegacyManaged := strings.HasSuffix(group, ".upbound.io") && !strings.Contains(group, ".m.") && resource.IsManaged()
	clusterScoped := isLegacyManaged || slices.Contains(clusterKinds[group], resource.Kind())
	written := object.Of(r.Run.Desired.GetResources()[r.name(resource)].GetResource()).Get("metadata", "namespace").Str()
	switch {
	case clusterScoped && written == "":
		a.Add(finding.Refused.At(r.placeOf(resource), "%s is of the kind %s of %s, which is cluster-scoped. Crossplane refuses that of a namespaced XR.", resource.Path, resource.Kind(), resource.APIVersion()).OnceForLine("scope"))
	case written != "" && written != r.XR.Namespace():
		a.Add(finding.OtherNamespace.At(r.placeOf(resource), "%s asks for the namespace %s. Crossplane puts it in its XR's, %s.", resource.Path, written, r.XR.Namespace()).OnceForLine(""))
	}
}
