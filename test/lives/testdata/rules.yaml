# The rules of docs/reference/freezing.md and docs/reference/waves.md, in the forms that templates give them.

a value that turns null is missing:
  - steps: ["=== db 1\nspec: {size: {{ $env.size | default \"small\" }} }"]
    environment: {size: large}
    story: [+db]
  - {environment: {size: null}, reason: WaitingForValue, withheld: false}
  - {environment: {size: ""}, story: [~db], reason: Complete}

every kind of guard keeps its resource when the environment is gone:
  - steps:
      - |
        === has-key 1
        spec: {size: {{ if hasKey $env "size" }}{{ $env.size }}{{ else }}small{{ end }} }
        === ternary 1
        spec: {size: {{ ternary "set" "unset" (hasKey $env "size") }} }
        === coalesce 1
        spec: {size: {{ coalesce $xr.spec.size $env.size "small" }} }
        === or 1
        spec: {size: {{ or $env.size "small" }} }
        === dig 1
        spec: {cidr: {{ dig "net" "cidr" "none" $env }} }
        === pluck 1
        spec: {size: {{ pluck "size" $env (dict "size" "small") | first }} }
        === pick 1
        spec: {{ pick $env "size" | toJson }}
        === omit 1
        spec: {{ omit $env "net" | toJson }}
        === keys 1
        spec: {keys: {{ keys $env | toJson }} }
        === len 1
        spec: {count: {{ len $env }} }
        === empty 1
        spec: {bare: {{ empty $env.size }} }
        === eq 1
        spec: {big: {{ eq (toString $env.size) "large" }} }
        === kind-is 1
        spec: {text: {{ kindIs "string" $env.size }} }
        === int 1
        spec: {count: {{ $env.count | int }} }
        === compact 1
        spec: {all: {{ list $env.size "x" | compact | toJson }} }
        === deep-copy 1
        spec: {size: {{ (deepCopy $env).size | default "small" }} }
        === yaml 1
        spec: {size: {{ (toYaml $env | fromYaml).size | default "small" }} }
        === tpl 1
        spec: {size: {{ tpl "{{ .size | default 1 }}" $env }} }
        === hash 1
        spec: {sum: {{ toJson $env | sha256sum | quote }} }
        === has 1
        spec: {has: {{ has "a" ($env.zones | default list) }} }
        === merge 1
        spec: {{ merge (dict) $env (dict "size" "small") | toJson }}
    environment: {size: large, count: 3, net: {cidr: ten}, zones: [a]}
    story: [+coalesce +compact +deep-copy +dig +empty +eq +has +has-key +hash +int +keys +kind-is +len +merge +omit +or +pick +pluck +ternary +tpl +yaml]
  - {environment: {}, reason: WaitingForValue}
  - {environment: {size: large, count: 3, net: {cidr: ten}, zones: [a]}, reason: Complete}

loops that lose their turns keep their resources:
  - steps:
      - |
        {{- range $name, $cidr := $env.subnets }}
        === subnet-{{$name}} 1
        spec: {cidr: {{ $cidr }} }
        {{- end }}
        {{- range $i := until (int ($env.count | default 0)) }}
        === node-{{$i}} 1
        {{- end }}
        {{- range splitList "," ($env.teams | default "") | compact }}
        === team-{{.}} 1
        {{- end }}
        {{- range concat ($env.extra | default list) (list "base") }}
        === disk-{{.}} 1
        {{- end }}
    environment: {subnets: {a: one}, count: 1, teams: "red", extra: [logs]}
    story: [+disk-base +disk-logs +node-0 +subnet-a +team-red]
  - {environment: {}, reason: WaitingForValue, withheld: false}
  - {environment: {subnets: {a: one}, count: 0, teams: "", extra: []}, story: [-disk-logs -node-0 -team-red], reason: Complete}

continue and break on a missing value keep the rest of the loop:
  - steps:
      - |
        {{- range $xr.spec.zones }}
        {{- if not (get ($env.enabled | default dict) .) }}{{ continue }}{{ end }}
        === subnet-{{.}} 1
        {{- end }}
        {{- range $xr.spec.zones }}
        {{- if not $env.nat }}{{ break }}{{ end }}
        === nat-{{.}} 1
        {{- end }}
    spec: {zones: [a, b]}
    environment: {nat: true, enabled: {a: true, b: true}}
    story: [+nat-a +nat-b +subnet-a +subnet-b]
  - {environment: {}}
  - {environment: {nat: true, enabled: {a: true, b: true}}, reason: Complete}
  - {spec: {zones: [a]}, story: [-nat-b -subnet-b], reason: Complete}

a list of documents that is built first and printed later:
  - steps:
      - |
        {{- $names := list "main" }}
        {{- if eq (getResourceCondition "Ready" $db).Status "True" }}{{ $names = append $names "reader" }}{{ end }}
        === db 1
        {{- range $names }}
        === user-{{.}} 1
        {{- end }}
    story: [+db +user-main, +user-reader]
  - {trouble: {db: unready}}
  - {trouble: {db: bare}, wait: 24h}
  - {delete: [db], story: [+db], reason: Complete}

a readiness flag from a loop over conditions:
  - steps:
      - |
        {{- $ready := false }}
        {{- range $db.status.conditions }}{{ if and (eq .type "Ready") (eq .status "True") }}{{ $ready = true }}{{ end }}{{ end }}
        === db
        === web
        spec: {replicas: {{ if $ready }}3{{ else }}0{{ end }} }
        {{- if $ready }}
        === app
        {{- end }}
    input: {waves: {}}
    story: [+db +web, +app ~web]
  - {trouble: {db: unready}}
  - {trouble: {db: bare}, wait: 24h}
  - {reason: Complete}

a readiness flag that a helper returns as text:
  - steps:
      - |
        {{- define "ready" }}{{ range .status.conditions }}{{ if eq .type "Ready" }}{{ .status }}{{ end }}{{ end }}{{ end }}
        === db
        {{- if eq (include "ready" $db) "True" }}
        === app
        {{- end }}
    input: {waves: {}}
    story: [+db, +app]
  - {trouble: {db: unready}}
  - {trouble: {db: bare}, wait: 24h}
  - {reason: Complete}

a count of ready resources:
  - steps:
      - |
        {{- $n := 0 }}
        {{- range $name, $r := .observed.resources }}
        {{- if and (hasPrefix "node" $name) (eq (getResourceCondition "Ready" $r).Status "True") }}{{ $n = add1 $n }}{{ end }}
        {{- end }}
        === node-a
        === node-b
        {{- if ge $n 2 }}
        === app
        {{- end }}
    input: {waves: {}}
    story: [+node-a +node-b, +app]
  - {trouble: {node-b: unready}}
  - {delete: [node-b], trouble: {node-b: bare}, story: [+node-b]}
  - {reason: Complete}

