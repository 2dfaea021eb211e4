package eval

import (
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// LongestQuick bounds the text that a quick path makes, which is charged only afterwards.
const LongestQuick = 16 << 10

// Quick gives a function that Wrap made a path for its common arguments, none of
// which may be a map or a list. quick returns nil to leave the call to the function.
func Quick(f *Func, quick func(c *Call) any) *Func {
	plain := f.Run
	f.Run = func(c *Call) (value.Value, error) {
		result := quick(c)
		if result == nil {
			return plain(c)
		}
		if text, isText := result.(string); isText {
			c.Tracker.Charge(int64(len(text)))
		}
		return value.Value{Data: result, From: c.Provenance()}, nil
	}
	return f
}

// Whole returns a value of one of the two types that whole numbers have in templates.
func Whole(x any) (int64, bool) {
	if n, ok := x.(int); ok {
		return int64(n), true
	}
	n, ok := x.(int64)
	return n, ok
}

// quickPrintf takes %s and %v of strings, and %d and %v of whole numbers.
func quickPrintf(c *Call) any {
	format, text := c.String(0), make([]byte, 0, 256)
	for _, arg := range c.Args[1:] {
		at := strings.IndexByte(format, '%')
		s, isText := arg.Data.(string)
		if at < 0 || at+1 == len(format) || len(text)+at+len(s) > LongestQuick {
			return nil
		}
		text = append(text, format[:at]...)
		switch n, isWhole := Whole(arg.Data); {
		case isText && (format[at+1] == 's' || format[at+1] == 'v'):
			text = append(text, s...)
		case isWhole && (format[at+1] == 'd' || format[at+1] == 'v'):
			text = strconv.AppendInt(text, n, 10)
		default:
			return nil
		}
		format = format[at+2:]
	}
	if len(format) > LongestQuick || strings.IndexByte(format, '%') >= 0 {
		return nil
	}
	return string(append(text, format...))
}
