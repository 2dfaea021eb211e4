package template

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/funcs"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

const (
	doubling  = `{{ $d := dict }}{{ range until 64 }}{{ $d = dict "a" $d "b" $d }}{{ end }}`
	cycle     = `{{ $d := dict }}{{ $_ := set $d "self" $d }}`
	megabyte  = `{{ $s := repeat 1000000 "a" }}`
	manyTimes = megabyte + `{{ $l := list }}{{ range until 100 }}{{ $l = append $l $s }}{{ end }}`
	// manyTexts leaves a run no room to remember another compiled text.
	manyTexts = `{{ $long := repeat 100000 "a" }}{{ range $i := 300 }}{{ tpl (toString $i) $ }}{{ end }}`
)

func TestLimits(t *testing.T) {
	cases := map[string]struct{ template, limit string }{
		"Until":          {`{{ until 1000000000 }}`, "memory"},
		"UntilNegative":  {`{{ until -1000000000 }}`, "memory"},
		"UntilOverflow":  {`{{ untilStep 9223372036854775800 9223372036854775807 5 }}`, "memory"},
		"Seq":            {`{{ seq 1000000000 }}`, "memory"},
		"SeqOverflow":    {`{{ seq 9223372036854775807 }}`, "memory"},
		"Repeat":         {`{{ repeat 4611686018427387904 "abcd" }}`, "memory"},
		"Indent":         {`{{ indent 1000000 (repeat 1000 "\n") }}`, "memory"},
		"Replace":        {megabyte + `{{ replace "" $s $s }}`, "memory"},
		"Join":           {megabyte + `{{ join $s (until 1000) }}`, "memory"},
		"WrapWith":       {`{{ $s := repeat 100000 "a" }}{{ wrapWith 1 $s $s }}`, "memory"},
		"Cutset":         {`{{ $s := repeat 100000 "é" }}{{ trimAll $s $s }}`, "memory"},
		"Random":         {`{{ randAlpha 100000000 }}`, "memory"},
		"RandomBytes":    {`{{ randBytes 1000000000 }}`, "memory"},
		"PrintfWidth":    {`{{ printf "%999999v" (until 1000) }}`, "memory"},
		"PrintfStar":     {`{{ printf (repeat 1000 "%[1]*[1]d") 999999 }}`, "memory"},
		"PrintfIndex":    {megabyte + `{{ printf (repeat 1000 "%[1]s") $s }}`, "memory"},
		"RegexProgram":   {`{{ regexMatch (repeat 1000 "a{1000}") "a" }}`, "memory"},
		"RegexReplace":   {megabyte + `{{ regexReplaceAll "" (repeat 1000 "a") $s }}`, "memory"},
		"SharedString":   {manyTimes + `{{ toJson $l }}`, "memory"},
		"SharedMap":      {doubling + `{{ $d }}`, "memory"},
		"SharedMapCopy":  {doubling + `{{ $_ := deepCopy $d }}`, "memory"},
		"ListDoubles":    {`{{ $l := list 1 }}{{ range until 64 }}{{ $l = concat $l $l }}{{ end }}`, "memory"},
		"Output":         {megabyte + `{{ range 1000 }}{{ $s }}{{ end }}`, "memory"},
		"Separators":     {`{{ repeat 1000000 "---\n" }}`, "memory"},
		"Errors":         {`{{ range 100000000 }}{{ div 1 0 }}{{ end }}`, "memory"},
		"HeldInVariable": {`{{ $l := list }}{{ range 1000 }}{{ $l = append $l (repeat 1000000 "a") }}{{ end }}`, "memory"},
		"HeldByLoop":     {`{{ define "r" }}{{ $d := dict "a" 1 "b" (repeat 1000000 "a") }}{{ range $d }}{{ $_ := unset $d "b" }}{{ include "r" 0 }}{{ end }}{{ end }}{{ include "r" 0 }}`, "memory"},
		"HeldAsAlias":    {`{{ $l := list }}{{ range 100 }}{{ $l = append $l (ternary 1 (set dict "a" (repeat 1000000 "a")) (not $.observed.resources.a)) }}{{ end }}`, "memory"},
		"Provenance": {`{{ $a := "" }}{{ range $i := until 9000 }}{{ $_ := getComposedResource $ (toString $i) }}{{ end }}` +
			`{{ range $i := untilStep 9000 0 -1 }}{{ if getComposedResource $ (toString $i) }}{{ $a = "x" }}{{ end }}{{ $a }}{{ end }}`, "memory"},
		"YAMLIndent":          {`{{ $d := repeat 1000000 "a\n" }}{{ range 90 }}{{ $d = dict "a" $d }}{{ end }}{{ $_ := toYaml $d }}`, "memory"},
		"YAMLIndentByLibrary": {`{{ $d := repeat 300000 " a\n" }}{{ range 90 }}{{ $d = dict "a" $d }}{{ end }}{{ $_ := toYaml $d }}`, "memory"},
		"HeldByTplNotes":      {manyTexts + `{{ range $i := 1000 }}{{ tpl (printf "{{/* %d %s */}}{{ .context.a }}" $i $long) $ }}{{ end }}`, "memory"},
		"HeldByTplLookups":    {manyTexts + `{{ $l := list }}{{ range $i := 1000 }}{{ $l = append $l (tpl (printf "{{/* %d %s */}}{{ .context.a }}" $i $long) $) }}{{ end }}`, "memory"},
		"HeldInPipes":         {`{{ define "r" }}{{ repeat 1000000 "a" | print (include "r" .) }}{{ end }}{{ include "r" . }}`, "memory"},

		"Recursion":    {`{{ define "r" }}{{ template "r" }}{{ end }}{{ template "r" }}`, "nesting"},
		"RecursiveTpl": {`{{ tpl "{{ tpl . . }}" "{{ tpl . . }}" }}`, "nesting"},
		"Blocks":       {strings.Repeat("{{ if 1 }}", 2000) + strings.Repeat("{{ end }}", 2000), "nesting"},
		"CyclePrinted": {cycle + `{{ $d }}`, "nesting"},
		"CycleEncoded": {cycle + `{{ toYaml $d }}`, "nesting"},
		"CycleCopied":  {cycle + `{{ deepCopy $d }}`, "nesting"},
		"CycleMerged":  {cycle + `{{ $_ := merge $d $d }}`, "nesting"},
		"CycleAsKey":   {cycle + `{{ $_ := dict $d 1 }}`, "nesting"},
		"CycleInUniq":  {cycle + `{{ $_ := uniq (list $d $d) }}`, "nesting"},
	}
	pool := limit.NewPool(limit.Limits{Time: time.Minute, Memory: 32 * limit.MiB, Depth: 100}, 1)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			_, err := render(pool.Start(t.Context()), inline(c.template), requestOf(t, nil))
			var passed *limit.Error
			if !errors.As(err, &passed) || passed.Name != c.limit || !strings.HasPrefix(err.Error(), "inline.template") {
				t.Errorf("got %v, want the %s limit and its place", err, c.limit)
			}
		})
	}
}