a list of ids gathered from all observed resources:
  - steps:
      - |
        {{- $ids := list }}
        {{- range $name, $r := .observed.resources }}{{ if hasPrefix "subnet" $name }}{{ with $r.resource.status.id }}{{ $ids = append $ids . }}{{ end }}{{ end }}{{ end }}
        {{- range $xr.spec.zones }}
        === subnet-{{.}}
        {{- end }}
        === group
        spec: {ids: {{ toJson $ids }} }
    input: {waves: {}}
    spec: {zones: [a, b]}
    statuses: {subnet-a: {id: a1}, subnet-b: {id: b1}}
    story: [+group +subnet-a +subnet-b, ~group]
  - {trouble: {subnet-b: lagging}}
  - {delete: [subnet-b], trouble: {subnet-b: bare}, story: [+subnet-b]}
  - {reason: Complete}
  - {spec: {zones: [a]}, story: [-subnet-b, ~group], reason: Complete}

a test on whether a resource is observed at all:
  - steps:
      - |
        === db
        {{- if hasKey (.observed.resources | default dict) "db" }}
        === app
        {{- end }}
        {{- if $db }}
        === web
        {{- end }}
        {{- if .observed.resources }}
        === any
        {{- end }}
    input: {waves: {}}
    story: [+db, +any +app +web]
  - {delete: [db], story: [+db], reason: Complete}

a phase that leaves Running:
  - steps:
      - |
        === db 1
        {{- if eq ($db.status.phase | default "") "Running" }}
        === app 1
        {{- end }}
        === web 1
        spec: {mode: {{ ternary "on" "off" (eq ($db.status.phase | default "") "Running") | quote }} }
    statuses: {db: {phase: Running}}
    story: [+db +web, +app ~web]
  - {statuses: {db: {phase: Upgrading}}, trouble: {db: unready}}
  - {story: [~web], says: [app would be deleted, "on-outage: Follow"]}
  - {wait: 48h}
  - {thaw: [app], story: [-app], reason: Complete}

a list that turns empty while its resource isn't done:
  - steps:
      - |
        === db 1
        {{- range $db.status.zones }}
        === replica-{{.}} 1
        {{- end }}
    statuses: {db: {zones: [a]}}
    story: [+db, +replica-a]
  - {statuses: {db: {zones: []}}, trouble: {db: unready}, withheld: true}
  - {says: [replica-a would be deleted], withheld: false}
  - {statuses: {db: {zones: [b]}}, story: [+replica-b -replica-a], reason: Complete}

a value that turns empty under a default while its resource isn't done:
  - steps: ["=== db 1\n=== app 1\nspec: {host: {{ $db.status.host | default \"pending\" }} }"]
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {statuses: {db: {host: ""}}, trouble: {db: unready}}

a name that is made from a missing value is held:
  - steps:
      - |
        {{- $name := printf "db-%s" ($env.region | default "pending") }}
        === {{$name}} 1
        === app 2
    environment: {region: north}
    story: [+db-north, +app]
  - {environment: {}, says: [db-north], withheld: false}
  - {environment: {region: south}, story: [+db-south -db-north], reason: Complete}

a resource that the spec adds during an outage waits for its values:
  - steps:
      - |
        {{- range $xr.spec.apps }}
        === {{.}} 1
        spec: {size: {{ $env.size | default "small" }} }
        {{- end }}
    spec: {apps: [a]}
    environment: {size: large}
    story: [+a]
  - {environment: {}, spec: {apps: [a, b]}, says: [b would be created], withheld: true}
  - {environment: {size: large}, story: [+b], specs: {b: {size: large}}}

a later wave is created during an earlier one's grace:
  - steps:
      - |
        === db 1
        spec: {size: {{ $env.size | default "small" }} }
        {{- if $xr.spec.app }}
        === app 2
        {{- end }}
    environment: {size: large}
    story: [+db]
  - {environment: {}, spec: {app: true}, story: [+app], withheld: false}

the spec overrides a value that is missing:
  - steps: ["=== db 1\nspec: {size: {{ $xr.spec.size | default $env.size | default \"small\" }} }"]
    environment: {size: large}
    story: [+db]
  - {environment: {}}
  - {spec: {size: huge}, story: [~db], reason: Complete}

a fallback that isn't used goes missing and delays nothing:
  - steps:
      - |
        === a 1
        spec: {size: {{ $xr.spec.size | default $env.size }} }
        === b 1
        spec: {size: {{ coalesce $xr.spec.size $env.size }} }
        === c 1
        spec: {size: {{ or $xr.spec.size $env.size }} }
        === d 1
        spec: {size: {{ dig "size" $env.size $xr.spec }} }
    spec: {size: one}
    environment: {size: large}
    story: [+a +b +c +d]
  - {environment: {}, spec: {size: two}, story: [~a ~b ~c ~d], reason: Complete}

the spec picks another key of the environment, which is missing:
  - steps: ["=== db 1\nspec: {size: {{ dig \"sizes\" $xr.spec.tier \"small\" $env }} }"]
    spec: {tier: gold}
    environment: {sizes: {gold: large}}
    story: [+db]
  - {spec: {tier: free}, story: [~db], reason: Complete}

the spec picks another lookup, which finds nothing:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          site: {apiVersion: v1, kind: ConfigMap, matchName: {{ $xr.spec.site }}, namespace: team}
        === db 1
        spec: {region: {{ range getExtraResources . "site" }}{{ .resource.data.region }}{{ else }}north{{ end }} }
    spec: {site: one}
    required: {site: [{data: {region: south}}]}
    story: [+db]
  - {required: {}, spec: {site: two}, reason: WaitingForValue}

a lookup with fewer items is no outage, and one with none is:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          teams: {apiVersion: v1, kind: ConfigMap, matchLabels: {team: "yes"}}
        {{- range getExtraResources . "teams" }}
        === role-{{.resource.metadata.name}} 1
        spec: {level: {{ .resource.data.level | default "low" }} }
        {{- end }}
    required: {teams: [{metadata: {name: a}, data: {level: high}}, {metadata: {name: b}}, {metadata: {name: c}, data: {level: high}}]}
    story: [+role-a +role-b +role-c]
  - {required: {teams: [{metadata: {name: b}}, {metadata: {name: c}, data: {level: high}}]}, story: [-role-a], reason: Complete}
  - {required: {teams: [{metadata: {name: b}}]}, story: [-role-c], reason: Complete}
  - {required: {}, reason: WaitingForValue, says: [nothing is found in the required resources teams, role-b]}
  - {wait: 48h}
  - {thaw: [role-b], story: [-role-b], reason: Complete}

an item of a lookup is swapped for one with no optional key:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          teams: {apiVersion: v1, kind: ConfigMap, matchLabels: {team: "yes"}}
        {{- range getExtraResources . "teams" }}
        === role-{{.resource.metadata.name}} 1
        spec: {level: {{ .resource.data.level | default "low" }} }
        {{- end }}
    required: {teams: [{metadata: {name: a}, data: {level: high}}]}
    story: [+role-a]
  - {required: {teams: [{metadata: {name: b}, data: {}}]}, story: [+role-b -role-a], reason: Complete}

