package e2e

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
)

// chain has one resource a wave, and each reads the id of the one before.
func chain(waves int) string {
	var b strings.Builder
	value := "first"
	for i := 1; i <= waves; i++ {
		name := fmt.Sprint("link-", i)
		b.WriteString(thing(cluster.Namespaced, name, value, wave(i)))
		value = idOf(name)
	}
	return b.String()
}

// BenchmarkChain30 is long enough to open Crossplane's circuit breaker, after which only our TTL wakes it.
func BenchmarkChain30(b *testing.B) { benchmarkRollouts(b, 1, 30) }

func BenchmarkFleet200(b *testing.B) { benchmarkRollouts(b, 200, 5) }

// benchmarkRollouts times XRs from the first one's creation until the last is Ready.
func benchmarkRollouts(b *testing.B, count, waves int) {
	plane.UseStockCircuitBreaker(b)
	var peak float64
	var calls int
	for b.Loop() {
		b.StopTimer()
		xrs := make([]*cluster.XR, count)
		for i := range xrs {
			xrs[i] = plane.NewXR(b, cluster.Namespaced)
			xrs[i].ShareComposition(xrs[0])
		}
		server := ownServer(b, xrs[0])
		xrs[0].Compose(cluster.Step{Function: xrs[0].Name, Template: chain(waves)})
		b.StartTimer()

		for _, xr := range xrs {
			xr.Create(nil)
		}
		for _, xr := range xrs {
			xr.WaitReady()
			xr.WaitForWaves("Complete")
		}

		b.StopTimer()
		peak = max(peak, server.PeakMemory(b))
		calls += server.Calls(b)
		// Crossplane would go on reconciling them during the next measurement.
		for _, xr := range xrs {
			xr.Delete(metav1.DeletePropagationBackground)
		}
		for _, xr := range xrs {
			xr.WaitGone("", "link-1")
		}
		b.StartTimer()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
	b.ReportMetric(float64(calls)/float64(b.N*count), "calls/XR")
	b.ReportMetric(peak, "peak-MiB")
}
