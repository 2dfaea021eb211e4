package memo

import (
	"math"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Findings are what a template found in its sources, and how its tests came out.
// They hold no value.
type Findings struct {
	Found []Found
	Tests []Test
	// Foreign names the resources that were read, and that no step so far rendered.
	Foreign []string
	// Written are the fields of the XR's status that were read, and that the
	// pipeline writes. What they are made from is listed in their place.
	Written []request.Address
	// filter holds all four in place of those, where they would be too long.
	filter filter
}

// A Found is an address that had a value. If it has a *, Having of the elements
// had one, and Lacking had none.
type Found struct {
	Address         request.Address
	Having, Lacking int
}

// A Test is one outcome of a test on a resource that was done. A test that ran
// many times may have both.
type Test struct {
	Resource string
	// Key stands for the test's expression, and what it tested.
	Key   string
	Holds bool
}

// Empty reports whether nothing was found or tested.
func (f *Findings) Empty() bool { return len(f.Found)+len(f.Tests)+len(f.Written)+len(f.filter) == 0 }

// Coarse reports whether the findings can only be asked about, and not listed.
// They may then claim a little more than was found, but never less.
func (f *Findings) Coarse() bool { return len(f.filter) > 0 }

// HasFound reports whether there was a value at an address, or inside it.
func (f *Findings) HasFound(a request.Address) bool {
	return f.filter.has(string(a)) || slices.ContainsFunc(f.Found, func(found Found) bool { return a.Holds(found.Address) })
}

// HasTest reports whether a test came out so.
func (f *Findings) HasTest(t Test) bool {
	return slices.Contains(f.Tests, t) || f.Coarse() && f.filter.hasHash(t.hash())
}

// HasTested reports whether a resource was tested while it was done.
func (f *Findings) HasTested(resource string) bool {
	return f.filter.has(testWord+resource) || slices.ContainsFunc(f.Tests, func(t Test) bool { return t.Resource == resource })
}

// IsForeign reports whether a resource was read that no step so far rendered.
func (f *Findings) IsForeign(resource string) bool {
	return slices.Contains(f.Foreign, resource) || f.filter.has(foreignWord+resource)
}

// IsWritten reports whether the pipeline wrote that field of the XR's status.
func (f *Findings) IsWritten(a request.Address) bool {
	return slices.Contains(f.Written, a) || f.filter.has(writtenWord+string(a))
}

// Rename makes what the memo says of a resource hold under its new name.
func (m Memo) Rename(old, name string) {
	from, to := request.ComposedRoot.Child(old), request.ComposedRoot.Child(name)
	for i := range m {
		for _, f := range [...]*Findings{&m[i].Around, &m[i].Inside, &m[i].Details} {
			for j, found := range f.Found {
				if from.Holds(found.Address) {
					f.Found[j].Address = to + found.Address[len(from):]
				}
			}
			for j := range f.Tests {
				if f.Tests[j].Resource == old {
					f.Tests[j].Resource = name
				}
			}
		}
	}
}

// coarsened returns the findings as a filter of at most that many bytes.
func (f *Findings) coarsened(room int) Findings {
	if f.Empty() || f.Coarse() {
		return *f
	}
	// Each item is a hash. Sorted findings repeat only what the one before them had.
	items := make([]uint64, 0, 2*(len(f.Found)+len(f.Tests)))
	var last request.Address
	for _, found := range f.Found {
		h := emptyHasher
		for a, done := found.Address, 0; done < len(a); {
			end := len(a)
			if slash := strings.IndexByte(string(a[done+1:]), '/'); slash >= 0 {
				end = done + 1 + slash
			}
			if h, done = h.add(string(a[done:end])), end; !a[:end].Holds(last) {
				items = append(items, h.sum())
			}
		}
		last = found.Address
	}
	for i, t := range f.Tests {
		if items = append(items, t.hash()); i == 0 || t.Resource != f.Tests[i-1].Resource {
			items = append(items, emptyHasher.add(testWord).add(t.Resource).sum())
		}
	}
	for _, name := range f.Foreign {
		items = append(items, hash(foreignWord+name))
	}
	for _, a := range f.Written {
		items = append(items, hash(writtenWord+string(a)))
	}
	const bytesPerItem = 4
	coarse := make(filter, max(1, min(room, bytesPerItem*len(items))))
	for _, item := range items {
		coarse.add(item)
	}
	return Findings{filter: coarse}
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
