package yamlio

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// fewKeys is how many keys are cheaper to compare than to put in a set.
const fewKeys = 32

// firstBytes is enough for most resources.
const firstBytes = 1024

// A packer writes tokens straight as protobuf's bytes. Its methods return false
// to leave the tokens to a builder, which reports repeated keys and odd scalars.
type packer struct {
	tokens []token
	out    wire.Writer
	// keys and starts are stacks, for the maps and the lists that are being written.
	keys   []string
	starts []int
}

// pack encodes the map that the tokens are. The bytes are good until the next call.
func (p *packer) pack(tokens []token) ([]byte, bool) {
	p.tokens, p.keys, p.starts = tokens, p.keys[:0], p.starts[:0]
	if p.keys == nil {
		p.out, p.keys = wire.WriterIn(make([]byte, firstBytes)), make([]string, 0, fewKeys)
	}
	p.out.Reset()
	ok := tokens[0].kind == mapToken && p.entries(0)
	return p.out.Bytes(), ok
}

// after returns the index of the token that follows the node at i.
func after(tokens []token, i int) int {
	if t := &tokens[i]; t.kind == mapToken || t.kind == listToken {
		return t.at
	}
	return i + 1
}

func (p *packer) entries(head int) bool {
	base := len(p.keys)
	for i := head + 1; i < p.tokens[head].at; i = after(p.tokens, i+1) {
		name, ok := p.tokens[i].asKey()
		mark := p.out.Len()
		if !ok || !p.value(i+1) {
			return false
		}
		p.out.Entry(name, mark)
		p.keys = append(p.keys, name)
	}
	distinct := areDistinct(p.keys[base:])
	p.keys = p.keys[:base]
	return distinct
}

func areDistinct(keys []string) bool {
	if len(keys) > fewKeys {
		slices.Sort(keys)
		return len(slices.Compact(keys)) == len(keys)
	}
	for i := 1; i < len(keys); i++ {
		if slices.Contains(keys[:i], keys[i]) {
			return false
		}
	}
	return true
}

// items goes from the last to the first, as a wire.Writer does.
func (p *packer) items(head int) bool {
	base := len(p.starts)
	for i := head + 1; i < p.tokens[head].at; i = after(p.tokens, i) {
		p.starts = append(p.starts, i)
	}
	for i := len(p.starts) - 1; i >= base; i-- {
		mark := p.out.Len()
		if !p.value(p.starts[i]) {
			return false
		}
		p.out.Wrap(wire.TagItem, mark)
	}
	p.starts = p.starts[:base]
	return true
}

func (p *packer) value(i int) (ok bool) {
	switch t, mark := &p.tokens[i], p.out.Len(); t.kind {
	case mapToken:
		ok = p.entries(i)
		p.out.Wrap(wire.TagStruct, mark)
		return ok
	case listToken:
		ok = p.items(i)
		p.out.Wrap(wire.TagList, mark)
		return ok
	case plainToken:
		return p.scalar(resolve(t.text))
	default:
		p.out.Field(wire.TagString, t.text)
		return true
	}
}

func (p *packer) scalar(s scalar) bool {
	switch s.kind {
	case stringKind:
		p.out.Field(wire.TagString, s.text)
	case nullKind:
		p.out.Varint(wire.TagNull, 0)
	case boolKind:
		p.out.Bool(s.truth)
	default:
		number, ok := s.asJSONNumber()
		p.out.Number(number)
		return ok
	}
	return true
}
