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
