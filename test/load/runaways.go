package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/test/measure"
)

// A runaway is a template that would never end, or never fit.
type runaway struct {
	name, template string
	// waves is the input's, if it has one.
	waves measure.Object
}

var runaways = []runaway{
	{name: "empty loops", template: `{{ range until 10000 }}{{ range until 10000 }}{{ range until 10000 }}{{ end }}{{ end }}{{ end }}`},
	{name: "branching helper", template: `{{ define "f" }}{{ if gt . 0 }}{{ template "f" (sub . 1) }}{{ template "f" (sub . 1) }}{{ end }}{{ end }}{{ template "f" 60 }}`},
	{name: "hashing", template: `{{ $s := repeat 1000000 "x" }}{{ range 1000000 }}{{ $_ := sha256sum $s }}{{ end }}`},
	{name: "regular expressions", template: `{{ $s := repeat 100000 "ab" }}{{ range 1000000 }}{{ $_ := regexMatch "(a|b)*c" $s }}{{ end }}`},

	{name: "doubling string", template: `{{ $s := "x" }}{{ range until 64 }}{{ $s = print $s $s }}{{ end }}`},
	{name: "doubling dict as YAML", template: `{{ $d := dict "n" 1 }}{{ range 64 }}{{ $d = dict "left" $d "right" $d }}{{ end }}{{ toYaml $d }}`},
	{name: "growing output", template: `{{ range 1000000 }}{{ repeat 100000 "#" }}{{ end }}`},
	{name: "growing dict", template: `{{ $d := dict }}{{ range $i := until 100000 }}{{ $_ := set $d (toString $i) (repeat 100000 "x") }}{{ end }}`},
	{name: "many small values", template: `{{ $d := dict }}{{ range $i := until 100000 }}{{ $_ := set $d (toString $i) (splitList "" (repeat 10000 "x")) }}{{ end }}`},
	{name: "many small dicts", template: `{{ $d := dict }}{{ range $i := 100000000 }}{{ $d = dict "next" $d "i" $i }}{{ end }}`},
	{name: "deep stack", template: `{{ define "f" }}` + strings.Repeat("{{ range until 1 }}", 500) + `{{ include "f" . }}` + strings.Repeat("{{ end }}", 500) + `{{ end }}{{ include "f" . }}`},
	{name: "huge list", template: `{{ until 2000000000 }}`},
	{name: "endless helper", template: `{{ define "f" }}{{ include "f" . }}{{ end }}{{ include "f" . }}`},

	// These would hold memory that their values don't show.
	{name: "ends of long strings", template: `{{ $ends := dict }}{{ range $i := 1000000 }}{{ $_ := set $ends (toString $i) (repeat 4000000 "abc" | trunc -3) }}{{ end }}`},
	{name: "heads of long lists", template: `{{ $heads := dict }}{{ range $i := 1000000 }}{{ $_ := set $heads (toString $i) (slice (until 500000) 0 2) }}{{ end }}`},
	{name: "dead dicts", template: `{{ range 1000000 }}{{ $_ := dict "text" (repeat 300000 "x") }}{{ end }}`},
	{name: "ever more guards", template: `{{ $last := 0 }}{{ range $i := 100000000 }}{{ with getComposedResource $ (print "r" $i) }}{{ $last = $i }}{{ end }}# {{ $last }}` + "\n{{ end }}"},
	{name: "guards out of order", waves: measure.Object{}, template: `{{ range $i := 12000 }}{{ $_ := getComposedResource $ (print "r" $i) }}{{ end }}` +
		`{{ $last := 0 }}{{ range $i := untilStep 12000 0 -1 }}{{ with getComposedResource $ (print "r" $i) }}{{ $last = $i }}{{ end }}# {{ $last }}` + "\n{{ end }}"},

	// These render at once, and would then take long to plan.
	{name: "doubling types", template: host("a", "") + `    gotemplating.fn.crossplane.io/ready-when: "[1]{{ repeat 18 ".map(x, {x: x})" }}.size() > 0"`, waves: measure.Object{}},
	{name: "slow patterns", template: `{{ range $i := 300 }}` + host(`{{ repeat 2000 "xy" }}{{ $i }}`, `*{{ repeat 700 "x?" }}z{{ $i }}*`) + `{{ end }}`},
	{name: "patterns that fit all", template: `{{ range $i := 4000 }}` + host(`a{{ $i }}`, "") + host(`b{{ $i }}`, `a*[^{{ printf "%c" (add 1000 $i) }}]`) + `{{ end }}`},
	{name: "all keys read all", waves: measure.Object{}, template: `{{ $last := 0 }}{{ range $i := 10000 }}{{ with getComposedResource $ (print "a" $i) }}{{ $last = $i }}{{ end }}{{ end }}` +
		"\napiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: Context\ndata:{{ range $i := 10000 }}\n" +
		`  key{{ $i }}: {{ $last }}{{ with getComposedResource $ (print "b" $i) }}0{{ end }}{{ end }}`},
	{name: "all infer from all", waves: measure.Object{"infer": true, "deletion": "Reverse"}, template: `{{ $ids := "" }}{{ range $i := 4000 }}` +
		`{{ $ids = print $ids (getComposedResource $ (print "a" $i)).status.id | trunc 8 }}` + host(`a{{ $i }}`, "") + `{{ end }}` +
		`{{ range $i := 4000 }}` + host(`b{{ $i }}`, "") + "spec: {ids: {{ quote $ids }}}\n{{ end }}"},
}

func host(name, dependsOn string) string {
	text := "\n---\napiVersion: example.org/v1\nkind: Host\nmetadata:\n  annotations:\n    gotemplating.fn.crossplane.io/composition-resource-name: " + name + "\n"
	if dependsOn != "" {
		text += "    gotemplating.fn.crossplane.io/depends-on: '" + dependsOn + "'\n"
	}
	return text
}

// request returns a call that no other variant has the input of.
func (r runaway) request(variant int) (*fnv1.RunFunctionRequest, error) {
	req, err := measure.Inline(fmt.Sprintf("# %d\n%s", variant, r.template), nil)
	if err == nil && r.waves != nil {
		req.Input.Fields["waves"], err = structpb.NewValue(r.waves)
	}
	return req, err
}

// send returns an error unless the runaway is refused with a Fatal that names a limit.
func (r runaway) send(ctx context.Context, client *measure.Client, variant int) error {
	req, err := r.request(variant)
	if err != nil {
		return err
	}
	switch _, err := client.Call(ctx, req); {
	case err == nil:
		return fmt.Errorf("%q wasn't refused", r.name)
	case errors.Is(err, measure.ErrFatal) && strings.Contains(err.Error(), " limit of "):
		return nil
	default:
		return fmt.Errorf("%q met no limit: %w", r.name, err)
	}
}
