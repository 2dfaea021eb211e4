//go:build !serveonly

package main

import "github.com/syncwaves/function-sync-waves/internal/cli"

var runCommand = cli.Main
