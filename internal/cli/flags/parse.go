// Package flags has what the server's command line shares with the offline commands'.
package flags

import (
	"errors"
	"os"

	"github.com/alecthomas/kong"
)

// ExitUsage is the exit code for a wrong command line.
const ExitUsage = 2

// NewParser returns a parser that fills in commands, which is a struct with kong's tags.
func NewParser(commands any, version string, options ...kong.Option) *kong.Kong {
	common := []kong.Option{
		kong.Name("function-sync-waves"),
		kong.Description("A Crossplane composition function that renders Go templates, and creates the resources in waves."),
		kong.Vars{"version": version},
		limitDefaults(),
	}
	return kong.Must(commands, append(common, options...)...)
}

// Parse returns the command that the process was started with. It exits if that is wrong.
func Parse(parser *kong.Kong) *kong.Context {
	command, err := parser.Parse(os.Args[1:])
	if wrong, ok := errors.AsType[*kong.ParseError](err); ok {
		parser.Errorf("%s (see --help)", wrong)
		os.Exit(ExitUsage)
	}
	parser.FatalIfErrorf(err)
	return command
}
