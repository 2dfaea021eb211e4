# Memos that are too long to stay exact. A key many-N stands for that many long ones.

a coarse memo that is rewritten in an outage still knows what was inside the resource that is gone:
  - steps:
      - |
        === db
        {{- $host := "none" }}{{ with $db }}{{ $host = .status.host | default "none" }}{{ end }}
        === app
        spec: {image: {{ $xr.spec.image }}, host: {{ $host }}, tags: {{ toJson $env.tags }} }
    spec: {image: v1}
    environment: {tags: {many-40: x}}
    statuses: {db: {host: h1}}
    story: [+app +db, ~app]
  - {delete: [db], trouble: {db: lagging}, spec: {image: v2}, story: [+db ~app]}

a coarse memo that is rewritten in an outage still knows what was inside the lookup that found nothing:
  - steps:
      - |
        >>> ExtraResources
        requirements: {net: {apiVersion: example.org/v1, kind: Network, matchName: net}}
        {{- $id := "none" }}{{ range getExtraResources . "net" }}{{ $id = .resource.status.id | default "none" }}{{ end }}
        === app
        spec: {image: {{ $xr.spec.image }}, net: {{ $id }}, tags: {{ toJson $env.tags }} }
    spec: {image: v1}
    environment: {tags: {many-40: x}}
    required: {net: [{metadata: {name: net}, status: {id: n1}}]}
    story: [+app]
  - {required: {}, spec: {image: v2}, story: [~app]}
  - {required: {net: [{metadata: {name: net}}]}}

a new prerequisite keeps a resource whose content fills its coarse memo:
  - steps:
      - |
        === vpc
        {{- if and (getComposedResource $ "vpc" | default dict).status.id $xr.spec.app }}
        === app
        spec: {tags: {{ toJson $env.tags }} }
        {{- end }}
    spec: {app: true}
    environment: {tags: {many-256: x}}
    statuses: {vpc: {id: v1}, subnet: {id: s1}}
    story: [+vpc, +app]
  - steps:
      - |
        === vpc
        === subnet
        {{- if and (getComposedResource $ "vpc" | default dict).status.id (getComposedResource $ "subnet" | default dict).status.id $xr.spec.app }}
        === app
        spec: {tags: {{ toJson $env.tags }} }
        {{- end }}
    story: [+subnet]

a coarse memo sees an item lose a value that another item never had:
  - steps:
      - |
        {{- $tagged := true }}{{ range $env.tags }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}
        === base
        {{- range $env.dbs }}{{ if and $tagged .backup }}
        === vault-{{.name}}
        {{- end }}{{ end }}
    environment: {tags: {many-40: x}, dbs: [{name: a, backup: daily}, {name: b, backup: daily}, {name: c}]}
    story: [+base +vault-a +vault-b]
  - {environment: {tags: {many-40: x}, dbs: [{name: a, backup: daily}, {name: b}, {name: c}]}}

a coarse memo sees a looked-up object lose its id while another has yet to get one:
  - steps:
      - |
        >>> ExtraResources
        requirements: {peers: {apiVersion: example.org/v1, kind: Network, matchLabels: {peer: "true"}}}
        === firewall
        spec:
          tags: {{ toJson $env.tags }}
          peers:
          {{- range getExtraResources . "peers" }}{{ with .resource.status.id }}
          - {{ . }}
          {{- end }}{{ end }}
    environment: {tags: {many-40: x}}
    required: {peers: [{metadata: {name: a}, status: {id: a1}}, {metadata: {name: b}, status: {id: b1}}, {metadata: {name: c}}]}
    story: [+firewall]
  - {required: {peers: [{metadata: {name: a}, status: {id: a1}}, {metadata: {name: b}}, {metadata: {name: c}}]}}

a coarse memo takes a longer list for no loss:
  - steps:
      - |
        >>> ExtraResources
        requirements: {peers: {apiVersion: example.org/v1, kind: Network, matchLabels: {peer: "true"}}}
        === base
        {{- range getExtraResources . "peers" }}{{ if .resource.status.id }}
        === peering-{{.resource.metadata.name}}
        spec: {tags: {{ toJson $env.tags }} }
        {{- end }}{{ end }}
    environment: {tags: {many-40: x}}
    required: {peers: [{metadata: {name: a}, status: {id: a1}}, {metadata: {name: b}, status: {id: b1}}]}
    story: [+base +peering-a +peering-b]
  - required: {peers: [{metadata: {name: a}, status: {id: a1}}, {metadata: {name: b}, status: {id: b1}}, {metadata: {name: c}}, {metadata: {name: d}, status: {id: d1}}]}
    story: [+peering-d]

a coarse memo keeps a resource whose source is gone from a loop over all that is desired:
  - steps:
      - |
        === net
        {{- if $env.db }}
        === db
        {{- end }}
      - |
        {{- range $name, $_ := .desired.resources }}
        === alarm-{{$name}}
        spec: {tags: {{ toJson $env.tags }} }
        {{- end }}
    environment: {tags: {many-40: x}, db: true}
    story: [+alarm-db +alarm-net +db +net]
  - {environment: {tags: {many-40: x}}, delete: [db]}

