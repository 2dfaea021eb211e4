//go:build unix

package main

import (
	"context"
	"fmt"
	"syscall"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest/served"
	"github.com/syncwaves/function-sync-waves/test/measure"
)

// inProcess is the function with no server around it.
type inProcess struct{ served.Function }

func (f inProcess) Call(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	return measure.FatalAsError(f.RunFunction(ctx, req))
}

// cpuTime includes the collector's, and leaves out that of other processes.
func cpuTime() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on a wrong argument.
	return usage.Utime.Nano() + usage.Stime.Nano()
}

// BenchmarkLoops runs the loops of make bench-functions in this process, for profiles.
func BenchmarkLoops(b *testing.B) {
	f := inProcess{served.New(function.Options{})}
	for _, l := range loops {
		for _, guarded := range []bool{false, true} {
			for _, waves := range []bool{false, true} {
				for _, size := range loopSizes {
					b.Run(fmt.Sprintf("%s/guarded=%t/waves=%t/%d", l.name, guarded, waves, size), func(b *testing.B) {
						req, err := loopRequest(b.Context(), f, l.template(size, guarded), size, waves)
						before := cpuTime()
						for err == nil && b.Loop() {
							_, err = f.Call(b.Context(), req)
						}
						if b.ReportMetric(float64(cpuTime()-before)/float64(max(1, b.N)), "cpu-ns/op"); err != nil {
							b.Fatal(err)
						}
					})
				}
			}
		}
	}
}
