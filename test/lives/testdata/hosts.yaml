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

an edit of another resource during an outage forgets no value that the outage hides:
  - steps:
      - |
        === other
        spec: {v: {{ $xr.spec.v }} }
        === app
        spec:
          size: {{ if $env.custom }}{{ $env.size | default "small" }}{{ else }}{{ $env.standard }}{{ end }}
    spec: {v: 1}
    environment: {custom: true, size: xl, standard: m}
    story: [+app +other]
  - {environment: {standard: m}}
  - {spec: {v: 2}, story: [~other]}
  - {environment: {custom: true, standard: m}}

an edit during an outage forgets no value of the connection details that the outage hides:
  - steps:
      - |
        === db
        === other
        spec: {v: {{ $xr.spec.v }} }
        >>> CompositeConnectionDetails
        data: {h: {{ if $env.private }}{{ $db.status.host | default "none" | b64enc }}{{ else }}{{ $db.status.public | default "none" | b64enc }}{{ end }} }
    spec: {v: 1}
    environment: {private: true}
    statuses: {db: {public: p, host: h}}
    story: [+db +other]
  - {environment: {}}
  - {spec: {v: 2}, story: [~other]}
  - {environment: {private: true}, statuses: {db: {public: p}}, trouble: {db: unready}, details: {h: h}}

a resource that is written during an outage forgets no value that the outage hides:
  - steps:
      - |
        === db
        === app
        spec:
          v: {{ $xr.spec.v }}
          {{- if $db.status.endpoint }}
          size: {{ $env.size | default "small" }}
          {{- end }}
    spec: {v: 1}
    environment: {size: xl}
    statuses: {db: {endpoint: h}}
    story: [+app +db, ~app]
  - {trouble: {db: bare}}
  - {trouble: {db: bare}, spec: {v: 2}, story: [~app]}
  - {trouble: {db: bare}, environment: {}}
  - {}

an ExternalSecret keeps a lost key though its hosts learned while it was unprinted:
  - steps:
      - |
        === db
        === app
        {{ if $xr.spec.x }}
        === x
        {{ end }}
        {{ if $env.es }}
        === es external-secrets.io/v1 ExternalSecret
        spec: {o: {{ toJson $db.status.out }} }
        {{ end }}
    spec: {x: true}
    environment: {es: true}
    statuses: {db: {out: {a: 1, b: 2}}}
    story: [+app +db +es +x, ~es]
  - {environment: {}}
  - {spec: {}, story: [-x]}
  - {environment: {es: true}, trouble: {db: unready}, statuses: {db: {out: {a: 1}}}}

an outage that reaches a default on a healthy resource writes no memo:
  - steps:
      - |
        === db
        === app
        spec:
          id: {{ $db.status.id }}
          host: {{ $env.host | default $db.status.host | default "none" }}
    environment: {host: xl}
    statuses: {db: {id: d, host: h}}
    story: [+app +db, ~app]
  - {environment: {}, unwritten: true}

an outage that reaches a default in the connection details writes no host:
  - steps:
      - |
        === db
        === z
        >>> CompositeConnectionDetails
        data:
          port: {{ $db.status.port | toString | b64enc }}
          host: {{ $env.host | default $db.status.host | default "none" | b64enc }}
    environment: {host: e}
    statuses: {db: {port: d, host: h}}
    story: [+db +z]
  - {environment: {}, unwritten: true}

the spec drops an ExternalSecret after a test on a healthy resource has changed:
  - steps:
      - |
        === db
        === app
        {{ if and (or (eq $db.status.tier "gold") $xr.spec.force) $xr.spec.es }}
        === es external-secrets.io/v1 ExternalSecret
        spec: {s: {{ $db.status.tier }} }
        {{ end }}
    spec: {es: true, force: true}
    statuses: {db: {tier: silver}}
    story: [+app +db +es, ~es]
  - {statuses: {db: {tier: gold}}, story: [~es]}
  - {spec: {es: false}, story: [-es]}

the spec changes an ExternalSecret whose test has not flipped since it was written:
  - steps:
      - |
        === db
        === app
        === es external-secrets.io/v1 ExternalSecret
        spec: {s: {{ if eq $db.status.mode "a" }}x{{ else }}y{{ end }}-{{ $xr.spec.v }} }
    spec: {v: 1}
    statuses: {db: {mode: a}}
    story: [+app +db +es, ~es]
  - {statuses: {db: {mode: b}}, story: [~es]}
  - {spec: {v: 2}, trouble: {db: unready}, story: [~es]}

