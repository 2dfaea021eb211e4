package eval

import (
	"strings"
	"unsafe"
)

// Rough sizes in bytes of what a program holds outside its nodes' arrays.
const (
	constantSize = 48
	routineSize  = 256
	// effectsSize includes what a run finds out about the block.
	effectsSize = 320
)

// Size returns roughly the bytes that the program holds, apart from its text.
func (p *Program) Size() int64 { return p.size }

// nodes keep the parts of a program in a few arrays. The garbage collector visits
// every cached program in each cycle, and a large one has ten thousand parts.
type nodes struct {
	// size counts the bytes of the arrays.
	size int64

	sites        pile[Site]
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

	statements    pile[statement]
	argumentLists pile[expression]
	names         pile[string]
	courseLists   pile[*following]

	// Large templates repeat these by the thousand, so equal ones are kept once.
	leaves  map[expression]expression
	chains  map[string][]string
	callees map[string]*callee
}

// A pile hands out the elements of arrays that grow with the demand.
type pile[T any] struct {
	free  []T
	taken int
}

func (p *pile[T]) take(n int, size *int64) []T {
	if n > len(p.free) {
		p.free = make([]T, n+p.taken/8)
		*size += int64(len(p.free)) * int64(unsafe.Sizeof(p.free[0])) //nolint:gosec // Sizes are small.
	}
	taken := p.free[:n:n]
	p.free, p.taken = p.free[n:], p.taken+n
	return taken
}

// kept returns a copy of a node in its pile.
func kept[T any](c *compiler, in *pile[T], node T) *T {
	at := &in.take(1, &c.size)[0]
	*at = node
	return at
}

// leaf returns the one expression for a constant or a variable.
func (n *nodes) leaf(e expression) expression {
	if n.leaves[e] == nil {
		n.size += constantSize
		n.leaves[e] = e
	}
	return n.leaves[e]
}

// callee returns the one callee for a function.
func (n *nodes) callee(name string, fn *Func) *callee {
	if n.callees[name] == nil {
		n.size += constantSize
		n.callees[name] = &callee{name: name, fn: fn}
	}
	return n.callees[name]
}

// chain returns the one slice for these field names.
func (n *nodes) chain(names []string) []string {
	key := strings.Join(names, ".")
	if n.chains[key] == nil {
		n.chains[key] = append(n.names.take(len(names), &n.size)[:0], names...)
	}
	return n.chains[key]
}

// outline returns the outline of a block that has these two courses.
func (c *compiler) outline(one, other []statement) *Outline {
	courses := c.courseLists.take(2, &c.size)
	courses[0], courses[1] = kept(c, &c.courses, following{list: one}), kept(c, &c.courses, following{list: other})
	return kept(c, &c.outlines, Outline{program: c.program, courses: courses})
}
