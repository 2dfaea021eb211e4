# A lookup's objects come, go and turn unready one by one.

a looked-up object that is made again under another name deletes nothing while it is unready:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        {{ $c := dict }}{{ range getExtraResources . "c" }}{{ $c = .resource }}{{ end }}
        === app
        {{ if $c.status.id }}
        === db
        {{ end }}
    required: {c: [{metadata: {name: net-x1}, status: {id: a, conditions: [{type: Ready, status: 'True'}]}}]}
    story: [+app +db]
  - {required: {}}
  - {required: {c: [{metadata: {name: net-y2}, status: {conditions: [{type: Ready, status: 'False'}]}}]}}

a lookup that the spec points at an unready object deletes nothing until that is ready:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchName: {{ $xr.spec.c }} }}
        {{ $c := dict }}{{ range getExtraResources . "c" }}{{ $c = .resource }}{{ end }}
        === app
        {{ if $c.status.id }}
        === db
        {{ end }}
    spec: {c: a}
    required: {c: [{metadata: {name: a}, status: {id: a}}]}
    story: [+app +db]
  - {spec: {c: b}, required: {c: [{metadata: {name: b}, status: {conditions: [{type: Ready, status: 'False'}]}}]}}

a looked-up object that is still unready keeps its resource when another one heals:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        === z
        {{ range getExtraResources . "c" }}{{ if eq (getResourceCondition "Ready" .resource).Status "True" }}
        === p-{{.resource.metadata.name}}
        {{ end }}{{ end }}
    required: {c: [{metadata: {name: a}, status: {conditions: [{type: Ready, status: 'True'}]}}, {metadata: {name: b}, status: {conditions: [{type: Ready, status: 'False'}]}}]}
    story: [+p-a +z]
  - required: {c: [{metadata: {name: a}, status: {conditions: [{type: Ready, status: 'False'}]}}, {metadata: {name: b}, status: {conditions: [{type: Ready, status: 'False'}]}}]}
  - required: {c: [{metadata: {name: a}, status: {conditions: [{type: Ready, status: 'False'}]}}, {metadata: {name: b}, status: {conditions: [{type: Ready, status: 'True'}]}}]}
    story: [+p-b]

a looked-up object that is still unready keeps its resource when another unready one is removed:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        === z
        {{ range getExtraResources . "c" }}{{ if eq (getResourceCondition "Ready" .resource).Status "True" }}
        === p-{{.resource.metadata.name}}
        {{ end }}{{ end }}
    required: {c: [{metadata: {name: a}, status: {conditions: [{type: Ready, status: 'True'}]}}, {metadata: {name: b}, status: {conditions: [{type: Ready, status: 'False'}]}}]}
    story: [+p-a +z]
  - required: {c: [{metadata: {name: a}, status: {conditions: [{type: Ready, status: 'False'}]}}, {metadata: {name: b}, status: {conditions: [{type: Ready, status: 'False'}]}}]}
  - {required: {c: [{metadata: {name: a}, status: {conditions: [{type: Ready, status: 'False'}]}}]}}

a looked-up object that has lost a value keeps its resource when another object joins:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        === z
        {{ range getExtraResources . "c" }}{{ if .resource.status.id }}
        === p-{{.resource.metadata.name}}
        {{ end }}{{ end }}
    required: {c: [{metadata: {name: a}, status: {id: a}}, {metadata: {name: b}, status: {id: b}}]}
    story: [+p-a +p-b +z]
  - {required: {c: [{metadata: {name: a}}, {metadata: {name: b}, status: {id: b}}]}}
  - {required: {c: [{metadata: {name: a}}, {metadata: {name: b}, status: {id: b}}, {metadata: {name: c}, status: {id: c}}]}, says: [p-a would be deleted]}

a ready object that joins a lookup gets its resource while another is unready:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        === z
        {{ range getExtraResources . "c" }}{{ if eq (getResourceCondition "Ready" .resource).Status "True" }}
        === p-{{.resource.metadata.name}}
        {{ end }}{{ end }}
    required: {c: [{metadata: {name: a}, status: {conditions: [{type: Ready, status: 'True'}]}}, {metadata: {name: b}, status: {conditions: [{type: Ready, status: 'True'}]}}]}
    story: [+p-a +p-b +z]
  - required: {c: [{metadata: {name: a}, status: {conditions: [{type: Ready, status: 'False'}]}}, {metadata: {name: b}, status: {conditions: [{type: Ready, status: 'True'}]}}]}
  - required: {c: [{metadata: {name: a}, status: {conditions: [{type: Ready, status: 'False'}]}}, {metadata: {name: b}, status: {conditions: [{type: Ready, status: 'True'}]}}, {metadata: {name: c}, status: {conditions: [{type: Ready, status: 'True'}]}}]}
    story: [+p-c]

a looked-up object that is made again under another name deletes nothing while it has no status:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        {{ $c := dict }}{{ range getExtraResources . "c" }}{{ $c = .resource }}{{ end }}
        === z
        {{ if $c.status.atProvider.id }}
        === db
        {{ end }}
    required: {c: [{apiVersion: ec2.aws.upbound.io/v1beta1, kind: VPC, metadata: {name: a}, spec: {forProvider: {region: x}}, status: {atProvider: {id: a}, conditions: [{type: Ready, status: 'True'}]}}]}
    story: [+db +z]
  - {required: {}}
  - {required: {c: [{apiVersion: ec2.aws.upbound.io/v1beta1, kind: VPC, metadata: {name: c}, spec: {forProvider: {region: x}}}]}}

a field keeps the item of an object that has lost its value when another object joins:
  - steps:
      - |
        >>> ExtraResources
        requirements: {c: {apiVersion: a/v1, kind: Net, matchLabels: {a: b} }}
        === fw
        spec:
          l:
          {{- range getExtraResources . "c" }}{{ with .resource.status.id }}
          - {{ . }}
          {{- end }}{{ end }}
    required: {c: [{metadata: {name: a}, status: {id: a}}, {metadata: {name: b}, status: {id: b}}]}
    story: [+fw]
  - {required: {c: [{metadata: {name: a}}, {metadata: {name: b}, status: {id: b}}]}}
  - {required: {c: [{metadata: {name: a}}, {metadata: {name: b}, status: {id: b}}, {metadata: {name: c}, status: {id: c}}]}}
