// Package docs_test keeps the manual true. It runs the tutorial and the recipes,
// and checks the links, flags, targets and paths of every page.
package docs_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/syncwaves/function-sync-waves/internal/cli"
	"github.com/syncwaves/function-sync-waves/internal/cli/serve"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest/served"
	"github.com/syncwaves/function-sync-waves/internal/server"
)

const (
	root    = "../.."
	program = "function-sync-waves"
)

// TestMain puts the program on the PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){program: func() {
		cli.Main(serve.Program{NewFunction: func(r *function.Runner) server.Function { return served.Function{Runner: r} }})
	}})
}
