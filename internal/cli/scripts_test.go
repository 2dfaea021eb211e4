package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/rogpeppe/go-internal/testscript"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/cli/serve"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
)

var updateScripts = flag.Bool("update-scripts", false, "rewrite the golden output in testdata")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"function-sync-waves": func() { Main(serve.Program{}) }, "function-bucket": serveBucket})
}

// A bucketFunction is another author's function. It composes a bucket, warns, and erases the XR's mark.
type bucketFunction struct {
	fnv1.UnimplementedFunctionRunnerServiceServer
}

func (bucketFunction) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	bucket, err := structpb.NewStruct(map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "data": map[string]any{
		"xr":  req.GetObserved().GetComposite().GetResource().AsMap()["kind"],
		"arn": kube.FromStruct(req.GetObserved().GetResources()["bucket"].GetResource()).Str("status", "arn"),
	}})
	resources := map[string]*fnv1.Resource{"bucket": {Resource: bucket, Ready: fnv1.Ready_READY_TRUE}}
	maps.Copy(resources, req.GetDesired().GetResources())
	return &fnv1.RunFunctionResponse{
		Desired: &fnv1.State{Resources: resources},
		Results: []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_WARNING, Message: "buckets leak"}},
	}, err
}

func serveBucket() {
	flags := flag.NewFlagSet("", flag.ExitOnError)
	address, _ := flags.String("address", "", ""), flags.Bool("insecure", false, "")
	_ = flags.Parse(os.Args[1:]) // It exits on an error.
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	server := grpc.NewServer()
	fnv1.RegisterFunctionRunnerServiceServer(server, bucketFunction{})
	log.Fatal(server.Serve(listener))
}

func TestSimulate(t *testing.T) { runScripts(t, "simulate") }

func TestTest(t *testing.T) { runScripts(t, "test") }

func TestDiff(t *testing.T) { runScripts(t, "diff") }

func TestCheck(t *testing.T) { runScripts(t, "check") }

func TestAudit(t *testing.T) { runScripts(t, "audit") }

// runScripts runs each of a command's scripts in a folder that has a copy of the examples.
func runScripts(t *testing.T, command string) {
	scriptCommands := map[string]func(*testscript.TestScript, bool, []string){
		"compose": writeComposition, "compose-peer": writePeerComposition, "roundtrip": roundTrip, "write-test": writeTest,
	}
	for _, name := range []string{"simulate", "test", "diff", "audit", "check"} {
		scriptCommands[name] = func(ts *testscript.TestScript, _ bool, args []string) { runCommand(ts, name, args) }
	}
	testscript.Run(t, testscript.Params{
		Dir:             filepath.Join("testdata", command),
		UpdateScripts:   *updateScripts,
		ContinueOnError: true,
		Setup: func(env *testscript.Env) error {
			return os.CopyFS(filepath.Join(env.WorkDir, "example"), os.DirFS("../../example"))
		},
		Cmds: scriptCommands,
	})
}

// writeTest is the script command: write-test SPEC-LINE... It writes a_test.yaml, with those lines from line 6 on.
func writeTest(ts *testscript.TestScript, _ bool, args []string) {
	text := "apiVersion: " + rollouttest.APIVersion + "\nkind: RolloutTest\nmetadata: {name: a}\nspec:\n  xr: xr.yaml\n  " + strings.Join(args, "\n  ")
	ts.Check(os.WriteFile(ts.MkAbs("a_test.yaml"), []byte(text), 0o600))
}

// runCommand is the script command: COMMAND EXIT-CODE ARGUMENT...
func runCommand(ts *testscript.TestScript, name string, args []string) {
	code := 0
	if err := ts.Exec("function-sync-waves", append([]string{name}, args[1:]...)...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// roundTrip is the script command: roundtrip ARGUMENT... The simulation's
// output, given back as the live state, must need no change.
func roundTrip(ts *testscript.TestScript, _ bool, args []string) {
	runCommand(ts, "simulate", slices.Concat([]string{"0", "--output", "yaml"}, args))
	ts.Check(os.WriteFile(ts.MkAbs("round-trip.yaml"), []byte(ts.ReadFile("stdout")), 0o600))
	runCommand(ts, "simulate", slices.Concat([]string{"0", "-o", "round-trip.yaml"}, args))
	if change := regexp.MustCompile(`(?m)^ +[+~-] .*|resourceRefs.*`).FindString(ts.ReadFile("stdout")); change != "" {
		ts.Fatalf("the plan has %q", change)
	}
}

// writeComposition is the script command: compose TEMPLATE [INPUT-LINE...]. It
// writes xr.yaml, and composition.yaml with the template from line 15 on. In
// the template, "=== NAME WAVE [APIVERSION KIND]" stands for the first seven
// lines of a document, down to its annotations. A line that starts with "- " is another step.
func writeComposition(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs("composition.yaml"), []byte(compositionOf(ts.ReadFile(args[0]), args[1:]...)), 0o600))
	ts.Check(os.WriteFile(ts.MkAbs("xr.yaml"), []byte("apiVersion: example.org/v1\nkind: App\nmetadata: {name: demo, namespace: team}\n"), 0o600))
}

// writePeerComposition is compose, for a step that calls function-go-templating.
func writePeerComposition(ts *testscript.TestScript, _ bool, args []string) {
	writeComposition(ts, false, args)
	text := strings.Replace(ts.ReadFile("composition.yaml"), "function-sync-waves", "function-go-templating", 1)
	ts.Check(os.WriteFile(ts.MkAbs("composition.yaml"), []byte(text), 0o600))
}

func compositionOf(template string, moreLines ...string) string {
	var text strings.Builder
	text.WriteString(`apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  pipeline:
  - step: render
    functionRef: {name: function-sync-waves}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
      source: Inline
      inline:
        template: |
`)
	for line := range strings.Lines(expandHeads(template)) {
		text.WriteString("          " + line)
	}
	for _, line := range moreLines {
		if strings.HasPrefix(line, "- ") {
			text.WriteString("  " + line + "\n")
			continue
		}
		text.WriteString("      " + line + "\n")
	}
	return text.String()
}

func expandHeads(template string) string {
	var text strings.Builder
	for line := range strings.Lines(template) {
		if !strings.HasPrefix(line, "=== ") {
			text.WriteString(line)
			continue
		}
		head := slices.Concat(strings.Fields(line)[1:], []string{"example.crossplane.io/v1", "Thing"})
		fmt.Fprintf(&text, `---
apiVersion: %s
kind: %s
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: %s
    gotemplating.fn.crossplane.io/sync-wave: "%s"
`, head[2], head[3], head[0], head[1])
	}
	return text.String()
}
