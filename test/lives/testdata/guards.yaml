# Guards that an edit, or a resource's progress, turns false.

a guard that gains a second id keeps its resource until that id comes:
  - steps: ["=== net\n{{ if dig \"status\" \"id\" \"\" (getComposedResource . \"net\" | default dict) }}\n=== app\n{{ end }}"]
    statuses: {net: {id: n1}, key: {id: k1}}
    story: [+net, +app]
  - steps:
      - |
        {{- $net := dig "status" "id" "" (getComposedResource . "net" | default dict) }}
        {{- $key := dig "status" "id" "" (getComposedResource . "key" | default dict) }}
        === net
        === key
        {{- if and $net $key }}
        === app
        {{- end }}
    trouble: {key: bare}
    story: [+key]
    says: [app would be deleted, key]
  - {reason: Complete}

a guard that the spec points at a new resource keeps its own:
  - steps:
      - |
        {{- if $xr.spec.sealed }}
        === db
        {{- end }}
        {{- if or (not $xr.spec.sealed) (dig "status" "id" "" $db) }}
        === app
        {{- end }}
    statuses: {db: {id: d1}}
    story: [+app]
  - {spec: {sealed: true}, story: [+db]}

a test that flips on a resource that has never been done is progress:
  - steps: &broken ["=== db\n{{ if not (dig \"status\" \"errors\" 0 $db) }}\n=== app\n{{ end }}"]
    trouble: {db: unready}
    story: [+app +db]
  - {statuses: {db: {errors: 2}}, trouble: {db: unready}, story: [-app]}

the same test on one that has been done is an outage:
  - {steps: *broken, story: [+app +db]}
  - {statuses: {db: {errors: 2}}, trouble: {db: unready}, unwritten: true}
  - {statuses: {}, reason: Complete, unwritten: true}

a random name that only the XR's status remembers isn't drawn again:
  - steps: ["{{ $s := $xr.status.suffix | default (randAlpha 8 | lower) }}\n=== db-{{$s}}\n>>> XApp\nstatus: {suffix: {{ quote $s }} }"]
    status: {suffix: abc}
    story: [+db-abc]
  - {status: {}, says: [db-abc would be deleted, suffix], unwritten: true}
  - {status: {suffix: abc}, unwritten: true}

a helper's later document doesn't hold the one before it:
  - steps:
      - |
        {{- define "app" }}
        === app 2
        spec: {host: {{ upper .status.host }} }
        {{- end }}
        {{- define "web" }}
        === web 2
        spec: {host: {{ upper .status.host }} }
        {{- end }}
        {{- define "cdn" }}
        === cdn 2
        spec: {host: {{ upper .status.host }}, kind: {{ "{{ .kind }}" }} }
        {{- end }}
        === db 1
        {{ with include "app" $db }}{{ . }}{{ end }}
        === cache 1
        {{ tpl (include "web" $db) $db }}
        === queue 1
        {{ tpl (include "cdn" $db) $db }}
    statuses: {db: {host: h1}}
    story: [+cache +db +queue, +app +cdn +web]
    specs: {app: {host: H1}, web: {host: H1}, cdn: {host: H1, kind: Thing}}
  - {trouble: {db: bare}, unwritten: true}

a guard keeps a document that actions print, separator and all:
  - steps:
      - |
        {{- $web := "\n---\napiVersion: v1\nkind: Thing\nmetadata: {annotations: {~/composition-resource-name: web}}" }}
        === db
        {{ if $db.status.id }}{{ printf "\n---\napiVersion: v1\nkind: Thing\nmetadata:\n  annotations:\n    ~/composition-resource-name: app" }}{{ end }}
        === cache
        {{ if $db.status.id }}{{ $web }}{{ end }}
    statuses: {db: {id: d1}}
    story: [+cache +db, +app +web]
  - {trouble: {db: bare}, unwritten: true}

a backup that hides nothing live writes no memo:
  - steps:
      - |
        === db
        {{- if eq ($db.status.state | default "") "available" }}
        {{- if $xr.spec.reports }}
        === reports
        {{- end }}
        {{- end }}
    statuses: {db: {state: available}}
    story: [+db]
  - {statuses: {db: {state: backing-up}}, unwritten: true}
  - {statuses: {db: {state: available}}, unwritten: true}

an edit that drops a resource, and guards another on its absence, deletes only the first:
  - steps: ["{{- if $xr.spec.db }}\n=== db\n{{- end }}\n=== web"]
    spec: {db: true}
    statuses: {db: {id: d1}}
    story: [+db +web]
  - steps: ["{{- if $xr.spec.db }}\n=== db\n{{- end }}\n{{- if not $db.status.id }}\n=== web\n{{- end }}"]
    spec: {db: false}
    story: [-db]

an edit that drops a later step's resource, and guards another on its absence, deletes only the first:
  - steps: ["=== web 2", "=== db 1"]
    input: {waves: {}}
    everyStep: true
    statuses: {db: {id: d1}}
    story: [+db, +web]
  - steps: ["{{- if not $db.status.id }}\n=== web 2\n{{- end }}", "=== other 1"]
    input: {waves: {}}
    everyStep: true
    story: [+other -db]

a new guard outlasts the stand-in that a later step first writes to the status:
  - steps: ["=== app", ""]
    story: [+app]
  - steps:
      - "=== db\n{{- if eq ($xr.status.state | default \"\") \"available\" }}\n=== app\n{{- end }}"
      - ">>> XApp\nstatus: {state: {{ $db.status.state | default \"unknown\" }} }"
    trouble: {db: bare}
    story: [+db]
    says: [app would be deleted]
  - {statuses: {db: {state: available}}}

an old guard on the status lets its resource go while the XR isn't ready:
  - steps:
      - "=== db\n{{- if not $xr.status.id }}\n=== bootstrap\n{{- end }}"
      - ">>> XApp\nstatus: {id: {{ $db.status.id | default \"\" | quote }} }"
    trouble: {db: bare, bootstrap: unready}
    story: [+bootstrap +db]
  - {statuses: {db: {id: d1}}, trouble: {bootstrap: unready}, story: [-bootstrap]}

a predecessor that only the guard tests doesn't freeze a resource:
  - steps:
      - |
        === db 0
        {{- if $db.status.id }}
        {{- $settings := dict }}{{ $_ := set $settings "tier" ($env.tier | default "free") }}
        === app 1
        spec: {size: {{ $xr.spec.size }}, tier: {{ $settings.tier }} }
        {{- end }}
    input: {waves: {}}
    spec: {size: small}
    environment: {tier: gold}
    statuses: {db: {id: d1}}
    story: [+db, +app]
  - {environment: {}, trouble: {db: unready}, spec: {size: large}, story: [~app], specs: {app: {size: large, tier: gold}}}

a chain of guards goes with the resource that is cut out of the template:
  - steps: ["=== key\n{{- if (getComposedResource $ \"key\" | default dict).status.id }}\n=== db\n{{- end }}\n{{- if $db.status.host }}\n=== app\n{{- end }}\n=== web"]
    statuses: {key: {id: k1}, db: {host: h1}}
    story: [+key +web, +db, +app]
  - steps: ["{{- if (getComposedResource $ \"key\" | default dict).status.id }}\n=== db\n{{- end }}\n{{- if $db.status.host }}\n=== app\n{{- end }}\n=== web"]
    story: [-key, -db, -app]