the spec drops the ExternalSecret of one zone while another zone is out:
  - steps:
      - |
        === db
        === app
        {{ range $xr.spec.l }}{{ if (getComposedResource $ (printf "db-%s" .) | default dict).status.id }}
        === es-{{.}} external-secrets.io/v1 ExternalSecret
        {{ end }}
        === db-{{.}}
        {{ end }}
    spec: {l: [a, b]}
    statuses: {db-a: {id: 1}, db-b: {id: 1}}
    story: [+app +db +db-a +db-b, +es-a +es-b]
  - {trouble: {db-a: bare}}
  - {trouble: {db-a: bare}, spec: {l: [a]}, story: [-db-b -es-b]}

the spec drops an ExternalSecret after an object without the value has joined its lookup:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        === app
        {{ range getExtraResources . "c" }}{{ if and .resource.status.id $xr.spec.es }}
        === es-{{.resource.metadata.name}} external-secrets.io/v1 ExternalSecret
        {{ end }}{{ end }}
    spec: {es: true}
    required: {c: [{metadata: {name: a}, status: {id: a}}]}
    story: [+app +es-a]
  - {required: {c: [{metadata: {name: a}, status: {id: a}}, {metadata: {name: b}}]}}
  - {spec: {es: false}, story: [-es-a]}

an empty string removes an ExternalSecret after an object without the value has joined its lookup:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        === app
        {{ range getExtraResources . "c" }}{{ if .resource.data.peer }}
        === p-{{.resource.metadata.name}} external-secrets.io/v1 ExternalSecret
        {{ end }}{{ end }}
    required: {c: [{metadata: {name: a}, data: {peer: 'yes'}}]}
    story: [+app +p-a]
  - {required: {c: [{metadata: {name: a}, data: {peer: 'yes'}}, {metadata: {name: b}, data: {x: q}}]}}
  - {required: {c: [{metadata: {name: a}, data: {peer: ''}}, {metadata: {name: b}, data: {x: q}}]}, story: [-p-a]}

the hosts learn that a list has grown though a test has flipped:
  - steps:
      - |
        === db
        === app
        >>> CompositeConnectionDetails
        data:
          s: {{ if eq ($db.status.mode | default "") "tls" }}{{ "tls" | b64enc }}{{ else }}{{ "plain" | b64enc }}{{ end }}
          ips: {{ join "," $db.status.ips | b64enc }}
    statuses: {db: {mode: plain, ips: [a]}}
    story: [+app +db]
  - {statuses: {db: {mode: tls, ips: [a]}}}
  - {statuses: {db: {mode: tls, ips: [a, b]}}, details: {ips: 'a,b'}}
  - {statuses: {db: {mode: tls, ips: [a]}}, trouble: {db: unready}, details: {ips: 'a,b'}}

a connection detail that followed a flip is kept when an outage flips it back:
  - steps:
      - |
        === db
        === app
        >>> CompositeConnectionDetails
        data: {s: {{ if eq ($db.status.mode | default "") "tls" }}{{ "tls" | b64enc }}{{ else }}{{ "plain" | b64enc }}{{ end }} }
    statuses: {db: {mode: plain}}
    story: [+app +db]
  - {statuses: {db: {mode: tls}}, details: {s: tls}}
  - {statuses: {db: {mode: unknown}}, trouble: {db: unready}, details: {s: tls}}

the hosts learn that a list has grown during another outage:
  - steps:
      - |
        === db
        === app
        spec: {s: {{ $env.s | default 1 }} }
        >>> CompositeConnectionDetails
        data:
          ips: {{ join "," $db.status.ips | b64enc }}
    environment: {s: 2}
    statuses: {db: {ips: [a]}}
    story: [+app +db]
  - {environment: {}}
  - {statuses: {db: {ips: [a, b]}}, details: {ips: 'a,b'}}
  - {statuses: {db: {ips: [a]}}, trouble: {db: unready}, details: {ips: 'a,b'}}

hosts that are dropped hand over to a resource that is kept:
  - steps:
      - |
        {{ range $xr.spec.k }}
        === a{{.}}
        {{ end }}
        {{ if $env.z }}
        === z
        {{ end }}
        >>> CompositeConnectionDetails
        data: {s: {{ $env.s | default "x" | b64enc }} }
    environment: {s: big, z: 1, q: 1}
    spec: {k: [1, 2]}
    story: [+a1 +a2 +z]
  - {environment: {q: 1}}
  - {spec: {k: []}, details: {s: big}, story: [-a1 -a2]}

an edit during an outage writes no memo to the hosts:
  - steps:
      - |
        {{- $r := $env.region | default "pending" }}
        === db
        spec: {size: {{ $env.size | default "small" }} }
        {{- if $env.backups }}
        === vault
        {{- end }}
        === cache-{{$r}}
        === web
        spec: {image: {{ $xr.spec.image }}, region: {{ $env.region | default "pending" }} }
    environment: &whole {size: large, backups: daily, region: north}
    spec: {image: a}
    story: [+cache-north +db +vault +web]
  - {environment: {}, unwritten: true}
  - {spec: {image: b}, story: [~web], writes: {web: 1}}
  - {environment: *whole, unwritten: true}
