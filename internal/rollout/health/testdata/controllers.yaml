# Each case is an object, and the verdict on it.
application healthy and synced:
  state: Ready
  object: &application
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    spec: {source: {repoURL: "https://example.org/shop", targetRevision: v2, directory: {recurse: false}}}
    status:
      health: {status: Healthy}
      sync: &synced {status: Synced, comparedTo: {source: {repoURL: "https://example.org/shop", targetRevision: v2, directory: {jsonnet: {}}}}}
application just created:
  reason: not synced yet
  object: {<<: *application, status: {}}
application whose new revision isn't compared yet:
  reason: &stale its controller hasn't seen the latest change
  object: {<<: *application, spec: {source: {repoURL: "https://example.org/shop", targetRevision: v3}}}
application whose new sources aren't compared yet:
  reason: *stale
  object: {<<: *application, spec: {sources: [{repoURL: "https://example.org/shop"}]}}
application out of sync:
  reason: OutOfSync
  object: {<<: *application, status: {health: {status: Healthy}, sync: {status: OutOfSync}}}
application running its hooks:
  reason: syncing
  object: {<<: *application, status: {health: {status: Healthy}, sync: *synced, operationState: {phase: Running}}}
application progressing:
  reason: Progressing
  object: {<<: *application, status: {health: {status: Progressing}, sync: *synced}}
application degraded:
  state: Failed
  reason: Degraded
  object: {<<: *application, status: {health: {status: Degraded}, sync: *synced}}
application whose sync failed:
  state: Failed
  reason: SyncFailed
  object: {<<: *application, status: {health: {status: Missing}, sync: {status: OutOfSync}, operationState: {phase: Failed}}}
application whose repository can't be read:
  reason: ComparisonError
  object: {<<: *application, status: {health: {status: Healthy}, sync: {status: Unknown}, conditions: [{type: ComparisonError, message: denied}]}}

application set up to date:
  state: Ready
  object: &set
    apiVersion: argoproj.io/v1alpha1
    kind: ApplicationSet
    status: {conditions: [{type: ErrorOccurred, status: "False"}, &upToDate {type: ResourcesUpToDate, status: "True"}]}
application set in a rolling sync:
  reason: rolling out
  object: {<<: *set, status: {conditions: [*upToDate, {type: RolloutProgressing, status: "True"}]}}
application set with an error:
  state: Failed
  reason: RenderTemplateParamsError
  object: {<<: *set, status: {conditions: [{type: ErrorOccurred, status: "True", reason: RenderTemplateParamsError}]}}

rollout healthy:
  state: Ready
  object: &rollout {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {generation: 4}, status: {observedGeneration: "4", phase: Healthy}}
rollout with a change that its controller hasn't seen:
  reason: *stale
  object: {<<: *rollout, metadata: {generation: 5}}
rollout at a canary's pause:
  reason: Paused
  object: {<<: *rollout, status: {observedGeneration: "4", phase: Paused}}
rollout aborted:
  state: Failed
  reason: RolloutAborted
  object: {<<: *rollout, status: {observedGeneration: "4", phase: Degraded, conditions: [{type: Progressing, status: "False", reason: RolloutAborted}]}}
analysis inconclusive:
  state: Failed
  reason: Inconclusive
  object: {apiVersion: argoproj.io/v1alpha1, kind: AnalysisRun, status: {phase: Inconclusive}}

route accepted:
  state: Ready
  object: &route
    apiVersion: gateway.networking.k8s.io/v1
    kind: HTTPRoute
    metadata: {generation: 2}
    spec: {parentRefs: [{name: public}]}
    status:
      parents:
        - &public
          parentRef: {name: public, namespace: shop, kind: Gateway}
          conditions: [&accepted {type: Accepted, status: "True", observedGeneration: 2}, {type: ResolvedRefs, status: "True"}]
route that one of two parents has seen:
  reason: not seen by a parent yet
  object: {<<: *route, spec: {parentRefs: [{name: public}, {name: private}]}}
route with an entry of a former parent:
  state: Ready
  object: {<<: *route, status: {parents: [{parentRef: {name: old}, conditions: [{type: Accepted, status: "False"}]}, *public]}}
