# Updates that the API server refuses, and some like them that it takes. diff must tell which are which.
#
#   object:  what is applied first, less its name
#   edit:    a JSON merge patch, which gives what is applied then
#   refused: whether that is turned down

rule-same-value: {object: &disk {apiVersion: refusals.example.org/v1, kind: Disk, spec: {zone: a, size: 2, key: k}}, edit: {spec: {zone: b}}, refused: true}
rule-field-removed: {object: *disk, edit: {spec: {zone: null}}}
rule-shrinks: {object: *disk, edit: {spec: {size: 1}}, refused: true}
rule-grows: {object: *disk, edit: {spec: {size: 3}}}
rule-of-the-parent: {object: *disk, edit: {spec: {key: null}}, refused: true}
rule-on-a-default: {object: *disk, edit: {spec: {class: fast}}, refused: true}
rule-default-spelt-out: {object: *disk, edit: {spec: {class: plain}}}
rule-optional-old-self: {object: *disk, edit: {spec: {label: second}}, refused: true}
rule-in-a-list:
  object: &mounted {apiVersion: refusals.example.org/v1, kind: Disk, spec: {mounts: [{name: a, path: /a}, {name: b, path: /b}]}}
  edit: {spec: {mounts: [{name: b, path: /c}]}}
  refused: true
rule-list-reordered: {object: *mounted, edit: {spec: {mounts: [{name: b, path: /b}, {name: a, path: /a}]}}}
schema-wrong-type: {object: *disk, edit: {spec: {key: 1}}, refused: true}
schema-unknown-field: {object: *disk, edit: {spec: {kye: k}}, refused: true}

job-template:
  object: &job
    apiVersion: batch/v1
    kind: Job
    spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
  edit: {spec: {template: {spec: {containers: [{name: a, image: b}]}}}}
  refused: true
job-unstarted-scheduling: {object: *job, edit: {spec: {template: {spec: {nodeSelector: {pool: a}}}}}}

deployment-selector:
  object: &deployment
    apiVersion: apps/v1
    kind: Deployment
    spec: &workload
      selector: {matchLabels: {app: a}}
      template: {metadata: {labels: {app: a, tier: web}}, spec: {containers: [{name: a, image: a}]}}
  edit: &selector {spec: {selector: {matchLabels: {tier: web}}}}
  refused: true
deployment-image: {object: *deployment, edit: {spec: {template: {spec: {containers: [{name: a, image: b}]}}}}}
daemonset-selector: {object: {apiVersion: apps/v1, kind: DaemonSet, spec: *workload}, edit: *selector, refused: true}
statefulset-selector:
  object: &statefulset
    apiVersion: apps/v1
    kind: StatefulSet
    spec:
      <<: *workload
      serviceName: a
      volumeClaimTemplates: [{metadata: {name: data}, spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
  edit: *selector
  refused: true
statefulset-service: {object: *statefulset, edit: {spec: {serviceName: b}}, refused: true}
statefulset-storage:
  object: *statefulset
  edit: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {<<: *claim, resources: {requests: {storage: 2Gi}}}}]}}
  refused: true
statefulset-default-spelt-out: {object: *statefulset, edit: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {<<: *claim, volumeMode: Filesystem}}]}}}

claim-class: {object: {apiVersion: v1, kind: PersistentVolumeClaim, spec: {<<: *claim, storageClassName: a}}, edit: {spec: {storageClassName: b}}, refused: true}
claim-first-class: {object: {apiVersion: v1, kind: PersistentVolumeClaim, spec: *claim}, edit: {spec: {storageClassName: b}}}

binding-role:
  object: &binding {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: {kind: ClusterRole, name: a}}
  edit: {roleRef: {name: b}}
  refused: true
binding-default-spelt-out: {object: *binding, edit: {roleRef: {apiGroup: rbac.authorization.k8s.io}}}
cluster-binding-role: {object: {<<: *binding, kind: ClusterRoleBinding}, edit: {roleRef: {name: b}}, refused: true}

configmap-immutable: {object: {apiVersion: v1, kind: ConfigMap, immutable: true, data: {a: b}}, edit: {data: {a: c}}, refused: true}
configmap-turns-immutable: {object: {apiVersion: v1, kind: ConfigMap, data: {a: b}}, edit: {immutable: true, data: {a: c}}}
secret-immutable: {object: {apiVersion: v1, kind: Secret, immutable: true, stringData: {a: b}}, edit: {stringData: {a: c}}, refused: true}
secret-type: {object: &secret {apiVersion: v1, kind: Secret, stringData: {a: b}}, edit: {type: example.org/token}, refused: true}
secret-default-spelt-out: {object: *secret, edit: {type: Opaque}}
