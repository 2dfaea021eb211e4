package value

import (
	"reflect"
	"unsafe"
)

// worthSharing is the size from which a census notices that text or a set is shared.
const worthSharing = 128

// A Census counts the bytes that a run holds. What is shared counts once. It keeps
// its own stack, since data may be nested without bound.
type Census struct {
	epoch   uint32
	seen    map[unsafe.Pointer]int
	pending []any
	size    int64
}

// A Holder holds values or provenance that a census must find.
type Holder interface{ CountHeld(c *Census) }

// live returns roughly the bytes that the run holds.
func (t *Tracker) live() int64 {
	t.epoch++
	t.joins = recentJoins{} // They would keep garbage alive.
	c := &Census{epoch: t.epoch, size: t.kept}
	t.evaluator.CountHeld(c)
	for _, v := range t.evaluator.Variables() {
		c.Value(v)
	}
	for _, s := range t.sources {
		c.path(s.prov.path)
	}
	for _, change := range t.deferred.changes {
		c.Provenance(change.condition)
	}
	c.Provenance(t.deferred.choices)
	c.Provenance(t.deferred.unknownChoices)
	if t.attached {
		t.arena.countPinned(c)
	}
	for steps := 1; len(c.pending) > 0; steps++ {
		if steps%1024 == 0 && t.budget.Cancelled() {
			break
		}
		last := len(c.pending) - 1
		x := c.pending[last]
		c.pending = c.pending[:last]
		c.open(x)
	}
	return c.size
}

// Bytes counts memory that nothing else holds.
func (c *Census) Bytes(n int) { c.size += int64(n) }

// Value counts a value and its provenance.
func (c *Census) Value(v Value) {
	c.data(v.Data)
	c.Provenance(v.From)
}

// Entries counts a copy of a map's entries.
func (c *Census) Entries(entries []Entry) {
	for i := range entries {
		c.text(entries[i].Key)
		c.Value(entries[i].Value)
		c.Provenance(entries[i].Has)
	}
}

// Provenance counts a provenance, which may be nil.
func (c *Census) Provenance(p *Provenance) {
	if p != nil && p.visited != c.epoch {
		p.visited = c.epoch
		c.pending = append(c.pending, p)
	}
}

// Assembly counts an assembly, which may be nil.
func (c *Census) Assembly(a *Assembly) {
	if a != nil && c.first(unsafe.Pointer(a), 1) { //nolint:gosec // Only compared.
		c.pending = append(c.pending, a)
	}
}

func (c *Census) path(p *Path) {
	if p != nil {
		c.pending = append(c.pending, p)
	}
}

func (c *Census) text(s string) {
	if len(s) < worthSharing || c.first(unsafe.Pointer(unsafe.StringData(s)), len(s)) { //nolint:gosec // Only compared.
		c.size += int64(len(s))
	}
}

func countSet[T any](c *Census, set []T) {
	if size := pointerSize * cap(set); size < worthSharing || c.first(unsafe.Pointer(unsafe.SliceData(set)), size) { //nolint:gosec // Only compared.
		c.size += int64(size)
	}
}

func (c *Census) data(x any) {
	switch v := x.(type) {
	case string:
		c.text(v)
	case *Map:
		if v != nil && v.visited != c.epoch {
			v.visited = c.epoch
			c.pending = append(c.pending, x)
		}
	case []any:
		if len(v) > 0 && c.first(unsafe.Pointer(&v[0]), len(v)) { //nolint:gosec // Only compared.
			c.pending = append(c.pending, x)
		}
	case [][]any:
		for _, list := range v {
			c.data(list)
		}
	case nil, Null, bool, int, int64, float64:
	default:
		r := reflect.ValueOf(x)
		if r.Kind() == reflect.Slice && !c.first(r.UnsafePointer(), r.Len()) {
			return
		}
		if r.Kind() == reflect.Map && !c.first(r.UnsafePointer(), 1) {
			return
		}
		size, _ := measure(x)
		c.size += size
	}
}

func (c *Census) first(p unsafe.Pointer, length int) bool {
	if c.seen[p] >= length {
		return false
	}
	if c.seen == nil {
		c.seen = map[unsafe.Pointer]int{}
	}
	c.seen[p] = length
	return true
}

func (c *Census) open(x any) {
	switch x := x.(type) {
	case *Map:
		c.size += mapSize + entrySize*int64(len(x.entries))
		c.Entries(x.entries)
		c.Provenance(x.rest)
		c.Provenance(x.every)
		if x.index != nil {
			c.Provenance(x.index.shape)
		}
	case []any:
		c.size += ElemSize * int64(len(x))
		for _, e := range x {
			c.Value(Elem(e))
		}
	case *Provenance:
		c.openProvenance(x)
	case *Assembly:
		c.text(x.text)
		c.Provenance(x.Since)
		if x.Encoded != nil {
			c.Value(*x.Encoded)
		}
		if holder, ok := x.Printed.(Holder); ok && c.first(reflect.ValueOf(holder).UnsafePointer(), 1) {
			holder.CountHeld(c)
		}
	case *Path:
		c.openPath(x)
	}
}

func (c *Census) openProvenance(p *Provenance) {
	c.size += int64(unsafe.Sizeof(*p))
	c.ties(p.ties)
	if p.evidence != nil {
		c.evidence(p.evidence)
	}
	if p.rarities != nil {
		c.openRarities(p.rarities)
	}
	c.Provenance(p.decision)
	c.Provenance(p.afterGuard)
	c.Provenance(p.derived)
}

func (c *Census) ties(t *ties) {
	c.size += int64(unsafe.Sizeof(*t))
	countSet(c, t.reads)
	countSet(c, t.needs)
	countSet(c, t.absent)
}

func (c *Census) evidence(e *Evidence) {
	c.size += int64(unsafe.Sizeof(*e))
	countSet(c, e.Values)
	countSet(c, e.Tested)
	countSet(c, e.Tests)
}

func (c *Census) openRarities(r *rarities) {
	c.size += int64(unsafe.Sizeof(*r))
	countSet(c, r.faults)
	countSet(c, r.aliases.maps)
	for _, m := range r.aliases.maps {
		c.data(m)
	}
	c.Assembly(r.assembly)
	if r.draft != nil {
		c.text(r.draft.of)
	}
}

func (c *Census) openPath(p *Path) {
	c.Provenance(p.from)
	c.Provenance(p.found)
	for o := p.outcomes; o != nil; o = o.next {
		c.Provenance(o.of)
		c.Provenance(o.decision)
	}
	for _, child := range p.index {
		c.path(child)
	}
	for child := p.first; child != nil && p.index == nil; child = child.sibling {
		c.path(child)
	}
}
