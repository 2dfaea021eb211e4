package provider

import "github.com/syncwaves/function-sync-waves/internal/kube"

type groupKind struct{ group, kind string }

func kindOf(o kube.Object) groupKind { return groupKind{o.Group(), o.Kind()} }

// controllers has one entry for each kind that has a readiness rule of its own.
// The tests of those rules check that each makes an object pass.
var controllers = map[groupKind]func(draft){
	{"apps", "Deployment"}:        readyDeployment,
	{"apps", "StatefulSet"}:       readyStatefulSet,
	{"apps", "DaemonSet"}:         readyDaemonSet,
	{"apps", "ReplicaSet"}:        readyReplicaSet,
	{"", "ReplicationController"}: readyReplicaSet,
	{"batch", "Job"}:              readyJob,
	{"", "Pod"}:                   readyPod,

	{"argoproj.io", "Workflow"}:       inPhase("Succeeded"),
	{"argoproj.io", "Application"}:    readyApplication,
	{"argoproj.io", "ApplicationSet"}: readyApplicationSet,
	{"argoproj.io", "Rollout"}:        readyRollout,
	{"argoproj.io", "AnalysisRun"}:    inPhase("Successful"),

	{"ops.crossplane.io", "Operation"}:      withConditions("Succeeded"),
	{"ops.crossplane.io", "CronOperation"}:  withConditions("Scheduling"),
	{"ops.crossplane.io", "WatchOperation"}: withConditions("Watching"),
	{"tekton.dev", "PipelineRun"}:           withConditions("Succeeded"),
	{"tekton.dev", "TaskRun"}:               withConditions("Succeeded"),

	{"bitnami.com", "SealedSecret"}:               withConditions("Synced"),
	{"snapshot.storage.k8s.io", "VolumeSnapshot"}: withFlag("readyToUse"),
	{"postgresql.cnpg.io", "Database"}:            withFlag("applied"),
	{"postgresql.cnpg.io", "Publication"}:         withFlag("applied"),
	{"postgresql.cnpg.io", "Subscription"}:        withFlag("applied"),
	{"monitoring.coreos.com", "Prometheus"}:       withConditions("Available"),
	{"monitoring.coreos.com", "Alertmanager"}:     withConditions("Available"),
	{"monitoring.coreos.com", "ThanosRuler"}:      withConditions("Available"),

	{"", "PersistentVolumeClaim"}:    inPhase("Bound"),
	{"", "PersistentVolume"}:         inPhase("Available"),
	{"", "Namespace"}:                inPhase("Active"),
	{"", "Service"}:                  readyService,
	{"networking.k8s.io", "Ingress"}: readyLoadBalancer,

	{"gateway.networking.k8s.io", "GatewayClass"}: withConditions("Accepted"),
	{"gateway.networking.k8s.io", "Gateway"}:      withConditions("Programmed"),
	{"gateway.networking.k8s.io", "ListenerSet"}:  withConditions("Programmed"),
	{"gateway.networking.k8s.io", "HTTPRoute"}:    readyRoute,
	{"gateway.networking.k8s.io", "GRPCRoute"}:    readyRoute,
	{"gateway.networking.k8s.io", "TLSRoute"}:     readyRoute,
	{"gateway.networking.k8s.io", "TCPRoute"}:     readyRoute,
	{"gateway.networking.k8s.io", "UDPRoute"}:     readyRoute,
	{"apiregistration.k8s.io", "APIService"}:      withConditions("Available"),

	{"apiextensions.k8s.io", "CustomResourceDefinition"}:           withConditions("NamesAccepted", "Established"),
	{"apiextensions.crossplane.io", "CompositeResourceDefinition"}: withConditions("Established"),

	{"pkg.crossplane.io", "Provider"}:      withConditions("Installed", "Healthy"),
	{"pkg.crossplane.io", "Function"}:      withConditions("Installed", "Healthy"),
	{"pkg.crossplane.io", "Configuration"}: withConditions("Installed", "Healthy"),
}

func readyDeployment(d draft) {
	readyReplicaSet(d)
	d.set("updatedReplicas", d.number("spec", "replicas"))
	d.setCondition("Available", "MinimumReplicasAvailable")
	d.setCondition("Progressing", "NewReplicaSetAvailable")
}

func readyReplicaSet(d draft) {
	d.observe()
	for _, field := range []string{"replicas", "readyReplicas", "availableReplicas"} {
		d.set(field, d.number("spec", "replicas"))
	}
}

