package schema

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	celgo "github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/ext"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

const (
	// largestType is how many parts a type in a rule may have. A real rule's have under ten.
	largestType = 50
	// largestRule counts a rule's own parts. The time to compile grows with their square.
	largestRule = 2000
)

// wrappers are the functions whose result has a larger type than their argument.
var wrappers = []string{"of", "ofNonZeroValue", "type"}

var ruleParser = sync.OnceValues(func() (*celgo.Env, error) { return celgo.NewEnv(celgo.OptionalTypes(), ext.TwoVarComprehensions()) })

// parseRule returns nil for a rule that doesn't parse.
func parseRule(rule string) *ast.AST {
	env, err := ruleParser()
	if err != nil {
		return nil
	}
	parsed, issues := env.Parse(rule)
	if issues.Err() != nil {
		return nil
	}
	return parsed.NativeRep()
}

// checkRuleSize bounds the work of compiling a rule, which nothing can interrupt. Each link of
// [1].map(x, {x: x}).map(x, {x: x}) doubles the size of its type, so a few hundred bytes would take hours.
func checkRuleSize(rule string) error {
	parsed := parseRule(rule)
	switch {
	case parsed == nil:
		return nil
	case len(ast.MatchDescendants(ast.NavigateAST(parsed), ast.AllMatcher())) > largestRule:
		return fmt.Errorf("a rule has more than the limit of %d parts: %s", largestRule, message.OneLine(rule, longestQuote))
	case size(parsed.Expr(), nil) > largestType:
		return fmt.Errorf("a rule builds maps and lists that nest past the limit of %d parts: %s", largestType, message.OneLine(rule, longestQuote))
	default:
		return nil
	}
}

// size is at least that of the type of e, and of each expression in it. Variables has those of the loops around it.
func size(e ast.Expr, variables map[string]int) int {
	largestOf := func(all ...ast.Expr) (n int) {
		for _, part := range all {
			n = max(n, size(part, variables))
		}
		return n
	}
	switch e.Kind() {
	case ast.IdentKind:
		return max(1, variables[e.AsIdent()])
	case ast.SelectKind:
		return largestOf(e.AsSelect().Operand())
	case ast.CallKind:
		call := e.AsCall()
		n := max(1, largestOf(call.Args()...))
		if call.IsMemberFunction() {
			n = max(n, largestOf(call.Target()))
		}
		if slices.Contains(wrappers, call.FunctionName()) {
			n++
		}
		return n
	case ast.ListKind:
		return 1 + largestOf(e.AsList().Elements()...)
	case ast.MapKind:
		keys, values := 0, 0
		for _, entry := range e.AsMap().Entries() {
			keys, values = max(keys, largestOf(entry.AsMapEntry().Key())), max(values, largestOf(entry.AsMapEntry().Value()))
		}
		return min(1+keys+values, largestType+1)
	case ast.StructKind:
		n := 1
		for _, field := range e.AsStruct().Fields() {
			n = max(n, largestOf(field.AsStructField().Value()))
		}
		return n
	case ast.ComprehensionKind:
		return loopSize(e.AsComprehension(), variables)
	default:
		return 1
	}
}

func loopSize(loop ast.ComprehensionExpr, outer map[string]int) int {
	over, start := size(loop.IterRange(), outer), size(loop.AccuInit(), outer)
	inner := map[string]int{}
	maps.Copy(inner, outer)
	inner[loop.IterVar()], inner[loop.IterVar2()], inner[loop.AccuVar()] = over, over, start
	return max(over, start, size(loop.LoopStep(), inner), size(loop.Result(), inner))
}
