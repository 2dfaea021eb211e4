package template

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

func sourceName(s *value.Source) string {
	switch {
	case s == nil:
		return "<no value>"
	case s.Kind == request.Composed:
		return s.Name
	}
	return map[value.SourceKind]string{request.AnyComposed: "*", request.XRStatus: "status", request.Context: "context", request.Required: "required"}[s.Kind] + s.Name
}

// summary gives a piece's first word and its provenance, such as "b reads=db needs=db".
func summary(p *stream.Piece) string {
	words := strings.Fields(p.Text)[:1]
	if p.Skipped {
		words = []string{"skipped"}
	}
	add := func(label string, sources []*value.Source) {
		var names []string
		for _, s := range sources {
			names = append(names, sourceName(s))
		}
		if slices.Sort(names); len(names) > 0 {
			words = append(words, label+"="+strings.Join(names, ","))
		}
	}
	var absent []*value.Source
	for _, l := range p.Provenance.Absent() {
		absent = append(absent, l.Source)
	}
	if p.Provenance.Unknown() {
		return words[0] + " unknown"
	}
	add("reads", p.Provenance.Reads())
	add("needs", p.Provenance.Needs())
	add("absent", absent)
	if p.Provenance.Secret() {
		words = append(words, "secret")
	}
	return strings.Join(words, " ")
}

