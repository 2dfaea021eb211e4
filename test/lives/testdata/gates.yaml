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
  - {environment: {}, unwritten: true}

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

an outage doesn't take away a gate in an else:
  - steps:
      - |
        {{- if not $env.approvals }}
        {{- else }}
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

a gate that an outage stops printing doesn't hold the waves before it:
  - steps:
      - |
        === staging 0
        spec: {v: {{ $xr.spec.v }} }
        {{- if $env.approvals }}
        >>> Gate
        metadata:
          name: go
          annotations:
            ~/sync-wave: "1"
        spec: {approval: true, release: {{ $xr.spec.v }} }
        {{- end }}
        === production 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {approvals: true}
    spec: {v: a}
    annotations: {approve.~/go: a}
    story: [+staging, +production]
  - {environment: {}, spec: {v: b}, story: [~staging]}

a gate whose wave is computed may stand before any wave:
  - steps:
      - |
        {{- if $env.approvals }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1{{ $xr.spec.zero }}"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        {{- end }}
        === staging 1
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {approvals: true}
    spec: {v: a, zero: 0}
    annotations: {approve.~/go: a}
    story: [+staging]
  - {environment: {}, spec: {v: b, zero: 0}, says: [a gate depends on the environment]}

a key that is removed from a gate's condition has a grace:
  - steps:
      - |
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {open: {{ not $env.flags.freeze }} }
        === production 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {flags: {freeze: false, other: 1}}
    spec: {v: a}
    story: [+production]
  - {environment: {flags: {freeze: true, other: 1}}, spec: {v: b}, reason: WaitingForGate}
  - {environment: {flags: {other: 1}}}
  - {wait: 16m, story: [~production]}

one thaw confirms that a gate's value is gone for good:
  - steps:
      - |
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {open: {{ not $env.freeze }} }
        === production 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {freeze: false}
    spec: {v: a}
    story: [+production]
  - {environment: {}, spec: {v: b}}
  - {thaw: [production], story: [~production]}
  - {spec: {v: c}, story: [~production]}

a gate with Follow opens when the object that shut it is deleted:
  - steps:
      - |
        >>> ExtraResources
        requirements: {freeze: {apiVersion: v1, kind: ConfigMap, matchLabels: {freeze: all} }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1", ~/on-outage: Follow}}
        spec: {open: {{ not (getExtraResources . "freeze") }} }
        === production 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    required: {freeze: []}
    spec: {v: a}
    story: [+production]
  - {required: {freeze: [{metadata: {name: holidays}}]}, spec: {v: b}, reason: WaitingForGate}
  - {required: {freeze: []}, story: [~production]}

a lost value in a gate's message holds nothing:
  - steps:
      - |
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec:
          open: true
          message: Ask {{ $env.owner | default "somebody" }}
        === production 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {owner: payments}
    spec: {v: a}
    story: [+production]
  - {environment: {}, spec: {v: b}, story: [~production]}

an outage that stops a gate and the depends-on that names it holds the gate's own wave:
  - steps:
      - |
        {{- if $env.approvals }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        {{- end }}
        === production 1
        {{- if $env.approvals }}
            ~/depends-on: go
        {{- end }}
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {approvals: true}
    spec: {v: a}
    annotations: {approve.~/go: a}
    story: [+production]
  - {spec: {v: b}, reason: WaitingForGate}
  - {environment: {}, specs: {production: {v: a}}}

a step that follows outages doesn't open its gates for a resource that is kept:
  - steps:
      - |
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {open: {{ not $env.freeze }} }
        === production 2
            ~/on-outage: Keep
        spec: {v: {{ $xr.spec.v }} }
    input: {onOutage: Follow, waves: {updates: Ordered}}
    environment: {freeze: false}
    spec: {v: a}
    story: [+production]
  - {environment: {freeze: true}, spec: {v: b}, reason: WaitingForGate}
  - {environment: {}}

an open gate that is printed holds nothing for a lost value in its guard:
  - steps:
      - |
        {{- if or $env.approvals $xr.spec.approvals }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {open: true}
        {{- end }}
        === production 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {approvals: true}
    spec: {v: a, approvals: true}
    story: [+production]
  - {environment: {}, spec: {v: b, approvals: true}, story: [~production]}

a gate with Follow may go when the object that called for it is deleted:
  - steps:
      - |
        >>> ExtraResources
        requirements: {freeze: {apiVersion: v1, kind: ConfigMap, matchLabels: {freeze: all} }}
        {{- if getExtraResources . "freeze" }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1", ~/on-outage: Follow}}
        spec: {open: false}
        {{- end }}
        === production 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    required: {freeze: []}
    spec: {v: a}
    story: [+production]
  - {required: {freeze: [{metadata: {name: holidays}}]}, spec: {v: b}, reason: WaitingForGate}
  - {required: {freeze: []}, story: [~production]}

an outage doesn't open a gate for a later step:
  - steps:
      - |
        === staging 0
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {open: {{ not $env.freeze }} }
      - &production |
        === docs 0
        spec: {v: {{ $xr.spec.v }} }
        === production 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    everyStep: true
    environment: {freeze: false}
    spec: {v: a}
    story: [+docs +staging, +production]
  - {environment: {freeze: true}, spec: {v: b}, story: [~docs]}
  - {environment: {}, unwritten: true}
  - {wait: 48h, unwritten: true}
  - {thaw: [production], story: [~production]}
  - {environment: {freeze: false}, spec: {v: c}, story: [~docs, ~production]}

an outage doesn't take a gate away from a later step:
  - steps:
      - |
        === staging 0
        {{- if $env.approvals }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        {{- end }}
      - *production
    input: {waves: {updates: Ordered}}
    everyStep: true
    environment: {approvals: true}
    spec: {v: a}
    annotations: {approve.~/go: a}
    story: [+docs +staging, +production]
  - {spec: {v: b}, story: [~docs]}
  - {environment: {}, unwritten: true}
  - {environment: {approvals: false}, story: [~production]}

a key that is removed from a gate's condition has a grace in a later step too:
  - steps:
      - |
        === staging 0
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {open: {{ not $env.flags.freeze }} }
      - *production
    input: {waves: {updates: Ordered}}
    everyStep: true
    environment: {flags: {freeze: false, other: 1}}
    spec: {v: a}
    story: [+docs +staging, +production]
  - {environment: {flags: {freeze: true, other: 1}}, spec: {v: b}, story: [~docs]}
  - {environment: {flags: {other: 1}}}
  - {wait: 10m, unwritten: true}
  - {wait: 6m, story: [~production]}
  - {spec: {v: c}, story: [~docs, ~production]}

a gate on a resource that is dropped on purpose holds nothing in a later step:
  - steps:
      - |
        === staging 0
        {{- if $xr.spec.db }}
        === db 0
        {{- end }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {open: {{ ne ($db.status.phase | default "") "busy" }} }
      - *production
    input: {waves: {updates: Ordered}}
    everyStep: true
    statuses: {db: {phase: idle}}
    spec: {v: a, db: true}
    story: [+db +docs +staging, +production]
  - {spec: {v: a}, story: [-db]}
  - {spec: {v: b}, story: [~docs, ~production]}

an outage doesn't take away the gate of a loop's turn:
  - steps:
      - |
        {{- range $name, $wave := $env.approvals }}
        >>> Gate
        metadata: {name: {{ $name }}, annotations: {~/sync-wave: "{{ $wave }}"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        {{- end }}
        === production 3
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    environment: {approvals: {qa: 1, security: 2}}
    spec: {v: a}
    annotations: {approve.~/qa: a, approve.~/security: a}
    story: [+production]
  - {spec: {v: b}, annotations: {approve.~/qa: b, approve.~/security: a}, reason: WaitingForGate}
  - {environment: {}}
  - {environment: {approvals: {qa: 1}}}
  - {wait: 16m, story: [~production]}

a list that an unready looked-up object shortens keeps its gate:
  - steps:
      - |
        >>> ExtraResources
        requirements: {f: {apiVersion: v1, kind: Policy, matchName: p} }
        === staging 0
        {{- range getExtraResources . "f" }}{{ range $name := .resource.status.approvers }}
        >>> Gate
        metadata: {name: {{ $name }}, annotations: {~/sync-wave: "1"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        {{- end }}{{ end }}
      - |
        === production 3
        spec: {v: {{ $xr.spec.v }} }
    story: [+staging, +production]
    input: {waves: {updates: Ordered}}
    everyStep: true
    spec: {v: a}
    annotations: {approve.~/qa: a, approve.~/sec: a}
    required: {f: [{metadata: {name: p}, status: {approvers: [qa, sec], conditions: [{type: Ready, status: "True"}]}}]}
  - {spec: {v: b}, annotations: {approve.~/qa: b, approve.~/sec: a}}
  - {required: {f: [{metadata: {name: p}, status: {approvers: [qa], conditions: [{type: Ready, status: "False"}]}}]}, specs: {production: {v: a}}}

a week after a gate's key is removed, the spec can drop a resource of a later step:
  - steps:
      - |
        === staging 0
        {{- range $name, $_ := $env.approvals }}
        >>> Gate
        metadata: {name: {{ $name }}, annotations: {~/sync-wave: "1"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        {{- end }}
      - |
        === production 3
        spec: {v: {{ $xr.spec.v }} }
        {{- if $xr.spec.x }}
        === extra 3
        {{- end }}
    story: [+staging, +extra +production]
    input: {waves: {updates: Ordered}}
    everyStep: true
    environment: {approvals: {qa: 1, sec: 2}}
    spec: {v: a, x: true}
    annotations: {approve.~/qa: a, approve.~/sec: a}
  - {environment: {approvals: {qa: 1}}}
  - {wait: "16m"}
  - {wait: "168h", spec: {v: a}, story: [-extra]}

a gate that is printed only while the XR is ready doesn't keep it from healing:
  - steps:
      - |
        === staging 0
        {{- if eq (getResourceCondition "Ready" $xr).Status "True" }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {open: true }
        {{- end }}
      - |
        === production 3
        spec: {v: {{ $xr.spec.v }} }
        === last 4
        spec: {v: {{ $xr.spec.v }} }
    story: [+staging, +production, +last]
    input: {waves: {updates: Ordered}}
    everyStep: true
    spec: {v: a}
  - {spec: {v: b}, story: [~production, ~last]}
  - {delete: [production, last], story: [+production, +last]}
