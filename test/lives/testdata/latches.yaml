# On the peer, a resource is kept by a guard that latches: "if the source is ready, or I exist".
# Such a guard decides whether the resource is printed, and bears on none of its fields.

a change of the spec arrives behind a latch while the source is unready:
  - steps: &latched
      - |
        === db
        {{- if or (eq (getResourceCondition "Ready" $db).Status "True") (getComposedResource . "app") }}
        === app
        spec: {replicas: {{ $xr.spec.replicas }}, host: {{ $db.status.host | default "none" }} }
        {{- end }}
    spec: {replicas: 1}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {spec: {replicas: 2}, trouble: {db: unready}, story: [~app], specs: {app: {replicas: 2, host: h1}}}

behind a latch, only the field that has lost its value waits:
  - {steps: *latched, spec: {replicas: 1}, statuses: {db: {host: h1}}, story: [+db, +app]}
  - {trouble: {db: bare}, unwritten: true}
  - {spec: {replicas: 2}, trouble: {db: bare}, story: [~app], specs: {app: {replicas: 2, host: h1}}}

a change of the spec arrives behind a latch on the environment:
  - steps:
      - |
        {{- if or $env.enabled (getComposedResource . "app") }}
        === app
        spec: {replicas: {{ $xr.spec.replicas }} }
        {{- end }}
    spec: {replicas: 1}
    environment: {enabled: true}
    story: [+app]
  - {spec: {replicas: 2}, environment: {}, story: [~app], specs: {app: {replicas: 2}}}

a field that the spec removes goes behind a latch:
  - steps:
      - |
        === db
        {{- if or $db.status.host (hasKey ($.observed.resources | default dict) "app") }}
        === app
        spec: {{ toJson $xr.spec.app }}
        {{- end }}
    spec: {app: {image: a, debug: true}}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {spec: {app: {image: a}}, trouble: {db: bare}, story: [~app], specs: {app: {image: a}}}

a release goes on behind a latch on the XR's own Ready:
  - steps:
      - |
        === db 1
        spec: {v: {{ $xr.spec.v }} }
        {{- if or (eq (getResourceCondition "Ready" $xr).Status "True") (getComposedResource . "dns") }}
        === dns 2
        spec: {v: {{ $xr.spec.v }} }
        {{- end }}
    input: {waves: {updates: Ordered}}
    spec: {v: a}
    story: [+db, +dns]
  - {spec: {v: b}, story: [~db, ~dns], reason: Complete}

a guard that picks one of two documents still holds the fields:
  - steps:
      - |
        === db
        {{- if eq (getResourceCondition "Ready" $db).Status "True" }}
        === app
        spec: {mode: live}
        {{- else }}
        === app
        spec: {mode: starting}
        {{- end }}
    story: [+app +db, ~app]
  - {trouble: {db: unready}, specs: {app: {mode: live}}}

so do two guards that pick with opposite tests:
  - steps:
      - |
        {{- if $env.large }}
        === app
        spec: {size: large}
        {{- end }}
        {{- if not $env.large }}
        === app
        spec: {size: small}
        {{- end }}
    environment: {large: true}
    story: [+app]
  - {environment: {}, unwritten: true}

a counted name doesn't pass to the next turn when an outage skips one:
  - steps:
      - |
        === db
        {{- $n := 0 }}
        {{- range $zone := list "a" "b" }}
        {{- if or (eq $zone "b") $db.status.host }}
        {{- $n = add1 $n }}
        === disk-{{$n}}
        spec: {zone: {{ $zone }} }
        {{- end }}
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db +disk-1, +disk-2 ~disk-1]
  - {trouble: {db: bare}, specs: {disk-1: {zone: a}, disk-2: {zone: b}}}

a default behind a latch doesn't come back when the block that prints over it stops:
  - steps:
      - |
        === db
        {{- if or (not $xr.spec.off) (hasKey ($.observed.resources | default dict) "web") }}
        === web
        spec: {host: unknown}
        {{- end }}
        {{- if $db.status.host }}
        === web
        spec: {host: {{ $db.status.host }} }
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {spec: {"off": true}}
  - {trouble: {db: bare}, specs: {web: {host: h1}}}

