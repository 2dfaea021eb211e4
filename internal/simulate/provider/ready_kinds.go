package provider

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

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
	{"postgresql.cnpg.io", "DatabaseRole"}:        withFlag("applied"),
	{"postgresql.cnpg.io", "Publication"}:         withFlag("applied"),
	{"postgresql.cnpg.io", "Subscription"}:        withFlag("applied"),
	{"postgresql.cnpg.io", "ScheduledBackup"}:     readyScheduledBackup,
	{"rabbitmq.com", "RabbitmqCluster"}:           withConditions("AllReplicasReady", "ClusterAvailable", "ReconcileSuccess"),
	{"monitoring.coreos.com", "Prometheus"}:       withConditions("Available"),
	{"monitoring.coreos.com", "PrometheusAgent"}:  withConditions("Available"),
	{"monitoring.coreos.com", "Alertmanager"}:     withConditions("Available"),
	{"monitoring.coreos.com", "ThanosRuler"}:      withConditions("Available"),

	{"", "PersistentVolumeClaim"}:    inPhase("Bound"),
	{"", "PersistentVolume"}:         inPhase("Available"),
	{"", "Namespace"}:                inPhase("Active"),
	{"", "Service"}:                  readyService,
	{"networking.k8s.io", "Ingress"}: readyLoadBalancer,

	{"gateway.networking.k8s.io", "GatewayClass"}:     withConditions("Accepted"),
	{"gateway.networking.k8s.io", "Gateway"}:          withConditions("Programmed"),
	{"gateway.networking.k8s.io", "ListenerSet"}:      withConditions("Programmed"),
	{"gateway.networking.k8s.io", "HTTPRoute"}:        readyRoute,
	{"gateway.networking.k8s.io", "GRPCRoute"}:        readyRoute,
	{"gateway.networking.k8s.io", "TLSRoute"}:         readyRoute,
	{"gateway.networking.k8s.io", "TCPRoute"}:         readyRoute,
	{"gateway.networking.k8s.io", "UDPRoute"}:         readyRoute,
	{"gateway.networking.k8s.io", "BackendTLSPolicy"}: readyPolicy,
	{"apiregistration.k8s.io", "APIService"}:          withConditions("Available"),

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
	if d.get("spec", "suspend") == true {
		// It is only taken to be done, and may still be scheduled anew.
		delete(d.status(), "startTime")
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
	d.obj.Remove("status", "sync", "comparedTo")
	for _, field := range []string{"source", "sources", "destination", "ignoreDifferences"} {
		if wanted := d.get("spec", field); wanted != nil {
			d.obj.Set(kube.Copy(wanted), "status", "sync", "comparedTo", field)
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
		d.accept(entry)
		parents[i] = entry
	}
	d.set("parents", parents)
}

func readyPolicy(d draft) {
	for _, ancestor := range d.obj.Maps("status", "ancestors") {
		if ancestor != nil {
			d.accept(ancestor)
		}
	}
}

// accept sets the conditions of one parent or ancestor in a status of the Gateway API.
func (d draft) accept(entry map[string]any) {
	withConditions("Accepted", "ResolvedRefs")(draft{obj: kube.Object{"metadata": d.obj["metadata"], "status": entry}, now: d.now})
}

func readyScheduledBackup(d draft) { d.obj.Remove("status", "error") }

// readyWrapped plays provider-kubernetes, which copies what an Object wraps into the Object's status.
func readyWrapped(d draft) {
	group := d.obj.Group()
	if d.obj.Kind() != "Object" || !slices.Contains([]string{"kubernetes.crossplane.io", "kubernetes.m.crossplane.io"}, group) {
		return
	}
	inner := d.obj.Map("status", "atProvider", "manifest").Clone()
	inner.Merge(d.obj.Map("spec", "forProvider", "manifest"))
	policy := d.obj.Str("spec", "readiness", "policy")
	isAwaited := slices.Contains(wrappedWorkloads, kindOf(inner)) && (policy == "" || policy == "SuccessfulCreate")
	// Only an exported copy has a generation, which its status must keep up with.
	isExported := inner.Get("metadata", "generation") != nil && inner.Get("status") != nil
	if isAwaited || isExported {
		draft{obj: inner, now: d.now}.makeReady()
		d.obj.Set(map[string]any(inner), "status", "atProvider", "manifest")
	}
}

var wrappedWorkloads = []groupKind{{"batch", "Job"}, {"apps", "Deployment"}, {"apps", "StatefulSet"}, {"apps", "DaemonSet"}}
