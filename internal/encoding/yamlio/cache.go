package yamlio

import (
	"hash/maphash"
	"strings"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const (
	cacheSize = 4 * limit.MiB
	// longestCached keeps a few large documents from filling the cache.
	longestCached = 16 << 10
	// These are roughly what an entry and an annotation take besides their texts.
	entryOverhead, annotationOverhead = 192, 64
	// sightings is how many texts it can recall having met.
	sightings = 1 << 13
)

// A Cache spares parsing a text again, since a poll of a settled XR prints what the
// last one did. It keeps a text only when it meets it a second time, so those that
// never repeat cost just a hash. Once it is full, it starts afresh.
//
// It is safe for concurrent use. A nil Cache keeps nothing.
type Cache struct {
	seed maphash.Seed

	mu   sync.Mutex
	kept map[uint64]*cachedText
	size int
	// met has the hashes of recent texts, each in the place that it picks.
	met [sightings]uint64
}

type cachedText struct {
	text    string
	encoded Encoded
}

// NewCache returns an empty Cache.
func NewCache() *Cache { return &Cache{seed: maphash.MakeSeed(), kept: map[uint64]*cachedText{}} }

// ParseEncoded is the function ParseEncoded. It charges the budget the same whether
// or not the text is at hand. All its budgets must have one limit on nesting.
func (c *Cache) ParseEncoded(text string, b *limit.Budget) (Encoded, error) {
	if c == nil || len(text) > longestCached {
		return ParseEncoded(text, b)
	}
	hash := maphash.String(c.seed, text)
	known, met := c.find(hash)
	if known != nil && known.text == text {
		return known.encoded, b.Charge(known.encoded.charge)
	}
	e, err := ParseEncoded(text, b)
	if met && e.charge > 0 {
		c.keep(hash, &cachedText{text: strings.Clone(text), encoded: e.clone()})
	}
	return e, err
}

func (c *Cache) find(hash uint64) (known *cachedText, met bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := &c.met[hash%sightings]
	met, *last = *last == hash, hash
	return c.kept[hash], met
}

func (c *Cache) keep(hash uint64, t *cachedText) {
	size := entryOverhead + len(t.text) + t.encoded.Object.Size()
	for _, a := range t.encoded.annotations {
		size += annotationOverhead + len(a.key) + len(a.written)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.size += size; c.size > cacheSize {
		c.kept, c.size = map[uint64]*cachedText{}, size
	}
	c.kept[hash] = t
}

// clone returns a copy that holds nothing of the call's memory. No key may be repeated.
func (e Encoded) clone() Encoded {
	own := Encoded{Object: e.Object.Clone(), charge: e.charge}
	for _, a := range e.annotations {
		own.annotations = append(own.annotations, annotation{strings.Clone(a.key), strings.Clone(a.written)})
	}
	return own
}
