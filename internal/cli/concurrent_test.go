package cli

import (
	"runtime"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/simulate/simulatetest"
)

// Under the race detector, this shows that the parts of a command share their files safely.
func TestConcurrentPartsOfACommand(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	t.Run("test", func(t *testing.T) {
		commandIn(t, nil, "test", examples(t))("failed. Skipped 1 step: compose.")
	})
	t.Run("audit", func(t *testing.T) {
		commandIn(t, nil, "audit", examples(t)+"/mattermost", "--statuses", examples(t)+"/mattermost/statuses.yaml")("0 findings, from 28 outages of 1 XR.")
	})
	t.Run("audit with findings", func(t *testing.T) {
		commandIn(t, map[string]string{"xr.yaml": simulatetest.XR, "c.yaml": simulatetest.Chain(6, 2, "small", true)}, "audit", ".")("4 findings, from 31 outages of 1 XR.")
	})
	t.Run("diff", func(t *testing.T) {
		files := map[string]string{"old/c.yaml": simulatetest.Chain(4, 2, "small", false), "new/c.yaml": simulatetest.Chain(3, 2, "large", false), "live.yaml": simulatetest.Export(0, 8, 4, 2)}
		commandIn(t, files, "diff", "old", "new", "-o", "live.yaml")("0 created, 24 changed, 0 replaced, 8 deleted, in 8 of 8 XRs.")
	})
}
