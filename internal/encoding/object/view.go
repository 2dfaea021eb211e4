// Package object reads Kubernetes objects and JSON values in place, in their
// protobuf encoding. Most of an observed resource is never read, so it is never
// decoded.
package object

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// A Kind is the type of a JSON value.
type Kind uint8

// The kinds of value. Missing is that of a value that isn't there.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	List
	Map
)

// A View is a read-only JSON value. The zero View is missing. Its strings share
// the memory of the whole request, so clone those that outlive the call.
type View struct {
	content string
	kind    Kind
}

// Of returns a view of s, or a missing one of nil. That costs nothing if s is
// packed. Otherwise s is encoded, so keep the view rather than ask again.
func Of(s *structpb.Struct) View {
	if s == nil {
		return View{}
	}
	if len(s.GetFields()) == 0 {
		return OfEncoded(wire.Packed(s))
	}
	var w wire.Writer
	w.Struct(s)
	return OfEncoded(wire.String(w.Bytes()))
}

// OfEncoded returns a view of a Struct's encoding for which wire.Sound holds.
func OfEncoded(encoded string) View { return View{content: encoded, kind: Map} }

// OfValue returns a view of v, or a missing one of nil.
func OfValue(v *structpb.Value) View {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return View{content: kind.StringValue, kind: String}
	case *structpb.Value_StructValue:
		return OfEncoded(Of(kind.StructValue).content)
	}
	if v == nil {
		return View{}
	}
	var w wire.Writer
	w.Value(v)
	return viewOf(wire.String(w.Bytes()))
}

// viewOf returns a view of an encoded Value.
func viewOf(value string) View {
	if value == "" {
		return View{kind: Null}
	}
	var kind Kind
	switch value[0] {
	case wire.TagString:
		kind = String
	case wire.TagStruct:
		kind = Map
	case wire.TagList:
		kind = List
	case wire.TagNumber:
		return View{content: value[1:], kind: Number}
	case wire.TagBool:
		return View{content: value[1:], kind: Bool}
	default:
		return View{kind: Null}
	}
	content, _ := wire.Next(value)
	return View{content: content, kind: kind}
}

// Kind returns the type of the value.
func (v View) Kind() Kind { return v.kind }

// Exists reports whether the value is there, be it null.
func (v View) Exists() bool { return v.kind != Missing }

// IsOrNull reports whether the value is of that kind, or null, or missing.
func (v View) IsOrNull(kind Kind) bool { return v.kind == kind || v.kind <= Null }

// Size returns about how many bytes the value's encoding takes.
func (v View) Size() int { return len(v.content) }

// Get follows keys through maps. The result is missing if any step is. Each
// step scans its map, so range over Fields to read many keys of a large one.
func (v View) Get(path ...string) View {
	for _, key := range path {
		v = v.field(key)
	}
	return v
}

func (v View) field(want string) View {
	var entry string
	for rest := v.contentIf(Map); rest != ""; {
		entry, rest = wire.Next(rest)
		// A key's first byte of length rules most keys out.
		if entry[1]&0x7f != byte(len(want)&0x7f) {
			continue
		}
		if key, field := wire.Next(entry); key == want {
			value, _ := wire.Next(field)
			return viewOf(value)
		}
	}
	return View{}
}

// Str returns the value if it is a string, else "".
func (v View) Str() string { return v.contentIf(String) }

// Bool reports whether the value is the boolean true.
func (v View) Bool() bool { return v.kind == Bool && v.content[0] != 0 }

// Float returns the value if it is a number, else 0.
func (v View) Float() float64 {
	if v.kind != Number {
		return 0
	}
	return math.Float64frombits(binary.LittleEndian.Uint64([]byte(v.content[:8])))
}

// Int returns the value if it is a whole number that fits an int64.
func (v View) Int() (int64, bool) {
	const exact, largest = 1 << 53, 1 << 63
	f := v.Float()
	switch {
	case v.kind != Number || f != math.Trunc(f) || math.Abs(f) >= largest:
		return 0, false
	case math.Abs(f) <= exact:
		return int64(f), true
	}
	// A larger float stands for many integers. Take the one that JSON shows.
	var digits [24]byte
	n, err := strconv.ParseInt(string(strconv.AppendFloat(digits[:0], f, 'f', -1, 64)), 10, 64)
	return n, err == nil
}

// Len counts a map's keys or a list's items. It is 0 for other kinds.
func (v View) Len() int {
	if v.kind != Map && v.kind != List {
		return 0
	}
	n := 0
	for rest := v.content; rest != ""; n++ {
		_, rest = wire.Next(rest)
	}
	return n
}

// Fields yields a map's keys and values, in an order that differs from call to
// call of the function. Other kinds have none.
func (v View) Fields() iter.Seq2[string, View] {
	return func(yield func(string, View) bool) {
		var entry string
		for rest := v.contentIf(Map); rest != ""; {
			entry, rest = wire.Next(rest)
			if !yield(splitEntry(entry)) {
				return
			}
		}
	}
}

func splitEntry(entry string) (string, View) {
	key, field := wire.Next(entry)
	value, _ := wire.Next(field)
	return key, viewOf(value)
}

// Items yields a list's items in order. Other kinds have none.
func (v View) Items() iter.Seq[View] {
	return func(yield func(View) bool) {
		var item string
		for rest := v.contentIf(List); rest != ""; {
			item, rest = wire.Next(rest)
			if !yield(viewOf(item)) {
				return
			}
		}
	}
}

func (v View) contentIf(kind Kind) string {
	if v.kind != kind {
		return ""
	}
	return v.content
}

// Sorted is Fields in the order of the keys.
func (v View) Sorted() iter.Seq2[string, View] {
	return func(yield func(string, View) bool) {
		var few [8]string
		for _, entry := range v.sortedEntries(few[:0]) {
			if !yield(splitEntry(entry)) {
				return
			}
		}
	}
}

func (v View) sortedEntries(entries []string) []string {
	var entry string
	for rest := v.contentIf(Map); rest != ""; {
		entry, rest = wire.Next(rest)
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b string) int {
		a, _ = wire.Next(a)
		b, _ = wire.Next(b)
		return strings.Compare(a, b)
	})
	return entries
}