a lookup is read in each of its spellings:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          site: {apiVersion: v1, kind: ConfigMap, matchName: site, namespace: team}
        {{- range dig "site" "items" list (.requiredResources | default dict) }}
        === a 1
        {{- end }}
        {{- range dig "site" "items" list (.extraResources | default dict) }}
        === b 1
        {{- end }}
        {{- if gt (len (getExtraResources . "site" | default list)) 0 }}
        === c 1
        {{- end }}
      - |
        {{- range getExtraResourcesFromContext . "site" }}
        === d 1
        {{- end }}
    required: {site: [{data: {region: south}}]}
    story: [+a +b +c +d]
  - {required: {}, reason: WaitingForValue}

a grace runs on while a predecessor that has no part in it isn't done:
  - steps: ["=== db 1\n=== app 2\nspec: {size: {{ $env.db.size | default \"small\" }} }"]
    environment: {db: {size: large, zone: a}}
    story: [+db, +app]
  - {environment: {db: {zone: a}}, withheld: false}
  - {wait: 10m, trouble: {db: unready}}
  - {wait: 5m, trouble: {db: unready}, story: [~app]}

two waves that lose the same value wait out one grace:
  - steps: ["=== db 1\nspec: {size: {{ $env.db.size | default 1 }} }\n=== app 2\nspec: {size: {{ $env.db.size | default 1 }} }"]
    environment: {db: {size: 2, zone: a}}
    story: [+db, +app]
  - {environment: {db: {zone: a}}}
  - {wait: 15m, story: [~app ~db], reason: Complete}

a resource that loses its own value while it isn't done:
  - steps: ["=== db 1\nspec: {zone: {{ $db.status.zone | default \"any\" }} }"]
    statuses: {db: {zone: a}}
    story: [+db, ~db]
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, wait: 24h}
  - {trouble: {db: lagging}, withheld: false}
  - {trouble: {db: lagging}, wait: 24h}
  - {statuses: {db: {id: d1}}}
  - {wait: 15m, story: [~db], reason: Complete}

the grace follows an edit of the input:
  - steps: ["=== db 1\nspec: {size: {{ $env.db.size | default 1 }} }"]
    input: {waves: {grace: 1h}}
    environment: {db: {size: 2, zone: a}}
    story: [+db]
  - {environment: {db: {zone: a}}, says: [missing for 1h]}
  - {wait: 30m}
  - {input: {waves: {grace: 10m}}, story: [~db], reason: Complete}

a thaw needs its token, and works once:
  - steps: ["=== db-a 1\nspec: {key: {{ $env.key | toJson }} }\n=== app 1\nspec: {size: {{ $env.size | default 1 }} }"]
    environment: {key: k, size: 2}
    story: [+app +db-a]
  - {environment: {}, annotations: {~/thaw: "db-*, app"}, warns: [thaw does nothing]}
  - {thaw: [db-a], story: [~db-a], says: [app], warns: [thaw has ended the wait of db-a]}
  - {thaw: [app], story: [~app], reason: Complete}
  - {environment: {key: k, size: 2}, story: [~app ~db-a]}
  - {environment: {}, wait: 720h, unwritten: true}

thaw of the old name lets its stand-in be created:
  - steps: ["{{ $r := $env.region | default \"pending\" }}\n=== db-{{$r}} 1"]
    environment: {region: north}
    story: [+db-north]
  - {environment: {}}
  - {thaw: [db-north], story: [-db-north, +db-pending], reason: Complete}

an edit removes a resource during the outage of its source:
  - steps: ["=== db 1\n{{ with $db.status.host }}\n=== app 1\n{{ end }}"]
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, steps: ["=== db 1"], story: [-app]}

an edit removes one of two resources under the same guard during an outage:
  - steps: ["=== db 1\n{{ with $db.status.host }}\n=== app 1\n=== web 1\n{{ end }}"]
    statuses: {db: {host: h1}}
    story: [+db, +app +web]
  - {trouble: {db: bare}, steps: ["=== db 1\n{{ with $db.status.host }}\n=== app 1\n{{ end }}"], story: [-web]}
  - {reason: Complete}

the spec switches off a resource whose guard has flipped too:
  - steps:
      - |
        === db 1
        {{- if and $xr.spec.app $db.status.host }}
        === app 1
        {{- end }}
    spec: {app: true}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, spec: {}, story: [-app]}

a source and all that its guard holds are switched off together:
  - steps:
      - |
        === app 1
        {{- if $xr.spec.db }}
        === db 1
        {{- end }}
        {{- if eq (getResourceCondition "Ready" $db).Status "True" }}
        === user 2
        {{- end }}
    spec: {db: true}
    story: [+app +db, +user]
  - {spec: {}, story: [-db, -user], reason: Complete}

a chain of guards loses its middle:
  - steps:
      - |
        === net
        {{- with (getComposedResource . "net").status.id }}
        === db
        {{- with $db.status.host }}
        === app
        {{- end }}
        {{- end }}
    input: {waves: {}}
    statuses: {net: {id: n1}, db: {host: h1}}
    story: [+net, +db, +app]
  - {delete: [net, db], story: [+net, +db], reason: Complete}

a lost value travels through two fields of the status:
  - steps:
      - |
        === db
        === app
        spec: {url: {{ $xr.status.url | default "none" }} }
        >>> XApp
        status:
          host: {{ $db.status.host | default "" | quote }}
          url: {{ with $xr.status.host }}db-{{ . }}{{ else }}""{{ end }}
    input: {waves: {}}
    statuses: {db: {host: h1}}
    story: [+db, +app]
    specs: {app: {url: db-h1}}
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, wait: 24h}
  - {reason: Complete}

a readiness flag travels through the status:
  - steps:
      - |
        === db
        {{- if $xr.status.dbReady }}
        === app
        {{- end }}
        >>> XApp
        status: {dbReady: {{ eq (getResourceCondition "Ready" $db).Status "True" }} }
    input: {waves: {}}
    story: [+db, +app]
  - {trouble: {db: unready}}
  - {trouble: {db: unready}, wait: 24h}
  - {reason: Complete}

a readiness flag travels through the context:
  - steps:
      - |
        === db 1
        >>> Context
        data: {dbReady: {{ eq (getResourceCondition "Ready" $db).Status "True" }} }
      - |
        {{- if .context.dbReady }}
        === app 1
        {{- end }}
    story: [+db, +app]
  - {trouble: {db: unready}}
  - {trouble: {db: unready}, wait: 24h}
  - {reason: Complete}

a lost value travels to a step with no waves, which drops nothing:
  - steps:
      - |
        === db 1
        >>> Context
        data: {host: {{ $db.status.host | default "" | quote }} }
      - |
        {{- if .context.host }}
        === app
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {trouble: {db: bare}}
  - {trouble: {db: lagging}}
  - {reason: Complete}

a lost value travels through three steps:
  - steps:
      - |
        === db 1
        >>> Context
        data: {size: {{ $env.db.size | default "small" }} }
      - |
        >>> Context
        data: {class: {{ .context.size | upper }} }
      - |
        === app 1
        spec: {class: {{ .context.class }} }
    environment: {db: {size: large, zone: a}}
    story: [+app +db]
  - {environment: {db: {zone: a}}, reason: WaitingForValue}
  - {wait: 15m, story: [~app], reason: Complete}

