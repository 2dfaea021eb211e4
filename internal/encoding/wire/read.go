// Package wire reads and writes the protobuf encoding of google.protobuf.Struct
// without reflection.
//
// A Struct is packed when its encoding sits in its unknown fields and its
// Fields are empty. Any protobuf encoder writes such a Struct as the original,
// so it can cross the function without being decoded.
package wire

import (
	"unsafe"

	"google.golang.org/protobuf/types/known/structpb"
)

// The wire types, which are the low three bits of a tag.
const (
	Varint    = 0
	fixed64   = 1
	Delimited = 2
)

// The tags of Struct, of a map's entry, of ListValue and of Value. Each takes
// one byte.
const (
	TagEntry = 1<<3 | Delimited

	TagKey   = 1<<3 | Delimited
	TagValue = 2<<3 | Delimited

	TagItem = 1<<3 | Delimited

	TagNull   = 1<<3 | Varint
	TagNumber = 2<<3 | fixed64
	TagString = 3<<3 | Delimited
	TagBool   = 4<<3 | Varint
	TagStruct = 5<<3 | Delimited
	TagList   = 6<<3 | Delimited
)

// Pack makes s the packed form of an encoding for which Sound holds.
func Pack(s *structpb.Struct, encoded string) {
	if encoded != "" {
		s.ProtoReflect().SetUnknown(Bytes(encoded))
	}
}

// Packed returns the encoding that s holds, or "" if it isn't packed.
func Packed(s *structpb.Struct) string {
	if s == nil || len(s.GetFields()) > 0 {
		return ""
	}
	// A decoder never leaves an entry among the unknown fields, so only Pack
	// can have put one there.
	if unknown := s.ProtoReflect().GetUnknown(); len(unknown) > 0 && unknown[0] == TagEntry {
		return String(unknown)
	}
	return ""
}

// Next splits off the length-delimited field that starts a sound encoding.
func Next(encoded string) (content, rest string) {
	size, at := int(encoded[1]), 2
	for high := 0x80; encoded[at-1] >= 0x80; high <<= 7 {
		size += (int(encoded[at]) - 1) * high
		at++
	}
	return encoded[at : at+size], encoded[at+size:]
}

// Cut is Next for input that may be unsound. It isn't ok unless the field is
// whole and its length takes at most four bytes.
func Cut(encoded string) (content, rest string, ok bool) {
	size := 0
	for at := 1; at < len(encoded) && at <= 4; at++ {
		b := encoded[at]
		size |= int(b&0x7f) << (7 * (at - 1))
		if b < 0x80 {
			rest = encoded[at+1:]
			if size <= len(rest) {
				return rest[:size], rest[size:], true
			}
			break
		}
	}
	return "", "", false
}

// String returns b as a string, without a copy. Nobody may change b afterwards.
func String(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b)) //nolint:gosec // See the contract above.
}

// Bytes returns s as bytes, without a copy. Nobody may change them.
func Bytes(s string) []byte {
	return unsafe.Slice(unsafe.StringData(s), len(s)) //nolint:gosec // An append copies, as there is no spare capacity.
}
