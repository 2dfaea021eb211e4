# What status and wait need, for the XRs of example/release. Bind it with a ClusterRoleBinding.
#
# It leaves out Secrets. An XR that composes or reads one, as that example does, is then
# shown from its conditions and its other resources, with no replay of its pipeline.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: function-sync-waves-status
rules:
  # The pipeline to replay. Leave out environmentconfigs if no step loads any.
  - apiGroups: [apiextensions.crossplane.io]
    resources: [compositions, compositionrevisions, environmentconfigs]
    verbs: [get, list]
  # Your XRs and claims. For approve and thaw, add patch.
  - apiGroups: [example.org]
    resources: [appreleases]
    verbs: [get, list]
  # What they compose.
  - apiGroups: [""]
    resources: [services]
    verbs: [list]
  - apiGroups: [postgresql.cnpg.io]
    resources: [clusters]
    verbs: [list]
  - apiGroups: [argoproj.io]
    resources: [analysisruns]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [list]
  # What their templates look up.
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list]
