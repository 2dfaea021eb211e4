a release gate lets a rollback through, and a release that changes nothing behind it:
  - steps:
      - &promoted |
        === staging 1
        spec: {version: {{ $xr.spec.version | quote }} }
        >>> Gate
        metadata: {name: promote, annotations: {~/sync-wave: "2"}}
        spec: {approval: true, release: {{ $xr.spec.version }} }
        === production 3
        spec: {version: {{ $xr.spec.pin | default $xr.spec.version | quote }}, size: {{ $xr.spec.size | default 1 }} }
    input: &ordered {waves: {updates: Ordered}}
    spec: {version: "1.10"}
    story: [+staging]
    says: [promote=1.10]
  - {annotations: {approve.~/promote: "true"}, reason: WaitingForGate}
  - {annotations: {approve.~/promote: "1.10"}, story: [+production]}
  - {annotations: {}, spec: {version: "1.11"}, story: [~staging], reason: WaitingForGate}
  - {spec: {version: "1.10", size: 2}, story: [~staging, ~production], reason: Complete}
  - {spec: {version: "1.12", pin: "1.10", size: 2}, story: [~staging], reason: Complete}
  - {spec: {version: "1.13", size: 2}, story: [~staging], reason: WaitingForGate}

a release gate holds a later step's resource:
  - steps:
      - |
        >>> Gate
        metadata: {name: promote, annotations: {~/sync-wave: "1"}}
        spec: {approval: true, delay: 10m, release: {{ $xr.spec.version }} }
      - "=== production 2\nspec: {version: {{ $xr.spec.version }}, size: {{ $xr.spec.size | default 1 }} }"
    input: *ordered
    everyStep: true
    spec: {version: v1}
  - {wait: 10m, annotations: {approve.~/promote: v1}, story: [+production]}
  - {wait: 48h, annotations: {}, spec: {version: v1, size: 2}, story: [~production]}
  - {annotations: {approve.~/promote: v2, ~/thaw: production}, spec: {version: v2}, reason: WaitingForGate}
  - {wait: 9m}
  - {wait: 1m, story: [~production], reason: Complete}

a value that comes through the status doesn't slip past a release gate:
  - steps:
      - |
        >>> Gate
        metadata: {name: promote, annotations: {~/sync-wave: "1"}}
        spec: {approval: true, release: {{ $xr.spec.version }} }
        === production 2
        spec: {version: {{ $xr.status.version }} }
        >>> XApp
        status: {version: {{ $xr.spec.version }} }
    input: *ordered
    spec: {version: v1}
    annotations: {approve.~/promote: v1}
    story: [+production]
  - {spec: {version: v2}, reason: WaitingForGate}

a dropped resource doesn't show that a gate was passed:
  - steps:
      - |
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {approval: true}
        === app-{{$xr.spec.version}} 2
    spec: {version: v1}
    annotations: {approve.~/go: "true"}
    story: [+app-v1]
  - {annotations: {}, spec: {version: v2}, reason: WaitingForGate}

the clock and chance are no change:
  - steps:
      - |
        === job 1
            ~/replace: "true"
        spec:
          {{- dict "version" $xr.spec.version "nonce" (randAlpha 9) | toYaml | nindent 2 }}
    spec: {version: v1}
    reconciles: 3
    story: [+job, ~job, ~job]
  - {spec: {version: v2}, reconciles: 2, story: [-job, +job]}

a password that is read back replaces nothing:
  - steps:
      - |
        === db 1
            ~/replace: "true"
        spec: {password: {{ $db.spec.password | default (randAlpha 9) | quote }} }
    story: [+db]
    reason: Complete

a replacement waits for its turn, for a running Job, and for no outage:
  - steps:
      - |
        === db 1
        === migrate 2 batch/v1 Job
            ~/replace: "true"
        spec: {template: {version: {{ $xr.spec.version }}{{ if not $env.registry }}, mirror: true{{ end }} }}
    spec: {version: v1}
    environment: {registry: r}
    statuses: {migrate: {active: 1, ready: 1, conditions: []}}
    story: [+db, +migrate]
  - {spec: {version: v2}, trouble: {db: unready}}
  - {says: [still running]}
  - {wait: 48h}
  - {thaw: [migrate], story: [-migrate, +migrate]}
  - {statuses: {migrate: {conditions: [{type: Complete, status: "True"}]}}, environment: {}, reason: WaitingForValue}

