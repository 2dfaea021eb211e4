# What a step does with nothing turned on, and the mistakes that it catches.

each step without waves reports in a condition of its own, from its first outage on:
  - steps:
      - "=== db\nspec: {size: {{ $env.size | default 1 }} }"
      - "=== app\nspec: {log: {{ $env.log | default 1 }} }"
    environment: {size: 2, log: 3}
    story: [+app +db]
    conditions: {ChangesApplied: "", ChangesApplied2: ""}
  - {environment: {size: 2}, conditions: {ChangesApplied: "", ChangesApplied2: WaitingForValue}, withheld: false, unwritten: true}
  - {environment: {log: 3}, conditions: {ChangesApplied: WaitingForValue, ChangesApplied2: Complete}, unwritten: true}

a kept resource has the mark that its document last gave it:
  - steps: ["{{ if $env.jobs }}\n=== queue\n    ~/ready: \"True\"\n=== worker\n{{ end }}"]
    environment: {jobs: true}
    story: [+queue +worker]
  - {environment: {}, marks: {queue: READY_TRUE, worker: READY_UNSPECIFIED}, withheld: false, warns: [jobs is missing]}

one Warning tells of all that is kept for one cause:
  - steps: ["{{ if $env.jobs }}\n=== queue\n=== worker\n{{ end }}"]
    environment: {jobs: true}
    story: [+queue +worker]
  - {environment: {}, warns: ["queue, worker would be deleted"]}

a resource may keep though its step follows:
  - steps: ["{{ if $env.jobs }}\n=== queue\n    ~/on-outage: Keep\n=== worker\n{{ end }}"]
    input: {onOutage: Follow}
    environment: {jobs: true}
    story: [+queue +worker]
  - {environment: {}, story: [-worker]}

an outage doesn't turn on Follow, and an edit does at once:
  - steps: ["=== db\n    ~/on-outage: {{ if $env.live }}Keep{{ else }}Follow{{ end }}\nspec: {size: {{ $env.size | default 1 }} }"]
    environment: {live: true, size: 2}
    story: [+db]
  - {environment: {}, unwritten: true}
  - {steps: ["=== db\n    ~/on-outage: Follow\nspec: {size: {{ $env.size | default 1 }} }"], story: [~db]}

a resource that follows is still protected:
  - steps: ["{{ if $env.jobs }}\n=== queue\n    ~/on-outage: Follow\n    ~/protect: \"true\"\n{{ end }}"]
    environment: {jobs: true}
    story: [+queue]
  - {environment: {}, reason: Protected}

an unready sibling's shorter list deletes nothing, and its new item is created:
  - steps: ["=== db\n{{ range $db.status.zones }}\n=== replica-{{.}}\n{{ end }}\n=== app\nspec: {zones: {{ $db.status.zones | default list | toJson }} }"]
    statuses: {db: {zones: [a, b]}}
    story: [+app +db, +replica-a +replica-b ~app]
  - {statuses: {db: {zones: [a]}}, trouble: {db: unready}, unwritten: true}
  - {statuses: {db: {zones: [a, b, c]}}, trouble: {db: unready}, story: [+replica-c ~app]}
  - {statuses: {db: {zones: [a]}}, story: [~app -replica-b -replica-c], reason: Complete}

an unready predecessor's other value waits, and an unready sibling's doesn't:
  - steps: ["=== db 1\n=== record 1\nspec: {v: {{ $db.status.token | default 0 }} }\n=== app 2\nspec: {v: {{ $db.status.token }} }"]
    statuses: {db: {token: a}}
    story: [+db +record, +app ~record]
  - {statuses: {db: {token: b}}, trouble: {db: unready}, story: [~record]}
  - {story: [~app], reason: Complete}

a test on the XR's status is one on what that is made from:
  - steps:
      - |
        === db
        {{- if eq ($xr.status.phase | default "") "up" }}
        === app
        {{- end }}
        >>> XApp
        status: {phase: {{ $db.status.phase | default "new" }} }
    statuses: {db: {phase: up}}
    story: [+db, +app]
  - {statuses: {db: {phase: backing-up}}, says: [app would be deleted], unwritten: true}
  - {wait: 48h}
  - {statuses: {db: {phase: up}}, reason: Complete, unwritten: true}

