package server

import (
	"cmp"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const (
	defaultCalls = 16
	fewestCalls  = 4

	// lightCall is the most that a call holds before it must wait for a heavy turn.
	lightCall = 16 * limit.MiB
	// idleHeap is for what the server holds besides calls and compiled templates.
	idleHeap = 8 * limit.MiB
	// roomyCache is for compiled templates, unless the container is small or very large.
	roomyCache = 64 * limit.MiB
	// outsideHeap is for the binary's own pages, which the collector doesn't count.
	outsideHeap = 32 * limit.MiB
)

// A MemoryPlan divides the process's memory among calls.
type MemoryPlan struct {
	// Calls is how many calls run at once.
	Calls int
	// PerCall is the memory limit of one call, in bytes.
	PerCall int64
	// Cache is the memory for compiled templates, in bytes.
	Cache int64
	// Heap is the collector's soft limit, in bytes.
	Heap int64
}

// ContainerMemory returns the memory limit of the process's cgroup, or 0 if it
// has none.
func ContainerMemory() int64 {
	bytes, err := memlimit.FromCgroup()
	if err != nil || bytes > math.MaxInt64 {
		return 0
	}
	return int64(bytes)
}

// PlanMemory fits the worst case of all calls into a container of that many
// bytes (0: no limit). It keeps the PerCall and the Cache that the user chose,
// and where those are 0 they follow the container.
func PlanMemory(container int64, chosen MemoryPlan, heavyCalls int) MemoryPlan {
	plan := MemoryPlan{
		Calls:   defaultCalls,
		PerCall: cmp.Or(chosen.PerCall, limit.Defaults().Memory),
		Cache:   cmp.Or(chosen.Cache, max(min(container/8, roomyCache), container/16), roomyCache),
	}
	idle := idleHeap + plan.Cache
	worst := idle + defaultCalls*lightCall + int64(heavyCalls)*plan.PerCall
	if container == 0 {
		plan.Heap = worst
		return plan
	}
	room := max(container/10*9-outsideHeap, container/2)
	if room < worst {
		fraction := float64(room-idle) / float64(worst-idle)
		plan.Calls = max(int(fraction*defaultCalls), fewestCalls)
		if chosen.PerCall == 0 {
			plan.PerCall = max(int64(fraction*float64(plan.PerCall))/limit.MiB*limit.MiB, lightCall)
		}
	}
	// The limit doesn't stop an allocation. While the collector catches up, each heavy
	// call may take half of its memory at one go.
	overshoot := int64(heavyCalls) * plan.PerCall / 2
	plan.Heap = min(worst, max(room-overshoot, container/2))
	return plan
}
