package eval

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"text/template/parse"
	"unicode"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

const (
	// actionSize is roughly what parsing and compiling take for each byte of a
	// template that is all actions.
	actionSize = 48
	// The parser can't be interrupted, and compares about this many variables'
	// names in a second.
	comparisonsPerSecond = 2e8
	// longText is the length from which a call doesn't sit out the parser.
	longText = 128 << 10
)

func parseText(t Text, o Options, b *limit.Budget) (map[string]*parse.Tree, error) {
	start := message.Place{File: t.Locate(0).File}
	if err := b.Charge(actionSize * int64(len(t.Body))); err != nil {
		return nil, at(start, err)
	}
	trees := map[string]*parse.Tree{}
	var failure error
	read := func() {
		tree := parse.New(t.Name)
		tree.Mode = parse.SkipFuncCheck // The compiler names the column, and suggests a spelling.
		_, failure = tree.Parse(t.Body, o.LeftDelim, o.RightDelim, trees)
	}
	if len(t.Body) < longText {
		read()
	} else if err := readLong(t.Body, read, b); err != nil {
		return nil, at(start, err)
	}
	if failure != nil {
		return nil, syntaxError(t, o, failure)
	}
	return trees, nil
}

func readLong(body string, read func(), b *limit.Budget) error {
	// The parser looks for a variable among all declarations, from the first on.
	var comparisons, declared float64
	first := map[string]float64{}
	for use := range strings.SplitSeq(body, "$") {
		rest := strings.TrimLeftFunc(use, func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
		name := use[:len(use)-len(rest)]
		if _, known := first[name]; !known {
			first[name] = declared
		}
		rest = strings.TrimSpace(rest)
		if strings.HasPrefix(rest, ":=") || strings.HasPrefix(rest, "=") {
			declared++
		} else {
			comparisons += first[name]
		}
	}
	if comparisons/comparisonsPerSecond > b.Limits().Time.Seconds() {
		return b.TimeError()
	}
	return b.Detach(read)
}

// syntaxError puts the author's file and line in place of the parser's, which
// it gives only as text.
func syntaxError(t Text, o Options, err error) error {
	mention := regexp.MustCompile(regexp.QuoteMeta(t.Name) + `:(\d+)`)
	locate := func(mentioned string) message.Place {
		line, _ := strconv.Atoi(mentioned[len(t.Name)+1:])
		where := t.Locate(lineStart(t.Body, line))
		where.Column = 0
		return where
	}
	problem := strings.TrimPrefix(err.Error(), "template: ")
	where := message.Place{File: t.Locate(0).File}
	if found := mention.FindStringIndex(problem); found != nil && found[0] == 0 {
		where = locate(problem[:found[1]])
		problem = strings.TrimPrefix(strings.TrimPrefix(problem[found[1]:], ": "), "template: ")
	}
	problem = mention.ReplaceAllStringFunc(problem, func(m string) string { return locate(m).String() })
	if problem == "unexpected EOF" {
		problem = "an end is missing"
		if keyword, offset, found := unclosed(t.Body, o); found {
			where, problem = t.Locate(offset), problem+", of this "+keyword+" or of a block inside it"
		}
	}
	return at(where, errors.New("syntax error: "+message.Shorten(problem, longestCause)))
}

// unclosed returns the last block of a text that no end is left for.
func unclosed(text string, o Options) (keyword string, offset int, found bool) {
	actions := regexp.MustCompile(regexp.QuoteMeta(cmp.Or(o.LeftDelim, "{{")) + `-?\s*(?:(?s:/\*.*?\*/)|(if|range|with|define|block|end)\b)`)
	var open [][]int
	for _, m := range actions.FindAllStringSubmatchIndex(text, -1) {
		switch {
		case m[2] < 0: // A comment.
		case text[m[2]:m[3]] != "end":
			open = append(open, m)
		case len(open) > 0:
			open = open[:len(open)-1]
		}
	}
	if len(open) == 0 {
		return "", 0, false
	}
	m := open[len(open)-1]
	return text[m[2]:m[3]], m[2], true
}

func lineStart(text string, line int) int {
	offset := 0
	for ; line > 1; line-- {
		i := strings.IndexByte(text[offset:], '\n')
		if i < 0 || offset+i+1 == len(text) {
			break
		}
		offset += i + 1
	}
	return offset
}
