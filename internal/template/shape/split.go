package shape

import (
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Stretch is a part of a text that depends on something.
type Stretch struct {
	Start, End int
	Provenance *value.Provenance
	// Block says that a decision printed it. Lines says that with other data it
	// would be whole lines.
	Block, Lines bool
	Spelling     Spelling
	// Outline is a block's, and may be nil.
	Outline interface{ Indent() int }
}

// A Spelling is what a block's text says of the entries that it may print.
type Spelling struct {
	// Paths lead to its values, as far as their keys are spelt out.
	Paths [][]string
	// IsAll says that it can give the map no other key.
	IsAll bool
}

// An Unprinted is a value that a block spells out, and that the map lacks.
type Unprinted struct {
	Path []string
	// From is what the block depends on.
	From *value.Provenance
}

// A Tree says what each entry of a YAML map depends on.
type Tree struct {
	// Own holds for all of the entry, and for whether it is there.
	Own *value.Provenance
	// Rest decides which other keys the entry's map has.
	Rest *value.Provenance
	// Keys is nil unless the entry is a map.
	Keys map[string]*Tree
	// Computed says that a printed value gives the map some of its keys.
	Computed bool
	// Unprinted and Unspelt take Rest apart: by the value, and for the keys that no block spells out.
	Unprinted []Unprinted
	Unspelt   *value.Provenance
}

// All returns what any part of the entry depends on.
func (t *Tree) All() *value.Provenance {
	all := value.Join(t.Own, t.Rest)
	if len(t.Keys) == 0 {
		return all
	}
	for _, key := range slices.Sorted(maps.Keys(t.Keys)) {
		all = value.Join(all, t.Keys[key].All())
	}
	return all
}

// Split gives each stretch of a YAML text to the entries that it touches. The text needn't be valid. Where its
// entries can't be told apart, they stay one. isLiteral tells the template's own text, and may be nil.
func Split(text string, stretches []Stretch, isLiteral func(from, to int) bool) *Tree {
	const deepest = 8
	s := splitter{text: text, isLiteral: isLiteral}
	if HasAlias(text) {
		return s.split(0, len(text), stretches, 0)
	}
	return s.split(0, len(text), stretches, deepest)
}

type splitter struct {
	text      string
	isLiteral func(from, to int) bool
}

func (sp splitter) split(from, to int, stretches []Stretch, depth int) *Tree {
	text := sp.text
	t := &Tree{}
	var entries []yamlio.Entry
	if depth > 0 {
		entries = yamlio.Entries(text, from, to)
	}
	if len(entries) == 0 {
		// Whole lines don't go on with a value that ends on its key's line, unless they are deeper.
		line, more, _ := strings.Cut(text[from:to], "\n")
		ended := from > 0 && !Blank(line) && Blank(more) && !strings.ContainsAny(line, "|>")
		for _, s := range stretches {
			s.Provenance.Tick()
			isApart := ended && s.Block && s.followsLine(text, from+len(strings.TrimRight(line, space))) && !s.mayBeDeeper(text, from)
			if !isApart {
				t.Own = value.Join(t.Own, s.Provenance)
			}
		}
		return t
	}

	t.Keys = make(map[string]*Tree, len(entries))
	inside, own := make([][]Stretch, len(entries)), make([]*value.Provenance, len(entries))
	for _, s := range stretches {
		first := max(0, sort.Search(len(entries), func(i int) bool { return entries[i].Start >= s.Start })-1)
		within := false
		for i := first; i < len(entries) && entries[i].Start < max(s.End, s.Start+1); i++ {
			s.Provenance.Tick()
			switch e := entries[i]; {
			case s.Start >= e.Value:
				inside[i] = append(inside[i], s)
				mayAddEntries := s.Block || s.Lines
				within = s.End <= e.End
				if within && mayAddEntries {
					within = !Blank(text[s.End:e.End])
				}
			case s.End > e.Start:
				own[i], within = value.Join(own[i], s.Provenance), false
			}
		}
		if !within {
			t.addKeysOf(s, entries, own)
			sp.addOverprint(s, entries, own)
		}
	}
	for i, e := range entries {
		part := &Tree{}
		if len(inside[i]) > 0 {
			part = sp.split(e.Value, e.End, inside[i], depth-1)
		}
		part.Own = value.Join(part.Own, own[i])
		t.Keys[e.Key] = part
	}
	return t
}

// addKeysOf takes in a stretch that has a say in which keys the map has. own is that of each entry so far.
func (t *Tree) addKeysOf(s Stretch, entries []yamlio.Entry, own []*value.Provenance) {
	t.Rest, t.Computed = value.Join(t.Rest, s.Provenance), t.Computed || !s.Block
	if !s.Spelling.IsAll {
		t.Unspelt = value.Join(t.Unspelt, s.Provenance)
	}
	for _, path := range s.Spelling.Paths {
		s.Provenance.Tick()
		// A key that is printed again writes over the earlier entry.
		if i := slices.IndexFunc(entries, func(e yamlio.Entry) bool { return e.Key == path[0] }); i >= 0 {
			own[i] = value.Join(own[i], s.Provenance)
		} else {
			t.Unprinted = append(t.Unprinted, Unprinted{Path: path, From: s.Provenance})
		}
	}
}

// addOverprint takes a literal entry for a default, which a later stretch may print over with keys that its text doesn't show.
func (sp splitter) addOverprint(s Stretch, entries []yamlio.Entry, own []*value.Provenance) {
	if s.Spelling.IsAll || sp.isLiteral == nil {
		return
	}
	for i, e := range entries {
		s.Provenance.Tick()
		end := e.Start + len(strings.TrimRight(sp.text[e.Start:e.End], space))
		if end <= s.Start && sp.isLiteral(e.Start, end) {
			own[i] = value.Join(own[i], s.Provenance)
		}
	}
}

// mayBeDeeper reports whether a block may start with a line that is deeper than the one at an offset.
func (s Stretch) mayBeDeeper(text string, at int) bool {
	return s.Outline != nil && s.Outline.Indent() > indentOf(text[strings.LastIndexByte(text[:at], '\n')+1:])
}

// followsLine reports whether the stretch is lines of their own, after a line's
// text that ends at an offset.
func (s Stretch) followsLine(text string, end int) bool {
	return s.Start >= end && (s.Lines || strings.Contains(text[end:s.Start], "\n"))
}
