package funcs

import (
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// keySize is roughly the bytes that one key of a new map takes.
const keySize = 4 * value.ElemSize

func dictFuncs() table {
	deepCopy := &eval.Func{Params: params(eval.Any), Run: func(c *eval.Call) (value.Value, error) { return c.Tracker.Copy(c.Args[0]), nil }}
	keyed := params(eval.Dict, eval.String)
	return table{
		"dict": {Params: params(eval.Any), Variadic: true, TakesUnknown: true, Shares: eval.SharesPairs, Run: dict},
		"set": {
			Params: params(eval.Dict, eval.String, eval.Any), TakesUnknown: true,
			Shares: eval.SharesFirst, Changes: eval.ChangesKey, Run: set,
		},
		"unset":  {Params: keyed, TakesUnknown: true, Shares: eval.SharesFirst, Changes: eval.ChangesKey, Run: set},
		"get":    {Params: keyed, Shares: eval.SharesPart, Run: get},
		"hasKey": {Params: keyed, Run: hasKey},
		"dig":    {Params: params(eval.Any), Variadic: true, Shares: eval.SharesAnything, Run: dig},
		"keys":   {Params: params(eval.Dict), Variadic: true, Run: keysOf},
		"values": {Params: params(eval.Dict), Shares: eval.SharesElements, Run: values},
		"pluck":  {Params: params(eval.String, eval.Dict), Variadic: true, Shares: eval.SharesElements, Run: pluck},
		"pick":   {Params: keyed, Variadic: true, Shares: eval.SharesElements, Run: pick},
		"omit":   {Params: keyed, Variadic: true, Shares: eval.SharesElements, Run: omit},

		"deepCopy": deepCopy, "mustDeepCopy": deepCopy,
	}
}

func dict(c *eval.Call) (value.Value, error) {
	c.Tracker.Charge(keySize * int64(1+len(c.Args)/2))
	m := c.Tracker.NewMap((len(c.Args) + 1) / 2)
	for i := 0; i < len(c.Args); i += 2 {
		v := value.Value{Data: ""}
		if i+1 < len(c.Args) {
			v = c.Args[i+1]
		}
		if key, prov := keyText(c, c.Args[i]); prov == nil {
			m.Put(value.Entry{Key: key, Value: v})
		} else {
			c.Tracker.Set(value.Value{Data: m}, key, prov, v, nil)
		}
	}
	return value.Value{Data: m}, nil
}

// keyText returns any value as the key that dict makes of it.
func keyText(c *eval.Call, key value.Value) (string, *value.Provenance) {
	if s, ok := key.Data.(string); ok {
		return s, key.From
	}
	p := c.Tracker.Converter()
	x := p.Plain(key)
	if !c.Tracker.Charge(defaultFactor * p.Size) {
		return "", nil
	}
	if b, ok := x.([]byte); ok {
		return string(b), p.Provenance()
	}
	return fmt.Sprint(x), p.Provenance()
}

// set serves unset too, which has no third argument.
func set(c *eval.Call) (value.Value, error) {
	target, key, sets := c.Args[0], c.Args[1], len(c.Args) > 2
	switch {
	case target.From.Unknown() || c.Map(0) == nil:
		change := value.Change{Key: c.String(1), AnyKey: key.From.Decision() != nil}
		c.Tracker.MakeDepend(target, change, value.Join(target.From.Decision(), c.Condition()))
		if sets && !target.From.Unknown() {
			return target, eval.Discreet("the map is missing")
		}
	case sets:
		v := c.Args[2]
		c.Tracker.Set(target, c.String(1), key.From, value.Value{Data: v.Data, From: v.From.GuardedBy(c.Condition())}, c.Condition())
	default:
		c.Tracker.Unset(target, c.String(1), key.From, c.Condition())
	}
	return target, nil
}

// lookUp returns the value under a key that may itself depend on something.
func lookUp(c *eval.Call, of, key value.Value) (value.Value, bool) {
	v, found := c.Tracker.Get(of, text(key.Data), c.Site())
	v.From = c.Tracker.Concealed(v.From, key)
	return v.With(c.Tracker.WithAliases(key.From.Derived(), of)), found
}

// holds reports whether a map has such a key, and the provenance of that answer.
func holds(c *eval.Call, of, key value.Value) (bool, *value.Provenance) {
	has, prov := c.Tracker.Has(of, text(key.Data), c.Site())
	return has, c.Tracker.Concealed(prov, key)
}

func get(c *eval.Call) (value.Value, error) {
	v, found := lookUp(c, c.Args[0], c.Args[1])
	if !found {
		v.Data = ""
	}
	return v, nil
}

func hasKey(c *eval.Call) (value.Value, error) {
	has, prov := holds(c, c.Args[0], c.Args[1])
	return value.Value{Data: has, From: value.Join(prov, c.Args[1].From.Decision())}, nil
}

func dig(c *eval.Call) (value.Value, error) {
	n := len(c.Args)
	if n < 3 {
		return value.Value{}, eval.Discreet("it takes at least one key, a default and a map")
	}
	keys, fallback, v := c.Args[:n-2], c.Args[n-2], c.Args[n-1]
	if slices.ContainsFunc(keys, func(k value.Value) bool { _, ok := k.Data.(string); return !ok }) {
		return value.Value{}, eval.Discreet("each key must be a string")
	}
	var stored *value.Provenance
	found := true
	for _, key := range keys {
		stored = mapOf(v).Entry(text(key.Data)).Value.From
		if _, isMap := v.Data.(*value.Map); found && !isMap {
			v.Use(value.AsMap)
			c.Read(v.From)
			return value.Value{}, fmt.Errorf("the value that should hold %q is not a map", key.Data)
		}
		v, found = lookUp(c, v, key)
		if v.From.Unknown() {
			return v, nil
		}
	}
	if !found {
		return withAliases(c, value.AsFallback(fallback, v, v.From.Decision()), v), nil
	}
	// The default doesn't stand in for an absent value that a dict was given.
	guarded := value.Value{Data: v.Data, From: value.Join(v.From.AfterGuard(), stored)}
	if m := mapOf(fallback); m == nil || m.Len() > 0 {
		guarded = guarded.With(v.From.Decision().Derived())
	}
	return withAliases(c, guarded, c.Shared(n-2)), nil
}

// keysOf sorts each map's keys. Sprig's order changes from call to call.
func keysOf(c *eval.Call) (value.Value, error) {
	keys, prov := []string{}, c.Provenance()
	for i := range c.Args {
		prov = value.Join(value.Join(prov, c.Map(i).Shape().Derived()), c.Tracker.UsedWhole(c.Args[i]))
		if c.Tracker.Charge(value.ElemSize * int64(len(keys)+c.Map(i).Len())) {
			keys = append(keys, c.Map(i).Keys()...)
		}
	}
	return value.Value{Data: keys, From: prov}, nil
}

// entries returns those of argument i, once the budget allows a copy of them.
func entries(c *eval.Call, i int) []value.Entry {
	if !c.Tracker.Charge(keySize * int64(c.Map(i).Len())) {
		return nil
	}
	return c.Map(i).Entries()
}

func values(c *eval.Call) (value.Value, error) {
	list := []any{}
	for _, e := range entries(c, 0) {
		if !e.Gone {
			list = append(list, c.Tracker.MovedOut(c.Args[0].From, e.Key, e.Value, c.Site()).Box())
		}
	}
	shape := value.Join(c.Map(0).Shape().Decision(), c.Tracker.UsedWhole(c.Args[0]))
	return value.Value{Data: list, From: value.Join(c.Provenance(), c.Tracker.WithAliases(shape, c.Args[0]))}, nil
}

func pluck(c *eval.Call) (value.Value, error) {
	list, prov := []any{}, c.Args[0].From.Derived()
	var absent *value.Provenance
	for _, of := range c.Args[1:] {
		if v, found := lookUp(c, of, c.Args[0]); found {
			list = append(list, v.Box())
		} else {
			absent = value.Join(absent, v.From.Derived())
		}
		_, has := holds(c, of, c.Args[0])
		prov = value.Join(prov, c.Tracker.WithAliases(has, c.Args[1:]...))
	}
	if len(list) == 0 { // It is meant for keys that some of the maps lack.
		prov = value.Join(prov, absent)
	}
	return value.Value{Data: list, From: prov}, nil
}

func pick(c *eval.Call) (value.Value, error) {
	of, m := c.Args[0], value.NewMap(len(c.Args)-1)
	c.Tracker.Charge(keySize * int64(len(c.Args)))
	for _, key := range c.Args[1:] {
		e := c.Map(0).Entry(text(key.Data))
		e.Value = c.Tracker.MovedOut(of.From, e.Key, e.Value, c.Site())
		_, has := holds(c, of, key)
		e.Value.From, e.Has = c.Tracker.Concealed(e.Value.From, key), value.Join(c.Tracker.Concealed(e.Has, key), has)
		if e.Gone {
			e.Has = value.Join(e.Has, e.Value.From)
		}
		m.Put(e)
	}
	return value.Value{Data: m, From: keyChoice(c)}, nil
}

func omit(c *eval.Call) (value.Value, error) {
	if !c.Tracker.Charge(keySize * int64(c.Map(0).Len()+len(c.Args))) {
		return value.Value{}, nil
	}
	keys := make([]string, len(c.Args)-1)
	for i := range keys {
		keys[i] = c.String(i + 1)
	}
	return value.Value{Data: c.Map(0).Without(keys), From: value.Join(c.Args[0].From, keyChoice(c))}, nil
}

// keyChoice returns the provenance of the keys that a function takes from its first argument.
func keyChoice(c *eval.Call) *value.Provenance {
	var prov *value.Provenance
	for _, key := range c.Args[1:] {
		prov = value.Join(prov, key.From.Derived())
	}
	return c.Tracker.WithAliases(prov, c.Args[0])
}
