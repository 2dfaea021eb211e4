package funcs

import (
	"reflect"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

var errNoList = eval.Discreet("its argument is not a list")

func listFuncs(library map[string]any) table {
	list := &eval.Func{Params: params(eval.Any), Variadic: true, TakesUnknown: true, Shares: eval.SharesElements, Run: newList}
	one, two := params(eval.Any), params(eval.Any, eval.Any)
	funcs := table{
		"append":  {Params: two, TakesUnknown: true, Shares: eval.SharesElements, Run: insert(false)},
		"prepend": {Params: two, TakesUnknown: true, Shares: eval.SharesElements, Run: insert(true)},
		"first":   {Params: one, Shares: eval.SharesAnything, Run: end(true)},
		"last":    {Params: one, Shares: eval.SharesAnything, Run: end(false)},
		"compact": {Params: one, Shares: eval.SharesElements, Run: compact},
		"uniq":    {Params: one, Shares: eval.SharesElements, Run: filter(true)},
		"without": {Params: two, Variadic: true, Shares: eval.SharesElements, Run: filter(false)},
		"has":     {Params: two, Scalar: true, Run: has},
	}
	funcs["push"] = funcs["append"]
	for _, name := range []string{"rest", "initial", "reverse", "concat", "chunk"} {
		funcs[name] = rearranging(library[name], func(list any) any { return list })
	}
	funcs["slice"] = rearranging(library["slice"], value.DetachedList)
	funcs["chunk"].Shares = eval.SharesAnything
	all := table{"list": list, "tuple": list}
	for name, f := range funcs {
		all[name] = f
		// The two differ only in how they fail, which a template can't tell.
		if must := "must" + strings.ToUpper(name[:1]) + name[1:]; library[must] != nil {
			all[must] = f
		}
	}
	return all
}

func newList(c *eval.Call) (value.Value, error) {
	c.Tracker.Charge(value.ElemSize * int64(len(c.Args)))
	list := make([]any, len(c.Args))
	for i, arg := range c.Args {
		list[i] = arg.Box()
	}
	return value.Value{Data: list}, nil
}

// elements returns those of any kind of list, once the budget allows a copy.
func elements(c *eval.Call, list value.Value) ([]any, error) {
	list.Use(value.AsList)
	v := reflect.ValueOf(list.Data)
	if v.Kind() != reflect.Slice {
		return nil, errNoList
	}
	if !c.Tracker.Charge(value.ElemSize * int64(v.Len())) {
		return nil, c.Tracker.Err()
	}
	if own, ok := list.Data.([]any); ok {
		return own, nil
	}
	out := make([]any, v.Len())
	for i := range out {
		out[i] = v.Index(i).Interface()
	}
	return out, nil
}

func insert(front bool) func(*eval.Call) (value.Value, error) {
	return func(c *eval.Call) (value.Value, error) {
		list, item := c.Args[0], c.Args[1]
		if list.From.Unknown() {
			return value.Value{From: c.Provenance()}, nil
		}
		old, err := elements(c, list)
		if front {
			return value.Value{Data: slices.Concat([]any{item.Box()}, old), From: list.From}, err
		}
		return value.Value{Data: slices.Concat(old, []any{item.Box()}), From: list.From}, err
	}
}

func end(front bool) func(*eval.Call) (value.Value, error) {
	return func(c *eval.Call) (value.Value, error) {
		list := c.Args[0]
		list.Use(value.AsList)
		v := reflect.ValueOf(list.Data)
		if v.Kind() != reflect.Slice {
			return value.Value{}, errNoList
		}
		var item value.Value
		i := 0
		if !front {
			i = max(0, v.Len()-1)
		}
		if v.Len() > 0 {
			item = value.Elem(v.Index(i).Interface())
		}
		return withAliases(c, c.Tracker.Element(list.From, i, item, c.Site()), whenUnsure(list)), nil
	}
}

// whenUnsure returns a list if other data may give it other elements.
func whenUnsure(list value.Value) value.Value {
	if list.From.Decision() == nil {
		return value.Value{}
	}
	return list
}

// rearranging returns one of Sprig's functions that move elements without
// looking at them, so that each keeps its own provenance.
func rearranging(fn any, finish func(list any) any) *eval.Func {
	f, invoke := eval.Wrap(fn, nil), eval.Invoker(fn)
	f.Shares = eval.SharesElements
	f.Run = func(c *eval.Call) (value.Value, error) {
		args := make([]any, len(c.Args))
		var prov *value.Provenance
		size := int64(0)
		for i, arg := range c.Args {
			args[i], prov = eval.Shallow(arg.Data), value.Join(prov, arg.From)
			if v := reflect.ValueOf(arg.Data); v.Kind() == reflect.Slice {
				size += 2 * value.ElemSize * int64(v.Len())
			} else if arg.Nil() {
				arg.Use(value.AsList)
			}
		}
		if !c.Tracker.Charge(size) {
			return value.Value{}, nil
		}
		result, err := invoke(args)
		if prov.Decision() != nil {
			prov = c.Tracker.WithAliases(prov, c.Args...)
		}
		return value.Value{Data: finish(result), From: prov}, err
	}
	return f
}

// compact is a guard on each element.
func compact(c *eval.Call) (value.Value, error) {
	list := c.Args[0]
	all, err := elements(c, list)
	kept := []any{}
	var tests value.Sum
	for _, x := range all {
		full, test := c.Test(value.Elem(x), value.Fallback)
		tests.Add(test)
		if full {
			kept = append(kept, value.Guarded(value.Elem(x)).Box())
		}
	}
	return value.Value{Data: kept, From: c.Tracker.WithAliases(value.Join(list.From.Derived(), tests.Provenance()), list)}, err
}

// has compares as Sprig does, but makes no plain copy of the list.
func has(c *eval.Call) (value.Value, error) {
	wanted, list := c.Args[0], c.Args[1]
	prov := c.Tracker.ProvenanceOfAll(wanted, list)
	if list.Nil() || prov.Unknown() {
		return value.Value{Data: false, From: prov}, nil
	}
	all, isOwn := list.Data.([]any)
	var err error
	if !isOwn {
		all, err = elements(c, list)
	}
	return value.Value{Data: among(c.Tracker, wanted, all), From: prov}, err
}

func among(t *value.Tracker, x value.Value, list []any) bool {
	return slices.ContainsFunc(list, func(y any) bool { return !t.Tick() || t.Equal(x, value.Elem(y)) })
}

// filter returns a function that leaves out the elements that are among its other
// arguments, or else that it has kept already. The rest stay the same maps, and
// which they are depends on all of them.
func filter(repeats bool) func(*eval.Call) (value.Value, error) {
	return func(c *eval.Call) (value.Value, error) {
		all, err := elements(c, c.Args[0])
		if err != nil {
			return value.Value{}, err
		}
		prov := c.Tracker.ProvenanceOfAll(c.Args...)
		kept, unwanted := make([]any, 0, len(all)), make([]any, len(c.Args)-1)
		for i, arg := range c.Args[1:] {
			unwanted[i] = arg.Data
		}
		for i := 0; i < len(all) && c.Tracker.Tick(); i++ {
			if repeats {
				unwanted = kept
			}
			if !among(c.Tracker, value.Elem(all[i]), unwanted) {
				kept = append(kept, all[i])
			}
		}
		if len(kept) < len(all)/2 {
			kept = append([]any{}, kept...)
		}
		return value.Value{Data: kept, From: c.Tracker.WithAliases(prov, c.Args[0])}, nil
	}
}
