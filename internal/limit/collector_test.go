package limit

import (
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"
)

func residentMiB(t *testing.T) int {
	t.Helper()
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Skip("Only Linux has /proc/self/statm.")
	}
	pages, err := strconv.Atoi(strings.Fields(string(statm))[1])
	if err != nil {
		t.Fatal(err)
	}
	return pages * os.Getpagesize() / MiB
}

func TestTheBallastTakesNoRealMemory(t *testing.T) {
	t.Setenv("GOGC", "")
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))

	// The ballast will lie in pages that were handed out before, as it may after a program's initialisation.
	runtime.KeepAlive(make([]byte, 400*MiB))
	runtime.GC()
	before := residentMiB(t)
	CollectAfter(32*MiB, 10)
	if grown := residentMiB(t) - before; grown > 32 {
		t.Errorf("a ballast of 320 MiB takes %d MiB", grown)
	}
}
