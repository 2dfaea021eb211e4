---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.20.0
  name: gotemplates.gotemplating.fn.crossplane.io
spec:
  group: gotemplating.fn.crossplane.io
  names:
    categories:
    - crossplane
    kind: GoTemplate
    listKind: GoTemplateList
    plural: gotemplates
    singular: gotemplate
  scope: Namespaced
  versions:
  - name: v1beta1
    schema:
      openAPIV3Schema:
        description: |-
          A GoTemplate says which template a pipeline step renders, and how its
          resources are ordered. It is never stored in a cluster: its CRD only
          describes it to editors and validators.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          autoReady:
            description: |-
              AutoReady marks each of the step's resources ready or not ready, as a
              step that uses waves always does.
            type: boolean
          delims:
            description: Delims replace {{ and }}, in the template and its libraries.
            properties:
              left:
                description: Left opens an action.
                type: string
              right:
                description: Right closes an action.
                type: string
            type: object
          environment:
            description: Environment names the template's key when source is Environment.
            properties:
              key:
                description: |-
                  Key holds the template, in the context's
                  apiextensions.crossplane.io/environment.
                type: string
            type: object
          fileSystem:
            description: FileSystem names the template's files when source is FileSystem.
            properties:
              dirPath:
                description: |-
                  DirPath is a file, or a folder whose files count as one template, in name
                  order. Hidden entries and editors' backups are left out.
                type: string
            type: object
          inline:
            description: Inline holds the template when source is Inline.
            properties:
              options:
                description: Options apply when the input has no options of its own.
                items:
                  type: string
                type: array
              template:
                description: Template is the template's text.
                type: string
              templates:
                description: |-
                  Templates count as one template, with a --- line between each two. They
                  are used when template is empty.
                items:
                  type: string
                type: array
            type: object
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          libraries:
            description: Libraries lend their defines to the template. What they print
              is dropped.
            items:
              description: A TemplateSource says where a template's text is.
              properties:
                environment:
                  description: Environment names the template's key when source is
                    Environment.
                  properties:
                    key:
                      description: |-
                        Key holds the template, in the context's
                        apiextensions.crossplane.io/environment.
                      type: string
                  type: object
                fileSystem:
                  description: FileSystem names the template's files when source is
                    FileSystem.
                  properties:
                    dirPath:
                      description: |-
                        DirPath is a file, or a folder whose files count as one template, in name
                        order. Hidden entries and editors' backups are left out.
                      type: string
                  type: object
                inline:
                  description: Inline holds the template when source is Inline.
                  properties:
                    options:
                      description: Options apply when the input has no options of
                        its own.
                      items:
                        type: string
                      type: array
                    template:
                      description: Template is the template's text.
                      type: string
                    templates:
                      description: |-
                        Templates count as one template, with a --- line between each two. They
                        are used when template is empty.
                      items:
                        type: string
                      type: array
                  type: object
                source:
                  description: Source chooses among inline, fileSystem and environment.
                  enum:
                  - Inline
                  - FileSystem
                  - Environment
                  type: string
              type: object
            type: array
          metadata:
            type: object
          onOutage:
            default: Keep
            description: |-
              OnOutage says what a resource does when a value that it is made from goes
              missing: it stays as it is (Keep), or does what the template then says
              (Follow). A resource's annotation on-outage overrides it.
            enum:
            - Keep
            - Follow
            type: string
          options:
            description: |-
              Options are those of Go's text/template: missingkey=default,
              missingkey=invalid, missingkey=zero or missingkey=error.
            items:
              type: string
            type: array
          readiness:
            description: |-
              Readiness gives rules for whole kinds. A resource's own ready-when or
              failed-when wins over its kind's.
            items:
              description: |-
                A ReadinessRule says when the resources of a kind are ready, or have failed.
                It needs at least one of readyWhen and failedWhen.
              properties:
                apiVersion:
                  description: |-
                    APIVersion is the kind's. The rule also covers the group's other versions,
                    unless they have a rule of their own.
                  minLength: 1
                  type: string
                failedWhen:
                  description: FailedWhen is a CEL expression over the observed object,
                    which is self.
                  type: string
                kind:
                  description: Kind is that of the resources.
                  minLength: 1
                  type: string
                readyWhen:
                  description: ReadyWhen is a CEL expression over the observed object,
                    which is self.
                  type: string
              required:
              - apiVersion
              - kind
              type: object
            type: array
          renamed:
            additionalProperties:
              type: string
            description: |-
              Renamed maps a resource's old name to its new one. An XR that has the
              resource under the old name keeps it, and the template uses the new name.
            type: object
          source:
            description: Source chooses among inline, fileSystem and environment.
            enum:
            - Inline
            - FileSystem
            - Environment
            type: string
          ttl:
            description: |-
              TTL is how long Crossplane may go without calling the function again,
              such as 30s or 5m. It defaults to the function's --ttl. The XR's
              annotation gotemplating.fn.crossplane.io/ttl overrides it.
            type: string
          waves:
            description: |-
              Waves turns ordering on, even if it is empty. The annotations sync-wave
              and depends-on, and a Gate, turn it on too.
            properties:
              deletion:
                default: Unordered
                description: |-
                  Deletion says how resources go when the XR is deleted: all at once
                  (Unordered), or each before its predecessors (Reverse).
                enum:
                - Unordered
                - Reverse
                type: string
              grace:
                description: |-
                  Grace is how long a field is kept for a key that looks removed on purpose,
                  such as one tag of several. It is a duration such as 30s or 1h, and
                  defaults to 15m.
                type: string
              infer:
                description: |-
                  Infer makes a document depend on each composed resource that it needs a
                  value from without a guard.
                type: boolean
              timeout:
                description: |-
                  Timeout is how long a resource may be waited for until it counts as
                  failed, such as 30m. A resource's annotation timeout overrides it.
                type: string
              updates:
                default: Immediate
                description: |-
                  Updates says when a live resource gets a change: at once (Immediate), or
                  when its predecessors are ready with theirs (Ordered).
                enum:
                - Immediate
                - Ordered
                type: string
            type: object
        type: object
    served: true
    storage: true