with no memo, an outage that is under way harms nothing:
  - steps: ["=== db\n=== app\nspec: {host: {{ $db.status.host | default \"\" | quote }} }\n{{ with $db.status.host }}\n=== web\n{{ end }}"]
    input: {onOutage: Follow}
    statuses: {db: {host: h1}}
    story: [+app +db, +web ~app]
  - {input: {}, trouble: {db: bare}, says: [spec.host of app, web would be deleted], unwritten: true}
  - {reason: Complete}
  - {trouble: {db: lagging}, wait: 48h, unwritten: true}

a secret has no grace:
  - steps:
      - |
        === db
        === app
        spec: {password: {{ dig "resources" "db" "connectionDetails" "password" "none" .observed }} }
    secrets: {db: {user: ann, password: hunter2}}
    story: [+app +db, ~app]
  - {secrets: {db: {user: ann}}, unwritten: true, neverSay: [hunter2, aHVudGVyMg]}
  - {wait: 48h, unwritten: true}

a token stays the same while its wait does:
  - steps: ["{{ if $env.backups }}\n=== vault\n{{ end }}\n=== app\nspec: {v: {{ $xr.spec.v }} }"]
    spec: {v: 1}
    environment: {backups: true}
    story: [+app +vault]
  - {environment: {}, says: [thaw=vault@]}
  - {thaw: [vault], spec: {v: 2}, wait: 48h, story: [~app -vault], reason: Complete}
  - {environment: {backups: true}, story: [+vault]}
  - {environment: {}, wait: 720h, says: [thaw=vault@]}

a name that is used twice, for another kind, keeps the live resource:
  - {steps: ["=== db"], story: [+db]}
  - {steps: ["=== db\n=== db v1 ConfigMap"], warns: [used twice, "inline.template:3", "inline.template:9"], unwritten: true}
  - {thaw: [db], story: [~db]}

a missing separator keeps both resources:
  - {steps: ["=== db\nspec: {size: 1}\n=== app"], story: [+app +db]}
  - steps: ["=== db\nspec: {size: 1}\napiVersion: example.org/v1\nkind: Thing\nmetadata:\n  annotations:\n    ~/composition-resource-name: app"]
    warns: ["---"]
    unwritten: true

a nil in printf isn't printed over a value, and the rest goes on:
  - steps: ["=== db\nspec: {url: {{ printf \"tcp://%s\" $xr.spec.host | quote }}, v: {{ $xr.spec.v }} }"]
    spec: {host: h1, v: 1}
    story: [+db]
  - {spec: {v: 2}, story: [~db], specs: {db: {url: "tcp://h1", v: 2}}, warns: [spec.url]}

a Gateway's annotations change only with its document:
  - steps: ["=== edge gateway.networking.k8s.io/v1 Gateway\nspec: {class: istio}"]
    story: [+edge]
  - steps: ["=== edge gateway.networking.k8s.io/v1 Gateway\nspec: {class: {{ $env.class | default \"none\" }} }"]
    environment: {class: istio}
    unwritten: true
  - {environment: {}, wait: 48h, unwritten: true}
  - {environment: {class: envoy}, story: [~edge]}

a step keeps only what it could have printed:
  - steps: ["=== db\n{{ range $db.status.zones }}\n=== subnet-{{.}}\n{{ end }}", "{{ if $xr.spec.cache }}\n=== cache\n{{ end }}"]
    spec: {cache: true}
    statuses: {db: {zones: [a]}}
    story: [+cache +db, +subnet-a]
  - {spec: {}, trouble: {db: bare}, story: [-cache]}

a pause that the template passes on reaches every wave:
  - steps:
      - |
        {{- range $wave, $name := list "db" "app" }}
        === {{$name}}
            ~/sync-wave: "{{ $wave }}"
            {{- if $xr.spec.paused }}
            crossplane.io/paused: "true"
            {{- end }}
        {{- end }}
    input: {waves: {updates: Ordered}}
    story: [+db, +app]
  - {spec: {paused: true}, trouble: {db: unready}, story: [~app ~db]}

a value of a resource that is dropped on purpose goes at once:
  - steps:
      - |
        {{- if $xr.spec.database }}
        === db
        {{- end }}
        === app
        spec: {host: {{ $db.status.host | default "none" }} }
        {{- with $db.status.host }}
        === schema
        {{- end }}
    spec: {database: true}
    statuses: {db: {host: h1}}
    story: [+app +db, +schema ~app]
  - {spec: {}, story: [-db, ~app -schema]}