route refused:
  reason: NotAllowedByListeners
  object: {<<: *route, status: {parents: [{<<: *public, conditions: [{type: Accepted, status: "False", reason: NotAllowedByListeners}]}]}}
route with no backend:
  reason: BackendNotFound
  object: {<<: *route, status: {parents: [{<<: *public, conditions: [*accepted, {type: ResolvedRefs, status: "False", reason: BackendNotFound}]}]}}
route with a change that its controller hasn't seen:
  reason: *stale
  object: {<<: *route, metadata: {generation: 3}}

operation running:
  reason: PipelineRunning
  object: &operation {apiVersion: ops.crossplane.io/v1alpha1, kind: Operation, status: {conditions: [{type: Succeeded, status: Unknown, reason: PipelineRunning}]}}
operation out of retries:
  state: Failed
  reason: PipelineError
  object: {<<: *operation, status: {conditions: [{type: Succeeded, status: "False", reason: PipelineError}]}}
pipeline run with skipped tasks:
  state: Ready
  object: {apiVersion: tekton.dev/v1, kind: PipelineRun, status: {conditions: [{type: Succeeded, status: "True", reason: Completed}]}}

helm repository of type oci:
  state: Ready
  object: &repository {apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {generation: 1}, spec: {type: oci}, status: {observedGeneration: -1}}
helm repository whose index isn't fetched:
  reason: *stale
  object: {<<: *repository, spec: {}}
flux alert:
  state: Ready
  object: {apiVersion: notification.toolkit.fluxcd.io/v1beta3, kind: Alert}
flux alert of a version with a status:
  reason: Initializing
  object: {apiVersion: notification.toolkit.fluxcd.io/v1beta2, kind: Alert, status: {conditions: [{type: Ready, status: "False", reason: Initializing}]}}

sealed secret unsealed:
  state: Ready
  object: &sealed {apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, status: {conditions: [{type: Synced, status: "True"}]}}
sealed secret for another key:
  state: Failed
  reason: cannot be unsealed
  object: {<<: *sealed, status: {conditions: [{type: Synced, status: "False", message: no key could decrypt secret}]}}
volume snapshot being cut:
  reason: not ready to use yet
  object: {apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, status: {readyToUse: false}}
postgres database applied:
  state: Ready
  object: {apiVersion: postgresql.cnpg.io/v1, kind: Database, status: {applied: true}}
prometheus with some Pods down:
  reason: SomePodsNotReady
  object: {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, status: {conditions: [{type: Available, status: Degraded, reason: SomePodsNotReady}]}}

object around a complete job:
  state: Ready
  object: &object
    apiVersion: kubernetes.crossplane.io/v1alpha2
    kind: Object
    spec: {forProvider: {manifest: &job {apiVersion: batch/v1, kind: Job}}}
    status:
      conditions: &up [{type: Ready, status: "True"}]
      atProvider: {manifest: {<<: *job, status: {conditions: [{type: Complete, status: "True"}]}}}
object around a running job:
  reason: &running "its Job: not complete yet, as of the provider's last poll; spec.readiness.policy is quicker"
  object: &runningObject {<<: *object, status: {conditions: *up, atProvider: {manifest: {<<: *job, status: {active: 1}}}}}
object that hasn't reported its job:
  reason: *running
  object: {<<: *object, status: {conditions: *up}}
object around a failed job:
  state: Failed
  reason: "its Job: BackoffLimitExceeded"
  object: {<<: *object, status: {conditions: *up, atProvider: {manifest: {<<: *job, status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded}]}}}}}
object with a policy of its own:
  state: Ready
  object: {<<: *runningObject, spec: {readiness: {policy: DeriveFromCelQuery}}}
object around a changed deployment:
  reason: "its Deployment: its controller hasn't seen the latest change, as of the provider's last poll; spec.readiness.policy is quicker"
  object:
    apiVersion: kubernetes.m.crossplane.io/v1alpha1
    kind: Object
    status:
      conditions: *up
      atProvider:
        manifest: {apiVersion: apps/v1, kind: Deployment, metadata: {generation: 2}, status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1}}
