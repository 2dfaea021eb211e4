package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	"github.com/syncwaves/function-sync-waves/internal/cli/serve"
)

func TestComplete(t *testing.T) {
	const files, folders, nothingElse = cobra.ShellCompDirectiveDefault, cobra.ShellCompDirectiveFilterDirs, cobra.ShellCompDirectiveNoFileComp
	cases := map[string]struct {
		isPlugin bool
		line     string
		want     []string
		besides  cobra.ShellCompDirective
	}{
		"Command":            {line: "s", want: []string{"serve", "simulate", "status"}, besides: nothingElse},
		"NoCommandOfCobra":   {line: "h", besides: nothingElse},
		"PluginLacksServe":   {isPlugin: true, line: "s", want: []string{"status"}, besides: nothingElse},
		"Flag":               {line: "check --allow-", want: []string{"--allow-programs", "--allow-unjudged"}, besides: nothingElse},
		"FlagGivenAlready":   {line: "check --base main --ba", besides: nothingElse},
		"FlagThatMayRepeat":  {line: "check --xrd a --xr", want: []string{"--xrd"}, besides: nothingElse},
		"Choices":            {line: "status -o ", want: []string{"text", "json"}, besides: nothingElse},
		"ChoicesAfterEquals": {line: "simulate --graph=", want: []string{"mermaid", "dot"}, besides: nothingElse},
		"File":               {line: "check --statuses ", besides: files},
		"Folder":             {line: "check --templates ", besides: folders},
		"OtherValue":         {line: "check --base ", besides: nothingElse},
		"PathAfterASwitch":   {line: "check --installed ", besides: files},
		"SecondPath":         {line: "diff old ", besides: files},
		"ArgumentsChoices":   {line: "completion ", want: []string{"bash", "zsh", "fish", "powershell"}, besides: nothingElse},
		"NoMoreArguments":    {line: "completion bash ", besides: nothingElse},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			parser := newParser(&commands{}, serve.Program{})
			if tc.isPlugin {
				parser = newPluginParser("")
			}
			var out strings.Builder
			if err := complete(&out, parser, strings.Split(tc.line, " ")); err != nil {
				t.Fatal(err)
			}
			var got []string
			for line := range strings.Lines(out.String()) {
				word, _, _ := strings.Cut(strings.TrimSpace(line), "\t")
				got = append(got, word)
			}
			if diff := cmp.Diff(append(tc.want, fmt.Sprintf(":%d", tc.besides)), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
