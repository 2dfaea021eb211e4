package limit

import (
	"context"
	"strconv"
	"time"
)

// ticksPerCheck spaces out looks at the clock, which cost more than most steps.
const ticksPerCheck = 256

// bytesPerTick makes work on large values count as many steps.
const bytesPerTick = 256

// A Budget is what one call may still spend. It isn't safe for concurrent use.
type Budget struct {
	pool    *Pool
	ctx     context.Context //nolint:containedctx // A Budget lives for one call.
	started time.Time
	ticks   int64

	// used overstates what the call holds, since it counts garbage too. When it
	// passes review, live gives the true figure.
	used, review int64
	live         func() int64

	large, slow, closed bool
	// spent is the limit that the call has passed. Every later look finds it.
	spent error
}

// Limits returns the limits that the budget enforces.
func (b *Budget) Limits() Limits { return b.pool.limits }

// CountLive lets the budget forget garbage: live returns how many of the bytes
// charged from now on are still held. Pass nil to stop.
func (b *Budget) CountLive(live func() int64) {
	// Whether the template had to be compiled must not move the place of a limit.
	b.live = live
	if live != nil {
		b.used = 0
	}
}

// ForgetGarbage asks what is live, if that may be much less than what is counted.
// It leaves the later stages of a call their room.
func (b *Budget) ForgetGarbage() {
	if b.used > b.review/2 {
		b.used = min(b.used, b.live())
	}
}

// Tick counts one small step of work, and now and then calls Check.
func (b *Budget) Tick() error {
	b.ticks++
	if b.ticks < ticksPerCheck {
		return nil
	}
	return b.Check()
}

// Work is Tick, and that many steps more.
func (b *Budget) Work(steps int) error {
	b.ticks += int64(steps) + 1
	if b.ticks < ticksPerCheck {
		return nil
	}
	return b.Check()
}

// Cancelled reports whether the caller has gone. Unlike Check, it never waits.
func (b *Budget) Cancelled() bool { return b.ctx.Err() != nil }

// Check returns an error once the call is cancelled or out of time. It makes a
// call that has run for long wait for its turn.
func (b *Budget) Check() error {
	b.ticks = 0
	return b.stop(b.check())
}

// stop makes an error final, so that code which can't return one may drop it.
func (b *Budget) stop(err error) error {
	if err != nil {
		b.spent, b.ticks = err, ticksPerCheck
	}
	return err
}

func (b *Budget) check() error {
	elapsed := time.Since(b.started)
	switch {
	case b.spent != nil:
		return b.spent
	case elapsed > b.pool.limits.Time:
		return b.TimeError()
	case b.ctx.Err() != nil:
		return ErrCancelled
	case elapsed > heavyTime && !b.slow && !b.large:
		return b.await(b.pool.slow, &b.slow)
	}
	return nil
}

// remaining returns the time that the call has left.
func (b *Budget) remaining() time.Duration { return b.pool.limits.Time - time.Since(b.started) }

// TimeError returns the error of a call that is, or would run, out of time.
func (b *Budget) TimeError() error {
	return &Error{Name: timeLimit, Amount: b.pool.limits.Time.String(), Flag: "--max-render-time"}
}

// Charge counts bytes that are about to be allocated, and refuses those that
// would pass the memory limit.
func (b *Budget) Charge(bytes int64) error {
	if bytes < 0 || bytes > b.review-b.used {
		if err := b.makeRoom(bytes); err != nil {
			return b.stop(err)
		}
	}
	b.used += bytes
	return b.Work(int(bytes / bytesPerTick))
}

func (b *Budget) makeRoom(bytes int64) error {
	if b.spent != nil {
		return b.spent
	}
	if bytes < 0 || bytes > b.pool.limits.Memory {
		return b.memoryError()
	}
	needed := bytes
	if b.live != nil {
		b.used = min(b.used, b.live())
		// Without slack, a call near a threshold would be counted at every step.
		needed += b.review / 16
	}
	if b.used+needed <= b.review {
		return nil
	}
	if b.used+bytes > b.pool.limits.Memory || b.review == b.pool.limits.Memory {
		return b.memoryError()
	}
	b.review = b.pool.limits.Memory
	return b.await(b.pool.large, &b.large)
}

// Pause waits for something outside the call. That time isn't counted.
func (b *Budget) Pause(d time.Duration) error {
	select {
	case <-time.After(d):
		b.started = b.started.Add(d)
		return nil
	case <-b.ctx.Done():
		return ErrCancelled
	}
}

// Nest returns an Error if depth passes the nesting limit.
func (b *Budget) Nest(depth int) error {
	if depth > b.pool.limits.Depth {
		return &Error{Name: "nesting", Amount: strconv.Itoa(b.pool.limits.Depth), Flag: "--max-depth"}
	}
	return nil
}

// Close gives up the call's turns.
func (b *Budget) Close() {
	switch {
	case b.large && b.spent != nil:
		b.live = nil
		go b.pool.collectAndFreeLargeTurn()
	case b.large:
		<-b.pool.large
	}
	if b.slow {
		<-b.pool.slow
	}
	b.large, b.slow, b.closed = false, false, true
}

// Open reports whether the call is still running.
func (b *Budget) Open() bool { return !b.closed }

func (b *Budget) await(turns chan struct{}, held *bool) error {
	if b.closed { // Nobody would give the turn back.
		return ErrCancelled
	}
	// A call that is out of time must not blame others while a turn is free.
	select {
	case turns <- struct{}{}:
		*held = true
		return nil
	default:
	}
	timeout := time.NewTimer(b.remaining())
	defer timeout.Stop()
	select {
	case turns <- struct{}{}:
		*held = true
		return nil
	case <-b.ctx.Done():
		return ErrCancelled
	case <-timeout.C:
		return &Error{Name: concurrencyLimit, Amount: strconv.Itoa(cap(turns)) + " heavy calls", Flag: "--max-heavy-calls"}
	}
}

func (b *Budget) memoryError() error {
	return &Error{Name: "memory", Amount: mebibytes(b.pool.limits.Memory), Flag: "--max-render-memory"}
}
