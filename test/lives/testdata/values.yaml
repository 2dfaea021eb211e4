a key goes missing from a map that is merged over defaults:
  - steps:
      - |
        === db 1
        spec: {{ mergeOverwrite (dict "size" "small" "tier" "free") $env.db | toJson }}
    environment: {db: {size: large, tier: gold}}
    story: [+db]
  - {environment: {db: {tier: gold}}, reason: WaitingForValue, says: [db.size is missing from the environment, 15m], warns: [spec.size of db], withheld: false}
  - {wait: 14m}
  - {wait: 1m, story: [~db], specs: {db: {size: small, tier: gold}}, reason: Complete, warns: [grace has ended]}

a value that goes missing during another's grace gets its own:
  - steps:
      - |
        === db 1
        spec: {a: {{ $env.m.a | default 0 }}, b: {{ $env.m.b | default 0 }} }
    environment: {m: {a: 1, b: 2, c: 3}}
    story: [+db]
  - {environment: {m: {b: 2, c: 3}}}
  - {wait: 14m, environment: {m: {c: 3}}}
  - {wait: 1m, story: [~db], specs: {db: {a: 0, b: 2}}}
  - {wait: 13m}
  - {wait: 1m, story: [~db], specs: {db: {a: 0, b: 0}}}

an edit that stops reading a missing value ends the wait:
  - steps: ["=== db 1\nspec: {key: {{ $env.key | quote }}, region: {{ $env.region }} }"]
    environment: {key: k1, region: north}
    story: [+db]
  - {environment: {region: north}, warns: [key is missing from the environment], withheld: false}
  - {wait: 48h, quiet: true}
  - {steps: ["=== db 1\nspec: {region: {{ $env.region }} }"], story: [~db], reason: Complete}

a resource is switched off while a value that it prints is missing:
  - steps:
      - |
        === app 1
        spec: {size: {{ $env.size | default "small" }} }
        {{- if $xr.spec.cache }}
        === cache 1
        spec: {size: {{ $env.size | default "small" }} }
        {{- end }}
    spec: {cache: true}
    environment: {size: large}
    story: [+app +cache]
  - {environment: {}, spec: {}, story: [-cache]}

the else of a missing value isn't created until the value says so:
  - steps:
      - |
        {{- if $env.ha }}
        === cluster 2
        {{- else }}
        === single 1
        {{- end }}
    environment: {ha: true}
    story: [+cluster]
  - {environment: {}, says: [cluster, single], withheld: false}
  - {wait: 720h, unwritten: true}
  - {environment: {ha: false}, story: [+single, -cluster], reason: Complete}

one element loses a key, or the list gets shorter:
  - steps:
      - |
        === db 1
        === app 2
        spec:
          weights: [{{ range $db.status.zones }}{{ .weight | default 1 }}, {{ end }}]
    statuses: {db: {zones: [{weight: 2}, {weight: 3}]}}
    story: [+db, +app]
  - {statuses: {db: {zones: [{weight: 2}, {name: b}]}}, reason: WaitingForValue}
  - {statuses: {db: {zones: [{weight: 2}]}}, story: [~app], reason: Complete}

a key that is made from a secret stays out of the memo:
  - steps:
      - |
        === db 1
        === app 2
        spec: {role: {{ index $env.roles ((getComposedConnectionDetails . "db").user | b64dec) | default "none" }} }
    environment: {roles: {hunter2: admin}}
    secrets: {db: {user: hunter2}}
    story: [+db, +app]
    neverSay: [hunter2]
  - {environment: {}, neverSay: [hunter2], reason: WaitingForValue}

a damaged memo, or a later version's, counts as none:
  - steps: ["=== db 1\nspec: {size: {{ $env.size | default 1 }} }"]
    environment: {size: 2}
    story: [+db]
  - {memos: {db: "version 1\nstep one"}, environment: {}, story: [~db]}
  - {environment: {size: 2}, story: [~db]}
  - memos: {db: "version 3\nstep 1\ninside\nfound /context/apiextensions.crossplane.io~1environment/size"}
    environment: {}
    story: [~db]

