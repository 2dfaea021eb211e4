a step that prints every resource again loses none in an outage:
  - steps:
      - |
        === db 1
        {{- with $db.status.host }}
        === app 1
        spec: {host: {{ . }} }
        {{- end }}
      - |
        {{- range $name, $r := .desired.resources }}
        ---
        {{ mergeOverwrite (deepCopy $r.resource) (dict "metadata" (dict "labels" (dict "team" "a") "annotations" (dict "~/composition-resource-name" $name))) | toYaml }}
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {trouble: {db: bare}}
  - {reason: Complete}

a first wave that prints a value of a resource that is guarded on it:
  - steps:
      - |
        === db
        spec:
          admin: {{ (getComposedResource . "role").status.arn }}
        {{- if $db.status.id }}
        === role
        {{- end }}
    input: {waves: {}}
    statuses: {db: {id: d1}, role: {arn: r1}}
    story: [+db, +role, ~db]

a first wave that prints its own id through a guarded status is created:
  - steps:
      - |
        === db 1
        spec:
          tag: {{ $xr.status.id }}
        {{- with $db.status.id }}
        >>> XApp
        status:
          id: {{ . }}
        {{- end }}
    statuses: {db: {id: d1}}
    story: [+db, ~db]

a first wave that prints its own id through a later step's status is created:
  - steps: ["=== db 1\nspec:\n  tag: {{ $xr.status.id }}", "{{ with $db.status.id }}\n>>> XApp\nstatus: {id: {{ . }} }\n{{ end }}"]
    statuses: {db: {id: d1}}
    story: [+db, ~db]
    reason: Complete

a source that is kept keeps what hangs on it:
  - steps:
      - |
        === net
        {{- with (getComposedResource . "net").status.id }}
        === db
        {{- end }}
        {{- with $db.status.host }}
        === app
        {{- end }}
    input: {waves: {}}
    statuses: {net: {id: n1}, db: {host: h1}}
    story: [+net, +db, +app]
  - {trouble: {net: bare}}
  - {trouble: {net: bare}, delete: [db]}
  - {story: [+db], reason: Complete}

a step writes defaults into the environment for the next:
  - steps:
      - |
        === db 1
        >>> Context
        data:
          apiextensions.crossplane.io/environment: {{ merge (deepCopy $env) (dict "size" "small") | toJson }}
      - "=== app 1\nspec: {size: {{ $env.size }} }"
    environment: {size: large}
    story: [+app +db]
  - {environment: {}}
  - {wait: 48h}
  - {environment: {size: small}, story: [~app]}

a key goes missing from a map that is printed whole:
  - steps: ["=== app 1\nspec: {tags: {{ $env.tags | toJson }} }"]
    environment: {tags: {a: x, b: z}}
    story: [+app]
  - {environment: {tags: {a: x}}, reason: WaitingForValue}
  - {wait: 15m, story: [~app], reason: Complete}

an edit rewords a guard during an outage:
  - steps: ["=== db 1\n{{ if eq (getResourceCondition \"Ready\" $db).Status \"True\" }}\n=== app 1\n{{ end }}"]
    story: [+db, +app]
  - {trouble: {db: unready}}
  - {trouble: {db: unready}, steps: ["=== db 1\n{{ $c := getResourceCondition \"Ready\" $db }}{{ if eq $c.Status \"True\" }}\n=== app 1\n{{ end }}"]}

a resource that tests its own readiness can be mended:
  - steps:
      - |
        === db 1
        spec:
          image: {{ $xr.spec.image }}
          {{- if eq (getResourceCondition "Ready" $db).Status "True" }}
          backups: true
          {{- end }}
    spec: {image: v1}
    story: [+db, ~db]
  - {trouble: {db: unready}, spec: {image: v2}, story: [~db]}

a map that turns empty names the key that is missing:
  - steps: ["{{ range $name, $cidr := $env.subnets }}\n=== subnet-{{$name}} 1\nspec: {cidr: {{ $cidr }} }\n{{ end }}"]
    environment: {subnets: {a: one}}
    story: [+subnet-a]
  - {environment: {subnets: {}}, says: [subnets.a]}

