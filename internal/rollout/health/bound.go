package health

import (
	"fmt"
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/overloads"
)

const (
	// maxDepth is for parts inside each other. A chain of fields or calls counts each link.
	maxDepth = 64
	// maxComputedKeys is for map literals. Each can double a value, and no rule needs many.
	maxComputedKeys = 8
)

// boundTypes keeps the types in a parsed expression small. CEL's checker can't be
// interrupted, and its time grows with their size.
//
// A loop's variable hands a type on to be wrapped again: each .map(x, {x: x}) doubles
// it. So variables are made dyn, as all that comes from self is anyway. After that a
// type is no larger than the part of the expression that has it.
func boundTypes(parsed *ast.AST) error {
	computedKeys := 0
	for _, e := range ast.MatchDescendants(ast.NavigateAST(parsed), ast.AllMatcher()) {
		if e.Depth() > maxDepth {
			return fmt.Errorf("is nested deeper than the limit of %d levels", maxDepth)
		}
		if e.Kind() == ast.MapKind && slices.ContainsFunc(e.AsMap().Entries(), hasComputedKey) {
			computedKeys++
		}
	}
	if computedKeys > maxComputedKeys {
		return fmt.Errorf("has more than the limit of %d maps with computed keys", maxComputedKeys)
	}
	makeVariablesDynamic(parsed)
	return nil
}

func hasComputedKey(entry ast.EntryExpr) bool {
	return entry.AsMapEntry().Key().Kind() != ast.LiteralKind
}

func makeVariablesDynamic(parsed *ast.AST) {
	factory, lastID := ast.NewExprFactory(), ast.MaxID(parsed)
	dynamic := func(e ast.Expr) ast.Expr {
		lastID++
		return factory.NewCall(lastID, overloads.TypeConvertDyn, e)
	}
	ast.PostOrderVisit(parsed.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() != ast.ComprehensionKind {
			return
		}
		loop := e.AsComprehension()
		start := loop.AccuInit()
		// optMap and optFlatMap bind their variable as the start of a loop that has no turns.
		if loop.LoopStep().Kind() == ast.IdentKind {
			start = dynamic(start)
		}
		e.SetKindCase(factory.NewComprehension(e.ID(), dynamic(loop.IterRange()), loop.IterVar(),
			loop.AccuVar(), start, loop.LoopCondition(), loop.LoopStep(), loop.Result()))
	}))
}
