// Package later makes placeholders for values that only a real cluster knows.
//
// A template never sees "(known later: db.status.id)", which would break the
// YAML around it. It sees a token of twelve lower-case letters and digits,
// which is a plain scalar, a valid name, and valid base64 of nine letters.
// Tokens are found again after upper, b64enc, b64dec and trunc 8.
package later

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"strconv"
	"strings"
)

const (
	tokenLength   = 12
	decodedLength = 9
	// shortest is how much of a token's start is enough to tell it by.
	shortest = 8
)

// A Table holds the placeholders of one simulation.
type Table struct {
	byStart   map[string]placeholder
	byDecoded map[string]placeholder
	// restored has the tokens that Restore made, by label, until New hands them out.
	restored map[string]string
	// steady has the tokens that Steady gave, by label.
	steady map[string]string
}

type placeholder struct{ token, label string }

// NewTable returns an empty table.
func NewTable() *Table {
	return &Table{
		byStart:   map[string]placeholder{},
		byDecoded: map[string]placeholder{},
		restored:  map[string]string{},
		steady:    map[string]string{},
	}
}

// New returns a token that stands for the value at label, such as
// db.status.id. Each call gives another, as a recreated resource has a new id.
func (t *Table) New(label string) string {
	if token, ok := t.restored[label]; ok {
		delete(t.restored, label)
		return token
	}
	for attempt := 0; ; attempt++ {
		token := mint(label + "#" + strconv.Itoa(attempt))
		if _, taken := t.byStart[token[:shortest]]; taken {
			continue
		}
		decoded, _ := base64.StdEncoding.DecodeString(token) // mint gives only valid base64.
		p := placeholder{token: token, label: label}
		t.byStart[token[:shortest]], t.byDecoded[string(decoded)] = p, p
		return token
	}
}

// Steady is New for a value that stays the same, so each call gives one token.
func (t *Table) Steady(label string) string {
	if t.steady[label] == "" {
		t.steady[label] = t.New(label)
	}
	return t.steady[label]
}

// Fork returns a copy that can change by itself.
func (t *Table) Fork() *Table {
	return &Table{
		byStart: maps.Clone(t.byStart), byDecoded: maps.Clone(t.byDecoded),
		restored: maps.Clone(t.restored), steady: maps.Clone(t.steady),
	}
}

// Restore undoes Show, for a simulation's output that is read as live state.
func (t *Table) Restore(text string) string {
	before, rest, found := strings.Cut(text, friendlyStart)
	label, after, closed := strings.Cut(rest, ")")
	if !found || !closed {
		return text
	}
	token := t.New(label)
	t.restored[label] = token
	restored := before + token + t.Restore(after)
	if start, inner, encoded := strings.Cut(restored, encodedStart); encoded && len(start) < len(before) {
		inner, end, _ := strings.Cut(inner, ")")
		return start + base64.StdEncoding.EncodeToString([]byte(inner)) + end
	}
	return restored
}

// mint picks each character among those that decode to a lower-case letter in
// their position of a base64 group.
func mint(seed string) string {
	choices := [4]string{"bc", "m2", "hlptx159", "hijklmnopqrstuvwxyz0123456"}
	sum := sha256.Sum256([]byte(seed))
	token := make([]byte, tokenLength)
	for i := range token {
		from := choices[i%len(choices)]
		token[i] = from[int(sum[i])%len(from)]
	}
	return string(token)
}

const friendlyStart, encodedStart = "(known later: ", "base64("

// Friendly is how the value at label is shown.
func Friendly(label string) string { return friendlyStart + label + ")" }

// IsFriendly reports whether shown text has a placeholder.
func IsFriendly(text string) bool { return strings.Contains(text, friendlyStart) }

// IsOnlyFriendly reports whether shown text is one placeholder and nothing else.
func IsOnlyFriendly(text string) bool {
	return IsFriendly(text) && text[0] == '(' && strings.Index(text, ")") == len(text)-1
}

// Show returns text with each token in its friendly form. Base64 that holds a
// token among other text is shown decoded, as base64(…).
func (t *Table) Show(text string) string {
	if len(t.byStart) == 0 || len(text) < shortest {
		return text
	}
	text = ReplaceBase64(text, tokenLength, func(run string) string {
		decoded, err := base64.StdEncoding.DecodeString(run)
		if err != nil || t.replace(run) != run {
			return run
		}
		shown := t.replace(string(decoded))
		switch _, whole := t.Label(string(decoded)); {
		case whole:
			return shown
		case shown == string(decoded):
			return run
		default:
			return encodedStart + shown + ")"
		}
	})
	return t.replace(text)
}

// Holds reports whether text has a token in it.
func (t *Table) Holds(text string) bool { return t.Show(text) != text }

// Label returns what text stands for, if it is one token and nothing else.
func (t *Table) Label(text string) (string, bool) {
	if p, n := t.match(lower(text)); n > 0 && n == len(text) {
		return p.label, true
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && len(decoded) == tokenLength {
		return t.Label(string(decoded))
	}
	return "", false
}

func (t *Table) replace(text string) string {
	var out strings.Builder
	folded, done := lower(text), 0
	for i := 0; i+shortest <= len(text); i++ {
		if p, n := t.match(folded[i:]); n > 0 {
			out.WriteString(text[done:i] + Friendly(p.label))
			done = i + n
			i = done - 1
		}
	}
	return out.String() + text[done:]
}

// match returns the placeholder that text starts with, and its length there.
func (t *Table) match(text string) (placeholder, int) {
	if p, ok := t.byStart[text[:min(shortest, len(text))]]; ok {
		n := shortest
		for n < min(tokenLength, len(text)) && text[n] == p.token[n] {
			n++
		}
		return p, n
	}
	if p, ok := t.byDecoded[text[:min(decodedLength, len(text))]]; ok {
		return p, decodedLength
	}
	return placeholder{}, 0
}

// lower folds only ASCII, so that offsets stay those of text.
func lower(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] = c - 'A' + 'a'
		}
	}
	return string(folded)
}

// ReplaceBase64 replaces each run of at least some letters of base64, with its padding, by what a function makes of it.
// It is asked of every text that is shown, for which a regular expression takes too long.
func ReplaceBase64(text string, least int, replace func(run string) string) string {
	var out strings.Builder
	done := 0
	for start := 0; start < len(text); {
		end := start
		for end < len(text) && isBase64(text[end]) {
			end++
		}
		if end-start < least {
			start = end + 1
			continue
		}
		for padding := 0; padding < 2 && strings.HasPrefix(text[end:], "="); padding++ {
			end++
		}
		if run, replaced := text[start:end], replace(text[start:end]); replaced != run {
			out.WriteString(text[done:start] + replaced)
			done = end
		}
		start = end
	}
	return out.String() + text[done:]
}

func isBase64(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '+' || c == '/'
}
