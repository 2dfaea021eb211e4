# promtool test rules alerts.promtool.yaml
rule_files: [alerts.yaml]
tests:
  - name: a lost value alerts before its grace ends, with or without waves
    interval: 1m
    input_series:
      - series: kube_customresource_xr_condition{name="shop", type="ChangesApplied2", reason="WaitingForValue"}
        values: 0x20
      - series: kube_customresource_xr_condition{name="shop", type="Ready", reason="Available"}
        values: 1x20
    alert_rule_test:
      - {eval_time: 2m, alertname: ChangeWithheld}
      - eval_time: 4m
        alertname: ChangeWithheld
        exp_alerts:
          - exp_labels: {name: shop}
            exp_annotations: {summary: "A change to shop waits for a value, or for a confirmation."}
      - {eval_time: 20m, alertname: RolloutFailed}

  - name: a failure alerts, and a rollout that is complete doesn't
    interval: 1m
    input_series:
      - series: kube_customresource_xr_condition{name="shop", type="WavesReady", reason="Failed"}
        values: 0x10
      - series: kube_customresource_xr_condition{name="blog", type="WavesReady", reason="Complete"}
        values: 1x70
    alert_rule_test:
      - {eval_time: 4m, alertname: RolloutFailed}
      - eval_time: 6m
        alertname: RolloutFailed
        exp_alerts:
          - exp_labels: {name: shop}
            exp_annotations: {summary: A resource of shop has failed.}
      - {eval_time: 70m, alertname: RolloutStuck}

  - name: a wait counts across its reasons, and a gate is no wait
    interval: 1m
    input_series:
      - series: kube_customresource_xr_condition{name="shop", type="WavesReady", reason="Waiting"}
        values: 0x30 stale
      - series: kube_customresource_xr_condition{name="shop", type="WavesReady", reason="WaitingForValue"}
        values: _x31 0x40
      - series: kube_customresource_xr_condition{name="blog", type="WavesReady", reason="WaitingForGate"}
        values: 0x70
    alert_rule_test:
      - {eval_time: 59m, alertname: RolloutStuck}
      - eval_time: 61m
        alertname: RolloutStuck
        exp_alerts:
          - exp_labels: {name: shop}
            exp_annotations: {summary: Something other than a gate has held up shop for an hour.}

  - name: an XR or a managed resource that isn't synced alerts, unless it is paused
    interval: 1m
    input_series:
      - series: kube_customresource_xr_condition{name="shop", type="Synced", reason="ReconcileError"}
        values: 0x20
      - series: kube_customresource_xr_condition{name="blog", type="Synced", reason="ReconcilePaused"}
        values: 0x20
      - series: kube_customresource_managed_condition{name="db", xr="wiki", type="Synced", reason="ReconcileError"}
        values: 0x20
      - series: kube_customresource_managed_condition{name="cache", xr="wiki", type="Synced", reason="ReconcilePaused"}
        values: 0x20
      - series: kube_customresource_managed_condition{name="queue", xr="wiki", type="Ready", reason="Creating"}
        values: 0x20
    alert_rule_test:
      - eval_time: 11m
        alertname: CompositionBroken
        exp_alerts:
          - exp_labels: {name: shop}
            exp_annotations: {summary: Crossplane can't reconcile shop.}
      - {eval_time: 14m, alertname: ProviderOutOfSync}
      - eval_time: 16m
        alertname: ProviderOutOfSync
        exp_alerts:
          - exp_labels: {name: db, xr: wiki}
            exp_annotations: {summary: The provider can't sync db of wiki.}
