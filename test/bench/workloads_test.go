//go:build unix

package main

import (
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest/served"
	"github.com/syncwaves/function-sync-waves/test/measure"
)

// The manual gives these sizes.
func TestWorkloadsRollOutWhole(t *testing.T) {
	want := map[string]int{"queues-5": 5, "queues-50": 50, "queues-500": 500, "services-3": 3, "services-30": 30, "buckets-30": 30, "compositions": 7, "platform": 36}
	workloads, err := builtInWorkloads()
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range workloads {
		req := measure.WithWaves(w.requests[0])
		err := measure.Settle(t.Context(), inProcess{served.New(function.Options{})}, req)
		if got := len(req.GetObserved().GetResources()); err != nil || got != want[w.name] {
			t.Errorf("%s composes %d resources, want %d (error: %v)", w.name, got, want[w.name], err)
		}
	}
}
