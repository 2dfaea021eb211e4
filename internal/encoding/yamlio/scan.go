package yamlio

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const (
	// maxKeyLength is just under the distance at which YAML stops looking for a key's colon.
	maxKeyLength = 1000
	// tokensPerCharge spaces out the charges for a long document's tokens.
	tokensPerCharge = 1024
	// bytesPerToken leaves room for the growth of the list of tokens.
	bytesPerToken = 64
	// longText is the length from which the room for a text's scalars is charged.
	longText = 256 << 10
	// firstTokens is enough for most resources.
	firstTokens = 64
)

type tokenKind uint8

const (
	// plainToken is an unquoted scalar, whose text decides its type.
	plainToken tokenKind = iota
	stringToken
	mapToken
	listToken
)

// A token is a scalar, or the head of a collection. A list's items follow its
// head, and so do a map's keys and values, in turn.
type token struct {
	text string
	// at is the offset of a scalar in the document, or the index of the token after a collection.
	at int
	// length counts a collection's items or entries.
	length int32
	kind   tokenKind
}

// asKey returns the string that Kubernetes makes of a map's key, if it takes the key.
func (t *token) asKey() (string, bool) {
	if t.kind != plainToken || isSurelyText(t.text) {
		return t.text, true
	}
	return resolve(t.text).asKey()
}

// counts are the numbers of a document's parts.
type counts struct{ maps, lists, items, entries int }

// A scanner cuts the common subset of YAML into tokens, in one pass. It leaves
// anchors, tags, explicit keys, tabs between tokens and all errors to the library.
//
// A method that reads a node returns false to give up. After a node in block
// context, the scanner stands at the first token of a later line.
type scanner struct {
	// text ends in \n, so a look at the byte after any other is safe.
	text   string
	budget *limit.Budget
	// refusal is the budget's error, if that is why the scanner gave up.
	refusal error

	pos int
	// indent is the column of the current line's first token, or -1 at the end.
	indent int
	depth  int

	tokens []token
	counts
	// endsInBlockScalar says that the text's last line is part of one.
	endsInBlockScalar bool
	hasMarker         bool
	// scratch is for the scalars that aren't a plain part of the text.
	scratch []byte
}

// scan cuts a text that ends in \n into tokens, and charges for the values that
// they will become. It overwrites the tokens of the text before.
func (s *scanner) scan(text string, b *limit.Budget) error {
	*s = scanner{text: text, budget: b, tokens: slices.Grow(s.tokens[:0], firstTokens), scratch: s.scratch[:0]}
	if !isOrdinaryText(text) {
		return errUnsure
	}
	if len(text) > longText {
		// No scalar is longer than the text, so scratch never grows unpaid.
		if !s.charge(len(text)) {
			return s.refusal
		}
		s.scratch = make([]byte, 0, len(text))
	}
	s.skipLines()
	// Whatever is indented wrongly ends each collection around it, and is left over.
	if s.indent >= 0 && s.block(-1, s.indent) && s.indent < 0 && !s.hasMarker {
		s.charge(len(s.tokens)*bytesPerValue + s.maps*bytesPerMap)
		return s.refusal
	}
	if s.refusal != nil {
		return s.refusal
	}
	return errUnsure
}

// isOrdinaryText reports whether text has only ordinary characters and \n.
func isOrdinaryText(text string) bool {
	for text != "" {
		text = text[printableLines(text):]
		r, width := utf8.DecodeRuneInString(text)
		isOdd := r == utf8.RuneError || !isOrdinary(r)
		if width > 0 && r != '\n' && isOdd {
			return false
		}
		text = text[width:]
	}
	return true
}

func startsAsMarker(text string) bool {
	return strings.HasPrefix(text, startMarker) || strings.HasPrefix(text, endMarker)
}

// block reads the node at pos, inside a collection at column parent. A block
// collection may start here only if column, that of pos, isn't negative.
func (s *scanner) block(parent, column int) bool {
	switch c := s.text[s.pos]; {
	case s.atItem():
		return column >= 0 && s.list(column)
	case c == '|' || c == '>':
		return s.blockScalar(parent)
	case c == '[' || c == '{':
		return s.flow() && s.endLine()
	}
	first, ok := s.scalar(blockStops)
	switch {
	case !ok:
		return false
	case s.text[s.pos] == ':':
		return column >= 0 && s.mapping(column, first)
	case !s.endLine():
		return false
	case first.kind == plainToken && s.indent > parent:
		return s.continuePlain(first, parent)
	}
	return s.add(first)
}

// mapping reads a block map at that column, from the colon after its first key.
func (s *scanner) mapping(column int, key token) bool {
	head, ok := s.open(mapToken)
	for ok {
		if !s.addKey(head, key) || !isSpace(s.text[s.pos]) || !s.mapValue(column) {
			return false
		}
		if s.indent != column {
			return s.close(head)
		}
		key, ok = s.scalar(blockStops)
	}
	return false
}

func (s *scanner) mapValue(column int) bool {
	switch {
	case !s.endLine():
		return s.block(column, -1)
	case s.indent > column:
		return s.block(column, s.indent)
	case s.indent == column && s.atItem():
		return s.list(column)
	}
	return s.add(token{})
}