protect wins over replace, and over a successor:
  - steps: ["=== db 1\n    ~/protect: \"true\"\n    ~/replace: \"true\"\n  name: orders\nspec: {size: {{ $xr.spec.size }} }"]
    spec: {size: 1}
    story: [+db]
  - {spec: {size: 2}, story: [~db]}
  - {steps: ["=== postgres 1\n  name: orders\nspec: {size: 3}"], reason: Protected, says: [renamed], warns: [thaw=db]}
  - {input: {renamed: {db: postgres}}, story: [~db], reason: Complete}

a protected resource outlives its step:
  - steps: ["=== net 1", "=== db 2\n    ~/protect: \"true\""]
    story: [+net, +db]
  - {steps: ["=== net 1"]}
  - {thaw: [db], story: [-db]}

a later step sees a renamed resource by its new name:
  - steps: ["=== db 1", "=== app 2\n    ~/depends-on: db"]
    statuses: {db: {host: h1}}
    story: [+db, +app]
  - steps: ["=== postgres 1", "=== app 2\n    ~/depends-on: postgres\nspec: {host: {{ (getComposedResource . \"postgres\").status.host }} }"]
    input: {renamed: {db: pg, pg: postgres}}
    story: [~app]
    reason: Complete

a throttled provider holds only a change that is under way:
  - steps: ["=== db 1\nspec: {size: {{ $xr.spec.size }} }\n=== app 2\nspec: {image: {{ $xr.spec.image }} }"]
    input: *ordered
    spec: {size: 1, image: v1}
    story: [+db, +app]
  - statuses: {db: {conditions: [{type: Ready, status: "True"}, {type: Synced, status: "False", reason: ReconcileError, message: hunter2}]}}
    spec: {size: 1, image: v2}
    story: [~app]
    reason: Complete
    says: [db (ReconcileError)]
    neverSay: [hunter2]
  - {spec: {size: 2, image: v3}, story: [~db], reason: Waiting}

a nested XR finishes its own rollout first:
  - steps: ["=== db 1\nspec: {v: {{ $xr.spec.v }} }\n=== app 2\nspec: {v: {{ $xr.spec.v }} }"]
    input: *ordered
    spec: {v: 1}
    story: [+db, +app]
  - statuses: {db: {conditions: [{type: Ready, status: "True"}, {type: WavesReady2, status: "False", reason: WaitingForGate}]}}
    spec: {v: 2}
    story: [~db]
    says: [WaitingForGate]
  - {statuses: {}, story: [~app]}

thaw ends the wait for a field that the cloud never shows:
  - steps: ["=== db 1\nspec: {forProvider: {v: {{ $xr.spec.v }} }}\n=== app 2\nspec: {v: {{ $xr.spec.v }} }"]
    input: *ordered
    spec: {v: a}
    statuses: {db: {atProvider: {v: a}}}
    story: [+db, +app]
  - {spec: {v: b}, story: [~db], says: [status.atProvider.v]}
  - {thaw: [db], story: [~app]}

a value that never comes times out, and a gate doesn't:
  - steps:
      - |
        === db 1
        === app 2
        spec: {host: {{ $db.status.host }} }
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "3"}}
        spec: {approval: true}
    input: {waves: {timeout: 1h}}
    story: [+db]
    reason: WaitingForValue
  - {wait: 61m, reason: Failed, warns: [app, 1h]}
  - {wait: 1m, reason: Failed, quiet: true}
  - {statuses: {db: {host: h1}}, story: [+app]}
  - {wait: 48h, reason: WaitingForGate}

an edited Job names replace:
  - steps: ["=== migrate 1 batch/v1 Job\nspec: {template: {image: {{ $xr.spec.v }} }}"]
    spec: {v: a}
    statuses: {migrate: {conditions: [{type: Complete, status: "True"}]}}
    story: [+migrate]
    quiet: true
  - {spec: {v: b}, story: [~migrate], warns: [Pod template, replace]}

a running Job finishes before another resource takes its name:
  - steps: ["=== migrate-{{$xr.spec.v}} 1 batch/v1 Job\n  name: migrate"]
    spec: {v: a}
    statuses: {migrate-a: {active: 1, ready: 1, conditions: []}}
    story: [+migrate-a]
  - {spec: {v: b}, says: [still running, thaw]}
  - {wait: 48h}
  - {statuses: {migrate-a: {conditions: [{type: Complete, status: "True"}]}}, story: [+migrate-b -migrate-a]}

