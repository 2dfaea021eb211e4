package server

import (
	"os"
	"runtime/debug"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// A server holds from 2 MiB between calls to 30 MiB of templates, and should be small with either.
const (
	leastGarbage = 32 * limit.MiB
	gcPercent    = 10
)

// TuneCollector applies the plan to the process. GOGC and GOMEMLIMIT win where they are set.
func (p MemoryPlan) TuneCollector() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(p.Heap)
	}
	limit.CollectAfter(leastGarbage, gcPercent)
}
