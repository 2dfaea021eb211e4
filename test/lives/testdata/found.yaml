a skipped block prints its documents with tpl:
  - steps:
      - |
        === app
        spec:
          size: {{ $xr.spec.size }}
        {{- $text := "---\napiVersion: example.org/v1\nkind: Thing\nmetadata: {annotations: {~/composition-resource-name: vault}}" }}
        {{- if $env.backups }}
        {{ tpl $text . }}
        {{- end }}
    spec: {size: 1}
    environment: {backups: true}
    story: [+app +vault]
  - {environment: {}, says: [vault would be deleted]}
  - {spec: {size: 2}, story: [~app]}

a lost guard has nothing to do with the readers of a lookup:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          site: {apiVersion: v1, kind: ConfigMap, matchName: site, namespace: team}
        {{- $site := dict }}{{ range getExtraResources . "site" }}{{ $site = .resource.data }}{{ end }}
        === app
        spec: {host: {{ $xr.spec.name }}.{{ $site.domain }} }
        {{- if $env.backups }}
        === vault
        {{- end }}
    spec: {name: shop}
    required: {site: [{data: {domain: example.org}}]}
    environment: {backups: true}
    story: [+app +vault]
  - {environment: {}, spec: {name: store}, story: [~app], specs: {app: {host: store.example.org}}}

a default shows through a merge, beside another key of the same source:
  - steps:
      - |
        === filled
        spec: {region: {{ $env.region }}, size: {{ (merge (deepCopy $env) (dict "size" "small")).size }} }
        === overwritten
        spec: {region: {{ $env.region }}, size: {{ (mergeOverwrite (dict "size" "small") $env).size }} }
        === third
        spec: {region: {{ $env.region }}, size: {{ (merge (dict) $db $env (dict "size" "small")).size }} }
        === nested
        spec: {region: {{ $env.region }}, disk: {{ (mergeOverwrite (dict "disk" (dict "gb" 1)) $env).disk.gb }} }
    environment: {region: north, size: large, disk: {gb: 50}}
    story: [+filled +nested +overwritten +third]
  - {environment: {region: north}, reason: WaitingForValue}

a field that a guard leaves out is also made from the spec:
  - steps:
      - |
        === app
        spec:
          region: {{ $xr.spec.region }}
          {{- with $env.subnets }}
          subnet: {{ index . $xr.spec.region }}
          {{- end }}
    spec: {region: north}
    environment: {subnets: {north: n1, south: s1}}
    story: [+app]
  - {environment: {}, spec: {region: south}, reason: WaitingForValue}
  - {environment: {subnets: {north: n1, south: s1}}, story: [~app], specs: {app: {region: south, subnet: s1}}}

a guard on the spec around a document doesn't tie its fields to the spec:
  - steps:
      - |
        {{- $tags := dict "app" "shop" }}
        {{- if $xr.spec.enabled }}
        === app
        spec:
          size: {{ $xr.spec.size }}
          {{- with $env.tags }}{{ $_ := set $tags "team" .team }}{{ end }}
          tags: {{ toJson $tags }}
        {{- end }}
    spec: {enabled: true, size: 1}
    environment: {tags: {team: red}}
    story: [+app]
  - {environment: {}, spec: {enabled: true, size: 2}, story: [~app], specs: {app: {size: 2, tags: {app: shop, team: red}}}}

a later step's resource is deleted while its reader changes:
  - steps:
      - |
        === app
        spec:
          size: {{ $xr.spec.size }}
          {{- if not $db.status.host }}
          offline: true
          {{- end }}
      - === db
    spec: {size: 1}
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {delete: [db], trouble: {db: bare}, spec: {size: 2}, story: [+db ~app], specs: {app: {size: 2}}}

a resource is deleted while the value of its guard is lost:
  - steps:
      - |
        {{- if $env.network }}
        === db
        {{- end }}
        === app
        spec: {host: {{ $db.status.host | default "none" }} }
    environment: {network: n1}
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {delete: [db], environment: {}}
  - {wait: 48h}
  - {environment: {network: n1}, story: [+db]}

two steps each keep a resource:
  - steps:
      - |
        {{- if $env.network }}
        === db
        {{- end }}
      - |
        {{- if and $env.network $env.backups }}
        === vault
        {{- end }}
    environment: {network: n1, backups: true}
    story: [+db +vault]
  - {environment: {}, unwritten: true}

a value passes through two fields of the XR's status:
  - steps:
      - |
        >>> XApp
        status:
          seen: true
          {{- with $env.network }}
          first: {{ . }}
          {{- end }}
        >>> XApp
        status:
          seen: true
          {{- with $xr.status.first }}
          second: {{ . }}
          {{- end }}
        === app
        spec: {network: {{ $xr.status.second | default "none" }} }
        {{- if $xr.status.second }}
        === peering
        {{- end }}
    environment: {network: n1}
    story: [+app, +peering ~app]
  - {environment: {}, unwritten: true}
  - {environment: {network: n1}, unwritten: true}

a map in the XR's status loses a key because the spec does:
  - steps:
      - |
        >>> XApp
        status:
          tags: {{ $xr.spec.tags | toJson }}
        === app
        spec: {{ $xr.status.tags | default dict | toJson }}
    spec: {tags: {team: red}}
    story: [+app, ~app]
  - {spec: {tags: {}}, story: [~app]}

a block that may print anything doesn't hide a lookup that is made:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          site: {apiVersion: v1, kind: ConfigMap, matchName: site, namespace: team}
        {{- $site := dict }}{{ range getExtraResources . "site" }}{{ $site = .resource.data }}{{ end }}
        === app
        spec: {host: {{ $xr.spec.name }}.{{ $site.domain }} }
        {{- $text := "---\napiVersion: example.org/v1\nkind: Thing\nmetadata: {annotations: {~/composition-resource-name: vault}}" }}
        {{- if $env.backups }}
        {{ tpl $text . }}
        {{- end }}
    spec: {name: shop}
    required: {site: [{data: {domain: example.org}}]}
    environment: {backups: true}
    story: [+app +vault]
  - {environment: {}, spec: {name: store}, story: [~app]}