func (s *scanner) list(column int) bool {
	head, ok := s.open(listToken)
	for ok {
		dash := s.pos
		s.pos++
		s.countItem(head)
		switch {
		case !s.endLine():
			ok = s.block(column, column+s.pos-dash)
		case s.indent > column:
			ok = s.block(column, s.indent)
		default:
			ok = s.add(token{})
		}
		if ok && (s.indent != column || !s.atItem()) {
			return s.close(head)
		}
	}
	return false
}

func (s *scanner) atItem() bool { return s.text[s.pos] == '-' && isSpace(s.text[s.pos+1]) }

// flow reads a node between brackets, or such a collection itself.
func (s *scanner) flow() bool {
	switch s.text[s.pos] {
	case '[':
		return s.flowCollection(listToken, ']')
	case '{':
		return s.flowCollection(mapToken, '}')
	}
	value, ok := s.scalar(flowStops)
	return ok && s.add(value)
}

func (s *scanner) flowCollection(kind tokenKind, closer byte) bool {
	head, ok := s.open(kind)
	s.pos++
	for ok && s.skipInFlow() {
		if s.text[s.pos] == closer {
			s.pos++
			return s.close(head)
		}
		if kind == mapToken {
			ok = s.flowEntry(head)
		} else {
			s.countItem(head)
			ok = s.flow()
		}
		ok = ok && s.skipInFlow()
		if ok && s.text[s.pos] != closer {
			ok = s.text[s.pos] == ','
			s.pos++
		}
	}
	return false
}

func (s *scanner) flowEntry(head int) bool {
	key, ok := s.scalar(flowStops)
	if !ok || !s.addKey(head, key) || !s.skipInFlow() {
		return false
	}
	if c := s.text[s.pos]; c == ',' || c == '}' {
		return s.add(token{})
	}
	return s.flow()
}

// skipInFlow moves to the next token, and reports whether there is one.
func (s *scanner) skipInFlow() bool { return !s.endLine() || s.indent >= 0 }

// endLine skips spaces. If only a comment or nothing is left of the line, it
// moves on to the next token and returns true.
func (s *scanner) endLine() bool {
	s.skipSpaces()
	switch c := s.text[s.pos]; {
	case c == '\n':
		s.pos++
	case c == '#' && s.text[s.pos-1] == ' ':
		s.pos = s.lineEnd() + 1
	default:
		return false
	}
	s.skipLines()
	return true
}

// skipLines moves from the start of a line to the next token.
func (s *scanner) skipLines() {
	for s.pos < len(s.text) {
		s.indent = s.skipSpaces()
		if c := s.text[s.pos]; c != '\n' && c != '#' {
			s.noteMarker()
			return
		}
		s.pos = s.lineEnd() + 1
	}
	s.indent = -1
}

// noteMarker notes a line that starts like a separator, if the token at pos starts one.
func (s *scanner) noteMarker() {
	startsLine := s.pos == 0 || s.text[s.pos-1] == '\n'
	if rest := s.text[s.pos:]; startsLine && rest != "" && separatorStarts[rest[0]] {
		s.hasMarker = s.hasMarker || startsAsMarker(rest)
	}
}

// skipSpaces returns how many it skipped.
func (s *scanner) skipSpaces() int {
	text, start := s.text, s.pos
	pos := start
	for text[pos] == ' ' {
		pos++
	}
	s.pos = pos
	return pos - start
}

func (s *scanner) lineEnd() int { return s.pos + strings.IndexByte(s.text[s.pos:], '\n') }

func (s *scanner) add(t token) bool {
	s.tokens = append(s.tokens, t)
	return len(s.tokens)%tokensPerCharge != 0 || s.charge(tokensPerCharge*bytesPerToken)
}

func (s *scanner) charge(bytes int) bool {
	s.refusal = s.budget.Charge(int64(bytes))
	return s.refusal == nil
}

// addKey adds a key, and moves past the colon that must be at pos.
func (s *scanner) addKey(head int, key token) bool {
	if s.text[s.pos] != ':' || s.pos-key.at > maxKeyLength {
		return false
	}
	isMerge := key.kind == plainToken && key.text == mergeKey
	spansLines := key.kind == stringToken && strings.Contains(s.text[key.at:s.pos], "\n")
	if isMerge || spansLines {
		return false
	}
	s.pos++
	s.tokens[head].length++
	s.entries++
	return s.add(key)
}

func (s *scanner) countItem(head int) {
	s.tokens[head].length++
	s.items++
}

// open adds the head of a collection, and returns its index.
func (s *scanner) open(kind tokenKind) (int, bool) {
	if kind == mapToken {
		s.maps++
	} else {
		s.lists++
	}
	s.depth++
	s.refusal = s.budget.Nest(s.depth)
	head := len(s.tokens)
	return head, s.refusal == nil && s.add(token{kind: kind})
}

func (s *scanner) close(head int) bool {
	s.tokens[head].at = len(s.tokens)
	s.depth--
	return true
}