// Each of these would run for hours.
func TestEndlessWorkStops(t *testing.T) {
	cases := map[string]string{
		"Loop":        `{{ range 9223372036854775807 }}{{ end }}`,
		"Fork":        `{{ define "f" }}{{ if lt . 60 }}{{ template "f" (add1 .) }}{{ template "f" (add1 .) }}{{ end }}{{ end }}{{ template "f" 0 }}`,
		"Uniq":        `{{ range 1 }}{{ $_ := uniq (until 500000) }}{{ end }}`,
		"RegexSearch": `{{ range 1 }}` + megabyte + `{{ $_ := regexFindAll "a*b|a" $s -1 }}{{ end }}`,
		"MergeShared": `{{ range 1 }}` + doubling + `{{ $_ := merge $d $d }}{{ end }}`,
		"Passwords":   `{{ range 1000000 }}{{ $_ := bcrypt "a" }}{{ end }}`,
	}
	limits := limit.Defaults()
	limits.Time = 150 * time.Millisecond
	for name, template := range cases {
		t.Run(name, func(t *testing.T) {
			p, err := compile(inline(template), limit.NewBudget(t.Context()))
			if err != nil {
				t.Fatal(err)
			}
			req := requestOf(t, nil)
			var passed *limit.Error
			if _, err = p.Run(req, limit.NewPool(limits, 1).Start(t.Context()), value.Mode{}); !errors.As(err, &passed) || passed.Name != "time" {
				t.Fatalf("got %v, want the time limit", err)
			}
			if _, again := p.Run(req, limit.NewPool(limits, 1).Start(t.Context()), value.Mode{}); fmt.Sprint(again) != err.Error() {
				t.Errorf("the message changed from %q to %q", err, again)
			}
			ctx, cancel := context.WithTimeout(t.Context(), limits.Time)
			defer cancel()
			if _, err := p.Run(req, limit.NewBudget(ctx), value.Mode{Evidence: true}); !errors.Is(err, limit.ErrCancelled) {
				t.Errorf("got %v, want the call to be cancelled", err)
			}
		})
	}
}

