package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/live/fetch"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
)

func observe(ctx context.Context, s *kubeapi.Snapshot, xr kube.Object) *Result {
	r := &Result{Live: map[string]kube.Object{}, Observed: &fnv1.State{Resources: map[string]*fnv1.Resource{}}}
	resources, unread := fetch.Resources(ctx, s, xr)
	for _, o := range resources {
		encoded, err := o.Struct()
		if err != nil {
			unread = append(unread, err)
			continue
		}
		if name := o.Annotation(kube.ResourceNameAnnotation); name != "" {
			// Each reader would otherwise encode it anew.
			r.Live[name], r.Observed.Resources[name] = o, &fnv1.Resource{Resource: object.Of(encoded).Packed()}
			r.learnSecret(o)
		}
	}
	r.cannotRead(unread...)
	r.AllRead = len(unread) == 0
	return r
}

// observeXR takes the XR in the version that its Composition is written for, as Crossplane does.
func (r *Result) observeXR(ctx context.Context, s *kubeapi.Snapshot, xr kube.Object, rev *revision) (err error) {
	if wanted := rev.Str("spec", "compositeTypeRef", "apiVersion"); wanted != xr.APIVersion() {
		if xr, err = s.One(ctx, kubeapi.Query{APIVersion: wanted, Kind: xr.Kind(), Namespace: xr.Namespace(), Name: xr.Name()}); err != nil {
			return err
		}
		if xr == nil {
			return fmt.Errorf("the XR isn't there in the version %s", wanted)
		}
	}
	encoded, err := xr.Struct()
	r.Observed.Composite = &fnv1.Resource{Resource: encoded}
	return err
}

func (r *Result) observeDetails(ctx context.Context, s *kubeapi.Snapshot, xr kube.Object) {
	detailsOf := func(o kube.Object) map[string][]byte {
		secret, err := fetch.ConnectionSecret(ctx, s, o)
		if err != nil {
			r.cannotRead(err)
		}
		return r.learnSecret(secret)
	}
	r.Observed.Composite.ConnectionDetails = detailsOf(xr)
	for _, name := range slices.Sorted(maps.Keys(r.Live)) {
		r.Observed.Resources[name].ConnectionDetails = detailsOf(r.Live[name])
	}
}

// learnSecret returns an object's data if it is a Secret, and notes that it mustn't be shown.
func (r *Result) learnSecret(o kube.Object) map[string][]byte {
	if !o.IsSecret() {
		return nil
	}
	data, _ := o.SecretData() // The API server stores only base64.
	r.Secrets = append(r.Secrets, data)
	return data
}

func (r *Result) hasMemos() bool {
	for _, o := range r.Live {
		if o.Annotation(keys.Memo) != "" {
			return true
		}
	}
	return false
}
