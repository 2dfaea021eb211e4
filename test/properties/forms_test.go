package properties

// A form is one way to write something that reads a source. In its text, SRC is the
// source, and KEY a name of its own. Every source has these values:
//
//	{id: …, state: available, zones: [a, b], tags: {team: …, tier: …}}
type form struct {
	text   string
	traits trait
}

// A trait is something that the generator or an oracle must know of a form.
type trait uint

const (
	// bare has no guard, so it is only for a value that is sure to come.
	bare trait = 1 << iota
	// strict is bare, and of no use without waves: it fails, or passes <no value> on.
	strict
	// onHealth tests the conditions or the state, which change when an object turns unready.
	onHealth
	// onObject takes the whole object as SRC, in place of its values.
	onObject
	// negative prints more when the value is empty.
	negative
	// mixed makes one value from both the source and the XR's spec.
	mixed
	// fallback is a relay that writes something else in place of a missing value.
	fallback
	// naming is a guard that sets $item, which becomes a part of the resource's name.
	naming
	// settled is an `or` that goes on to the XR's spec if the source's value is lost.
	settled
)

func (f form) is(t trait) bool { return f.traits&t != 0 }

const isReady = `eq (getResourceCondition "Ready" SRC).Status "True"`

// fieldForms are entries of a resource's spec.
var fieldForms = []form{
	{`KEY: {{ SRC.id }}`, bare},
	{`KEY: {{ SRC.id | quote }}`, bare},
	{`KEY: {{ SRC.zones | toJson }}`, bare},
	{`KEY: {{ printf "%s/%s" $xr.spec.size SRC.id }}`, bare | mixed},
	{`KEY: {{ include "upper" SRC }}`, strict},
	{`KEY: {{ index SRC.zones 1 }}`, strict},
	{`KEY: {{ SRC.id | b64enc }}`, strict},

	{`KEY: {{ SRC.id | default "pending" }}`, 0},
	{`KEY: {{ dig "id" "none" (SRC | default dict) | quote }}`, 0},
	{`KEY: {{ dig "tags" "team" "nobody" (SRC | default dict) }}`, 0},
	{`KEY: {{ coalesce $xr.spec.override SRC.id "none" }}`, mixed},
	{`KEY: {{ $xr.spec.size }}-{{ SRC.id | default "none" }}`, mixed},
	{`KEY: {{ if hasKey (SRC | default dict) "id" }}set{{ else }}unset{{ end }}`, 0},
	{`KEY: {{ ternary "none" "some" (empty SRC.zones) }}`, 0},
	{`KEY: {{ len (SRC.zones | default list) }}`, 0},
	{`KEY: {{ list "a" SRC.id | compact | join "-" }}`, 0},
	{`KEY: {{ if ` + isReady + ` }}up{{ else }}down{{ end }}`, onHealth | onObject},
	{"{{- with SRC.id }}\nKEY: {{ . }}\n{{- end }}", 0},
	{"{{- if or SRC.id $xr.spec.size }}\nKEY: {{ $xr.spec.size }}\n{{- end }}", settled},
	{"{{- with or SRC.id \"none\" }}\nKEY: {{ . }}\n{{- end }}", 0},
	{"{{- if not SRC.id }}\nKEY: waiting\n{{- end }}", negative},
	{"{{- if " + isReady + " }}\nKEY: {enabled: true}\n{{- end }}", onHealth | onObject},

	// Loops.
	{`KEY: [{{ range SRC.zones }}{{ . }}, {{ end }}]`, 0},
	{"KEY:\n- first\n{{- range SRC.zones }}\n- {{ . }}\n{{- end }}", 0},
	{"KEY:\n  size: {{ $xr.spec.size }}\n  {{- range $k, $v := SRC.tags }}\n  {{ $k }}: {{ $v }}\n  {{- end }}", 0},
	{"KEY:\n- name: size\n  value: {{ $xr.spec.size }}\n{{- range SRC.zones }}\n- name: zone-{{ . }}\n  value: open\n{{- end }}", 0},
	{"KEY:\n- name: id\n  value: {{ SRC.id | default \"none\" }}\n- name: size\n  value: {{ $xr.spec.size }}", 0},
	{"KEY:\n{{- with SRC.id }}\n- name: id\n  value: {{ . }}\n{{- end }}\n- name: size\n  value: {{ $xr.spec.size }}", 0},

	// Variables and dicts.
	{`KEY: {{ $v := "none" }}{{ if SRC.id }}{{ $v = SRC.id }}{{ end }}{{ $v }}`, 0},
	{`KEY: {{ (merge (dict) (SRC | default dict) (dict "id" "none")).id }}`, 0},
	{`KEY: {{ (mergeOverwrite (dict "id" "none") (SRC | default dict)).id }}`, 0},
	{`KEY: {{ (merge (deepCopy (SRC | default dict)) (dict "id" "none" "tags" (dict "team" "nobody"))).tags.team }}`, 0},
	{"KEY:\n  {{- range $k, $v := mergeOverwrite (dict \"owner\" \"us\") (SRC.tags | default dict) }}\n  {{ $k }}: {{ $v }}\n  {{- end }}", 0},
	{`KEY: {{ $d := dict "n" 0 }}{{ range SRC.zones }}{{ $_ := set $d . true }}{{ end }}{{ keys $d | sortAlpha | join "-" }}`, 0},
	{`KEY: {{ dict "size" $xr.spec.size "id" (SRC.id | default "none") | toJson }}`, 0},
	{`KEY: {{- merge (dict "size" $xr.spec.size) (SRC.tags | default dict) | toYaml | nindent 4 }}`, 0},
	{`KEY: {{ $d := dict "size" $xr.spec.size }}{{ with SRC.id }}{{ $_ := set $d "id" . }}{{ end }}{{ toYaml $d | nindent 4 }}`, 0},
	{`KEY: {{ SRC.tags | default dict | toJson }}`, 0},

	// Helpers.
	{`KEY: {{ (include "yaml" SRC | fromYaml).id | default "none" }}`, 0},
	{`KEY: {{ (include "json" SRC | fromJson).id | default "none" }}`, 0},
	{`KEY: {{- include "labels" (dict "size" $xr.spec.size "from" SRC) | nindent 4 }}`, 0},
	{`KEY: {{ tpl "{{ .from.id | default \"none\" }}" (dict "from" (SRC | default dict)) }}`, 0},
}

