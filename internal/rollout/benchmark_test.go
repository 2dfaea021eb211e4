package rollout_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/syncwaves/function-sync-waves/internal/encoding/codec"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout"
)

// A shape gives the annotations of resource i. Each resource but the first ten reads resource i/2.
type shape struct {
	name, input string
	annotations func(i int) string
}

var shapes = []shape{
	{name: "waves", annotations: func(i int) string { return fmt.Sprint(i / 10) }},
	{name: "chain", annotations: func(i int) string {
		if i == 0 {
			return ""
		}
		return "depends-on: " + benchName(i-1)
	}},
	{name: "patterns", annotations: func(i int) string {
		if i < 10 {
			return ""
		}
		return fmt.Sprintf("depends-on: g%d-*", i/10-1)
	}},
	{name: "inference", input: infer, annotations: func(int) string { return "" }},
}

func benchName(i int) string { return fmt.Sprintf("g%d-%d", i/10, i%10) }

// BenchmarkDecide times the plan alone, when all is done and when nothing is live yet.
func BenchmarkDecide(b *testing.B) {
	for _, shape := range shapes {
		for _, state := range []string{"done", "new"} {
			for _, count := range []int{100, 1000, 10000} {
				b.Run(fmt.Sprintf("%s/%s/%d", shape.name, state, count), func(b *testing.B) {
					benchmarkDecide(b, shape, state == "done", count)
				})
			}
		}
	}
}

func benchmarkDecide(b *testing.B, shape shape, done bool, count int) {
	b.Helper()
	s := scene{observed: objects{}}
	var template strings.Builder
	for i := range count {
		template.WriteString(thing(benchName(i), shape.annotations(i)))
		if i >= 10 {
			template.WriteString(needs(benchName(i/2)) + "\n")
		}
		if done {
			s.observed[benchName(i)] = readyWith("id: x")
		}
	}
	req := s.request(b)
	req.Input = step{template: template.String(), input: shape.input}.toInput(b)
	// The server's codec leaves resources packed.
	encoded, err := proto.Marshal(req)
	if err == nil {
		req, err = codec.Decode(encoded)
	}
	if err != nil {
		b.Fatal(err)
	}
	limits := limit.Defaults()
	limits.Time = time.Hour
	pool := limit.NewPool(limits, 1)
	var call *function.Call
	rsp := function.NewRunner(function.Options{Pool: pool}).Answer(b.Context(), req,
		function.ReadInput, function.RenderTemplate, function.ReadDocuments, func(c *function.Call) error { call = c; return nil })
	if call == nil {
		b.Fatal(rsp.GetResults())
	}
	b.ReportAllocs()
	for b.Loop() {
		budget := pool.Start(b.Context())
		if _, err := rollout.Decide(rollout.Input{Request: req, Config: call.Step, Set: call.Set, Earlier: call.Earlier, Now: now, Budget: budget}); err != nil {
			b.Fatal(err)
		}
		budget.Close()
	}
}
