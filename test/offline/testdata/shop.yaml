apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: shops.example.org}
spec:
  group: example.org
  names: {kind: Shop, plural: shops}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [region, services]
            properties:
              region: {type: string}
              size: {type: string, enum: [small, large], default: small}
              backups: {type: boolean, default: false}
              services:
                type: array
                items:
                  type: object
                  required: [name, image]
                  properties:
                    name: {type: string}
                    image: {type: string}
                    replicas: {type: integer, default: 2}
          status:
            type: object
            properties:
              host: {type: string}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: shop}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Shop}
  mode: Pipeline
  pipeline:
  - step: render
    functionRef: {name: function-sync-waves}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
          {{- define "metadata" }}
          metadata:
            labels: {app.kubernetes.io/part-of: shop}
            annotations:
              {{ setResourceNameAnnotation .name }}
              gotemplating.fn.crossplane.io/sync-wave: "{{ .wave }}"
          {{- end }}
          {{- $xr := .observed.composite.resource }}
          {{- $db := getComposedResource . "db" }}
          ---
          apiVersion: example.crossplane.io/v1
          kind: Database
          {{- template "metadata" dict "name" "db" "wave" 1 }}
          spec:
            forProvider: {region: {{ $xr.spec.region }}, size: {{ $xr.spec.size }} }
            writeConnectionSecretToRef: {name: {{ $xr.metadata.name }}-db}
          {{- if $xr.spec.backups }}
          ---
          apiVersion: example.crossplane.io/v1
          kind: Vault
          {{- template "metadata" dict "name" "vault" "wave" 2 }}
          spec:
            forProvider: {host: {{ $db.status.atProvider.host }} }
          {{- end }}
          {{- range $xr.spec.services }}
          {{- $name := printf "%s-%s" $xr.metadata.name .name }}
          ---
          apiVersion: v1
          kind: Secret
          {{- template "metadata" dict "name" (print .name "-secret") "wave" 2 }}
            name: {{ $name }}
          data:
            password: {{ $.observed.resources.db.connectionDetails.password }}
          ---
          apiVersion: apps/v1
          kind: Deployment
          {{- template "metadata" dict "name" .name "wave" 3 }}
            name: {{ $name }}
          spec:
            replicas: {{ .replicas }}
            selector: {matchLabels: {app: {{ $name }} } }
            template:
              metadata: {labels: {app: {{ $name }} } }
              spec:
                containers:
                - name: main
                  image: {{ .image | quote }}
                  ports: [{containerPort: 8080}]
                  resources: {requests: {cpu: 100m, memory: 128Mi}}
                  envFrom: [{secretRef: {name: {{ $name }} } }]
                  env:
                  - {name: DB_HOST, value: {{ $db.status.atProvider.host | quote }} }
          ---
          apiVersion: v1
          kind: Service
          {{- template "metadata" dict "name" (print .name "-service") "wave" 4 }}
            name: {{ $name }}
          spec:
            selector: {app: {{ $name }} }
            ports: [{port: 80, targetPort: 8080}]
          {{- end }}
          {{- with $db.status.atProvider.host }}
          ---
          apiVersion: example.org/v1
          kind: Shop
          status: {host: {{ . | quote }} }
          {{- end }}
