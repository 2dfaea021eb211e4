# The --custom-resource-state-config-file of kube-state-metrics. It needs list and
# watch on these kinds, and on CustomResourceDefinitions.
kind: CustomResourceStateMetrics
spec:
  resources:
    # One entry for each kind of XR.
    - groupVersionKind: {group: example.org, version: v1alpha1, kind: AppRelease}
      labelsFromPath:
        name: [metadata, name]
        namespace: [metadata, namespace]
      metrics:
        - name: xr_condition
          help: 1 if the XR's condition is True, else 0
          each: &conditions
            type: Gauge
            gauge:
              path: [status, conditions]
              labelsFromPath:
                type: [type]
                reason: [reason]
              valueFrom: [status]
    # One entry for each kind of managed resource.
    - groupVersionKind: {group: dbforpostgresql.azure.m.upbound.io, version: v1beta1, kind: FlexibleServer}
      labelsFromPath:
        name: [metadata, name]
        namespace: [metadata, namespace]
        xr: [metadata, labels, crossplane.io/composite]
      metrics:
        - name: managed_condition
          help: 1 if the managed resource's condition is True, else 0
          each: *conditions
