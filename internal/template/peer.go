package template

import (
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/funcs"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
)

// What function-go-templating doesn't know, besides what makes a step use waves.
var (
	ownFunctions   = []string{"tpl", "required", "fromYamlArray"}
	ownAnnotations = []string{keys.Blocking, keys.ReadyWhen, keys.FailedWhen, keys.Protect, keys.Replace, keys.Timeout, keys.OnOutage}
)

// NeedsThisFunction reports whether the template's text uses anything that function-go-templating lacks.
func (p *Program) NeedsThisFunction(b *limit.Budget) bool {
	if p.usesWaves {
		return true
	}
	delims := p.template.delims()
	main := join(p.template.Parts, delims)
	for line := range strings.Lines(withoutActionComments(main.body, delims)) {
		line = shape.WithoutComment(line)
		if slices.ContainsFunc(ownAnnotations, func(key string) bool { return strings.Contains(line, key) }) {
			return true
		}
	}
	shared := maps.Clone(funcs.All())
	for _, name := range ownFunctions {
		delete(shared, name)
	}
	_, err := eval.Compile(main.text(mainName), nil, eval.Options{LeftDelim: p.template.LeftDelim, RightDelim: p.template.RightDelim, Funcs: shared}, b)
	return err != nil
}
