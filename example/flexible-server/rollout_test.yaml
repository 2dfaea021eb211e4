# yaml-language-server: $schema=../../schemas/rollouttest.json
apiVersion: test.gotemplating.fn.crossplane.io/v1alpha1
kind: RolloutTest
metadata:
  name: the-configuration-outlives-an-outage
spec:
  xr: xr.yaml
  statuses:
    server: {status: {atProvider: {id: /servers/orders}}}
  steps:
    - name: the configuration waits for the server's id
      expect:
        order: [server, config]
        resources:
          config: {spec: {forProvider: {serverId: /servers/orders, value: "200"}}}
        status: {serverId: /servers/orders}
        converged: true
        snapshot: snapshots/rollout.yaml
    - name: the server loses its status, and with it the id
      fail: server
      expect:
        kept: [config]
        unchanged: [config]
    - name: an edit waits as long as the outage lasts
      patch: {spec: {maxConnections: 500}}
      expect:
        unchanged: [config]
    - recover: server
      expect:
        changed: [config]
        resources:
          config: {spec: {forProvider: {serverId: /servers/orders, value: "500"}}}
        converged: true
---
apiVersion: test.gotemplating.fn.crossplane.io/v1alpha1
kind: RolloutTest
metadata:
  name: no-server-no-configuration
spec:
  xr: xr.yaml
  fail: server
  steps:
    - expect:
        created: [server]
        held: [config]
        conditions:
          WavesReady: {status: "False", message: server}
