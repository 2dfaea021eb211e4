package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/syncwaves/function-sync-waves/internal/live/fetch"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
	"github.com/syncwaves/function-sync-waves/internal/live/replay"
	"github.com/syncwaves/function-sync-waves/internal/live/show"
	"github.com/syncwaves/function-sync-waves/internal/live/status"
)

// liveCommands are those for a cluster.
type liveCommands struct {
	Status  statusCommand  `cmd:"" help:"Show what a live XR waits for, or which XRs wait."`
	Wait    waitCommand    `cmd:"" help:"Wait until a live XR's present spec has rolled out."`
	Approve approveCommand `cmd:"" help:"Approve the release that waits at a gate."`
	Thaw    thawCommand    `cmd:"" help:"Let a change or a deletion through that waits."`
}

// clusterFlags share their names with kubectl's.
type clusterFlags struct {
	Kubeconfig string `group:"Cluster" help:"The kubeconfig file. Without it, KUBECONFIG or ~/.kube/config." placeholder:"FILE"`
	Context    string `group:"Cluster" help:"The kubeconfig's context." placeholder:"NAME"`
	Namespace  string `group:"Cluster" help:"The namespace of XRs and claims." placeholder:"NAME" short:"n"`
	As         string `group:"Cluster" help:"The user to impersonate." placeholder:"USER"`
}

func (c clusterFlags) connect(ctx context.Context) (*kubeapi.Client, error) {
	return kubeapi.Connect(ctx, kubeapi.Options(c))
}

// arguments returns the flags that lead another command to the same cluster, as the same user.
func (c clusterFlags) arguments() (words []string) {
	for _, flag := range []struct{ name, value string }{{"--kubeconfig", c.Kubeconfig}, {"--context", c.Context}, {"--as", c.As}} {
		if flag.value != "" {
			words = append(words, flag.name, flag.value)
		}
	}
	return words
}

// fleetFlags choose XRs.
type fleetFlags struct {
	AllNamespaces bool   `group:"Cluster" help:"Take the XRs of every namespace." short:"A"`
	Selector      string `group:"Cluster" help:"Take the XRs with these labels, such as team=shop." placeholder:"LABELS" short:"l"`
}

var errNameInFleet = errors.New("-A and --selector choose many XRs, so give no NAME")

func (f fleetFlags) isSet() bool { return f.AllNamespaces || f.Selector != "" }

// fleet returns the XRs of one kind, or with "" of all.
func (f fleetFlags) fleet(client *kubeapi.Client, word string) (fetch.Fleet, error) {
	fleet := fetch.Fleet{Kinds: client.XRKinds(), Namespace: client.Namespace, Labels: f.Selector}
	if f.AllNamespaces {
		fleet.Namespace = ""
	}
	if word == "" {
		return fleet, nil
	}
	kind, err := client.Resolve(word)
	fleet.Kinds = []kubeapi.Kind{kind}
	return fleet, err
}

// liveFlags are those of every command for a cluster.
type liveFlags struct {
	clusterFlags `embed:""`

	Templates      string   `group:"For the replay of the pipeline" help:"A copy of the templates that are in the function's image." placeholder:"DIR" type:"existingdir"`
	Function       []string `group:"For the replay of the pipeline" help:"Run the real function for the steps that call NAME. TARGET is host:port, or a program to start." placeholder:"NAME=TARGET" sep:"none"`
	DefaultOptions string   `group:"For the replay of the pipeline" help:"Template options for a step whose input has none, as when serving." placeholder:"OPTIONS"`
}

// A refusal is an error that the state of the rollout causes, and not the command line or the cluster's access.
type refusal struct{ error }

func refused(err error) error {
	if err == nil {
		return nil
	}
	return refusal{err}
}

// runLive turns a command's outcome into its exit code.
func (c *liveFlags) runLive(run func(context.Context, status.Examiner) error) error {
	tuneCollector()
	ctx, stop := interruptible()
	defer stop()
	err := c.withExaminer(ctx, run)
	switch {
	case ctx.Err() != nil:
		return exitCode(exitInterrupted)
	case err == nil:
		return nil
	}
	say("Error: %v", err)
	if _, isRefusal := errors.AsType[refusal](err); isRefusal {
		return exitCode(exitFailed)
	}
	return exitCode(exitUsage)
}

func (c *liveFlags) withExaminer(ctx context.Context, run func(context.Context, status.Examiner) error) error {
	targets, err := parseTargets(c.Function)
	if err != nil {
		return err
	}
	client, err := c.connect(ctx)
	if err != nil {
		return err
	}
	replayer := replay.New(replay.Options{Templates: c.Templates, Functions: targets, DefaultOptions: c.DefaultOptions})
	defer replayer.Close()
	return run(ctx, status.Examiner{Client: client, Replayer: replayer})
}

// A target is KIND/NAME.
type target string

// Validate is called by kong.
func (t target) Validate() error {
	if kind, name, _ := strings.Cut(string(t), "/"); kind == "" || name == "" {
		return fmt.Errorf("give KIND/NAME, not %q", string(t))
	}
	return nil
}

func (t target) examine(ctx context.Context, e status.Examiner) (*status.XR, error) {
	word, name, _ := strings.Cut(string(t), "/")
	kind, err := e.Client.Resolve(word)
	if err != nil {
		return nil, err
	}
	return e.One(ctx, kind, e.Client.Namespace, name)
}

// style is for standard output. It suits a terminal's width, but keeps lines short enough to read.
func (c clusterFlags) style() show.Style {
	const usual, widest = 80, 120
	style := show.Style{Width: usual, Colour: wantsColour(os.Stdout), Now: time.Now(), Program: programName(), ClusterFlags: c.arguments()}
	if width, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && width > 0 {
		style.Width = min(width, widest)
	}
	return style
}

// pause reports whether that time has passed, and ctx hasn't ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
