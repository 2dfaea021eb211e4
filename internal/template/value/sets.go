package value

import (
	"cmp"
	"slices"
)

// The slices in provenance are shared, so nothing here changes what one holds. A
// large set has spare capacity, which the first union that only adds to its end
// takes. So a set that grows in a loop shares its start with all that it has been.

// smallSet is the length up to which the plainest way is the quickest.
const smallSet = 16

// shortWalk is how many pointers are quicker to compare than a search is.
const shortWalk = 64

// A numbered thing has a place in the sorted sets of its run.
type numbered[T any] interface {
	comparable
	order() int
	// room returns memory for a set.
	room(n int) []T
	run() *Tracker
}

func has[T numbered[T]](set []T, s T) bool {
	if len(set) <= shortWalk {
		return slices.Contains(set, s)
	}
	i := placeOf(set, s.order())
	return i < len(set) && set[i] == s
}

// placeOf returns how many of the set come before an order.
func placeOf[T numbered[T]](set []T, order int) int {
	low, high := 0, len(set)
	// What a loop asks for is mostly its latest.
	if last := set[high-1].order(); order >= last {
		return high - 1 + min(order-last, 1)
	}
	for low < high {
		if middle := (low + high) / 2; set[middle].order() < order {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func subset[T numbered[T]](part, whole []T) bool {
	switch {
	case len(part) > len(whole):
		return false
	case len(part) == 0 || &part[0] == &whole[0]:
		return true
	case len(whole) <= shortWalk:
		return sharedStart(part, whole) == len(part)
	case len(part) > smallSet:
		return has(whole, part[len(part)-1]) && sharedStart(part, whole) == len(part)
	}
	for _, s := range part {
		if !has(whole, s) {
			return false
		}
	}
	return true
}

// sharedStart returns how many of the first of part, which isn't empty, are in whole.
func sharedStart[T numbered[T]](part, whole []T) (n int) {
	if len(whole) > shortWalk {
		if len(part) <= smallSet {
			for n < len(part) && has(whole, part[n]) {
				n++
			}
			return n
		}
		whole = whole[placeOf(whole, part[0].order()):]
		t := part[0].run()
		t.spend(t.budget.Work(len(whole) / smallSet))
	}
	for _, s := range whole {
		if s == part[n] {
			n++
			if n == len(part) {
				break
			}
		}
	}
	return n
}

func union[T numbered[T]](a, b []T) []T {
	switch {
	case len(a) == 0:
		return b
	case len(b) == 0:
		return a
	case len(a) > smallSet && len(a) >= len(b):
		return largeUnion(a, b)
	case len(b) > smallSet:
		return largeUnion(b, a)
	case subset(b, a):
		return a
	case subset(a, b):
		return b
	}
	out := a[0].room(len(a) + len(b))[:0]
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] == b[0]:
			out, a, b = append(out, a[0]), a[1:], b[1:]
		case a[0].order() < b[0].order():
			out, a = append(out, a[0]), a[1:]
		default:
			out, b = append(out, b[0]), b[1:]
		}
	}
	return append(append(out, a...), b...)
}

// largeUnion is union for a large set, and one that isn't larger.
func largeUnion[T numbered[T]](a, b []T) []T {
	if &a[0] == &b[0] {
		return a
	}
	b = b[sharedStart(b, a):]
	if len(b) == 0 {
		return a
	}
	var free T
	if n := len(a) + len(b); n <= cap(a) && placeOf(a, b[0].order()) == len(a) {
		if spare := a[len(a):n]; spare[0] == free || slices.Equal(spare, b) {
			return append(a, b...)
		}
	}
	out := a[0].room(len(a) + len(a)/4 + len(b))[:0]
	for ; len(a) > 0 && len(b) > 0; b = b[1:] {
		before := 0
		if len(b) <= smallSet {
			before = placeOf(a, b[0].order())
		}
		for order := b[0].order(); before < len(a) && a[before] != b[0] && a[before].order() < order; {
			before++
		}
		out, a = append(append(out, a[:before]...), b[0]), a[before:]
		if len(a) > 0 && a[0] == b[0] {
			a = a[1:]
		}
	}
	return append(append(out, a...), b...)
}

func holdsAll[T comparable](whole, part []T) bool {
	if len(part) > len(whole) {
		return false
	}
	if slices.Equal(part, whole[:len(part)]) {
		return true
	}
	for _, x := range part {
		if !slices.Contains(whole, x) {
			return false
		}
	}
	return true
}

// appendNew returns a and what it lacks of b, up to a length.
func appendNew[T comparable](a, b []T, most int) []T {
	if len(a) == 0 {
		return b
	}
	out := slices.Clip(a)
	for i, x := range b {
		isAtSamePlace := i < len(a) && a[i] == x
		if len(out) < most && !isAtSamePlace && !slices.Contains(a, x) {
			out = append(out, x)
		}
	}
	return out
}

// absentFrom returns the place of a source in absences, which are sorted by source.
func absentFrom(absent []*Lookup, s *Source) (int, bool) {
	return slices.BinarySearchFunc(absent, s.order(), func(l *Lookup, id int) int { return l.Source.order() - id })
}

func coversAbsent(whole, part []*Lookup) bool {
	if len(part) > len(whole) || len(part) == 0 || &part[0] == &whole[0] {
		return len(part) <= len(whole)
	}
	if s := part[0].Source; s != nil && len(part) > smallSet {
		s.tracker.spend(s.tracker.budget.Work(len(part)))
	}
	for _, l := range part {
		if _, ok := absentFrom(whole, l.Source); !ok {
			return false
		}
	}
	return true
}

func joinAbsent(a, b []*Lookup) []*Lookup {
	if len(a) == 0 {
		return b
	}
	if coversAbsent(a, b) {
		return a
	}
	size := len(a) + len(b)
	if first := cmp.Or(a[0].Source, b[0].Source); first != nil && size > smallSet {
		first.tracker.spend(first.tracker.budget.Charge(pointerSize * int64(size)))
	}
	out := make([]*Lookup, 0, size)
	for _, l := range b {
		before, found := absentFrom(a, l.Source)
		out, a = append(out, a[:before]...), a[before:]
		if !found {
			out = append(out, l)
		}
	}
	return append(out, a...)
}