a coarse host tells a later step that a backup hides a deleted resource:
  - steps:
      - |
        {{- $tagged := true }}{{ range $env.tags }}{{ if not . }}{{ $tagged = false }}{{ end }}{{ end }}
        {{- if $tagged }}
        === other
        {{- end }}
        {{- if eq ($db.status.state | default "") "available" }}
        === user
        {{- end }}
      - |
        === db
        === app
        spec: {user: {{ (getComposedResource $ "user" | default dict).status.id | default "pending" }} }
    environment: {tags: {many-40: x}}
    statuses: {db: {state: available}, user: {id: u1}}
    story: [+app +db +other, +user, ~app]
  - {delete: [user], statuses: {db: {state: backing-up}, user: {id: u1}}, unwritten: true}

a coarse memo lets the spec shorten a list while the source of its guard is unready:
  - steps:
      - |
        === db
        {{- if $db.status.id }}
        === firewall
        spec: {allow: {{ toJson $xr.spec.allow }}, tags: {{ toJson $env.tags }} }
        {{- end }}
    spec: {allow: [office, everyone]}
    environment: {tags: {many-40: x}}
    statuses: {db: {id: d1}}
    story: [+db, +firewall]
  - {spec: {allow: [office]}, trouble: {db: unready}, story: [~firewall]}

a coarse memo lets the spec drop one zone while another is out:
  - steps:
      - |
        {{- range $zone := $xr.spec.zones }}
        === net-{{$zone}}
        {{- if (getComposedResource $ (printf "net-%s" $zone) | default dict).status.id }}
        === app-{{$zone}}
        spec: {tags: {{ toJson $env.tags }} }
        {{- end }}{{ end }}
    spec: {zones: [a, b]}
    environment: {tags: {many-40: x}}
    statuses: {net-a: {id: a1}, net-b: {id: b1}}
    story: [+net-a +net-b, +app-a +app-b]
  - {spec: {zones: [a]}, trouble: {net-a: bare}, story: [-app-b -net-b]}

each key that a large map loses has a whole grace:
  - steps:
      - |
        === app
        spec: {tags: {{ toJson $env.tags }} }
    environment: {tags: {many-40: x, a: x, b: x}}
    story: [+app]
  - {environment: {tags: {many-40: x, b: x}}}
  - {wait: 14m, environment: {tags: {many-40: x}}}
  - {wait: 2m, says: [spec.tags.b]}
  - {wait: 14m, story: [~app]}

a coarse memo knows that the step wrote a field of the status which an edit stops writing:
  - steps:
      - |
        >>> XApp
        status: {network: {{ $env.network }} }
        === db
        spec: {network: {{ $xr.status.network | default "none" }}, tags: {{ toJson $env.tags }} }
    environment: {tags: {many-40: x}, network: n1}
    story: [+db, ~db]
  - steps:
      - |
        === app
        spec: {network: {{ $xr.status.network | default "none" }} }
    story: [+app -db, ~app]

a coarse memo keeps the resource of a lost key when another key is set to false:
  - steps:
      - |
        === base
        {{- range $name, $team := $env.teams }}{{ if and $team $team.size }}
        === ns-{{$name}}
        spec: {tags: {{ toJson $env.tags }} }
        {{- end }}{{ end }}
    environment: {tags: {many-40: x}, teams: {a: {size: 1}, b: {size: 1}, many-40: {owner: ann}}}
    story: [+base +ns-a +ns-b]
  - {environment: {tags: {many-40: x}, teams: {a: false, many-40: {owner: ann}}}, story: [-ns-a]}

a key that nothing reads holds up no deletion when it goes from a large map:
  - steps:
      - |
        === base
        {{- range $name, $team := $env.teams }}{{ if and $team.size $xr.spec.backups }}
        === vault-{{$name}}
        spec: {tags: {{ toJson $env.tags }} }
        {{- end }}{{ end }}
    spec: {backups: true}
    environment: {tags: {many-40: x}, teams: {a: {size: 1, note: old}, b: {owner: bob}, many-40: {size: 0}}}
    story: [+base +vault-a]
  - {environment: {tags: {many-40: x}, teams: {a: {size: 1}, b: {owner: bob}, many-40: {size: 0}}}}
  - {wait: 48h}
  - {spec: {}, story: [-vault-a]}

a coarse memo forgets a lost key once a thaw has confirmed it:
  - steps:
      - |
        === base
        {{- range $name, $team := $env.teams }}{{ if $team.owner }}
        === ns-{{$name}}
        spec: {size: {{ $team.size | default "small" }} }
        {{- end }}{{ end }}
    environment: {teams: {a: {owner: ann}, many-40: {owner: ''}}}
    story: [+base +ns-a]
  - {environment: {teams: {many-40: {owner: ''}}}}
  - {thaw: [ns-a], story: [-ns-a]}
  - {wait: 48h}
  - {environment: {teams: {b: {owner: bob}, many-40: {owner: ''}}}, story: [+ns-b]}

an empty map that goes from a large map has a grace that ends:
  - steps:
      - |
        === app
        spec: {t: {{ toJson $env.values }} }
    environment: {values: {many-40: x, m: {}, k: 1}}
    story: [+app]
  - {environment: {values: {many-40: x, k: 1}}}
  - {wait: 16m, story: [~app]}
