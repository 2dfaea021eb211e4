package eval

import (
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"text/template"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// builtins returns the functions that text/template defines, less slice, which
// Sprig replaces.
var builtins = sync.OnceValue(func() map[string]*Func {
	one, some := []Param{Any}, []Param{Any, Any}
	return map[string]*Func{
		"and": {Params: some, Variadic: true, Shares: SharesOne, stopsAt: new(false)},
		"or":  {Params: some, Variadic: true, Shares: SharesOne, stopsAt: new(true)},
		"not": {Params: one, Run: not},

		"len":   {Params: one, Run: length},
		"index": {Params: some, Variadic: true, Shares: SharesPart, Run: index},
		"call":  {Params: some, Variadic: true, Run: callValue},

		"eq": {Params: some, Variadic: true, Run: comparison(equalsAny)},
		"ne": {Params: some, Run: comparison(negated(equalsAny))},
		"lt": {Params: some, Run: comparison(less)},
		"ge": {Params: some, Run: comparison(negated(less))},
		"le": {Params: some, Run: comparison(lessOrEqual)},
		"gt": {Params: some, Run: comparison(negated(lessOrEqual))},

		"print":    spelt(Wrap(sprint, Linear(4)), spellPrint),
		"println":  Wrap(fmt.Sprintln, Linear(4)),
		"printf":   spelt(Wrap(fmt.Sprintf, printfCost), spellPrintf),
		"html":     Wrap(template.HTMLEscaper, Linear(2*textFactor)),
		"js":       Wrap(template.JSEscaper, Linear(2*textFactor)),
		"urlquery": Wrap(template.URLQueryEscaper, Linear(textFactor)),
	}
})

// sprint is fmt.Sprint, which would copy a long text three times to join two.
func sprint(args ...any) string {
	texts, size := make([]string, 0, 8), 0
	for _, arg := range args {
		text, ok := arg.(string)
		if !ok {
			return fmt.Sprint(args...)
		}
		texts, size = append(texts, text), size+len(text)
	}
	var joined strings.Builder
	joined.Grow(size)
	for _, rest := range texts {
		// Nothing interrupts a copy, and a collection would stop all other calls until it ends.
		for ; len(rest) > longCopy; rest = rest[longCopy:] {
			joined.WriteString(rest[:longCopy])
			runtime.Gosched()
		}
		joined.WriteString(rest)
	}
	return joined.String()
}

func not(c *Call) (value.Value, error) {
	truth, prov := c.Test(c.Args[0], value.Condition)
	return value.Value{Data: !truth, From: prov}, nil
}

func length(c *Call) (value.Value, error) {
	arg := c.Args[0]
	switch x := arg.Data.(type) {
	case *value.Map:
		keys := value.Join(x.Shape().Decision(), c.Tracker.UsedWhole(arg))
		return value.Value{Data: x.Len(), From: value.Join(c.Provenance(), keys)}, nil
	case nil, value.Null:
		arg.Use(value.AsList)
	default:
		if v := indirect(reflect.ValueOf(x)); isSequence(v) || v.Kind() == reflect.Map {
			return value.Value{Data: v.Len(), From: c.Provenance()}, nil
		}
	}
	return value.Value{}, discreetf("its argument is %s, which has no length", describe(arg.Data))
}

func isSequence(v reflect.Value) bool {
	return v.Kind() == reflect.Slice || v.Kind() == reflect.Array || v.Kind() == reflect.String
}

func index(c *Call) (value.Value, error) {
	v := c.Args[0]
	if v.Nil() && len(c.Args) == 1 {
		return v, Discreet("its argument is missing")
	}
	for _, key := range c.Args[1:] {
		part, err := indexOnce(c, v, key.Data)
		part.From = c.Tracker.Concealed(part.From, key)
		if err != nil {
			c.Read(value.Join(v.From, part.From))
			return part, err
		}
		v = part.With(c.Tracker.WithAliases(key.From.Derived(), v))
		if v.From.Unknown() {
			break
		}
	}
	return v, nil
}

func indexOnce(c *Call, of value.Value, key any) (value.Value, error) {
	name, named := key.(string)
	switch of.Data.(type) {
	case *value.Map:
		if !named {
			return value.Value{}, discreetf("a map's key must be a string, and this one is %s", describe(key))
		}
		v, _ := c.Tracker.Get(of, name, c.Site())
		return v, nil
	case nil, value.Null:
		var wanted value.Value
		if named {
			wanted, _ = c.Tracker.Get(of, name, c.Site())
		} else {
			of.Use(value.AsList)
		}
		return wanted, discreetf("the value to look in is %s", describe(of.Data))
	}
	v := indirect(reflect.ValueOf(of.Data))
	switch {
	case isSequence(v):
		return element(c, of, v, key)
	case v.Kind() == reflect.Map:
		return foreignEntry(c, of, v, key)
	}
	return value.Value{}, discreetf("cannot look in %s", describe(of.Data))
}

func element(c *Call, of value.Value, list reflect.Value, key any) (value.Value, error) {
	of.Use(value.AsList)
	k := reflect.ValueOf(key)
	if !k.CanInt() && !k.CanUint() {
		return value.Value{}, discreetf("a list's index must be a whole number, and this one is %s", describe(key))
	}
	i := int(k.Convert(Int.typ).Int())
	if i < 0 || i >= list.Len() {
		absent := c.Tracker.Element(of.From, i, value.Value{}, c.Site())
		return absent, fmt.Errorf("there is no element %d: the length is %d", i, list.Len())
	}
	if own, ok := of.Data.([]any); ok {
		return c.Tracker.Element(of.From, i, value.Elem(own[i]), c.Site()), nil
	}
	return c.Tracker.Element(of.From, i, c.run.fromReflect(list.Index(i)), c.Site()), nil
}

// foreignEntry looks in a map that isn't template data's own kind.
func foreignEntry(c *Call, of value.Value, m reflect.Value, key any) (value.Value, error) {
	k, want := reflect.ValueOf(Shallow(key)), m.Type().Key()
	switch {
	case !k.IsValid() && nilable(want.Kind()):
		k = reflect.Zero(want)
	case k.IsValid() && k.Type().AssignableTo(want):
	case classOf(k.Kind()).whole() && classOf(want.Kind()).whole():
		k = k.Convert(want)
	default:
		return value.Value{}, discreetf("this map's key must be %s, not %s", paramOf(want), describe(key))
	}
	name, _ := key.(string)
	if part := m.MapIndex(k); part.IsValid() {
		return c.Tracker.Part(of.From, name, c.run.fromReflect(part), c.Site()), nil
	}
	absent := c.Tracker.Part(of.From, name, value.Value{}, c.Site())
	return c.run.fromReflect(reflect.Zero(m.Type().Elem())).With(absent.From), nil
}

// callValue always fails, since template data holds no functions.
func callValue(c *Call) (value.Value, error) {
	return value.Value{}, discreetf("its first argument is %s, not a function", describe(c.Args[0].Data))
}

// Shallow returns a Go value of the type that x stands for, and as nil as x. It
// serves a function that doesn't look inside maps and lists.
func Shallow(x any) any {
	switch x := x.(type) {
	case value.Null:
		return nil
	case *value.Map:
		if x == nil {
			return map[string]any(nil)
		}
		return map[string]any{}
	}
	return x
}

// printfCost allows for widths, which apply to each element of a list, and for
// indexes, which print an argument many times.
func printfCost(args []any, size, nodes int64) float64 {
	const widest = 1e7 // fmt refuses more.
	format, _ := args[0].(string)
	var verbs, widths float64
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			break
		}
		verbs++
		format = strings.TrimLeftFunc(rest, isModifier)
		width := 0.0
		for _, c := range rest[:len(rest)-len(format)] {
			switch {
			case c >= '0' && c <= '9':
				width = min(10*width+float64(c-'0'), widest)
			case c == '*':
				width = widestOf(args)
			default:
				widths, width = widths+width, 0
			}
		}
		widths += width
	}
	cost := textFactor*float64(size) + 3*widths*float64(max(1, nodes-int64(len(args))))
	format, _ = args[0].(string)
	if strings.Contains(format, "[") {
		cost += textFactor * verbs * float64(size-int64(len(format)))
	}
	return cost
}

// isModifier reports whether a character may stand between a % and its verb.
func isModifier(c rune) bool { return c < 'a' && strings.ContainsRune("+-# 0123456789.*[]", c) }

func widestOf(args []any) (width float64) {
	for _, arg := range args {
		if v := reflect.ValueOf(arg); classOf(v.Kind()).whole() {
			n := v.Convert(reflect.TypeFor[float64]()).Float()
			width = max(width, min(max(n, -n), 1e6))
		}
	}
	return width
}