a later step loops over what earlier steps desire:
  - steps: ["=== net 1\n=== db 2\nspec: {net: {{ (getComposedResource . \"net\").status.id }} }", "{{ range $name, $r := .desired.resources }}\n=== alarm-{{$name}} 0\n{{ end }}"]
    statuses: {net: {id: n1}}
    story: [+alarm-net, +net, +alarm-db, +db]
  - {delete: [db], trouble: {net: bare}}
  - {story: [+db], reason: Complete}

a step before the one that has memos is taken out:
  - steps: ["=== net 0", "=== db 1\n{{ with $db.status.host }}\n=== app 1\n{{ end }}"]
    statuses: {db: {host: h1}}
    story: [+net, +db, +app]
  - {trouble: {db: bare}, steps: ["=== db 1\n{{ with $db.status.host }}\n=== app 1\n{{ end }}"]}
  - {story: [-net], reason: Complete}

a condition that a guard found goes missing:
  - steps: ["=== db 1\n{{ if eq (getResourceCondition \"Synced\" $db).Status \"True\" }}\n=== app 1\n{{ end }}"]
    statuses: {db: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "True"}]}}
    story: [+db, +app]
  - {statuses: {db: {conditions: [{type: Ready, status: "True"}]}}}

a guard on Ready flips on a resource that the template marks ready:
  - steps: ["=== db 1\n    ~/ready: \"True\"\n{{ if eq (getResourceCondition \"Ready\" $db).Status \"True\" }}\n=== app 1\n{{ end }}"]
    story: [+db, +app]
  - {trouble: {db: unready}}

a resource in its grace is still done for those that name it:
  - steps: ["{{ if $env.db }}\n=== db\n{{ end }}\n=== app\n    ~/depends-on: db\nspec: {host: {{ $db.status.host }}, v: {{ $xr.spec.v }} }"]
    spec: {v: 1}
    statuses: {db: {host: h1}}
    environment: {db: true}
    story: [+db, +app]
  - {environment: {}, withheld: false}
  - {spec: {v: 2}, story: [~app]}

a map turns into another type:
  - steps: ["=== db 1\nspec: {size: {{ if kindIs \"map\" $env.size }}{{ $env.size.name }}{{ else }}{{ $env.size }}{{ end }} }"]
    environment: {size: {name: large}}
    story: [+db]
  - {environment: {size: huge}, story: [~db], reason: Complete}

an all-ready flag over a loop, and the spec adds a zone:
  - steps:
      - |
        {{- $all := true }}
        {{- range $z := $xr.spec.zones }}
        === net-{{$z}}
        {{- if ne (getResourceCondition "Ready" (getComposedResource $ (printf "net-%s" $z))).Status "True" }}{{ $all = false }}{{ end }}
        {{- end }}
        {{- if $all }}
        === cluster
        {{- end }}
    input: {waves: {}}
    spec: {zones: [a]}
    story: [+net-a, +cluster]
  - {spec: {zones: [a, b]}, story: [+net-b], reason: Complete}

two steps render the same name, the later under a guard:
  - steps: ["=== db 1\n=== app 1\nspec: {size: small}", "{{ with $env.size }}\n=== app 1\nspec: {size: {{ . }} }\n{{ end }}"]
    environment: {size: large}
    story: [+app +db]
  - {environment: {}}

a list item is appended in an outage:
  - steps: ["=== app 1\nspec: {cidrs: [ten {{ if not $env.private }}, everyone{{ end }}] }"]
    environment: {private: true}
    story: [+app]
  - {environment: {}}

a dropped resource's source is dropped by an edit:
  - steps: ["=== db 1\n=== app 1\nspec: {host: {{ $db.status.host | default \"none\" }} }"]
    statuses: {db: {host: h}}
    story: [+app +db, ~app]
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, steps: ["=== app 1\nspec: {host: {{ $db.status.host | default \"none\" }} }"], story: [~app -db], reason: Complete}

