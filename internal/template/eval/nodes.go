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

// nodes keep the parts of a program in a few arrays. The garbage collector visits
// every cached program in each cycle, and a large one has ten thousand parts.
type nodes struct {
	// size counts the bytes of the arrays.
	size int64
	// leastArray is in bytes. It spares a large program hundreds of small arrays.
	leastArray int

	texts        pile[literalText]
	printings    pile[printing]
	silents      pile[silent]
	branches     pile[branch]
	outlines     pile[Outline]
	courses      pile[following]
	declarations pile[declaration]
	assignments  pile[assignment]
	selections   pile[selection]
	calls        pile[call]
	lazyEffects  pile[lazyEffects]
	constants    pile[constant]
	chains       pile[chain]
	callees      pile[callee]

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

// A pile hands out the elements of arrays that grow with the demand.
type pile[T any] struct {
	free  []T
	taken int
}

func (p *pile[T]) take(n int, all *nodes) []T {
	if n > len(p.free) {
		each := int(unsafe.Sizeof(p.free[0])) //nolint:gosec // Sizes are small.
		p.free = make([]T, n+max(p.taken/8, all.leastArray/each))
		all.size += int64(len(p.free) * each)
	}
	taken := p.free[:n:n]
	p.free, p.taken = p.free[n:], p.taken+n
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

// outline returns the outline of a block that has these two courses.
func (c *compiler) outline(one, other []statement) *Outline {
	courses := c.courses.take(2, c.nodes)
	courses[0].list, courses[1].list = one, other
	return kept(c, &c.outlines, Outline{program: c.program, courses: courses})
}
