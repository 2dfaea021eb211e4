# What the hosts remember for other resources and for the connection details, and what is learned during an outage.

an ExternalSecret that was created before its source was done outlasts a backup:
  - steps:
      - |
        === db
        === app
        {{ if eq ($db.status.state | default "") "available" }}
        === es external-secrets.io/v1 ExternalSecret
        {{ end }}
    statuses: {db: {state: available}}
    trouble: {db: unready}
    story: [+app +db, +es]
  - {}
  - {statuses: {db: {state: backing-up}}}

an ExternalSecret keeps a guard's new value, though the edit didn't change its document:
  - steps:
      - |
        === db
        === app
        {{ if $env.x }}
        === es external-secrets.io/v1 ExternalSecret
        {{ end }}
    statuses: {db: {host: h, state: available}}
    environment: {x: 1}
    story: [+app +db +es]
  - steps:
      - |
        === db
        === app
        {{ if and $env.x $db.status.host }}
        === es external-secrets.io/v1 ExternalSecret
        {{ end }}
  - {trouble: {db: lagging}}

a Gateway that an edit guards on a lookup stays when that object turns unready:
  - steps:
      - |
        === app
        === gw gateway.networking.k8s.io/v1 Gateway
    required: {c: [{metadata: {name: c}, status: {conditions: [{type: Ready, status: 'True'}]}}]}
    story: [+app +gw]
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: C, matchName: c}}
        {{ $c := dict }}{{ range getExtraResources . "c" }}{{ $c = .resource }}{{ end }}
        === app
        {{ if eq (getResourceCondition "Ready" $c).Status "True" }}
        === gw gateway.networking.k8s.io/v1 Gateway
        {{ end }}
  - {required: {c: [{metadata: {name: c}, status: {conditions: [{type: Ready, status: 'False'}]}}]}}

an ExternalSecret keeps a field when a test flips that only the hosts have learned:
  - steps:
      - |
        === db
        === app
        === es external-secrets.io/v1 ExternalSecret
        spec: {t: {{ if eq ($db.status.state | default "") "available" }}main{{ else }}none{{ end }} }
    statuses: {db: {state: available}}
    trouble: {db: unready}
    story: [+app +db +es, ~es]
  - {}
  - {statuses: {db: {state: failed}}, trouble: {db: unready}}

a guard is learned while its resource keeps a field for another outage:
  - steps:
      - |
        === db
        {{ if eq ($db.status.state | default "") "available" }}
        === app
        spec: {s: {{ $env.s | default 1 }} }
        {{ end }}
    environment: {s: 2}
    statuses: {db: {state: available}}
    trouble: {db: unready}
    story: [+db, +app]
  - {environment: {}, trouble: {db: unready}}
  - {}
  - {statuses: {db: {state: backing-up}}}

a value that an edit begins to read during one outage is kept in the next:
  - steps:
      - |
        === app
        spec: {s: {{ $env.s | default 1 }}, h: h1}
        === db
    environment: {s: 2}
    statuses: {db: {host: h1}}
    story: [+app +db]
  - {environment: {}}
  - steps:
      - |
        === app
        spec: {s: {{ $env.s | default 1 }}, h: {{ $db.status.host | default "none" }} }
        === db
  - {trouble: {db: bare}}

a lookup that is pointed elsewhere during another outage still protects its readers:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: v1, kind: ConfigMap, matchName: {{ $xr.spec.c }}, namespace: a}}
        {{ $c := dict }}{{ range getExtraResources . "c" }}{{ $c = .resource }}{{ end }}
        === app
        spec: {s: {{ $env.s | default 1 }} }
        {{ if $c.data.r }}
        === db
        {{ end }}
    spec: {c: a}
    environment: {s: 2}
    required: {c: [{metadata: {name: a}, data: {r: 1h}}]}
    story: [+app +db]
  - {environment: {}}
  - {spec: {c: b}, required: {c: [{metadata: {name: b}, data: {r: 1h}}]}}
  - {required: {c: [{metadata: {name: b}}]}}

a connection detail that is added during one outage is kept in the next:
  - steps:
      - |
        === db
        {{ if $env.b }}
        === v
        {{ end }}
    environment: {b: 1}
    secrets: {db: {p: pw}}
    story: [+db +v]
  - {environment: {}}
  - steps:
      - |
        === db
        {{ if $env.b }}
        === v
        {{ end }}
        >>> CompositeConnectionDetails
        data: {p: {{ (getComposedConnectionDetails . "db").p | default "" | quote }} }
    details: {p: pw}
  - {wait: 48h, trouble: {db: bare}, details: {p: pw}}

