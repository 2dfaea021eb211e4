// Package parallel spreads a command's independent parts over the machine's cores.
package parallel

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// Map returns the result of each item, in order. After an error it starts no further
// item, and returns that of the earliest, so the outcome doesn't depend on timing.
func Map[T, R any](items []T, progress story.Progress, do func(T) (R, error)) ([]R, error) {
	results, errs := make([]R, len(items)), make([]error, len(items))
	var done atomic.Int64
	workers, failed := errgroup.WithContext(context.Background())
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(items) && failed.Err() == nil; i++ {
		workers.Go(func() error {
			results[i], errs[i] = do(items[i])
			progress(int(done.Add(1)), len(items))
			return errs[i]
		})
	}
	_ = workers.Wait() // It gives the first error in time, not in order.
	return results, cmp.Or(errs...)
}
