package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/syncwaves/function-sync-waves/internal/cli/flags"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/server"
	"github.com/syncwaves/function-sync-waves/internal/step"
)

// command has function-go-templating's flags, and ours.
type command struct {
	program Program

	Debug          bool   `help:"Log each call, with its XR and outcome." short:"d"`
	Network        string `default:"tcp" help:"Kind of network to serve on: tcp, tcp4, tcp6 or unix."`
	Address        string `default:":9443" help:"Address to serve gRPC on."`
	TLSCertsDir    string `aliases:"tls-server-certs-dir" env:"TLS_SERVER_CERTS_DIR" help:"Folder with tls.crt and tls.key, and the ca.crt that clients must be signed by." placeholder:"DIR"`
	Insecure       bool   `help:"Serve anyone, without TLS. For development; it overrides --tls-certs-dir."`
	MetricsAddress string `default:":8080" help:"Address to serve Prometheus metrics on. Empty turns that off."`

	TTL            time.Duration `default:"1m" help:"How long Crossplane may keep a response, unless the input or the XR says otherwise."`
	DefaultSource  string        `env:"FUNCTION_GO_TEMPLATING_DEFAULT_SOURCE" help:"Folder of templates for a step whose input names no source." placeholder:"DIR"`
	DefaultOptions string        `env:"FUNCTION_GO_TEMPLATING_DEFAULT_OPTIONS" help:"Template options for a step whose input has none, separated by commas." placeholder:"OPTIONS"`
	NoDNS          bool          `help:"Make getHostByName fail, so that no template can send a DNS query." name:"no-dns"`

	MaxRecvMessageSize int           `default:"4" env:"MAX_RECV_MESSAGE_SIZE,FUNCTION_GO_TEMPLATING_MAX_RECV_MESSAGE_SIZE" group:"Limits" help:"Size of a request, in MiB."`
	MaxResponseSize    int           `default:"${response}" group:"Limits" help:"Size of a response, in MiB. Crossplane accepts no more than the default."`
	MaxRenderTime      time.Duration `default:"${time}" group:"Limits" help:"Time for one call."`
	MaxRenderMemory    *int          `group:"Limits" help:"Memory for one call's values and output, in MiB. The default is ${memory}, or less in a small container." placeholder:"${memory}"`
	MaxDepth           int           `default:"${depth}" group:"Limits" help:"Nesting of helpers, and of data."`
	MaxHeavyCalls      int           `default:"${heavy}" group:"Limits" help:"How many calls may use much memory at once, and how many much time. The others wait."`
	MaxMemory          *int          `group:"Limits" help:"Memory of the whole server, in MiB, which the other defaults are fitted to. The default is the container's limit." placeholder:"MIB"`
	TemplateCacheSize  *int          `group:"Limits" help:"Memory for compiled templates, in MiB. The default is 64, or follows the container's limit." placeholder:"64"`
}

// Validate is called by kong.
func (c *command) Validate() error {
	return errors.Join(
		flags.CheckRenderTime(c.MaxRenderTime),
		flags.CheckRange("--max-recv-message-size", &c.MaxRecvMessageSize, flags.LargestMessage),
		flags.CheckRange("--max-response-size", &c.MaxResponseSize, flags.LargestMessage),
		flags.CheckRange("--max-render-memory", c.MaxRenderMemory, flags.LargestMemory),
		flags.CheckRange("--max-memory", c.MaxMemory, flags.LargestMemory),
		flags.CheckRange("--template-cache-size", c.TemplateCacheSize, flags.LargestMemory),
		flags.CheckRange("--max-depth", &c.MaxDepth, flags.DeepestNesting),
		flags.CheckRange("--max-heavy-calls", &c.MaxHeavyCalls, flags.MostHeavyCalls),
	)
}

// Run serves until SIGTERM or SIGINT.
func (c *command) Run() error {
	ctx, restoreSignals := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer restoreSignals()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, restoreSignals)

	memory := c.planMemory(server.ContainerMemory())
	memory.TuneCollector()
	return c.serve(ctx, memory, c.logger(os.Stderr))
}

