package document

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// An entry is a key and its scalar, found in text that need not parse.
type entry struct {
	// The key starts at start, and the value ends at end.
	start, end int
	column     int
	value      string
}

// scanHead guesses a document's head from its lines.
func scanHead(text string) head {
	scan := func(key string) note {
		e, ok := findEntry(text, key)
		return note{text: e.value, present: ok}
	}
	kind, _ := findEntry(text, "kind")
	besideKind := func(key string) bool {
		e, ok := findEntry(text, key)
		return ok && e.column <= kind.column
	}
	return head{
		typeMeta:  typeMeta{apiVersion: scan("apiVersion").text, kind: kind.value},
		gateName:  scan("name"),
		name:      scan(keys.ResourceName),
		wave:      scan(keys.SyncWave),
		dependsOn: scan(keys.DependsOn),
		blocking:  scan(keys.Blocking),
		hasSpec:   besideKind("spec"),
		hasStatus: besideKind("status"),
		partial:   true,
		scanned:   true,
	}
}

// findEntry returns the least indented entry of a key, since deeper ones belong
// to embedded objects.
func findEntry(text, key string) (best entry, found bool) {
	offset := 0
	for line := range strings.Lines(text) {
		if e, ok := entryInLine(line, key); ok && (!found || e.column < best.column) {
			e.start += offset
			e.end += offset
			best, found = e, true
		}
		offset += len(line)
	}
	return best, found
}

func entryInLine(line, key string) (entry, bool) {
	for from := 0; key != ""; {
		i := strings.Index(line[from:], key)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(key)
		rest, isKey := strings.CutPrefix(strings.TrimLeft(line[from:], `"' `), ":")
		endsLongerKey := start > 0 && !strings.ContainsRune(` {,"'`, rune(line[start-1]))
		if !isKey || endsLongerKey {
			continue
		}
		before := line[:start]
		if strings.HasPrefix(before, "#") || strings.Contains(before, " #") {
			break
		}
		inFlow := strings.ContainsAny(before, `{,"`)
		value, length := scanScalar(rest, inFlow)
		return entry{start: start, end: len(line) - len(rest) + length, column: start, value: value}, true
	}
	return entry{}, false
}

// scanScalar reads the scalar that starts a line's rest, and says where it ends.
func scanScalar(rest string, inFlow bool) (value string, end int) {
	rest = strings.TrimSuffix(rest, "\n")
	start := len(rest) - len(strings.TrimLeft(rest, " \t"))
	if strings.HasPrefix(rest[start:], `"`) || strings.HasPrefix(rest[start:], "'") {
		if length := strings.IndexByte(rest[start+1:], rest[start]); length >= 0 {
			return rest[start+1 : start+1+length], start + length + 2
		}
	}
	rest, _, _ = strings.Cut(rest, " #")
	if i := strings.IndexAny(rest, ",}"); inFlow && i >= 0 {
		rest = rest[:i]
	}
	return strings.TrimSpace(rest), len(rest)
}

// continuation returns how much of text, the rest of a key's line and what
// follows, is indented beneath a key in that column.
func continuation(text string, column int) int {
	length := 0
	for line := range strings.Lines(text) {
		if indent := len(line) - len(strings.TrimLeft(line, " ")); length > 0 && indent <= column && hasContent(line) {
			break
		}
		length += len(line)
	}
	return max(0, length-1)
}
