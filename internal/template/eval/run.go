package eval

import (
	"errors"
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Rough sizes in bytes, for the budget.
const (
	faultSize = 1024
	slotSize  = 48
	// levelSize is the Go stack that a level of blocks takes, doubled as stacks are.
	levelSize = 3 << 10
	// Growing a stack can't be interrupted, so levels past tallStack are charged tallFactor times over.
	tallStack, tallFactor = 20_000, 8
)

// chainEnds is how many helpers a message names at each end of a long chain.
const chainEnds = 3

// A run is the state of one execution of a program.
type run struct {
	tracker *value.Tracker
	program *Program
	out     output
	faults  []*value.Fault

	// stack has the frames of the running routines, and the arguments of calls
	// being made. base is where the innermost frame starts.
	stack []value.Value
	base  int
	// tallest is the greatest length that the stack has had.
	tallest int
	calls   []activation
	// height sums the heights of the running routines.
	height int

	// condition is the provenance of all the decisions that led here.
	condition *value.Provenance
	// pass is the state of the innermost loop.
	pass *pass
	// site is where the run is, for a limit's message.
	site *Site
	// outermost is the site of the outermost loop or helper that is running.
	outermost *Site
	// stopped is the limit that ended the run, with its place.
	stopped error
	// made has the templates that the run compiled, by their text.
	made map[madeKey]*Program
	// hidden is the site of the secret template that is running, if one is.
	hidden *Site

	// ranged has the entries of the maps that running loops go through.
	ranged [][]value.Entry

	// Room for the call being made, and its plain arguments.
	call  Call
	plain [6]any
}

type activation struct {
	helper string
	site   *Site
}

// Run runs the program on data. It returns an error only if it passes a limit:
// the template's own errors are the output's Faults.
func (p *Program) Run(tracker *value.Tracker, data value.Value) (*Output, error) {
	r := &run{tracker: tracker, program: p}
	r.call = Call{Tracker: tracker, run: r}
	p.room.give(r)
	defer tracker.Attach(r, p.mutable)()
	r.invoke(p.main, data)
	if r.halted() {
		return nil, r.stopped
	}
	out := r.out.finish(r.faults)
	out.Tracker = tracker
	p.room.learn(r)
	return out, nil
}

// invoke runs a routine in a new frame.
func (r *run) invoke(t *routine, dot value.Value) {
	base, pass := r.base, r.pass
	r.base, r.pass = r.reserve(t.slots), nil
	r.height += t.height
	r.stack[r.base], r.stack[r.base+1] = dot, dot
	size := int64(slotSize*t.slots + levelSize*t.height)
	if r.height > tallStack {
		size *= tallFactor
	}
	if r.tracker.Keep(size) && r.tracker.OK(r.tracker.Budget().Nest(r.height/(10*syntaxPerLevel))) {
		r.exec(t.body)
	}
	r.halted()
	r.tracker.Keep(-size)
	r.height -= t.height
	r.stack = r.stack[:r.base]
	r.base, r.pass = base, pass
}

// reserve adds n empty values to the stack, and returns the index of the first.
func (r *run) reserve(n int) int {
	first := len(r.stack)
	if first+n > cap(r.stack) {
		r.stack = slices.Grow(r.stack, n)
	}
	r.stack, r.tallest = r.stack[:first+n], max(r.tallest, first+n)
	for i := first; i < len(r.stack); i++ {
		r.stack[i].Data, r.stack[i].From = nil, nil // For a few values, this is quicker than clear.
	}
	return first
}

func (r *run) slot(i int) *value.Value { return &r.stack[r.base+i] }

func (r *run) exec(list []statement) jump {
	for _, s := range list {
		if j := s.exec(r); j != jumpNone {
			return j
		}
		if r.tracker.Err() != nil {
			r.halted()
			return jumpBreak
		}
	}
	return jumpNone
}

// enter notes that a loop or helper starts. Its result is for leave.
func (r *run) enter(site *Site) (outer *Site) {
	outer = r.outermost
	if outer == nil {
		r.outermost = site
	}
	return outer
}

func (r *run) leave(outer *Site) {
	r.halted()
	r.outermost = outer
}

// halted reports whether a limit has ended the run, and notes where it did.
func (r *run) halted() bool {
	err := r.tracker.Err()
	if err == nil || r.stopped != nil {
		return err != nil
	}
	r.stopped = err
	site, chain := r.site, r.chain()
	// Time runs out at a random place, so name the outermost loop: a message must not change from call to call.
	if limit.ByTheClock(err) && r.outermost != nil {
		site, chain = r.outermost, nil
	}
	if site != nil && !errors.Is(err, limit.ErrCancelled) {
		where, text := r.shown(site).Describe()
		r.stopped = message.Problem{Place: where, Cause: value.Failure{Expression: text, Cause: err, Helpers: chain}}
	}
	return true
}

// shown returns the site to name in a message.
func (r *run) shown(site *Site) *Site {
	if r.hidden != nil {
		return r.hidden
	}
	return site
}

// fault records an error, and returns the unknown value that takes the place of
// the result. inputs is the provenance of what led to it.
func (r *run) fault(site *Site, err error, inputs *value.Provenance) value.Value {
	if limit.Stops(err) {
		r.tracker.OK(err)
	}
	if !r.tracker.Keep(faultSize) {
		r.site = site
		r.halted()
		return value.Value{}
	}
	f := &value.Fault{Inputs: value.Join(inputs, r.condition).Derived(), Deliberate: errors.As(err, new(Deliberate))}
	f.OfShape = errors.As(err, new(Discreet))
	f.Cause, f.Helpers = message.Text(message.Shorten(err.Error(), longestCause)), r.chain()
	mayQuoteSecret := inputs.Secret() && !f.OfShape
	if r.hidden != nil || mayQuoteSecret {
		f.Cause = message.Text("it failed on a secret value, so its message is withheld")
	}
	f.Place, f.Expression = r.shown(site).Describe()
	r.faults = append(r.faults, f)
	return value.Value{From: value.Failed(f)}
}

// chain returns the running helpers, less the middle of a long chain.
func (r *run) chain() []value.Call {
	var chain []value.Call
	for i := 0; i < len(r.calls); i++ {
		if i == chainEnds {
			i = max(i, len(r.calls)-chainEnds)
		}
		where, _ := r.calls[i].site.Describe()
		chain = append(chain, value.Call{Helper: r.calls[i].helper, Place: where})
	}
	return chain
}

// A Deliberate error is one that the template raised on purpose.
type Deliberate string

func (e Deliberate) Error() string { return string(e) }

// A Discreet error quotes no value, so it is shown even if a secret caused it.
type Discreet string

func (e Discreet) Error() string { return string(e) }

// discreetf formats a Discreet error.
func discreetf(format string, args ...any) error { return Discreet(fmt.Sprintf(format, args...)) }