func readyStatefulSet(d draft) {
	readyReplicaSet(d)
	d.set("updatedReplicas", d.number("spec", "replicas"))
	if revision := d.get("status", "updateRevision"); revision != nil {
		d.set("currentRevision", revision)
	}
}

func readyDaemonSet(d draft) {
	d.observe()
	nodes := max(1, d.number("status", "desiredNumberScheduled"))
	for _, field := range []string{"desiredNumberScheduled", "currentNumberScheduled", "updatedNumberScheduled", "numberReady", "numberAvailable"} {
		d.set(field, nodes)
	}
	d.set("numberMisscheduled", int64(0))
}

// readyJob writes all that the API server demands of a finished Job.
func readyJob(d draft) {
	d.dropConditions("Failed", "FailureTarget")
	d.setCondition("SuccessCriteriaMet", "CompletionsReached")
	d.setCondition("Complete", "CompletionsReached")
	d.set("succeeded", d.number("spec", "completions"))
	delete(d.status(), "active")
	for _, field := range []string{"startTime", "completionTime"} {
		if d.get("status", field) == nil {
			d.set(field, d.now)
		}
	}
}

func readyPod(d draft) {
	d.set("phase", "Running")
	d.setCondition("Ready", "PodReady")
}

func readyService(d draft) {
	if d.get("spec", "type") == "LoadBalancer" {
		readyLoadBalancer(d)
	}
}

func readyLoadBalancer(d draft) {
	addresses, _ := d.get("status", "loadBalancer", "ingress").([]any)
	for _, item := range addresses {
		if address, _ := item.(map[string]any); address["ip"] != nil || address["hostname"] != nil {
			return
		}
	}
	// This address is reserved for documentation.
	d.set("loadBalancer", map[string]any{"ingress": []any{map[string]any{"ip": "192.0.2.1"}}})
}

func readyApplication(d draft) {
	if d.get("status", "health", "status") != "Healthy" {
		d.obj.Set(d.now, "status", "health", "lastTransitionTime")
	}
	d.obj.Set("Healthy", "status", "health", "status")
	d.obj.Set("Synced", "status", "sync", "status")
	delete(d.obj, "operation")
	if d.get("status", "operationState") != nil {
		d.obj.Set("Succeeded", "status", "operationState", "phase")
	}
	for _, field := range []string{"source", "sources"} {
		if source := d.get("spec", field); source != nil {
			d.obj.Set(kube.Copy(source), "status", "sync", "comparedTo", field)
		}
	}
}

func readyApplicationSet(d draft) {
	d.dropConditions("ErrorOccurred", "RolloutProgressing")
	d.setCondition("ResourcesUpToDate", "ApplicationSetUpToDate")
}

func readyRollout(d draft) {
	d.set("phase", "Healthy")
	d.setCondition("Healthy", "RolloutHealthy")
}

func readyRoute(d draft) {
	refs := d.obj.Maps("spec", "parentRefs")
	if len(refs) == 0 {
		refs = []kube.Object{{"name": "default"}}
	}
	before, parents := d.obj.Maps("status", "parents"), make([]any, len(refs))
	for i, ref := range refs {
		entry := map[string]any{"parentRef": map[string]any(ref.Clone()), "controllerName": "example.org/gateway"}
		if i < len(before) && before[i]["conditions"] != nil {
			entry["conditions"] = before[i]["conditions"]
		}
		withConditions("Accepted", "ResolvedRefs")(draft{obj: kube.Object{"metadata": d.obj["metadata"], "status": entry}, now: d.now})
		parents[i] = entry
	}
	d.set("parents", parents)
}

// readyWrapped plays provider-kubernetes, which copies a wrapped workload into its Object's status.
func readyWrapped(d draft) {
	isObject := d.obj.Kind() == "Object" && (d.obj.Group() == "kubernetes.crossplane.io" || d.obj.Group() == "kubernetes.m.crossplane.io")
	if policy := d.obj.Str("spec", "readiness", "policy"); !isObject || policy != "" && policy != "SuccessfulCreate" {
		return
	}
	inner := d.obj.Map("status", "atProvider", "manifest").Clone()
	inner.Merge(d.obj.Map("spec", "forProvider", "manifest"))
	switch kindOf(inner) {
	case groupKind{"batch", "Job"}, groupKind{"apps", "Deployment"}, groupKind{"apps", "StatefulSet"}, groupKind{"apps", "DaemonSet"}:
		draft{obj: inner, now: d.now}.makeReady()
		d.obj.Set(map[string]any(inner), "status", "atProvider", "manifest")
	}
}
