// Package fetch finds in a cluster what Crossplane would find for an XR: its
// resources, their connection Secrets, and the objects that its steps look up.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// CrossplaneAPI is the apiVersion of Compositions and their revisions.
const CrossplaneAPI = "apiextensions.crossplane.io/v1"

var (
	composedObjects   = kubeapi.Selector{Labels: kube.CompositeLabel}
	connectionSecrets = kubeapi.Selector{Fields: "type=connection.crossplane.io/v1alpha1"}
)

// Machinery returns the fields of an XR's spec that are Crossplane's own. A legacy XR has them among the user's.
func Machinery(xr kube.Object) kube.Object {
	if own := xr.Map("spec", "crossplane"); own != nil {
		return own
	}
	return xr.Map("spec")
}

// Resources returns the live objects that an XR has composed, and an error for each kind that can't be read.
func Resources(ctx context.Context, s *kubeapi.Snapshot, xr kube.Object) (resources []kube.Object, unread []error) {
	type place struct{ apiVersion, kind, namespace string }
	var places []place
	names := map[place]map[string]bool{}
	for _, ref := range Machinery(xr).Maps("resourceRefs") {
		p := place{ref.APIVersion(), ref.Kind(), cmp.Or(xr.Namespace(), ref.Str("namespace"))}
		if names[p] == nil {
			places, names[p] = append(places, p), map[string]bool{}
		}
		names[p][ref.Str("name")] = true
	}

	// All that an XR composes, at any depth, has the label of the XR at the top.
	label := map[string]string{kube.CompositeLabel: cmp.Or(xr.Str("metadata", "labels", kube.CompositeLabel), xr.Name())}
	found, errs := make([][]kube.Object, len(places)), make([]error, len(places))
	var reading sync.WaitGroup
	for i, p := range places {
		reading.Go(func() {
			found[i], errs[i] = s.Find(ctx, kubeapi.Query{APIVersion: p.apiVersion, Kind: p.kind, Namespace: p.namespace, Labels: label, Among: composedObjects})
			found[i] = slices.DeleteFunc(found[i], func(o kube.Object) bool { return !names[p][o.Name()] || hasOtherController(o, xr) })
		})
	}
	reading.Wait()
	// No object has a kind that isn't served.
	return slices.Concat(found...), slices.DeleteFunc(errs, func(err error) bool { return err == nil || errors.Is(err, kubeapi.ErrNotServed) })
}

func hasOtherController(o, xr kube.Object) bool {
	return slices.ContainsFunc(o.Maps("metadata", "ownerReferences"), func(owner kube.Object) bool {
		return owner["controller"] == true && owner.Str("uid") != xr.Str("metadata", "uid")
	})
}

// IsXR reports whether a live object is one.
func IsXR(ctx context.Context, c *kubeapi.Client, o kube.Object) bool {
	kind, err := c.KindOf(ctx, o.APIVersion(), o.Kind())
	return err == nil && kind.IsXR
}

// ConnectionSecret returns the Secret with an object's connection details, or nil.
func ConnectionSecret(ctx context.Context, s *kubeapi.Snapshot, o kube.Object) (kube.Object, error) {
	id, asked := project.ConnectionSecretOf(o)
	if !asked {
		return nil, nil
	}
	return s.One(ctx, kubeapi.Query{APIVersion: "v1", Kind: "Secret", Namespace: id.Namespace, Name: id.Name, Among: connectionSecrets})
}

// Credentials returns the Secrets that a Composition's steps name, as far as they exist and can be read.
func Credentials(ctx context.Context, s *kubeapi.Snapshot, composition kube.Object) (secrets []project.Document, unread []error) {
	for _, step := range composition.Maps("spec", "pipeline") {
		for _, credential := range step.Maps("credentials") {
			ref := credential.Map("secretRef")
			if ref.Str("name") == "" {
				continue
			}
			secret, err := s.One(ctx, kubeapi.Query{APIVersion: "v1", Kind: "Secret", Namespace: ref.Str("namespace"), Name: ref.Str("name")})
			if err != nil {
				unread = append(unread, err)
			} else if secret != nil {
				secrets = append(secrets, project.Document{Object: secret})
			}
		}
	}
	return secrets, unread
}

// Selected returns the objects that a step's requirement finds.
func Selected(ctx context.Context, s *kubeapi.Snapshot, selector *fnv1.ResourceSelector) ([]kube.Object, error) {
	if selector.GetMatchName() == "" && selector.GetMatchLabels() == nil {
		return nil, nil
	}
	found, err := s.Find(ctx, kubeapi.Query{
		APIVersion: selector.GetApiVersion(), Kind: selector.GetKind(), Namespace: selector.GetNamespace(),
		Name: selector.GetMatchName(), Labels: selector.GetMatchLabels().GetLabels(),
	})
	if errors.Is(err, kubeapi.ErrNotServed) {
		return nil, nil
	}
	return found, err
}

// Referenced returns the object that a reference with an apiVersion, a kind and a name leads to, or nil.
func Referenced(ctx context.Context, s *kubeapi.Snapshot, ref kube.Object) (kube.Object, error) {
	if ref.Str("name") == "" {
		return nil, nil
	}
	return s.One(ctx, kubeapi.Query{APIVersion: ref.APIVersion(), Kind: ref.Kind(), Namespace: ref.Str("namespace"), Name: ref.Str("name")})
}