a lost value travels through what an earlier step desires:
  - steps:
      - |
        === db 1
        spec: {size: {{ $env.db.size | default "small" }} }
      - |
        === app 2
        spec: {size: {{ .desired.resources.db.resource.spec.size }} }
    environment: {db: {size: large, zone: a}}
    story: [+db, +app]
  - {environment: {db: {zone: a}}}
  - {wait: 15m, story: [~app ~db], reason: Complete}

a password that is read back from its own Secret:
  - steps:
      - |
        {{- $s := getComposedResource . "secret" | default dict }}
        === secret 1 v1 Secret
        data: {password: {{ dig "data" "password" (randAlphaNum 16 | b64enc) $s }} }
        === db 1
        spec: {v: {{ $xr.spec.v }} }
    spec: {v: 1}
    story: [+db +secret]
  - {spec: {v: 2}, story: [~db], reason: Complete}
  - {delete: [secret], story: [+secret], reason: Complete}

a password that is kept in its own connection details:
  - steps:
      - |
        === db 1
        spec: {password: {{ (getComposedConnectionDetails . "db").password | default (randAlphaNum 8 | b64enc) }} }
    secrets: {db: {password: hunter2}}
    story: [+db, ~db]
    neverSay: [hunter2, aHVudGVyMg]
  - {trouble: {db: lagging}, neverSay: [hunter2, aHVudGVyMg]}
  - {trouble: {db: bare}}
  - {reason: Complete}

a connection detail under an if is kept:
  - steps:
      - |
        === db 1
        {{- if eq (getResourceCondition "Ready" $db).Status "True" }}
        >>> CompositeConnectionDetails
        data: {user: {{ "ann" | b64enc }} }
        {{- end }}
    story: [+db]
    details: {user: ann}
  - {trouble: {db: unready}, details: {user: ann}}
  - {delete: [db], trouble: {db: bare}, story: [+db], details: {user: ann}}
  - {trouble: {db: bare}, wait: 24h, details: {user: ann}}

a connection detail from the environment is kept, and thawed:
  - steps:
      - |
        === db 1
        >>> CompositeConnectionDetails
        data: {region: {{ $env.region | default "none" | b64enc }} }
    environment: {region: north}
    story: [+db]
  - {environment: {}, details: {region: north}}
  - {thaw: [connectionDetails], details: {region: none}, reason: Complete}

a resource that only exists while another isn't ready:
  - steps:
      - |
        === db 1
        {{- if ne (getResourceCondition "Ready" $db).Status "True" }}
        === bootstrap 1
        {{- end }}
    story: [+bootstrap +db, -bootstrap]
  - {trouble: {db: unready}, story: [+bootstrap]}
  - {story: [-bootstrap], reason: Complete}

a first wave with null from the environment is created:
  - steps: ["=== db 1\nspec: {key: {{ $env.key | toJson }}, note: {{ $env.note | quote }} }"]
    environment: {}
    story: [+db]
    reason: Complete

a first wave isn't created with a printf of nil:
  - steps: ["=== db 1\nspec: {url: {{ printf \"%s/x\" $env.host | quote }} }\n=== b 1\nspec: {url: {{ printf \"%v/x\" $env.host | quote }} }\n=== c 1\nspec: {url: {{ printf \"%d\" $env.host | quote }} }"]
    environment: {}
    warns: [host]
  - {environment: {host: h}, story: [+b +c +db]}

a first wave that prints no value from the spec is as on the peer:
  - steps: ["=== db 1\nspec:\n  note: {{ $xr.spec.note }}"]
    story: [+db]
    reason: Complete

a first wave that prints its own id through the status is created:
  - steps:
      - |
        === db 1
        spec:
          tag: {{ $xr.status.id }}
        >>> XApp
        status:
          id: {{ $db.status.id | default "" | quote }}
    statuses: {db: {id: d1}}
    story: [+db, ~db]
    specs: {db: {tag: d1}}

a first wave that prints a value of a resource that the spec leaves off is held:
  - steps:
      - |
        === db 1
        spec:
          cache: {{ (getComposedResource . "cache").status.host }}
        {{- if $xr.spec.cache }}
        === cache 1
        {{- end }}
    warns: [cache]

three resources that print each other's ids in a ring:
  - steps:
      - |
        === a 1
        spec:
          peer: {{ (getComposedResource . "b").status.id }}
        === b 1
        spec:
          peer: {{ (getComposedResource . "c").status.id }}
        === c 1
        spec:
          peer: {{ (getComposedResource . "a").status.id }}
    statuses: {a: {id: a1}, b: {id: b1}, c: {id: c1}}
    story: [+a +b +c, ~a ~b ~c]
  - {delete: [a, b], story: [+b, +a], reason: Complete}

two resources whose guards read each other both fail and heal:
  - steps:
      - |
        === a 1
        spec: {v: {{ $xr.spec.v }}, peer: {{ (getComposedResource . "b").status.id | default "none" }} }
        === b 1
        spec: {v: {{ $xr.spec.v }}, peer: {{ (getComposedResource . "a").status.id | default "none" }} }
    spec: {v: 1}
    statuses: {a: {id: a1}, b: {id: b1}}
    story: [+a +b, ~a ~b]
  - {trouble: {a: unready, b: unready}, spec: {v: 2}, story: [~a ~b]}
  - {trouble: {a: lagging, b: lagging}}
  - {trouble: {a: lagging, b: lagging}, wait: 48h}
  - {reason: Complete, unwritten: true}

a skipped block with a computed wave holds only what is after it:
  - steps:
      - |
        {{- $w := add 1 1 }}
        === db 1
        {{- range splitList "," $db.status.zones }}
        ---
        apiVersion: example.org/v1
        kind: Thing
        metadata:
          annotations:
            ~/composition-resource-name: replica-{{ . }}
            ~/sync-wave: {{ $w | quote }}
        {{- end }}
        === peer 2
        === app 3
    story: [+db, +peer]
  - {statuses: {db: {zones: a}}, story: [+replica-a, +app]}

a trailing comment waits for nothing:
  - steps: ["=== db 1\n=== app 2\nspec:\n  a: 1 # from {{ $db.status.host }}\n  # {{ $db.status.host | upper }}\n  b: 2"]
    story: [+db, +app]
    reason: Complete

a comment's value goes missing and delays nothing:
  - steps: ["=== app 1\nspec:\n  # {{ $env.note }}\n  v: {{ $xr.spec.v }}"]
    spec: {v: 1}
    environment: {note: x}
    story: [+app]
  - {environment: {}, spec: {v: 2}, story: [~app], reason: Complete}

a value for the status only goes missing and delays nothing:
  - steps:
      - |
        {{- $state := dict "v" $xr.spec.v "note" ($env.note | default "") }}
        === app 1
        spec: {v: {{ $state.v }} }
        >>> XApp
        status: {note: {{ $state.note | quote }} }
    spec: {v: 1}
    environment: {note: x}
    story: [+app]
  - {environment: {}, spec: {v: 2}, story: [~app], reason: Complete}

