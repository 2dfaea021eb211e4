package yamlio

import (
	"encoding/json"
	"strings"
)

// ListItems returns the items of a List, as kubectl get prints it, or else the
// document itself. A List of all that a cluster has is too large to parse whole.
func ListItems(text string, document Span) []Span {
	content, split := text[document.Start:document.End], yamlItems
	if strings.HasPrefix(strings.TrimSpace(content), "{") {
		split = jsonItems
	}
	items := split(content)
	if len(items) == 0 {
		return []Span{document}
	}
	for i := range items {
		items[i].Start += document.Start
		items[i].End += document.Start
	}
	return items
}

// yamlItems returns the entries of the top-level key items, each with its dash.
func yamlItems(text string) []Span {
	var items []Span
	inItems, dashColumn, end := false, -1, 0
	for line := range strings.Lines(text) {
		start := end
		end += len(line)
		if !inItems {
			inItems = strings.HasPrefix(line, "items:")
			continue
		}
		content := strings.TrimLeft(line, " ")
		column := len(line) - len(content)
		switch {
		case content == "" || content[0] == '\n' || content[0] == '#':
		case startsItem(content) && (dashColumn < 0 || column == dashColumn):
			items, dashColumn = append(items, Span{Start: start, End: end}), column
		case dashColumn < 0 || column <= dashColumn:
			return items
		default:
			items[len(items)-1].End = end
		}
	}
	return items
}

func startsItem(text string) bool {
	return strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "-\n")
}

// WithoutDash turns a list's item into an indented document.
func WithoutDash(text string) string {
	if startsItem(strings.TrimLeft(text, " ")) {
		return strings.Replace(text, "-", " ", 1)
	}
	return text
}

// jsonItems returns the elements of the top-level key items.
func jsonItems(text string) []Span {
	decoder := json.NewDecoder(strings.NewReader(text))
	var value json.RawMessage
	for token, err := decoder.Token(); token != "items"; token, err = decoder.Token() {
		if _, isKey := token.(string); isKey {
			err = decoder.Decode(&value)
		}
		if err != nil {
			return nil
		}
	}
	if token, _ := decoder.Token(); token != json.Delim('[') {
		return nil
	}
	var items []Span
	for decoder.More() {
		if decoder.Decode(&value) != nil {
			return nil
		}
		end := int(decoder.InputOffset())
		items = append(items, Span{Start: end - len(value), End: end})
	}
	return items
}
