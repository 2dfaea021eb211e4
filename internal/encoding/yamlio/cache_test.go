package yamlio

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/limit/scratch"
)

// parseLent parses as the server does, in memory that is wiped afterwards.
func parseLent(t *testing.T, c *Cache, text string) string {
	t.Helper()
	ctx, arena := scratch.Lend(t.Context())
	defer arena.Release()
	lent := []byte(text)
	defer clear(lent)
	e, err := c.ParseEncoded(wire.String(lent), limit.NewBudget(ctx))
	return fmt.Sprintf("%#v, %v", observe(t, e), err)
}

func TestCacheGivesWhatParsingDoes(t *testing.T) {
	checkMany(t, func(g *generator) bool {
		c, text := NewCache(), g.document()
		want := parseLent(t, nil, text)
		for call := range 3 {
			if diff := cmp.Diff(want, parseLent(t, c, text)); diff != "" {
				t.Fatalf("call %d on %q: -want +got:\n%s", call, text, diff)
			}
		}
		return len(c.kept) > 0
	})
}

func TestCacheDoesNotMoveTheMemoryLimit(t *testing.T) {
	text := "metadata: {annotations: {a: 010}}\nlist:\n" + strings.Repeat("- a\n", 2*tokensPerCharge)
	fits := func(c *Cache, memory int64) bool {
		limits := limit.Defaults()
		limits.Memory = memory
		_, err := c.ParseEncoded(text, limit.NewPool(limits, 1).Start(t.Context()))
		return err == nil
	}
	c := NewCache()
	parseLent(t, c, text)
	parseLent(t, c, text)
	if len(c.kept) != 1 {
		t.Fatalf("the cache has %d texts, want 1", len(c.kept))
	}
	for _, known := range c.kept {
		for _, parser := range []*Cache{nil, c} {
			if least := known.encoded.charge; !fits(parser, least) || fits(parser, least-1) {
				t.Errorf("with a cache (%t), %d bytes aren't the least that it needs", parser != nil, least)
			}
		}
	}
}

func TestCacheKeepsOnlyWhatRepeatsAndFits(t *testing.T) {
	c := NewCache()
	text := func(i int) string { return fmt.Sprintf("a%d: %s\n", i, strings.Repeat("x", 4000)) }
	for i := range 100 {
		parseLent(t, c, text(i))
	}
	if len(c.kept) > 0 {
		t.Errorf("the cache has %d texts that it met only once", len(c.kept))
	}
	for i := range 2000 {
		parseLent(t, c, text(i/2))
		if held := len(c.kept) * 2 * 4000; held > cacheSize {
			t.Fatalf("the cache holds over %d bytes, want at most %d", held, cacheSize)
		}
	}
}

func TestConcurrentCallsShareACache(t *testing.T) {
	c := NewCache()
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() {
			for i := range 200 {
				text := fmt.Sprintf("a: %d\n", i%20)
				if got, want := parseLent(t, c, text), parseLent(t, nil, text); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
		})
	}
	calls.Wait()
}
