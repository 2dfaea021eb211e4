package memo

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Coarse findings still list a few lines that a filter can't stand for. A foreign resource that is gone leaves no name to ask about.
const mostForeign, mostCounted, mostWritten = 32, 8, 8

// smallestFilter is in bytes. In a smaller one, an item's bits fall on each other.
const smallestFilter = 64

// needsCounts is true of an empty map, and of the items of any list but the conditions, which every resource has.
func (found Found) needsCounts() bool {
	return found.IsEmptyMap() || strings.Contains(string(found.Address), "/*") && !strings.Contains(string(found.Address), "/conditions/")
}

// coarsened returns the findings with a filter in place of their lists. A new one has about that many bytes at most.
func (f *Findings) coarsened(room int) Findings {
	if f.Empty() {
		return *f
	}
	coarse := Findings{
		Lookups: f.Lookups, Tallies: f.Tallies, filter: slices.Clone(f.filter),
		Foreign: f.Foreign[:min(len(f.Foreign), mostForeign)], Written: f.Written[:min(len(f.Written), mostWritten)],
	}
	// Each item is a hash. Sorted findings repeat only what the one before them had.
	items := make([]uint64, 0, 2*(len(f.Found)+len(f.Tests)))
	var last request.Address
	for _, found := range f.Found {
		if len(coarse.Found) < mostCounted && found.needsCounts() {
			coarse.Found = append(coarse.Found, found)
			continue
		}
		if found.IsEmptyMap() { // It would look lost.
			continue
		}
		items = appendStarts(items, found.Address, last)
		last = found.Address
		if found.Size > 1 {
			items = append(items, countHash(found.Address, severalValues), countHash(found.Address, found.Size))
		}
		if found.Lacking > 0 {
			items = append(items, countHash(found.Address, someLacking))
		}
	}
	for i, t := range f.Tests {
		items = append(items, t.hash())
		isSubjectListed := i > 0 && t.Subject == f.Tests[i-1].Subject && f.Tests[i-1].Outcome != Seen
		if t.Outcome != Seen && !isSubjectListed {
			items = append(items, testedHash(t.Subject))
		}
	}
	for _, name := range f.Foreign[len(coarse.Foreign):] {
		items = append(items, hash(foreignWord+name))
	}
	for _, a := range f.Written[len(coarse.Written):] {
		items = append(items, hash(writtenWord+string(a)))
	}
	for _, a := range f.Absent {
		items = append(items, hash(absentWord+string(a)))
	}
	const bytesPerItem = 4
	if !coarse.Coarse() {
		coarse.filter = make(filter, max(smallestFilter, min(room, bytesPerItem*len(items))))
	}
	for _, item := range items {
		coarse.filter.add(item)
	}
	return coarse
}

// appendStarts appends the hashes of an address and of the maps that hold it. It skips those that hold last, which it has appended already.
func appendStarts(items []uint64, a, last request.Address) []uint64 {
	h := emptyHasher
	for done := 0; done < len(a); {
		end := len(a)
		if slash := strings.IndexByte(string(a[done+1:]), '/'); slash >= 0 {
			end = done + 1 + slash
		}
		h, done = h.add(string(a[done:end])), end
		if !a[:end].Holds(last) {
			items = append(items, h.sum())
		}
	}
	return items
}

// hash is that of the test's line.
func (t Test) hash() uint64 {
	return emptyHasher.add(testWord + " ").add(t.Key).add(" ").add(string(t.Outcome)).add(" ").add(string(t.Subject)).sum()
}

// These stand in the place of a size.
const (
	severalValues = -1
	someLacking   = -2
)

func countHash(a request.Address, size int) uint64 {
	return emptyHasher.add(foundWord + " ").add(strconv.Itoa(size)).add(" ").add(string(a)).sum()
}

func testedHash(subject request.Address) uint64 {
	name := subject.Resource()
	if name == "" {
		name = string(subject)
	}
	return emptyHasher.add(testWord).add(name).sum()
}

// A filter is a Bloom filter. Its hashing is part of the stored format, so no
// library's update may change it.
type filter []byte

const bitsPerItem = 6

func (f filter) bits(sum uint64) (bits [bitsPerItem]uint64) {
	size := uint64(8 * len(f)) //nolint:gosec // It isn't negative.
	bit, stride := sum>>32%size, (sum&math.MaxUint32|1)%size
	for i := range bits {
		// Below size the difference wraps, so this is the remainder, with no branch to mispredict.
		bits[i], bit = bit, min(bit+stride, bit+stride-size)
	}
	return bits
}

func (f filter) add(sum uint64) {
	for _, bit := range f.bits(sum) {
		f[bit/8] |= 1 << (bit % 8)
	}
}

func (f filter) has(item string) bool { return len(f) > 0 && f.hasHash(hash(item)) }

func (f filter) hasHash(sum uint64) bool {
	for _, bit := range f.bits(sum) {
		if f[bit/8]&(1<<(bit%8)) == 0 {
			return false
		}
	}
	return true
}
