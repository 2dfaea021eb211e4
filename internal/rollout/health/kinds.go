package health

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

type groupKind struct{ group, kind string }

// A kindRule is one kind's own way of being ready. It is never given a stale status.
type kindRule func(subject) Verdict

var kindRules = map[groupKind]kindRule{
	{"apps", "Deployment"}:        checkDeployment,
	{"apps", "StatefulSet"}:       checkStatefulSet,
	{"apps", "DaemonSet"}:         checkDaemonSet,
	{"apps", "ReplicaSet"}:        checkReplicaSet,
	{"", "ReplicationController"}: checkReplicaSet,
	{"batch", "Job"}:              checkJob,
	{"", "Pod"}:                   checkPod,

	{"argoproj.io", "Workflow"}:       byPhase("Succeeded", "Failed", "Error"),
	{"argoproj.io", "Application"}:    checkApplication,
	{"argoproj.io", "ApplicationSet"}: checkApplicationSet,
	{"argoproj.io", "Rollout"}:        checkRollout,
	{"argoproj.io", "AnalysisRun"}:    byPhase("Successful", "Failed", "Error", "Inconclusive"),

	{"ops.crossplane.io", "Operation"}:      checkRun,
	{"ops.crossplane.io", "CronOperation"}:  byCondition("Scheduling"),
	{"ops.crossplane.io", "WatchOperation"}: byCondition("Watching"),
	{"tekton.dev", "PipelineRun"}:           checkRun,
	{"tekton.dev", "TaskRun"}:               checkRun,

	{"bitnami.com", "SealedSecret"}:               checkSealedSecret,
	{"snapshot.storage.k8s.io", "VolumeSnapshot"}: byFlag("readyToUse", "not ready to use yet"),
	{"postgresql.cnpg.io", "Database"}:            byFlag("applied", "not applied yet"),
	{"postgresql.cnpg.io", "DatabaseRole"}:        byFlag("applied", "not applied yet"),
	{"postgresql.cnpg.io", "Publication"}:         byFlag("applied", "not applied yet"),
	{"postgresql.cnpg.io", "Subscription"}:        byFlag("applied", "not applied yet"),
	{"postgresql.cnpg.io", "ScheduledBackup"}:     checkScheduledBackup,
	{"rabbitmq.com", "RabbitmqCluster"}:           checkRabbitmqCluster,
	{"monitoring.coreos.com", "Prometheus"}:       byCondition("Available"),
	{"monitoring.coreos.com", "PrometheusAgent"}:  byCondition("Available"),
	{"monitoring.coreos.com", "Alertmanager"}:     byCondition("Available"),
	{"monitoring.coreos.com", "ThanosRuler"}:      byCondition("Available"),

	{"", "PersistentVolumeClaim"}:    byPhase("Bound", "Lost"),
	{"", "PersistentVolume"}:         checkVolume,
	{"", "Namespace"}:                checkNamespace,
	{"", "Service"}:                  checkService,
	{"networking.k8s.io", "Ingress"}: checkLoadBalancer,

	{"gateway.networking.k8s.io", "GatewayClass"}:     byCondition("Accepted"),
	{"gateway.networking.k8s.io", "Gateway"}:          byCondition("Programmed"),
	{"gateway.networking.k8s.io", "ListenerSet"}:      byCondition("Programmed"),
	{"gateway.networking.k8s.io", "HTTPRoute"}:        checkRoute,
	{"gateway.networking.k8s.io", "GRPCRoute"}:        checkRoute,
	{"gateway.networking.k8s.io", "TLSRoute"}:         checkRoute,
	{"gateway.networking.k8s.io", "TCPRoute"}:         checkRoute,
	{"gateway.networking.k8s.io", "UDPRoute"}:         checkRoute,
	{"gateway.networking.k8s.io", "BackendTLSPolicy"}: checkPolicy,
	{"apiregistration.k8s.io", "APIService"}:          byCondition("Available"),

	{"apiextensions.k8s.io", "CustomResourceDefinition"}:           checkDefinition,
	{"apiextensions.crossplane.io", "CompositeResourceDefinition"}: byCondition("Established"),

	{"pkg.crossplane.io", "Provider"}:      checkPackage,
	{"pkg.crossplane.io", "Function"}:      checkPackage,
	{"pkg.crossplane.io", "Configuration"}: checkPackage,
}

