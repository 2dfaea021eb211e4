package standin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// readyInput plays function-auto-ready. Its CEL options are left unknown, as
// they act only if the real function was started with a feature gate.
type readyInput struct {
	header
	TTL string `json:"ttl"`
}

func (*readyInput) choices() []choice { return nil }

func (in *readyInput) run(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) error {
	if in.TTL != "" {
		ttl, err := time.ParseDuration(in.TTL)
		if err != nil {
			return fmt.Errorf("ttl: %w", err)
		}
		rsp.Meta.Ttl = durationpb.New(ttl)
	}
	resources := maps.Clone(req.GetDesired().GetResources())
	for name, desired := range resources {
		observed := req.GetObserved().GetResources()[name]
		if observed != nil && desired.GetReady() == fnv1.Ready_READY_UNSPECIFIED && isReady(kube.FromStruct(observed.GetResource())) {
			resources[name] = &fnv1.Resource{Resource: desired.GetResource(), ConnectionDetails: desired.GetConnectionDetails(), Ready: fnv1.Ready_READY_TRUE}
		}
	}
	rsp.Desired = &fnv1.State{Composite: req.GetDesired().GetComposite(), Resources: resources}
	return nil
}

// isReady has function-auto-ready's rules, which cover fewer kinds than ours: a Role, say, is never ready.
func isReady(o kube.Object) bool {
	holds := func(condition string) bool { return o.Condition(condition).Str("status") == "True" }
	hasAddress := len(o.Maps("status", "loadBalancer", "ingress")) > 0
	replicas := 1.0
	if stated := o.Get("spec", "replicas"); stated != nil {
		replicas = number(stated)
	}
	counts := func(want float64, fields ...string) bool {
		return !slices.ContainsFunc(fields, func(field string) bool { return number(o.Get("status", field)) != want })
	}

	switch o.APIVersion() + " " + o.Kind() {
	case "v1 Namespace", "v1 ConfigMap", "v1 Secret", "v1 ServiceAccount":
		return true
	case "v1 Pod":
		phase, restarts := o.Str("status", "phase"), cmp.Or(o.Str("spec", "restartPolicy"), "Always")
		isServing := phase == "Running" && restarts == "Always" && holds("Ready")
		return phase == "Succeeded" || isServing
	case "v1 Service":
		return o.Str("spec", "type") != "LoadBalancer" || hasAddress
	case "v1 PersistentVolumeClaim":
		return o.Str("status", "phase") == "Bound"
	case "apps/v1 Deployment":
		// The API server leaves a count of 0 out, and function-auto-ready wants to see it.
		isCounted := o.Get("status", "availableReplicas") != nil && o.Get("status", "updatedReplicas") != nil && replicas > 0
		return isCounted && counts(replicas, "availableReplicas", "updatedReplicas") && holds("Available")
	case "apps/v1 StatefulSet":
		return counts(replicas, "readyReplicas") && o.Str("status", "currentRevision") == o.Str("status", "updateRevision")
	case "apps/v1 DaemonSet":
		nodes := o.Get("status", "desiredNumberScheduled")
		return nodes != nil && counts(number(nodes), "numberReady", "updatedNumberScheduled", "numberAvailable")
	case "apps/v1 ReplicaSet":
		isCurrent := number(o.Get("status", "observedGeneration")) >= number(o.Get("metadata", "generation"))
		return isCurrent && counts(replicas, "availableReplicas") && !holds("ReplicaFailure")
	case "batch/v1 Job":
		return holds("Complete") && !holds("Failed") && !holds("Suspended")
	case "batch/v1 CronJob":
		// Timestamps in UTC sort as text.
		lastRunSucceeded := o.Str("status", "lastSuccessfulTime") >= o.Str("status", "lastScheduleTime")
		wasScheduled := o.Str("status", "lastScheduleTime") != ""
		runsWell := wasScheduled && (len(o.Maps("status", "active")) > 0 || lastRunSucceeded)
		return o.Get("spec", "suspend") == true || runsWell
	case "autoscaling/v2 HorizontalPodAutoscaler":
		return (holds("ScalingActive") || holds("ScalingLimited")) && o.Condition("AbleToScale").Str("status") != "False"
	case "networking.k8s.io/v1 Ingress":
		return hasAddress
	default:
		return holds("Ready")
	}
}
