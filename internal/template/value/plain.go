package value

import "slices"

// A Converter turns values into ordinary Go data, for functions that know nothing
// of provenance. It gathers the provenance of all that it meets, and measures it.
type Converter struct {
	tracker *Tracker
	joined  Sum
	// Size is roughly the bytes that the data takes as text, and Nodes the number
	// of its values. A part that is there twice counts twice.
	Size, Nodes int64
	// goMaps counts the Go maps that it has made.
	goMaps, charged int64
	masks           bool
}

// Converter returns a Converter that has met nothing yet.
func (t *Tracker) Converter() Converter { return Converter{tracker: t} }

// Provenance returns the provenance of a value made from all that Plain was given.
func (c *Converter) Provenance() *Provenance { return c.joined.Provenance().Derived() }

// Plain returns v as ordinary Go data, in which null is nil.
func (c *Converter) Plain(v Value) any { return c.plain(v, 0) }

func (c *Converter) plain(v Value, depth int) any {
	c.joined.Add(v.From)
	c.Nodes++
	c.Size += 8 + 2*int64(depth) // Text indents what is nested.
	if isMasked := c.masks && (v.From.Incomplete() || v.From.Volatile()); isMasked {
		if !v.From.Incomplete() && v.Draft() != "" {
			return v.Draft()
		}
		return Placeholder
	}
	switch x := v.Data.(type) {
	case nil, Null:
		return nil
	case *Map:
		c.joined.Add(c.tracker.UsedWhole(v))
		return c.plainMap(x, depth)
	case []any:
		return c.plainList(x, depth)
	case [][]any:
		out := slices.Clone(x)
		for i := range x {
			out[i] = c.plainList(x[i], depth+1)
		}
		return out
	}
	size, nodes := measure(v.Data)
	c.Size, c.Nodes = c.Size+size, c.Nodes+nodes
	return v.Data
}

func (c *Converter) plainMap(m *Map, depth int) map[string]any {
	if m == nil {
		return nil
	}
	m.load()
	c.goMaps++
	if !c.enter(len(m.entries), depth) {
		return nil
	}
	c.joined.Add(m.Rest())
	out := make(map[string]any, len(m.entries))
	if c.masks && m.Rest().Incomplete() {
		out[Placeholder] = Placeholder
	}
	for i := range m.entries {
		e := &m.entries[i]
		switch {
		case c.masks && m.mayComeToHave(e):
			out[e.Key] = Placeholder
		case c.masks && e.Has.Incomplete() && !e.Gone: // The key itself is made from an absent one.
			out[Placeholder] = Placeholder
		case e.Gone:
			c.joined.Add(Join(e.Has.AfterGuard(), e.Value.From))
		default:
			c.joined.Add(e.Has)
			c.Size += int64(len(e.Key))
			out[e.Key] = c.plain(e.Value, depth+1)
		}
	}
	return out
}

// mayComeToHave reports whether it isn't known yet if the entry's key is there.
func (m *Map) mayComeToHave(e *Entry) bool {
	return e.Has.Unknown() || m.every.Unknown() || e.Gone && e.Value.From.Incomplete()
}

func (c *Converter) plainList(list []any, depth int) []any {
	if len(list) == 0 || !c.enter(len(list), depth) {
		return list[:0]
	}
	out := make([]any, len(list))
	for i, x := range list {
		out[i] = c.plain(Elem(x), depth+1)
	}
	return out
}

// enter reports whether a container may be copied. The copy so far is held where
// the budget can't see it, so all of it is charged anew as it grows.
func (c *Converter) enter(length, depth int) bool {
	if held := (c.Nodes+int64(length))*entrySize + c.goMaps*goMapSize; held > c.charged+c.charged/4 {
		c.charged = held
		c.tracker.Charge(held)
	}
	return c.tracker.descend(depth)
}

// Adopt returns ordinary Go data as template data.
func (t *Tracker) Adopt(x any) any { return t.adopt(x, 0) }

func (t *Tracker) adopt(x any, depth int) any {
	switch x := x.(type) {
	case map[string]any:
		if x == nil || !t.descend(depth) {
			return (*Map)(nil)
		}
		m := NewMap(len(x))
		for key, v := range x {
			m.entries = append(m.entries, Entry{Key: key, Value: Elem(t.adopt(v, depth+1))})
		}
		m.sort()
		return m
	case []any:
		if len(x) == 0 || !t.descend(depth) {
			return x[:0]
		}
		out := make([]any, len(x))
		for i := range x {
			out[i] = t.adopt(x[i], depth+1)
		}
		return out
	}
	return x
}

// Copy returns a copy of v that shares no map with it. What a backing hasn't
// given yet costs nothing.
func (t *Tracker) Copy(v Value) Value {
	c := Converter{tracker: t}
	return c.copy(v, 0)
}

func (c *Converter) copy(v Value, depth int) Value {
	c.Nodes++
	if v.From.HasAliases() {
		v.From = v.From.fork()
		v.From.ownRare().aliases = possibleAliases{}
	}
	switch x := v.Data.(type) {
	case *Map:
		if x == nil || !c.enter(len(x.entries), depth) {
			return v
		}
		x.catchUp()
		m := c.tracker.NewMap(len(x.entries))
		m.backing, m.tracker, m.rest, m.every, m.keyed, m.entries = x.backing, c.tracker, x.rest, x.every, x.keyed, append(m.entries, x.entries...)
		for i := range m.entries {
			m.entries[i].Value = c.copy(m.entries[i].Value, depth+1)
		}
		m.reindex()
		v.Data = m
	case []any:
		v.Data = c.copyList(x, depth)
	case [][]any:
		out := slices.Clone(x)
		for i := range x {
			out[i] = c.copyList(x[i], depth+1)
		}
		v.Data = out
	case []string: // sortAlpha sorts these in place.
		if c.enter(len(x), depth) {
			v.Data = slices.Clone(x)
		}
	}
	return v
}

func (c *Converter) copyList(list []any, depth int) []any {
	if len(list) == 0 || !c.enter(len(list), depth) {
		return list
	}
	out := make([]any, len(list))
	for i, x := range list {
		out[i] = c.copy(Elem(x), depth+1).Box()
	}
	return out
}
