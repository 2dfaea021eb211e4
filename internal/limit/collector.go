package limit

import (
	"math"
	"os"
	"runtime/debug"
	"strings"
)

// ballast is a Builder since that doesn't clear its memory. make does, all of it, if any page was used before.
var ballast strings.Builder

// CollectAfter makes the collector wait for that many bytes of garbage, plus a percentage
// of what is live. It does nothing if the user has set GOGC. Call it once.
//
// Go knows only the percentage, and none suits both a small heap, which would be collected
// all the time, and a large one. So a ballast counts as live. It is never touched, so it
// takes no real memory, and the soft limit is raised by its size.
func CollectAfter(leastGarbage int64, percent int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	size := leastGarbage * 100 / int64(percent)
	softLimit := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(softLimit, math.MaxInt64-size) + size)
	debug.SetGCPercent(percent)
	ballast.Grow(int(size))
}
