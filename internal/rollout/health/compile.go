package health

import (
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const (
	selfName = "self"

	cachedExpressions = 512
	// maxExpression bounds the cache's memory and, with boundTypes, the time to compile.
	maxExpression = 4096
	maxRegexp     = 1000
)

// An expression is compiled CEL. It is safe for concurrent use.
type expression struct {
	program     cel.Program
	readsStatus bool
}

type compiler struct {
	env   *cel.Env
	cache *lru.Cache[string, *expression]
}

// sharedCompiler costs nothing until a Composition uses an expression.
var sharedCompiler = sync.OnceValues(func() (compiler, error) {
	env, err := cel.NewEnv(
		cel.Variable(selfName, cel.DynType),
		cel.CrossTypeNumericComparisons(true),
		cel.OptionalTypes(),
		cel.RegexProgramSizeLimit(maxRegexp),
		cel.ASTValidators(cel.ValidateRegexLiterals(), cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals()),
	)
	if err != nil {
		return compiler{}, err
	}
	cache, err := lru.New[string, *expression](cachedExpressions)
	return compiler{env: env, cache: cache}, err
})

// compile returns nil for an empty text. Its errors read on from the name of
// the annotation.
func compile(text string, b *limit.Budget) (*expression, error) {
	if text == "" {
		return nil, nil //nolint:nilnil // A nil expression never holds.
	}
	c, err := sharedCompiler()
	if err != nil {
		return nil, fmt.Errorf("cannot be compiled: %w", err)
	}
	if e, ok := c.cache.Get(text); ok {
		return e, nil
	}
	if err := b.Check(); err != nil {
		return nil, err
	}
	text = strings.Clone(text)
	var e *expression
	var invalid error
	if err := b.Detach(func() { e, invalid = c.build(text) }); err != nil {
		return nil, err
	}
	if invalid == nil {
		c.cache.Add(text, e)
	}
	return e, invalid
}

func (c compiler) build(text string) (*expression, error) {
	if len(text) > maxExpression {
		return nil, fmt.Errorf("is longer than the limit of %d bytes", maxExpression)
	}
	parsed, issues := c.env.Parse(text)
	if issues.Err() != nil {
		return nil, describe(issues.Errors()[0])
	}
	if err := boundTypes(parsed.NativeRep()); err != nil {
		return nil, err
	}
	ast, issues := c.env.Check(parsed)
	if issues.Err() != nil {
		return nil, describe(issues.Errors()[0])
	}
	if t := ast.OutputType(); !t.IsExactType(cel.BoolType) && !t.IsExactType(cel.DynType) {
		return nil, notBoolean(t.String())
	}
	program, err := c.env.Program(ast, cel.CustomDecoratorV2(metered))
	if err != nil {
		return nil, fmt.Errorf("cannot be compiled: %w", err)
	}
	return &expression{program: program, readsStatus: strings.Contains(text, "status")}, nil
}

// describe leaves out the text that CEL quotes, other than names and operators:
// the template may have printed a secret into the expression.
func describe(issue *cel.Error) error {
	problem := issue.Message
	if strings.HasPrefix(problem, "Syntax error") {
		problem = "syntax error"
		if strings.Contains(issue.Message, "at: '=") {
			problem += " (compare with ==)"
		}
	} else if strings.HasPrefix(problem, "undeclared reference") {
		problem = "unknown name or function (the object is self)"
	}
	where := fmt.Sprintf("character %d", max(issue.Location.Column(), 0)+1)
	if line := issue.Location.Line(); line > 1 {
		where += fmt.Sprintf(" of line %d", line)
	}
	return fmt.Errorf("isn't valid CEL, at its %s: %s", where, problem)
}
