package fetch

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
)

// mostListings is how many kinds are listed at a time.
const mostListings = 8

// A Fleet is a choice of XRs.
type Fleet struct {
	// Kinds are of XRs, or of claims.
	Kinds []kubeapi.Kind
	// Namespace is "" for all. An XR is in its claim's, and one with neither is in every fleet.
	Namespace string
	// Labels is a label selector.
	Labels string
}

// List returns the fleet's objects, and an error for each kind that can't be read.
func (f Fleet) List(ctx context.Context, c *kubeapi.Client) (objects []kube.Object, unread []error) {
	found, errs := make([][]kube.Object, len(f.Kinds)), make([]error, len(f.Kinds))
	var listing errgroup.Group
	listing.SetLimit(mostListings)
	for i, kind := range f.Kinds {
		listing.Go(func() error {
			found[i], errs[i] = c.List(ctx, kind, f.Namespace, kubeapi.Selector{Labels: f.Labels})
			return nil
		})
	}
	_ = listing.Wait() // Each error is in errs.
	return slices.DeleteFunc(slices.Concat(found...), f.isElsewhere), slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

func (f Fleet) isElsewhere(xr kube.Object) bool {
	claimedIn := xr.Str("metadata", "labels", kube.ClaimNamespaceLabel)
	return f.Namespace != "" && xr.Namespace() == "" && claimedIn != "" && claimedIn != f.Namespace
}
