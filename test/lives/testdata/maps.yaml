# A key is lost from a map that is merged, used whole, or read by a computed key.

a loop over a merged map keeps the resource of a key that is lost:
  - steps:
      - |
        {{- range $name, $_ := merge (dict) $xr.spec.buckets $env.buckets }}
        === bucket-{{$name}}
        {{- end }}
    spec: {buckets: {app: {class: hot}}}
    environment: {buckets: {logs: {class: cold}, audit: {class: cold}}}
    story: [+bucket-app +bucket-audit +bucket-logs]
  - {environment: {buckets: {logs: {class: cold}}}}
  - {wait: 48h}

a loop over a merged map keeps the item of a key that an unready resource has lost:
  - steps:
      - |
        === db
        === app
        spec:
          env:
          {{- range $k, $v := mergeOverwrite (dict "MODE" "prod") ($db.status.outputs | default dict) }}
          - name: {{ $k }}
            value: {{ $v }}
          {{- end }}
    statuses: {db: {outputs: {HOST: h1, USER: u1}}}
    story: [+app +db, ~app]
  - {statuses: {db: {outputs: {USER: u1}}}, trouble: {db: unready}}

a key of the spec merged with the environment is kept beside another key of it:
  - steps:
      - |
        {{- $cfg := merge (deepCopy $xr.spec) $env }}
        === db
        spec:
          class: {{ $cfg.family }}.{{ $cfg.size | default "small" }}
    spec: {name: shop}
    environment: {family: r5, size: large}
    story: [+db]
  - {environment: {family: r5}}

a default doesn't show through two merges:
  - steps:
      - |
        {{- $given := mergeOverwrite (dict) $env $xr.spec }}
        {{- $cfg := mergeOverwrite (dict "size" "small") $given }}
        === db
        spec:
          class: {{ $cfg.family }}.{{ $cfg.size }}
    spec: {name: shop}
    environment: {family: r5, size: large}
    story: [+db]
  - {environment: {family: r5}}

a default doesn't show through two merges that are printed whole:
  - steps:
      - |
        {{- $given := merge (dict) $xr.spec.values $env.values }}
        === release
        spec:
          values: {{ mergeOverwrite (dict "storage" "1Gi") $given | toYaml | nindent 4 }}
    spec: {values: {image: v1}}
    environment: {values: {storage: 50Gi, tier: gold}}
    story: [+release]
  - {environment: {values: {tier: gold}}}

a guard on the keys of a map keeps its resource beside a test of one key:
  - steps:
      - |
        === app
        {{- if and $env.features.enabled (has "backups" (keys $env.features)) }}
        === vault
        {{- end }}
    environment: {features: {enabled: true, backups: daily}}
    story: [+app +vault]
  - {environment: {features: {enabled: true}}}

a key that the environment names is kept when it is lost:
  - steps:
      - |
        === app
        spec:
          subnet: {{ index $env.subnets $env.region | default "default" }}
    environment: {region: north, subnets: {north: n1, south: s1}}
    story: [+app]
  - {environment: {region: north, subnets: {south: s1}}}

a guard on a key that the environment names keeps its resource:
  - steps:
      - |
        === app
        {{- with index $env.peers $env.region }}
        === peering
        spec: {to: {{ . }} }
        {{- end }}
    environment: {region: north, peers: {north: n1, south: s1}}
    story: [+app +peering]
  - {environment: {region: north, peers: {south: s1}}}

a guard on a nested key that the environment names keeps its resource:
  - steps:
      - |
        === app
        {{- if dig "regions" $env.region "backups" false $env }}
        === vault
        {{- end }}
    environment: {region: north, regions: {north: {backups: true}, south: {backups: true}}}
    story: [+app +vault]
  - {environment: {region: north, regions: {south: {backups: true}}}}

a new image goes on while tags that are merged with the spec's are lost:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          tags: {{ merge (dict) $xr.spec.tags ($env.tags | default dict) | toYaml | nindent 4 }}
    spec: {image: v1, tags: {app: shop}}
    environment: {tags: {team: red}}
    story: [+app]
  - {environment: {}, spec: {image: v2, tags: {app: shop}}, story: [~app]}

a key whose value is an empty map is lost like any other:
  - steps:
      - |
        === base
        {{- range $name, $team := $env.teams }}
        === ns-{{$name}}
        spec: {size: {{ $team.size | default "small" }} }
        {{- end }}
    environment: {teams: {a: {}, b: {size: large}}}
    story: [+base +ns-a +ns-b]
  - {environment: {teams: {b: {size: large}}}}

a guard on a key whose value is an empty map keeps its resource while the environment is gone:
  - steps:
      - |
        === app
        {{- if hasKey ($env.features | default dict) "vault" }}
        === vault
        {{- end }}
    environment: {features: {vault: {}}}
    story: [+app +vault]
  - {environment: {}}

a secret that is a key into a merged map is in no message:
  - steps:
      - |
        === db
        {{ $m := merge (dict) ($env.m | default dict) (dict "z" "dflt") }}
        === app
        spec: {t: {{ get $m ((getComposedConnectionDetails . "db" | default dict).pw | default "" | b64dec) | default "d" }}{{ $env.m.bob | default 0 }} }
    environment: {m: {alice: 1, bob: 2}}
    secrets: {db: {pw: hunter2}}
    story: [+app +db]
  - {environment: {}, neverSay: [hunter2]}