a missing value that equals its default freezes nothing:
  - steps: ["=== app 1\nspec: {v: {{ $xr.spec.v }}, size: {{ $env.size | default 1 }} }"]
    spec: {v: 1}
    environment: {size: 1}
    story: [+app]
  - {environment: {}, reason: Complete}
  - {spec: {v: 2}, story: [~app], reason: Complete}

under infer an optional list that never comes doesn't block:
  - steps:
      - |
        === db
        {{- range $db.status.replicas }}
        === r-{{.}}
        {{- end }}
        === app
        spec: {hosts: [{{ range $db.status.replicas }}{{ . }},{{ end }}] }
    input: {waves: {infer: true}}
    story: [+db, +app]
    reason: Complete

under infer a certificate's records are made before it is ready:
  - steps:
      - |
        === db
        {{- range $db.status.domains }}
        === record-{{.}}
        {{- end }}
    input: {waves: {infer: true}}
    statuses: {db: {domains: [a]}}
    trouble: {db: unready}
    story: [+db, +record-a]

under infer a loop over a resource's own conditions:
  - steps:
      - |
        {{- $ready := false }}
        {{- range $db.status.conditions }}{{ if eq .type "Ready" }}{{ $ready = true }}{{ end }}{{ end }}
        === db
        spec: {seen: {{ $ready }} }
    input: {waves: {infer: true}}
    story: [+db, ~db]

a label and an external name from the environment go missing:
  - steps:
      - |
        === a 1
          labels: {team: {{ $env.team | default "none" }} }
        === c 1
            crossplane.io/external-name: {{ $env.team | default "none" }}
    environment: {team: red}
    story: [+a +c]
  - {environment: {}, reason: WaitingForValue}

required waits in the first wave:
  - steps: ["=== a 1\nspec: {team: {{ required \"no team\" $env.team }} }\n=== b 1\nspec: {v: {{ $xr.spec.v }} }"]
    spec: {v: 1}
    environment: {team: red}
    story: [+a +b]
  - {environment: {}, spec: {v: 2}, story: [~b], warns: [no team]}

the whole template is under an if on the environment:
  - steps: ["{{ if $env.region }}\n=== a\n=== b\n{{ end }}"]
    input: {waves: {}}
    environment: {region: north}
    story: [+a +b]
  - {environment: {}, reason: WaitingForValue}
  - {wait: 48h}
  - {environment: {region: ""}, story: [-a -b]}

one name is printed in both branches:
  - steps: ["{{ if $env.ha }}\n=== db 1\nspec: {ha: true}\n{{ else }}\n=== db 1\nspec: {ha: false}\n{{ end }}"]
    environment: {ha: true}
    story: [+db]
  - {environment: {}}
  - {environment: {ha: false}, story: [~db], reason: Complete}

a label is added by a later step that prints one resource again:
  - steps:
      - |
        === db 1
        === app 1
        spec: {size: {{ $env.size | default 1 }}, v: {{ $xr.spec.v }} }
      - |
        {{- with .desired.resources.app }}
        ---
        {{ mergeOverwrite (deepCopy .resource) (dict "metadata" (dict "labels" (dict "team" ($env.team | default "none")) "annotations" (dict "~/composition-resource-name" "app"))) | toYaml }}
        {{- end }}
    spec: {v: 1}
    environment: {size: 2, team: red}
    story: [+app +db]
  - {environment: {size: 2}}
  - {environment: {team: red}}
  - {environment: {size: 2, team: red}, spec: {v: 2}, story: [~app], reason: Complete}

a step is put before the one that has memos:
  - steps: ["=== db 1\n{{ with $db.status.host }}\n=== app 1\n{{ end }}"]
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {trouble: {db: bare}, steps: ["=== net 0", "=== db 1\n{{ with $db.status.host }}\n=== app 1\n{{ end }}"], story: [+net]}

a later step is taken out, and its resources go:
  - steps: ["=== db 1", "{{ with $db.status.host }}\n=== app 2\n{{ end }}"]
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {steps: ["=== db 1"], story: [-app], reason: Complete}

a later step's resource is switched off during an earlier one's grace:
  - steps: ["{{ if $env.ha }}\n=== db 1\n{{ end }}", "{{ if and $xr.spec.app $env.app }}\n=== app 1\n{{ end }}"]
    spec: {app: true}
    environment: {ha: true, app: true}
    story: [+app +db]
  - {environment: {app: true}, spec: {}, story: [-app]}

a grace that has ended doesn't hasten the next:
  - steps: ["=== db 1\nspec: {size: {{ $env.db.size | default 1 }} }"]
    environment: {db: {size: 2, zone: a}}
    story: [+db]
  - {environment: {db: {zone: a}}}
  - {wait: 15m, story: [~db]}
  - {environment: {db: {size: 2, zone: a}}, story: [~db]}
  - {environment: {db: {zone: a}}}
  - {wait: 14m}

a missing value that equalled its default, and then the spec changes the default:
  - steps: ["=== db 1\nspec: {size: {{ $env.size | default $xr.spec.size }} }"]
    spec: {size: 2}
    environment: {size: 2}
    story: [+db]
  - {environment: {}}
  - {wait: 1h, spec: {size: 3}, reason: WaitingForValue}
  - {environment: {size: 2}, reason: Complete}

a value arrives while another field is kept, and goes again:
  - steps: ["=== db 1\nspec: {a: {{ $env.a | default 0 }}, b: {{ $env.b | default 0 }} }"]
    environment: {a: 1}
    story: [+db]
  - {environment: {b: 2}, story: [~db], specs: {db: {a: 1, b: 2}}}
  - {environment: {a: 1}, says: [b is missing]}

a grace under ordered updates:
  - steps: ["=== db 1\nspec: {size: {{ $env.db.size | default 1 }} }\n=== app 2\nspec: {v: {{ $xr.spec.v }} }"]
    input: {waves: {updates: Ordered}}
    spec: {v: 1}
    environment: {db: {size: 2, zone: a}}
    story: [+db, +app]
  - {environment: {db: {zone: a}}, withheld: false}
  - {wait: 15m, story: [~db], reason: Complete}

a dropped resource is thawed under reverse deletion:
  - steps: ["=== db 1\n{{ if $env.app }}\n=== app 2\n{{ end }}"]
    input: {waves: {deletion: Reverse}}
    environment: {app: true}
    story: [+db, +app]
  - {environment: {}, withheld: false}
  - {wait: 48h}
  - {thaw: [app], story: [-app], reason: Complete}

a guarded value that a predecessor loses while ready:
  - steps: ["=== db 1\n=== app 2\nspec: {host: {{ $db.status.host | default \"none\" }} }\n=== dns 3\nspec: {v: {{ $xr.spec.v }}, id: {{ (getComposedResource . \"app\").status.id }} }"]
    spec: {v: 1}
    statuses: {db: {host: h1}, app: {id: a1}}
    story: [+db, +app, +dns]
  - {trouble: {db: lagging}, spec: {v: 2}, story: [~dns], withheld: false}

