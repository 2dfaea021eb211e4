package eval

import (
	"slices"
	"strings"
)

// A path is a series of keys, each ended by a NUL, so that paths are comparable.
type path string

// anyKey is a step to any key or element.
const anyKey = "\x01"

// Beyond these bounds an alias stands for all beneath it, so that a loop's
// analysis comes to an end.
const (
	longestPath = 8
	mostAliases = 64
)

func (p path) then(key string) path {
	if strings.Contains(key, "\x00") {
		key = anyKey
	}
	return p + path(key) + "\x00"
}

func (p path) cut() (key string, rest path) {
	key, after, _ := strings.Cut(string(p), "\x00")
	return key, path(after)
}

// withLastStep returns a path that ends in anyKey with another key in place of that.
func (p path) withLastStep(key string) path {
	return p[:len(p)-len(anyKey)-1].then(key)
}

func (p path) long() bool { return strings.Count(string(p), "\x00") >= longestPath }

// An alias is a value that an expression inside a block may give: one that was
// there before the block began, or one that a call in the block makes.
type alias struct {
	// An older value is at path in the variable with that slot. deep extends that
	// to anything beneath it.
	slot int
	path path
	deep bool
	// maker is the call that makes a new value, or any new part of it.
	maker *call
}

type aliases []alias

func (as aliases) with(more ...alias) aliases {
	as = slices.Clip(as)
	for _, a := range more {
		if len(as) >= mostAliases && a.maker == nil {
			a = alias{slot: a.slot, deep: true}
		}
		as = appendOnce(as, a)
	}
	return as
}

// part returns the alias of what an older value holds under a key.
func (a alias) part(key string) alias {
	a.deep = a.deep || a.path.long()
	if !a.deep {
		a.path = a.path.then(key)
	}
	return a
}

func sameKey(a, b string) bool { return a == b || a == anyKey || b == anyKey }

func appendOnce[T comparable](list []T, x T) []T {
	if slices.Contains(list, x) {
		return list
	}
	return append(list, x)
}
