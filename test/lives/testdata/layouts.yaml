# Which field a block has a hand in, by the way in which the YAML is laid out.

a list keeps the items that a guarded toYaml with indent adds:
  - steps:
      - |
        === firewall
        spec:
          cidrs:
          - 10.0.0.0/8
          {{- if $env.cidrs }}
        {{ toYaml $env.cidrs | indent 2 }}
          {{- end }}
          port: 443
    environment: {cidrs: [192.168.0.0/16]}
    story: [+firewall]
  - {environment: {}}

a list keeps the items that a guarded toYaml with nindent adds on a line of its own:
  - steps:
      - |
        === app
        spec:
          env:
          - name: MODE
            value: prod
          {{- with $env.extraEnv }}
          {{ toYaml . | nindent 2 }}
          {{- end }}
          port: 443
    environment: {extraEnv: [{name: PROXY, value: p1}]}
    story: [+app]
  - {environment: {}}

a list that is all from a guarded toYaml with indent isn't emptied:
  - steps:
      - |
        === firewall
        spec:
          cidrs:
        {{- with $env.cidrs }}
        {{ toYaml . | indent 2 }}
        {{- end }}
          port: 443
    environment: {cidrs: [192.168.0.0/16]}
    story: [+firewall]
  - {environment: {}}

a list keeps the items whose dash stands alone:
  - steps:
      - |
        === firewall
        spec:
          rules:
          - cidr: 10.0.0.0/8
          {{- range $env.rules }}
          - {{- toYaml . | nindent 4 }}
          {{- end }}
          port: 443
    environment: {rules: [{cidr: 192.168.0.0/16}]}
    story: [+firewall]
  - {environment: {}}

a map keeps the key of a block whose first line is further out:
  - steps:
      - |
        === app
        spec:
          tls:
            enabled: true
          {{- if $env.issuer }}
          {{- if $xr.spec.external }}
          issuer: {{ $env.issuer }}
          {{- else }}
            issuer: {{ $env.issuer }}
          {{- end }}
          {{- end }}
          port: 443
    environment: {issuer: i1}
    story: [+app]
  - {environment: {}}

a default that a loop prints over doesn't come back:
  - steps:
      - |
        === db
        spec:
          parameters:
            max_connections: 100
            {{- range $k, $v := $env.parameters }}
            {{ $k }}: {{ $v }}
            {{- end }}
    environment: {parameters: {max_connections: 5000}}
    story: [+db]
  - {environment: {}}

a default that toYaml prints over doesn't come back:
  - steps:
      - |
        === db
        spec:
          size: small
          port: 5432
          {{- with $env.overrides }}
          {{- toYaml . | nindent 2 }}
          {{- end }}
    environment: {overrides: {size: large}}
    story: [+db]
  - {environment: {}}

a script keeps a guarded line that starts with a hash:
  - steps:
      - |
        === vm
        spec:
          userData: |
            {{- if $env.cloudInit }}
            #cloud-config
            {{- end }}
            packages: [nginx]
    environment: {cloudInit: true}
    story: [+vm]
  - {environment: {}}

a plain scalar keeps its guarded second line:
  - steps:
      - |
        === app
        spec:
          command: serve
            {{- with $env.proxy }}
            --proxy={{ . }}
            {{- end }}
          port: 443
    environment: {proxy: p1}
    story: [+app]
  - {environment: {}}

an alias in brackets is kept with its anchor:
  - steps:
      - |
        === app
        spec:
          host: &host {{ $env.host | default "localhost" }}
          tlsHosts: [*host]
    environment: {host: h1}
    story: [+app]
  - {environment: {}}

a new image goes on while a variable is lost beside one that the spec switches on:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          env:
          - name: MODE
            value: prod
          {{- with $env.proxy }}
          - name: PROXY
            value: {{ . }}
          {{- end }}
          {{- if $xr.spec.level }}
          - name: LEVEL
            value: {{ $xr.spec.level }}
          {{- end }}
    spec: {image: v1, level: debug}
    environment: {proxy: p1}
    story: [+app]
  - {environment: {}, spec: {image: v2, level: debug}, story: [~app]}

a new image goes on while a variable is lost beside the spec's own variables:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          env:
          {{- toYaml $xr.spec.env | nindent 2 }}
          {{- with $env.proxy }}
          - name: PROXY
            value: {{ . }}
          {{- end }}
    spec: {image: v1, env: [{name: A, value: a}]}
    environment: {proxy: p1}
    story: [+app]
  - {environment: {}, spec: {image: v2, env: [{name: A, value: a}]}, story: [~app]}

a new image goes on before a guarded toYaml whose value is lost:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          {{- with $env.scheduling }}
          {{- toYaml . | nindent 2 }}
          {{- end }}
    spec: {image: v1}
    environment: {scheduling: {priority: high}}
    story: [+app]
  - {environment: {}, spec: {image: v2}, story: [~app]}

a new image goes on while a lost block has a deeper key of the same name:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          {{- with $env.proxy }}
          sidecar:
            image: {{ . }}
          {{- end }}
    spec: {image: v1}
    environment: {proxy: p1}
    story: [+app]
  - {environment: {}, spec: {image: v2}, story: [~app]}

