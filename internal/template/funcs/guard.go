package funcs

import (
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// guardFuncs test a value, so a missing key is ordinary to them.
func guardFuncs(library map[string]any) table {
	one := params(eval.Any)
	funcs := table{
		"default":  {Params: params(eval.Any, eval.Any), Variadic: true, Shares: eval.SharesOne, Defaults: true, Run: withDefault},
		"coalesce": {Params: one, Variadic: true, Shares: eval.SharesOne, Run: coalesce},
		"ternary":  {Params: params(eval.Any, eval.Any, eval.Bool), Shares: eval.SharesOne, Run: ternary},
		"empty":    {Params: one, Run: counting(func(full, _ int) bool { return full == 0 })},
		"any":      {Params: one, Variadic: true, Run: counting(func(full, _ int) bool { return full > 0 })},
		"all":      {Params: one, Variadic: true, Run: counting(func(full, all int) bool { return full == all })},
	}
	for _, name := range []string{"typeOf", "typeIs", "typeIsLike", "kindOf", "kindIs"} {
		funcs[name] = typeTest(library[name])
	}
	return funcs
}

// withAliases returns v, which other data might have made one of the others.
func withAliases(c *eval.Call, v value.Value, others ...value.Value) value.Value {
	if len(v.From.Reads()) > 0 {
		v.From = c.Tracker.WithAliases(v.From, others...)
	}
	return v
}

func withDefault(c *eval.Call) (value.Value, error) {
	fallback := c.Args[0]
	if len(c.Args) == 1 {
		return fallback, nil
	}
	given := c.Args[1]
	if value.True(given.Data) {
		return withAliases(c, chosenOver(c, given, fallback), c.Shared(0)), nil
	}
	_, test := c.Test(given, value.Fallback)
	return withAliases(c, value.AsFallback(fallback, given, test), given), nil
}

// chosenOver returns v, which a guard found not empty, so that it passed over a fallback.
func chosenOver(c *eval.Call, v, fallback value.Value) value.Value {
	// A key that an empty map lacks is absent from the source, so that hides nothing.
	if m := mapOf(fallback); m != nil && m.Len() == 0 {
		return value.Guarded(v)
	}
	return value.Guarded(v).With(c.Tracker.Outcome(v.From, value.Fallback, true, c.Site()))
}

func coalesce(c *eval.Call) (value.Value, error) {
	var chosen value.Value
	var tests *value.Provenance
	for _, arg := range c.Args {
		full, test := c.Test(arg, value.Fallback)
		if full {
			chosen = chosenOver(c, arg, value.Value{})
			break
		}
		tests = value.Join(tests, test)
	}
	return withAliases(c, chosen.With(tests), c.Args...), nil
}

func ternary(c *eval.Call) (value.Value, error) {
	chosen, other, test := c.Args[0], c.Args[1], value.Join(c.Outcome(c.Args[2], value.True(c.Args[2].Data)), c.Args[2].From.Decision())
	if !value.True(c.Args[2].Data) {
		chosen, other = other, chosen
	}
	chosen.From = chosen.From.Under(c.Tracker.WithAliases(test, other))
	return chosen, nil
}

// counting returns a function that goes by how many arguments aren't empty.
func counting(holds func(full, all int) bool) func(*eval.Call) (value.Value, error) {
	return func(c *eval.Call) (value.Value, error) {
		var tests *value.Provenance
		full := 0
		for _, arg := range c.Args {
			truth, test := c.Test(arg, value.Condition)
			tests = value.Join(tests, test)
			if truth {
				full++
			}
		}
		return value.Value{Data: holds(full, len(c.Args)), From: tests}, nil
	}
}

// typeTest returns one of Sprig's functions that look only at a value's type.
func typeTest(fn any) *eval.Func {
	f, invoke := eval.Wrap(fn, nil), eval.Invoker(fn)
	f.Run = func(c *eval.Call) (value.Value, error) {
		args := make([]any, len(c.Args))
		var prov *value.Provenance
		for i, arg := range c.Args {
			args[i], prov = eval.Shallow(arg.Data), value.Join(prov, value.Existence(arg))
		}
		result, err := invoke(args)
		return value.Value{Data: result, From: prov}, err
	}
	return f
}
