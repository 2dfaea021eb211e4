package cli

import (
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/spf13/cobra"
)

// kong has no completion, so cobra does it: it writes each shell's script, and answers
// that script's questions from a copy of kong's commands. It runs none of them.

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

// Help is called by kong.
func (*completionCommand) Help() string {
	return `Put the line for your shell in its start-up file. bash needs the package bash-completion, and zsh needs compinit.

    source <(function-sync-waves completion bash)
    source <(function-sync-waves completion zsh)
    function-sync-waves completion fish | source
    function-sync-waves completion powershell | Out-String | Invoke-Expression`
}

// Run is called by kong.
func (c *completionCommand) Run(parsed *kong.Context) error {
	const withDescriptions = true
	program := &cobra.Command{Use: parsed.Model.Name}
	switch c.Shell {
	case "zsh":
		return program.GenZshCompletion(os.Stdout)
	case "fish":
		return program.GenFishCompletion(os.Stdout, withDescriptions)
	case "powershell":
		return program.GenPowerShellCompletionWithDesc(os.Stdout)
	default:
		return program.GenBashCompletionV2(os.Stdout, withDescriptions)
	}
}

// wordsToComplete returns the words so far, if a shell's script or kubectl has started the process to ask for the next one.
func wordsToComplete() (words []string, isAsked bool) {
	switch {
	case isStartedAs(pluginCompleter):
		return os.Args[1:], true
	case len(os.Args) > 1 && os.Args[1] == cobra.ShellCompRequestCmd:
		return os.Args[2:], true
	default:
		return nil, false
	}
}

// complete writes what the last of the words could become.
func complete(w io.Writer, parser *kong.Kong, words []string) error {
	program := completerOf(parser.Model.Node)
	program.CompletionOptions.DisableDefaultCmd = true
	program.SetHelpCommand(&cobra.Command{Hidden: true})
	program.SetOut(w)
	program.SetErr(io.Discard)
	program.SetArgs(append([]string{cobra.ShellCompRequestCmd}, words...))
	return program.Execute()
}

// completerOf copies a command, with its flags and the commands below it.
func completerOf(node *kong.Node) *cobra.Command {
	command := &cobra.Command{
		Use: node.Name, Short: firstSentence(node.Help), Hidden: node.Hidden,
		Run:               func(*cobra.Command, []string) {}, // cobra offers only what it could run.
		ValidArgsFunction: completeArguments(node.Positional),
	}
	for _, flag := range node.Flags {
		if !flag.Hidden {
			copyFlag(command, flag)
		}
	}
	for _, child := range node.Children {
		command.AddCommand(completerOf(child))
	}
	return command
}

func copyFlag(to *cobra.Command, flag *kong.Flag) {
	short, help := "", firstSentence(flag.Help)
	if flag.Short != 0 {
		short = string(flag.Short)
	}
	switch {
	case flag.IsBool():
		to.Flags().BoolP(flag.Name, short, false, help)
		return
	case flag.IsCumulative():
		to.Flags().StringArrayP(flag.Name, short, nil, help)
	default:
		to.Flags().StringP(flag.Name, short, "", help)
	}
	_ = to.RegisterFlagCompletionFunc(flag.Name, completeValue(flag.Value, flag.PlaceHolder)) // It fails only for an unknown or a repeated flag.
}

func completeArguments(arguments []*kong.Positional) cobra.CompletionFunc {
	return func(command *cobra.Command, given []string, begun string) ([]cobra.Completion, cobra.ShellCompDirective) {
		for i, argument := range arguments {
			if i == len(given) || argument.IsCumulative() {
				return completeValue(argument, argument.Name)(command, given, begun)
			}
		}
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeValue goes by a value's choices, or else by what --help calls it.
func completeValue(value *kong.Value, placeholder string) cobra.CompletionFunc {
	if value.Enum != "" {
		return cobra.FixedCompletions(value.EnumSlice(), cobra.ShellCompDirectiveNoFileComp)
	}
	switch strings.ToUpper(placeholder) {
	case "PATH", "FILE":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	case "DIR":
		return cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	default:
		return cobra.NoFileCompletions
	}
}

func firstSentence(text string) string {
	sentence, _, _ := strings.Cut(text, ". ")
	return strings.TrimSuffix(sentence, ".")
}
