package funcs

import (
	"io"
	"regexp"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

const (
	// What a byte of a pattern, and a step of its program, are charged. Both
	// stand for time too.
	patternFactor = 4096
	stepSize      = 2048
	// Larger patterns aren't cached.
	cachedPatterns, cachedLength, cachedSteps = 256, 512, 1024
	// quickSearch bounds steps × length², the worst case of finding all matches,
	// for a search that runs in one go.
	quickSearch = 1e7
)

// A pattern is a compiled regular expression.
type pattern struct {
	*regexp.Regexp
	// steps is roughly the length of its program.
	steps int64
	// resumed finds the next match, as group 1, in text that starts with the
	// character before it. That keeps ^ and \b right.
	resumed func() (*regexp.Regexp, error)
}

var patterns = sync.OnceValue(func() *lru.Cache[string, *pattern] {
	cache, _ := lru.New[string, *pattern](cachedPatterns) // It fails only for a size below 1.
	return cache
})

func compilePattern(expr string, tracker *value.Tracker) (*pattern, error) {
	if p, ok := patterns().Get(expr); ok {
		return p, nil
	}
	if !tracker.Charge(patternFactor * int64(len(expr))) {
		return nil, tracker.Err()
	}
	expr = strings.Clone(expr)
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &pattern{steps: stepsOf(tree)}
	// Each thread of a search carries all the groups.
	if !tracker.Charge(p.steps * (stepSize + value.ElemSize*int64(tree.MaxCap()))) {
		return nil, tracker.Err()
	}
	p.Regexp, err = regexp.Compile(expr)
	if err != nil {
		return nil, err
	}
	p.resumed = sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(`\A(?s:..*?)(` + tree.String() + `)`) })
	if len(expr) <= cachedLength && p.steps <= cachedSteps {
		patterns().Add(expr, p)
	}
	return p, nil
}

func stepsOf(tree *syntax.Regexp) int64 {
	steps := int64(1)
	if tree.Op == syntax.OpLiteral {
		steps = int64(len(tree.Rune))
	}
	for _, sub := range tree.Sub {
		steps += stepsOf(sub)
	}
	if tree.Op == syntax.OpRepeat {
		steps *= int64(max(1, tree.Min, tree.Max))
	}
	return steps
}

// A search is a pattern applied to a text.
type search struct {
	*pattern
	text    string
	tracker *value.Tracker
}

// matches returns the offsets of at most that many matches and their groups, or
// of all if most is negative.
func (s search) matches(most int) [][]int {
	if size := float64(len(s.text)); float64(s.steps)*size*size <= quickSearch {
		return s.FindAllStringSubmatchIndex(s.text, most)
	}
	return s.matchesStepwise(most)
}

// matchesStepwise is matches for a search that must heed the budget.
func (s search) matchesStepwise(most int) [][]int {
	var all [][]int
	held := int64(0)
	defer func() { s.tracker.Keep(-held) }()
	for from, lastEnd := 0, -1; from <= len(s.text) && len(all) != most; {
		m := s.next(from)
		size := value.ElemSize * int64(len(m))
		held += size
		if !s.tracker.Keep(size) || m == nil {
			break
		}
		if m[0] < m[1] || m[0] != lastEnd { // An empty match right after another doesn't count.
			all = append(all, m)
		}
		lastEnd = m[1]
		if m[1] > from {
			from = m[1]
		} else {
			_, width := utf8.DecodeRuneInString(s.text[from:])
			from += max(1, width)
		}
	}
	return all
}

// next returns the first match at or after an offset.
func (s search) next(from int) []int {
	if from == 0 {
		return s.FindReaderSubmatchIndex(&meteredReader{s, 0})
	}
	resumed, err := s.resumed()
	if err != nil {
		panic(err) // The evaluator reports it. Only a pattern at the library's own limits gets here.
	}
	_, width := utf8.DecodeLastRuneInString(s.text[:from])
	m := resumed.FindReaderSubmatchIndex(&meteredReader{s, from - width})
	if m == nil {
		return nil
	}
	for i := range m {
		if m[i] >= 0 {
			m[i] += from - width
		}
	}
	return m[2:]
}

// A meteredReader ends the text early once the budget is spent.
type meteredReader struct {
	search
	offset int
}

func (r *meteredReader) ReadRune() (rune, int, error) {
	const manySteps = 1024
	if r.offset == len(r.text) || !r.tracker.Tick() {
		return 0, 0, io.EOF
	}
	if r.steps > manySteps && !r.tracker.OK(r.tracker.Budget().Check()) {
		return 0, 0, io.EOF
	}
	c, width := utf8.DecodeRuneInString(r.text[r.offset:])
	r.offset += width
	return c, width, nil
}