// Each of these is quadratic or worse to a naive reading of the blocks that don't run.
func TestTangledTemplatesPass(t *testing.T) {
	const unrun = "{{ if $.observed.resources }}"
	var chain strings.Builder
	for i := range 300 {
		fmt.Fprintf(&chain, `{{ $v%d = dict "a" $v%d }}{{ $_ := merge $v%[1]d $d }}`, i, i+1)
	}
	var variables strings.Builder
	for i := range 301 {
		fmt.Fprintf(&variables, `{{ $v%d := dict }}`, i)
	}
	cases := map[string]string{
		"LargeHelper": `{{ define "h" }}` + strings.Repeat("a: b\n", 20000) + "{{ end }}" + strings.Repeat(unrun+`{{ template "h" }}{{ end }}`, 4000),
		"Jumps":       "{{ range 1 }}" + strings.Repeat(unrun+"{{ continue }}{{ end }}# a comment of some length\n", 4000) + "{{ end }}",
		"Aliases":     "{{ $d := dict }}" + unrun + variables.String() + strings.Repeat("{{ range 1 }}", 12) + chain.String() + strings.Repeat("{{ end }}", 13),
	}
	for name, template := range cases {
		t.Run(name, func(t *testing.T) {
			pieces := mustRender(t, template+"\n---\ndone", requestOf(t, nil)).Pieces
			if got := strings.TrimSpace(pieces[len(pieces)-1].Text); got != "done" {
				t.Errorf("got %q", got)
			}
		})
	}
}

// These allocate many times the limit, but hold little at any time.
func TestGarbageIsFree(t *testing.T) {
	cases := map[string]struct{ template, want string }{
		"Append":  {`{{ $l := list }}{{ range 2000 }}{{ $l = append $l . }}{{ end }}{{ len $l }}`, "2000"},
		"Concat":  {`{{ $s := "" }}{{ range 5000 }}{{ $s = print $s "0123456789" }}{{ end }}{{ len $s }}`, "50000"},
		"Include": {`{{ define "h" }}{{ . }}{{ end }}` + megabyte + `{{ range 50 }}{{ $_ := include "h" $s }}{{ end }}done`, "done"},
		"InDicts": {`{{ range 100 }}{{ $_ := dict "a" (repeat 1000000 "a") }}{{ end }}done`, "done"},
		"Shared":  {manyTimes + `{{ range 50 }}{{ $_ := upper $s }}{{ end }}{{ len $l }}`, "100"},
	}
	pool := limit.NewPool(limit.Limits{Time: time.Minute, Memory: 16 * limit.MiB, Depth: 100}, 1)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			s, err := render(pool.Start(t.Context()), inline(c.template), requestOf(t, nil))
			if err != nil || s.Pieces[0].Text != c.want {
				t.Errorf("got error %v, or not the text %q", err, c.want)
			}
		})
	}
}

func TestNoDNS(t *testing.T) {
	const lookUp = `{{ getHostByName "127.0.0.1" }}` // An address needs no query.
	if got := mustRender(t, lookUp, requestOf(t, nil)).Pieces[0].Text; got != "127.0.0.1" {
		t.Errorf("by default, got %q", got)
	}
	limits := limit.Defaults()
	limits.NoDNS = true
	s, err := render(limit.NewPool(limits, 1).Start(t.Context()), inline(lookUp), requestOf(t, nil))
	if err != nil || len(s.Faults) != 1 || !strings.Contains(s.Faults[0].Error(), "--no-dns") {
		t.Errorf("got the error %v, or no fault that names the flag", err)
	}
}