a dropped resource stays until a change that no longer depends on it has finished:
  - steps:
      - |
        {{ if $xr.spec.db }}
        === db
        {{ end }}
        === app
        spec: { {{ if $xr.spec.db }}host: {{ $db.status.host }}{{ end }} }
    input: {waves: {updates: Ordered, infer: true}}
    spec: {db: true}
    statuses: {db: {host: h}}
    story: [+db, +app]
  - {spec: {}, trouble: {app: unready}, story: [~app], says: [app may still use it, thaw]}
  - {story: [-db], reason: Complete}

a resource that one step drops stays for a later step's resource behind a gate:
  - steps:
      - "=== net 0\n{{ if $xr.spec.db }}\n=== db 1\n{{ end }}"
      - |
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "2"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        === app 3
        spec: {v: {{ $xr.spec.v }} }
    input: {waves: {updates: Ordered, deletion: Reverse}}
    everyStep: true
    spec: {v: a, db: true}
    annotations: {approve.~/go: a}
    story: [+net, +db, +app]
  - {spec: {v: b}, reason: WaitingForGate}
  - {annotations: {approve.~/go: b}, story: [~app, -db]}

thaw deletes nothing that couldn't be created again:
  - steps: ["=== db 1\n=== app 2\n    ~/replace: \"true\"\nspec: {v: {{ $xr.spec.v }} }"]
    spec: {v: a}
    story: [+db, +app]
  - {spec: {v: b}, trouble: {db: unready}, annotations: {~/thaw: app}}
  - {story: [-app, +app]}

a gate stays passed while the one resource behind it is replaced:
  - steps:
      - |
        === staging 1
        spec: {v: {{ $xr.spec.v }}, size: {{ $xr.spec.size | default 1 }} }
        >>> Gate
        metadata: {name: soak, annotations: {~/sync-wave: "2"}}
        spec: {delay: 1h, approval: true {{ if $xr.spec.each }}, release: {{ $xr.spec.v }}{{ end }} }
      - |
        === production 3
            ~/replace: "true"
          name: shop
        spec: {v: {{ $xr.spec.v }}, size: {{ $xr.spec.size | default 1 }} }
    input: *ordered
    everyStep: true
    spec: {v: a}
    annotations: {approve.~/soak: "true"}
    story: [+staging]
  - {wait: 2h, story: [+production]}
  - {annotations: {}, spec: {v: b}, story: [~staging, -production, +production], reason: Complete}
  - {annotations: {approve.~/soak: c}, spec: {v: c, each: true}, story: [~staging], reason: WaitingForGate}
  - {wait: 1h, story: [-production, +production]}
  - {annotations: {}, spec: {v: c, size: 2, each: true}, story: [~staging, -production, +production]}
  # A new release that comes between the deletion and the creation hasn't passed.
  - {spec: {v: c, size: 3, each: true}, trouble: {production: lingering}, story: [~staging, -production]}
  - {spec: {v: d, size: 3, each: true}, story: [~staging], reason: WaitingForGate}

a replacement waits until the old object is gone:
  - steps: ["=== db 1\n    ~/replace: \"true\"\n  name: orders\nspec: {v: {{ $xr.spec.v }} }"]
    spec: {v: a}
    story: [+db]
  - {spec: {v: b}, trouble: {db: lingering}, story: [-db], says: [Thing orders, thaw], withheld: true}
  - {story: [+db], reason: Complete}

a random name is no change, and isn't looked up:
  - steps:
      - |
        === db 1
        === job 2 batch/v1 Job
            ~/replace: "true"
          name: job-{{ randAlpha 9 | lower }}
        spec: {template: {v: {{ $xr.spec.v }}, nonce: {{ randAlpha 9 | quote }} }}
    input: {waves: {deletion: Reverse}}
    spec: {v: a}
    statuses: {job: {conditions: [{type: Complete, status: "True"}]}}
    story: [+db, +job]
    quiet: true
  - {spec: {v: b}, story: [-job, +job], quiet: true}

a version that is mixed with chance is still a change:
  - steps:
      - |
        {{ $run := printf "%s-%s" $xr.spec.a uuidv4 }}
        === job 1 batch/v1 Job
            ~/replace: "true"
        spec:
          template:
            a: {{ $run | upper | quote }}
            b: {{ list $xr.spec.b (randAlpha 4) | join "-" }}
            c: {{ dict "run" (print $xr.spec.c (now | unixEpoch) uuidv4) | toJson }}
    spec: {a: p, b: p, c: p}
    statuses: {job: {conditions: [{type: Complete, status: "True"}]}}
    story: [+job]
  - {wait: 1h, spec: {a: p, b: p, c: p, unused: q}}
  - {spec: {a: q, b: p, c: p}, story: [-job, +job]}
  - {spec: {a: q, b: q, c: p}, story: [-job, +job]}
  - {spec: {a: q, b: q, c: q}, story: [-job, +job]}

