package shape

import (
	"regexp"
	"slices"
	"strings"
)

var anchor = regexp.MustCompile(`[\s\[{,]&([^\s,\[\]{}]+)`)

// HasAlias reports whether YAML text copies one entry into another.
func HasAlias(text string) bool {
	isUsed := func(match []string) bool { return strings.Contains(text, "*"+match[1]) }
	return strings.Contains(text, "&") && slices.ContainsFunc(anchor.FindAllStringSubmatch(text, -1), isUsed)
}

// WithoutComment returns a line of YAML up to its comment.
func WithoutComment(line string) string {
	var quote byte
	for i := range len(line) {
		wordStart := i == 0 || strings.IndexByte(" \t{[(,:", line[i-1]) >= 0
		switch c := line[i]; {
		case c == quote:
			quote = 0
		case quote != 0 || !wordStart:
		case c == '"' || c == '\'':
			quote = c
		case c == '#':
			return line[:i]
		}
	}
	return line
}

// EndsInComment reports whether what follows this start of a document is surely
// part of a comment.
func EndsInComment(text string) bool {
	start := strings.LastIndexByte(text, '\n') + 1
	line := text[start:]
	if WithoutComment(line) == line {
		return false
	}
	// Inside a block scalar or quotes, what looks like a comment is text.
	for indent := indentOf(line); start > 0 && indent > 0; {
		end := start - 1
		start = strings.LastIndexByte(text[:end], '\n') + 1
		outer := strings.TrimRight(WithoutComment(text[start:end]), space)
		if outer == "" || indentOf(outer) >= indent {
			continue
		}
		indent = indentOf(outer)
		if header := strings.TrimRight(outer, "+-0123456789"); strings.HasSuffix(header, "|") || strings.HasSuffix(header, ">") ||
			strings.Count(outer, `"`)%2 == 1 || strings.Count(outer, "'")%2 == 1 {
			return false
		}
	}
	return true
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
