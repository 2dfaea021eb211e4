package funcs

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// regexFuncs give Sprig's results, from patterns that are compiled once and
// searches that can be interrupted.
func regexFuncs() table {
	two := params(eval.String, eval.String)
	three, counted := params(eval.String, eval.String, eval.String), params(eval.String, eval.String, eval.Int)
	funcs := table{}
	for name, f := range map[string]*eval.Func{
		"Match":             {Params: two, Run: searching(regexMatch)},
		"Find":              {Params: two, Run: searching(regexFind)},
		"FindAll":           {Params: counted, Run: searching(regexFindAll)},
		"Split":             {Params: counted, Run: searching(regexSplit)},
		"ReplaceAll":        {Params: three, Run: searching(regexReplace(true))},
		"ReplaceAllLiteral": {Params: three, Run: searching(regexReplace(false))},
	} {
		funcs["regex"+name], funcs["mustRegex"+name] = f, f
	}
	strict := funcs["regexMatch"].Run
	funcs["regexMatch"] = &eval.Func{Params: two, Run: func(c *eval.Call) (value.Value, error) {
		v, err := strict(c)
		if err != nil && !limit.Stops(err) { // Sprig's regexMatch takes a bad pattern as no match.
			return value.Value{Data: false, From: c.Provenance()}, nil
		}
		return v, err
	}}
	return funcs
}

func searching(fn func(s search, third any) any) func(*eval.Call) (value.Value, error) {
	return eval.Plain(eval.Linear(1), func(c *eval.Call, args []any) (any, error) {
		p, err := compilePattern(text(args[0]), c.Tracker)
		if err != nil {
			return nil, err
		}
		return fn(search{p, text(args[1]), c.Tracker}, args[len(args)-1]), nil
	})
}

func regexMatch(s search, _ any) any { return len(s.matches(1)) > 0 }

func regexFind(s search, _ any) any {
	for _, m := range s.matches(1) {
		return s.text[m[0]:m[1]]
	}
	return ""
}

func regexFindAll(s search, most any) any {
	var found []string
	for _, m := range s.matches(int(number(most))) {
		found = append(found, s.text[m[0]:m[1]])
	}
	return found
}

func regexSplit(s search, most any) any {
	n := int(number(most))
	switch {
	case n == 0:
		return []string(nil)
	case s.text == "" && s.String() != "":
		return []string{""}
	}
	parts := []string{}
	from, lastCut := 0, 0
	for _, m := range s.matches(n) {
		if n > 0 && len(parts) == n-1 {
			break
		}
		if m[1] > 0 {
			parts = append(parts, s.text[from:m[0]])
		}
		lastCut, from = m[0], m[1]
	}
	if lastCut < len(s.text) {
		parts = append(parts, s.text[from:])
	}
	return parts
}

func regexReplace(expand bool) func(search, any) any {
	return func(s search, with any) any {
		replacement := text(with)
		references := int64(strings.Count(replacement, "$"))
		var out []byte
		from := 0
		for _, m := range s.matches(-1) {
			if size := int64(len(out)+len(replacement)) + references*int64(m[1]-m[0]); size > int64(cap(out)) && !s.tracker.Charge(copyFactor*size) {
				return ""
			}
			out = append(out, s.text[from:m[0]]...)
			from = m[1]
			if expand {
				out = s.ExpandString(out, replacement, s.text, m)
			} else {
				out = append(out, replacement...)
			}
			if !s.tracker.Charge(int64(len(replacement))) {
				return ""
			}
		}
		return string(out) + s.text[from:]
	}
}
