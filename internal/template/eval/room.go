package eval

import (
	"sync/atomic"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A room is how long a run's slices grew. The next run of the program starts with
// slices of that size, since growing them would allocate five times as much.
type room struct{ text, spans, notes, stack atomic.Int32 }

// The most room that a run starts with, for no budget is charged for it.
const mostText, mostSpans, mostNotes, mostSlots = 1 << 20, 1 << 15, 1 << 13, 1 << 12

func (s *room) give(r *run) {
	r.out.text = make([]byte, 0, s.text.Load())
	r.out.spans = make([]Span, 0, s.spans.Load())
	r.out.notes = make([]Note, 0, s.notes.Load())
	r.stack = make([]value.Value, 0, s.stack.Load())
}

func (s *room) learn(r *run) {
	adjust(&s.text, r.out.longest.text, mostText)
	adjust(&s.spans, r.out.longest.spans, mostSpans)
	adjust(&s.notes, r.out.longest.notes, mostNotes)
	adjust(&s.stack, r.tallest, mostSlots)
}

// adjust follows a rise at once and a fall slowly, since one Composition has XRs of many sizes.
func adjust(size *atomic.Int32, used, most int) {
	last := int(size.Load())
	size.Store(int32(min(max(used+used/32, last-last/16), most))) //nolint:gosec // most is small.
}
