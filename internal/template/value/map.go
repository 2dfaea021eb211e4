package value

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// indexFrom is the size at which a Map stops searching its entries one by one.
const indexFrom = 24

// A Map stands for a map[string]any. A nil *Map stands for a nil one.
type Map struct {
	entries []Entry
	index   *index
	// backing has the entries that nobody has asked for yet.
	backing Backing
	// tracker has room for more entries. It may be nil.
	tracker *Tracker

	// rest is the provenance of the keys that have no entry, and every that of all keys.
	rest, every *Provenance
	// keyed is a group whose members each decide on the key of their name.
	keyed   *Source
	visited uint32
	// caughtUp is 0 unless deferred changes may reach the map.
	caughtUp uint32
}

// An index is what a large Map keeps so as not to go through its entries.
type index struct {
	places map[string]int
	// shape is the join of the first entries' Has, that many of them.
	shape  *Provenance
	shaped int
}

func (m *Map) forgetShape() {
	if m.index != nil {
		m.index.shape, m.index.shaped = nil, 0
	}
}

// An Entry is what a Map knows of one key.
type Entry struct {
	Key   string
	Value Value
	// Has is the provenance of whether the key is there, and which value it holds.
	Has *Provenance
	// Gone says that the key isn't there. The entry is kept for its provenance.
	Gone bool
}

// A Backing gives a Map its entries when they are first read. Each call
// returns new maps and lists, since the template may change them.
type Backing interface {
	Get(key string) (Value, bool)
	All() iter.Seq2[string, Value]
	// Len is the number of keys.
	Len() int
}

// NewMap returns an empty map with room for that many keys.
func NewMap(room int) *Map { return &Map{entries: make([]Entry, 0, room)} }

// Put stores an entry in a map that is being built.
func (m *Map) Put(e Entry) {
	if !e.Gone {
		e.Value = e.Value.stored()
	}
	i := m.search(e.Key)
	if i < 0 {
		m.add(e)
		return
	}
	if m.index != nil && i < m.index.shaped {
		old := m.entries[i].Has
		if onlyGrows := old == nil || e.Has != nil && e.Has.covers(old); onlyGrows {
			m.index.shape = Join(m.index.shape, e.Has)
		} else {
			m.forgetShape()
		}
	}
	m.entries[i] = e
}

// Len returns the number of keys.
func (m *Map) Len() int {
	switch {
	case m == nil:
		return 0
	case m.backing != nil:
		return m.backing.Len()
	}
	n := 0
	for i := range m.entries {
		if !m.entries[i].Gone {
			n++
		}
	}
	return n
}

func (m *Map) empty() bool {
	switch {
	case m == nil:
		return true
	case m.backing != nil:
		return m.backing.Len() == 0
	}
	for i := range m.entries {
		if !m.entries[i].Gone {
			return false
		}
	}
	return true
}

// Shape returns the provenance of which keys the map has.
func (m *Map) Shape() *Provenance {
	if m == nil {
		return nil
	}
	m.catchUp()
	var sum Sum
	from := 0
	if m.index != nil {
		sum.Add(m.index.shape)
		from = m.index.shaped
	}
	for i := from; i < len(m.entries); i++ {
		sum.Add(m.entries[i].Has)
	}
	if m.index != nil {
		m.index.shape, m.index.shaped = sum.Provenance(), len(m.entries)
	}
	return Join(sum.Provenance(), m.Rest())
}

// MayHoldAliases reports whether the map's Shape has aliases. A small map needn't work its Shape out for that.
func (m *Map) MayHoldAliases() bool {
	if m == nil || m.index != nil {
		return m.Shape().HasAliases()
	}
	m.catchUp()
	return m.Rest().HasAliases() || slices.ContainsFunc(m.entries, func(e Entry) bool { return e.Has.HasAliases() })
}

// emptiness returns the provenance of whether the map has any key.
func (m *Map) emptiness() *Provenance {
	m.catchUp()
	if m.every == nil {
		if m.backing != nil && m.backing.Len() > len(m.entries) {
			return nil
		}
		for i := range m.entries {
			if e := &m.entries[i]; !e.Gone && e.Has == nil {
				return nil
			}
		}
	}
	return m.Shape().Decision()
}

// Entry returns what the map knows of a key.
func (m *Map) Entry(key string) Entry {
	if m == nil {
		return Entry{Key: key, Gone: true}
	}
	m.catchUp()
	e := Entry{Key: key, Has: m.rest, Gone: true}
	if i := m.fetch(key); i >= 0 {
		e = m.entries[i]
	} else if m.keyed != nil {
		e.Has = Join(m.keyed.Member(key).prov, e.Has)
	}
	e.Has = Join(e.Has, m.every)
	return e
}

