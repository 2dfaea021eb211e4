package template

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

func heapInUse() int64 {
	runtime.GC()
	runtime.GC() // The second empties the pools.
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc) //nolint:gosec // It is far below the largest int64.
}

// A string of a request keeps all of that request alive, with its credentials.
func TestACachedProgramHoldsNothingOfItsRequest(t *testing.T) {
	request := make([]byte, 0, 1024)
	inRequest := func(text string) string {
		request = append(request, text...)
		return wire.String(request[len(request)-len(text):])
	}
	part := func(text string) []source.Part {
		return []source.Part{{Name: inRequest("name"), Text: inRequest(text)}}
	}
	given := Template{
		Parts: part(`a: << include "b" .c >>`), Libraries: [][]source.Part{part(`<< define "b" >>b<< end >>`)},
		LeftDelim: inRequest("<<"), RightDelim: inRequest(">>"), Options: []string{inRequest("missingkey=zero")},
	}
	renderer, alive := New(DefaultCacheSize), weak.Make(&request[0])
	if _, err := renderer.Compile(given, limit.NewBudget(t.Context())); err != nil {
		t.Fatal(err)
	}
	request = nil
	runtime.GC()
	if alive.Value() != nil {
		t.Error("the request is still alive")
	}
	if renderer.Size() == 0 {
		t.Error("the program isn't cached")
	}
}

func TestProgramSizeIsCloseToTheHeap(t *testing.T) {
	for name, line := range map[string]string{
		"Text":    "key: a line of plain text, with no action in it\n",
		"Fields":  "name: {{ .observed.composite.resource.metadata.name }}\n",
		"Calls":   `{{ $x := dict "a" 1 "b" (list "c" "d") | toYaml | nindent 4 }}`,
		"Blocks":  `{{ $d := dict }}{{ range $k, $v := .observed.resources }}{{ if and $v $k }}{{ $_ := set $d $k 1 }}{{ else }}x{{ end }}{{ end }}`,
		"Helpers": `{{ define "h#" }}a: {{ . }}{{ end }}{{ include "h#" 1 }}`,
	} {
		t.Run(name, func(t *testing.T) {
			var text strings.Builder
			for i := range 200 {
				text.WriteString(strings.ReplaceAll(line, "#", fmt.Sprint(i)))
			}
			req := requestOf(t, map[string]string{"db": "{kind: DB}"})
			mustRender(t, text.String(), req) // The functions are made once.
			programs := make([]*Program, 8)
			before := heapInUse()
			for i := range programs {
				p, err := compile(inline(text.String()), limit.NewBudget(t.Context()))
				if err != nil {
					t.Fatal(err)
				}
				if _, err := p.Run(req, limit.NewBudget(t.Context()), value.Mode{Evidence: true}); err != nil {
					t.Fatal(err)
				}
				programs[i] = p
			}
			taken := (heapInUse() - before) / int64(len(programs))
			if counted := programs[0].size; counted < taken*3/4 || counted > taken*3/2 {
				t.Errorf("counted %d bytes, and it takes %d", counted, taken)
			}
			runtime.KeepAlive(programs)
			runtime.KeepAlive(&text)
		})
	}
}

func numbered(i, size int) Template { return inline(fmt.Sprint(i, strings.Repeat("x", size))) }

// hits compiles the templates in turn, and counts those that were at hand.
func hits(t *testing.T, r *Renderer, count, size int) (n int) {
	t.Helper()
	for i := range count {
		if _, ok := r.Cached(numbered(i, size)); ok {
			n++
		} else if _, err := r.Compile(numbered(i, size), limit.NewBudget(t.Context())); err != nil {
			t.Fatal(err)
		}
		if r.size > r.capacity {
			t.Fatalf("the cache holds %d bytes of %d", r.size, r.capacity)
		}
	}
	return n
}

func TestCache(t *testing.T) {
	const small, huge = 9000, limit.MiB / 2 // About a hundred small ones fit.
	t.Run("HugeTakesOnlyFreeRoom", func(t *testing.T) {
		r := New(limit.MiB)
		hits(t, r, 90, small)
		hits(t, r, 3, huge)
		if got := hits(t, r, 90, small); got != 90 {
			t.Errorf("%d of 90 are left", got)
		}
	})
	t.Run("HugeIsKeptUntilOthersNeedTheRoom", func(t *testing.T) {
		r := New(limit.MiB)
		if hits(t, r, 1, huge); hits(t, r, 1, huge) != 1 {
			t.Error("an empty cache didn't keep it")
		}
		hits(t, r, 90, small)
		if got := hits(t, r, 90, small); got != 90 {
			t.Errorf("%d of 90 are left", got)
		}
	})
	t.Run("SlightlyTooManyInTurnStillHit", func(t *testing.T) {
		r, got := New(limit.MiB), 0
		for range 10 {
			got += hits(t, r, 115, small)
		}
		if got < 400 {
			t.Errorf("%d of 1150 calls hit", got)
		}
	})
	t.Run("OptionsMakeAnotherTemplate", func(t *testing.T) {
		r, other := New(limit.MiB), numbered(0, small)
		other.Options = []string{"missingkey=zero"}
		hits(t, r, 1, small)
		if _, ok := r.Cached(other); ok {
			t.Error("it is cached")
		}
	})
	t.Run("CountIsBounded", func(t *testing.T) {
		r := New(DefaultCacheSize)
		if hits(t, r, mostPrograms+10, 0); len(r.ordinary) != mostPrograms {
			t.Errorf("it holds %d programs", len(r.ordinary))
		}
	})
}
