# An outage neither opens a gate nor lets a release skip its turn.

a release doesn't go past a failed migration that an outage stops printing:
  - steps:
      - |
        {{ if $env.db }}
        === migrate 1
        spec: {v: {{ $xr.spec.v }} }
        {{ end }}
        === app 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {db: true}
    spec: {v: a}
    story: [+migrate, +app]
  - {spec: {v: b}, trouble: {migrate: unready}, story: [~migrate]}
  - {environment: {}, trouble: {migrate: unready}}

an outage doesn't take a gate away:
  - steps:
      - |
        {{- if $env.approvals }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        {{- end }}
        === production 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {approvals: true}
    spec: {v: a}
    annotations: {approve.~/go: a}
    story: [+production]
  - {spec: {v: b}, reason: WaitingForGate}
  - {environment: {}}

an outage doesn't open a gate:
  - steps:
      - |
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {open: {{ not $env.freeze }} }
        === production 2
        spec: {v: {{ $xr.spec.v }} }
        {{- if $xr.spec.old }}
        === old 2
        {{- end }}
    input: {waves: {updates: Ordered}}
    environment: {freeze: false}
    spec: {v: a, old: true}
    story: [+old +production]
  - {environment: {freeze: true}, spec: {v: b}, reason: WaitingForGate}
  - {environment: {}}

an outage that hides a release's change doesn't let it past its gate:
  - steps:
      - |
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        === production 2
        spec: {image: {{ $env.image | default "old" }} }
    input: {waves: {updates: Ordered}}
    environment: {image: old}
    spec: {v: a}
    annotations: {approve.~/go: a}
    story: [+production]
  - {environment: {image: new}, spec: {v: b}, reason: WaitingForGate}
  - {environment: {}}
  - {environment: {image: new}, reason: WaitingForGate}
