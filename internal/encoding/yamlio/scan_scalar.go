package yamlio

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// The bytes at which a plain scalar may end, outside and inside brackets.
var (
	blockStops = setOf("\n\t:#")
	flowStops  = setOf("\n\t:#,?[]{}")
)

// scalar reads a quoted scalar or the first line of a plain one, and the spaces after it.
func (s *scanner) scalar(stops *byteSet) (token, bool) {
	at := s.pos
	c := s.text[at]
	if c == '"' || c == '\'' {
		text, ok := s.quoted(c)
		if ok {
			s.skipSpaces()
		}
		return token{kind: stringToken, text: text, at: at}, ok
	}
	if indicators[c] {
		mayStartText := c == '-' || c == ':' && stops != flowStops
		if !mayStartText || isSpace(s.text[at+1]) {
			return token{}, false
		}
	}
	text := s.plainLine(stops)
	return token{text: text, at: at}, text != "" && s.text[s.pos] != '\t'
}

func (s *scanner) plainLine(stops *byteSet) string {
	text, start := s.text, s.pos
	end := start
	for ; ; end++ {
		c := text[end]
		if !stops[c] {
			continue
		}
		if isPartOfText := c == ':' && !isSpace(text[end+1]) || c == '#' && text[end-1] != ' '; !isPartOfText {
			break
		}
	}
	s.pos = end
	for end > start && text[end-1] == ' ' {
		end--
	}
	return text[start:end]
}

// continuePlain adds a plain scalar with the deeper lines that follow its first.
func (s *scanner) continuePlain(first token, parent int) bool {
	s.scratch = append(s.scratch[:0], first.text...)
	for end := first.at + len(first.text); s.indent > parent; {
		gap := s.text[end:s.pos]
		if strings.Contains(gap, "#") {
			return false
		}
		s.fold(strings.Count(gap, "\n"))
		end = s.pos
		line := s.plainLine(blockStops)
		end += len(line)
		s.scratch = append(s.scratch, line...)
		if !s.endLine() {
			return false
		}
	}
	text, ok := s.takeScratch()
	return ok && s.add(token{text: text, at: first.at})
}

// fold joins two lines: one line end is a space, and more are one line end fewer.
func (s *scanner) fold(breaks int) {
	if breaks == 1 {
		s.scratch = append(s.scratch, ' ')
	}
	s.appendBreaks(breaks - 1)
}

func (s *scanner) appendBreaks(count int) {
	for range count {
		s.scratch = append(s.scratch, '\n')
	}
}

func (s *scanner) takeScratch() (string, bool) {
	if !s.charge(len(s.scratch)) {
		return "", false
	}
	return string(s.scratch), true
}

// quoted reads the scalar that the quote at pos opens.
func (s *scanner) quoted(quote byte) (string, bool) {
	s.scratch = s.scratch[:0]
	s.pos++
	for start := s.pos; s.pos < len(s.text); {
		run := s.quotedRun(quote)
		switch c := s.text[s.pos]; {
		case c == '\n':
			s.scratch = append(s.scratch, strings.TrimRight(run, " \t")...)
			gap := s.pos
			s.pos = len(s.text) - len(strings.TrimLeft(s.text[gap:], " \t\n"))
			s.fold(strings.Count(s.text[gap:s.pos], "\n"))
			s.noteMarker()
		case c == '\\':
			s.scratch = append(s.scratch, run...)
			if !s.escape() {
				return "", false
			}
		case c == '\'' && s.text[s.pos+1] == '\'':
			s.scratch = append(append(s.scratch, run...), '\'')
			s.pos += 2
		case s.pos-start == len(run):
			s.pos++
			return run, true
		default:
			s.pos++
			s.scratch = append(s.scratch, run...)
			return s.takeScratch()
		}
	}
	return "", false
}

// quotedRun reads the characters that stand for themselves.
func (s *scanner) quotedRun(quote byte) string {
	text, start := s.text, s.pos
	end := start
	for c := text[end]; c != quote && c != '\n' && (c != '\\' || quote != '"'); c = text[end] {
		end++
	}
	s.pos = end
	return text[start:end]
}

// escape reads the escapes that YAML shares with Go, which prints them for quote.
func (s *scanner) escape() bool {
	if strings.IndexByte(`abfnrtvxuU"\`, s.text[s.pos+1]) < 0 {
		return false
	}
	r, _, rest, err := strconv.UnquoteChar(s.text[s.pos:], '"')
	s.scratch = utf8.AppendRune(s.scratch, r)
	s.pos = len(s.text) - len(rest)
	return err == nil
}

// A blockHeader is the first line of a literal or folded scalar.
type blockHeader struct {
	folded bool
	// chomp is '-' to drop all final line ends, '+' to keep them, or 0 to keep one.
	chomp byte
	// indent is the content's column, or 0 if its first line decides.
	indent int
}

func (s *scanner) blockScalar(parent int) bool {
	header, ok := s.blockHeader(parent)
	if !ok {
		return false
	}
	if header.indent == 0 {
		header.indent, ok = s.detectIndent(parent)
		if !ok {
			return false
		}
	}
	breaks := s.blockLines(header)
	switch {
	case header.chomp == '+':
		s.appendBreaks(breaks)
	case header.chomp == 0 && len(s.scratch) > 0:
		s.appendBreaks(1)
	}
	s.endsInBlockScalar = s.pos == len(s.text)
	s.skipLines()
	text, ok := s.takeScratch()
	return ok && s.add(token{kind: stringToken, text: text})
}

func (s *scanner) blockHeader(parent int) (blockHeader, bool) {
	header := blockHeader{folded: s.text[s.pos] == '>'}
	for s.pos++; ; s.pos++ {
		if c := s.text[s.pos]; (c == '+' || c == '-') && header.chomp == 0 {
			header.chomp = c
		} else if '1' <= c && c <= '9' && header.indent == 0 {
			header.indent = max(parent, 0) + int(c-'0')
		} else {
			break
		}
	}
	s.skipSpaces()
	c := s.text[s.pos]
	s.pos = s.lineEnd() + 1
	return header, c == '\n' || c == '#'
}

// detectIndent returns the column of a block scalar's first line, or of a
// longer blank line before it.
func (s *scanner) detectIndent(parent int) (int, bool) {
	indent, column := max(parent+1, 1), 0
	for _, c := range []byte(s.text[s.pos:]) {
		switch c {
		case ' ':
			column++
			indent = max(indent, column)
		case '\n':
			column = 0
		default:
			return indent, c != '\t'
		}
	}
	return indent, true
}

// blockLines puts a block scalar's content in scratch, and returns how many line ends follow it.
func (s *scanner) blockLines(header blockHeader) (breaks int) {
	s.scratch = s.scratch[:0]
	foldable := false
	for s.pos < len(s.text) {
		start := s.pos
		spaces := s.skipSpaces()
		end := s.lineEnd()
		if spaces < header.indent && s.pos < end {
			s.pos = start
			break
		}
		if line := s.text[min(start+header.indent, end):end]; line != "" {
			flush := header.folded && !isSpace(line[0])
			if foldable && flush {
				s.fold(breaks)
			} else {
				s.appendBreaks(breaks)
			}
			s.scratch = append(s.scratch, line...)
			foldable, breaks = flush, 0
		}
		breaks++
		s.pos = end + 1
	}
	return breaks
}
