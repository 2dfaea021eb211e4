package eval

import (
	"slices"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// mostSteps keeps an analysis, which can't be interrupted, to some milliseconds.
const mostSteps = 4 << 20

// An analysis finds a block's effects by reading it, without running it.
type analysis struct {
	program *Program
	found   effects
	// frame has the aliases of the variables that the block has set. In the
	// block's own routine, any other variable is an alias of itself.
	frame *frame
	// stored has what the block has put into the values that it made, and stores
	// counts it. escaped is what it has put into older variables and maps.
	stored  map[*call][]stored
	stores  int
	escaped aliases
	// grew says that something was learnt, so a loop must be read again.
	grew bool
	// loopKey is the slot of the key, if the block is a loop that has one.
	loopKey int
	// followed counts the helpers that were read.
	followed int
	steps    int
	// named are the slots of the older variables that the block uses.
	named []int
}

type stored struct {
	key    string
	values aliases
}

type frame struct {
	routine  *routine
	caller   *frame
	declared map[int]bool
	holds    map[int]aliases
}

// effectsSince returns how to get the effects of the block just compiled, or
// nil if the count of writes hasn't moved.
func (c *compiler) effectsSince(writes int, repeats bool, read func(*analysis)) *lazyEffects {
	if c.writes == writes {
		return nil
	}
	return c.effectsOf(repeats, read)
}

func (c *compiler) effectsOf(repeats bool, read func(*analysis)) *lazyEffects {
	c.size += effectsSize
	l := &c.lazyEffects.take(1, c.nodes)[0]
	l.program, l.repeats, l.read = c.program, repeats, read
	return l
}

// lazyEffects are a block's, worked out when a run first needs them.
type lazyEffects struct {
	program *Program
	repeats bool
	read    func(*analysis)

	once  sync.Once
	found *effects
}

func (l *lazyEffects) get() *effects {
	l.once.Do(func() { l.found, l.read = l.analyse(), nil })
	return l.found
}

func (l *lazyEffects) analyse() *effects {
	a := &analysis{program: l.program, stored: map[*call][]stored{}, frame: newFrame(nil, nil)}
	l.read(a)
	if l.repeats {
		a.repeat(l.read)
	}
	if !a.spend(0) {
		return roughEffects(l.program, l.read)
	}
	return a.result()
}

// roughEffects assumes that a block too tangled to follow changes all that it names.
func roughEffects(p *Program, read func(*analysis)) *effects {
	a := &analysis{program: p, frame: newFrame(nil, nil), steps: mostSteps}
	read(a)
	slices.Sort(a.named)
	for _, slot := range slices.Compact(a.named) {
		all := alias{slot: slot, deep: true}
		a.found.move(all)
		a.found.changes = append(a.found.changes, change{target: all, Change: value.Change{AnyKey: true, Deep: true}})
	}
	a.found.rough = true
	return a.result()
}

// spend counts steps, and reports whether the analysis may go on.
func (a *analysis) spend(steps int) bool {
	a.steps += steps
	return a.steps < mostSteps
}

func newFrame(t *routine, caller *frame) *frame {
	return &frame{routine: t, caller: caller, declared: map[int]bool{}, holds: map[int]aliases{}}
}

// repeat reads a loop's body until nothing more is learnt from it.
func (a *analysis) repeat(read func(*analysis)) {
	grew := a.grew
	for again := true; again; again = a.grew && a.spend(0) {
		a.grew = false
		read(a)
		grew = grew || a.grew
	}
	a.grew = grew
}

func (a *analysis) result() *effects {
	for i, c := range a.found.changes {
		if slices.Contains(a.found.assigned, c.keySlot) {
			a.found.changes[i].keySlot = 0
		}
		if slices.Contains(a.found.assigned, c.lastStepSlot) {
			a.found.changes[i].lastStepSlot = 0
		}
		a.found.changes[i].byLoopKey = c.byLoopKey && a.loopKey != 0
	}
	for _, as := range slices.SortedStableFunc(slices.Values(a.held(a.escaped)), func(x, y alias) int { return x.slot - y.slot }) {
		if as.maker == nil {
			a.found.move(as)
		}
	}
	for _, slots := range []*[]int{&a.found.assigned, &a.found.kept} {
		slices.Sort(*slots)
		*slots = slices.Compact(*slots)
	}
	// A copy, since the program keeps it, and mustn't keep the analysis.
	return &effects{
		assigned: slices.Clone(a.found.assigned), kept: slices.Clone(a.found.kept),
		changes: slices.Clone(a.found.changes), moved: slices.Clone(a.found.moved), rough: a.found.rough,
	}
}

func (a *analysis) list(list []statement) {
	for _, s := range list {
		a.spend(16)
		s.analyse(a)
	}
}

func (a *analysis) older(slot int) bool { return a.frame.caller == nil && !a.frame.declared[slot] }

// learn returns known with more added, and notes if that is news.
func (a *analysis) learn(known, more aliases) aliases {
	all := a.join(known, more...)
	a.grew = a.grew || len(all) > len(known)
	return all
}

func (a *analysis) declare(slot int, as aliases) {
	a.frame.declared[slot] = true
	a.frame.holds[slot] = a.join(a.frame.holds[slot], as...)
}

func (a *analysis) assign(slot int, as aliases) {
	a.frame.holds[slot] = a.learn(a.frame.holds[slot], as)
	if slot == a.loopKey && a.frame.caller == nil {
		a.loopKey = 0
	}
	if a.older(slot) {
		a.found.assigned = append(a.found.assigned, slot)
		a.escape(as)
	}
}

func (a *analysis) escape(as aliases) { a.escaped = a.join(a.escaped, as...) }

// join returns as with more added, or as alone once the steps are spent.
func (a *analysis) join(as aliases, more ...alias) aliases {
	if !a.spend((1 + len(as) + len(more)) * len(more)) {
		return as
	}
	return as.with(more...)
}

// store records that values may be put under a key of the targets. What goes
// into an older map is followed at run time, as a possible alias of what is there.
func (a *analysis) store(targets aliases, key string, values aliases) {
	for _, target := range targets {
		if target.maker == nil {
			a.escape(values)
			continue
		}
		held := a.stored[target.maker]
		if !a.spend(len(held)) {
			return
		}
		i := slices.IndexFunc(held, func(e stored) bool { return e.key == key })
		if i < 0 {
			i, held = len(held), append(held, stored{key: key})
			a.grew, a.stores = true, a.stores+1
		}
		all := a.learn(held[i].values, values)
		a.stores += len(all) - len(held[i].values)
		held[i].values, a.stored[target.maker] = all, held
	}
}

// part returns the aliases of what a value holds under a key.
func (a *analysis) part(of aliases, key string) aliases {
	var out aliases
	for _, whole := range of {
		if whole.maker == nil {
			out = a.join(out, whole.part(key))
			continue
		}
		if whole.maker.fn.Shares == SharesNothing { // Its parts are new too.
			out = a.join(out, whole)
		}
		if !a.spend(len(a.stored[whole.maker])) {
			break
		}
		for _, e := range a.stored[whole.maker] {
			if sameKey(e.key, key) {
				out = a.join(out, e.values...)
			}
		}
	}
	return out
}

// held returns the aliases with all that new values among them hold.
func (a *analysis) held(as aliases) aliases {
	for i := 0; i < len(as) && a.spend(len(a.stored[as[i].maker])); i++ {
		for _, e := range a.stored[as[i].maker] {
			as = a.join(as, e.values...)
		}
	}
	return as
}

// anywhere returns the aliases of a value and all its parts.
func (a *analysis) anywhere(of aliases) aliases {
	var out aliases
	for _, part := range a.held(of) {
		part.deep = part.maker == nil
		out = a.join(out, part)
	}
	return out
}

func (a *analysis) change(targets aliases, c change) {
	if c.Deep {
		targets = a.held(targets)
	}
	for _, target := range targets {
		if one := c; target.maker == nil && a.spend(len(a.found.changes)) {
			one.target, one.Deep = target, c.Deep || target.deep
			a.found.changes = appendOnce(a.found.changes, one)
		}
	}
}
