package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/cli/flags"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/simulate/remote"
)

// fileFlags name what a test and the settings can give too. They share their names with crossplane render's.
type fileFlags struct {
	XRD                 []string          `group:"Inputs" help:"XRDs, for defaults and claims. Those beside the Composition are found anyway." name:"xrd" placeholder:"PATH" sep:"none"`
	Schemas             []string          `group:"Inputs" help:"CRDs and XRDs to check what templates write and read against. Those among the files are used anyway." placeholder:"PATH" sep:"none"`
	Function            []string          `group:"Inputs" help:"Run the real function for the steps that call NAME. TARGET is host:port, or a program to start." placeholder:"NAME=TARGET" sep:"none"`
	Templates           string            `group:"Inputs" help:"Folder that stands in for a FileSystem source's dirPath. Without it, dirPath and then templates are looked for beside the Composition." placeholder:"DIR"`
	Statuses            string            `group:"Inputs" help:"Real values in place of placeholders, by resource name: NAME: {status: {...}, connectionDetails: {...}}." placeholder:"FILE"`
	ObservedResources   []string          `group:"Inputs" help:"Live state, as kubectl get -o yaml prints it or --output yaml wrote it." placeholder:"PATH" sep:"none" short:"o"`
	RequiredResources   []string          `aliases:"extra-resources" group:"Inputs" help:"Objects that requirements may select." placeholder:"PATH" sep:"none" short:"e"`
	FunctionCredentials []string          `group:"Inputs" help:"Secrets that steps name as their credentials." placeholder:"PATH" sep:"none"`
	ContextFiles        map[string]string `group:"Inputs" help:"A key of the context, from a YAML or JSON file." placeholder:"KEY=FILE"`
	ContextValues       map[string]string `group:"Inputs" help:"A key of the context, as YAML or JSON. It wins over a file." mapsep:"none" placeholder:"KEY=VALUE"`
	DefaultOptions      string            `group:"Inputs" help:"Template options for a step whose input has none, as when serving." placeholder:"OPTIONS"`
}

// inputFlags are those of every offline command.
type inputFlags struct {
	fileFlags `embed:""`

	AllowPrograms bool     `group:"Inputs" help:"Let .sync-waves.yaml, and the tests that check runs, name a program to start or a function on another machine."`
	Installed     bool     `group:"Inputs" help:"The Functions that render Go templates have this function's package, whatever their names."`
	Immutable     []string `group:"Inputs" help:"A field that an edit may not change, besides those that its CRD tells of." placeholder:"[KIND:]FIELD" sep:"none"`

	AllowUnjudged bool `group:"Output" help:"Exit with 0, not 3, when no fault is found but something that wasn't seen could hide one."`
	ShowSecrets   bool `group:"Output" help:"Don't mask Secrets, connection details and credentials."`

	MaxInputSize int `default:"1024" group:"Inputs" help:"Size of a file, or of a folder of objects, in MiB."`

	MaxRenderTime   time.Duration `default:"${time}" group:"Limits, as when serving" help:"Time for one call."`
	MaxRenderMemory int           `default:"${memory}" group:"Limits, as when serving" help:"Memory for one call, in MiB."`
	MaxResponseSize int           `default:"${response}" group:"Limits, as when serving" help:"Size of a response, in MiB."`
	MaxDepth        int           `default:"${depth}" group:"Limits, as when serving" help:"Nesting of helpers, and of data."`
	NoDNS           bool          `group:"Limits, as when serving" help:"Make getHostByName fail, rather than give a placeholder." name:"no-dns"`
}

func (c *inputFlags) validate() error {
	for _, path := range c.ObservedResources {
		isFormat := path == "json" || path == "yaml"
		if _, err := os.Stat(path); err != nil && isFormat {
			return fmt.Errorf("-o is --observed-resources, as for crossplane render: for the format, use --output %s", path)
		}
	}
	return errors.Join(
		flags.CheckRange("--max-input-size", &c.MaxInputSize, flags.LargestMemory),
		flags.CheckRenderTime(c.MaxRenderTime),
		flags.CheckRange("--max-render-memory", &c.MaxRenderMemory, flags.LargestMemory),
		flags.CheckRange("--max-response-size", &c.MaxResponseSize, flags.LargestMessage),
		flags.CheckRange("--max-depth", &c.MaxDepth, flags.DeepestNesting),
	)
}

func (c *inputFlags) limits() limit.Limits {
	return limit.Limits{
		Time: c.MaxRenderTime, Memory: int64(c.MaxRenderMemory) * limit.MiB, Depth: c.MaxDepth,
		Response: c.MaxResponseSize * limit.MiB, NoDNS: c.NoDNS,
	}
}

// parseTargets reads the values of --function.
func parseTargets(values []string) (map[string]remote.Target, error) {
	targets := map[string]remote.Target{}
	for _, value := range values {
		name, target, err := remote.ParseFlag(value)
		if err != nil {
			return nil, err
		}
		if _, twice := targets[name]; twice {
			return nil, fmt.Errorf("--function is given twice for %s", name)
		}
		targets[name] = target
	}
	return targets, nil
}
