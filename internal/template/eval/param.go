package eval

import (
	"fmt"
	"reflect"
	"strings"
	"text/template/parse"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Param is the type of a function's argument.
type Param struct {
	kind paramKind
	typ  reflect.Type
}

// The kinds that are checked without reflection.
type paramKind uint8

const (
	anyKind paramKind = iota
	stringKind
	intKind
	boolKind
	dictKind
	otherKind
)

var stringType = reflect.TypeFor[string]()

// The common Params.
var (
	Any    = Param{anyKind, reflect.TypeFor[any]()}
	String = Param{stringKind, stringType}
	Int    = Param{intKind, reflect.TypeFor[int]()}
	Bool   = Param{boolKind, reflect.TypeFor[bool]()}
	Dict   = Param{dictKind, reflect.TypeFor[map[string]any]()}
)

func paramOf(t reflect.Type) Param {
	for _, p := range []Param{Any, String, Int, Bool, Dict} {
		if p.typ == t {
			return p
		}
	}
	return Param{otherKind, t}
}

func (p Param) String() string {
	if p.typ.Kind() == reflect.Interface {
		return "a value of type " + p.typ.String()
	}
	return describe(reflect.Zero(p.typ).Interface())
}

// accept returns v as an argument of this type, if it can be one.
func (p Param) accept(v value.Value) (any, bool) {
	ok := false
	switch p.kind {
	case anyKind:
		ok = true
	case stringKind:
		_, ok = v.Data.(string)
	case intKind:
		v.Use(value.AsNumber)
		_, ok = v.Data.(int)
	case boolKind:
		_, ok = v.Data.(bool)
	case dictKind:
		v.Use(value.AsMap)
		_, ok = v.Data.(*value.Map)
		if v.Data == nil {
			return (*value.Map)(nil), true
		}
	case otherKind:
	}
	if ok {
		return v.Data, true
	}
	return p.acceptOther(v.Data)
}

func (p Param) acceptOther(x any) (any, bool) {
	switch x.(type) {
	case nil:
		return reflect.Zero(p.typ).Interface(), nilable(p.typ.Kind())
	case value.Null, *value.Map:
		return nil, false
	}
	v := reflect.ValueOf(x)
	if v.Kind() == reflect.Pointer && !v.IsNil() && !v.Type().AssignableTo(p.typ) {
		v = v.Elem()
	}
	return v.Interface(), v.Type().AssignableTo(p.typ) && p.kind != dictKind
}

func nilable(k reflect.Kind) bool {
	return k == reflect.Map || k == reflect.Slice || k == reflect.Pointer || k == reflect.Interface ||
		k == reflect.Func || k == reflect.Chan
}

func isLiteral(node parse.Node) bool {
	switch node.(type) {
	case *parse.NilNode, *parse.BoolNode, *parse.StringNode, *parse.NumberNode:
		return true
	}
	return false
}

// literal returns the value that a literal has as an argument of type p.
func literal(node parse.Node, p Param) (any, error) {
	var x any
	switch n := node.(type) {
	case *parse.NilNode:
		if nilable(p.typ.Kind()) {
			return nil, nil //nolint:nilnil // That is the literal's value.
		}
	case *parse.BoolNode:
		x = n.True
	case *parse.StringNode:
		x = n.Text
	case *parse.NumberNode:
		x = number(n, p.typ)
	}
	switch v := reflect.ValueOf(x); {
	case x != nil && p.kind == anyKind:
		return x, nil
	case x != nil && classOf(v.Kind()) == classOf(p.typ.Kind()):
		return v.Convert(p.typ).Interface(), nil
	case p.kind == anyKind:
		return nil, fmt.Errorf("%s is too large a number", node)
	}
	return nil, fmt.Errorf("%s is not %s", node, p)
}

// number returns a number in the form that type t calls for, or nil. For any
// type, the way in which it is written decides.
func number(n *parse.NumberNode, t reflect.Type) any {
	class := classOf(t.Kind())
	if class == otherClass {
		class = writtenClass(n)
	}
	switch {
	case class == intClass && n.IsInt:
		return int(n.Int64)
	case class == uintClass && n.IsUint:
		return n.Uint64
	case class == floatClass && n.IsFloat:
		return n.Float64
	case class == complexClass && n.IsComplex:
		return n.Complex128
	}
	return nil
}

func writtenClass(n *parse.NumberNode) class {
	isWholeHex := strings.HasPrefix(strings.ToLower(n.Text), "0x") && !strings.ContainsAny(n.Text, "pP")
	switch {
	case n.IsComplex:
		return complexClass
	case n.Text[0] == '\'' || isWholeHex:
		return intClass
	case n.IsFloat && strings.ContainsAny(n.Text, ".eEpP"):
		return floatClass
	}
	return intClass
}

// describe names the type of a value for an author.
func describe(x any) string {
	switch x.(type) {
	case nil:
		return "missing"
	case value.Null:
		return "null"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case *value.Map, map[string]any:
		return "a map"
	case []any:
		return "a list"
	}
	return fmt.Sprintf("a value of type %T", x)
}
