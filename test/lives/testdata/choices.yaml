# Guards and loops that pick one of several documents for a name. An outage must not pick another.

a loop that breaks at the first size that fits keeps its choice:
  - steps:
      - |
        {{- range $n := list 10 100 1000 }}
        {{- if ge $n (int ($env.need | default 1)) }}
        === app
        spec: {size: {{ $n }} }
        {{- break }}
        {{- end }}
        {{- end }}
    environment: {need: 50}
    story: [+app]
  - {environment: {}}

a loop that breaks at the first zone the environment does not exclude keeps its choice:
  - steps:
      - |
        {{- range $z := list "a" "b" }}
        {{- if has $z ($env.excluded | default list) }}{{ continue }}{{ end }}
        === app
        spec: {zone: {{ $z }} }
        {{- break }}
        {{- end }}
    environment: {excluded: [a]}
    story: [+app]
  - {environment: {}, specs: {app: {zone: b}}}

two guards on a key and on its map keep the choice:
  - steps:
      - |
        {{- if $env.db.large }}
        === app
        spec: {size: large}
        {{- end }}
        {{- if not $env.db }}
        === app
        spec: {size: small}
        {{- end }}
    environment: {db: {large: true}}
    story: [+app]
  - {environment: {}}

two guards on two keys of the environment keep the choice:
  - steps:
      - |
        {{- if $env.prod }}
        === app
        spec: {size: large}
        {{- end }}
        {{- if not $env.tier }}
        === app
        spec: {size: small}
        {{- end }}
    environment: {prod: true, tier: gold}
    story: [+app]
  - {environment: {}}

two opposite guards on Ready after one separator keep the choice:
  - steps:
      - |
        === db
        ---
        {{- if (eq (getResourceCondition "Ready" $db).Status "True") }}
        apiVersion: example.org/v1
        kind: Thing
        metadata:
          annotations:
            ~/composition-resource-name: app
        spec: {size: large}
        {{- end }}
        {{- if not (eq (getResourceCondition "Ready" $db).Status "True") }}
        apiVersion: example.org/v1
        kind: Thing
        metadata:
          annotations:
            ~/composition-resource-name: app
        spec: {size: small}
        {{- end }}
    story: [+app +db, ~app]
  - {trouble: {db: unready}, specs: {app: {size: large}}}

the first ready object of a lookup stays chosen:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        {{- range getExtraResources . "c" }}
        {{- if ne (getResourceCondition "Ready" .resource).Status "True" }}{{ continue }}{{ end }}
        === app
        spec: {net: {{ .resource.metadata.name }} }
        {{- break }}
        {{- end }}
    required: {c: [{metadata: {name: a}, status: {id: a, conditions: [{type: Ready, status: "True"}]}}, {metadata: {name: b}, status: {id: b, conditions: [{type: Ready, status: "True"}]}}]}
    story: [+app]
  - {required: {c: [{metadata: {name: a}, status: {id: a, conditions: [{type: Ready, status: "False"}]}}, {metadata: {name: b}, status: {id: b, conditions: [{type: Ready, status: "True"}]}}]}}

a loop that breaks at a preferred replica once it is ready keeps its choice:
  - steps:
      - |
        === a
        === b
        {{- range $z := list "a" "b" }}
        {{- if or (eq (getResourceCondition "Ready" (getComposedResource $ $z | default dict)).Status "True") (eq $z "b") }}
        === app
        spec: {target: {{ $z }} }
        {{- break }}
        {{- end }}
        {{- end }}
    story: [+a +app +b, ~app]
  - {trouble: {a: unready}, specs: {app: {target: a}}}

an index over a status list stays while the trouble lasts:
  - steps:
      - |
        === db
        {{- range $i, $z := $db.status.zones }}
        === disk-{{$z}}
        spec: {priority: {{ $i }} }
        {{- end }}
    statuses: {db: {zones: [a, b]}}
    story: [+db, +disk-a +disk-b]
  - {statuses: {db: {zones: [b], conditions: [{type: Ready, status: "False"}]}}, specs: {disk-b: {priority: 1}}}

a with on a value or its fallback keeps the value:
  - steps:
      - |
        {{- with $env.size | default "small" }}
        === app
        spec: {size: {{ . }} }
        {{- end }}
    environment: {size: large}
    story: [+app]
  - {environment: {}}

a fallback in a later step does not take over:
  - steps:
      - |
        === keep
        {{- if $env.large }}
        === app
        spec: {size: large}
        {{- end }}
      - |
        === other
        {{- if not $env.large }}
        === app
        spec: {size: small}
        {{- end }}
    environment: {large: true}
    story: [+app +keep +other]
  - {environment: {}}

the spec arrives where an index over the spec picks a lost value:
  - steps:
      - |
        === db
        {{- range $i, $z := $xr.spec.zones }}
        === vm-{{$z}}
        spec: {count: {{ $xr.spec.n }}, s: {{ index ($db.status.subnets | default (list "none" "none")) $i }} }
        {{- end }}
    story: [+db +vm-a +vm-b, ~vm-a ~vm-b]
    spec: {zones: [a, b], "n": 1}
    environment: {}
    statuses: {db: {subnets: [s1, s2]}}
  - {spec: {zones: [a, b], "n": 2}, story: [~vm-a ~vm-b], trouble: {db: bare}}

the spec arrives where an index names a resource whose item is lost:
  - steps:
      - |
        {{- range $i, $h := list ($env.a | default "x") "b" }}
        === dns-{{$i}}
        spec: {count: {{ $xr.spec.n }}, h: {{ $h }} }
        {{- end }}
    story: [+dns-0 +dns-1]
    spec: {"n": 1}
    environment: {a: a}
    statuses: {db: {host: h}}
  - {spec: {"n": 2}, story: [~dns-0 ~dns-1], environment: {}}
