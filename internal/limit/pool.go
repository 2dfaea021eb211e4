package limit

import (
	"context"
	"runtime"
	"time"
)

// DefaultHeavyCalls is how many heavy calls run at once when no flag is given.
const DefaultHeavyCalls = 2

// A call turns heavy when it passes either of these. Ordinary calls stay far
// below both, so runaway templates never make them queue.
const (
	heavyMemory = 16 * MiB
	heavyTime   = 250 * time.Millisecond
)

// A Pool hands out budgets, and makes heavy calls take turns.
type Pool struct {
	limits Limits
	// A call that computes for long doesn't keep a large one from its turn.
	large, slow, detached chan struct{}
}

// NewPool returns a Pool in which that many large calls, and that many slow
// ones, run at once.
func NewPool(limits Limits, heavyCalls int) *Pool {
	turns := func() chan struct{} { return make(chan struct{}, heavyCalls) }
	return &Pool{limits: limits, large: turns(), slow: turns(), detached: turns()}
}

// Start returns the budget of a call that starts now. The caller must Close it.
func (p *Pool) Start(ctx context.Context) *Budget {
	return &Budget{pool: p, ctx: ctx, started: time.Now(), review: min(heavyMemory, p.limits.Memory)}
}

// collectAndFreeLargeTurn follows a large call that was stopped, and so may have left its
// whole limit behind as garbage. The next would grow beside that faster than the collector frees it.
func (p *Pool) collectAndFreeLargeTurn() {
	runtime.GC()
	<-p.large
}

// NewBudget returns a budget with the default limits that shares no pool.
func NewBudget(ctx context.Context) *Budget {
	return NewPool(Defaults(), 1).Start(ctx)
}
