package message

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longest keeps the quadratic comparison away from text that is no name.
const longest = 256

// Nearest returns the choice that word is most likely a misspelling of.
func Nearest(word string, choices []string) (string, bool) {
	if len(word) > longest {
		return "", false
	}
	best, least := "", max(2, len(word)/3)+1
	for _, choice := range choices {
		if len(choice) > longest {
			continue
		}
		d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice))
		if isNearer := d < least || d == least && choice < best; isNearer && d < len(word) {
			best, least = choice, d
		}
	}
	return best, best != ""
}

// Hint returns ` (did you mean "x"?)` to end a message with, or nothing.
func Hint(word string, choices []string) string {
	if best, ok := Nearest(word, choices); ok {
		return ` (did you mean "` + best + `"?)`
	}
	return ""
}
