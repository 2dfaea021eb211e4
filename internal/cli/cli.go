// Package cli holds the offline and the live commands, and the command line that has them beside serve.
package cli

import (
	"errors"
	"os"

	"github.com/alecthomas/kong"

	"github.com/syncwaves/function-sync-waves/internal/cli/flags"
	"github.com/syncwaves/function-sync-waves/internal/cli/serve"
)

// exitUsage is the exit code for a wrong command line.
const exitUsage = flags.ExitUsage

type commands struct {
	serve.CommandLine

	Check    checkCommand    `cmd:"" help:"Give one verdict for a whole repository: simulate, audit, test and, with --base, diff."`
	Simulate simulateCommand `cmd:"" help:"Play a whole rollout, with no cluster."`
	Test     testCommand     `cmd:"" help:"Run the RolloutTests in files named *_test.yaml."`
	Diff     diffCommand     `cmd:"" help:"Show what an edit of a Composition does to XRs that are live."`
	Audit    auditCommand    `cmd:"" help:"Find the template lines that make an outage delete or overwrite a resource."`

	liveCommands `embed:""`

	Completion completionCommand `cmd:"" help:"Print the script that completes commands and flags in a shell."`
}

// Main runs the command that the process was started with.
func Main(program serve.Program) {
	parser := newParser(&commands{}, program)
	if isPlugin() {
		parser = newPluginParser(program.Version())
	}
	if words, isAsked := wordsToComplete(); isAsked {
		parser.FatalIfErrorf(complete(os.Stdout, parser, words))
		return
	}
	err := flags.Parse(parser).Run()
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	parser.FatalIfErrorf(err)
}

func newParser(into *commands, program serve.Program) *kong.Kong {
	into.CommandLine = serve.NewCommandLine(program)
	return flags.NewParser(into, program.Version())
}
