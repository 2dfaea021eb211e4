package eval

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// An untypedLiteral is an argument that waits for its type. It holds on to the parse tree.
type untypedLiteral struct {
	expression
	node parse.Node
}

// A callee is what a call calls, and how. A program's calls share equal ones.
type callee struct {
	name string
	fn   *Func
	// problem is why the call can never work.
	problem string
	// piped says that the last argument is the pipeline's value, which is
	// computed before the others.
	piped bool
	// passesOn says that a piped value that is true is the result, and that the rest has no effect.
	passesOn bool
}

// A call is a function with its arguments.
type call struct {
	*callee

	args []expression
	site Site
}

// bind checks the number of arguments, and gives each literal the type that is wanted.
func (c *call) bind(keep func(literal any) *constant) {
	problem := ""
	switch fixed := len(c.fn.Params); {
	case c.fn.Variadic && len(c.args) < fixed-1:
		problem = fmt.Sprintf("%s takes at least %s, not %d", c.name, arguments(fixed-1), len(c.args))
	case !c.fn.Variadic && len(c.args) != fixed:
		problem = fmt.Sprintf("%s takes %s, not %d", c.name, arguments(fixed), len(c.args))
	}
	if problem != "" {
		c.callee, c.args = &callee{name: c.name, fn: c.fn, problem: problem}, nil
	}
	for i, arg := range c.args {
		untyped, ok := arg.(*untypedLiteral)
		if !ok {
			continue
		}
		if x, err := literal(untyped.node, *c.param(i)); err != nil {
			c.args[i] = &mistake{fmt.Sprintf("argument %d of %s: %v", i+1, c.name, err), c.site}
		} else {
			c.args[i] = keep(x)
		}
	}
}

func (c *call) param(i int) *Param { return &c.fn.Params[min(i, len(c.fn.Params)-1)] }

func arguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", n)
}

func (c *call) eval(r *run) value.Value { return c.evalOn(r, nil) }

// evalOn makes the call, as a method of a value with that provenance if it is one.
func (c *call) evalOn(r *run, receiver *value.Provenance) value.Value {
	if c.problem != "" {
		return r.fault(&c.site, Discreet(c.problem), nil)
	}
	var piped value.Value
	n := len(c.args)
	if c.piped {
		n--
		piped = c.argument(r, n)
		// Most defaults are of a value that depends on nothing, and isn't empty.
		if c.passesOn && value.SurelyTrue(piped) {
			return piped
		}
	}
	top := r.reserve(len(c.args))
	if c.piped {
		r.stack[top+n] = piped
	}
	for i := range n {
		v := c.argument(r, i)
		r.stack[top+i] = v
	}
	v := c.apply(r, r.stack[top:], receiver)
	r.stack = r.stack[:top]
	if v.Nil() {
		v.Data = nil
	}
	return v.With(receiver)
}

func (c *call) argument(r *run, i int) value.Value {
	v, param := c.args[i].eval(r), c.param(i)
	if param.kind == anyKind || v.From.Unknown() {
		if c.fn.Wants != value.AsText {
			v.Use(c.fn.Wants)
		}
		return v
	}
	if _, isText := v.Data.(string); isText && param.kind == stringKind {
		return v
	}
	x, ok := param.accept(v)
	if !ok {
		return r.fault(&c.site, discreetf("argument %d of %s is %s, but must be %s", i+1, c.name, describe(v.Data), param), v.From)
	}
	return value.Value{Data: x, From: v.From}
}

