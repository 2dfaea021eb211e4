package template

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

var programs = flag.Uint64("programs", 3000, "how many templates the test of reads generates")

var resourceNames = []string{"r0", "r1", "r2"}

// forms are the grammar of the generated templates. A word in capitals stands
// for one of its own forms, and the first forms of each hold no such word.
var forms = map[string][]string{
	"NAME": {`"r0"`, `"r1"`, `"r2"`},
	"KEY":  {`"a"`, `"b"`, `"m"`, `"a"`, `"b"`, `"m"`, "$k", "NAME", "( toString SCALAR )"},
	"SCALAR": {
		`"a"`, `"b"`, `""`, "1", "$s", "$t", "$k", "$p.a", "$q.b", "$xr.spec.size",
		"( get MAP KEY | toString )", "( index MAP KEY | toJson )", "( dig \"m\" \"a\" SCALAR MAP )", "( get STATUS \"a\" )", "( default SCALAR SCALAR )",
		"( ternary SCALAR SCALAR ( not TEST ) )", "( or SCALAR SCALAR )", "( coalesce SCALAR SCALAR )", "( len MAP )", "( toJson MAP )", "( toJson LIST )",
		"( printf \"%v%v\" SCALAR SCALAR )", "( include \"show\" MAP )", "( include \"change\" ( dict \"to\" MAP \"with\" SCALAR ) )",
		"( keys MAP | join \"\" )", "( last LIST | toJson )", "( tpl \"{{.a}}\" MAP )",
	},
	"STATUS": {
		`( dig "status" dict ( getComposedResource $ NAME ) )`, `( ( get $all NAME | default dict ).resource.status | default dict )`,
		`( $.observed.resources.r1.resource.status | default dict )`,
	},
	"MAP": {
		"$p", "$q", "$u", "$p", "$q", "$u", "dict", "STATUS", "( dict KEY SCALAR )", "( dict KEY SCALAR \"m\" MAP )", "( ternary MAP MAP ( not TEST ) )",
		"( default MAP MAP )", "( or MAP MAP )", "( coalesce MAP MAP $p )", "( ( MAP ).m | default $q )", "( deepCopy MAP )", "( pick MAP KEY )", "( omit MAP KEY )",
		"( merge dict MAP MAP )", "( merge ( dict KEY MAP ) MAP )", "( first ( append MAPS $u ) )",
	},
	"MAPS": {"$l", "( list $p $q )", "( list MAP MAP )", "( append MAPS MAP )", "( compact MAPS )", "( reverse MAPS )", "( uniq MAPS )"},
	"LIST": {
		"$xr.spec.zones", "list", "( list SCALAR SCALAR )", "( dig \"l\" list STATUS )", "( keys MAP )", "( concat LIST LIST )", "( pluck \"a\" MAP MAP )",
		"( without LIST SCALAR )",
	},
	"TEST": {
		"$s", "$t", "$p.a", "( get STATUS \"a\" )", "( getComposedResource $ NAME )", "( hasKey $all NAME )", "$.observed.resources", "( hasKey MAP KEY )",
		"SCALAR", "MAP", "LIST", "( eq ( toString SCALAR ) \"a\" )", "( and TEST TEST )", "( or TEST ( set MAP KEY SCALAR ) )", "( empty TEST )",
	},
	"STEP": {
		"{{ $s = 2 }}", "{{ $s = SCALAR }}", "{{ $t = SCALAR }}", "{{ $k = toString SCALAR }}", "{{ $u = MAP }}", "{{ $l = MAPS }}",
		"{{ $_ := set MAP KEY SCALAR }}", "{{ $_ := set MAP KEY SCALAR }}", "{{ $p = set $p KEY SCALAR }}", "{{ $_ := set MAP \"m\" MAP }}", "{{ $_ := unset MAP KEY }}",
		"{{ $_ := merge MAP MAP }}", "{{ $_ := mergeOverwrite MAP MAP }}", "{{ $_ := merge MAP ( dict \"m\" ( dict KEY SCALAR ) ) }}",
		"{{ if TEST }}{{ $_ := mergeOverwrite MAP ( dict $k MAP ) }}{{ end }}", "{{ $k = \"m\" }}",
		"{{ $n := MAP }}{{ $_ := set $n KEY SCALAR }}", "{{ template \"change\" ( dict \"to\" MAP \"with\" SCALAR ) }}",
		"{{ if TEST }} STEP STEP {{ end }}", "{{ if TEST }} STEP {{ else }} STEP {{ end }}", "{{ if TEST }} STEP {{ end }}",
		"{{ with MAP }}{{ $_ := set . KEY SCALAR }}{{ else }} STEP {{ end }}", "{{ range LIST }} STEP JUMP STEP {{ end }}",
		"{{ range MAPS }} JUMP {{ $_ := set . KEY SCALAR }}{{ end }}", "{{ range $k , $v := MAP }} STEP {{ end }}",
		"{{ range $name , $r := $all }} INDEX {{ end }}", "{{ range $name , $r := $all }} JUMP INDEX INDEX {{ end }}",
	},
	"INDEX": {
		"{{ $_ := set $q $name 1 }}", "{{ $_ := set MAP $name $r.resource.status }}", "{{ $p = merge $p ( dict $name SCALAR ) }}",
		"{{ $_ := set $q $name MAP }}", "{{ if $r.resource.status.a }} INDEX {{ end }}", "{{ if TEST }} INDEX {{ end }}", "STEP",
	},
	"JUMP": {"", "", "{{ if TEST }}{{ break }}{{ end }}", "{{ if TEST }} STEP {{ continue }}{{ end }}"},
	"LINE": {
		"\nv:{{ $s }}", "\nv:{{ $p.a }}", "\nv:{{ $q.b }}", "\nv:{{ SCALAR }}", "\nv:{{ toJson MAP }}", "{{ if TEST }} LINE {{ end }}",
		"{{ with TEST }} LINE {{ else }} LINE {{ end }}", "{{ range LIST }} LINE JUMP LINE {{ end }}", "\nv:{{ include \"show\" MAP }}",
		"\nv:{{ include \"show\" MAP | trim | nindent 2 }}",
	},
	"BLOCK": {
		"HEAD LINE", "HEAD LINE", "HEAD LINE STEP", "STEP", "STEP", "STEP", "STEP", "{{ if TEST }} BLOCK BLOCK {{ end }}",
		"{{ if TEST }} HEAD LINE {{ end }} \nv:after",
	},
}

