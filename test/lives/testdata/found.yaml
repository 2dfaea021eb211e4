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