// helpers are the named templates that forms call.
var helpers = map[string]string{
	"upper":  `{{ .id | upper }}`,
	"yaml":   "\nreplicas: 1\n{{- with .id }}\nid: {{ . }}\n{{- end }}\n",
	"json":   `{{ dict "id" .id | toJson }}`,
	"labels": "size: {{ .size }}\n{{- with (.from | default dict).id }}\nid: {{ . }}\n{{- end }}",
}

// guardForms stand around a document, DOC. STAND-IN is another, which is printed in its place.
var guardForms = []form{
	{"{{- if SRC.id }}\nDOC\n{{- end }}", 0},
	{"{{- with SRC.id }}\nDOC\n{{- end }}", 0},
	{"{{- if and SRC.id SRC.zones }}\nDOC\n{{- end }}", 0},
	{"{{- if ne (dig \"id\" \"\" (SRC | default dict)) \"\" }}\nDOC\n{{- end }}", 0},
	{"{{- if SRC.id }}\nDOC\n{{- else }}\nSTAND-IN\n{{- end }}", 0},
	{"{{- if not SRC.id }}\nDOC\n{{- end }}", negative},
	{"{{- $s := dict }}{{ with SRC.id }}{{ $_ := set $s \"on\" true }}{{ end }}{{ if $s.on }}\nDOC\n{{- end }}", 0},
	{"{{- if (include \"json\" SRC | fromJson).id }}\nDOC\n{{- end }}", 0},
	{"{{- range list 1 }}{{ if not SRC.id }}{{ continue }}{{ end }}\nDOC\n{{- end }}", 0},
	{"{{- if or SRC.id $xr.spec.size }}\nDOC\n{{- end }}", settled},

	{"{{- if eq (SRC.state | default \"\") \"available\" }}\nDOC\n{{- end }}", onHealth},
	{"{{- if " + isReady + " }}\nDOC\n{{- end }}", onHealth | onObject},
	{
		"{{- $up := false }}{{ range SRC.status.conditions }}{{ if and (eq .type \"Ready\") (eq .status \"True\") }}{{ $up = true }}{{ end }}{{ end }}\n" +
			"{{- if $up }}\nDOC\n{{- end }}",
		onHealth | onObject,
	},

	{"{{- range $item := SRC.zones }}\nDOC\n{{- end }}", naming},
	{"{{- range $item, $_ := SRC.tags }}\nDOC\n{{- end }}", naming},
	{"{{- $item := SRC.id | default \"pending\" }}\nDOC", naming},
}

// specGuardForms read only the XR's spec.
var specGuardForms = []form{
	{"{{- if $xr.spec.extras }}\nDOC\n{{- end }}", 0},
	{"{{- if not $xr.spec.extras }}\nDOC\n{{- end }}", 0},
	{"{{- range $item := $xr.spec.users }}\nDOC\n{{- end }}", naming},
}

// relayForms pass a source's values on, in the XR's status or the context.
var relayForms = []form{
	{"KEY:\n  id: {{ SRC.id }}\n  state: {{ SRC.state }}\n  zones: {{ SRC.zones | toJson }}\n  tags: {{ SRC.tags | default dict | toJson }}", strict},
	{
		"KEY:\n  id: {{ SRC.id | default \"\" | quote }}\n  state: {{ SRC.state | default \"unknown\" }}\n" +
			"  zones: {{ SRC.zones | default list | toJson }}\n  tags: {{ SRC.tags | default dict | toJson }}",
		fallback,
	},
	{"{{- with SRC.id }}\nKEY:\n  id: {{ . }}\n  state: {{ SRC.state }}\n  zones: {{ SRC.zones | toJson }}\n{{- end }}", 0},
	{`KEY: {{ pick (SRC | default dict) "id" "state" "zones" "tags" | toJson }}`, 0},
}