a shorter list read by index is no outage:
  - steps:
      - |
        === db 1
        === app 1
        spec: {second: {{ if gt (len ($env.zones | default list)) 1 }}{{ index $env.zones 1 }}{{ else }}none{{ end }} }
        === web 1
        spec: {last: {{ last $env.zones | default "none" }} }
        === api 1
        spec: {first: {{ first $env.zones | default "none" }} }
    environment: {zones: [a, b]}
    story: [+api +app +db +web]
  - {environment: {zones: [a]}, story: [~app ~web], reason: Complete}
  - {environment: {zones: []}, story: [~api ~web], reason: Complete}

an override is added and shadows what was read:
  - steps: ["=== db 1\nspec: {size: {{ $env.override | default $env.size | default 1 }} }"]
    environment: {size: 2}
    story: [+db]
  - {environment: {override: 3}, story: [~db], reason: Complete}

a mode changes, and the old mode's keys go with it:
  - steps: ["=== db 1\nspec: {key: {{ if eq $env.mode \"kms\" }}{{ $env.kms.arn }}{{ else }}local{{ end }} }\n{{ if eq $env.mode \"kms\" }}\n=== grant 1\nspec: {key: {{ $env.kms.arn }} }\n{{ end }}"]
    environment: {mode: kms, kms: {arn: k}}
    story: [+db +grant]
  - {environment: {mode: local}, story: [~db -grant], reason: Complete}

keys with odd characters are remembered:
  - steps: ["=== db 1\nspec: {a: {{ get $env \"a b/c~d\" | default 0 }} }\n=== app 1\nspec: {b: {{ get $env \"x\\ny\" | default 0 }} }\n=== web 1\nspec: {c: {{ get $env \"*\" | default 0 }} }"]
    environment: {"a b/c~d": 1, "x\ny": 2, "*": 3, other: 1}
    story: [+app +db +web]
  - {environment: {other: 1}, reason: WaitingForValue}

a Secret's stringData keeps its value:
  - steps: ["=== db 1\n=== secret 1 v1 Secret\nstringData: {host: {{ $db.status.host | default \"none\" }} }"]
    statuses: {db: {host: h1}}
    story: [+db +secret, ~secret]
  - {trouble: {db: bare}}

a looked-up Secret goes missing, and the password isn't made anew:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          seed: {apiVersion: v1, kind: Secret, matchName: seed, namespace: team}
        {{- $password := randAlphaNum 8 | b64enc }}
        {{- range getExtraResources . "seed" }}{{ $password = .resource.data.password }}{{ end }}
        === db 1
        spec: {password: {{ $password }} }
    required: {seed: [{apiVersion: v1, kind: Secret, data: {password: aHVudGVyMg==}}]}
    story: [+db]
  - {required: {}, neverSay: [aHVudGVyMg, hunter2], reason: WaitingForValue}

a lookup whose name comes from the environment:
  - steps:
      - |
        {{- with $env.site }}
        >>> ExtraResources
        requirements:
          site: {apiVersion: v1, kind: ConfigMap, matchName: {{ . }}, namespace: team}
        {{- end }}
        {{- range getExtraResources . "site" }}
        === db 1
        {{- end }}
    environment: {site: one}
    required: {site: [{data: {region: south}}]}
    story: [+db]
  - {environment: {}, reason: WaitingForValue}
  - {wait: 48h}
  - {environment: {site: ""}, story: [-db]}

a lookup that is asked for only while a resource is ready:
  - steps:
      - |
        === db 1
        {{- if eq (getResourceCondition "Ready" $db).Status "True" }}
        >>> ExtraResources
        requirements:
          site: {apiVersion: v1, kind: ConfigMap, matchName: one, namespace: team}
        {{- end }}
        {{- range getExtraResources . "site" }}
        === app 1
        {{- end }}
    required: {site: [{data: {region: south}}]}
    story: [+db, +app]
  - {trouble: {db: unready}}
  - {trouble: {db: unready}, wait: 24h}

a status is lost while its source is bare:
  - steps: ["=== db\n{{ with $xr.status.host }}\n=== app\nspec: {host: {{ . }} }\n{{ end }}\n{{ with $db.status.host }}\n>>> XApp\nstatus: {host: {{ . }} }\n{{ end }}"]
    input: {waves: {}}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {loseStatus: true, trouble: {db: bare}}
  - {trouble: {db: bare}, wait: 24h}
  - {reason: Complete}
  - {statuses: {db: {}}}
  - {wait: 48h}
  - {thaw: [app], story: [-app], reason: Complete}

a status field from the environment waits out one grace:
  - steps: ["=== app 1\nspec: {size: {{ $xr.status.size | default 0 }} }\n>>> XApp\nstatus: {size: {{ $env.db.size | default 1 }} }"]
    environment: {db: {size: 2, zone: a}}
    story: [+app]
  - {environment: {db: {zone: a}}, withheld: false}
  - {wait: 15m, story: [~app], reason: Complete}

a field of the status that is made from itself delays nothing:
  - steps: ["=== app 1\nspec: {first: {{ $xr.status.first | default $xr.spec.v }}, v: {{ $xr.spec.v }} }\n>>> XApp\nstatus: {first: {{ $xr.status.first | default $xr.spec.v }} }"]
    spec: {v: 1}
    story: [+app]
  - {spec: {v: 2}, story: [~app], specs: {app: {first: 1, v: 2}}}

an annotation of the XR is no source:
  - steps: ["=== app 1\nspec: {tier: {{ dig \"metadata\" \"annotations\" \"tier\" \"free\" $xr }} }"]
    annotations: {tier: gold}
    story: [+app]
  - {annotations: {}, story: [~app], reason: Complete}

the spec through a JSON copy of the XR is no source:
  - steps: ["{{ $c := toJson $xr | fromJson }}\n=== app 1\nspec: {tier: {{ $c.spec.tier | default \"free\" }} }\n{{ if $c.spec.web }}\n=== web 1\n{{ end }}"]
    spec: {tier: gold, web: true}
    story: [+app +web]
  - {spec: {}, story: [~app -web], reason: Complete}

a key of the spec is taken out of a merge with the environment:
  - steps: ["{{ $c := merge (deepCopy $xr.spec) $env }}\n=== app 1\nspec: {tier: {{ $c.tier | default \"free\" }} }\n{{ if $c.web }}\n=== web 1\n{{ end }}"]
    spec: {tier: gold, web: true}
    environment: {region: north}
    story: [+app +web]
  - {spec: {}, story: [~app -web], reason: Complete}

a field that the spec drops from a source's spec leaves its reader at once:
  - steps: ["=== db 1\nspec: {{ $xr.spec | toJson }}\n=== app 2\nspec: {port: {{ $db.spec.port | default 80 }} }"]
    spec: {port: 81, v: 1}
    story: [+db, +app]
  - {spec: {v: 1}, story: [~db], reason: WaitingForValue}
  - {wait: 15m, story: [~app]}

a deleted resource is created again though a value that it had is missing:
  - steps: ["=== db 1\nspec: {size: {{ $env.size | default 1 }} }\n=== app 2\nspec: {host: {{ $db.status.host }} }"]
    statuses: {db: {host: h1}}
    environment: {size: 2}
    story: [+db, +app]
  - {environment: {}, delete: [db], story: [+db]}

