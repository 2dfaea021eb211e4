package memo

import (
	"encoding/binary"
	"encoding/hex"
)

// Key returns a short hash of texts.
func Key(texts ...string) string {
	var sum [8]byte
	binary.BigEndian.PutUint64(sum[:], hash(texts...))
	return string(hex.AppendEncode(make([]byte, 0, 8), sum[:4]))
}

// hash is FNV-1a of the texts with a NUL between them. Its bits are mixed once
// more, so that all of them are of use.
func hash(texts ...string) uint64 {
	h := emptyHasher
	for i, text := range texts {
		if i > 0 {
			h = h.add("\x00")
		}
		h = h.add(text)
	}
	return h.sum()
}

// A hasher is the state of a hash. As a plain value, it can give the hash of each
// start of a text in one pass.
type hasher uint64

const emptyHasher hasher = 14695981039346656037

func (h hasher) add(text string) hasher {
	for i := range len(text) {
		h = (h ^ hasher(text[i])) * 1099511628211
	}
	return h
}

func (h hasher) sum() uint64 {
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return uint64(h ^ h>>29)
}
