package stream

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
)

// UnwrittenEntries are the sketches of what a course that didn't run would write to the XR's status, its connection details or the context.
type UnwrittenEntries []string

// Unwritten returns those of the decider, for WritesStatus, WritesDetails or WritesContext.
func (s Decider) Unwritten(writes string) UnwrittenEntries {
	if !s.hasUntakenBranch || s.outline == nil {
		return nil
	}
	courses, untaken := contentsOf(s.outline).entries, 1
	if s.skipped {
		untaken = 0
	}
	if untaken >= len(courses) {
		return nil
	}
	return courses[untaken][writes]
}

// MayHave reports whether the entries could have a value under a path of keys: they
// spell its last key out, or print all of a map on the way.
func (entries UnwrittenEntries) MayHave(path []string) bool {
	for _, text := range entries {
		mayHave := startsWithValue(text)
		for i, key := range path {
			for _, rest := range strings.Split(text, key+":")[1:] {
				mayHave = mayHave || i == len(path)-1 || startsWithValue(rest)
			}
		}
		if mayHave {
			return true
		}
	}
	return false
}

func startsWithValue(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), Placeholder)
}

var unquoteKeys = strings.NewReplacer(`":`, ":", `':`, ":")

// entriesIn reads the sketch of one course.
func entriesIn(sketch string) (all map[string]UnwrittenEntries) {
	for span := range yamlio.Spans(sketch) {
		document := "\n" + sketch[span.Start:span.End]
		writes, key := WritesStatus, "\nstatus:"
		for _, kind := range [...]string{WritesContext, WritesDetails} {
			if strings.Contains(document, "kind: "+kind) {
				writes, key = kind, "\ndata:"
			}
		}
		if _, entries, found := strings.Cut(document, key); found {
			if all == nil {
				all = map[string]UnwrittenEntries{}
			}
			// The sketch is far longer, and mustn't be kept with it.
			all[writes] = append(all[writes], strings.Clone(unquoteKeys.Replace(entries)))
		}
	}
	return all
}

// appendOuterKeys appends the keys of the least indented lines of a sketch.
func appendOuterKeys(keys []string, sketch string) []string {
	outermost, first := len(sketch), len(keys)
	for line := range strings.Lines(sketch) {
		content := strings.TrimLeft(line, " ")
		key, _, isEntry := strings.Cut(content, ":")
		column := len(line) - len(content)
		if !isEntry || column > outermost {
			continue
		}
		if column < outermost {
			outermost, keys = column, keys[:first]
		}
		keys = append(keys, strings.Clone(strings.Trim(key, `"'`)))
	}
	return keys
}
