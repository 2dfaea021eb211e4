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