func (c *command) serve(ctx context.Context, memory server.MemoryPlan, log *slog.Logger) error {
	metrics := server.NewMetrics()
	srv, err := c.newServer(memory, metrics, log)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, c.Network, c.Address)
	if err != nil {
		return fmt.Errorf("cannot serve on --address: %w", err)
	}
	if c.MetricsAddress != "" {
		stopMetrics := metrics.Publish(ctx, c.MetricsAddress, log)
		defer stopMetrics()
	}
	log.Info("Serving", "version", c.program.Version(), "address", listener.Addr().String(), "tls", !c.Insecure,
		"threads", runtime.GOMAXPROCS(0), "calls", memory.Calls, "renderMemoryMiB", memory.PerCall/limit.MiB,
		"templateCacheMiB", memory.Cache/limit.MiB, "softLimitMiB", memory.Heap/limit.MiB)
	return srv.Serve(ctx, listener)
}

func (c *command) newServer(memory server.MemoryPlan, metrics *server.Metrics, log *slog.Logger) (*server.Server, error) {
	transport, err := c.credentials(log)
	if err != nil {
		return nil, err
	}
	fn := c.newFunction(memory, func(call function.Report) {
		metrics.Observe(call.Outcome)
		switch {
		case call.CacheHit:
			metrics.ObserveHit(call.Render)
		case call.CacheMiss:
			metrics.ObserveMiss(call.Render, call.CacheSize)
		}
		logCall(log, call)
	})
	return server.New(fn, server.Options{
		Credentials: transport,
		MaxRequest:  c.MaxRecvMessageSize * limit.MiB,
		MaxCalls:    memory.Calls,
		Metrics:     metrics,
		Log:         log,
	}), nil
}

func (c *command) newFunction(memory server.MemoryPlan, observe func(function.Report)) server.Function {
	return c.program.NewFunction(function.NewRunner(function.Options{
		Defaults:  step.Defaults{TTL: &c.TTL, Source: c.DefaultSource, Options: c.DefaultOptions},
		Pool:      limit.NewPool(c.limits(memory), c.MaxHeavyCalls),
		CacheSize: memory.Cache,
		Observe:   observe,
	}))
}

func (c *command) credentials(log *slog.Logger) (credentials.TransportCredentials, error) {
	switch {
	case c.Insecure:
		return insecure.NewCredentials(), nil
	case c.TLSCertsDir == "":
		return nil, errors.New("cannot serve without certificates: give --tls-certs-dir, or --insecure for development (see --help)")
	default:
		return server.MutualTLS(c.TLSCertsDir, log)
	}
}

func (c *command) planMemory(container int64) server.MemoryPlan {
	chosen := server.MemoryPlan{PerCall: inBytes(c.MaxRenderMemory), Cache: inBytes(c.TemplateCacheSize)}
	return server.PlanMemory(cmp.Or(inBytes(c.MaxMemory), container), chosen, c.MaxHeavyCalls)
}

// inBytes returns 0 for a flag that isn't given.
func inBytes(mebibytes *int) int64 {
	if mebibytes == nil {
		return 0
	}
	return int64(*mebibytes) * limit.MiB
}

func (c *command) limits(memory server.MemoryPlan) limit.Limits {
	return limit.Limits{Time: c.MaxRenderTime, Memory: memory.PerCall, Depth: c.MaxDepth, Response: c.MaxResponseSize * limit.MiB, NoDNS: c.NoDNS}
}

func (c *command) logger(out io.Writer) *slog.Logger {
	level := slog.LevelInfo
	if c.Debug {
		level = slog.LevelDebug
	}
	return slog.New(slog.NewJSONHandler(out, &slog.HandlerOptions{Level: level}))
}

// logCall logs no message of the response, since those quote the template.
func logCall(log *slog.Logger, call function.Report) {
	level := slog.LevelDebug
	if call.Outcome == "Fatal" {
		level = slog.LevelWarn
	}
	log.LogAttrs(context.Background(), level, "Ran the function",
		slog.String("xr", call.XR), slog.String("outcome", call.Outcome),
		slog.Float64("renderSeconds", call.Render.Seconds()), slog.Bool("cacheHit", call.CacheHit))
}