the spec passes a latch with a default that is written over inside it:
  - steps:
      - |
        === db
        {{- if or (eq (getResourceCondition "Ready" $db).Status "True") (getComposedResource $ "app") }}{{ $r := 1 }}{{ if $xr.spec.replicas }}{{ $r = $xr.spec.replicas }}{{ end }}
        === app
        spec: {replicas: {{ $r }} }
        {{- end }}
    spec: {replicas: 1}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {spec: {replicas: 2}, trouble: {db: unready}, story: [~app], specs: {app: {replicas: 2}}}

the spec passes a latch with a dict that is made and merged inside it:
  - steps:
      - |
        === db
        {{- if or (eq (getResourceCondition "Ready" $db).Status "True") (getComposedResource $ "app") }}{{ $d := dict }}{{ $_ := set $d "replicas" $xr.spec.replicas }}
        === app
        spec: {{ toJson $d }}
        {{- end }}
    spec: {replicas: 1}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {spec: {replicas: 2}, trouble: {db: unready}, story: [~app], specs: {app: {replicas: 2}}}

the spec passes a latch in a loop where a new item waits:
  - steps:
      - |
        === db
        {{- range $xr.spec.names }}
        {{- if or (eq (getResourceCondition "Ready" $db).Status "True") (getComposedResource $ .) }}
        === {{.}}
        spec: {replicas: {{ $xr.spec.replicas }} }
        {{- end }}{{ end }}
    spec: {replicas: 1, names: [app]}
    story: [+db, +app]
  - {spec: {replicas: 2, names: [app, web]}, trouble: {db: unready}, story: [~app], specs: {app: {replicas: 2}}}

the spec passes a latch that is written with continue:
  - steps:
      - |
        === db
        {{- range list "app" }}
        {{- if not (or (eq (getResourceCondition "Ready" $db).Status "True") (getComposedResource $ "app")) }}{{ continue }}{{ end }}
        === {{.}}
        spec: {replicas: {{ $xr.spec.replicas }} }
        {{- end }}
    spec: {replicas: 1}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {spec: {replicas: 2}, trouble: {db: unready}, story: [~app], specs: {app: {replicas: 2}}}

the spec passes a latch in a later step over an earlier document:
  - steps:
      - |
        === db
        === app
        spec: {replicas: 0}
      - |
        === other
        {{- if or (eq (getResourceCondition "Ready" $db).Status "True") (getComposedResource $ "app") }}
        === app
        spec: {replicas: {{ $xr.spec.replicas }} }
        {{- end }}
    spec: {replicas: 1}
    statuses: {db: {host: h1}}
    story: [+app +db +other, ~app]
  - {spec: {replicas: 2}, trouble: {db: unready}, story: [~app], specs: {app: {replicas: 2}}}

an inner test that repeats the latch keeps its field:
  - steps:
      - |
        === db
        {{- if or (eq (getResourceCondition "Ready" $db).Status "True") (getComposedResource $ "app") }}
        === app
        spec:
          a: b
          {{- if (eq (getResourceCondition "Ready" $db).Status "True") }}
          public: true
          {{- end }}
        {{- end }}
    story: [+db, +app]
  - {trouble: {db: unready}}

a variable that the guard declares keeps its field:
  - steps:
      - |
        === db
        {{- if $h := or $db.status.host (and (getComposedResource $ "app") "pending") }}
        === app
        spec: {host: {{ $h }} }
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {trouble: {db: bare}}

the spec passes a latch that is kept in a variable:
  - steps:
      - |
        === db
        {{- $show := or $db.status.host (getComposedResource . "app") }}
        {{- if and $xr.spec.replicas $show }}
        === app
        spec: {replicas: {{ $xr.spec.replicas }} }
        {{- end }}
    spec: {replicas: 1}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {spec: {replicas: 2}, trouble: {db: bare}, story: [~app], specs: {app: {replicas: 2}}}

