package standin_test

import (
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/standin"
)

func TestAutoReadyAcceptsSimulatedControllers(t *testing.T) {
	autoReady := must(standin.For(standin.Step{Function: standin.AutoReady}))
	isMarked := func(live kube.Object) bool {
		rsp := must(autoReady.RunFunction(t.Context(), &fnv1.RunFunctionRequest{
			Observed: &fnv1.State{Resources: map[string]*fnv1.Resource{"a": {Resource: must(live.Struct())}}},
			Desired:  &fnv1.State{Resources: map[string]*fnv1.Resource{"a": {}}},
		}))
		return rsp.GetDesired().GetResources()["a"].GetReady() == fnv1.Ready_READY_TRUE
	}
	for apiVersion, kinds := range map[string]string{
		"v1": "Pod Service PersistentVolumeClaim", "apps/v1": "Deployment StatefulSet DaemonSet ReplicaSet",
		"batch/v1": "Job", "networking.k8s.io/v1": "Ingress", "example.org/v1": "Bucket",
	} {
		for kind := range strings.FieldsSeq(kinds) {
			live := kube.Object{"apiVersion": apiVersion, "kind": kind, "spec": map[string]any{"type": "LoadBalancer"}}
			before := isMarked(live)
			provider.MakeReady(live, time.Unix(0, 0))
			if after := isMarked(live); before || !after {
				t.Errorf("%s: want it ready only with its status, got %t and then %t", kind, before, after)
			}
		}
	}
}