object around a pending claim:
  state: Ready
  object: {<<: *object, spec: {}, status: {conditions: *up, atProvider: {manifest: {apiVersion: v1, kind: PersistentVolumeClaim, status: {phase: Pending}}}}}
object of a storage bucket:
  state: Ready
  object: {<<: *runningObject, apiVersion: s3.aws.upbound.io/v1beta2}

application whose new namespace isn't compared yet:
  reason: *stale
  object: &moved
    <<: *application
    spec: {destination: {name: edge, namespace: b}}
    status: {health: {status: Healthy}, sync: {status: Synced, comparedTo: {destination: {name: edge, server: "https://edge.example.org", namespace: a}}}}
application whose new cluster isn't compared yet:
  reason: *stale
  object: {<<: *moved, spec: {destination: {server: "https://core.example.org", namespace: a}}}
application whose server was worked out from its cluster's name:
  state: Ready
  object: {<<: *moved, spec: {destination: {name: edge, namespace: a}, ignoreDifferences: [{kind: Secret}]}}
application whose ignored differences aren't compared yet:
  reason: *stale
  object: {<<: *application, spec: {}, status: {health: {status: Healthy}, sync: {status: Synced, comparedTo: {ignoreDifferences: [{kind: Secret}]}}}}
application whose earlier source failed to sync:
  reason: OutOfSync
  object: &retried
    <<: *application
    status: {sync: {status: OutOfSync}, operationState: {phase: Failed, syncResult: {source: {repoURL: "https://example.org/shop", targetRevision: v1}}}}
application whose present source failed to sync:
  state: Failed
  reason: SyncFailed
  object: {<<: *retried, spec: {source: {repoURL: "https://example.org/shop", targetRevision: v1}}}

route narrowed to a listener, with the old entry left:
  state: Ready
  object:
    <<: *route
    spec: {parentRefs: [{name: public, sectionName: https}]}
    status:
      parents:
        - &leftover {parentRef: {name: public}, conditions: [{type: Accepted, status: "False", reason: NoMatchingListenerHostname, observedGeneration: 1}]}
        - {parentRef: {name: public, sectionName: https}, conditions: [*accepted]}
route that is refused, beside an old entry:
  reason: NotAllowedByListeners
  object: {<<: *route, status: {parents: [*leftover, {parentRef: {name: public}, conditions: [{type: Accepted, status: "False", reason: NotAllowedByListeners}]}]}}
route accepted on another port:
  reason: not seen by a parent yet
  object: {<<: *route, spec: {parentRefs: [{name: public, port: 443}]}, status: {parents: [{parentRef: {name: public, port: 80}, conditions: [*accepted]}]}}

tls policy that no route uses:
  state: Ready
  object: &tlsPolicy {apiVersion: gateway.networking.k8s.io/v1, kind: BackendTLSPolicy, metadata: {generation: 2}}
tls policy accepted:
  state: Ready
  object: {<<: *tlsPolicy, status: {ancestors: [{ancestorRef: {name: public}, conditions: [*accepted]}]}}
tls policy with no certificate:
  reason: NoValidCACertificate
  object: {<<: *tlsPolicy, status: {ancestors: [{conditions: [*accepted]}, {conditions: [{type: Accepted, status: "False", reason: NoValidCACertificate}]}]}}

flux release installed:
  state: Ready
  object: &release
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [{type: Ready, status: "True", observedGeneration: 2}]}
flux release out of retries:
  state: Failed
  reason: RetriesExceeded
  object: &stalled
    <<: *release
    status:
      observedGeneration: 1
      conditions:
        - {type: Stalled, status: "True", reason: RetriesExceeded, observedGeneration: 2}
        - &upgradeFailed {type: Ready, status: "False", reason: UpgradeFailed, observedGeneration: 2}
flux release changed since it stalled:
  reason: *stale
  object: {<<: *stalled, metadata: {generation: 3}}
flux release that is tried again:
  reason: UpgradeFailed
  object: {<<: *release, status: {observedGeneration: 1, conditions: [*upgradeFailed]}}