func TestMarks(t *testing.T) {
	// A | stands for a separator. db, cache and vault are observed, and gone is not.
	const preamble = `{{ $db := getComposedResource . "db" }}{{ $gone := getComposedResource . "gone" }}`
	cases := map[string]struct{ template, want string }{
		"Unguarded":           {`a {{ $db.status.id }}|b`, "a reads=db needs=db|b"},
		"Missing":             {`a {{ quote $db.status.host }}`, "a reads=db needs=db absent=db"},
		"Null":                {`a {{ toJson $db.status.nothing }}`, "a reads=db needs=db absent=db"},
		"NoValue":             {`a {{ $gone.status.id }}|b {{ .observed.composite.resource.spec.x }}`, "a reads=gone needs=gone absent=<no value>,gone|b absent=<no value>"},
		"WholeMapWithNull":    {`a {{ toJson $db.status }}`, "a reads=db needs=db"},
		"Guards":              {`a {{ default 1 $db.status.x }}{{ coalesce $db.x 1 }}{{ or $db.x 1 }}{{ not $db.x }}{{ eq $db.x 1 }}{{ dig "x" 1 $db }}`, "a reads=db"},
		"FallbackIsUnguarded": {`a {{ default $db.status.x "" }}`, "a reads=db needs=db absent=<no value>,db"},
		"CheckedThenUsed":     {`a {{ if $db.status.id }}{{ $db.status.id }}{{ end }}`, "a reads=db"},
		"DefaultDict":         {`{{ $d := default dict $gone }}a {{ quote $d.id }}`, "a reads=gone needs=gone absent=gone"},
		"KeyOfALoopsElement":  {`a {{ range $db.status.nodes }}{{ quote .x }}{{ end }}`, "a reads=db absent=db"},
		"MissingAfterMerge":   {`{{ $d := merge (dict "k" 1) $db.status }}a {{ $d.k }}|b {{ quote $d.x }}`, "a|b reads=db needs=db absent=db"},
		"MissingKeyAsKey":     {`a {{ toJson (dict (get $db "x") 1) }}`, "a reads=db needs=db absent=db"},
		"AbsentThroughMerge":  {`{{ $d := merge dict (dict "k" $db.x "j" $db.x) (dict "j" 1) }}a {{ quote $d.k }}|b {{ $d.j }}`, "a reads=db needs=db absent=db|b reads=db"},
		"GarbageIsNoValue":    {`a {{ default 1 (printf "%s/x" $db.x) }}|b {{ with print $db.x }}{{ . }}{{ end }}`, "a reads=db needs=db absent=db|b reads=db absent=db"},
		"GarbageInALoop":      {`a {{ range splitList "," (print $db.x) }}{{ . }}{{ end }}|b {{ range compact (list $db.x 1) }}{{ . }}{{ end }}`, "a reads=db absent=db|b reads=db"},
		"AbsentThroughDig":    {`a {{ quote (dig "k" 1 (dict "k" $db.x)) }}|b {{ quote (dig "status" "nothing" 1 $db) }}`, "a reads=db needs=db absent=db|b reads=db"},
		"Recoded":             {`a {{ quote (fromJson (toJson $db)).status.x }}`, "a reads=db needs=db absent=db"},
		"PluckedFromOne":      {`a {{ first (pluck "x" $db (dict "x" 1)) }}`, "a reads=db"},
		"UnusedFallback":      {`a {{ default $db.status.id "mine" }}`, "a"},
		"CommentBetween":      {"a{{ if $gone }}\n# note\n{{ end }}|b", "a|b"},
		"HelperThenParsed":    {`{{ define "h" }}id: {{ .status.id }}{{ end }}{{ $h := fromYaml (include "h" $db) }}a {{ quote $h.id }}|b {{ quote $h.x }}`, "a reads=db needs=db|b"},

		"OneOfAll":       {`{{ $all := default dict .observed.resources }}a {{ $all.db.resource.kind }}|b {{ hasKey $all "gone" }}`, "a reads=db needs=db|b reads=gone"},
		"All":            {`a {{ len .observed.resources }}|b {{ if .observed.resources }}x{{ end }}`, "a reads=*|b"},
		"OtherSources":   {`{{ $xr := getCompositeResource . }}a {{ $xr.spec.size }}{{ if $xr }}x{{ end }}|b {{ quote $xr.status.x }}|c {{ quote .context.x }}`, "a|b reads=status needs=status absent=status|c reads=context needs=context absent=context"},
		"Requirement":    {`a {{ toJson (getExtraResources . "X") }}`, "a reads=requiredX needs=requiredX absent=requiredX"},
		"SecretData":     {`{{ $v := getComposedResource . "vault" }}a {{ b64dec $v.data.key }}|b {{ $v.kind }}|c {{ toJson $v }}`, "a reads=vault needs=vault secret|b reads=vault needs=vault|c reads=vault needs=vault secret"},
		"WholeDocuments": {`a{{ if $gone }}|b{{ end }}{{ if $db }}|c{{ end }}|d`, "a|c reads=db|d"},

		"AssignedInABranchNotTaken": {`{{ $x := 1 }}{{ $y := 1 }}{{ if $gone }}{{ $x = 2 }}{{ end }}a {{ $x }}|b {{ $y }}`, "a reads=gone|b"},
		"SetInABranchNotTaken":      {`{{ $s := dict "k" 1 }}{{ if $gone }}{{ $s = set $s "id" 2 }}{{ end }}a {{ $s.k }}|b {{ quote $s.id }}`, "a|b reads=gone"},
		"MergedInABranchNotTaken":   {`{{ $s := dict "k" 1 }}{{ if $gone }}{{ $_ := mergeOverwrite $s (dict "id" 2) }}{{ end }}a {{ $s.k }}|b {{ quote $s.id }}`, "a|b reads=gone"},
		"MergedFromAVariable":       {`{{ $s := dict "k" 1 }}{{ if $gone }}{{ $o := dict "id" 2 }}{{ $_ := mergeOverwrite $s $o }}{{ end }}a {{ $s.k }}|b {{ quote $s.id }}`, "a|b reads=gone"},
		"MergedIntoANewDictOfValues": {
			`{{ $s := dict "m" (dict) }}{{ $own := dict }}{{ range $gone }}{{ $_ := merge (dict "m" $own) $s }}{{ end }}a {{ quote $s.m.x }}|b {{ quote $own.x }}`,
			"a|b reads=gone",
		},
		"MergedUnderAVariablesKey": {
			`{{ $s := dict "j" (dict "x" 1) "k" (dict "x" 1) }}{{ $key := "k" }}{{ if $gone }}{{ $_ := mergeOverwrite $s (dict $key (dict "x" 2)) }}{{ end }}` +
				`a {{ $s.j.x }}|b {{ $s.k.x }}`,
			"a|b reads=gone",
		},
		"SetByComputedText":  {`{{ $s := dict }}{{ $t := "{{ set . \"id\" 1 }}" }}{{ if $gone }}{{ $_ := tpl $t $s }}{{ end }}a {{ quote $s.id }}`, "a reads=gone"},
		"SetByPiecedText":    {`{{ $s := dict }}{{ if $gone }}{{ $_ := tpl (print "{{ set . " "1 1 }}") $s }}{{ end }}a {{ quote $s.id }}`, "a reads=gone"},
		"SetByTextInAHelper": {`{{ define "h" }}{{ tpl "{{ set . \"id\" 1 }}" . }}{{ end }}{{ $s := dict }}{{ if $gone }}{{ $_ := include "h" $s }}{{ end }}a {{ quote $s.id }}`, "a reads=gone"},
		"SetByAHelperInText": {`{{ define "h" }}{{ set . "id" 1 }}{{ end }}{{ $s := dict }}{{ if $gone }}{{ $_ := tpl "{{ include \"h\" . }}" $s }}{{ end }}a {{ quote $s.id }}`, "a reads=gone"},
		"TextSetsAnotherKey": {`{{ $s := dict }}{{ $t := "{{ set . \"x\" 1 }}" }}{{ if $gone }}{{ $_ := tpl $t $s }}{{ end }}a {{ quote $s.id }}`, "a"},
		"TextSetsItsOwnDict": {`{{ $s := dict }}{{ if $gone }}{{ $_ := tpl "{{ set (dict) \"id\" .settings }}" $s }}{{ end }}a {{ quote $s.id }}`, "a"},
		"MergedIntoANewDict": {`{{ $s := dict "id" (dict) }}{{ range $gone }}{{ $_ := merge (dict "a" 1) $s (dict "id" "x") }}{{ end }}a {{ quote $s.id.x }}`, "a"},
		"SetByATplNotRun":    {`{{ $s := dict }}{{ if $gone }}{{ $_ := tpl "{{ set . 1 1 }}" $s }}{{ end }}a {{ quote $s.id }}`, "a reads=gone"},
		"SetByAHelperNotRun": {
			`{{ define "h" }}{{ $_ := set .state "id" 1 }}{{ end }}{{ $s := dict "k" 1 }}{{ if $gone }}{{ $_ := include "h" (dict "state" $s) }}{{ end }}a {{ $s.k }}|b {{ quote $s.id }}`,
			"a|b reads=gone",
		},
		"SetUnderALoopsKey": {
			`{{ $s := dict }}{{ range $n := list "db" "gone" }}{{ if getComposedResource $ $n }}{{ $_ := set $s $n 1 }}{{ end }}{{ end }}a {{ $s.db }}|b {{ quote $s.gone }}`,
			"a reads=db|b reads=gone",
		},
		"IndexOfAll": {
			`{{ $s := dict }}{{ range $n, $r := .observed.resources }}{{ $s = merge $s (dict $n $r.resource) }}{{ end }}a {{ $s.db.kind }}|b {{ quote $s.gone }}|c {{ len $s }}`,
			"a reads=db needs=db|b reads=gone needs=gone absent=gone|c reads=*,cache,db,vault",
		},
		"ContinueSparesLaterTurns": {`{{ range list "db" "cache" }}{{ if not (getComposedResource $ .) }}{{ continue }}{{ end }}|{{ . }}{{ end }}`, "db reads=db|cache reads=cache"},

		"UnknownKey":        {`{{ $s := dict "k" 1 "id" (index $gone.status "id") }}a {{ $s.k }}|b {{ $s.id }}|c {{ toJson $s }}`, "a|b unknown|c unknown"},
		"UnknownElement":    {`{{ $l := append (list 1) (div 1 0) }}a {{ first $l }}|b {{ last $l }}`, "a|b unknown"},
		"FailedMerge":       {`{{ $s := dict "k" 1 }}{{ $_ := merge $s (index $gone.status "m") }}a {{ $s.k }}|b {{ quote $s.id }}`, "a|b unknown"},
		"SkippedAssignment": {`{{ $x := 1 }}a {{ if index $gone.status "x" }}{{ $x = 2 }}{{ end }}|b {{ $x }}`, "a|b unknown"},
		"SkippedDocuments":  {`a{{ range index $gone.status "x" }}|b{{ end }}|c`, "a|skipped unknown|c"},
		"SkippedFields":     {`a{{ if index $gone.status "x" }} b{{ end }}|c`, "a unknown|c"},
		"SkippedRestOfLoop": {`{{ range until 1 }}|a{{ if index $gone.status "x" }}{{ continue }}{{ end }}|b{{ end }}|c`, "a|skipped unknown|c"},
		"HelperOfDocuments": {`{{ define "h" }}|b|c {{ index .status "x" }}{{ end }}a{{ include "h" $gone }}`, "a|b|c unknown"},
		"LaidOutHelper":     {`{{ define "h" }}b|c {{ index .status "x" }}{{ end }}a|{{ trim (include "h" $gone) }}`, "a|b|c unknown"},
		"TplOfDocuments":    {"{{ tpl `a|b {{ index .status 1 }}` $gone }}", "a|b unknown"},
		"UnknownHelperText": {`{{ define "h" }}|b {{ index .status "x" }}{{ end }}a{{ print (include "h" $gone) }}`, "a|skipped unknown"},
	}
	req := requestOf(t, map[string]string{
		"db": "{kind: DB, status: {id: i, nothing: null, nodes: [{}]}}", "cache": "{kind: Cache}", "vault": "{kind: Secret, data: {key: aGk=}}",
	})
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, p := range mustRender(t, preamble+strings.ReplaceAll(c.template, "|", "\n---\n"), req).Pieces {
				got = append(got, summary(p))
			}
			if diff := cmp.Diff(strings.Split(c.want, "|"), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestComplete(t *testing.T) {
	const preamble = `{{ $gone := getComposedResource . "gone" }}{{ $d := dict "k" 1 "hole" (index $gone.x 0) "absent" $gone.x }}`
	cases := map[string]struct{ template, want string }{
		"Scalars":     {`a: {{ $d.k }} {{ $d.hole }} {{ quote $d.absent }}`, "a: 1 ? ?"},
		"Helper":      {"{{ define `h` }}k: {{ .k }}\nhole: {{ .hole }}{{ end }}a:{{ include `h` $d | nindent 2 }}", "a:\n  k: 1\n  hole: ?"},
		"EncodedMap":  {`{{ $text := toYaml $d }}a:{{ $text | trim | nindent 2 }}`, "a:\n  absent: ?\n  hole: ?\n  k: 1"},
		"OnlyAbsent":  {`a: {{ toJson (omit $d "hole") }}`, `a: {"absent":"?","k":1}`},
		"ChangedText": {`a: {{ toJson $d | upper }}`, "a: ?"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			got, _ := mustRender(t, preamble+c.template, requestOf(t, nil)).Pieces[0].Complete()
			if diff := cmp.Diff(c.want, strings.ReplaceAll(got, stream.Placeholder, "?")); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestFaults(t *testing.T) {
	const secret = `(getComposedResource . "vault").data.key`
	cases := map[string]struct{ template, want string }{
		"PlaceAndExpression": {"a\n  b: {{ 1 | div 1 | upper -}}", `inline.template:2:21: {{ 1 | div 1 | upper }}: argument 1 of upper is a value of type int64, but must be a string`},
		"InnerExpression":    {`{{ print (index .nope ")") 1 }}`, `inline.template:1:11: {{ index .nope ")" }}: index: the value to look in is missing`},
		"ChainOfHelpers": {
			"{{ define \"in\" }}{{ fail \"no\" }}{{ end }}\n{{ define \"out\" }}{{ include \"in\" . }}{{ end }}\n{{ template \"out\" }}",
			`inline.template:1:21: {{ fail "no" }}: fail: no (in "in", called at inline.template:2:22; in "out", called at inline.template:3:13)`,
		},
		"MisspeltHelper":  {`{{ define "labels" }}x{{ end }}{{ include "lables" . }}`, `inline.template:1:35: {{ include "lables" . }}: no helper is called "lables" (did you mean "labels"?)`},
		"Required":        {`{{ required "say who" "" }}`, `inline.template:1:4: {{ required "say who" "" }}: required: say who`},
		"SecretInAnError": {`{{ semver ` + secret + ` }}`, `inline.template:1:4: {{ semver ` + secret + ` }}: it failed on a secret value, so its message is withheld`},
		"SecretInADict": {
			`{{ $d := dict "k" ` + secret + ` }}{{ fail (toJson $d) }}`,
			`inline.template:1:65: {{ fail (toJson $d) }}: it failed on a secret value, so its message is withheld`,
		},
		"SecretTemplate": {
			`{{ tpl (printf "{{ div %q 0 }}" ` + secret + `) . }}`,
			`inline.template:1:4: {{ tpl (printf "{{ div %q 0 }}" ` + secret + `) . }}: it failed on a secret value, so its message is withheld (in "tpl", called at inline.template:1:4)`,
		},
	}
	req := requestOf(t, map[string]string{"vault": "{kind: Secret, data: {key: hunter2}}"})
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff("["+c.want+"]", fmt.Sprint(mustRender(t, c.template, req).Faults)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