a memo that has grown coarse still protects:
  - steps:
      - |
        === db 1
        spec:
          version: {{ $xr.spec.version }}
          {{- range $i := until 60 }}
          {{ $key := printf "key-%d" $i }}{{ $key }}: {{ get $env $key | default "none" }}
          {{- end }}
    spec: {version: 1}
    environment: {key-0: x, key-1: x, key-2: x, key-3: x, key-4: x, key-5: x, key-6: x, key-7: x, key-8: x, key-9: x, key-10: x, key-11: x, key-12: x, key-13: x, key-14: x, key-15: x, key-16: x, key-17: x, key-18: x, key-19: x, key-20: x, key-21: x, key-22: x, key-23: x, key-24: x, key-25: x, key-26: x, key-27: x, key-28: x, key-29: x,
      key-30: x, key-31: x, key-32: x, key-33: x, key-34: x, key-35: x, key-36: x, key-37: x, key-38: x, key-39: x}
    story: [+db]
    neverSay: [found /]
  - {spec: {version: 2}, story: [~db]}
  - {environment: {}, reason: WaitingForValue}

a connection detail keeps its value through a lagging status, and follows the spec:
  - steps:
      - |
        === db 1
        >>> CompositeConnectionDetails
        data:
          host: {{ $db.status.host | default "pending" | b64enc }}
          user: {{ $xr.spec.user | b64enc }}
    spec: {user: ann}
    statuses: {db: {host: h1}}
    story: [+db]
  - {trouble: {db: lagging}, spec: {user: bob}, details: {host: h1, user: bob}, says: [host of the XR's connection details], withheld: false}
  - {wait: 48h, trouble: {db: lagging}, details: {host: h1}}
  - {statuses: {db: {host: h2}}, details: {host: h2}, reason: Complete}

writing a memo leaves a Deployment done:
  - steps:
      - |
        === web 1 apps/v1 Deployment
        spec: {replicas: 1, note: {{ $env.note | default "none" }} }
        === dns 2
    environment: {}
    story: [+web, +dns]
  - {environment: {note: none}, trouble: {web: unseen}, reason: Complete}
  - {environment: {note: other}, trouble: {web: unseen}, story: [~web], reason: Waiting}

a value that an earlier step makes from the spec goes at once:
  - steps:
      - |
        === db 1
        >>> Context
        data:
          size: small
          {{- if $xr.spec.debug }}
          debug: true
          {{- end }}
      - |
        === app 2
        spec: {debug: {{ .context.debug | default false }} }
    spec: {debug: true}
    story: [+db, +app]
  - {spec: {}, story: [~app], reason: Complete}

a field of the status that is made from the spec goes at once:
  - steps:
      - |
        === app 1
        spec: {tier: {{ $xr.status.tier | default "none" }} }
        >>> XApp
        status:
          name: demo
          {{- with $xr.spec.tier }}
          tier: {{ . }}
          {{- end }}
    spec: {tier: gold}
    story: [+app]
    specs: {app: {tier: gold}}
  - {loseStatus: true, reason: Complete}
  - {spec: {}, story: [~app], reason: Complete}

a step with no waves waits for a value that is passed on:
  - steps:
      - |
        === db 1
        >>> Context
        data: {host: {{ $db.status.host }} }
      - |
        === app
        spec: {host: {{ .context.host | upper }} }
        === other
    statuses: {db: {host: h1}}
    trouble: {db: bare}
    story: [+db +other]
    withheld: true
    says: [app, .context.host]
  - {story: [+app], reason: Complete, withheld: false}
  - {trouble: {db: lagging}}

a first wave that prints a later step's value doesn't hold that up:
  - steps: ["=== app 1\nspec:\n  host: {{ $db.status.host }}", "=== db 2"]
    statuses: {db: {host: h1}}
    story: [+db, +app]
    specs: {app: {host: h1}}

an earlier step says nothing of a later step's resource:
  - steps: ["=== db 1", "=== app 2"]
    story: [+db, +app]
    says: [this step's]
  - {trouble: {db: unready}, neverSay: [not rendered by this step], quiet: true}

a helper's YAML keeps what each key reads apart:
  - steps:
      - |
        {{- define "state" }}
        size: {{ .spec.size }}
        {{- with .db.status.host }}
        host: {{ . }}
        {{- end }}
        {{- end }}
        {{- $state := include "state" (dict "spec" $xr.spec "db" $db) | trim | fromYaml }}
        === db 1
        === app 2
        spec: {size: {{ $state.size }} }
        === dns 2
        spec: {host: {{ $state.host | default "none" }} }
    spec: {size: 1}
    statuses: {db: {host: h1}}
    story: [+db, +app +dns]
  - {trouble: {db: bare}, spec: {size: 2}, story: [~app]}
  - {trouble: {db: lagging}}

what looks like a comment in a script is waited for:
  - steps:
      - |
        === db 1
        === app 2
        spec:
          script: |
            # host {{ $db.status.host }}
    story: [+db]
    reason: WaitingForValue

a lookup that the spec switches off goes at once:
  - steps:
      - |
        {{- if $xr.spec.site }}
        >>> ExtraResources
        requirements:
          site: {apiVersion: v1, kind: ConfigMap, matchName: site, namespace: team}
        {{- end }}
        === db 1
        spec: {region: {{ range getExtraResources . "site" }}{{ .resource.data.region }}{{ else }}north{{ end }} }
    spec: {site: true}
    required: {site: [{data: {region: south}}]}
    story: [+db]
  - {required: {}, reason: WaitingForValue}
  - {spec: {}, story: [~db], reason: Complete}

a value that a helper digs up is set deep in a map from the spec:
  - steps:
      - |
        {{- define "dig" }}{{ dig "status" "id" "" . }}{{ end }}
        === db
        === app
        {{- $p := $xr.spec.parameters }}
        {{- $id := include "dig" (dig "resources" "db" "resource" dict .observed) }}
        {{- $_ := set $p "sources" (append (dig "sources" list $p) (dict "id" $id)) }}
        {{- $_ := set $p "id" $id }}
        spec:
        {{ toYaml $p | indent 2 }}
    spec: {parameters: {zone: a}}
    statuses: {db: {id: d1}}
    story: [+app +db, ~app]
  - {trouble: {db: bare}, unwritten: true}

a key from the spec leads to a value that is lost:
  - steps: ["=== db\n=== app\nspec: {id: {{ dig \"status\" $xr.spec.key \"none\" $db }} }"]
    spec: {key: id}
    statuses: {db: {id: d1, arn: a1}}
    story: [+app +db, ~app]
  - {statuses: {db: {arn: a1}}, trouble: {db: unready}, unwritten: true}
  - {spec: {key: arn}, story: [~app], specs: {app: {id: a1}}}

an environment that is too large for a memo to list loses a key:
  - steps: ["=== app\nspec: {v: {{ $xr.spec.v }}, all: {{ toJson $env }} }"]
    spec: {v: 1}
    environment: &large {key00: v, key01: v, key02: v, key03: v, key04: v, key05: v, key06: v, key07: v, key08: v, key09: v, key10: v, key11: v, key12: v, key13: v, key14: v, key15: v, key16: v, key17: v, key18: v, key19: v, key20: v, key21: v, key22: v, key23: v, key24: v, key25: v, key26: v, key27: v, key28: v, key29: v, key30: v, key31: v, key32: v, key33: v, key34: v, key35: v, key36: v, key37: v, key38: v, key39: v}
    story: [+app]
  - environment: {key00: v, key01: v, key02: v, key03: v, key04: v, key05: v, key06: v, key07: v, key08: v, key09: v, key10: v, key11: v, key12: v, key13: v, key14: v, key15: v, key16: v, key17: v, key18: v, key19: v, key20: v, key21: v, key22: v, key23: v, key24: v, key25: v, key26: v, key27: v, key28: v, key29: v, key30: v, key31: v, key32: v, key33: v, key34: v, key35: v, key36: v, key37: v, key38: v}
    says: [key39 is missing]
    unwritten: true
  - {spec: {v: 2}, story: [~app], says: [key39 is missing]}
  - {environment: *large, reason: Complete}

the condition names the changes that wait with a field which is made from the spec too:
  - steps: ["=== app\nspec: {subnet: {{ $xr.spec.region }}-{{ $env.subnet | default 0 }}, image: {{ $xr.spec.image }} }"]
    spec: {region: north, image: v1}
    environment: {subnet: 7}
    story: [+app]
  - {environment: {}, spec: {region: north, image: v2}, says: [spec.subnet of app would change, spec.image must wait too]}

a resource that is gone is looked up in a copy of all that are observed:
  - steps:
      - |
        {{- $state := dict "observed" (dict "all" (dict)) }}
        {{- $_ := set $state "observed" (merge $state.observed (dict "all" (.observed.resources | default dict))) }}
        {{- $_ := set $state "observed" (merge $state.observed (dict "more" 1)) }}
        {{- $entry := get $state.observed.all "db" | default dict }}
        {{- $status := ($entry.resource | default dict).status | default dict }}
        {{- $_ := set $state "observed" (merge $state.observed (dict "db" (dict "id" ($status.id | default "pending")))) }}
        === db
        === net
        === app
        spec: {id: {{ $state.observed.db.id }} }
    statuses: {db: {id: d1}}
    story: [+app +db +net, ~app]
  - {delete: [db], trouble: {db: bare}, story: [+db], unwritten: true}

a key that was made from a secret isn't named when its lookup finds nothing:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          login: {apiVersion: v1, kind: Secret, matchName: login, namespace: team}
        === app
        spec:
          users:
            admin: x
            {{- range getExtraResources . "login" }}
            {{ b64dec .resource.data.user }}: x
            {{- end }}
    required: {login: [{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {user: aHVudGVyMg==}}]}
    story: [+app]
  - {required: {}, says: [spec.users of app], neverSay: [hunter2]}

a map that is left with only empty maps gives no grace:
  - steps:
      - |
        === web
        spec: {vpc: {{ $env.network.id | default "none" }} }
    environment: {network: {id: n1, tags: {}}}
    story: [+web]
  - {environment: {network: {tags: {}}}, unwritten: true}
  - {wait: 48h, environment: {network: {tags: {}}}, unwritten: true}

a lookup that is pointed elsewhere loses nothing, though the hosts learn of it later:
  - steps:
      - |
        >>> ExtraResources
        requirements:
          site: {apiVersion: v1, kind: ConfigMap, matchName: {{ $xr.spec.site }} }
        {{- $site := dict }}{{ range getExtraResources . "site" }}{{ $site = .resource.data }}{{ end }}
        {{- if not $xr.status.site.id }}
        === bootstrap
        {{- end }}
        === web
        spec: {site: {{ (dict "id" $xr.status.site.id | toJson | fromJson).id | default "none" }}, size: {{ $xr.spec.site }} }
        >>> XApp
        status: {site: {{ pick $site "id" "zone" | toJson }} }
    spec: {site: north}
    required: {site: [{metadata: {name: north}, data: {id: n1, zone: a}}]}
    story: [+bootstrap +web, ~web -bootstrap]
  - spec: {site: south}
    required: {site: [{metadata: {name: south}, data: {id: s1}}]}
    story: [~web, ~web]
    specs: {web: {site: s1, size: south}}

a coarse memo protects from a value that turns empty:
  - steps:
      - |
        === db
        === web
        spec:
          host: {{ (merge (dict) ($db.status | default dict) (dict "host" "none")).host }}
          {{- range $i := until 40 }}
          {{ $key := printf "key-%d" $i }}{{ $key }}: {{ get $env $key }}
          {{- end }}
    environment: {key-0: x, key-1: x, key-2: x, key-3: x, key-4: x, key-5: x, key-6: x, key-7: x, key-8: x, key-9: x, key-10: x, key-11: x, key-12: x, key-13: x, key-14: x, key-15: x, key-16: x, key-17: x, key-18: x, key-19: x, key-20: x, key-21: x, key-22: x, key-23: x, key-24: x, key-25: x, key-26: x, key-27: x, key-28: x, key-29: x, key-30: x, key-31: x, key-32: x, key-33: x, key-34: x, key-35: x, key-36: x, key-37: x, key-38: x, key-39: x}
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
    neverSay: [found /]
  - {statuses: {db: {host: ""}}, trouble: {db: unready}, unwritten: true}
  - {statuses: {db: {host: h1}}, unwritten: true}

a test isn't learned while its source has lost a value, though the resource is written:
  - steps:
      - |
        >>> ExtraResources
        requirements: {net: {apiVersion: example.org/v1, kind: Network, matchName: net}}
        {{- $net := dict }}{{ range getExtraResources . "net" }}{{ $net = .resource }}{{ end }}
        === web
        spec:
          size: {{ $xr.spec.size }}
          link: {{ if eq (getResourceCondition "Ready" $net).Status "True" }}up{{ else }}down{{ end }}
    spec: {size: 1}
    required: {net: [{metadata: {name: net}, status: {conditions: [{type: Ready, status: "True"}]}}]}
    story: [+web]
  - {required: {net: [{metadata: {name: net}}]}, spec: {size: 2}, story: [~web], specs: {web: {size: 2, link: up}}}
  - {required: {net: [{metadata: {name: net}, status: {conditions: [{type: Ready, status: "True"}]}}]}, unwritten: true}
  - {required: {net: [{metadata: {name: net}, status: {conditions: [{type: Ready, status: "False"}]}}]}, unwritten: true}

a test that flipped for good while its source was unready is learned once that is done:
  - steps:
      - |
        === db
        === web
        {{- if eq ($db.status.tier | default "") "gold" }}
        spec: {replicas: 3}
        {{- end }}
    statuses: {db: {tier: silver}}
    story: [+db +web]
  - {statuses: {db: {tier: gold}}, trouble: {db: unready}, story: [~web]}
  - {}
  - {statuses: {db: {tier: unknown}}, trouble: {db: unready}, unwritten: true}

a coarse memo protects from a key that one item of a list loses:
  - steps:
      - |
        === web
        spec:
          subnets: "{{ range $env.subnets }}{{ .id | default "none" }},{{ end }}"
          padding: {{ range $i := until 40 }}{{ get $env (printf "key-%d" $i) }}{{ end }}
    environment: {subnets: [{id: s1, zone: a}, {id: s2, zone: b}], <<: &padding {key-0: x, key-1: x, key-2: x, key-3: x, key-4: x, key-5: x, key-6: x, key-7: x, key-8: x, key-9: x, key-10: x, key-11: x, key-12: x, key-13: x, key-14: x, key-15: x, key-16: x, key-17: x, key-18: x, key-19: x, key-20: x, key-21: x, key-22: x, key-23: x, key-24: x, key-25: x, key-26: x, key-27: x, key-28: x, key-29: x, key-30: x, key-31: x, key-32: x, key-33: x, key-34: x, key-35: x, key-36: x, key-37: x, key-38: x, key-39: x}}
    story: [+web]
    neverSay: [found /]
  - {environment: {subnets: [{id: s1, zone: a}, {zone: b}], <<: *padding}, reason: WaitingForValue}
  - {environment: {subnets: [{id: s1, zone: a}], <<: *padding}, story: [~web]}