// Each of these keeps a hundred short parts of values that have 400 KB or more.
func TestPartsDontKeepTheWhole(t *testing.T) {
	const long = `(repeat 400000 "x")`
	for name, part := range map[string]string{
		"Trunc":     `trunc 5 ` + long,
		"Substr":    `substr 3 5 ` + long,
		"Trim":      `trim (print "a" (repeat 400000 " "))`,
		"SplitList": `first (splitList "," (print "a," ` + long + `))`,
		"Split":     `(split "," (print "a," ` + long + `))._0`,
		"Regex":     `regexFind "^x" ` + long,
		"Base":      `base (print ` + long + ` "/a")`,
		"URL":       `(urlParse (print "http://a/" ` + long + `)).host`,
		"YAML":      `fromYaml (print "key: a\n# " ` + long + `)`,
		"Slice":     `slice (until 100000) 0 1`,
		"Uniq":      `without (splitList "" (repeat 30000 "a")) "a"`,
	} {
		t.Run(name, func(t *testing.T) {
			var before, held int64
			probe := &eval.Func{Run: func(*eval.Call) (value.Value, error) {
				before, held = held, heapInUse()
				return value.Value{}, nil
			}}
			all := maps.Clone(funcs.All())
			all["probe"] = probe
			body := `{{ $l := list }}{{ probe }}{{ range 100 }}{{ $l = append $l (` + part + `) }}{{ end }}{{ probe }}{{ len $l }}`
			b := limit.NewPool(limit.Limits{Time: time.Minute, Memory: 256 * limit.MiB, Depth: 100}, 1).Start(t.Context())
			p, err := eval.Compile(eval.Text{Body: body, Locate: func(int) message.Place { return message.Place{} }}, nil, eval.Options{Funcs: all}, b)
			if err != nil {
				t.Fatal(err)
			}
			if out, err := p.Run(value.NewTracker(b, value.Mode{}), value.Value{}); err != nil || len(out.Faults) > 0 {
				t.Fatalf("the template failed: %v, %v", err, out)
			}
			if held-before > 10*limit.MiB {
				t.Errorf("it holds %d MiB", (held-before)/limit.MiB)
			}
		})
	}
}

func TestLargeYAML(t *testing.T) {
	entries := func(count string) string {
		return `{{ $d := dict }}{{ range $i := until ` + count + ` }}{{ $_ := set $d (print "key-" $i) (dict "name" "a name" "size" $i "zones" (list "a" "b")) }}{{ end }}` +
			`{{ toYaml $d | len }}`
	}
	pool := limit.NewPool(limit.Limits{Time: time.Minute, Memory: limit.Defaults().Memory, Depth: 100}, 1)
	if _, err := render(pool.Start(t.Context()), inline(entries("50000")), requestOf(t, nil)); err != nil {
		t.Errorf("3.5 MB: %v", err)
	}
	runaway := pool.Start(t.Context())
	defer runaway.Close()
	if err := runaway.Charge(100 * limit.MiB); err != nil {
		t.Fatal(err)
	}
	if _, err := render(pool.Start(t.Context()), inline(entries("4000")), requestOf(t, nil)); err != nil {
		t.Errorf("280 KB, while the only heavy turn is taken: %v", err)
	}
}

func TestLargeMergesSpoilNoOtherDocument(t *testing.T) {
	observed := map[string]string{}
	for i := range 100 {
		observed[fmt.Sprint("r", i)] = "{status: {at: {id: x}}}"
	}
	s := mustRender(t, `{{ $all := dict }}{{ $hole := upper (getComposedResource $ "late").status.id }}
{{- range $i := until 100 }}{{ with getComposedResource $ (print "r" $i) }}{{ $_ := merge $all (dict (toString $i) .status) }}{{ end }}{{ end }}
{{- $other := dict }}{{ range $i := until 30 }}{{ $_ := set $other (toString $i) (dict) }}{{ end }}
{{- if $hole }}{{ $_ := mergeOverwrite $other (dict (toString 1) 1) }}{{ end -}}
count: {{ len $all }} {{ $.observed.composite.resource.spec.size }}
---
count: {{ len $other }}`, requestOf(t, observed))
	first, last := s.Pieces[0], s.Pieces[len(s.Pieces)-1]
	if strings.TrimSpace(first.Text) != "count: 100 small" || first.Provenance.Unknown() || !reads(first, "r99") || !last.Provenance.Unknown() {
		t.Errorf("got %q, which is unknown: %t, and a last document that is unknown: %t", first.Text, first.Provenance.Unknown(), last.Provenance.Unknown())
	}
}