func (c *call) apply(r *run, args []value.Value, receiver *value.Provenance) value.Value {
	if r.tracker.Err() != nil {
		return value.Value{}
	}
	r.site = &c.site
	if c.fn.Layout != LayoutNone {
		if v, ok := c.reassembled(r, args); ok {
			return v
		}
	}
	r.call.Args, r.call.of, r.call.inputs, r.call.charged = args, c, receiver, 0
	if c.fn.Decodes {
		if v, ok := c.decodeApart(r, args[0]); ok {
			return v
		}
		r.call.Args = args
	}
	if !c.fn.TakesUnknown {
		for i := range args {
			if args[i].From.Unknown() {
				return c.drafted(r, args, value.Value{From: value.Join(r.call.Provenance(), c.unknownPart(args))})
			}
		}
	}
	v, err := guarded(c.fn, &r.call)
	if err != nil {
		return r.fault(&c.site, fmt.Errorf("%s: %w", c.name, err), value.Join(r.call.Provenance(), r.call.inputs))
	}
	if !r.tracker.Tick() {
		r.halted()
	}
	hasMoreToTell := c.fn.keepsParts() || v.From.Volatile()
	if v.From == nil || !hasMoreToTell {
		return v
	}
	v = c.drafted(r, args, v)
	if c.fn.Encodes {
		return r.encoded(v, args[0])
	}
	if c.fn.Layout != LayoutNone && r.tracker.ByField {
		if a := args[len(args)-1].Assembly(); a != nil && a.Encoded != nil {
			return r.encoded(v, a.Encoded.With(a.Since))
		}
	}
	if v.From.Volatile() {
		return c.fingerprinted(args, v)
	}
	return v
}

// unknownPart returns the provenance of the part that the call would select from an unknown value.
func (c *call) unknownPart(args []value.Value) *value.Provenance {
	if c.fn.Shares != SharesPart || len(args) < 2 || !args[0].From.Unknown() || args[1].From.Unknown() {
		return nil
	}
	key, named := args[1].Data.(string)
	if !named {
		return nil
	}
	return args[0].From.UnknownPart(key).Derived()
}

// drafted gives incomplete or volatile text its draft, by calling again on what is complete
// of the last argument.
func (c *call) drafted(r *run, args []value.Value, v value.Value) value.Value {
	needsDraft := v.From.Incomplete() || v.From.Volatile()
	if !c.fn.keepsParts() || !needsDraft {
		return v
	}
	last := len(args) - 1
	var complete any = args[last].Draft()
	ok := complete != ""
	if c.fn.Encodes {
		complete, ok = r.tracker.Masked(args[last])
	}
	isWidthUnknown := last > 0 && args[0].From.Unknown()
	if !ok || r.tracker.Err() != nil || isWidthUnknown {
		return v
	}
	r.call.Args = append(slices.Clone(args[:last]), value.Value{Data: r.tracker.Adopt(complete)})
	if draft, err := guarded(c.fn, &r.call); err == nil {
		if text, ok := draft.Data.(string); ok && r.tracker.Keep(int64(len(text))) {
			return value.Drafted(v, text)
		}
	}
	return v
}

// guarded runs a function. Sprig's report bad arguments by panicking.
func guarded(fn *Func, c *Call) (v value.Value, err error) {
	defer func() {
		if p := recover(); p != nil {
			err, _ = p.(error)
			if err == nil {
				err = fmt.Errorf("%v", p)
			}
		}
	}()
	return fn.Run(c)
}

// isFixed reports whether an expression is a literal, or a map or list of literals.
func isFixed(e expression) bool {
	switch e := e.(type) {
	case *constant:
		return true
	case *call:
		return e.problem == "" && (e.name == "dict" || e.name == "list") && e.isLiteral()
	}
	return false
}

// isLiteral reports whether the call makes a map or list of literals.
func (c *call) isLiteral() bool {
	for _, arg := range c.args {
		if _, ok := arg.(*constant); !ok {
			return false
		}
	}
	return c.fn.Shares == SharesPairs || c.fn.Shares == SharesElements
}

// renderedHelper returns the helper whose output the call gives or passes on.
func (c *call) renderedHelper() (string, bool) {
	if len(c.args) == 0 {
		return "", false
	}
	if c.fn.Runs == RunsHelper {
		name := helperName(c.args[0])
		return name, name != anyHelper
	}
	if inner, ok := c.args[len(c.args)-1].(*call); ok {
		return inner.renderedHelper()
	}
	return "", false
}