a new key of a map gets its resource while another key is missing:
  - steps: ["{{ range $name, $cidr := $env.subnets }}\n=== subnet-{{$name}} 1\nspec: {cidr: {{ $cidr }} }\n{{ end }}"]
    environment: {subnets: {a: one, c: three}}
    story: [+subnet-a +subnet-c]
  - {environment: {subnets: {b: two, c: three}}, story: [+subnet-b]}

a guard comes to test a later step's new resource, in a step that could print any name:
  - steps: ["{{ range $xr.spec.names }}\n=== {{.}}\n{{ end }}\n=== app", "=== other"]
    spec: {names: [web]}
    story: [+app +other +web]
  - steps: ["{{ range $xr.spec.names }}\n=== {{.}}\n{{ end }}\n{{ if $db.status.id }}\n=== app\n{{ end }}", "=== other\n=== db"]
    statuses: {db: {id: db-1}}
    story: [+db]

a guard comes to test a resource that never comes, in a step that could print any name:
  - steps: ["{{ range $xr.spec.names }}\n=== {{.}}\n{{ end }}\n=== app"]
    spec: {names: [web]}
    story: [+app +web]
  - steps: ["{{ range $xr.spec.names }}\n=== {{.}}\n{{ end }}\n{{ if $db.status.id }}\n=== app\n{{ end }}"]
    story: [-app]

a default in the status is no answer to an outage:
  - steps:
      - |
        === db
        {{- if eq ($xr.status.phase | default "") "up" }}
        === app
        {{- end }}
        === web
        spec: {host: {{ $xr.status.host | default "none" }} }
        >>> XApp
        status: {phase: pending, host: unknown}
        {{- if $db.status.host }}
        >>> XApp
        status: {phase: up, host: {{ $db.status.host }} }
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db +web, +app ~web]
  - {trouble: {db: bare}, unwritten: true}
  - {wait: 48h, trouble: {db: bare}, unwritten: true}
  - {unwritten: true}

a default in the context is no answer to an outage:
  - steps:
      - |
        === db
        >>> Context
        data: {net: {host: unknown}}
        {{- if $db.status.host }}
        >>> Context
        data: {net: {host: {{ $db.status.host }} }}
        {{- end }}
      - |
        === web
        spec: {host: {{ $.context.net.host }} }
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {trouble: {db: bare}, unwritten: true}
  - {wait: 48h, trouble: {db: bare}, unwritten: true}
  - {unwritten: true}

a default in the environment is no answer to an outage:
  - steps:
      - |
        === db
        {{- if $db.status.host }}
        >>> Context
        data: {apiextensions.crossplane.io/environment: {host: {{ $db.status.host }} }}
        {{- end }}
      - |
        === web
        spec: {host: {{ $env.host }} }
    environment: {host: default}
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {trouble: {db: bare}, unwritten: true}
  - {wait: 48h, trouble: {db: bare}, unwritten: true}
  - {unwritten: true}

a default of an earlier step is no answer to an outage, and its neighbour goes on:
  - steps:
      - |
        === db
        >>> Context
        data: {net: {host: unknown}, size: {{ $xr.spec.size }} }
      - |
        {{- with $db.status }}{{ if .host }}
        >>> Context
        data:
          net: {{ pick . "host" | toJson }}
        {{- end }}{{ end }}
      - |
        === web
        spec: {host: {{ $.context.net.host }}, size: {{ $.context.size }} }
    spec: {size: small}
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {trouble: {db: bare}, unwritten: true}
  - {trouble: {db: bare}, spec: {size: large}, story: [~web], specs: {web: {host: h1, size: large}}}

a new guard on a status field that a later step will write deletes nothing:
  - steps: ["=== db", "=== other"]
    story: [+db +other]
  - steps:
      - |
        {{- if $xr.status.keyId }}
        === db
        {{- end }}
      - |
        === other
        === key
        {{- with (getComposedResource $ "key" | default dict).status.id }}
        >>> XApp
        status: {keyId: {{ . }} }
        {{- end }}
    statuses: {key: {id: k1}}
    trouble: {key: bare}
    story: [+key]
    reason: Waiting
  - {wait: 48h, trouble: {key: bare}}
  - {reason: Complete}

