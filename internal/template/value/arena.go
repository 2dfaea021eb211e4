package value

import (
	"reflect"
	"slices"
)

// An arena allocates in batches the small things that one run makes by the thousand.
type arena struct {
	provenances slab[Provenance]
	ties        slab[ties]
	evidence    slab[Evidence]
	paths       slab[Path]
	outcomes    slab[Outcome]
	sources     slab[Source]
	maps        slab[Map]
	entries     slab[Entry]
	lookups     slab[Lookup]
	// These are used only in a traced run.
	rarities slab[rarities]
	keys     slab[string]

	sourceSets  slab[*Source]
	pathSets    slab[*Path]
	outcomeSets slab[*Outcome]
}

// worthCollecting is the size of a value that the arena's dead maps shouldn't keep alive.
const worthCollecting = 512 << 10

func (a *arena) stopPinning() {
	a.maps.close()
	a.entries.close()
}

// countPinned counts what the arena keeps alive, garbage or not. From then on
// the run allocates as usual, so that no more garbage is kept.
func (a *arena) countPinned(c *Census) {
	for _, chunk := range a.maps.close() {
		for i := range chunk {
			if chunk[i].entries != nil {
				c.data(&chunk[i])
			}
		}
	}
	for _, chunk := range a.entries.close() {
		c.Entries(chunk)
	}
	for _, chunk := range a.provenances.close() {
		for i := range chunk {
			if chunk[i].ties != nil {
				c.Provenance(&chunk[i])
			}
		}
	}
	for _, chunk := range a.ties.close() {
		for i := range chunk {
			c.ties(&chunk[i])
		}
	}
	for _, chunk := range a.evidence.close() {
		for i := range chunk {
			c.evidence(&chunk[i])
		}
	}
}

// A slab's chunks grow with the demand, within these bounds in bytes. Past mostChunked
// it allocates one by one, so that a long run's garbage can still be collected.
const (
	smallestChunk = 512
	largestChunk  = 16 << 10
	mostChunked   = 768 << 10
)

// A slab hands out the elements of a few arrays, its chunks.
type slab[T any] struct {
	chunks [][]T
	// free is the rest of the last chunk, and bytes the size of them all.
	free   []T
	bytes  int
	closed bool
}

// take returns n zero values. The run pays for those that come from no chunk.
func (s *slab[T]) take(t *Tracker, n int) []T {
	if n > len(s.free) && !s.refill(t, n) {
		return make([]T, n)
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) one(t *Tracker) *T { return &s.take(t, 1)[0] }

// close hands out no more from chunks, and returns them.
func (s *slab[T]) close() [][]T {
	s.closed, s.free = true, nil
	return s.chunks
}

// refill adds a chunk with room for n, or else charges for n.
func (s *slab[T]) refill(t *Tracker, n int) bool {
	size := int(reflect.TypeFor[T]().Size()) //nolint:gosec // Sizes are small.
	if n*size > largestChunk/4 || s.bytes >= mostChunked || s.closed {
		t.spend(t.budget.Charge(int64(n * size)))
		return false
	}
	wanted := min(max(smallestChunk, s.bytes/4, 2*n*size), largestChunk)
	s.free = slices.Grow([]T(nil), wanted/size)
	s.free = s.free[:cap(s.free)]
	s.chunks, s.bytes = append(s.chunks, s.free), s.bytes+len(s.free)*size
	return true
}

// newProvenance returns one with only those ties, from the arena of the run that has their reads.
func newProvenance(of *ties) *Provenance {
	if len(of.reads) == 0 {
		return &Provenance{ties: of}
	}
	t := of.reads[0].tracker
	p := t.arena.provenances.one(t)
	p.ties = of
	return p
}

// newEvidence returns a copy of e, from the arena of the run that has its paths.
func newEvidence(e Evidence) *Evidence {
	paths := e.Values
	if len(paths) == 0 {
		paths = e.Tested
	}
	if len(paths) == 0 {
		return nil
	}
	t := paths[0].run()
	kept := t.arena.evidence.one(t)
	*kept = e
	return kept
}

func (s *Source) room(n int) []*Source   { return s.run().arena.sourceSets.take(s.run(), n) }
func (p *Path) room(n int) []*Path       { return p.run().arena.pathSets.take(p.run(), n) }
func (o *Outcome) room(n int) []*Outcome { return o.run().arena.outcomeSets.take(o.run(), n) }

func (s *Source) run() *Tracker  { return s.tracker }
func (p *Path) run() *Tracker    { return p.Source.tracker }
func (o *Outcome) run() *Tracker { return o.Path.Source.tracker }

// NewMap is the function NewMap, for a map that lives no longer than the run.
func (t *Tracker) NewMap(room int) *Map {
	m := t.arena.maps.one(t)
	m.entries, m.tracker = t.arena.entries.take(t, room)[:0], t
	return m
}

// Backed returns a map that reads its entries from b as they are needed.
func (t *Tracker) Backed(b Backing) *Map {
	m := t.arena.maps.one(t)
	m.backing, m.tracker = b, t
	return m
}
