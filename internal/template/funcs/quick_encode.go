package funcs

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// encodingInPlace gives toYaml or toJson a path that makes no plain copy of a small argument.
func encodingInPlace(f *eval.Func, encode func(c *eval.Call, x any) (string, bool)) {
	plain := f.Run
	f.Run = func(c *eval.Call) (value.Value, error) {
		text, ok := encode(c, c.Args[0].Data)
		if !ok {
			return plain(c)
		}
		c.Tracker.Charge(int64(len(text)))
		prov := c.Tracker.ProvenanceOfAll(c.Args[0])
		if prov.Unknown() {
			return value.Value{From: prov}, nil
		}
		return value.Value{Data: text, From: prov}, nil
	}
}

func quickYAML(c *eval.Call, x any) (string, bool) {
	return yamlio.EncodeSmall(x, eval.LongestQuick, c.Tracker.Budget())
}

func quickJSON(c *eval.Call, x any) (string, bool) {
	text, ok := appendJSON(make([]byte, 0, 1024), x, eval.LongestQuick)
	if !ok {
		return "", false
	}
	return string(text), true
}

// appendJSON writes what json.Marshal would, unless the text grows longer than most.
// That also ends a map that holds itself.
func appendJSON(text []byte, x any, most int) (_ []byte, ok bool) {
	if len(text) > most {
		return nil, false
	}
	switch x := x.(type) {
	case nil, value.Null:
		return append(text, "null"...), true
	case bool:
		return strconv.AppendBool(text, x), true
	case int, int64:
		n, _ := eval.Whole(x)
		return strconv.AppendInt(text, n, 10), true
	case string:
		return appendJSONString(text, x)
	case []any:
		text, ok = append(text, '['), x != nil
		for i := 0; ok && i < len(x); i++ {
			text, ok = appendJSON(append(text, ","[:min(i, 1)]...), value.Elem(x[i]).Data, most)
		}
		return append(text, ']'), ok
	case *value.Map:
		// The keys are held while the values are written, so they take their room first.
		keys := x.AppendKeys(make([]string, 0, 16))
		if most -= len(keys); x == nil || len(text) > most {
			return nil, false
		}
		slices.Sort(keys)
		text, ok = append(text, '{'), true
		for i := 0; ok && i < len(keys); i++ {
			if text, ok = appendJSONString(append(text, ","[:min(i, 1)]...), keys[i]); ok {
				text, ok = appendJSON(append(text, ':'), x.Under(keys[i]), most)
			}
		}
		return append(text, '}'), ok
	}
	return nil, false
}

func appendJSONString(text []byte, s string) ([]byte, bool) {
	switch {
	case len(s) > eval.LongestQuick:
		return nil, false
	case isVerbatim(s):
		return append(append(append(text, '"'), s...), '"'), true
	}
	quoted, err := json.Marshal(s)
	return append(text, quoted...), err == nil
}