// inertKinds have no readiness of their own, by group.
var inertKinds = map[string][]string{
	"":                          {"ConfigMap", "Secret", "ServiceAccount", "Endpoints", "LimitRange", "ResourceQuota", "PodTemplate"},
	"rbac.authorization.k8s.io": {"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"},
	"networking.k8s.io":         {"NetworkPolicy", "IngressClass"},
	"batch":                     {"CronJob"},
	"autoscaling":               {"HorizontalPodAutoscaler"},
	"policy":                    {"PodDisruptionBudget"},
	"discovery.k8s.io":          {"EndpointSlice"},
	"coordination.k8s.io":       {"Lease"},
	"scheduling.k8s.io":         {"PriorityClass"},
	"node.k8s.io":               {"RuntimeClass"},
	"storage.k8s.io":            {"StorageClass", "CSIDriver", "VolumeAttributesClass"},
	"snapshot.storage.k8s.io":   {"VolumeSnapshotClass"},
	"admissionregistration.k8s.io": {
		"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
		"MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
		"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding",
	},
	"flowcontrol.apiserver.k8s.io": {"FlowSchema", "PriorityLevelConfiguration"},
	"gateway.networking.k8s.io":    {"ReferenceGrant"},
	"apiextensions.crossplane.io":  {"EnvironmentConfig", "Composition", "ManagedResourceActivationPolicy"},
	"pkg.crossplane.io":            {"DeploymentRuntimeConfig", "ImageConfig"},
	"argoproj.io":                  {"WorkflowTemplate", "ClusterWorkflowTemplate", "CronWorkflow", "AppProject", "AnalysisTemplate", "ClusterAnalysisTemplate"},
	"tekton.dev":                   {"Pipeline", "Task"},
	"monitoring.coreos.com":        {"ServiceMonitor", "PodMonitor", "PrometheusRule", "ScrapeConfig", "Probe", "AlertmanagerConfig"},
	"keda.sh":                      {"TriggerAuthentication", "ClusterTriggerAuthentication"},
	"postgresql.cnpg.io":           {"ImageCatalog", "ClusterImageCatalog"},
}

// inertGroups have only such kinds.
var inertGroups = []string{
	"generators.external-secrets.io",
	"networking.istio.io", "security.istio.io", "telemetry.istio.io", "extensions.istio.io",
}

// Knows reports whether the kind has a rule of its own, rather than going by
// the condition Ready.
func Knows(apiVersion, kind string) bool {
	k := kindOf(apiVersion, kind)
	_, hasRule := kindRules[k]
	return hasRule || k.inert()
}

func kindOf(apiVersion, kind string) groupKind { return groupKind{kube.Group(apiVersion), kind} }

func (k groupKind) inert() bool {
	return strings.HasSuffix(k.kind, "ProviderConfig") || slices.Contains(inertKinds[k.group], k.kind) || slices.Contains(inertGroups, k.group)
}

// inert reports whether no controller gives the object a readiness.
func (s subject) inert() bool {
	switch k := s.groupKind(); k {
	case groupKind{"source.toolkit.fluxcd.io", "HelmRepository"}:
		return s.spec.Get("type").Str() == "oci"
	case groupKind{"notification.toolkit.fluxcd.io", "Alert"}, groupKind{"notification.toolkit.fluxcd.io", "Provider"}:
		// Only these versions have a status.
		return !strings.HasSuffix(s.apiVersion, "/v1beta1") && !strings.HasSuffix(s.apiVersion, "/v1beta2")
	default:
		// A managed resource may be called a ProviderConfig too, as EKS's IdentityProviderConfig is.
		return k.inert() && !s.spec.Get("forProvider").Exists()
	}
}

func byKind(s subject) Verdict {
	rule, hasRule := kindRules[s.groupKind()]
	switch {
	case s.inert():
		return ready()
	case s.isFlux():
		return checkFlux(s)
	case s.isStale(s.status):
		return s.whyStale()
	case hasRule:
		return rule(s)
	}
	return s.withWrapped(byReadyCondition(s))
}

// whyStale looks for a cause, since RabbitMQ's operator moves observedGeneration only when it succeeds.
func (s subject) whyStale() Verdict {
	if c := s.condition("ReconcileSuccess"); kube.IsFalse(c) {
		return waiting(reasonOf(c, "not ReconcileSuccess"))
	}
	return unseen
}

func byReadyCondition(s subject) Verdict {
	switch {
	case s.status.Get("conditions").Len() > 0:
		return s.await("Ready")
	case s.status.Len() > 0:
		return Verdict{Reason: "no conditions yet", Unknowable: true}
	}
	return Verdict{Reason: "no status yet", Unknowable: true}
}

func byCondition(conditionType string) kindRule {
	return func(s subject) Verdict { return s.await(conditionType) }
}

// byFlag is the rule of a kind that is ready when a field of its status is true.
func byFlag(field, reason string) kindRule {
	return func(s subject) Verdict {
		if s.status.Get(field).Bool() {
			return ready()
		}
		return waiting(reason)
	}
}

// byPhase is the rule of a kind whose status has a phase.
func byPhase(success string, failures ...string) kindRule {
	return func(s subject) Verdict {
		switch phase := s.phase(); {
		case phase == success:
			return ready()
		case slices.Contains(failures, phase):
			return failed(phase)
		default:
			return waiting(oneWordOr(phase, "Pending"))
		}
	}
}
