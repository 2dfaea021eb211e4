package schema

import (
	"context"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// longestQuote bounds what a message quotes of a schema.
const longestQuote = 300

// A rule is one of a node's x-kubernetes-validations.
type rule struct {
	apiextensionsv1.ValidationRule
	// shape is the node's, with no other rule in it.
	shape     *structural.Structural
	validator *cel.Validator
}

func (c *checker) checkRules(ctx context.Context, at site) {
	for _, r := range at.compiledRules() {
		if f, isBroken := c.run(ctx, r, at, nil); isBroken && (c.isOverBudget() || !c.readsPlaceholder(r, at.path)) {
			c.findings = append(c.findings, f)
		}
	}
}

// run reports whether a value breaks a rule. As on the API server, all rules of an object
// share one budget, and the object is refused when that runs out.
func (c *checker) run(ctx context.Context, r *rule, at site, old any) (_ Finding, isBroken bool) {
	if c.isOverBudget() {
		return Finding{}, false
	}
	errs, left := r.validator.Validate(ctx, nil, r.shape, at.value, old, celconfig.RuntimeCELCostBudget-c.ruleCost)
	c.ruleCost = celconfig.RuntimeCELCostBudget - left
	switch {
	case len(errs) == 0 || ctx.Err() != nil || !r.compiles(at.isResource):
		return Finding{}, false
	case c.isOverBudget():
		return at.finding(BreaksRule, "makes the schema's rules cost more than the API server allows: %s", message.OneLine(r.Rule, longestQuote)), true
	default:
		return r.finding(at), true
	}
}

func (c *checker) isOverBudget() bool { return c.ruleCost > celconfig.RuntimeCELCostBudget }

func (n *node) compiledRules() []*rule {
	if n.rules != nil {
		return n.rules
	}
	bare := n.shape.DeepCopy()
	(&structural.Visitor{Structural: func(s *structural.Structural) bool {
		s.XValidations = nil
		return true
	}}).Visit(bare)
	for _, declared := range n.shape.XValidations {
		shape := *bare
		// Without its messageExpression, which may quote a value.
		shape.XValidations = apiextensionsv1.ValidationRules{{Rule: declared.Rule, OptionalOldSelf: declared.OptionalOldSelf}}
		n.rules = append(n.rules, &rule{declared, &shape, cel.NewValidator(&shape, n.isResource, celconfig.PerCallLimit)})
	}
	return n.rules
}

// compiles is false for a rule that needs a newer Kubernetes than ours, which is no fault of the object.
func (r *rule) compiles(isResource bool) bool {
	results, err := cel.Compile(r.shape, model.SchemaDeclType(r.shape, isResource), celconfig.PerCallLimit,
		environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()), cel.StoredExpressionsEnvLoader())
	return err == nil && len(results) == 1 && results[0].Error == nil
}

func (r *rule) finding(at site) Finding {
	text := r.Message
	if text == "" {
		text = r.Rule
	}
	f := at.finding(BreaksRule, "breaks a rule of the schema: %s", message.OneLine(text, longestQuote))
	if r.FieldPath != "" && !strings.Contains(r.FieldPath, "[") {
		f.Path = extend(at.path, strings.Split(strings.TrimPrefix(r.FieldPath, "."), ".")...)
	}
	return f
}

// readsPlaceholder reports whether the verdict of a rule at path may depend on what a placeholder stands for.
func (c *checker) readsPlaceholder(r *rule, path []string) bool {
	parsed := parseRule(r.Rule)
	if parsed == nil {
		return false
	}
	root := ast.NavigateAST(parsed)
	for _, ident := range ast.MatchDescendants(root, ast.KindMatcher(ast.IdentKind)) {
		if ident.AsIdent() != "self" {
			continue
		}
		read, onlyTested := selection(ident, path)
		if slices.ContainsFunc(c.placeholders, func(placeholder []string) bool {
			isInside := len(read) > len(placeholder) && kube.HasPrefix(read, placeholder...)
			return isInside || !onlyTested && kube.HasPrefix(placeholder, read...)
		}) {
			return true
		}
	}
	return false
}

// selection extends path by the fields that are selected from e, as in e.a.b or
// e.?a.?b, and reports whether has() only tests that the last is there.
func selection(e ast.NavigableExpr, path []string) (read []string, onlyTested bool) {
	parent, hasParent := e.Parent()
	var name string
	switch {
	case hasParent && parent.Kind() == ast.SelectKind:
		name, onlyTested = parent.AsSelect().FieldName(), parent.AsSelect().IsTestOnly()
	case hasParent && parent.Kind() == ast.CallKind && parent.AsCall().FunctionName() == operators.OptSelect:
		name, _ = parent.AsCall().Args()[1].AsLiteral().Value().(string)
	default:
		return path, false
	}
	if unescaped, ok := apiservercel.Unescape(name); ok {
		name = unescaped
	}
	if onlyTested {
		return extend(path, name), true
	}
	return selection(parent, extend(path, name))
}
