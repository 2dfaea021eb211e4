package server

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

func TestPlanMemory(t *testing.T) {
	// All sizes are in MiB.
	cases := map[string]struct {
		container, perCall, cache int64
		want                      MemoryPlan
	}{
		"NoContainer":       {want: MemoryPlan{Calls: 16, PerCall: 256, Cache: 64, Heap: 840}},
		"RoomyContainer":    {container: 1024, want: MemoryPlan{Calls: 16, PerCall: 256, Cache: 64, Heap: 633}},
		"SmallContainer":    {container: 512, want: MemoryPlan{Calls: 7, PerCall: 118, Cache: 64, Heap: 310}},
		"TinyContainer":     {container: 64, want: MemoryPlan{Calls: 4, PerCall: 16, Cache: 8, Heap: 32}},
		"RaisedLimit":       {perCall: 1024, want: MemoryPlan{Calls: 16, PerCall: 1024, Cache: 64, Heap: 2376}},
		"ChosenLimitIsKept": {container: 512, perCall: 256, want: MemoryPlan{Calls: 7, PerCall: 256, Cache: 64, Heap: 256}},
		"LargeContainer":    {container: 4096, want: MemoryPlan{Calls: 16, PerCall: 256, Cache: 256, Heap: 1032}},
		"ChosenCacheIsKept": {container: 512, cache: 8, want: MemoryPlan{Calls: 8, PerCall: 137, Cache: 8, Heap: 291}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got := PlanMemory(tc.container*limit.MiB, MemoryPlan{PerCall: tc.perCall * limit.MiB, Cache: tc.cache * limit.MiB}, limit.DefaultHeavyCalls)
			got.PerCall /= limit.MiB
			got.Cache /= limit.MiB
			got.Heap /= limit.MiB
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
