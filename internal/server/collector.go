package server

import (
	"math"
	"os"
	"runtime/debug"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// Go collects once the heap has grown by a share of what is live. No share suits both
// a server that holds 2 MiB between calls, which would collect all the time, and one
// with 30 MiB of templates. So the share is small, and a ballast counts as live. The
// ballast is never touched, so it takes no real memory.
const (
	gcPercent = 10
	// leastGarbage is what the ballast lets build up between two collections.
	leastGarbage = 32 * limit.MiB
	ballastSize  = leastGarbage * 100 / gcPercent
)

var ballast []byte //nolint:unused // It only has to stay reachable.

// TuneCollector applies the plan to the process. GOGC and GOMEMLIMIT win where they are set.
func (p MemoryPlan) TuneCollector() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(p.Heap)
	}
	if os.Getenv("GOGC") != "" {
		return
	}
	softLimit := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(softLimit, math.MaxInt64-ballastSize) + ballastSize)
	debug.SetGCPercent(gcPercent)
	ballast = make([]byte, ballastSize)
}
