package funcs

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/eval"
)

// slowFuncs are those that take long whatever their input: keys and password
// hashes. A call that runs out of time doesn't wait for them.
func slowFuncs(library map[string]any) table {
	funcs := table{}
	for _, name := range []string{
		"bcrypt", "htpasswd", "derivePassword", "buildCustomCert", "genPrivateKey",
		"genCA", "genCAWithKey", "genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey",
	} {
		f, invoke := eval.Wrap(library[name], costOf(name)), eval.Invoker(library[name])
		f.Run = eval.Plain(costOf(name), func(c *eval.Call, args []any) (any, error) { return c.Detach(invoke, args) })
		funcs[name] = f
	}
	for _, name := range []string{"randAlpha", "randAlphaNum", "randAscii", "randNumeric"} {
		draw, _ := library[name].(func(int) string)
		funcs[name] = &eval.Func{Params: params(eval.Int), Scalar: true, Run: eval.Plain(costOf(name), inChunks(draw))}
	}
	return funcs
}

// inChunks lets a function that draws random characters, which is slow, be interrupted.
func inChunks(draw func(int) string) func(*eval.Call, []any) (any, error) {
	const chunk = 4096
	return func(c *eval.Call, args []any) (any, error) {
		var drawn strings.Builder
		for left := int(count(args[0])); left > 0 && c.Tracker.OK(c.Tracker.Budget().Check()); left -= chunk {
			drawn.WriteString(draw(min(left, chunk)))
		}
		return drawn.String(), nil
	}
}