const readsPreamble = `{{ define "show" }}{{ .a }}{{ with .m }}{{ toJson . }}{{ end }}{{ end }}
{{- define "change" }}{{ if .with }}{{ $_ := set .to "b" .with }}{{ end }}{{ end }}
{{- $xr := getCompositeResource . }}{{ $all := .observed.resources | default dict }}
{{- $s := "" }}{{ $t := "t" }}{{ $k := "a" }}{{ $p := dict "a" 1 "m" (dict "a" 2) }}{{ $q := dict }}{{ $u := dict "b" "" }}{{ $l := list $q }}`

type author struct {
	*rand.Rand
	documents int
}

func (a *author) expand(word string, depth int) string {
	if word == "HEAD" {
		a.documents++
		return fmt.Sprintf("\n---\nname: d%d\n", a.documents)
	}
	choices := forms[word]
	if choices == nil {
		return word
	}
	if depth <= 0 {
		choices = choices[:max(1, len(choices)/3)]
	}
	words := strings.Split(choices[a.IntN(len(choices))], " ")
	for i := range words {
		words[i] = a.expand(words[i], depth-1)
	}
	return strings.Join(words, " ")
}

func (a *author) template() string {
	text := readsPreamble
	for range 2 + a.IntN(5) {
		text += a.expand("BLOCK", 3+a.IntN(2))
	}
	for _, last := range []string{"$s", "$t", "$p.a", "$p.b", "$q.a", "$q.b", "$u.b", "$p.r0", "$q.r1", "$q.r2", "$p.m", "$q", "$l"} {
		text += a.expand("HEAD", 0) + "v: {{ toJson " + last + " }}"
	}
	return text
}

var states = []string{
	"", "{}", "{status: {}}", `{status: {a: "", l: []}}`, "{status: {a: a, l: [a]}}", "{status: {a: b, b: 1, l: [b, m], m: {a: 3, b: 4}}}",
}

func worldOf(choices map[string]int) map[string]string {
	world := map[string]string{}
	for name, state := range choices {
		if states[state] != "" {
			world[name] = states[state]
		}
	}
	return world
}

// byName returns the documents by their first line.
func byName(s *stream.Stream) map[string]*stream.Piece {
	named := map[string]*stream.Piece{}
	for _, p := range s.Pieces {
		if name, _, _ := strings.Cut(strings.TrimSpace(p.Text), "\n"); !p.Skipped && strings.HasPrefix(name, "name: ") {
			named[name] = p
		}
	}
	return named
}

func reads(p *stream.Piece, name string) bool {
	return slices.ContainsFunc(p.Provenance.Reads(), func(s *value.Source) bool {
		return s.Kind == request.AnyComposed || s.Kind == request.Composed && s.Name == name
	})
}

// A document that is said not to read a resource stays as it is whatever
// becomes of that resource.
func TestReadsAreSound(t *testing.T) {
	t.Run("AtOnce", func(t *testing.T) { checkReads(t, value.Mode{Evidence: true}) })
	t.Run("Deferred", func(t *testing.T) { checkReads(t, value.Mode{Evidence: true, DeferAll: true}) })
}

func checkReads(t *testing.T, mode value.Mode) {
	t.Helper()
	var unread, changed int
	for seed := range *programs {
		a := &author{Rand: rand.New(rand.NewPCG(seed, 3))}
		text := a.template()
		program, err := compile(inline(text), limit.NewBudget(t.Context()))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		run := func(choices map[string]int) map[string]*stream.Piece {
			s, err := program.Run(requestOf(t, worldOf(choices)), limit.NewBudget(t.Context()), mode)
			if err != nil || len(s.Faults) > 0 { // Such as a map that holds itself.
				return nil
			}
			return byName(s)
		}
		choices := map[string]int{}
		for _, name := range resourceNames {
			choices[name] = a.IntN(len(states))
		}
		before, name := run(choices), resourceNames[a.IntN(len(resourceNames))]
		for state := range states {
			other := maps.Clone(choices)
			other[name] = state
			after := run(other)
			for key, p := range before {
				same := after[key] != nil && strings.TrimSpace(after[key].Text) == strings.TrimSpace(p.Text)
				switch {
				case after == nil:
				case reads(p, name) && !same:
					changed++
				case reads(p, name):
				case same:
					unread++
				default:
					t.Errorf("seed %d: %q is said not to read %s, but %q in %v changes when that is %q:\n%s",
						seed, key, name, p.Text, worldOf(choices), states[state], strings.TrimPrefix(text, readsPreamble))
					t.FailNow()
				}
			}
		}
	}
	// Saying "reads" of everything would pass too, as would templates that read nothing.
	if n := int(*programs); unread < 20*n || changed < n/4 {
		t.Errorf("%d documents read nothing that changed, and %d did change: too few to tell", unread, changed)
	}
}
