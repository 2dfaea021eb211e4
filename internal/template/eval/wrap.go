package eval

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// textFactor covers a function that turns its arguments into text: escaping
// grows it, and a buffer that doubles holds it twice.
const textFactor = 8

// A Cost returns the bytes that a function may allocate for these arguments,
// whose size as text and whose number of values are given.
type Cost func(args []any, size, nodes int64) float64

// Linear returns the Cost of a function that allocates in proportion to its arguments.
func Linear(factor float64) Cost {
	return func(_ []any, size, _ int64) float64 { return factor * float64(size) }
}

// Wrap returns an ordinary Go function as a Func. The function gets plain
// copies of its arguments, and its result depends on all that they hold. It
// runs only if the budget allows its cost. Wrap panics if fn's results aren't a
// value and, at most, an error.
func Wrap(fn any, cost Cost) *Func {
	f, err := wrap(reflect.ValueOf(fn), cost)
	if err != nil {
		panic(fmt.Sprintf("cannot wrap %T: %v", fn, err))
	}
	return f
}

func wrap(fn reflect.Value, cost Cost) (*Func, error) {
	t := fn.Type()
	mayFail := t.NumOut() == 2 && t.Out(1) == reflect.TypeFor[error]()
	if t.NumOut() != 1 && !mayFail {
		return nil, errors.New("it must return one value, and at most an error")
	}
	f := &Func{Variadic: t.IsVariadic(), Scalar: classOf(t.Out(0).Kind()) != otherClass}
	for i := range t.NumIn() {
		if in := t.In(i); f.Variadic && i == t.NumIn()-1 {
			f.Params = append(f.Params, paramOf(in.Elem()))
		} else {
			f.Params = append(f.Params, paramOf(in))
		}
	}
	invoke := Invoker(fn.Interface())
	f.Run = Plain(cost, func(c *Call, args []any) (any, error) {
		if limit.Large(c.charged) {
			return c.Detach(invoke, args)
		}
		return invoke(args)
	})
	return f, nil
}

// Detach calls a function that can't be interrupted. A call that is cancelled, or
// out of time, doesn't wait for it.
func (c *Call) Detach(invoke func([]any) (any, error), args []any) (any, error) {
	budget, own := c.Tracker.Budget(), slices.Clone(args)
	if err := budget.Check(); err != nil {
		return nil, err
	}
	var result any
	var failure error
	if err := budget.Detach(func() { result, failure = invoke(own) }); err != nil {
		return nil, err
	}
	return result, failure
}

// Plain returns the Run of a function that works on plain copies of its arguments.
func Plain(cost Cost, fn func(c *Call, args []any) (any, error)) func(*Call) (value.Value, error) {
	return func(c *Call) (value.Value, error) {
		p := c.Tracker.Converter()
		args := c.run.roomForPlain(len(c.Args))
		for i, arg := range c.Args {
			args[i] = p.Plain(arg)
		}
		prov := p.Provenance()
		const beyondAnyLimit = 1 << 62
		if prov.Unknown() {
			return value.Value{From: prov}, nil
		}
		c.charged = int64(min(cost(args, p.Size, p.Nodes), beyondAnyLimit))
		if !c.Tracker.Charge(c.charged) {
			return value.Value{From: prov}, nil
		}
		c.Read(prov)
		result, err := fn(c, args)
		if p.Size >= value.WorthDetaching {
			result = value.Detached(result, p.Size)
		}
		return value.Value{Data: c.Tracker.Adopt(result), From: prov}, err
	}
}

// roomForPlain returns room for the plain arguments of one call.
func (r *run) roomForPlain(n int) []any {
	if n > len(r.plain) {
		return make([]any, n)
	}
	clear(r.plain[:])
	return r.plain[:n:n]
}

// Invoker returns a way to call fn with arguments of the right types. It spares
// the common signatures reflection.
//
//nolint:forcetypeassert // The evaluator has checked the arguments.
func Invoker(fn any) func(args []any) (any, error) {
	switch f := fn.(type) {
	case func(string) string:
		return func(a []any) (any, error) { return f(a[0].(string)), nil }
	case func(string, string) string:
		return func(a []any) (any, error) { return f(a[0].(string), a[1].(string)), nil }
	case func(string, string, string) string:
		return func(a []any) (any, error) { return f(a[0].(string), a[1].(string), a[2].(string)), nil }
	case func(string, string) bool:
		return func(a []any) (any, error) { return f(a[0].(string), a[1].(string)), nil }
	case func(string, string) []string:
		return func(a []any) (any, error) { return f(a[0].(string), a[1].(string)), nil }
	case func(int, string) string:
		return func(a []any) (any, error) { return f(a[0].(int), a[1].(string)), nil }
	case func(any) string:
		return func(a []any) (any, error) { return f(a[0]), nil }
	case func(any) (string, error):
		return func(a []any) (any, error) { return f(a[0]) }
	case func(int) []int:
		return func(a []any) (any, error) { return f(a[0].(int)), nil }
	case func(string, any) string:
		return func(a []any) (any, error) { return f(a[0].(string), a[1]), nil }
	case func(string, any) bool:
		return func(a []any) (any, error) { return f(a[0].(string), a[1]), nil }
	case func(string) any:
		return func(a []any) (any, error) { return f(a[0].(string)), nil }
	case func(any) int:
		return func(a []any) (any, error) { return f(a[0]), nil }
	case func(any, any) int64:
		return func(a []any) (any, error) { return f(a[0], a[1]), nil }
	case func(...any) int64:
		return func(a []any) (any, error) { return f(a...), nil }
	case func(any, ...any) int64:
		return func(a []any) (any, error) { return f(a[0], a[1:]...), nil }
	case func(...any) string:
		return func(a []any) (any, error) { return f(a...), nil }
	case func(string, ...any) string:
		return func(a []any) (any, error) { return f(a[0].(string), a[1:]...), nil }
	}
	return reflectInvoker(reflect.ValueOf(fn))
}

func reflectInvoker(fn reflect.Value) func([]any) (any, error) {
	t := fn.Type()
	return func(args []any) (any, error) {
		in := make([]reflect.Value, len(args))
		for i, arg := range args {
			param := t.In(min(i, t.NumIn()-1))
			if t.IsVariadic() && i >= t.NumIn()-1 {
				param = param.Elem()
			}
			in[i] = reflect.ValueOf(arg)
			if arg == nil {
				in[i] = reflect.Zero(param)
			}
		}
		out := fn.Call(in)
		if len(out) == 2 {
			if err, _ := out[1].Interface().(error); err != nil {
				return nil, err
			}
		}
		return out[0].Interface(), nil
	}
}
