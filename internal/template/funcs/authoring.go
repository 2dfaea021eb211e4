package funcs

import (
	"errors"
	"math/rand/v2"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// authoringFuncs help to write documents.
func authoringFuncs() table {
	one, two := params(eval.String), params(eval.String, eval.Any)
	toYAML := &eval.Func{Params: params(eval.Any), Scalar: true, Run: eval.Plain(eval.Linear(1), toYAML)}
	nameAnnotation := eval.Wrap(func(name string) string { return keys.ResourceName + ": " + name }, eval.Linear(2))
	toYAML.Lines, nameAnnotation.Lines = true, true
	nameAnnotation.Spells = func(args []string) string { return keys.ResourceName + ": " + args[0] }
	return table{
		"toYaml":        toYAML,
		"fromYaml":      {Params: one, Run: eval.Plain(eval.Linear(1), fromYAML)},
		"fromYamlArray": {Params: one, Run: eval.Plain(eval.Linear(1), fromYAMLArray)},

		"setResourceNameAnnotation": nameAnnotation,
		"randomChoice":              eval.Wrap(randomChoice, eval.Linear(1)),

		"include": {Params: two, TakesUnknown: true, Lines: true, Runs: eval.RunsHelper, Run: func(c *eval.Call) (value.Value, error) {
			return c.Include(c.Args[0], c.Args[1]), nil
		}},
		"tpl": {Params: two, TakesUnknown: true, Runs: eval.RunsText, Run: func(c *eval.Call) (value.Value, error) {
			return c.Render(c.Args[0], c.Args[1]), nil
		}},
		"required": {Params: two, Shares: eval.SharesOne, Run: required},
		"fail":     {Params: one, TakesUnknown: true, Run: fail},
	}
}

func toYAML(c *eval.Call, args []any) (any, error) { return yamlio.Encode(args[0], c.Tracker.Budget()) }

func fromYAML(c *eval.Call, args []any) (any, error) {
	return yamlio.Decode(text(args[0]), c.Tracker.Budget())
}

func fromYAMLArray(c *eval.Call, args []any) (any, error) {
	x, err := fromYAML(c, args)
	if _, isList := x.([]any); isList || err != nil {
		return x, err
	}
	if x != nil {
		return nil, eval.Discreet("the text is not a YAML list")
	}
	return []any{}, nil
}

func randomChoice(choices ...string) (string, error) {
	if len(choices) == 0 {
		return "", eval.Discreet("there is nothing to choose from")
	}
	return choices[rand.IntN(len(choices))], nil //nolint:gosec // It is no secret.
}

// required fails with the author's words on a missing, null or empty string value.
func required(c *eval.Call) (value.Value, error) {
	v := c.Args[1]
	if !v.Nil() && v.Data != "" {
		return v.With(c.Args[0].From.Decision()), nil
	}
	// An empty string may still be filled in, just as a missing key may.
	if len(v.From.Absent()) == 0 {
		c.Read(c.Tracker.Part(v.From, "", value.Value{}, c.Site()).From)
	}
	if c.Args[0].From.Secret() {
		return v, errors.New(c.String(0))
	}
	return v, eval.Discreet(c.String(0))
}

func fail(c *eval.Call) (value.Value, error) {
	if c.Args[0].From.Unknown() {
		return value.Value{}, eval.Deliberate("its message can't be computed")
	}
	return value.Value{}, eval.Deliberate(c.String(0))
}
