//go:build serveonly

package main

import "github.com/syncwaves/function-sync-waves/internal/cli/serve"

// The package's image only serves, so it needn't link the offline commands and their libraries.
var runCommand = serve.Main
