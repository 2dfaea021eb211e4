package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/syncwaves/function-sync-waves/internal/cli/flags"
)

// kubectl looks for programs of these names on PATH, to run kubectl waves and to complete it.
const (
	plugin          = "kubectl-waves"
	pluginCompleter = "kubectl_complete-waves"
)

// pluginCommands lack serve, which would otherwise start when kubectl waves is given no command.
type pluginCommands struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	liveCommands `embed:""`

	Diff  diffCommand  `cmd:"" help:"Show what an edit of a Composition does. --live takes the XRs from the cluster."`
	Audit auditCommand `cmd:"" help:"Find what an outage would delete or overwrite. --live takes the XRs from the cluster."`
}

func isPlugin() bool { return isStartedAs(plugin) || isStartedAs(pluginCompleter) }

// isStartedAs ignores case, as Windows does, where a shell may add .EXE.
func isStartedAs(name string) bool {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(os.Args[0])), ".exe") == name
}

func programName() string {
	if isPlugin() {
		return "kubectl waves"
	}
	return "function-sync-waves"
}

func newPluginParser(version string) *kong.Kong {
	return flags.NewParser(&pluginCommands{}, version, kong.Name(programName()), kong.Description("See and steer the rollouts of function-sync-waves."))
}
