package stream

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
)

// Unwritten returns the paths of the values that a course which didn't run would write, for
// WritesStatus, WritesDetails or WritesContext. A path ends where its text stops spelling keys out.
func (s Decider) Unwritten(writes string) [][]string {
	if !s.hasUntakenBranch || s.outline == nil {
		return nil
	}
	courses, untaken := contentsOf(s.outline).written, 1
	if s.skipped {
		untaken = 0
	}
	if untaken >= len(courses) {
		return nil
	}
	return courses[untaken][writes]
}

// writtenIn reads the sketch of one course.
func writtenIn(sketch string) (all map[string][][]string) {
	for span := range yamlio.Spans(sketch) {
		// A sketch breaks a line in front of an inner block.
		document := "\n" + strings.ReplaceAll(sketch[span.Start:span.End], Placeholder+"\n ", Placeholder)
		writes, key := WritesStatus, "\nstatus:"
		for _, kind := range [...]string{WritesContext, WritesDetails} {
			if strings.Contains(document, "kind: "+kind) {
				writes, key = kind, "\ndata:"
			}
		}
		at := strings.Index(document, key)
		if at < 0 {
			continue
		}
		if all == nil {
			all = map[string][][]string{}
		}
		all[writes] = appendPaths(all[writes], nil, document[at+len(key)-1:])
	}
	return all
}

// appendPaths appends those in the value at a path. Its text starts at the colon.
func appendPaths(paths [][]string, path []string, text string) [][]string {
	const deepest = 8
	entries := yamlio.Entries(text, 1, len(text))
	isComputed := func(e yamlio.Entry) bool { return strings.Contains(e.Key, Placeholder) }
	isSpeltOut := len(entries) > 0 && len(path) < deepest && !slices.ContainsFunc(entries, isComputed)
	switch {
	case isSpeltOut:
		for _, e := range entries {
			// The sketch is far longer, and mustn't be kept with the key.
			paths = appendPaths(paths, append(slices.Clip(path), strings.Clone(e.Key)), text[e.Value-1:e.End])
		}
	case len(path) > 0:
		paths = append(paths, path)
	default:
		for _, key := range appendOuterKeys(nil, text[1:]) {
			paths = append(paths, []string{key})
		}
	}
	return paths
}

// appendOuterKeys appends the keys that the least indented lines of a sketch spell out.
func appendOuterKeys(keys []string, sketch string) []string {
	outermost, first := len(sketch), len(keys)
	for line := range strings.Lines(sketch) {
		key, _, isEntry := strings.Cut(strings.TrimLeft(line, " "), ":")
		if !isEntry || indentOf(line) > outermost || strings.Contains(key, Placeholder) {
			continue
		}
		if indentOf(line) < outermost {
			outermost, keys = indentOf(line), keys[:first]
		}
		keys = append(keys, strings.Clone(strings.Trim(key, `"'`)))
	}
	return keys
}
