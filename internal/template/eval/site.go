package eval

import (
	"strings"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// How much of an expression, and of an error's text, a message holds.
const (
	longestExpression = 200
	longestCause      = 1000
)

const noExpression = -1

// A Site is a stretch of a template: literal text, or an expression. It points
// into the text, so that the far larger parse tree needn't be kept.
type Site struct {
	text *Text
	offsets
}

// offsets are those of a site, and of the pipeline that it is in.
type offsets struct{ pos, from int32 }

// descriptions are those that runs have asked for. Most sites never need one.
type descriptions struct {
	mu sync.RWMutex
	at map[offsets]description
}

type description struct {
	where      message.Place
	expression string
}

// Describe returns where the site starts, and the text of its pipeline.
func (s *Site) Describe() (message.Place, string) {
	known := s.text.described
	known.mu.RLock()
	d, isKnown := known.at[s.offsets]
	known.mu.RUnlock()
	if !isKnown {
		d = description{s.text.Locate(int(s.pos)), pipelineAt(s.text.Body[s.from:], s.text.rightDelim)}
		known.mu.Lock()
		known.at[s.offsets] = d
		known.mu.Unlock()
	}
	return d.where, d.expression
}

// Literal reports whether the site is literal text.
func (s *Site) Literal() bool { return s.from == noExpression }

// Place returns where the site's output is written, from that many bytes in.
func (s *Site) Place(offset int) message.Place {
	if !s.Literal() {
		offset = 0
	}
	return s.text.Locate(int(s.pos) + offset)
}

// pipelineAt returns the pipeline that text starts with, on one line.
func pipelineAt(text, rightDelim string) string {
	text = text[:min(len(text), 8*longestExpression)]
	var quote byte
	depth, end := 0, 0
	for ; end < len(text); end++ {
		c := text[end]
		endsPipeline := c == ')' && depth == 0 || strings.HasPrefix(text[end:], rightDelim)
		if quote == 0 && endsPipeline {
			break
		}
		switch {
		case quote == c:
			quote = 0
		case c == '\\' && quote != '`':
			end++
		case quote != 0:
		case c == '"' || c == '`' || c == '\'':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	line := strings.Join(strings.Fields(text[:min(end, len(text))]), " ")
	return message.Shorten(strings.TrimSuffix(line, " -"), longestExpression)
}