flux release suspended:
  reason: suspended
  object: {<<: *release, spec: {suspend: true}, status: {observedGeneration: 2, conditions: [{type: Ready, status: "True", observedGeneration: 1}]}}
flux release created suspended:
  reason: suspended
  object: {<<: *release, spec: {suspend: true}, status: {observedGeneration: -1}}

object around a release that hasn't seen its change:
  reason: &staleRelease "its HelmRelease: its controller hasn't seen the latest change, as of the provider's last poll"
  object: &wrappedRelease
    <<: *object
    spec: {readiness: {policy: DeriveFromObject}}
    status: {conditions: *up, atProvider: {manifest: {<<: *release, metadata: {generation: 3}}}}
object with the default policy around such a release:
  reason: *staleRelease
  object: {<<: *wrappedRelease, spec: {}}
object with the default policy around a new release:
  state: Ready
  object: {<<: *object, spec: {}, status: {conditions: *up, atProvider: {manifest: {<<: *release, metadata: {generation: 1}, status: {observedGeneration: -1}}}}}
object around a changed config map:
  state: Ready
  object: {<<: *object, spec: {}, status: {conditions: *up, atProvider: {manifest: {apiVersion: v1, kind: ConfigMap, metadata: {generation: 3}}}}}

managed resource that was changed while paused:
  reason: paused before its controller saw the latest change
  object:
    metadata: {generation: 2}
    status: {conditions: [{type: Ready, status: "True", observedGeneration: 1}, {type: Synced, status: "False", reason: ReconcilePaused, observedGeneration: 2}]}

rabbitmq cluster running:
  state: Ready
  object: &rabbitmq
    apiVersion: rabbitmq.com/v1beta1
    kind: RabbitmqCluster
    metadata: {generation: 2}
    status: {observedGeneration: 2, conditions: [&replicas {type: AllReplicasReady, status: "True"}, &reconciled {type: ReconcileSuccess, status: "True"}]}
rabbitmq cluster starting:
  reason: NotAllPodsReady
  object: {<<: *rabbitmq, status: {conditions: [{type: AllReplicasReady, status: "False", reason: NotAllPodsReady}, *reconciled]}}
rabbitmq cluster scaled to zero:
  state: Ready
  object: {<<: *rabbitmq, spec: {replicas: 0}, status: {conditions: [{type: AllReplicasReady, status: "False", reason: ScaledToZero}, *reconciled]}}
rabbitmq cluster whose change was refused:
  reason: FailedReconcilePVC
  object: {<<: *rabbitmq, status: {observedGeneration: 1, conditions: [*replicas, {type: ReconcileSuccess, status: "False", reason: FailedReconcilePVC}]}}

database role applied:
  state: Ready
  object: &role {apiVersion: postgresql.cnpg.io/v1, kind: DatabaseRole, status: {applied: true}}
database role not applied:
  reason: not applied yet
  object: {<<: *role, status: {applied: false}}
scheduled backup before its first run:
  state: Ready
  object: &scheduled {apiVersion: postgresql.cnpg.io/v1, kind: ScheduledBackup}
scheduled backup with a wrong schedule:
  state: Failed
  reason: its spec is invalid
  object: {<<: *scheduled, status: {error: expected 5 to 6 fields}}

password generator: {state: Ready, object: {apiVersion: generators.external-secrets.io/v1alpha1, kind: Password}}
trigger authentication: {state: Ready, object: {apiVersion: keda.sh/v1alpha1, kind: TriggerAuthentication, status: {scaledobjects: shop}}}
istio gateway: {state: Ready, object: {apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {generation: 2}, status: {observedGeneration: "1"}}}
istio authorization policy: {state: Ready, object: {apiVersion: security.istio.io/v1, kind: AuthorizationPolicy}}
scrape config: {state: Ready, object: {apiVersion: monitoring.coreos.com/v1alpha1, kind: ScrapeConfig}}
probe: {state: Ready, object: {apiVersion: monitoring.coreos.com/v1, kind: Probe}}
