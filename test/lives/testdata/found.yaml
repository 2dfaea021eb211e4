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
