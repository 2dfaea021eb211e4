package yamlio

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	// Not go.yaml.in's fork, which writes a string that starts with a line end
	// differently from function-go-templating.
	"gopkg.in/yaml.v3"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const (
	indentWidth = 4
	// maxSimpleKey is the length past which the library writes a key after "? ".
	maxSimpleKey = 128
	// smallOutput is how much is written before the budget is asked.
	smallOutput = 64 << 10
	// copies is how often output is held, as it grows and becomes a string.
	copies = 3
)

// Encode is the template function toYaml. It writes v as yaml.v3 does: with
// sorted keys, four spaces and a final line end. The caller bounds the depth of
// v, which must not contain itself.
func Encode(v any, b *limit.Budget) (string, error) {
	if text, ok := encodeFast(v, b); ok {
		return text, nil
	}
	// If the budget is what ended that, this says so too.
	cost := libraryCost(reflect.ValueOf(v), 1)
	if err := b.Charge(cost); err != nil {
		return "", err
	}
	if !limit.Large(cost) {
		return encodeWithLibrary(v)
	}
	var text string
	var failure error
	if err := b.Detach(func() { text, failure = encodeWithLibrary(v) }); err != nil {
		return "", err
	}
	return text, failure
}

// encodeFast is Encode for ordinary data. It gives up on anything else.
func encodeFast(v any, b *limit.Budget) (text string, ok bool) {
	e := encoder{out: make([]byte, 0, 128), budget: b, paid: smallOutput}
	if !e.value(v, slot{}) {
		return "", false
	}
	return string(e.out), true
}

// libraryCost returns what the library may allocate to write v. It stands for time too.
func libraryCost(v reflect.Value, depth int64) int64 {
	const perValue, perByte = 1024, 16
	indent := copies * indentWidth * depth
	cost := perValue + indent
	switch v.Kind() { //nolint:exhaustive // Other kinds are short.
	case reflect.String:
		cost += perByte*int64(v.Len()) + indent*int64(strings.Count(v.String(), "\n"))
	case reflect.Interface:
		return libraryCost(v.Elem(), depth)
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			cost += libraryCost(v.Index(i), depth+1)
		}
	case reflect.Map:
		for key, part := range v.Seq2() {
			cost += libraryCost(key, depth) - perValue + libraryCost(part, depth+1)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			cost += libraryCost(v.Field(i), depth+1)
		}
	}
	return cost
}

func encodeWithLibrary(v any) (text string, err error) {
	defer func() {
		// The library panics on a type that YAML can't hold.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot write YAML: %v", cause)
		}
	}()
	raw, err := yaml.Marshal(v)
	if err != nil {
		return "", fmt.Errorf("cannot write YAML: %w", err)
	}
	return string(raw), nil
}

// An encoder writes the maps, lists and scalars that templates mostly hold.
// Its methods return false to give up.
type encoder struct {
	out    []byte
	budget *limit.Budget
	// paid is the length of output that the budget has allowed.
	paid int
}

// fits reports whether the budget allows that many more bytes.
func (e *encoder) fits(more int) bool {
	if len(e.out)+more <= e.paid {
		return true
	}
	e.paid = (len(e.out) + more) * 5 / 4
	return e.budget.Charge(copies*int64(e.paid)) == nil
}

// A slot is where a value goes: at the start of the text, after "- ", or after "key:".
type slot struct {
	// indent is the column of the value's own entries, items or lines.
	indent   int
	afterKey bool
}

// value writes v and the end of its last line.
func (e *encoder) value(v any, at slot) bool {
	switch v := v.(type) {
	case string:
		return e.stringValue(v, at)
	case map[string]any:
		return encodeMap(e, v, at)
	case map[string]string:
		return encodeMap(e, v, at)
	case []any:
		return encodeList(e, v, at)
	case []string:
		return encodeList(e, v, at)
	case []map[string]any:
		return encodeList(e, v, at)
	case []int:
		return encodeList(e, v, at)
	case nil:
		return e.word("null", at)
	case bool:
		return e.word(strconv.FormatBool(v), at)
	case int:
		return e.word(strconv.Itoa(v), at)
	case int64:
		return e.word(strconv.FormatInt(v, 10), at)
	case float64:
		return e.word(formatFloat(v, 64), at)
	}
	return false
}

func (e *encoder) word(text string, at slot) bool {
	e.startScalar(at)
	e.out = append(append(e.out, text...), '\n')
	return e.fits(0)
}

func (e *encoder) startScalar(at slot) {
	if at.afterKey {
		e.out = append(e.out, ' ')
	}
}

// startEntry moves to where a collection's entry or item goes.
func (e *encoder) startEntry(at slot, first bool) {
	if first && !at.afterKey {
		return
	}
	if first {
		e.out = append(e.out, '\n')
	}
	e.pad(at.indent)
}

func (e *encoder) pad(width int) {
	for range width {
		e.out = append(e.out, ' ')
	}
}

func encodeList[T any](e *encoder, items []T, at slot) bool {
	if len(items) == 0 {
		return e.word("[]", at)
	}
	for i, item := range items {
		e.startEntry(at, i == 0)
		e.out = append(e.out, "- "...)
		if !e.fits(0) || !e.value(item, slot{indent: at.indent + len("- ")}) {
			return false
		}
	}
	return true
}

func encodeMap[T any](e *encoder, entries map[string]T, at slot) bool {
	if len(entries) == 0 {
		return e.word("{}", at)
	}
	keys := slices.AppendSeq(make([]string, 0, len(entries)), maps.Keys(entries))
	if slices.ContainsFunc(keys, isComplexKey) {
		return false
	}
	slices.SortFunc(keys, compareKeys)
	inner := slot{indent: (at.indent/indentWidth + 1) * indentWidth, afterKey: true}
	for i, key := range keys {
		e.startEntry(at, i == 0)
		e.inline(key, styleOf(key))
		e.out = append(e.out, ':')
		if !e.fits(0) || !e.value(entries[key], inner) {
			return false
		}
	}
	return true
}

func isComplexKey(key string) bool { return len(key) > maxSimpleKey || printableLength(key) < len(key) }
