package template

import (
	"cmp"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
)

// DefaultCacheSize is the memory for compiled templates when nothing else sets it.
const DefaultCacheSize = 64 * limit.MiB

const (
	// mostPrograms keeps a stream of ever-new small templates from filling a large cache.
	mostPrograms = 4096
	// hugeShare is the part of the cache, one in so many, above which a program is huge.
	hugeShare = 8
)

// A Renderer compiles templates, and remembers as many as fit in its memory. It
// is safe for concurrent use.
//
// Crossplane polls its XRs in turn, so dropping the least recently used program
// would drop each just before its next use, once they don't all fit. Dropping the
// older of two random ones keeps most hits, and still clears out the unused. A
// huge program gets only the room that the others leave free.
type Renderer struct {
	seed maphash.Seed

	mu             sync.Mutex
	ordinary, huge map[uint64]*cached
	capacity, size int64
	// uses counts the lookups, and so serves as a clock.
	uses uint64
}

type cached struct {
	program *Program
	lastUse uint64
}

// New returns a Renderer that has compiled nothing yet, and keeps up to that
// many bytes of programs.
func New(capacity int64) *Renderer {
	return &Renderer{seed: maphash.MakeSeed(), capacity: capacity, ordinary: map[uint64]*cached{}, huge: map[uint64]*cached{}}
}

// Cached returns the template's program if it is at hand.
func (r *Renderer) Cached(t Template) (*Program, bool) {
	p := r.use(t.hash(r.seed))
	if p == nil || !p.template.equal(t) {
		return nil, false
	}
	return p, true
}

func (r *Renderer) use(key uint64) *Program {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := r.ordinary[key]
	if c == nil {
		c = r.huge[key]
	}
	r.uses++
	if c == nil {
		return nil
	}
	c.lastUse = r.uses
	return c.program
}

// Compile returns the template's program. Its error names the place.
func (r *Renderer) Compile(t Template, b *limit.Budget) (*Program, error) {
	if p, ok := r.Cached(t); ok {
		return p, nil
	}
	p, err := compile(t, b)
	if err != nil {
		return nil, err
	}
	r.keep(t.hash(r.seed), p)
	return p, nil
}

// Size returns the bytes that the cached programs take.
func (r *Renderer) Size() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.size
}

func (r *Renderer) keep(key uint64, p *Program) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.drop(r.ordinary, key)
	r.drop(r.huge, key)
	among := r.ordinary
	if p.size > r.capacity/hugeShare {
		among = r.huge
		if p.size > r.capacity-r.size+sizeOf(r.huge) {
			return
		}
	}
	for r.size+p.size > r.capacity && len(r.huge) > 0 {
		r.dropOne(r.huge)
	}
	for r.size+p.size > r.capacity || len(r.ordinary) >= mostPrograms {
		r.dropOne(r.ordinary)
	}
	among[key] = &cached{program: p, lastUse: r.uses}
	r.size += p.size
}

func sizeOf(programs map[uint64]*cached) (size int64) {
	for _, c := range programs {
		size += c.program.size
	}
	return size
}

// dropOne drops the older of the first two programs in the map's random order.
func (r *Renderer) dropOne(programs map[uint64]*cached) {
	two := make([]uint64, 0, 2)
	for key := range programs {
		two = append(two, key)
		if len(two) == 2 {
			break
		}
	}
	r.drop(programs, slices.MinFunc(two, func(a, b uint64) int { return cmp.Compare(programs[a].lastUse, programs[b].lastUse) }))
}

func (r *Renderer) drop(programs map[uint64]*cached, key uint64) {
	if c := programs[key]; c != nil {
		r.size -= c.program.size
		delete(programs, key)
	}
}

func (t Template) eachPart(visit func(source.Part)) {
	for _, part := range t.Parts {
		visit(part)
	}
	for _, parts := range t.Libraries {
		for _, part := range parts {
			visit(part)
		}
	}
}

func (t Template) hash(seed maphash.Seed) uint64 {
	sum := maphash.Comparable(seed, t.delims())
	for _, option := range t.Options {
		sum = 31*sum + maphash.String(seed, option)
	}
	t.eachPart(func(p source.Part) { sum = 31*sum + maphash.Comparable(seed, p) })
	return sum
}

func (t Template) equal(o Template) bool {
	return t.delims() == o.delims() && slices.Equal(t.Options, o.Options) && slices.Equal(t.Parts, o.Parts) &&
		slices.EqualFunc(t.Libraries, o.Libraries, slices.Equal)
}