// Entries returns a copy of the entries, gone ones too, sorted by key.
func (m *Map) Entries() []Entry {
	if m == nil {
		return nil
	}
	m.load()
	out := append(m.room(len(m.entries)), m.entries...)
	for i := range out {
		out[i].Has = Join(out[i].Has, m.every)
	}
	slices.SortFunc(out, byKey)
	return out
}

// Aliasing yields the entries, gone ones too, that hold or may have held a map or a list.
// Their Has leaves out what Rest has for all keys.
func (m *Map) Aliasing(yield func(Entry) bool) {
	if m == nil {
		return
	}
	m.load()
	for i := range m.entries {
		e := &m.entries[i]
		switch e.Value.Data.(type) {
		case nil, Null, bool, string, int, int64:
			if !e.Has.HasAliases() && !e.Value.From.HasAliases() {
				continue
			}
		}
		if !yield(*e) {
			return
		}
	}
}

// Keys returns the keys, sorted.
func (m *Map) Keys() []string {
	keys := make([]string, 0, m.Len())
	if m == nil {
		return keys
	}
	m.fetchAll()
	for i := range m.entries {
		if !m.entries[i].Gone {
			keys = append(keys, m.entries[i].Key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Without returns a new map with the same entries, less some keys. Its other keys are absent as m's are.
func (m *Map) Without(keys []string) *Map {
	out := &Map{}
	if m != nil {
		m.load()
		out.InheritAbsences(Value{From: m.Rest()})
		out.entries = append(make([]Entry, 0, len(m.entries)+len(keys)), m.entries...)
		for i := range out.entries {
			out.entries[i].Has = Join(out.entries[i].Has, m.every)
		}
		if m.index != nil {
			out.index = &index{places: maps.Clone(m.index.places)}
		}
	}
	for _, key := range keys {
		out.Put(Entry{Key: key, Gone: true})
	}
	return out
}

// Rest returns the provenance of the keys that have no entry.
func (m *Map) Rest() *Provenance {
	if m == nil {
		return nil
	}
	m.catchUp()
	if m.keyed != nil {
		return Join(Join(m.rest, m.every), m.keyed.prov.Decision())
	}
	return Join(m.rest, m.every)
}

func (m *Map) search(key string) int {
	if m.index != nil {
		if i, ok := m.index.places[key]; ok {
			return i
		}
		return -1
	}
	for i := range m.entries {
		if isSameKey(m.entries[i].Key, key) {
			return i
		}
	}
	return -1
}

// isSameKey is a == b. The last byte rules out most keys of the same length, with no call.
func isSameKey(a, b string) bool {
	return len(a) == len(b) && (a == "" || a[len(a)-1] == b[len(a)-1]) && a == b
}

// fetch is search that also asks the backing.
func (m *Map) fetch(key string) int {
	i := m.search(key)
	if i >= 0 || m.backing == nil {
		return i
	}
	if m.index != nil { // A backing may have to scan for each key.
		m.load()
		return m.search(key)
	}
	v, ok := m.backing.Get(key)
	if !ok {
		return -1
	}
	m.add(Entry{Key: key, Value: v})
	return len(m.entries) - 1
}

// load readies all the entries for use.
func (m *Map) load() {
	m.fetchAll()
	m.catchUp()
}

// fetchAll takes over the rest of the backing's entries. They are sorted, so that
// nothing depends on the order in which a request was encoded.
func (m *Map) fetchAll() {
	if m.backing == nil {
		return
	}
	b := m.backing
	m.backing = nil
	all := append(m.room(max(len(m.entries), b.Len())), m.entries...)
	for key, v := range b.All() {
		if m.search(key) < 0 {
			all = append(all, Entry{Key: key, Value: v})
		}
	}
	m.entries = all
	m.sort()
}

func (m *Map) sort() {
	slices.SortFunc(m.entries, byKey)
	m.reindex()
}

func byKey(a, b Entry) int { return strings.Compare(a.Key, b.Key) }

// room returns an empty list with room for n entries.
func (m *Map) room(n int) []Entry {
	if m.tracker == nil {
		return make([]Entry, 0, n)
	}
	return m.tracker.arena.entries.take(m.tracker, n)[:0]
}

func (m *Map) add(e Entry) {
	if n := len(m.entries); n == cap(m.entries) && m.tracker != nil {
		m.entries = append(m.room(2*n+2), m.entries...)
	}
	m.entries = append(m.entries, e)
	if m.index != nil {
		m.index.places[e.Key] = len(m.entries) - 1
		return
	}
	m.reindex()
}

func (m *Map) reindex() {
	if len(m.entries) < indexFrom {
		return
	}
	m.index = &index{places: make(map[string]int, cap(m.entries))}
	for i := range m.entries {
		m.index.places[m.entries[i].Key] = i
	}
}