a block that doesn't run had merged a map that another document reads:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          shared: {apiVersion: example.org/v1, kind: Network, matchName: shared}
        {{- $shared := dict }}{{ with getExtraResources . "shared" }}{{ $shared = (index . 0).resource }}{{ end }}
        {{- if $env.enabled }}
        === db
        spec: {{ mergeOverwrite (dict "owner" "us") ($shared.status.tags | default dict) | toJson }}
        {{- end }}
        === app
        spec: {zoned: {{ not (empty $shared.status.zones) }} }
    required: {shared: [{status: {zones: [a], tags: {team: red}}}]}
    environment: {enabled: true}
    story: [+app +db]
  - {environment: {}, unwritten: true}

a map in the XR's status comes back a reconcile after its source:
  - steps:
      - |
        >>> XApp
        status:
          tags: {{ $env.tags | default dict | toJson }}
        === app
        spec: {{ $xr.status.tags | default dict | toJson }}
    environment: {tags: {team: red}}
    story: [+app, ~app]
  - {environment: {}, unwritten: true}
  - {environment: {tags: {team: red}}, unwritten: true}

the readers of a kept predecessor aren't written to:
  - steps:
      - |
        {{- if $env.network }}
        === db 1
        {{- end }}
        === app 2
        spec: {host: {{ $db.status.host }} }
    input: {waves: {infer: true}}
    environment: {network: n1}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {environment: {}, unwritten: true}

an error that a lost lookup causes isn't Fatal:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          site: {apiVersion: v1, kind: ConfigMap, matchName: site, namespace: team}
        {{- $site := dict }}{{ with getExtraResources . "site" }}{{ $site = (index . 0).resource }}{{ end }}
        === dns 1
        spec: {zone: {{ $site.data.domain | upper }} }
        === app 1
        spec: {size: {{ $xr.spec.size }} }
    spec: {size: 1}
    required: {site: [{data: {domain: example.org}}]}
    story: [+app +dns]
  - {required: {}, spec: {size: 2}, story: [~app]}

merging the environment doesn't tie its keys to each other:
  - steps:
      - |
        === db
        spec: {size: {{ (mergeOverwrite (dict "size" "small") ($env | default dict)).size }} }
        === app
        spec: {host: {{ $xr.spec.name }}.{{ $env.domain }} }
    spec: {name: shop}
    environment: {size: large, domain: example.org, network: {id: n1}}
    story: [+app +db]
  - {environment: {size: large, domain: example.org}, unwritten: true}
  - {spec: {name: store}, story: [~app]}

a resource is deleted while the XR loses the status that its guard reads:
  - steps:
      - |
        >>> XApp
        status: {network: {{ $env.network }} }
        {{- if $xr.status.network }}
        === db
        {{- end }}
      - |
        === app
        spec: {host: {{ $db.status.host | default "none" }} }
    environment: {network: n1}
    statuses: {db: {host: h1}}
    story: [+app, +db, ~app]
  - {delete: [db], loseStatus: true, story: [+db]}

an edit adds a reader of a field of the XR's status, and stops writing that:
  - steps:
      - |
        >>> XApp
        status: {network: {{ $env.network }} }
        === db
        spec: {network: {{ $xr.status.network | default "none" }} }
    environment: {network: n1}
    story: [+db, ~db]
  - steps:
      - |
        === app
        spec: {network: {{ $xr.status.network | default "none" }} }
    story: [+app -db, ~app]

