package eval

import (
	"reflect"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// An expression computes a value.
type expression interface {
	eval(r *run) value.Value
	// analyse records the expression's effects, and returns which maps it may give.
	analyse(a *analysis) aliases
}

type constant value.Value

func (c *constant) eval(*run) value.Value { return value.Value(*c) }

// A variable is the slot of a variable, or of dot.
type variable int

func (v variable) eval(r *run) value.Value { return *r.slot(int(v)) }

// A wholeCommand is a variable that is all of a command, so its null counts as missing.
type wholeCommand variable

func (w wholeCommand) eval(r *run) value.Value {
	v := *r.slot(int(w))
	if v.Nil() {
		v.Data = nil
	}
	return v
}

// An unsureVariable is declared in an argument that may have been left out. Its
// name then means what it meant before.
type unsureVariable struct {
	variable
	before expression
}

// undeclared is in the slot of a declaration that was left out.
type undeclared struct{}

func (u *unsureVariable) eval(r *run) value.Value {
	v := u.variable.eval(r)
	if _, ok := v.Data.(undeclared); ok {
		return u.before.eval(r).With(v.From)
	}
	return v
}

// A mistake is an expression that is an error only if it runs.
type mistake struct {
	problem string
	site    Site
}

func (m *mistake) eval(r *run) value.Value { return r.fault(&m.site, Discreet(m.problem), nil) }

// A binding declares a variable, or assigns to one.
type binding struct {
	value   expression
	slot    int32
	assigns bool
}

func (b *binding) eval(r *run) value.Value {
	v := b.value.eval(r)
	// In `$d = set $d …` the variable stays the same map, whatever led here.
	if m, _ := v.Data.(*value.Map); m == nil || !b.keepsMap() || r.slot(int(b.slot)).Data != v.Data {
		r.store(int(b.slot), v, b.assigns)
	}
	return v
}

// keepsMap reports whether it assigns a map back to the variable that it came from.
func (b *binding) keepsMap() bool {
	c, ok := b.value.(*call)
	if !b.assigns || !ok || c.fn.Shares != SharesFirst || c.problem != "" {
		return false
	}
	first, ok := c.args[0].(variable)
	return ok && first == variable(b.slot)
}

// store sets a variable. One that is assigned to outlives the blocks around the
// assignment, so it takes on their conditions.
func (r *run) store(slot int, v value.Value, assigned bool) {
	if assigned {
		v = v.Under(r.condition)
	} else {
		v.From = v.From.GuardedBy(r.condition)
	}
	*r.slot(slot) = v
}

// A selection is a chain of keys, fields and methods.
type selection struct {
	*chain

	of   expression
	site Site
	// result says that it is a whole command, whose null counts as missing.
	result bool
}

// A chain is what a selection selects. A program's selections share equal ones, unless they have arguments.
type chain struct {
	names  []string
	method *methodArguments
}

// methodArguments go to the last name of a selection. The last of them may be piped.
type methodArguments struct {
	args  []expression
	piped bool
}

func (s *selection) eval(r *run) value.Value {
	var v value.Value
	if s.method == nil {
		v = s.follow(r, nil)
	} else {
		v = s.callMethod(r)
	}
	if s.result && v.Nil() {
		v.Data = nil
	}
	return v
}

func (s *selection) follow(r *run, args []expression) value.Value {
	v := s.of.eval(r)
	for i, name := range s.names {
		if i < len(s.names)-1 {
			v = r.field(v, name, nil, &s.site)
		} else {
			v = r.field(v, name, args, &s.site)
		}
	}
	return v
}

func (s *selection) callMethod(r *run) value.Value {
	args := s.method.args
	if !s.method.piped {
		return s.follow(r, args)
	}
	last := len(args) - 1
	piped := args[last].eval(r)
	top := r.reserve(1) // On the stack, the budget sees it.
	r.stack[top] = piped
	v := s.follow(r, append(args[:last:last], new(constant(piped))))
	r.stack = r.stack[:top]
	return v.With(unknownOf(piped))
}

func unknownOf(v value.Value) *value.Provenance {
	if v.From.Unknown() {
		return v.From.Derived()
	}
	return nil
}

func (r *run) field(of value.Value, name string, args []expression, site *Site) value.Value {
	if of.From.Unknown() {
		return value.Value{From: of.From.UnknownPart(name)}
	}
	switch of.Data.(type) {
	case nil:
		v, _ := r.tracker.Get(of, name, r.shown(site))
		return r.missing(v, nil, name, site)
	case *value.Map:
		if len(args) > 0 {
			return r.fault(site, discreetf("%s is a key, so it takes no argument", name), of.From)
		}
		v, found := r.tracker.Get(of, name, r.shown(site))
		if !found {
			return r.missing(v, value.Null{}, name, site)
		}
		return v
	case value.Null:
		return r.fault(site, discreetf("cannot look up %s in a null value", name), of.From)
	}
	return r.member(of, name, args, site)
}

// missing returns what a missing key gives under the missingkey option.
func (r *run) missing(v value.Value, zero any, name string, site *Site) value.Value {
	switch {
	case v.From.Unknown():
	case r.program.options.MissingKey == MissingError:
		failed := r.fault(site, discreetf("there is no key %q, and missingkey=error is set", name), v.From)
		return value.Value{From: failed.From.InPlaceOf(v.From)}
	case r.program.options.MissingKey == MissingZero:
		v.Data = zero
	}
	return v
}

// member selects from a Go value of any other type.
func (r *run) member(of value.Value, name string, args []expression, site *Site) value.Value {
	whole := reflect.ValueOf(of.Data)
	if method := whole.MethodByName(name); method.IsValid() {
		return r.callMethod(of, name, method, args, site)
	}
	switch v := indirect(whole); {
	case len(args) > 0:
		return r.fault(site, discreetf("%s has no method %s", describe(of.Data), name), of.From)
	case v.Kind() == reflect.Struct:
		if f, ok := v.Type().FieldByName(name); ok && f.IsExported() {
			if part, err := v.FieldByIndexErr(f.Index); err == nil {
				return r.fromReflect(part).With(of.From.Derived())
			}
		}
	case v.Kind() == reflect.Map && stringType.AssignableTo(v.Type().Key()):
		if part := v.MapIndex(reflect.ValueOf(name)); part.IsValid() {
			return r.tracker.Part(of.From, name, r.fromReflect(part), r.shown(site))
		}
		absent := r.tracker.Part(of.From, name, value.Value{}, r.shown(site))
		return r.missing(absent, r.fromReflect(reflect.Zero(v.Type().Elem())).Data, name, site)
	}
	return r.fault(site, discreetf("cannot look up %s in %s", name, describe(of.Data)), of.From)
}

func (r *run) callMethod(of value.Value, name string, method reflect.Value, args []expression, site *Site) value.Value {
	fn, err := wrap(method, Linear(textFactor))
	if err != nil {
		return r.fault(site, discreetf("cannot call method %s: %v", name, err), of.From)
	}
	c := &call{callee: &callee{name: name, fn: fn}, args: slices.Clone(args), site: *site}
	c.bind(func(x any) *constant { return &constant{Data: x} })
	return c.evalOn(r, of.From.Derived())
}

// fromReflect returns a part of a Go value as template data.
func (r *run) fromReflect(v reflect.Value) value.Value {
	return value.Elem(r.tracker.Adopt(v.Interface()))
}

// indirect follows pointers and interfaces, up to a nil one.
func indirect(v reflect.Value) reflect.Value {
	for (v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface) && !v.IsNil() {
		v = v.Elem()
	}
	return v
}
