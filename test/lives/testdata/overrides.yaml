# A default that a block writes over must not come back in an outage.

a default in a dict that goes into the status:
  - steps:
      - |
        === db
        {{- $s := dict "host" "unknown" }}
        {{- if $db.status.host }}{{ $_ := set $s "host" $db.status.host }}{{ end }}
        === web
        spec: {host: {{ $xr.status.net.host | default "none" }} }
        >>> XApp
        status: {net: {{ toJson $s }} }
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {trouble: {db: bare}, unwritten: true}
  - {wait: 48h, trouble: {db: bare}, unwritten: true}
  - {unwritten: true}

a default document that is printed over for a status:
  - steps:
      - |
        === db
        === web
        spec: {host: unknown}
        {{- if $db.status.host }}
        === web
        spec: {host: {{ $db.status.host }} }
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {trouble: {db: bare}, unwritten: true}
  - {wait: 48h, trouble: {db: bare}, unwritten: true}
  - {unwritten: true}

a default document that a later step prints over:
  - steps:
      - |
        === db
        === web
        spec: {host: unknown}
      - |
        {{- if $db.status.host }}
        === web
        spec: {host: {{ $db.status.host }} }
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {trouble: {db: bare}, unwritten: true}
  - {wait: 48h, trouble: {db: bare}, unwritten: true}
  - {unwritten: true}

a default document that is printed over for the environment:
  - steps:
      - |
        === web
        spec: {size: small}
        {{- if $env.size }}
        === web
        spec: {size: {{ $env.size }} }
        {{- end }}
    environment: {size: large}
    story: [+web]
  - {environment: {}, unwritten: true}
  - {wait: 48h, unwritten: true}

a default connection detail that is printed over:
  - steps:
      - |
        === db
        >>> CompositeConnectionDetails
        data: {host: {{ b64enc "unknown" }} }
        {{- if $db.status.host }}
        >>> CompositeConnectionDetails
        data: {host: {{ b64enc $db.status.host }} }
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db]
    details: {host: h1}
  - {trouble: {db: bare}, unwritten: true, details: {host: h1}}

a default field whose key is printed again:
  - steps:
      - |
        === db
        === web
        spec:
          host: unknown
          {{- if $db.status.host }}
          host: {{ $db.status.host }}
          {{- end }}
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {trouble: {db: bare}, unwritten: true}

a default in the status whose key is printed again:
  - steps:
      - |
        === db
        >>> XApp
        status:
          host: unknown
          {{- if $db.status.host }}
          host: {{ $db.status.host }}
          {{- end }}
        === web
        spec: {host: {{ $xr.status.host | default "unknown" }} }
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {trouble: {db: bare}, unwritten: true}
  - {unwritten: true}

a field of the status that only an outage writes isn't missed when it goes:
  - steps:
      - |
        === db
        >>> XApp
        status:
          seen: true
          {{- if not $env.host }}
          degraded: true
          {{- end }}
        {{- if and (not $xr.status.degraded) $xr.spec.web }}
        === web
        {{- end }}
    environment: {host: h1}
    story: [+db]
  - {environment: {}, unwritten: true}
  - {environment: {host: h1}}
  - {spec: {web: true}, story: [+web]}

a field of the status that a later step writes in its place isn't waited for:
  - steps:
      - |
        === db
        === web
        spec: {host: {{ $xr.status.host | default "none" }}, size: {{ $env.size }} }
        {{- if $db.status.private }}
        >>> XApp
        status: {host: private}
        {{- end }}
      - |
        >>> XApp
        status: {host: {{ $xr.spec.host }} }
    spec: {host: a}
    environment: {size: large}
    story: [+db +web, ~web]
  - {spec: {host: b}, story: [~web], specs: {web: {host: b, size: large}}}
  - {environment: {}, spec: {host: c}, story: [~web], specs: {web: {host: c, size: large}}}
  - {environment: {size: large}, conditions: {ChangesApplied: Complete}}

a document isn't printed over because a resource is unready:
  - steps:
      - |
        === db
        === web
        spec: {size: large}
        {{- if not $db.status.host }}
        === web
        spec: {size: small}
        {{- end }}
    statuses: {db: {host: h1}}
    story: [+db +web, ~web]
  - {statuses: {db: {host: ""}}, trouble: {db: unready}, says: [db isn't done], unwritten: true}

a default that comes back after a grace still keeps the field of another lost value:
  - steps:
      - |
        === db
        === web
        spec: {host: none, size: {{ $env.size | default "small" }} }
        {{- if $db.status.host }}
        === web
        spec: {host: x, size: {{ $env.size | default "small" }} }
        {{- end }}
    environment: {size: large}
    statuses: {db: {host: h1, other: a}}
    story: [+db +web, ~web]
  - {environment: {}, statuses: {db: {other: a}}}
  - {wait: 20m, story: [~web], specs: {web: {host: none, size: large}}}