a name from a flipped test is held:
  - steps: ["=== db 1\n{{ $n := ternary \"live\" \"pending\" (eq (getResourceCondition \"Ready\" $db).Status \"True\") }}\n=== app-{{$n}} 1"]
    story: [+app-pending +db, +app-live -app-pending]
  - {trouble: {db: unready}}
  - {reason: Complete}

a name from a default list is held:
  - steps: ["=== db 1\n{{ range $db.status.zones | default (list \"pending\") }}\n=== r-{{.}} 1\n{{ end }}"]
    statuses: {db: {zones: [a]}}
    story: [+db +r-pending, +r-a -r-pending]
  - {trouble: {db: bare}}
  - {trouble: {db: lagging}}
  - {reason: Complete}

a set in a helper that didn't run:
  - steps:
      - |
        {{- define "fill" }}{{ $_ := set .state "host" .host }}{{ end }}
        {{- $state := dict "host" "none" }}
        {{- with $db.status.host }}{{ template "fill" (dict "state" $state "host" .) }}{{ end }}
        === db 1
        === app 1
        spec: {host: {{ $state.host }} }
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {trouble: {db: bare}}

a helper that prints documents under a guard of its own:
  - steps:
      - |
        {{- define "app" }}{{ if .status.host }}
        === app 1
        {{ end }}{{ end }}
        === db 1
        {{ $text := include "app" $db }}{{ $text | replace "Thing" "Thing" }}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {trouble: {db: bare}}

documents that the environment holds as a template:
  - steps: ["=== db 1\n{{ range $env.extra }}\n---\n{{ toYaml . }}\n{{ end }}\n{{ tpl ($env.text | default \"\") . }}"]
    environment:
      extra: [{apiVersion: example.org/v1, kind: Thing, metadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: one}}}]
      text: "---\napiVersion: example.org/v1\nkind: Thing\nmetadata: {annotations: {gotemplating.fn.crossplane.io/composition-resource-name: two}}"
    story: [+one +two, +db]
  - {environment: {}}

a Deployment's available replicas go missing:
  - steps: ["=== db 1 apps/v1 Deployment\nspec: {replicas: 1}\n{{ if ge (int ($db.status.availableReplicas | default 0)) 1 }}\n=== app 1\n{{ end }}"]
    story: [+db, +app]
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, wait: 1h}

a value that was found before its resource was ever done goes missing:
  - steps: ["=== db 1\n{{ if $db.status.host }}\n=== app 1\n{{ end }}"]
    statuses: {db: {host: h1}}
    trouble: {db: unready}
    story: [+db, +app]
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, wait: 1h}

a Warning isn't repeated while nothing happens:
  - steps: ["=== db 1\n=== app 2\nspec: {host: {{ (getComposedResource . \"bd\").status.host }} }"]
    story: [+db]
    warns: [bd]
  - {wait: 1h, quiet: true}
  - {spec: {v: 1}, warns: [bd]}

a live resource that has no value printed in it still takes changes:
  - steps: ["=== db\nspec:\n  note: {{ $env.note }}\n  v: {{ $xr.spec.v }}"]
    spec: {v: 1}
    environment: {}
    story: [+db]
  - {input: {waves: {}}, reason: Complete}
  - {spec: {v: 2}, story: [~db], reason: Complete}
  - {environment: {note: x}, story: [~db]}
  - {environment: {}, warns: [note]}

an edit makes a live first wave print no value:
  - steps: ["=== db 1\nspec:\n  note: x"]
    environment: {}
    story: [+db]
  - {steps: ["=== db 1\nspec:\n  note: {{ $env.note }}"], warns: [note]}

an earlier step reads a later step's resource that is deleted:
  - steps: ["=== app 1\nspec: {host: {{ $db.status.host | default \"none\" }} }", "=== db 1"]
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {delete: [db], story: [+db], reason: Complete}
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, wait: 1h}

an earlier step tests a later step's resource:
  - steps: ["=== net 1\n{{ if eq (getResourceCondition \"Ready\" $db).Status \"True\" }}\n=== app 1\n{{ end }}", "=== db 1"]
    story: [+db +net, +app]
  - {trouble: {db: unready}}
  - {delete: [db], story: [+db], reason: Complete}

a guarded reader in a lower wave doesn't hold up its deleted source:
  - steps: ["=== app 1\nspec: {host: {{ $db.status.host | default \"none\" }} }\n=== db 2"]
    statuses: {db: {host: h1}}
    story: [+app, +db, ~app]
  - {delete: [db], story: [+db], reason: Complete}
  - {delete: [db], trouble: {app: unready}}
  - {story: [+db], reason: Complete}

a ConfigMap that is ready at once is deleted:
  - steps: ["=== db 1 v1 ConfigMap\ndata: {host: h}\n{{ with $db.data.host }}\n=== app 1\nspec: {host: {{ . }} }\n{{ end }}"]
    story: [+db, +app]
  - {delete: [db], story: [+db], reason: Complete}

a guard on a condition's reason or message:
  - steps: ["=== db 1\n{{ if eq (getResourceCondition \"Ready\" $db).Reason \"Available\" }}\n=== app 1\n{{ end }}\n{{ if contains \"True\" (toJson $db.status) }}\n=== web 1\n{{ end }}\n{{ if $db.status }}{{ if eq (index $db.status.conditions 0).status \"True\" }}\n=== api 1\n{{ end }}{{ end }}"]
    story: [+db, +api +app +web]
  - {trouble: {db: unready}}
  - {trouble: {db: bare}}

a readiness value goes through a lookup table:
  - steps: ["=== db 1\n=== app 1\nspec: {replicas: {{ get (dict \"True\" 3 \"False\" 0 \"Unknown\" 0) (toString (getResourceCondition \"Ready\" $db).Status) }} }"]
    story: [+app +db, ~app]
  - {trouble: {db: unready}}

a readiness flag is printed as a value:
  - steps: ["=== db 1\n=== app 1\nspec: {enabled: {{ eq (getResourceCondition \"Ready\" $db).Status \"True\" }} }"]
    story: [+app +db, ~app]
  - {trouble: {db: unready}}

a state dict through a helper and YAML with a ready flag:
  - steps:
      - |
        {{- define "state" }}
        ready: {{ eq (getResourceCondition "Ready" .db).Status "True" }}
        web: {{ .spec.web | default false }}
        {{- end }}
        {{- $s := include "state" (dict "db" $db "spec" $xr.spec) | fromYaml }}
        === db 1
        {{- if $s.ready }}
        === app 1
        {{- end }}
        {{- if $s.web }}
        === web 1
        {{- end }}
    spec: {web: true}
    story: [+db +web, +app]
  - {trouble: {db: unready}, spec: {}, story: [-web]}

