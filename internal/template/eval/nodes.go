package eval

import (
	"strings"
	"unsafe"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// Rough sizes in bytes of what a program holds outside its nodes' arrays.
const (
	literalSize = 16
	routineSize = 256
	// effectsSize is for what a run finds out about a block.
	effectsSize = 256
)

// Size returns roughly the bytes that the program holds, apart from its text.
func (p *Program) Size() int64 { return p.size }

// nodes keep the parts of a program in one array for each type. The garbage collector
// visits every cached program in each cycle, and a large one has ten thousand parts.
type nodes struct {
	// size counts the bytes of the arrays.
	size int64
	// counted says that the text has been compiled once, so that the piles know their sizes.
	counted bool

	texts       pile[literalText]
	printings   pile[printing]
	silents     pile[silent]
	branches    pile[branch]
	courses     pile[following]
	selections  pile[selection]
	calls       pile[call]
	lazyEffects pile[lazyEffects]
	constants   pile[constant]
	chains      pile[chain]
	callees     pile[callee]

	statements    pile[statement]
	argumentLists pile[expression]
	names         pile[string]
	letters       pile[byte]

	// Large templates repeat these by the thousand, so equal ones are kept once.
	wordOf     map[string]string
	constantOf map[any]*constant
	chainOf    map[string]*chain
	calleeOf   map[callee]*callee
	variableOf map[expression]expression
}

// reset readies the nodes for compiling their text.
func (all *nodes) reset() {
	all.size = 0
	all.wordOf, all.constantOf, all.chainOf = map[string]string{}, map[any]*constant{}, map[string]*chain{}
	all.calleeOf, all.variableOf = map[callee]*callee{}, map[expression]expression{}
}

// A pile hands out the elements of one array. Until it knows how long that must be, it allocates them as they come.
type pile[T any] struct {
	free  []T
	count int
}

func (p *pile[T]) take(n int, all *nodes) []T {
	all.size += int64(n) * int64(unsafe.Sizeof(p.free[0])) //nolint:gosec // Sizes are small.
	if !all.counted {
		p.count += n
		return make([]T, n)
	}
	if n > len(p.free) {
		p.free = make([]T, p.count)
	}
	taken := p.free[:n:n]
	p.free = p.free[n:]
	return taken
}

// kept returns a copy of a node in its pile.
func kept[T any](c *compiler, in *pile[T], node T) *T {
	at := &in.take(1, c.nodes)[0]
	*at = node
	return at
}

// longestWord is the length up to which a literal is likely to be a key.
const longestWord = 64

// word returns the one copy of a name or a key. A run compares these all the time, so they lie close together.
func (c *compiler) word(text string) string {
	own, known := c.wordOf[text]
	if !known {
		own = wire.String(append(c.letters.take(len(text), c.nodes)[:0], text...))
		c.wordOf[text] = own
	}
	return own
}

// constant returns the one constant for a literal.
func (c *compiler) constant(x any) *constant {
	if c.constantOf[x] == nil {
		if text, isText := x.(string); isText && len(text) <= longestWord {
			x = c.word(text)
		}
		c.size += literalSize
		c.constantOf[x] = kept(c, &c.constants, constant{Data: x})
	}
	return c.constantOf[x]
}

// slotted returns the one expression for a variable.
func (c *compiler) slotted(e expression) expression {
	if c.variableOf[e] == nil {
		c.size += literalSize
		c.variableOf[e] = e
	}
	return c.variableOf[e]
}

// callee returns the one copy of a callee.
func (c *compiler) callee(like callee) *callee {
	if c.calleeOf[like] == nil {
		c.calleeOf[like] = kept(c, &c.callees, like)
	}
	return c.calleeOf[like]
}

// chain returns the one chain for these names.
func (c *compiler) chain(names []string) *chain {
	key := strings.Join(names, ".")
	if c.chainOf[key] == nil {
		own := c.names.take(len(names), c.nodes)
		for i, name := range names {
			own[i] = c.word(name)
		}
		c.chainOf[key] = kept(c, &c.chains, chain{names: own})
	}
	return c.chainOf[key]
}

// setCourses gives a block its body and its else.
func (c *compiler) setCourses(b *block, body, otherwise []statement) {
	b.outline.program, b.outline.courses = c.program, c.courses.take(2, c.nodes)
	b.outline.courses[0].list, b.outline.courses[1].list = body, otherwise
}