a version that is hashed with the clock doesn't slip past a release gate:
  - steps:
      - |
        {{ define "stamp" }}{{ .spec.v }}{{ now | date "2006" | trunc 1 }}{{ end }}
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        === production 2
        spec: {v: {{ include "stamp" $xr | sha256sum | quote }} }
    input: *ordered
    spec: {v: a}
    annotations: {approve.~/go: a}
    story: [+production]
  - {spec: {v: b}, reason: WaitingForGate}
  - {annotations: {approve.~/go: b}, story: [~production]}

a value that a resource reads from itself doesn't replace it:
  - steps:
      - |
        {{ if or $db $xr.spec.v }}
        === db 1
            ~/replace: "true"
        spec: {v: {{ $xr.spec.v }}, id: {{ $db.status.id | default "none" }} }
        {{ end }}
    spec: {v: a}
    statuses: {db: {id: x}}
    story: [+db, ~db]
  - {spec: {v: b}, story: [-db, +db, ~db]}

a field that is printed only with the resource's own status doesn't replace it:
  - steps:
      - |
        === db 1
            ~/replace: "true"
        spec:
          {{- with $db.status.id }}
          id: {{ . }}
          {{- end }}
          {{- if $db.status.id }}
          mode: attach
          {{- else }}
          mode: create
          nonce: {{ uuidv4 }}
          {{- end }}
          v: {{ $xr.spec.v }}
          {{- range $i, $zone := $db.status.zones }}
          zone{{ $i }}: {{ $zone }}
          {{- end }}
    spec: {v: a}
    statuses: {db: {id: x, zones: [a, b]}}
    story: [+db, ~db]
  - {spec: {v: b}, story: [-db, +db, ~db]}

a password that is read back beside chance replaces nothing:
  - steps:
      - |
        === db 1
            ~/replace: "true"
        spec: {password: {{ $db.spec.password | default (randAlpha 9) | quote }}, nonce: {{ uuidv4 }} }
    reconciles: 3
    story: [+db, ~db, ~db]

an outage doesn't lift protect:
  - steps: ["=== db 1\n    ~/protect: {{ $env.protect | default false | quote }}\n    ~/replace: \"true\"\nspec: {v: {{ $xr.spec.v }} }"]
    input: {waves: {}}
    environment: {protect: true}
    spec: {v: a}
    story: [+db]
  - {environment: {}, reason: WaitingForValue}
  - {steps: ["=== other 1"], story: [+other], warns: [protected]}

a renamed resource is replaced under its new name:
  - steps: ["=== db 1\n    ~/replace: \"true\"\nspec: {v: {{ $xr.spec.v }} }"]
    spec: {v: a}
    input: *ordered
    story: [+db]
  - steps: ["=== pg 1\n    ~/replace: \"true\"\nspec: {v: {{ $xr.spec.v }} }"]
    input: {renamed: {db: pg}, waves: {updates: Ordered}}
  - {spec: {v: b}, story: [-db, +pg]}

a replacement in one step takes nothing from a later step's readers:
  - steps:
      - "=== db 1\n    ~/replace: \"true\"\nspec: {v: {{ $xr.spec.v }} }"
      - "=== app 2\nspec: {v: {{ $xr.spec.v }}, h: {{ $db.status.host | default \"none\" }} }\n{{ if $db.status.host }}\n=== dns 3\n{{ end }}"
    input: {waves: {updates: Ordered, deletion: Reverse}}
    everyStep: true
    spec: {v: a}
    statuses: {db: {host: h}}
    story: [+db, +app, +dns]
  - {spec: {v: b}, story: [-db, +db, ~app]}

an ordered change has a timeout of its own:
  - steps: ["=== db 1\nspec: {v: {{ $xr.spec.v }} }\n=== app 2\nspec: {v: {{ $xr.spec.v }} }"]
    input: {waves: {updates: Ordered, timeout: 10m}}
    spec: {v: a}
    story: [+db, +app]
  - {wait: 5h, spec: {v: b}, trouble: {db: unseen}, story: [~db], reason: Waiting}
  - {wait: 11m, trouble: {db: unseen}, reason: Failed}
  - {story: [~app], reason: Complete}

