package yamlio

import "strings"

// An Entry is where one key of a map is written. Its value starts at Value, right
// after the colon, and reaches up to the next key.
type Entry struct {
	Key               string
	Start, Value, End int
}

// Entries returns the entries of the map in text[from:to], which is a whole
// document or an Entry's value. It goes by layout alone, so the text needn't be
// valid. It returns none for anything but a map.
func Entries(text string, from, to int) []Entry {
	var entries []Entry
	column, next := -1, from
	for line := range strings.Lines(text[from:to]) {
		indent, start := indentOfLine(line), next
		content := line[indent:]
		next += len(line)
		isItem := len(content) > 1 && content[0] == '-' && isSpace(content[1])
		switch isInValue := column >= 0 && (indent > column || isItem); {
		case isInValue:
		case strings.TrimSpace(content) == "" || content[0] == '#' || SeparatorLine(strings.TrimSpace(line)):
		case column < 0 && content[0] == '{':
			return flowEntries(text[:to], start+indent+1)
		case column < 0 && start == from && from > 0:
			return nil // The value is on its key's line.
		default:
			e, ok := entryAt(text[:next], start+indent)
			if !ok {
				return nil
			}
			column = indent
			if len(entries) > 0 {
				entries[len(entries)-1].End = e.Start
			}
			e.End = to
			entries = append(entries, e)
		}
	}
	return entries
}

func indentOfLine(line string) int {
	indent := 0
	for indent < len(line) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	return indent
}

func flowEntries(text string, at int) []Entry {
	var entries []Entry
	for {
		at = len(text) - len(strings.TrimLeft(text[at:], " \t\r\n,"))
		if at == len(text) || text[at] == '}' {
			return entries
		}
		e, ok := entryAt(text, at)
		if !ok {
			return nil
		}
		e.End = flowValueEnd(text, e.Value)
		entries, at = append(entries, e), e.End
	}
}

func flowValueEnd(text string, at int) int {
	for depth := 0; at < len(text); at++ {
		switch c := text[at]; {
		case c == '"' || c == '\'':
			at = quoteEnd(text, at)
		case c == '{' || c == '[':
			depth++
		case depth == 0 && (c == ',' || c == '}' || c == ']'):
			return at
		case c == '}' || c == ']':
			depth--
		}
	}
	return len(text)
}

func quoteEnd(text string, open int) int {
	at := open + 1
	for ; at < len(text) && text[at] != text[open]; at++ {
		if text[at] == '\\' && text[open] == '"' {
			at++
		}
	}
	return min(at, len(text))
}

var neverInPlainKey = setOf("\n,{}[]")

// entryAt reads the key that starts at an offset.
func entryAt(text string, start int) (Entry, bool) {
	if c := text[start]; c == '"' || c == '\'' {
		end := quoteEnd(text, start)
		rest, isKey := strings.CutPrefix(strings.TrimLeft(text[min(end+1, len(text)):], " "), ":")
		return Entry{Key: text[start+1 : end], Start: start, Value: len(text) - len(rest)}, isKey
	}
	if strings.HasPrefix(text[start:], "- ") {
		return Entry{}, false
	}
	for at := start; at < len(text) && !neverInPlainKey[text[at]]; at++ {
		if text[at] == ':' && (at+1 == len(text) || isSpace(text[at+1])) {
			return Entry{Key: strings.TrimSpace(text[start:at]), Start: start, Value: at + 1}, true
		}
	}
	return Entry{}, false
}

// MayReadOtherwise reports whether a key, as it is written, may stand for other keys: on is read as true, and << merges a map in.
func MayReadOtherwise(key string) bool {
	read, _ := resolve(key).asKey()
	hasEscapeOrProperty := strings.ContainsAny(key, `\'`) || strings.IndexAny(key, "&*!") == 0
	return read != key || key == mergeKey || hasEscapeOrProperty
}
