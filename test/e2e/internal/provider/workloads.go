package provider

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// The built-in kinds whose controllers the provider plays, since no Pod can run.
var (
	Deployment = schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "Deployment"}
	Job        = schema.GroupVersionKind{Group: "batch", Version: "v1", Kind: "Job"}
)

func deploymentStatus(o *kube.Object, state State) map[string]any {
	if state == Blank {
		return map[string]any{}
	}
	replicas := kube.Field(o, "spec.replicas")
	status := map[string]any{"observedGeneration": o.GetGeneration(), "replicas": replicas, "updatedReplicas": replicas}
	available := condition(o, "Available", "False", "MinimumReplicasUnavailable")
	progressing := condition(o, "Progressing", "True", "ReplicaSetUpdated")
	switch state {
	case Ready:
		status["readyReplicas"], status["availableReplicas"] = replicas, replicas
		available = condition(o, "Available", "True", "MinimumReplicasAvailable")
		progressing = condition(o, "Progressing", "True", "NewReplicaSetAvailable")
	case Failed:
		progressing = condition(o, "Progressing", "False", "ProgressDeadlineExceeded")
	default:
		status["unavailableReplicas"] = replicas
	}
	status["conditions"] = []any{available, progressing}
	return status
}

// jobStatus returns nil for a finished Job, whose outcome the API server lets nobody change, and
// for a suspended one, which the real controller doesn't start.
func jobStatus(o *kube.Object, state State) map[string]any {
	if kube.Is(o, "Complete") || kube.Is(o, "Failed") || kube.Field(o, "spec.suspend") == true {
		return nil
	}
	status := map[string]any{"startTime": cmp.Or(kube.Text(o, "status.startTime"), now())}
	switch state {
	case Ready:
		status["succeeded"], status["completionTime"] = int64(1), now()
		status["conditions"] = []any{
			condition(o, "SuccessCriteriaMet", "True", "CompletionsReached"),
			condition(o, "Complete", "True", "CompletionsReached"),
		}
	case Failed:
		status["failed"] = int64(1)
		status["conditions"] = []any{
			condition(o, "FailureTarget", "True", "BackoffLimitExceeded"),
			condition(o, "Failed", "True", "BackoffLimitExceeded"),
		}
	default:
		status["active"] = int64(1)
	}
	return status
}
