package funcs

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
)

// quickPaths are for the functions that templates call most. Each gives what the
// function would, or nil.
var quickPaths = map[string]func(*eval.Call) any{
	"quote":   quickQuote,
	"indent":  func(c *eval.Call) any { return quickIndent(c, "") },
	"nindent": func(c *eval.Call) any { return quickIndent(c, "\n") },
	"setResourceNameAnnotation": func(c *eval.Call) any {
		if len(c.String(0)) > eval.LongestQuick {
			return nil
		}
		return keys.ResourceName + ": " + c.String(0)
	},
	"add": arithmetic(func(a, b int64) int64 { return a + b }),
	"sub": arithmetic(func(a, b int64) int64 { return a - b }),
	"mul": arithmetic(func(a, b int64) int64 { return a * b }),
	"div": arithmetic(func(a, b int64) int64 { return a / b }),
	"mod": arithmetic(func(a, b int64) int64 { return a % b }),
}

func arithmetic(operate func(a, b int64) int64) func(*eval.Call) any {
	return func(c *eval.Call) any {
		if len(c.Args) != 2 {
			return nil
		}
		a, whole := eval.Whole(c.Args[0].Data)
		if b, _ := eval.Whole(c.Args[1].Data); whole && b != 0 {
			return operate(a, b)
		}
		return nil
	}
}

// isVerbatim reports whether text stands for itself between Go's quotes, and between JSON's.
func isVerbatim(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			return false
		}
	}
	return true
}

func quickQuote(c *eval.Call) any {
	if len(c.Args) != 1 {
		return nil
	}
	if s, isText := c.Args[0].Data.(string); isText && len(s) <= eval.LongestQuick && isVerbatim(s) {
		return `"` + s + `"`
	}
	return nil
}

func quickIndent(c *eval.Call, start string) any {
	const spaces = "                                                                "
	width, _ := c.Args[0].Data.(int)
	rest := c.String(1)
	if width < 0 || width > len(spaces) || len(rest) > eval.LongestQuick {
		return nil
	}
	text := make([]byte, len(start)+len(rest)+width*(1+strings.Count(rest, "\n")))[:0]
	text = append(text, start...)
	for {
		end := strings.IndexByte(rest, '\n') + 1
		if text = append(text, spaces[:width]...); end == 0 {
			return wire.String(append(text, rest...))
		}
		text, rest = append(text, rest[:end]...), rest[end:]
	}
}
