package eval

import (
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

func (c *call) analyse(a *analysis) aliases {
	args := make([]aliases, len(c.args))
	for i := range c.args {
		if c.piped { // The piped value comes first.
			i = (i + len(args) - 1) % len(args)
		}
		args[i] = c.args[i].analyse(a)
	}
	if c.problem != "" {
		return nil
	}
	switch c.fn.Runs {
	case RunsHelper:
		a.helper(helperName(c.args[0]), args[1])
	case RunsText:
		a.made(c.args[0], args[1])
	case RunsNothing:
	}
	switch c.fn.Changes {
	case ChangesKey:
		c.analyseSet(a, args)
	case ChangesEmpty, ChangesAll:
		c.analyseMerge(a, args)
	case ChangesNothing:
	}
	return c.shared(a, args)
}

// key returns argument i if it is a literal string, and else anyKey.
func (c *call) key(i int) string {
	if name := helperName(c.args[i]); name != anyHelper {
		return name
	}
	return anyKey
}

// changeOf returns a change of the key that argument i names.
func (c *call) changeOf(a *analysis, i int) change {
	key := c.key(i)
	found := change{Change: value.Change{Key: key, AnyKey: key == anyKey}}
	if v, ok := c.args[i].(variable); ok && a.older(int(v)) {
		found.keySlot = int(v)
	} else if ok && a.frame.caller == nil {
		found.byLoopKey = int(v) == a.loopKey
	}
	return found
}

func (c *call) analyseSet(a *analysis, args []aliases) {
	a.change(args[0], c.changeOf(a, 1))
	if len(args) > 2 {
		a.store(args[0], c.key(1), args[2])
	}
}

// analyseMerge allows for a merge going into the maps beneath its target. Those
// that one source brings in are changed in place by the next.
func (c *call) analyseMerge(a *analysis, args []aliases) {
	fill := c.fn.Changes == ChangesEmpty
	beneath := change{Change: value.Change{AnyKey: true, Fill: fill, Deep: true}}
	for i := 1; i < len(args); i++ {
		for _, top := range c.mergedKeys(a, i, args[i]) {
			if !a.spend(1) {
				return
			}
			key := top.Key
			top.Fill = fill
			if top.AnyKey {
				key = anyKey
			}
			beneath.byLoopKey = top.byLoopKey
			a.change(args[0], top)
			held, isNew := c.heldByNewTarget(a, i, key)
			if !isNew {
				held = a.part(args[0], key)
			}
			values := a.part(args[i], key)
			switch {
			case len(values) == 0: // It brings no map.
			case isNew:
				a.change(held, beneath)
			default:
				a.changeBeneath(args[0], key, top.keySlot, beneath)
			}
			a.store(a.held(held), anyKey, a.anywhere(a.part(values, anyKey)))
			a.store(args[0], key, values)
		}
	}
}

// changeBeneath records a change to what the targets hold under a key. If that is in a variable, a run can tell which it is.
func (a *analysis) changeBeneath(targets aliases, key string, keySlot int, c change) {
	for _, target := range targets {
		c.lastStepSlot = 0
		if target.maker == nil && !target.part(key).deep {
			c.lastStepSlot = keySlot
		}
		a.change(a.part(aliases{target}, key), c)
	}
}

// heldByNewTarget returns what a target that is made for the merge, as in `merge (dict "a" $a) $b`, holds under a
// key when argument i goes into it. In a loop, that is nothing of what an earlier turn has merged.
func (c *call) heldByNewTarget(a *analysis, i int, key string) (held aliases, isNew bool) {
	pairs, isCall := c.args[0].(*call)
	if i > 1 || !isCall || pairs.fn.Shares != SharesPairs {
		return nil, false
	}
	for k := 1; k < len(pairs.args) && a.spend(16); k += 2 {
		if sameKey(pairs.key(k-1), key) {
			held = a.join(held, pairs.args[k].analyse(a)...)
		}
	}
	return held, true
}

// mergedKeys returns a change of each key that the map in argument i may have.
func (c *call) mergedKeys(a *analysis, i int, source aliases) []change {
	var keys []change
	if pairs, ok := c.args[i].(*call); ok && pairs.fn.Shares == SharesPairs {
		for k := 0; k < len(pairs.args); k += 2 {
			keys = append(keys, pairs.changeOf(a, k))
		}
		return keys
	}
	for _, as := range source {
		if as.maker == nil || as.maker.fn.Shares != SharesPairs {
			return []change{{Change: value.Change{AnyKey: true}}}
		}
		for _, e := range a.stored[as.maker] {
			keys = append(keys, change{Change: value.Change{Key: e.key, AnyKey: e.key == anyKey}})
		}
	}
	return keys
}

// shared returns the aliases of the call's result.
func (c *call) shared(a *analysis, args []aliases) aliases {
	made := aliases{{maker: c}}
	var chosen aliases
	for i, arg := range args {
		switch c.fn.Shares {
		case SharesNothing:
		case SharesFirst:
			return arg
		case SharesOne:
			chosen = a.join(chosen, arg...)
		case SharesPart:
			chosen = a.part(chosen, c.key(i))
			if i == 0 {
				chosen = arg
			}
		case SharesPairs:
			if i%2 == 1 {
				a.store(made, c.key(i-1), arg)
			} else {
				a.store(made, c.key(i), nil)
			}
		case SharesElements:
			a.store(made, anyKey, a.join(arg, a.part(arg, anyKey)...))
		case SharesAnything:
			chosen = a.join(chosen, a.anywhere(arg)...)
		}
	}
	if c.fn.Shares == SharesOne || c.fn.Shares == SharesPart || c.fn.Shares == SharesAnything {
		return chosen
	}
	if c.fn.Shares == SharesNothing && c.fn.Scalar {
		return nil
	}
	return made
}