an outage of one zone keeps only its own:
  - steps:
      - |
        {{- range $z := $xr.spec.zones }}
        === net-{{$z}}
        {{- if eq (getResourceCondition "Ready" (getComposedResource $ (printf "net-%s" $z))).Status "True" }}
        === app-{{$z}}
        spec: {v: {{ $xr.spec.v }} }
        {{- end }}
        {{- end }}
    input: {waves: {}}
    spec: {zones: [a, b, c], v: 1}
    story: [+net-a +net-b +net-c, +app-a +app-b +app-c]
  - {trouble: {net-a: unready}, spec: {zones: [a, b], v: 2}, story: [~app-b -app-c -net-c]}
  - {trouble: {net-a: unready}, spec: {zones: [b], v: 2}, story: [-app-a -net-a], reason: Complete}

an edit adds a guard on a new resource around a live one:
  - steps: ["=== app 1"]
    story: [+app]
  - {steps: ["=== db 1\n{{ if $db.status.host }}\n=== app 1\n{{ end }}"], statuses: {db: {host: h}}, story: [+db]}

a second resource fails while the first outage is on:
  - steps: ["=== db 1\n=== net 1\n{{ if and (eq (getResourceCondition \"Ready\" $db).Status \"True\") (eq (getResourceCondition \"Ready\" (getComposedResource . \"net\")).Status \"True\") }}\n=== app 1\n{{ end }}"]
    story: [+db +net, +app]
  - {trouble: {db: unready}}
  - {trouble: {db: unready, net: unready}}
  - {trouble: {net: unready}}
  - {reason: Complete}

a new resource from the spec under a flipped guard waits:
  - steps: ["=== db 1\n{{ if $db.status.host }}{{ range $xr.spec.users }}\n=== {{.}} 1\n{{ end }}{{ end }}"]
    spec: {users: [a]}
    statuses: {db: {host: h}}
    story: [+db, +a]
  - {trouble: {db: bare}, spec: {users: [b]}}
  - {story: [+b -a], reason: Complete}

a fallback to another source:
  - steps: ["=== db 1\n=== app 1\nspec: {host: {{ $env.host | default $db.status.host | default \"none\" }} }"]
    environment: {host: e}
    statuses: {db: {host: h}}
    story: [+app +db]
  - {environment: {}}
  - {wait: 48h}
  - {environment: {host: ""}, story: [~app]}

a guarded read of a sibling's spec after it is deleted:
  - steps: ["=== db 1\n=== app 1\nspec: {name: {{ $db.metadata.name | default \"none\" }} }"]
    story: [+app +db, ~app]
  - {delete: [db], story: [+db]}

a list that is filtered by a missing value:
  - steps: ["{{ range $xr.spec.zones }}{{ if has . ($env.allowed | default list) }}\n=== z-{{.}} 1\n{{ end }}{{ end }}"]
    spec: {zones: [a, b]}
    environment: {allowed: [a, b]}
    story: [+z-a +z-b]
  - {environment: {}}
  - {spec: {zones: [a]}}
  - {environment: {allowed: [a, b]}, story: [-z-b]}

an element that is picked from a list by its name:
  - steps: ["{{ $id := \"none\" }}{{ range $env.nets }}{{ if eq .name $xr.spec.net }}{{ $id = .id }}{{ end }}{{ end }}\n=== app 1\nspec: {id: {{ $id }} }"]
    spec: {net: a}
    environment: {nets: [{name: a, id: one}, {name: b, id: two}]}
    story: [+app]
  - {environment: {}}
  - {environment: {nets: [{name: a, id: one}, {name: b}]}, reason: Complete}
  - {environment: {nets: [{name: a, id: three}, {name: b}]}, story: [~app], reason: Complete}

an item of a looped lookup loses its status:
  - steps: [">>> ExtraResources\nrequirements:\n  nets: {apiVersion: v1, kind: Net, matchLabels: {a: b}}\n{{ range getExtraResources . \"nets\" }}{{ with .resource.status.id }}\n=== peer-{{.}} 1\n{{ end }}{{ end }}"]
    required: {nets: [{status: {id: a}}, {status: {id: b}}]}
    story: [+peer-a +peer-b]
  - {required: {nets: [{status: {id: a}}, {spec: {}}]}}

a gate's open reads a value that goes missing:
  - steps: ["=== db 1\n>>> Gate\nmetadata: {name: go, annotations: {~/sync-wave: \"2\"}}\nspec: {open: {{ $env.go | default false }} }\n=== app 3\nspec: {v: {{ $xr.spec.v }} }"]
    spec: {v: 1}
    environment: {go: true}
    story: [+db, +app]
  - {environment: {}, spec: {v: 2}, story: [~app]}

a provider-kubernetes Object's nested manifest:
  - steps: ["=== db 1\n=== app 1\nspec: {forProvider: {manifest: {data: {{ dict \"host\" ($db.status.host | default \"\") | toJson }} }}}"]
    statuses: {db: {host: h}}
    story: [+app +db, ~app]
  - {trouble: {db: lagging}}

a lost value adds no field:
  - steps: ["=== app 1\nspec: {a: 1 {{ if not $env.private }}, public: true{{ end }} }"]
    environment: {private: true}
    story: [+app]
  - {environment: {}, says: [spec.public]}
  - {environment: {private: true}, reason: Complete, unwritten: true}

a reader of a resource in its grace follows once that has changed:
  - steps: ["=== db 1\nspec: {size: {{ $env.db.size | default 1 }} }\n=== app 2\nspec: {size: {{ $db.spec.size }} }"]
    environment: {db: {size: 2, zone: a}}
    story: [+db, +app]
  - {environment: {db: {zone: a}}}
  - {wait: 15m, story: [~db, ~app], reason: Complete}

a chain of guards goes once its first is removed on purpose:
  - steps: ["{{ if $env.db }}\n=== db 1\n{{ end }}\n{{ if $db.status.host }}\n=== app 1\n{{ end }}"]
    environment: {db: true}
    statuses: {db: {host: h}}
    story: [+db, +app]
  - {environment: {}}
  - {wait: 48h}
  - {environment: {db: false}, story: [-db, -app], reason: Complete}

a later step stays Ready through an earlier one's outage:
  - steps: ["=== db 1\n{{ if $env.app }}\n=== app 2\n{{ end }}", "=== last 3"]
    environment: {app: true}
    story: [+db, +app, +last]
  - {environment: {}, withheld: false}
  - {wait: 48h, withheld: false}
  - {environment: {app: false}, story: [-app], reason: Complete}

a step with no waves keeps what hangs on a resource that is held:
  - steps: ["=== net 1\n=== db 2\nspec: {v: 1}", "{{ with .desired.resources.db }}\n=== alarm\n{{ end }}"]
    story: [+net, +alarm +db]
  - {delete: [db], trouble: {net: bare}}

a default from the spec in the status is read by a later step:
  - steps: ["=== db 1\n>>> XApp\nstatus: {host: {{ $db.status.host | default \"pending\" }} }", "=== app 1\nspec: {host: {{ $xr.status.host | default \"x\" }}, d: {{ .desired.composite.resource.status.host }} }"]
    statuses: {db: {host: h}}
    story: [+db, +app]
  - {trouble: {db: lagging}}
  - {trouble: {db: lagging}, wait: 48h, unwritten: true}
