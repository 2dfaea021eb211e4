// Package funcs holds the template functions: Sprig's, and our own.
//
// Most of Sprig's run as they are, on plain copies of their arguments, once the
// budget allows their cost. Those that must keep provenance entry by entry, or that
// could run without bound, are written here, and tested against Sprig's.
package funcs

import (
	"maps"
	"strings"
	"sync"

	"github.com/Masterminds/sprig/v3"

	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

type table = map[string]*eval.Func

// All returns the functions by name. The caller must not change them.
var All = sync.OnceValue(func() map[string]*eval.Func {
	library := sprig.GenericFuncMap()
	// They would show the server's environment to every tenant.
	delete(library, "env")
	delete(library, "expandenv")

	all := table{}
	for name, fn := range library {
		all[name] = eval.Wrap(fn, costOf(name))
	}
	all["quote"].Spells = func(args []string) string { return `"` + strings.Join(args, `" "`) + `"` }
	all["indent"].Lines, all["nindent"].Lines = true, true
	all["indent"].Layout, all["nindent"].Layout, all["trim"].Layout = eval.LayoutIndent, eval.LayoutNewLine, eval.LayoutTrim
	for _, name := range strings.Fields("add add1 sub mul div mod max min biggest addf add1f subf mulf divf maxf minf int int64 float64 ceil floor round") {
		all[name].Wants = value.AsNumber
	}
	for _, name := range strings.Fields("join sortAlpha toStrings") {
		all[name].Wants = value.AsList
	}
	for _, own := range []table{
		slowFuncs(library), dictFuncs(), mergeFuncs(), listFuncs(library), guardFuncs(library),
		regexFuncs(), requestFuncs(), authoringFuncs(), dnsFuncs(),
	} {
		maps.Copy(all, own)
	}
	for _, name := range strings.Fields("toYaml toJson toPrettyJson toRawJson mustToJson mustToPrettyJson mustToRawJson") {
		all[name].Encodes, all[name].Run = true, recoding(all[name].Run)
	}
	for _, name := range strings.Fields("fromYaml fromYamlArray fromJson mustFromJson b64dec") {
		all[name].Decodes, all[name].Run = name != "b64dec", recoding(all[name].Run)
	}
	for _, name := range strings.Fields(volatileFuncs) {
		all[name].Run = volatile(all[name].Run)
	}
	return all
})

// volatileFuncs give another result on each call.
const volatileFuncs = `now ago uuidv4 shuffle randomChoice randAlpha randAlphaNum randAscii randNumeric randBytes randInt
	bcrypt htpasswd encryptAES genPrivateKey genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey`

func volatile(run func(*eval.Call) (value.Value, error)) func(*eval.Call) (value.Value, error) {
	return func(c *eval.Call) (value.Value, error) {
		v, err := run(c)
		if c.Tracker.Evidence {
			v = v.With(value.Volatile())
		}
		return v, err
	}
}

// recoding returns a function whose result is still a part of its argument's source.
func recoding(run func(*eval.Call) (value.Value, error)) func(*eval.Call) (value.Value, error) {
	return func(c *eval.Call) (value.Value, error) {
		v, err := run(c)
		v.From = c.Tracker.Recoded(v.From, c.Args[0].From)
		return v, err
	}
}

func params(p ...eval.Param) []eval.Param { return p }
