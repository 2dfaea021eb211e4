package cluster

import "github.com/syncwaves/function-sync-waves/internal/kube"

// LastApplied returns what Crossplane last applied, or all but the status if that isn't known.
func (r *LiveObject) LastApplied() kube.Object {
	if r.applied != nil {
		return r.applied
	}
	o := r.Manifest()
	delete(o, "status")
	return o
}

// EditsSince returns how what was applied differs from what an object that it replaces had.
func (r *LiveObject) EditsSince(old kube.Object) []Edit {
	return differences(map[string]any(old), map[string]any(r.applied), nil)
}