a secret that is a key into a merged map is in no memo:
  - steps:
      - |
        === db
        {{ $m := merge (dict) $env.m (dict "z" "dflt") }}
        === es external-secrets.io/v1 ExternalSecret
        spec: {s: {{ hasKey $m ((getComposedConnectionDetails . "db" | default dict).pw | default "" | b64dec) }}, t: {{ get $m ((getComposedConnectionDetails . "db" | default dict).pw | default "" | b64dec) | default "d" }}, v: {{ $xr.spec.v }} }
    spec: {v: 1}
    environment: {m: {alice: 1, bob: 2}}
    secrets: {db: {pw: hunter2}}
    story: [+db +es]
  - {spec: {v: 2}, story: [~es], neverSay: [hunter2]}

a guard on a status field under a key that the environment names keeps its resource:
  - steps:
      - |
        === db
        >>> XApp
        status: {hosts: {north: {{ $db.status.host | default "" | quote }} } }
        {{ if dig "status" "hosts" $env.region "" $xr }}
        === app
        {{ end }}
    environment: {region: north}
    statuses: {db: {host: h}}
    story: [+db, +app]
  - {trouble: {db: bare}}

a context value under a key that the environment names is kept:
  - steps:
      - |
        === db
        >>> Context
        data: {hosts: {north: {{ $db.status.host | default "" | quote }} } }
      - |
        === app
        spec: {h: {{ index .context.hosts $env.region | default "none" }} }
    environment: {region: north}
    statuses: {db: {host: h}}
    story: [+app +db, ~app]
  - {trouble: {db: bare}}

a key that the environment names is kept when one item of a list loses it:
  - steps:
      - |
        === base
        {{ range $env.apps }}{{ if index .regions $env.region }}
        === app-{{.name}}
        {{ end }}{{ end }}
    environment: {region: north, apps: [{name: a, regions: {north: 1, south: 1}}, {name: b, regions: {north: 1, south: 1}}]}
    story: [+app-a +app-b +base]
  - {environment: {region: north, apps: [{name: a, regions: {south: 1}}, {name: b, regions: {north: 1, south: 1}}]}}

a key that the environment names is kept when one of two looked-up objects loses it:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        === app
        spec:
          l:
          {{- range getExtraResources . "c" }}
          - {{ index .resource.data $env.region | default "none" }}
          {{- end }}
    environment: {region: north}
    required: {c: [{metadata: {name: a}, data: {north: a, south: b}}, {metadata: {name: b}, data: {north: c, south: d}}]}
    story: [+app]
  - {required: {c: [{metadata: {name: a}, data: {south: b}}, {metadata: {name: b}, data: {north: c, south: d}}]}}

a connection detail that the environment names is kept when it is lost:
  - steps:
      - |
        === db
        === app
        spec: {p: {{ index (getComposedConnectionDetails . "db" | default dict) $env.key | default "none" | quote }} }
    environment: {key: pw}
    secrets: {db: {pw: x, user: u}}
    story: [+app +db, ~app]
  - {secrets: {db: {user: u}}}

the spec drops a resource after an empty map that was only tested for truth has gone:
  - steps:
      - |
        === app
        {{ if and (not $env.proxy) $xr.spec.nat }}
        === nat
        {{ end }}
    spec: {nat: true}
    environment: {proxy: {}, r: 1}
    story: [+app +nat]
  - {environment: {r: 1}}
  - {spec: {nat: false}, story: [-nat]}

the spec changes a default after the empty map in front of it has gone:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        {{ $c := dict }}{{ range getExtraResources . "c" }}{{ $c = .resource }}{{ end }}
        === app
        spec: {t: {{ $c.data | default $xr.spec.d | toJson }} }
    spec: {d: {a: 1}}
    required: {c: [{metadata: {name: a}, data: {}}]}
    story: [+app]
  - {required: {c: [{metadata: {name: a}}]}}
  - {spec: {d: {a: 2}}, story: [~app]}

a new image goes on when the spec is merged last, over settings that are lost:
  - steps:
      - |
        {{- $cfg := mergeOverwrite (dict "size" "small") ($env.settings | default dict) $xr.spec }}
        === app
        spec:
          image: {{ $cfg.image }}
          size: {{ $cfg.size }}
    spec: {image: v1}
    environment: {settings: {size: large}}
    story: [+app]
  - {environment: {}, spec: {image: v2}, story: [~app], specs: {app: {image: v2, size: large}}}

a new map in the spec doesn't meet a kept field that it is tested for:
  - steps:
      - |
        === app
        spec:
          private: {{ not (empty $xr.spec.private) }}
          {{- if $xr.spec.private }}
          subnet: {{ $env.privateSubnet | default "none" }}
          {{- else }}
          subnet: {{ $env.publicSubnet | default "none" }}
          {{- end }}
    environment: {privateSubnet: a, publicSubnet: b}
    story: [+app]
  - {environment: {}, spec: {private: {zone: z}}}

a new item of a list in the spec doesn't meet the old item's kept field:
  - steps:
      - |
        === app
        spec:
          region: {{ index $xr.spec.regions 0 }}
          {{- with dig (index $xr.spec.regions 0) "" ($env.subnets | default dict) }}
          subnet: {{ . }}
          {{- end }}
    spec: {regions: [north]}
    environment: {subnets: {north: a, south: b}}
    story: [+app]
  - {environment: {}, spec: {regions: [south]}}
