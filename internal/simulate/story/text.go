package story

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
)

// Cut returns text, or its start if it is too long for a line.
func Cut(text string) string {
	const widest = 100
	if runes := []rune(text); len(runes) > widest {
		return string(runes[:widest]) + "..."
	}
	return text
}

// List joins the first items, each cut, and counts the rest.
func List(items []string, most int) string {
	shown := make([]string, len(items))
	for i, item := range items {
		shown[i] = Cut(item)
	}
	return message.List(shown, most)
}

// Value writes a field's value on one line, so that its type shows.
func Value(v any) string {
	if v == nil {
		return "nothing"
	}
	if text, _ := v.(string); text == message.Redacted || later.IsOnlyFriendly(text) {
		return text
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return fmt.Sprint(v)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
