package cli

import (
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// A simulation keeps little and drops much, so by default a third of its time would go to
// collecting. A fleet stays live, and room for as much garbage again would cost too much memory.
const (
	leastGarbage = 144 * limit.MiB
	gcPercent    = 50
)

var tuneCollector = sync.OnceFunc(func() { limit.CollectAfter(leastGarbage, gcPercent) })