func TestLongOutputIsWhole(t *testing.T) {
	var want strings.Builder
	for i := range 300 {
		want.WriteString(strings.Repeat(fmt.Sprint(i, " "), 15000))
	}
	if mustRender(t, `{{ range 300 }}{{ repeat 15000 (print . " ") }}{{ end }}`, requestOf(t, nil)).Pieces[0].Text != want.String() {
		t.Error("the output differs")
	}
}

// Neither encoding nor copying may take much more memory than the budget is told of.
func TestLittleIsAllocatedBehindTheBudget(t *testing.T) {
	const wide = `{{ $m := dict }}{{ range until 20000 }}{{ $_ := set $m (printf "k%d" .) 1 }}{{ end }}{{ $_ := set $m "a" $m }}`
	req := requestOf(t, nil)
	req.Context, _ = structpb.NewStruct(map[string]any{"large": map[string]any{"text": strings.Repeat("x", limit.MiB)}})
	pool := limit.NewPool(limit.Limits{Time: time.Minute, Memory: 32 * limit.MiB, Depth: 100}, 1)
	for name, tc := range map[string]struct {
		template string
		mostMiB  uint64
	}{
		"WideCycleAsJSON":    {wide + `{{ toJson $m }}`, 96},
		"WideCycleAsYAML":    {wide + `{{ toYaml $m }}`, 96},
		"CopiesOfTheContext": {`{{ range until 300 }}{{ $_ := (deepCopy $.context).large }}{{ end }}`, 96},
		"SmallMapsAsYAML":    {`{{ $d := dict "n" 1 }}{{ range 64 }}{{ $d = dict "left" $d "right" $d }}{{ end }}{{ toYaml $d }}`, 40},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, _ = render(pool.Start(t.Context()), inline(tc.template), req)
			runtime.ReadMemStats(&after)
			if allocated := (after.TotalAlloc - before.TotalAlloc) / limit.MiB; allocated > tc.mostMiB {
				t.Errorf("it allocated %d MiB", allocated)
			}
		})
	}
}

// A loop's condition may stand for a large map.
func TestEndedLoopsHoldNothing(t *testing.T) {
	req := requestOf(t, map[string]string{"a": "{spec: {x: 1}}"})
	heldAfter := func(template string) uint64 {
		output, err := render(limit.NewBudget(t.Context()), inline(template), req)
		if err != nil {
			t.Fatal(err)
		}
		defer runtime.KeepAlive(output)
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc / limit.MiB
	}
	before := heldAfter(`{{ range until 1000 }}{{ range until 1 }}{{ end }}{{ end }}`)
	after := heldAfter(`{{ range until 100 }}{{ $o := dict }}{{ $m := dict "k" (repeat 1000000 "x") }}` +
		`{{ if $.observed.resources.a }}{{ range until 1 }}{{ end }}{{ else }}{{ $o = $m }}{{ end }}` +
		`{{ $_ := set $o "a" 1 }}{{ end }}`)
	if after > before+32 {
		t.Errorf("the heap grew from %d to %d MiB", before, after)
	}
}

// Each turn leaves ever larger sets behind, which the arena's chunks would keep alive.
func TestDeadProvenanceIsCollected(t *testing.T) {
	const turns = `{{ $ids := "" }}{{ range $i := 4000 }}` +
		`{{ $ids = print $ids (getComposedResource $ (print "a" (sub 4000 $i))).status.id | trunc 8 }}{{ end }}{{ $ids }}`
	budget := limit.NewBudget(t.Context())
	program, err := compile(inline(turns), budget)
	if err != nil {
		t.Fatal(err)
	}
	before := heapInUse()
	output, err := program.Run(requestOf(t, nil), budget, value.Mode{Evidence: true})
	if err != nil {
		t.Fatal(err)
	}
	// The first census comes at 16 MiB, and no chunk is added after it.
	if held := (heapInUse() - before) / limit.MiB; held > 24 {
		t.Errorf("the run holds %d MiB", held)
	}
	runtime.KeepAlive(output)
}