a cloud update isn't finished by the loss of its status:
  - steps: ["=== db 1\nspec: {forProvider: {v: {{ $xr.spec.v }} }}\n=== app 2\nspec: {v: {{ $xr.spec.v }} }"]
    input: *ordered
    spec: {v: a}
    statuses: {db: {atProvider: {v: a}}}
    story: [+db, +app]
  - {spec: {v: b}, story: [~db]}
  - {trouble: {db: bare}}
  - {says: [status.atProvider.v]}
  - {statuses: {db: {atProvider: {v: b}}}, story: [~app]}

a release doesn't go past a migration that is in its grace:
  - steps:
      - |
        === migrate 1
            ~/replace: "true"
        spec: {v: {{ $xr.spec.v }}, registry: {{ $env.registry | default "none" }} }
        === app 2
        spec: {v: {{ $xr.spec.v }} }
    input: *ordered
    spec: {v: a}
    environment: {registry: r}
    story: [+migrate, +app]
  - {environment: {}, reason: WaitingForValue, withheld: false}
  - {spec: {v: b}, reason: WaitingForValue}
  - {environment: {registry: r}, story: [-migrate, +migrate, ~app]}

a rename during an outage takes nothing from its readers:
  - steps:
      - |
        === db 1
        === app 1
        spec: {host: {{ $db.status.host | default "none" }} }
        {{ if $db.status.host }}
        === dns 1
        {{ end }}
        {{ if eq (getResourceCondition "Ready" $db).Status "True" }}
        === probe 1
        {{ end }}
    statuses: {db: {host: h}}
    story: [+app +db, +dns +probe ~app]
  - steps:
      - |
        {{ $pg := getComposedResource . "pg" }}
        === pg 1
        === app 1
        spec: {host: {{ $pg.status.host | default "none" }} }
        {{ if $pg.status.host }}
        === dns 1
        {{ end }}
        {{ if eq (getResourceCondition "Ready" $pg).Status "True" }}
        === probe 1
        {{ end }}
    input: {renamed: {db: pg}}
    trouble: {db: bare}
  - {trouble: {db: lagging}, reason: WaitingForValue}
  - {reason: Complete}

a dropped resource with no memo doesn't show that a gate was passed:
  - steps: ["=== old 5"]
    story: [+old]
  - steps:
      - |
        >>> Gate
        metadata: {name: go, annotations: {~/sync-wave: "1"}}
        spec: {approval: true}
        === app 2
    reason: WaitingForGate

a function that by chance changes nothing is no change either:
  - steps:
      - |
        === job 1 batch/v1 Job
            ~/replace: "true"
        spec:
          template:
            {{- range until 16 }}
            n{{ . }}: {{ randAlpha 1 | lower | quote }}
            {{- end }}
    statuses: {job: {conditions: [{type: Complete, status: "True"}]}}
    story: [+job]
  - {reconciles: 3, story: ["", "", ""]}

a soak goes on through an outage of the source of its release:
  - steps:
      - |
        >>> Gate
        metadata: {name: soak, annotations: {~/sync-wave: "1"}}
        spec: {delay: 1h, release: {{ $env.v }} }
        === production 2
        spec: {v: {{ $env.v }} }
    input: *ordered
    environment: {v: a}
  - {wait: 1h, story: [+production]}
  - {environment: {v: b}, reason: WaitingForGate}
  - {wait: 30m, environment: {}, reason: WaitingForValue}
  - {wait: 1m, environment: {v: b}, reason: WaitingForGate}
  - {wait: 29m, story: [~production], reason: Complete}

a called-off release passes two gates, and needs them again when it returns:
  - steps:
      - |
        {{ range $i, $stage := list "staging" "production" }}
        >>> Gate
        metadata: {name: {{ $stage }}-ok, annotations: {~/sync-wave: "{{ mul 2 $i }}"}}
        spec: {approval: true, release: {{ $xr.spec.v }} }
        === {{$stage}}
            ~/sync-wave: "{{ mul 2 $i | add 1 }}"
        spec: {v: {{ $xr.spec.v }} }
        {{ end }}
    input: *ordered
    spec: {v: a}
    annotations: {approve.~/staging-ok: a, approve.~/production-ok: a}
    story: [+staging, +production]
  - {spec: {v: b}, annotations: {approve.~/staging-ok: b}, story: [~staging], says: [production-ok=b]}
  - {spec: {v: a}, story: [~staging], reason: Complete}
  - {spec: {v: b}, annotations: {}, says: [staging-ok=b]}
