apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: disks.refusals.example.org}
spec:
  group: refusals.example.org
  scope: Namespaced
  names: {kind: Disk, plural: disks}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
            spec:
              type: object
              x-kubernetes-validations:
                - {rule: "!has(oldSelf.key) || has(self.key)", message: key can't be removed}
              properties:
                zone: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: self == oldSelf}]}
                size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
                key: {type: string}
                class: {type: string, maxLength: 9, default: plain, x-kubernetes-validations: [{rule: self == oldSelf}]}
                label:
                  type: string
                  maxLength: 9
                  x-kubernetes-validations: [{rule: "oldSelf.hasValue() || self == 'first'", optionalOldSelf: true}]
                mounts:
                  type: array
                  maxItems: 9
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string, maxLength: 9}
                      path: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: self == oldSelf}]}
