package stream

import (
	"regexp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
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
		document := "\n" + sketch[span.Start:span.End]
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
		paths, _ := pathsIn(document[at+len(key)-1:])
		all[writes] = append(all[writes], paths...)
	}
	return all
}

// spellingOf returns what a block inside a map could add to it.
func spellingOf(sketches []string) shape.Spelling {
	spelling := shape.Spelling{IsAll: true}
	for _, sketch := range sketches {
		if !shape.Blank(sketch) {
			paths, isAll := pathsIn(":" + sketch)
			spelling.Paths, spelling.IsAll = append(spelling.Paths, paths...), spelling.IsAll && isAll
		}
	}
	return spelling
}

// A sketch breaks a line in front of an inner block, and indents the rest by one space.
var sketchBreak = regexp.MustCompile(Placeholder + `\n (\S)`)

// pathsIn returns the paths that the entries of a map spell out. isAll says that it can have no other keys. The text starts at the map's colon.
func pathsIn(text string) (paths [][]string, isAll bool) {
	text = sketchBreak.ReplaceAllString(text, Placeholder+"$1")
	if paths = appendPaths(nil, nil, text); len(paths[0]) > 0 {
		return paths, true
	}
	paths = nil
	for _, key := range outerKeys(text[1:]) {
		paths = append(paths, []string{key})
	}
	return paths, false
}

func appendPaths(paths [][]string, path []string, text string) [][]string {
	const deepest = 8
	entries := yamlio.Entries(text, 1, len(text))
	isComputed := func(e yamlio.Entry) bool { return strings.Contains(e.Key, Placeholder) }
	if len(entries) == 0 || len(path) == deepest || slices.ContainsFunc(entries, isComputed) {
		return append(paths, path)
	}
	for _, e := range entries {
		// The sketch is far longer, and mustn't be kept with the key.
		paths = appendPaths(paths, append(slices.Clip(path), strings.Clone(e.Key)), text[e.Value-1:e.End])
	}
	return paths
}

// outerKeys returns the keys that the least indented lines of a sketch spell out.
func outerKeys(sketch string) (keys []string) {
	outermost := len(sketch)
	for line := range strings.Lines(sketch) {
		key, _, isEntry := strings.Cut(strings.TrimLeft(line, " "), ":")
		if !isEntry || indentOf(line) > outermost || strings.Contains(key, Placeholder) {
			continue
		}
		if indentOf(line) < outermost {
			outermost, keys = indentOf(line), nil
		}
		keys = append(keys, strings.Clone(strings.Trim(key, `"'`)))
	}
	return keys
}
