package health

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
)

// A change may touch any number of fields, and a memo is small. So only the first
// are named, and the others share one Bloom filter. A filter never misses a field.
// It may include one too many, which matters only if the cloud never shows that
// field's value as the spec has it: then the wait lasts until it is thawed.
const (
	mostNamedMirrors  = 5
	longestMirrorPath = 80
	otherFields       = "*"

	filterBytes  = 64
	bitsPerField = 4
)

type filter [filterBytes]byte

func packed(mirrors []Mirror) []Mirror {
	var named []Mirror
	var others filter
	for _, m := range mirrors {
		fitsALine := m.Path != "" && len(m.Path) <= longestMirrorPath && !strings.Contains(m.Path, "\n")
		if fitsALine && len(named) < mostNamedMirrors {
			named = append(named, m)
		} else {
			others = others.with(m)
		}
	}
	if others == (filter{}) {
		return named
	}
	return append(named, Mirror{Path: otherFields, Old: hex.EncodeToString(others[:])})
}

// includes reports whether m is among mirrors that were packed.
func includes(mirrors []Mirror, m Mirror) bool {
	return slices.ContainsFunc(mirrors, func(entry Mirror) bool {
		bits, _ := hex.DecodeString(entry.Old)
		if entry.Path == otherFields && len(bits) == filterBytes {
			return filter(bits).with(m) == filter(bits)
		}
		return entry == m
	})
}

func (f filter) with(m Mirror) filter {
	sum := sha256.Sum256([]byte(m.Old + m.Path))
	for i := range bitsPerField {
		bit := binary.BigEndian.Uint16(sum[2*i:]) % (8 * filterBytes)
		f[bit/8] |= 1 << (bit % 8)
	}
	return f
}