an or that is true either way still holds what is made from its value:
  - steps:
      - |
        {{- $size := or $env.size "small" }}
        === app
        spec:
          {{- with $size }}
          size: {{ . }}
          {{- end }}
          {{- if eq $size "small" }}
          shared: true
          {{- end }}
          {{- if hasPrefix "l" $size }}
          backups: true
          {{- end }}
    environment: {size: large}
    story: [+app]
  - {environment: {}, unwritten: true}

an and that the spec makes false removes its field in an outage:
  - steps:
      - |
        === app
        spec:
          v: 1
          {{- if and (not $env.restricted) $xr.spec.public }}
          public: true
          {{- end }}
    environment: {restricted: false}
    spec: {public: true}
    story: [+app]
  - {environment: {}, spec: {public: false}, story: [~app], specs: {app: {v: 1}}}

a flag that production forces on keeps its field when the environment goes:
  - steps:
      - |
        {{- $prod := eq ($env.tier | default "dev") "prod" }}{{ $ha := and (not $prod) $xr.spec.b }}{{ if $prod }}{{ $ha = true }}{{ end }}
        === app
        spec:
          keep: 1
          v: {{ if $ha }}one{{ else }}two{{ end }}
    story: [+app]
    environment: {tier: prod}
    spec: {b: false}
  - {environment: {}, unwritten: true}

an or overwritten under a kept test keeps its field when the environment goes:
  - steps:
      - |
        {{- $prod := eq ($env.tier | default "") "prod" }}{{ $x := or $prod $xr.spec.b }}{{ if $prod }}{{ $x = false }}{{ end }}
        === app
        spec:
          keep: 1
          v: {{ if $x }}one{{ else }}two{{ end }}
    story: [+app]
    environment: {tier: prod}
    spec: {b: true}
  - {environment: {}, unwritten: true}

a ternary of a latch keeps its field when db is unready:
  - steps:
      - |
        {{- $ready := eq (getResourceCondition "Ready" $db).Status "True" }}{{ $exists := not (empty (getComposedResource . "app")) }}
        === db
        {{- $on := or $ready $exists }}
        === app
        spec:
          keep: 1
          v: {{ if ternary false $on $ready }}one{{ else }}two{{ end }}
    story: [+app +db]
    statuses: {db: {host: h1}}
    spec: {b: true}
  - {trouble: {db: unready}, unwritten: true}

a flag with a default, compared as text keeps its field when the environment goes:
  - steps:
      - |
        {{- $tls := or $env.tls true }}
        === app
        spec:
          keep: 1
          v: {{ if eq (toString $tls) "true" }}one{{ else }}two{{ end }}
    story: [+app]
    environment: {tls: "false"}
    spec: {b: true}
  - {environment: {}, unwritten: true}

regexFind on an or keeps its field when the environment goes:
  - steps:
      - |
        {{- $t := or $env.tier "dev" }}
        === app
        spec:
          keep: 1
          v: {{ if regexFind "^dev" $t }}one{{ else }}two{{ end }}
    story: [+app]
    environment: {tier: prod}
    spec: {b: true}
  - {environment: {}, unwritten: true}

the spec arrives behind a latch set under the spec:
  - steps:
      - |
        {{- $ready := eq (getResourceCondition "Ready" $db).Status "True" }}{{ $exists := not (empty (getComposedResource . "app")) }}
        === db
        {{- $on := false }}{{ if $xr.spec.n }}{{ $on = or $ready $exists }}{{ end }}
        {{- if $on }}
        === app
        spec: {count: {{ $xr.spec.n }} }
        {{- end }}
    story: [+db, +app]
    spec: {"n": 1}
    environment: {}
    statuses: {db: {host: h}}
  - {spec: {"n": 2}, story: [~app], trouble: {db: unready}}

the spec arrives behind a latch on my own status:
  - steps:
      - |
        === db
        {{- if or $db.status.host (getComposedResource . "app").status.conditions }}
        === app
        spec: {count: {{ $xr.spec.n }} }
        {{- end }}
    story: [+db, +app]
    spec: {"n": 1}
    environment: {}
    statuses: {db: {host: h}}
  - {spec: {"n": 2}, story: [~app], trouble: {db: bare}}