a connection detail that arrives while another resource is unready is kept:
  - steps:
      - |
        === db
        === rep
        {{ if $db.status.host }}
        === app
        {{ end }}
        >>> CompositeConnectionDetails
        data: {url: {{ printf "pg://%s" ((getComposedResource . "rep" | default dict).status.host | default "pending") | b64enc }} }
    statuses: {db: {host: h}}
    story: [+db +rep, +app]
  - {trouble: {db: unready}, statuses: {db: {host: h}, rep: {host: r}}, details: {url: 'pg://r'}}
  - {trouble: {db: unready, rep: bare}, details: {url: 'pg://r'}}

a thaw that deletes both hosts leaves the connection details as they are:
  - steps:
      - |
        {{ if $env.k }}
        === a
        === b
        {{ end }}
        >>> CompositeConnectionDetails
        data: {s: {{ $env.s | default "x" | b64enc }} }
        === z
    environment: {s: big, k: 1}
    story: [+a +b +z]
  - {environment: {}}
  - {thaw: [a, b], story: [-a -b], details: {s: big}}
  - {wait: 48h, details: {s: big}}

a spec that drops the hosts one by one during an outage leaves the connection details as they are:
  - steps:
      - |
        {{ range $xr.spec.k }}
        === a{{.}}
        {{ end }}
        >>> CompositeConnectionDetails
        data: {s: {{ $env.s | default "x" | b64enc }} }
        === z
    environment: {s: big}
    spec: {k: [1, 2, 3]}
    story: [+a1 +a2 +a3 +z]
  - {environment: {}}
  - {spec: {k: [2, 3]}, story: [-a1], details: {s: big}}
  - {spec: {k: [3]}, story: [-a2], details: {s: big}}
  - {wait: 48h, details: {s: big}}

a spec edit gives an ExternalSecret the default of a key that was never there:
  - steps:
      - |
        === app
        === es external-secrets.io/v1 ExternalSecret
        spec: {r: {{ dig "stores" $xr.spec.team "shared" $env }} }
    environment: {stores: {red: r}}
    spec: {team: red}
    story: [+app +es]
  - {spec: {team: blue}, story: [~es]}

an ExternalSecret follows a lookup that the spec points at an object without an optional key:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: v1, kind: ConfigMap, matchName: {{ $xr.spec.c }}, namespace: a}}
        {{ $c := dict }}{{ range getExtraResources . "c" }}{{ $c = .resource }}{{ end }}
        === app
        === es external-secrets.io/v1 ExternalSecret
        spec: {r: {{ $c.data.r | default "5m" }} }
    spec: {c: a}
    required: {c: [{metadata: {name: a}, data: {r: 1h, x: z}}]}
    story: [+app +es]
  - {spec: {c: b}, required: {c: [{metadata: {name: b}, data: {x: z}}]}, story: [~es]}

a step that prints only connection details doesn't publish a nil over a live one:
  - steps:
      - === db
      - |
        >>> CompositeConnectionDetails
        data: {url: {{ printf "pg://%s:5432" $db.status.host | b64enc }} }
    statuses: {db: {host: h}}
    story: [+db]
  - {trouble: {db: bare}, details: {url: 'pg://h:5432'}}

the spec removes a connection detail during an outage that has nothing to do with it:
  - steps:
      - |
        === db
        {{ if $env.b }}
        === vault
        {{ end }}
        >>> CompositeConnectionDetails
        data:
          user: YQ==
        {{- if $xr.spec.admin }}
          admin: YQ==
        {{- end }}
    environment: {b: true}
    spec: {admin: true}
    story: [+db +vault]
  - {environment: {}}
  - {spec: {admin: false}, details: {admin: ''}}

an outage in one step says nothing of a later step's connection details:
  - steps:
      - |
        === db
        {{ if $env.b }}
        === vault
        {{ end }}
        >>> CompositeConnectionDetails
        data: {user: YQ==}
      - |
        === app
        >>> CompositeConnectionDetails
        data: {x: {{ $xr.spec.x | b64enc }} }
    environment: {b: true}
    spec: {x: one}
    story: [+app +db +vault]
  - {environment: {}, neverSay: [connection details]}