a new guard on a status field that nothing writes counts once the XR is ready:
  - steps: ["=== db\n=== other"]
    story: [+db +other]
  - steps: ["=== other\n{{- if $xr.status.keyId }}\n=== db\n{{- end }}"]
    story: [-db]

a step that prints every resource again passes a new image on while a test has flipped:
  - steps:
      - |
        === db
        === app
        spec:
          image: {{ $xr.spec.image }}
          {{- if ne ($db.status.state | default "") "ok" }}
          degraded: true
          {{- end }}
      - |
        {{- range $name, $r := .desired.resources }}
        ---
        {{ mergeOverwrite (deepCopy $r.resource) (dict "metadata" (dict "labels" (dict "team" "a") "annotations" (dict "~/composition-resource-name" $name))) | toYaml }}
        {{- end }}
    spec: {image: v1}
    statuses: {db: {state: ok}}
    story: [+app +db, ~app]
  - {statuses: {db: {state: failed}}, trouble: {db: unready}, story: [~app]}
  - {spec: {image: v2}, trouble: {db: unready}, story: [~app], specs: {app: {image: v2, degraded: true}}}
  - {statuses: {db: {state: ok}}, story: [~app], specs: {app: {image: v2}}}

a resource that is deleted while its guard's status field is away wasn't dropped on purpose:
  - steps:
      - |
        === network
        {{- if $xr.status.networkId }}
        === db
        {{- end }}
      - |
        === web
        spec: {host: {{ $db.status.host | default "none" }} }
        {{- with (getComposedResource $ "network" | default dict).status.id }}
        >>> XApp
        status: {networkId: {{ . }} }
        {{- end }}
    statuses: {network: {id: n1}, db: {host: h1}}
    story: [+network +web, +db, ~web]
  - {delete: [db], loseStatus: true, story: [+db]}

a default in the context that toYaml prints over doesn't come back:
  - steps:
      - |
        >>> Context
        data:
          db:
            size: small
            port: 5432
            {{- with $env.overrides }}
            {{- toYaml . | nindent 4 }}
            {{- end }}
      - |
        === db
        spec: {size: {{ .context.db.size }} }
    environment: {overrides: {size: large}}
    story: [+db]
  - {environment: {}, specs: {db: {size: large}}}

a default in the status that a loop prints over doesn't come back:
  - steps:
      - |
        === db
        === app
        spec: {host: {{ $xr.status.outputs.host | default "localhost" }} }
        >>> XApp
        status:
          outputs:
            host: localhost
            {{- range $k, $v := $db.status.outputs }}
            {{ $k }}: {{ $v }}
            {{- end }}
    statuses: {db: {outputs: {host: h1}}}
    story: [+app +db, ~app]
  - {trouble: {db: bare}, specs: {app: {host: h1}}}

a plain scalar in the context keeps its guarded second line:
  - steps:
      - |
        >>> Context
        data:
          command: serve
            {{- with $env.proxy }}
            --proxy={{ . }}
            {{- end }}
      - |
        === app
        spec: {command: {{ .context.command }} }
    environment: {proxy: p1}
    story: [+app]
  - {environment: {}, specs: {app: {command: serve --proxy=p1}}}

a script in the context keeps a guarded last line that starts with a hash:
  - steps:
      - |
        >>> Context
        data:
          userData: |
            run
            {{- with $env.owner }}
            # owner: {{ . }}
            {{- end }}
          port: 443
      - |
        === vm
        spec: {userData: {{ .context.userData | quote }} }
    environment: {owner: red}
    story: [+vm]
  - {environment: {}}

a new image goes on while a later step's patch has lost a value of a resource:
  - steps:
      - |
        === db
        === app
        spec: {image: {{ $xr.spec.image }} }
      - |
        === app
        spec:
          {{- toYaml .desired.resources.app.resource.spec | nindent 2 }}
          {{- with $db.status.host }}
          host: {{ . }}
          {{- end }}
    spec: {image: v1}
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, spec: {image: v2}, story: [~app], specs: {app: {image: v2, host: h1}}}
