package eval

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// turns are the keys and values that a loop goes through.
type turns struct {
	over value.Value
	// entries are those of a map when the loop began.
	entries []value.Entry
	// foreign is set for a value that isn't template data's own kind.
	foreign reflect.Value
	group   *value.Source
}

func (r *run) turnsOver(v value.Value, withKeys bool) (turns, error) {
	switch x := v.Data.(type) {
	case nil, value.Null, []any, []int:
		return turns{over: v}, nil
	case *value.Map:
		return turns{over: v, entries: x.Entries()}, nil
	}
	c := indirect(reflect.ValueOf(v.Data))
	switch {
	case c.Kind() == reflect.Slice || c.Kind() == reflect.Array || c.Kind() == reflect.Map:
	case !c.CanInt() && !c.CanUint():
		return turns{}, discreetf("cannot range over %s", describe(c.Interface()))
	case withKeys:
		return turns{}, Discreet("a range over a number has only one variable")
	}
	return turns{over: v, foreign: c}, nil
}

// each takes the turns, until one ends the loop.
func (t *turns) each(r *run, p *pass) {
	switch x := t.over.Data.(type) {
	case nil, value.Null:
	case *value.Map:
		t.eachEntry(r, p, x)
	case []any:
		t.eachElement(r, p, len(x), func(i int) value.Value { return value.Elem(x[i]) })
	case []int:
		t.eachElement(r, p, len(x), func(i int) value.Value { return value.Value{Data: x[i]} })
	default:
		t.eachForeign(r, p)
	}
}

// item returns x as the loop finds it under a key.
func (t *turns) item(r *run, p *pass, key string, x value.Value) value.Value {
	return r.tracker.Item(t.over.From, key, x, r.shown(&p.loop.site))
}

func (t *turns) eachEntry(r *run, p *pass, m *value.Map) {
	size := value.ElemSize * int64(len(t.entries))
	r.tracker.Keep(size)
	r.ranged = append(r.ranged, t.entries)
	for i := range t.entries {
		e := &t.entries[i]
		if e.Gone {
			continue
		}
		var key value.Value
		found := t.item(r, p, e.Key, e.Value)
		if len(p.loop.variables) > 1 {
			inSources := value.Join(r.tracker.TestedPart(t.over.From, e.Key), r.tracker.TestedInMerged(m, e.Key))
			inSources = r.tracker.Concealed(inSources, value.Value{Data: e.Key, From: e.Has})
			key = value.Value{Data: e.Key, From: value.Join(t.over.From.Decision(), e.Has).Derived()}.With(inSources)
		}
		if !p.turn(r, key, found.With(e.Has.Decision())) {
			break
		}
	}
	r.tracker.Keep(-size)
	r.ranged = slices.Delete(r.ranged, len(r.ranged)-1, len(r.ranged))
}

func (t *turns) eachElement(r *run, p *pass, n int, get func(int) value.Value) {
	for i := range n {
		index, item := value.Value{Data: i}, t.item(r, p, r.tracker.IndexKey(i), get(i))
		if r.tracker.ByField && t.over.From.MayShrink() && !item.From.Unknown() { // An index shifts when its list loses an item.
			index.From = item.From.Decision().Derived()
		}
		if !p.turn(r, index, item) {
			return
		}
	}
}

func (t *turns) eachForeign(r *run, p *pass) {
	switch c := t.foreign; {
	case c.Kind() == reflect.Map:
		for _, key := range slices.SortedFunc(slices.Values(c.MapKeys()), compareKeys) {
			if !p.turn(r, r.fromReflect(key), t.item(r, p, fmt.Sprint(key), r.fromReflect(c.MapIndex(key)))) {
				return
			}
		}
	case c.CanInt() || c.CanUint():
		over := *t // The loop's body escapes, and would take t to the heap for every loop.
		for i := range c.Seq() {
			if !p.turn(r, value.Value{}, over.item(r, p, "", value.Value{Data: i.Interface()})) {
				return
			}
		}
	default:
		t.eachElement(r, p, c.Len(), func(i int) value.Value { return r.fromReflect(c.Index(i)) })
	}
}

// compareKeys orders the keys of a map that isn't template data's own kind.
func compareKeys(a, b reflect.Value) int {
	a, b = indirect(a), indirect(b)
	switch {
	case a.Kind() != b.Kind():
		return cmp.Compare(a.Kind(), b.Kind())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}