a new image goes on beside text that only looks like an alias:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          header: "Access-Control-Allow-Origin: *"
          host: {{ $env.host | default "none" }}
    spec: {image: v1}
    environment: {host: h1}
    story: [+app]
  - {environment: {}, spec: {image: v2}, story: [~app]}

a default that a loop over a list prints over doesn't come back:
  - steps:
      - |
        === db
        spec:
          parameters:
            max_connections: 100
            {{- range $env.parameters }}
            {{ .name }}: {{ .value }}
            {{- end }}
    environment: {parameters: [{name: max_connections, value: 5000}]}
    story: [+db]
  - {environment: {}, specs: {db: {parameters: {max_connections: 5000}}}}

a default that YAML text prints over doesn't come back:
  - steps:
      - |
        === release
        spec:
          values:
            storage: 1Gi
            {{- with $env.valuesYaml }}
            {{- . | nindent 4 }}
            {{- end }}
    environment: {valuesYaml: 'storage: 50Gi'}
    story: [+release]
  - {environment: {}, specs: {release: {values: {storage: 50Gi}}}}

a default that a loop prints over in upper case doesn't come back:
  - steps:
      - |
        === app
        spec:
          data:
            MODE: dev
            {{- range $k, $v := $env.settings }}
            {{ upper $k }}: {{ $v }}
            {{- end }}
    environment: {settings: {mode: prod}}
    story: [+app]
  - {environment: {}, specs: {app: {data: {MODE: prod}}}}

a default that a looked-up Secret prints over doesn't come back:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          creds: {apiVersion: v1, kind: Secret, matchName: creds, namespace: default}
        === app
        spec:
          user: YWRtaW4=
          {{- range getExtraResources . "creds" }}
          {{- range $k, $v := .resource.data }}
          {{ $k }}: {{ $v }}
          {{- end }}
          {{- end }}
    required: {creds: [{apiVersion: v1, kind: Secret, metadata: {name: creds, namespace: default}, data: {user: c2hvcA==}}]}
    story: [+app]
  - {required: {creds: []}, specs: {app: {user: c2hvcA==}}}

a default that a loop over picked keys prints over doesn't come back:
  - steps:
      - |
        === db
        spec:
          size: small
          {{- range $k, $v := pick ($env.overrides | default dict) "size" "zone" }}
          {{ $k }}: {{ $v }}
          {{- end }}
    environment: {overrides: {size: large}}
    story: [+db]
  - {environment: {}, specs: {db: {size: large}}}

a script at the end of a map keeps a guarded last line that starts with a hash:
  - steps:
      - |
        === vm
        spec:
          userData: |
            #include
            {{- with $env.owner }}
            # owner: {{ . }}
            {{- end }}
    environment: {owner: red}
    story: [+vm]
  - {environment: {}}

a new image goes on while a loop over the environment's tags has stopped, beside a loop over the spec's:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          tags:
            {{- range $k, $v := $env.tags }}
            {{ $k }}: {{ $v }}
            {{- end }}
            {{- range $k, $v := $xr.spec.tags }}
            {{ $k }}: {{ $v }}
            {{- end }}
    spec: {image: v1, tags: {app: shop}}
    environment: {tags: {team: red}}
    story: [+app]
  - {environment: {}, spec: {image: v2, tags: {app: shop}}, story: [~app]}

a new image goes on while a loop over merged tags has lost the environment's:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          tags:
            {{- range $k, $v := merge (dict) $xr.spec.tags ($env.tags | default dict) }}
            {{ $k }}: {{ $v }}
            {{- end }}
    spec: {image: v1, tags: {app: shop}}
    environment: {tags: {team: red}}
    story: [+app]
  - {environment: {}, spec: {image: v2, tags: {app: shop}}, story: [~app]}

a new image goes on while variables that are concatenated with the spec's are lost:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          env: {{ concat $xr.spec.env ($env.extraEnv | default list) | toYaml | nindent 2 }}
    spec: {image: v1, env: [{name: A, value: a}]}
    environment: {extraEnv: [{name: PROXY, value: p1}]}
    story: [+app]
  - {environment: {}, spec: {image: v2, env: [{name: A, value: a}]}, story: [~app]}

a new image goes on beside a guard that trims to the right:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          {{ if $env.host -}}
          host: {{ $env.host }}
          {{- end }}
          port: 443
    spec: {image: v1}
    environment: {host: h1}
    story: [+app]
  - {environment: {}, spec: {image: v2}, story: [~app]}

a new image goes on beside a guard on one line in another map:
  - steps:
      - |
        === app
        spec:
          image: {{ $xr.spec.image }}
          proxy:
            port: 443
            {{ if $env.host }}host: {{ $env.host }}{{ end }}
          replicas: 1
    spec: {image: v1}
    environment: {host: h1}
    story: [+app]
  - {environment: {}, spec: {image: v2}, story: [~app]}

a new image goes on before a helper whose guard has stopped:
  - steps:
      - |
        {{- define "proxy" -}}
        {{- with .host -}}
        host: {{ . }}
        {{- end -}}
        {{- end }}
        === app
        spec:
          image: {{ $xr.spec.image }}
          {{- include "proxy" $env | nindent 2 }}
    spec: {image: v1}
    environment: {host: h1}
    story: [+app]
  - {environment: {}, spec: {image: v2}, story: [~app]}
