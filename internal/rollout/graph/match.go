package graph

import (
	"path"
	"strings"
	"unicode/utf8"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const wildcards = `*?[`

func isPattern(entry string) bool { return strings.ContainsAny(entry, wildcards) }

// ValidPattern reports whether entry is a name or a well-formed pattern.
func ValidPattern(entry string) bool {
	if !isPattern(entry) {
		return true
	}
	_, err := path.Match(entry, "")
	return err == nil
}

// Match reports whether name is entry, or fits it as a pattern of *, ? and [a-z].
// It differs from path.Match in two ways: a wildcard matches a slash too, and it
// aborts a call that is out of time.
func Match(entry, name string, b *limit.Budget) bool {
	if entry == name || !isPattern(entry) {
		limit.Must(b.Work(len(entry) / bytesPerStep))
		return entry == name
	}
	// On a mismatch, the last star takes one more character.
	var afterStar, afterTaken string
	for starred := false; ; {
		if strings.HasPrefix(entry, "*") {
			entry = entry[1:]
			starred, afterStar, afterTaken = true, entry, name
			continue
		}
		if name == "" {
			return entry == ""
		}
		piece := firstPiece(entry)
		limit.Must(b.Work(len(piece) / bytesPerStep))
		switch width := widthOfMatch(piece, name); {
		case width > 0:
			entry, name = entry[len(piece):], name[width:]
		case !starred:
			return false
		case afterStar == "":
			return true
		default:
			_, width = utf8.DecodeRuneInString(afterTaken)
			afterTaken = afterTaken[width:]
			entry, name = afterStar, afterTaken
		}
	}
}

// bytesPerStep is how much text is compared in one step of a budget.
const bytesPerStep = 16

// firstPiece returns the wildcard, range, escape or plain text that starts a pattern.
func firstPiece(pattern string) string {
	switch end := strings.IndexAny(pattern, wildcards+`\`); {
	case end < 0:
		return pattern
	case end > 0:
		return pattern[:end]
	case pattern[0] == '\\':
		return pattern[:min(2, len(pattern))]
	case pattern[0] != '[':
		return pattern[:1]
	}
	for i := 1; i < len(pattern); i++ {
		switch pattern[i] {
		case ']':
			return pattern[:i+1]
		case '\\':
			i++
		}
	}
	return pattern
}

// widthOfMatch returns how much of the start of name fits a piece other than a star.
func widthOfMatch(piece, name string) int {
	if strings.HasPrefix(piece, "?") || strings.HasPrefix(piece, "[") {
		_, width := utf8.DecodeRuneInString(name)
		if fits, _ := path.Match(piece, name[:width]); fits || piece == "?" {
			return width
		}
	} else if text := strings.TrimPrefix(piece, `\`); strings.HasPrefix(name, text) {
		return len(text)
	}
	return 0
}