a predecessor that is out of sync empties a value that is read with no guard:
  - steps:
      - |
        === db 1
        === app 2
        spec: {url: "https://{{ $db.status.host }}/shop", zones: {{ $db.status.zones | toJson }} }
    statuses: {db: {host: h1, zones: [a, b]}}
    story: [+db, +app]
  - statuses: {db: {host: "", zones: [a], conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False"}]}}
    unwritten: true
  - statuses: {db: {host: h2, zones: [a, b], conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False"}]}}
    story: [~app]

a test flips on a status that passes through two fields of the XR's:
  - steps:
      - |
        === db
        >>> XApp
        status:
          first: {{ $db.status.state | default "unknown" }}
          second: {{ $xr.status.first | default "unknown" }}
        {{- if eq ($xr.status.second | default "") "available" }}
        === app
        {{- end }}
    statuses: {db: {state: available}}
    story: [+db, +app]
  - {statuses: {db: {state: backing-up}}, says: [app would be deleted]}

a test flips that keeps one resource, and changes nothing in another:
  - steps:
      - |
        === db
        === dashboard
        spec: {shown: {{ if or (eq ($db.status.state | default "") "available") $xr.spec.always }}true{{ else }}false{{ end }} }
        {{- if eq ($db.status.state | default "") "available" }}
        === app
        {{- end }}
    spec: {always: true}
    statuses: {db: {state: available}}
    story: [+dashboard +db, +app]
  - {statuses: {db: {state: backing-up}}, unwritten: true}

a map in the context loses a key because the spec does:
  - steps:
      - |
        >>> Context
        data:
          tags: {{ $xr.spec.tags | toJson }}
      - |
        === app
        spec: {{ $.context.tags | toJson }}
    spec: {tags: {team: red, tier: gold}}
    story: [+app]
  - {spec: {tags: {team: red}}, story: [~app]}

a resource is deleted while the object that its guard tests is unready:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          shared: {apiVersion: example.org/v1, kind: Network, matchName: shared}
        {{- $shared := dict }}{{ with getExtraResources . "shared" }}{{ $shared = (index . 0).resource }}{{ end }}
        {{- if eq (getResourceCondition "Ready" $shared).Status "True" }}
        === db
        {{- end }}
        === app
        spec: {host: {{ $db.status.host | default "none" }} }
    required: {shared: [{status: {conditions: [{type: Ready, status: "True"}]}}]}
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {delete: [db], required: {shared: [{status: {conditions: [{type: Ready, status: "False"}]}}]}}
  - {required: {shared: [{status: {conditions: [{type: Ready, status: "True"}]}}]}, story: [+db]}

an edit begins to read a whole map of the XR's status, in the reconcile that changes it:
  - steps:
      - |
        === app
        spec: {team: {{ $xr.status.site.id | default "none" }} }
        >>> XApp
        status:
          site: {{ $xr.spec.site | toJson }}
    spec: {site: {id: north, tags: {team: red}}}
    story: [+app, ~app]
  - steps:
      - |
        === app
        spec: {team: {{ (merge (deepCopy ($xr.status.site | default dict)) (dict "tags" (dict "team" "nobody"))).tags.team }} }
        >>> XApp
        status:
          site: {{ $xr.spec.site | toJson }}
    spec: {site: {id: south}}
    story: [~app]
    specs: {app: {team: nobody}}

a resource is deleted while the one that its guard tests is out of sync:
  - steps:
      - |
        === key
        {{- if (getComposedResource $ "key" | default dict).status.id }}
        === db
        {{- end }}
        {{- if $db.status.host }}
        === app
        {{- end }}
    statuses: {key: {id: k1}, db: {host: h1}}
    story: [+key, +db, +app]
  - delete: [db]
    statuses: {key: {id: "", conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False"}]}}
    says: [app would be deleted]
    unwritten: true
  - {statuses: {key: {id: k1}, db: {host: h1}}, story: [+db]}

an outage writes nothing to the second host, though the first one's memo is coarse:
  - steps:
      - |
        {{- if $env.enabled }}
        === app
        spec:
          size: {{ $env.size | default "small" }}
          tags: {{ $env.tags | toJson }}
        {{- end }}
        === other
    environment:
      enabled: true
      size: large
      tags: &manyTags
        key-with-a-rather-long-name-00: x
        key-with-a-rather-long-name-01: x
        key-with-a-rather-long-name-02: x
        key-with-a-rather-long-name-03: x
        key-with-a-rather-long-name-04: x
        key-with-a-rather-long-name-05: x
        key-with-a-rather-long-name-06: x
        key-with-a-rather-long-name-07: x
        key-with-a-rather-long-name-08: x
        key-with-a-rather-long-name-09: x
        key-with-a-rather-long-name-10: x
        key-with-a-rather-long-name-11: x
        key-with-a-rather-long-name-12: x
        key-with-a-rather-long-name-13: x
        key-with-a-rather-long-name-14: x
        key-with-a-rather-long-name-15: x
        key-with-a-rather-long-name-16: x
        key-with-a-rather-long-name-17: x
        key-with-a-rather-long-name-18: x
        key-with-a-rather-long-name-19: x
        key-with-a-rather-long-name-20: x
        key-with-a-rather-long-name-21: x
        key-with-a-rather-long-name-22: x
        key-with-a-rather-long-name-23: x
    story: [+app +other]
  - {environment: {enabled: true, tags: *manyTags}, says: [size is missing], unwritten: true}

an else isn't created in an outage, though its if has nothing live:
  - steps:
      - |
        === db
        {{- if $db.status.id }}
        {{- if $xr.spec.monitored }}
        === monitor
        {{- end }}
        {{- else }}
        === placeholder
        {{- end }}
    statuses: {db: {id: d1}}
    story: [+db +placeholder, -placeholder]
  - statuses: {db: {id: "", conditions: [{type: Ready, status: "False"}]}}
    says: [placeholder would be created]
    unwritten: true
  - {thaw: [placeholder], statuses: {db: {id: "", conditions: [{type: Ready, status: "False"}]}}, story: [+placeholder]}

a block that might write the status has no hand in a field that a later step writes:
  - steps:
      - |
        === db
        === app
        spec:
          size: {{ $xr.spec.size }}
          name: {{ $xr.spec.size }}-{{ $xr.status.site | default "none" }}
          host: {{ $db.status.host | default "none" }}
        >>> XApp
        status:
          seen: true
          {{- with $db.status.host }}
          host: {{ . }}
          {{- end }}
      - |
        >>> XApp
        status: {site: north}
    spec: {size: small}
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {trouble: {db: lagging}, says: [spec.host of app], unwritten: true}
  - {trouble: {db: lagging}, spec: {size: large}, story: [~app], specs: {app: {size: large, name: large-north, host: h1}}}

a missing field isn't made from the spec because a neighbour could print any key:
  - steps:
      - |
        === app
        spec:
          size: {{ $xr.spec.size }}
          {{- with $env.team }}
          team: {{ . }}
          {{- end }}
          {{- with $xr.spec.extra }}
          {{- toYaml . | nindent 2 }}
          {{- end }}
    spec: {size: small}
    environment: {team: a, other: b}
    story: [+app]
  - {environment: {other: b}, spec: {size: large}, story: [~app], specs: {app: {size: large, team: a}}}

the values of a resource go with it, though the reason for its removal is gone by then:
  - steps:
      - |
        === key
        {{- if (getComposedResource $ "key" | default dict).status.id }}
        === db
        {{- end }}
        === app
        spec: {zones: [{{ range $db.status.zones }}{{ . }}, {{ end }}]}
    statuses: {key: {id: k1}, db: {zones: [a, b]}}
    story: [+app +key, +db, ~app]
  - steps:
      - |
        {{- if (getComposedResource $ "key" | default dict).status.id }}
        === db
        {{- end }}
        === app
        spec: {zones: [{{ range $db.status.zones }}{{ . }}, {{ end }}]}
    story: [-key, -db, ~app]
    specs: {app: {zones: []}}

a later step keeps its resources while an earlier one has lost its only resource and a value:
  - steps:
      - |
        {{- if $env.enabled }}
        === db
        {{- end }}
      - |
        {{- if $db.status.host }}
        === app
        {{- end }}
    environment: {enabled: true}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {delete: [db], environment: {}, conditions: {ChangesApplied2: Waiting}, unwritten: true}
  - {environment: {enabled: true}, story: [+db]}

a name that is made from the status by two hops outlasts the end of an outage:
  - steps:
      - |
        >>> XApp
        status:
          first: {{ $db.status.id | default "" | quote }}
          {{- with $xr.status.first }}
          second: {{ . }}
          {{- end }}
      - |
        === db
        {{- $id := $xr.status.second | default "pending" }}
        === user-{{$id}}
    statuses: {db: {id: d1}}
    story: [+db +user-pending, +user-d1 -user-pending]
  - {statuses: {db: {id: "", conditions: [{type: Ready, status: "False"}]}}, unwritten: true}
  - {statuses: {db: {id: d1}}, unwritten: true}

a new guard doesn't wait for a resource that an earlier step has no wish to print:
  - steps:
      - &optionalDB |
        {{- if $xr.spec.database }}
        === db
        {{- end }}
      - |
        === app
    story: [+app]
  - steps:
      - *optionalDB
      - |
        {{- if $db.status.host }}
        === app
        {{- end }}
    story: [-app]

what is guarded by the status goes with the resource that this was made from:
  - steps:
      - |
        === db
        {{- if $xr.status.host }}
        === app
        {{- end }}
        >>> XApp
        status:
          seen: true
          {{- with $db.status.host }}
          host: {{ . }}
          {{- end }}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - steps:
      - |
        {{- if $xr.status.host }}
        === app
        {{- end }}
        >>> XApp
        status:
          seen: true
          {{- with $db.status.host }}
          host: {{ . }}
          {{- end }}
    story: [-db, -app]

an inferred dependency stays while an earlier step keeps its resource:
  - steps:
      - |
        {{- if $env.enabled }}
        === db
        {{- end }}
      - |
        === app
        spec: {host: {{ $db.status.host }} }
    input: {waves: {infer: true}}
    everyStep: true
    environment: {enabled: true}
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - {environment: {}, unwritten: true}
  - {environment: {enabled: true}, unwritten: true}

a resource is deleted while the one that its guard tests is ready with no values:
  - steps:
      - |
        === key
        {{- if (getComposedResource $ "key" | default dict).status.id }}
        === db
        {{- end }}
        {{- if $db.status.host }}
        === app
        {{- end }}
    statuses: {key: {id: k1}, db: {host: h1}}
    story: [+key, +db, +app]
  - {delete: [db], trouble: {key: lagging}, says: [app would be deleted], unwritten: true}
  - {story: [+db]}

a map that a later step writes to the status has no grace when all of it is gone:
  - steps:
      - |
        === app
        spec: {tags: {{ $xr.status.site.tags | default dict | toJson }} }
      - |
        >>> XApp
        status:
          site: {id: s1, tags: {{ $env.tags | default dict | toJson }} }
    environment: {tags: {team: a, tier: b}}
    story: [+app, ~app]
  - {environment: {}, says: [spec.tags.team], unwritten: true}
  - {wait: 48h, unwritten: true}

a test on the status counts for a resource whose value came by way of the context:
  - steps:
      - |
        === db
        >>> Context
        data: {state: {{ $db.status.state | default "unknown" }} }
      - |
        === other
        {{- if eq ($xr.status.state | default "") "available" }}
        === app
        {{- end }}
        >>> XApp
        status: {state: {{ .context.state }} }
    statuses: {db: {state: available}}
    story: [+db +other, +app]
  - {statuses: {db: {state: backing-up}}, says: [app would be deleted], unwritten: true}

a block that spells its keys out has no hand in the environment:
  - steps:
      - |
        === db
        >>> Context
        data:
          seen: true
          {{- with $db.status.host }}
          host: {{ . }}
          {{- end }}
      - |
        {{- range $name, $_ := $env.teams }}
        === app-{{$name}}
        spec: {size: {{ $xr.spec.size }}, host: {{ $.context.host | default "none" }} }
        {{- end }}
    spec: {size: small}
    environment: {teams: {a: 1}}
    statuses: {db: {host: h1}}
    story: [+app-a +db, ~app-a]
  - {trouble: {db: bare}, spec: {size: large}, story: [~app-a], specs: {app-a: {size: large, host: h1}}}

a later step keeps its resource while an earlier one has lost its only one, and a source lags:
  - steps:
      - |
        {{- if (getComposedResource $ "key" | default dict).status.id }}
        === db
        {{- end }}
      - |
        === key
        {{- if $db.status.host }}
        === app
        {{- end }}
    statuses: {key: {id: k1}, db: {host: h1}}
    story: [+key, +db, +app]
  - {delete: [db], trouble: {key: lagging}, unwritten: true}
  - {story: [+db]}

a reader keeps its field while its source is deleted, and the source's guard has lost its value:
  - steps:
      - |
        === key
        {{- if ne (dig "status" "id" "" (getComposedResource $ "key" | default dict)) "" }}
        === db
        {{- end }}
        === app
        spec: {host: {{ $db.status.host | default "none" }} }
    statuses: {key: {id: k1}, db: {host: h1}}
    story: [+app +key, +db, ~app]
  - {delete: [db], trouble: {key: lagging}, says: [spec.host of app], unwritten: true}
  - {story: [+db]}

a host remembers what the stale memo of an ExternalSecret can't:
  - steps:
      - |
        === app
        === login external-secrets.io/v1 ExternalSecret
        spec:
          size: small
          {{- if not $env.vault }}
          generate: true
          {{- end }}
    environment: {region: north}
    story: [+app +login]
  - {environment: {region: north, vault: v1}, story: [~login]}
  - {environment: {}, says: [spec.generate of login], unwritten: true}

a thaw that only removes a field is remembered:
  - steps:
      - |
        === db
        === app
        spec:
          size: {{ $db.status.size | default "small" }}
          {{- with $env.tier }}
          tier: {{ . }}
          {{- end }}
        {{- if $xr.spec.cache }}
        === cache
        spec: {tier: {{ $env.tier | default "free" }} }
        {{- end }}
    environment: {tier: gold}
    trouble: {db: unready}
    story: [+app +db]
  - {environment: {}, trouble: {db: unready}, says: [spec.tier of app]}
  - {thaw: [app], trouble: {db: unready}, story: [~app]}
  - {spec: {cache: true}, story: [+cache]}

under infer, a cycle gives way at a document that has its values:
  - steps:
      - |
        === app
        spec: {zones: [{{ range (getComposedResource $ "cache" | default dict).status.zones }}{{ . }}, {{ end }}]}
        === cache
        spec: {zones: [{{ range $db.status.zones }}{{ . }}, {{ end }}]}
        === db
        spec: {client: {{ (getComposedResource $ "app" | default dict).status.id | b64enc }} }
    input: {waves: {infer: true}}
    statuses: {app: {id: a1}, cache: {zones: [a]}, db: {zones: [b]}}
    story: [+cache, +app, +db, ~cache]

a tpl after a list doesn't tie that to the spec:
  - steps:
      - |
        === app
        spec:
          size: {{ $xr.spec.size }}
          zones:
          - first
          {{- range $env.zones }}
          - {{ . }}
          {{- end }}
        {{- if $xr.spec.extra }}
        {{ tpl $xr.spec.extra . }}
        {{- end }}
    spec: {size: small}
    environment: {zones: [a]}
    story: [+app]
  - {environment: {}, spec: {size: large}, story: [~app], specs: {app: {size: large, zones: [first, a]}}}

a later step keeps a field while an earlier one has lost its only resource, and a source takes a backup:
  - steps:
      - |
        {{- if eq ($db.status.state | default "") "available" }}
        === user
        {{- end }}
      - |
        === db
        === app
        spec: {user: {{ (getComposedResource $ "user" | default dict).status.id | default "pending" }} }
    statuses: {db: {state: available}, user: {id: u1}}
    story: [+app +db, +user, ~app]
  - {delete: [user], statuses: {db: {state: backing-up}, user: {id: u1}}, says: [spec.user of app], unwritten: true}

a resource that is made as an earlier step drops its source goes with the others:
  - steps: ["=== db", &users "{{- if $db.status.id }}{{ range $xr.spec.users }}\n=== user-{{.}}\n{{- end }}{{ end }}"]
    spec: {users: [ann]}
    statuses: {db: {id: d1}}
    story: [+db, +user-ann]
  - {steps: ["", *users], spec: {users: [ann, bob]}, story: [+user-bob -db, -user-ann -user-bob]}

a host tells a later step that a backup hides a deleted resource:
  - steps:
      - |
        === other
        {{- if eq ($db.status.state | default "") "available" }}
        === user
        {{- end }}
      - |
        === db
        === app
        spec: {user: {{ (getComposedResource $ "user" | default dict).status.id | default "pending" }} }
    statuses: {db: {state: available}, user: {id: u1}}
    story: [+app +db +other, +user, ~app]
  - {delete: [user], statuses: {db: {state: backing-up}, user: {id: u1}}, says: [spec.user of app], unwritten: true}

a map that is gone has no grace in a coarse memo either:
  - steps:
      - |
        === app
        spec:
          padding: {{ $env.tags | toJson }}
          labels:
            {{- range $k, $v := mergeOverwrite (dict "owner" "us") ($env.site.labels | default dict) }}
            {{ $k }}: {{ $v }}
            {{- end }}
    environment: {tags: *manyTags, site: {id: s1, labels: {team: a}}}
    story: [+app]
  - {environment: {tags: *manyTags, site: {id: s1}}, says: [spec.labels.team], unwritten: true}
  - {wait: 48h, unwritten: true}

a lookup that is pointed elsewhere has lost nothing to a coarse host:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          site: {apiVersion: example.org/v1, kind: Site, matchName: {{ $xr.spec.site }} }
        {{- $site := dict }}{{ range getExtraResources . "site" }}{{ $site = .resource.data }}{{ end }}
        {{- $tagged := true }}{{ range $env.tags }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}
        {{- if $tagged }}
        {{- range $xr.spec.users }}
        === user-{{.}}
        spec: {site: {{ ($xr.status.site | default dict).id | default "none" }}, teams: {{ $xr.status.site.teams | default dict | len | min 0 }} }
        {{- end }}
        {{- range $name, $_ := $xr.status.site.teams }}
        === team-{{$name}}
        {{- end }}
        {{- end }}
        >>> XApp
        status:
          seen: true
          {{- if $site.id }}
          site: {id: {{ $site.id }}, teams: {{ $site.teams | default dict | toJson }} }
          {{- end }}
    spec: {site: north, users: [ann, bob]}
    environment: {tags: *manyTags}
    required: {site: [{kind: Site, metadata: {name: north}, data: {id: n1, teams: {a: 1}}}]}
    story: [+user-ann +user-bob, +team-a ~user-ann ~user-bob]
  - spec: {site: south, users: [bob, cy]}
    required: {site: [{kind: Site, metadata: {name: south}, data: {id: s1}}]}
    story: [-user-ann, +user-cy ~user-bob, -team-a]

a guard on the absence of a resource waits while that one does:
  - steps: ["=== db\n=== spare", ""]
    statuses: {db: {id: d1}}
    story: [+db +spare]
  - steps:
      - |
        {{- if $xr.status.network.id }}
        === db
        {{- end }}
        {{- if not $db.status.id }}
        === spare
        {{- end }}
      - ""
    story: [-db]

a flip on a resource that was dropped on purpose makes no value an addition:
  - steps:
      - |
        === db
        spec: {seed: {{ if (getComposedResource $ "seed" | default dict).status.id }}some{{ else }}none{{ end }} }
      - |
        === app
        spec: {db: {{ ($xr.status.db | default dict).id | default "pending" }} }
        === job
        {{- if not (getComposedResource $ "job" | default dict).status.id }}
        === seed
        {{- end }}
        >>> XApp
        status:
          seen: true
          {{- if $db.status.id }}
          db: {id: {{ $db.status.id }} }
          {{- end }}
    statuses: {db: {id: d1}, job: {id: j1}, seed: {id: s1}}
    story: [+app +db +job +seed, ~db -seed, ~app]
  - {statuses: {db: {}, job: {id: j1}}, says: [missing from db], unwritten: true}

a coarse memo keeps a resource whose source is gone from a loop over all that is observed:
  - steps:
      - |
        {{- $tagged := true }}{{ range $env }}{{ range . }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}{{ end }}
        {{- $ids := dict }}
        {{- range $name, $r := .observed.resources }}{{ if hasPrefix "db" $name }}{{ $ids = merge $ids (dict (lower $name) (dict "id" $r.resource.status.id)) }}{{ end }}{{ end }}
        === db
        {{- if and $tagged (get $ids "db" | default dict).id }}
        === user
        {{- end }}
    environment: {tags: *manyTags, labels: *manyTags}
    statuses: {db: {id: d1}}
    story: [+db, +user]
  - {delete: [db], story: [+db]}

a host of many guards keeps a field whose source is gone from a loop over all that is observed:
  - steps:
      - |
        {{- $ids := dict }}
        {{- range $name, $r := .observed.resources }}{{ if hasPrefix "db" $name }}{{ $ids = merge $ids (dict (lower $name) (dict "id" $r.resource.status.id)) }}{{ end }}{{ end }}
        === app
        spec: {db: {{ (get $ids "db" | default dict).id | default "pending" }} }
        === db
        {{- $tagged := true }}{{ range $env }}{{ range . }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}{{ end }}
        {{- if $tagged }}
        === vault
        {{- end }}
    environment: {tags: *manyTags, labels: *manyTags}
    statuses: {db: {id: d1}}
    story: [+app +db +vault, ~app]
  - {delete: [db], story: [+db]}

a coarse memo keeps a field whose source is gone from a loop over all that is observed:
  - steps:
      - |
        {{- $tagged := true }}{{ range $env }}{{ range . }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}{{ end }}
        {{- $ids := dict }}
        {{- range $name, $r := .observed.resources }}{{ if hasPrefix "db" $name }}{{ $ids = merge $ids (dict (lower $name) (dict "id" $r.resource.status.id)) }}{{ end }}{{ end }}
        === app
        spec: {tagged: {{ $tagged }}, db: {{ (get $ids "db" | default dict).id | default "pending" }} }
        === db
    environment: {tags: *manyTags, labels: *manyTags}
    statuses: {db: {id: d1}}
    story: [+app +db, ~app]
  - {delete: [db], story: [+db]}

a host of many guards keeps a connection detail whose source is gone from a loop over all that is observed:
  - steps:
      - |
        {{- $ids := dict }}
        {{- range $name, $r := .observed.resources }}{{ if hasPrefix "db" $name }}{{ $ids = merge $ids (dict (lower $name) (dict "id" $r.resource.status.id)) }}{{ end }}{{ end }}
        === app
        === db
        {{- $tagged := true }}{{ range $env }}{{ range . }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}{{ end }}
        {{- if $tagged }}
        === vault
        {{- end }}
        >>> CompositeConnectionDetails
        data: {db: {{ (get $ids "db" | default dict).id | default "pending" | b64enc }} }
    environment: {tags: *manyTags, labels: *manyTags}
    statuses: {db: {id: d1}}
    story: [+app +db +vault]
    details: {db: d1}
  - {delete: [db], reconciles: 1, story: [+db], details: {db: d1}}

a host of many guards keeps a field of an ExternalSecret whose source is gone from a loop over all that is observed:
  - steps:
      - |
        {{- $ids := dict }}
        {{- range $name, $r := .observed.resources }}{{ if hasPrefix "db" $name }}{{ $ids = merge $ids (dict (lower $name) (dict "id" $r.resource.status.id)) }}{{ end }}{{ end }}
        === app
        === db
        {{- $tagged := true }}{{ range $env }}{{ range . }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}{{ end }}
        {{- if $tagged }}
        === vault
        {{- end }}
        === login external-secrets.io/v1 ExternalSecret
        spec:
          size: small
          {{- if not (get $ids "db" | default dict).id }}
          generate: true
          {{- end }}
    environment: {tags: *manyTags, labels: *manyTags}
    statuses: {db: {id: d1}}
    story: [+app +db +login +vault, ~login]
  - {delete: [db], story: [+db]}

a coarse memo keeps a resource whose source, a later step's, is gone from a loop over all that is observed:
  - steps:
      - |
        {{- $tagged := true }}{{ range $env }}{{ range . }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}{{ end }}
        {{- $ids := dict }}
        {{- range $name, $r := .observed.resources }}{{ if hasPrefix "db" $name }}{{ $ids = merge $ids (dict (lower $name) (dict "id" $r.resource.status.id)) }}{{ end }}{{ end }}
        === app
        spec: {tagged: {{ $tagged }}, db: {{ (get $ids "db" | default dict).id | default "pending" }} }
        {{- if and $tagged (get $ids "db" | default dict).id }}
        === user
        {{- end }}
      - === db
    environment: {tags: *manyTags, labels: *manyTags}
    statuses: {db: {id: d1}}
    story: [+app +db, +user ~app]
  - {delete: [db], story: [+db]}

a coarse memo keeps a field whose source is gone from a loop over all that is observed, and waits to be printed:
  - steps:
      - |
        >>> ExtraResources
        requirements: {site: {apiVersion: example.org/v1, kind: Site, matchName: north}}
        {{- $site := dict }}{{ range getExtraResources . "site" }}{{ $site = .resource.data }}{{ end }}
        {{- $tagged := true }}{{ range $env }}{{ range . }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}{{ end }}
        {{- $ids := dict }}
        {{- range $name, $r := .observed.resources }}{{ if hasPrefix "db" $name }}{{ $ids = merge $ids (dict (lower $name) (dict "id" $r.resource.status.id)) }}{{ end }}{{ end }}
        === app
        spec: {tagged: {{ $tagged }}, db: {{ (get $ids "db" | default dict).id | default "pending" }} }
        {{- if $site.region }}
        === db
        {{- end }}
    environment: {tags: *manyTags, labels: *manyTags}
    required: {site: &northSite [{kind: Site, metadata: {name: north}, data: {region: north}}]}
    statuses: {db: {id: d1}}
    story: [+app +db, ~app]
  - {delete: [db], required: {}, unwritten: true}
  - {required: {site: *northSite}, story: [+db]}

under infer, a loop isn't waited for if its list needs a resource that is printed only later:
  - steps:
      - |
        === app
        spec: {zones: [{{ range $db.status.zones }}{{ . }}, {{ end }}]}
        {{- if $xr.status.app }}
        === key
        {{- end }}
        === db
        spec: {key: {{ (getComposedResource $ "key" | default dict).status.id | b64enc }} }
        >>> XApp
        status: {app: {{ (getComposedResource $ "app" | default dict).status.id | default "" | quote }} }
    input: {waves: {infer: true}}
    statuses: {app: {id: a1}, key: {id: k1}, db: {zones: [a]}}
    story: [+app, +key, +db, ~app]
    reason: Complete

a default doesn't come back at the end of an outage during which the spec was edited:
  - steps:
      - |
        === db
        === app
        spec:
          image: {{ $xr.spec.image }}
          host: {{ $xr.status.host | default "localhost" }}
        {{- with $db.status.host }}
        >>> XApp
        status: {host: {{ . }} }
        {{- end }}
    spec: {image: v1}
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, spec: {image: v2}, story: [~app], specs: {app: {image: v2, host: h1}}}
  - {reconciles: 1, story: [''], specs: {app: {image: v2, host: h1}}}

a reader with no guard keeps its value while its predecessor is only kept:
  - steps:
      - |
        === net 0
        {{- if (getComposedResource . "net").status.id }}
        === db 1
        {{- end }}
        === app 2
        spec: {host: {{ $db.status.host | quote }} }
    statuses: {net: {id: n1}, db: {host: h1}}
    story: [+net, +db, +app]
  - {trouble: {net: bare, db: bare}, specs: {app: {host: h1}}}

a reader with no guard isn't replaced while its predecessor is only kept:
  - steps:
      - |
        === net 0
        {{ if $env.db }}
        === db 1
        {{ end }}
        === app 2
            ~/replace: "true"
        spec: {host: {{ $db.status.host | quote }} }
    environment: {db: true}
    statuses: {db: {host: h1}}
    story: [+net, +db, +app]
  - {environment: {}, trouble: {db: bare}}

a guard on the XR's own Ready keeps its resource in an outage:
  - steps:
      - |
        === db
        {{- if eq (getResourceCondition "Ready" $xr).Status "True" }}
        === monitor
            ~/ready: "True"
        {{- end }}
    story: [+db, +monitor]
  - {trouble: {db: unready}}

a guard on the XR's own Ready settles with waves:
  - steps:
      - |
        === db
        {{- if eq (getResourceCondition "Ready" $xr).Status "True" }}
        === monitor
            ~/ready: "True"
        {{- end }}
    input: {waves: {}}
    story: [+db, +monitor]

a guard on a condition that the template gives the XR keeps its resource:
  - steps:
      - |
        === db
        >>> ClaimConditions
        conditions: [{type: DbReady, status: {{ (getResourceCondition "Ready" $db).Status | quote }}, reason: Seen}]
        {{- if eq (getResourceCondition "DbReady" $xr).Status "True" }}
        === app
        {{- end }}
    story: [+db, +app]
  - {trouble: {db: unready}}

a flag that is latched in a lost status deletes nothing as its source recovers:
  - steps:
      - |
        === db
        {{- if $xr.status.up }}
        === app
        {{- end }}
        >>> XApp
        status: {up: {{ or $xr.status.up (eq (getResourceCondition "Ready" $db).Status "True") }} }
    story: [+db, +app]
  - {loseStatus: true, trouble: {db: unready}}
  - {}

a reader keeps its field when a renamed resource is deleted:
  - steps:
      - |
        === db
        === web
        spec: {host: {{ $db.status.host | default "none" }} }
    statuses: {db: {host: h1}, pg: {host: h1}}
    story: [+db +web, ~web]
  - steps:
      - |
        {{ $db := getComposedResource . "pg" | default dict }}
        === pg
        === web
        spec: {host: {{ $db.status.host | default "none" }} }
    input: {renamed: {db: pg}}
  - {wait: 720h, delete: [db], trouble: {pg: bare}, story: [+pg]}

a resource with Keep outlasts a source that follows with its step:
  - steps:
      - |
        {{ if $env.db }}
        === db
        {{ end }}
        {{ if $db.status.id }}
        === vault
            ~/on-outage: Keep
        {{ end }}
    input: {onOutage: Follow}
    environment: {db: true}
    statuses: {db: {id: d1}}
    story: [+db, +vault]
  - {environment: {}, story: [-db]}

under Reverse, our Usages don't keep a resource that the spec turns off:
  - steps:
      - |
        {{- $ok := true }}
        {{- range $name, $r := .observed.resources }}
        {{- if and (eq $r.resource.kind "Thing") (ne $name "app") (ne (getResourceCondition "Ready" $r).Status "True") }}{{ $ok = false }}{{ end }}
        {{- end }}
        === net 0
        === db 1
        {{- if and $ok $xr.spec.app }}
        === app 2
        {{- end }}
    input: {waves: {deletion: Reverse}}
    spec: {app: true}
    story: [+net, +db, +app]
  - {spec: {}, story: [-app]}

under Reverse, a Usage that goes is no lost value:
  - steps:
      - |
        {{- $ids := list }}
        {{- range .observed.resources }}{{ if eq .resource.kind "Subnet" }}{{ $ids = append $ids .resource.status.id }}{{ end }}{{ end }}
        {{- range $xr.spec.zones }}
        === subnet-{{.}} 1 example.org/v1 Subnet
        {{- end }}
        === group 2
        spec: {ids: {{ toJson $ids }} }
    input: {waves: {deletion: Reverse}}
    spec: {zones: [a, b]}
    statuses: {subnet-a: {id: a1}, subnet-b: {id: b1}}
    story: [+subnet-a +subnet-b, +group]
  - {spec: {zones: [a]}, story: [-subnet-b, ~group]}

a predecessor that is out of sync shortens no list that is read with no guard:
  - steps:
      - |
        === db 1
        === web 2
        spec: {hosts: {{ join "_" $db.status.hosts }} }
    statuses: {db: {hosts: [a, b]}}
    story: [+db, +web]
  - {statuses: {db: {hosts: [a], conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'False'}]}}}

a kept resource is still judged by its ready-when:
  - steps:
      - |
        {{- if $env.db }}
        === db 0
            ~/ready-when: self.status.phase == "Running"
        {{- end }}
        {{- range $db.status.nodes }}
        === disk-{{.}} 0
        {{- end }}
    environment: {db: true}
    statuses: {db: {nodes: [a, b], phase: Running, conditions: []}}
    story: [+db, +disk-a +disk-b]
  - {environment: {}, statuses: {db: {nodes: [a], phase: Failed, conditions: []}}}

with no memo, a name that is made from a source in trouble is kept:
  - steps:
      - |
        {{ $id := dig "status" "id" "none" $db }}
        === db
        === app-{{$id}}
    statuses: {db: {id: a}}
    story: [+app-none +db, +app-a -app-none]
  - {memos: {db: '', app-a: ''}, trouble: {db: bare}, story: [+app-none]}

with no memo, a list that shortens while its resource isn't done deletes nothing:
  - steps:
      - |
        === db
        {{ range $db.status.zones }}
        === replica-{{.}}
        {{ end }}
    statuses: {db: {zones: [a, b]}}
    story: [+db, +replica-a +replica-b]
  - {memos: {db: '', replica-a: '', replica-b: ''}, trouble: {db: unready}, statuses: {db: {zones: [a]}}}

a resource isn't replaced for what it reads from itself through the XR's status:
  - steps:
      - |
        === db 1
            ~/replace: "true"
        spec: {zone: {{ $xr.status.zone | default "any" }} }
        >>> XApp
        status: {zone: {{ dig "status" "zone" "" $db | quote }} }
    statuses: {db: {zone: a}}
    story: [+db, ~db]

an outage that changes only the namespace replaces nothing:
  - steps:
      - |
        === db 1
        === job 1
            ~/replace: "true"
          namespace: {{ $db.status.namespace | default "default" }}
    statuses: {db: {namespace: team}}
    story: [+db +job, -job, +job]
  - {statuses: {db: {namespace: ''}}, trouble: {db: unready}}

a test on the XR's own Ready doesn't stop the release that makes it unready:
  - steps:
      - |
        === db 1
        spec: {v: {{ $xr.spec.v }} }
        === app 2
        spec:
          v: {{ $xr.spec.v }}
          mode: {{ if eq (getResourceCondition "Ready" $xr).Status "True" }}{{ $xr.spec.mode }}{{ else }}starting{{ end }}
        === dns 3
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    spec: {v: a, mode: live}
    story: [+db, +app, +dns, ~app]
  - {spec: {v: b, mode: live}, story: [~db, ~app, ~dns], reason: Complete, specs: {app: {v: b, mode: live}}}

a condition that the template gives the XR may turn false for good:
  - steps:
      - |
        === db
        >>> ClaimConditions
        conditions: [{type: Public, status: {{ ternary "True" "False" $xr.spec.public | quote }}, reason: Asked}]
        {{- if eq (getResourceCondition "Public" $xr).Status "True" }}
        === dns
        {{- end }}
    spec: {public: true}
    story: [+db, +dns]
  - {spec: {public: false}, story: [-dns]}

a condition that the template makes from a phase that passes deletes nothing:
  - steps:
      - |
        === db
        >>> ClaimConditions
        conditions: [{type: Available, status: {{ ternary "True" "False" (eq ($db.status.phase | default "") "up") | quote }}, reason: Seen}]
        {{- if eq (getResourceCondition "Available" $xr).Status "True" }}
        === dns
        {{- end }}
    statuses: {db: {phase: up}}
    story: [+db, +dns]
  - {statuses: {db: {phase: backing-up}}}

a latch is filled again after a restore, though its source reads it:
  - steps:
      - |
        {{- $net := getComposedResource . "net" | default dict }}
        === net 0
        === db 1
        spec: {net: {{ $xr.status.net }} }
        {{- if $xr.status.net }}
        === app 2
        {{- end }}
        >>> XApp
        status:
          net: {{ $xr.status.net | default $db.status.net | default $net.status.id | default "" | quote }}
    statuses: {net: {id: n1}, db: {net: n1}}
    story: [+net, +db, +app ~db]
  - {loseStatus: true, reason: Complete}

a lost status isn't latched anew from a resource that is gone too:
  - steps:
      - |
        {{- $net := getComposedResource . "net" | default dict }}
        === net
        {{- if $xr.status.netId }}
        === db
        {{- end }}
        {{- if $xr.status.dbId }}
        === app
        {{- end }}
        >>> XApp
        status:
          netId: {{ $xr.status.netId | default $net.status.id | default "" | quote }}
          dbId: {{ $xr.status.dbId | default $db.status.id | default "" | quote }}
    statuses: {net: {id: n1}, db: {id: d1}}
    story: [+net, +db, +app]
  - {loseStatus: true, delete: [db], story: [+db]}

a condition from the spec may turn false for good, beside one from a status:
  - steps:
      - |
        === db
        >>> ClaimConditions
        conditions:
        - {type: Public, status: {{ ternary "True" "False" $xr.spec.public | quote }}, reason: Asked}
        - {type: Available, status: {{ ternary "True" "False" (eq ($db.status.phase | default "") "up") | quote }}, reason: Seen}
        {{- if eq (getResourceCondition "Public" $xr).Status "True" }}
        === dns
        {{- end }}
    spec: {public: true}
    statuses: {db: {phase: up}}
    story: [+db, +dns]
  - {spec: {public: false}, story: [-dns]}

a condition from the spec doesn't vouch for the XR's own Ready:
  - steps:
      - |
        === db
        >>> ClaimConditions
        conditions: [{type: Public, status: "True", reason: Asked}]
        {{- if eq (getResourceCondition "Ready" $xr).Status "True" }}
        === dns
        {{- end }}
    story: [+db, +dns]
  - {trouble: {db: unready}}

a lost status isn't latched anew from a source that lacks a value and is unready:
  - steps:
      - |
        === db 1
        spec: {net: {{ $xr.status.net }} }
        {{- if $xr.status.net }}
        === app 2
        spec: {net: {{ $xr.status.net }} }
        {{- end }}
        >>> XApp
        status:
          net: {{ $xr.status.net | default $db.status.net | default "fallback" | quote }}
    status: {net: n1}
    statuses: {db: {net: n1}}
    story: [+db, +app]
  - {loseStatus: true, trouble: {db: bare}, specs: {db: {net: n1}, app: {net: n1}}}
  - {reason: Complete, specs: {db: {net: n1}, app: {net: n1}}}

a latch is filled again after a restore, though its source is behind a guard on it:
  - steps:
      - |
        {{- $net := getComposedResource . "net" | default dict }}
        {{- $peering := getComposedResource . "peering" | default dict }}
        === net
        {{- if $xr.status.net }}
        === app
        {{- end }}
        {{- if and $xr.status.net $net.status.peered }}
        === peering
        {{- end }}
        >>> XApp
        status:
          net: {{ $xr.status.net | default $peering.status.net | default $net.status.id | default "" | quote }}
    statuses: {net: {id: n1}}
    story: [+net, +app]
  - {loseStatus: true, reason: Complete}

a release doesn't go past a failed migration that a flipped phase stops printing:
  - steps:
      - |
        === db 0
        {{- if eq ($db.status.phase | default "") "up" }}
        === migrate 1
        spec: {v: {{ $xr.spec.v }} }
        {{- end }}
        === app 2
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered}}
    statuses: {db: {phase: up}}
    spec: {v: a}
    story: [+db, +migrate, +app]
  - {spec: {v: b}, trouble: {migrate: unready}, story: [~migrate]}
  - {statuses: {db: {phase: backing-up}}, trouble: {migrate: unready}, specs: {app: {v: a}}}

two deleted resources come back, though the first reads the one that is behind a guard on it:
  - steps:
      - |
        === db
        spec: {team: {{ $xr.status.team | default "nobody" }} }
        {{- $user := getComposedResource . "user" | default dict }}
        {{- with $db.status.id }}
        === user
        {{- end }}
        === app
        spec: {team: {{ $user.status.team | default "nobody" }} }
        >>> XApp
        status: {seen: true {{- with $user.status.team }}, team: {{ . }}{{ end }} }
    statuses: {db: {id: d1}, user: {team: shop}}
    story: [+app +db, +user, ~app, ~db]
  - {delete: [db, user], story: [+db, +user], reason: Complete, specs: {app: {team: shop}, db: {team: shop}}}
