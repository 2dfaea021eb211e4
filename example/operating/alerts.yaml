# Prometheus rules, on the metrics of kube-state-metrics.yaml. Each drops the
# label reason, so that a wait whose reason changes doesn't start its time anew.
groups:
  - name: rollouts
    rules:
      - alert: RolloutFailed
        expr: |
          min by (customresource_kind, namespace, name) (
            kube_customresource_xr_condition{type=~"(WavesReady|ChangesApplied)[0-9]*", reason="Failed"}
          ) == 0
        for: 5m
        annotations:
          summary: A resource of {{ $labels.name }} has failed.

      # It fires well before the default grace of 15m lets a change through.
      - alert: ChangeWithheld
        expr: |
          min by (customresource_kind, namespace, name) (
            kube_customresource_xr_condition{type=~"(WavesReady|ChangesApplied)[0-9]*", reason=~"WaitingForValue|Protected"}
          ) == 0
        for: 3m
        annotations:
          summary: A change to {{ $labels.name }} waits for a value, or for a confirmation.

      - alert: RolloutStuck
        expr: |
          min by (customresource_kind, namespace, name) (
            kube_customresource_xr_condition{type=~"(WavesReady|ChangesApplied)[0-9]*", reason!="WaitingForGate"}
          ) == 0
        for: 1h
        annotations:
          summary: Something other than a gate has held up {{ $labels.name }} for an hour.

      - alert: CompositionBroken
        expr: |
          min by (customresource_kind, namespace, name) (
            kube_customresource_xr_condition{type="Synced", reason!="ReconcilePaused"}
          ) == 0
        for: 10m
        annotations:
          summary: Crossplane can't reconcile {{ $labels.name }}.

      # Such a resource usually stays Ready, so the XR's conditions stay True.
      - alert: ProviderOutOfSync
        expr: |
          min by (customresource_kind, namespace, name, xr) (
            kube_customresource_managed_condition{type="Synced", reason!="ReconcilePaused"}
          ) == 0
        for: 15m
        annotations:
          summary: The provider can't sync {{ $labels.name }} of {{ $labels.xr }}.
