package provider

import (
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/parser"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// satisfy sets the fields of the status that make a ready-when of a common
// form true: comparisons, in, has and exists, joined by && and ||. It leaves
// other forms alone.
func (r *Controlled) satisfy(expression string) {
	if expression == "" {
		return
	}
	// With no macros, has and exists stay the calls that the author wrote.
	p, err := parser.NewParser()
	if err != nil {
		return
	}
	if tree, problems := p.Parse(common.NewTextSource(expression)); len(problems.GetErrors()) == 0 {
		solver{r: r, variable: "self", object: r.Writable("status")}.makeTrue(tree.Expr())
	}
}

// A solver writes to the object that one variable stands for.
type solver struct {
	r        *Controlled
	variable string
	object   kube.Object
}

func (s solver) makeTrue(e ast.Expr) {
	if e.Kind() != ast.CallKind {
		s.set(e, true)
		return
	}
	call := e.AsCall()
	args := call.Args()
	switch name := call.FunctionName(); {
	case name == operators.LogicalAnd:
		for _, arg := range args {
			s.makeTrue(arg)
		}
	case name == operators.LogicalOr:
		s.makeTrue(args[0])
	case name == operators.LogicalNot:
		s.set(args[0], false)
	case name == "has" && len(args) == 1:
		s.makePresent(args[0])
	case name == "exists" && len(args) == 2 && call.IsMemberFunction():
		s.addItem(call.Target(), args[0].AsIdent(), args[1])
	case len(args) == 2:
		s.compare(name, args[0], args[1])
	}
}

func (s solver) compare(operator string, left, right ast.Expr) {
	bound, isWhole := s.valueOf(right).(int64)
	switch {
	case operator == operators.Equals:
		if !s.set(left, s.valueOf(right)) {
			s.set(right, s.valueOf(left))
		}
	case operator == operators.GreaterEquals || operator == operators.LessEquals:
		s.set(left, s.valueOf(right))
	case operator == operators.Greater && isWhole:
		s.set(left, bound+1)
	case operator == operators.Less && isWhole:
		s.set(left, bound-1)
	case operator == operators.NotEquals && !isWhole:
		s.makePresent(left)
	case operator == operators.In && right.Kind() == ast.ListKind && right.AsList().Size() > 0:
		s.set(left, s.valueOf(right.AsList().Elements()[0]))
	}
}

func (s solver) makePresent(e ast.Expr) {
	if path, ok := s.pathOf(e); ok && len(path) > 1 && s.object.Get(path...) == nil {
		s.set(e, s.r.token(append([]string{ResourceKey}, path...)))
	}
}

func (s solver) addItem(list ast.Expr, variable string, predicate ast.Expr) {
	item := kube.Object{}
	solver{r: s.r, variable: variable, object: item}.makeTrue(predicate)
	if path, _ := s.pathOf(list); kube.Dotted(path...) == "status.conditions" {
		s.object.SetCondition(item)
		return
	}
	s.set(list, []any{map[string]any(item)})
}

// set writes to the field that e selects, unless that is the author's own to set.
func (s solver) set(e ast.Expr, v any) bool {
	path, ok := s.pathOf(e)
	isInStatus := len(path) > 1 && path[0] == "status"
	isAuthors := s.variable == "self" && !isInStatus
	if !ok || v == nil || len(path) == 0 || isAuthors {
		return false
	}
	// An earlier has() may have left a placeholder where a map belongs.
	for steps := 1; steps < len(path); steps++ {
		if _, isText := s.object.Get(path[:steps]...).(string); isText {
			s.object.Remove(path[:steps]...)
		}
	}
	return s.object.Set(kube.Copy(v), path...)
}

// valueOf returns nil for a map or a list that the solver may write into, since each copy of that into itself would double it.
func (s solver) valueOf(e ast.Expr) any {
	if path, ok := s.pathOf(e); ok {
		v := s.object.Get(path...)
		switch v.(type) {
		case map[string]any, kube.Object, []any:
			if isFixed := s.variable == "self" && len(path) > 0 && path[0] != "status"; !isFixed {
				return nil
			}
		}
		return v
	}
	if e.Kind() != ast.LiteralKind {
		return nil
	}
	switch v := e.AsLiteral().Value().(type) {
	case string, bool, int64, float64:
		return v
	default:
		return nil
	}
}

func (s solver) pathOf(e ast.Expr) ([]string, bool) {
	if e.Kind() == ast.SelectKind {
		path, ok := s.pathOf(e.AsSelect().Operand())
		return append(path, e.AsSelect().FieldName()), ok
	}
	return nil, e.Kind() == ast.IdentKind && e.AsIdent() == s.variable
}
