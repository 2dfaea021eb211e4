// Package serve is the command that serves the function to Crossplane. It is
// all that the package's image holds, so it imports none of the offline code.
package serve

import (
	"runtime/debug"

	"github.com/alecthomas/kong"

	"github.com/syncwaves/function-sync-waves/internal/cli/flags"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/server"
)

// A Program is what the main package gives the commands.
type Program struct {
	// Release is the version that a release build set. Other builds leave it empty.
	Release string
	// NewFunction returns what serves Crossplane's calls with a runner.
	NewFunction func(*function.Runner) server.Function
}

// Version returns the release, or else the version that the go command recorded.
func (p Program) Version() string {
	if p.Release != "" {
		return p.Release
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

// CommandLine is that of the image's binary. The full one embeds it.
type CommandLine struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Serve command `cmd:"" default:"withargs" help:"Serve the function to Crossplane. This is what runs when no command is given; 'serve --help' lists its flags."`
}

// NewCommandLine returns a command line for kong to fill in.
func NewCommandLine(program Program) CommandLine {
	return CommandLine{Serve: command{program: program}}
}

// Main runs a program that has no other command.
func Main(program Program) {
	parser := flags.NewParser(new(NewCommandLine(program)), program.Version(), kong.Description(
		"A Crossplane composition function that renders Go templates, and creates the resources in waves. "+
			"This build only serves: 'go install' gives one with every command."))
	parser.FatalIfErrorf(flags.Parse(parser).Run())
}
