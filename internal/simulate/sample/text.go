package sample

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// word is the text that is made up where the schema allows any.
const word = "example"

// longestText bounds what a schema's minLength and pattern can make us build.
const longestText = 256

// formats have a %d for the ordinal.
var formats = map[string]string{
	"byte": "ZXhhbXBsZV8%d", "cidr": "10.%d.0.0/16", "date": "2026-01-1%d", "date-time": "2026-01-01T00:00:0%dZ", "duration": "1%dm",
	"email": "example%d@example.org", "hostname": "host%d.example.org", "ipv4": "10.0.%d.1", "ipv6": "fd00::%d", "mac": "02:00:00:00:00:0%d",
	"uri": "https://example.org/%d", "uuid": "00000000-0000-4000-8000-00000000000%d",
}

// text returns the first candidate that fits the schema's pattern and lengths.
func (f field) text() string {
	plain := word
	if f.ordinal > 0 {
		plain += strconv.Itoa(f.ordinal + 1)
	}
	format := f.schema.Str("format")
	if strings.Contains(strings.ToLower(f.name), "cidr") {
		// Templates take these apart, and few schemas give their format.
		format = "cidr"
	}
	if layout := formats[format]; layout != "" {
		plain = fmt.Sprintf(layout, f.ordinal%10)
	}
	shortest, _ := f.number("minLength")
	longest, bounded := f.number("maxLength")
	if !bounded || longest > longestText {
		longest = longestText
	}
	plain += strings.Repeat("x", max(0, int(min(shortest, longest))-len(plain)))
	plain = plain[max(0, len(plain)-int(max(0, longest))):]

	source := f.schema.Str("pattern")
	pattern, err := regexp.Compile(source)
	if err != nil || pattern.MatchString(plain) {
		return plain
	}
	tree, _ := syntax.Parse(source, syntax.Perl) // It has just compiled.
	for turns := range int(longest) + 1 {
		var text strings.Builder
		writeMatch(&text, tree, turns, f.ordinal)
		if length := float64(text.Len()); max(1, shortest) <= length && length <= longest && pattern.MatchString(text.String()) {
			return text.String()
		}
	}
	return plain
}

// writeMatch writes a text that matches a pattern, with each repetition made some turns long if it may be.
func writeMatch(out *strings.Builder, re *syntax.Regexp, turns, ordinal int) {
	times := 1
	switch re.Op {
	case syntax.OpLiteral:
		out.WriteString(string(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		out.WriteRune(plainestOf([]rune{0, unicode.MaxRune}, ordinal))
	case syntax.OpCharClass:
		out.WriteRune(plainestOf(re.Rune, ordinal))
	case syntax.OpAlternate:
		writeMatch(out, re.Sub[ordinal%len(re.Sub)], turns, ordinal)
		return
	case syntax.OpStar:
		times = turns
	case syntax.OpPlus:
		times = max(1, turns)
	case syntax.OpQuest:
		times = min(1, turns)
	case syntax.OpRepeat:
		times = max(re.Min, turns)
		if re.Max >= 0 {
			times = min(times, re.Max)
		}
	default:
	}
	for ; times > 0 && out.Len() <= longestText; times-- {
		for _, part := range re.Sub {
			writeMatch(out, part, turns, ordinal)
		}
	}
}

// plainestOf picks from a class, which is given as the bounds of its ranges.
func plainestOf(bounds []rune, ordinal int) rune {
	var allowed []rune
	for _, r := range "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:" {
		for bound := range slices.Chunk(bounds, 2) {
			if bound[0] <= r && r <= bound[1] {
				allowed = append(allowed, r)
			}
		}
	}
	switch {
	case len(allowed) > 0:
		return allowed[ordinal%len(allowed)]
	case len(bounds) > 0:
		return bounds[0]
	default:
		return 'a'
	}
}
