package limit

import (
	"fmt"
	"time"
)

// Detach runs work that can't be interrupted, such as generating a key, and
// waits for it only while the call lasts. Work that is left behind keeps a turn
// until it ends, so it can't pile up. After an error, what work writes must not
// be read.
func (b *Budget) Detach(work func()) error {
	// A large call's work holds its memory, so it keeps that call's turn.
	turns, held := b.pool.large, &b.large
	if !b.large {
		turns, held = b.pool.detached, new(bool)
		if err := b.await(turns, held); err != nil {
			return err
		}
	}
	var panicked error
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() {
			if p := recover(); p != nil {
				panicked = fmt.Errorf("%v", p)
			}
		}()
		work()
	}()
	timeout := time.NewTimer(b.remaining())
	defer timeout.Stop()
	stopped := ErrCancelled
	select {
	case <-done:
		if !b.large {
			<-turns
		}
		return panicked
	case <-b.ctx.Done():
	case <-timeout.C:
		stopped = b.TimeError()
	}
	*held = false
	go func() {
		<-done
		<-turns
	}()
	return b.stop(stopped)
}

// Large reports whether one step that allocates that many bytes is worth detaching.
// A call that has been charged for them has its turn already.
func Large(bytes int64) bool { return bytes > heavyMemory }
