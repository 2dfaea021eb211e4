package message

import (
	"strconv"
	"strings"
	"time"
)

// Cut returns the first items of a list, and then "and N more" if it has more than most.
func Cut(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], More(len(items)-most))
}

// More counts what a list leaves out.
func More(n int) string { return "and " + strconv.Itoa(n) + " more" }

// Count writes a number of things, such as "1 step" or "2 steps".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// List joins the first items with commas, and counts the rest.
func List(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return strings.Join(items[:most], ", ") + " " + More(len(items)-most)
}

// Shorten cuts text to that many bytes, and shows that it did.
func Shorten(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// OneLine folds each run of white space into a space, and shortens the result.
func OneLine(text string, most int) string {
	return Shorten(strings.Join(strings.Fields(text), " "), most)
}

// NoValue is what a Go template prints for a missing value.
const NoValue = "<no value>"

// ShowsMissing reports whether text holds one of Go's words for a missing value.
func ShowsMissing(text string) bool {
	return strings.Contains(text, NoValue) || strings.Contains(text, "<nil>")
}

// Duration writes a duration as an author would: 30m, and not 30m0s.
func Duration(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
