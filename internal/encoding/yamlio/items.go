package yamlio

import "strings"

// Items returns the items of the list in text[from:to], which is an Entry's value. It
// goes by layout alone, and returns none for anything but a list. In the text that it
// also returns, the items' dashes are spaces, so that Entries can read each item's value.
func Items(text string, from, to int) (items []Entry, undashed string) {
	if content := strings.TrimLeft(text[from:to], " \t\r\n"); strings.HasPrefix(content, "[") {
		return flowItems(text[:to], to-len(content)+1), text
	}
	blanked := []byte(text)
	column, next := -1, from
	for line := range strings.Lines(text[from:to]) {
		content := strings.TrimLeft(line, " \t")
		indent, start := len(line)-len(content), next
		next += len(line)
		switch isItem := strings.HasPrefix(content, "- ") || strings.TrimSpace(content) == "-"; {
		case strings.TrimSpace(content) == "" || content[0] == '#':
		case column >= 0 && indent > column:
		case !isItem || start == from:
			return nil, text
		default:
			if len(items) > 0 {
				items[len(items)-1].End = start + indent
			}
			// The value starts at the line break, as that of a key with a map beneath it does.
			column, blanked[start+indent] = indent, ' '
			items = append(items, Entry{Start: start + indent, Value: start - 1, End: to})
		}
	}
	return items, string(blanked)
}

func flowItems(text string, at int) []Entry {
	var items []Entry
	for {
		at = len(text) - len(strings.TrimLeft(text[at:], " \t\r\n,"))
		end := flowValueEnd(text, at)
		if end == at {
			return items
		}
		items, at = append(items, Entry{Start: at, Value: at, End: end}), end
	}
}
