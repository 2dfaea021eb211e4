package serve

import (
	"bytes"
	"context"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/syncwaves/function-sync-waves/internal/cli/flags"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest/served"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/server"
	"github.com/syncwaves/function-sync-waves/test/measure"
)

var testProgram = Program{NewFunction: func(r *function.Runner) server.Function { return served.Function{Runner: r} }}

func parseServe(args string) (*command, error) {
	parsed := NewCommandLine(testProgram)
	_, err := flags.NewParser(&parsed, "").Parse(strings.Fields(args))
	return &parsed.Serve, err
}

func TestServeFlagsGiveLimits(t *testing.T) {
	response := func(mebibytes int) limit.Limits {
		limits := limit.Defaults()
		limits.Response = mebibytes * limit.MiB
		return limits
	}
	cases := map[string]struct {
		args string
		want limit.Limits
	}{
		"Defaults":                   {want: limit.Defaults()},
		"ResponseStaysAtCrossplanes": {args: "--max-recv-message-size=16", want: response(4)},
		"ChosenResponseWins":         {args: "--max-recv-message-size=16 --max-response-size=2", want: response(2)},
		"SmallServer":                {args: "--max-memory=256", want: limit.Limits{Time: 5 * time.Second, Memory: 52 * limit.MiB, Depth: 1000, Response: 4 * limit.MiB}},
		"AllOthers": {
			args: "-d --max-render-time=1s --max-render-memory=64 --max-depth=50 --no-dns",
			want: limit.Limits{Time: time.Second, Memory: 64 * limit.MiB, Depth: 50, Response: 4 * limit.MiB, NoDNS: true},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c, err := parseServe(tc.args)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tc.want, c.limits(c.planMemory(0))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestServeTakesTheRequestSizeFromEitherVariable(t *testing.T) {
	for _, variable := range []string{"MAX_RECV_MESSAGE_SIZE", "FUNCTION_GO_TEMPLATING_MAX_RECV_MESSAGE_SIZE"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, "8")
			if c, err := parseServe(""); err != nil || c.MaxRecvMessageSize != 8 {
				t.Errorf("got %d and the error %v, want 8", c.MaxRecvMessageSize, err)
			}
		})
	}
}

func TestServeRefusesBadFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--max-depth=2001":             "--max-depth must be from 1 to 2000, not 2001",
		"--max-heavy-calls=0":          "--max-heavy-calls must be from 1",
		"--max-render-memory=0":        "--max-render-memory must be from 1",
		"--max-render-time=0s":         "--max-render-time must be above 0",
		"--max-response-size=-1":       "--max-response-size must be from 1",
		"--max-recv-message-size=4096": "--max-recv-message-size must be from 1 to 2047",
		"--template-cache-size=0":      "--template-cache-size must be from 1",
		"--ttl=soon":                   "--ttl",
	} {
		t.Run(args, func(t *testing.T) {
			if _, err := parseServe(args); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want an error with %q", err, want)
			}
		})
	}
}

func TestDeepestNestingFitsTheStack(t *testing.T) {
	c, err := parseServe("--max-render-time=5m --max-depth=" + strconv.Itoa(flags.DeepestNesting))
	if err != nil {
		t.Fatal(err)
	}
	// Loops take the most stack for each level.
	const loops = 500
	body := strings.Repeat("{{ range until 1 }}", loops) + `{{ include "f" . }}` + strings.Repeat("{{ end }}", loops)
	req, err := measure.Inline(`{{ define "f" }}`+body+`{{ end }}{{ include "f" . }}`, nil)
	if err != nil {
		t.Fatal(err)
	}
	rsp, err := c.newFunction(c.planMemory(0), nil).RunFunction(t.Context(), req)
	if results := rsp.GetResults(); len(results) != 1 || !strings.Contains(results[0].GetMessage(), " limit of ") {
		t.Errorf("got %v and the error %v, want a limit's Fatal", results, err)
	}
}

func TestServeNeedsCertificatesOrInsecure(t *testing.T) {
	t.Setenv("TLS_SERVER_CERTS_DIR", "")
	c, err := parseServe("")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := c.credentials(nil); err == nil || !strings.Contains(err.Error(), "--tls-certs-dir") {
		t.Errorf("got %v, want an error that names --tls-certs-dir", err)
	}
}

func TestServeLogsNoContentsAndOutlivesATakenMetricsPort(t *testing.T) {
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = taken.Close() }()
	socket := filepath.Join(t.TempDir(), "s")
	c, err := parseServe("--debug --insecure --ttl=7s --network=unix --metrics-address=" + taken.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	c.Address = socket
	var log bytes.Buffer
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	served := make(chan error)
	go func() { served <- c.serve(ctx, c.planMemory(0), c.logger(&log)) }()

	conn, err := grpc.NewClient("unix:"+socket, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	for _, template := range []string{"# hunter2", `{{ fail "hunter2" }}`} {
		req, err := measure.Inline(template, measure.Object{"password": "hunter2"})
		if err != nil {
			t.Fatal(err)
		}
		rsp, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(ctx, req, grpc.WaitForReady(true))
		if got := rsp.GetMeta().GetTtl().AsDuration(); got != 7*time.Second {
			t.Errorf("got the TTL %s and the error %v, want 7s", got, err)
		}
	}
	stop()
	if err := <-served; err != nil {
		t.Errorf("serve() = %v", err)
	}

	for _, want := range []string{"Serving without metrics", `"xr":"team/xr","outcome":"Rendered"`, `"xr":"team/xr","outcome":"Fatal"`} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, &log)
		}
	}
	if strings.Contains(log.String(), "hunter2") {
		t.Errorf("the log quotes the request:\n%s", &log)
	}
}
