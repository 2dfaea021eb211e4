// Command function-sync-waves is a Crossplane composition function that renders
// Go templates into composed resources, and creates them in order.
package main

import (
	"github.com/syncwaves/function-sync-waves/internal/cli/serve"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/server"
)

// version is set by a release build, with -ldflags "-X main.version=...".
var version string

func main() {
	runCommand(serve.Program{
		Release:     version,
		NewFunction: func(runner *function.Runner) server.Function { return Function{runner} },
	})
}
