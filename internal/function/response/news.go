package response

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
)

// isNews reports whether something happens in this reconcile. Each result is an
// event, and Crossplane's function specification forbids one on every call.
func isNews(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) bool {
	xr := object.Of(req.GetObserved().GetComposite().GetResource())
	status := xr.Get("status")
	if kube.HasNewSpec(xr) {
		return true
	}
	for _, c := range rsp.GetConditions() {
		shown := kube.Condition(status, c.GetType())
		if shown.Get("reason").Str() != c.GetReason() || shown.Get("message").Str() != c.GetMessage() ||
			kube.IsTrue(shown) != (c.GetStatus() == fnv1.Status_STATUS_CONDITION_TRUE) {
			return true
		}
	}
	for name, r := range rsp.GetDesired().GetResources() {
		observed, live := req.GetObserved().GetResources()[name]
		if !live || applied.WouldAddOrAlter(object.Of(observed.GetResource()), object.Of(r.GetResource())) {
			return true
		}
	}
	return false
}
