package server

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	fnv1beta1 "github.com/crossplane/function-sdk-go/proto/v1beta1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	reflectionv1 "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire/wiretest"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// A fixture is a server on loopback. Its function returns the desired state that
// it is given, after doing what the request's tag says.
type fixture struct {
	address  string
	metrics  *Metrics
	log      logBuffer
	blocked  chan struct{}
	unblock  func()
	released chan struct{}
	stop     func()
	stopped  func() error
}

func (f *fixture) RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	switch req.GetMeta().GetTag() {
	case "panic":
		panic("the password is hunter2")
	case "block":
		f.blocked <- struct{}{}
		select {
		case <-f.released:
		case <-ctx.Done():
		}
	}
	return &fnv1.RunFunctionResponse{Desired: req.GetDesired()}, nil
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(line)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func newFixture() *fixture {
	f := &fixture{metrics: NewMetrics(), blocked: make(chan struct{}, 100), released: make(chan struct{})}
	f.unblock = sync.OnceFunc(func() { close(f.released) })
	return f
}

func start(t *testing.T, transport credentials.TransportCredentials) *fixture {
	t.Helper()
	f := newFixture()
	f.serve(t, f, transport)
	return f
}

func (f *fixture) serve(t *testing.T, fn Function, transport credentials.TransportCredentials) {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	f.address = listener.Addr().String()
	srv := New(fn, Options{
		Credentials: transport, MaxRequest: limit.MiB, MaxCalls: defaultCalls,
		Metrics: f.metrics, Log: slog.New(slog.NewJSONHandler(&f.log, nil)),
	})
	ctx, stop := context.WithCancel(t.Context())
	result := make(chan error)
	go func() { result <- srv.Serve(ctx, listener) }()
	f.stop, f.stopped = stop, sync.OnceValue(func() error { return <-result })
	t.Cleanup(func() {
		if err := f.stopped(); err != nil {
			t.Errorf("Serve() = %v", err)
		}
	})
}

func (f *fixture) dial(t *testing.T, transport credentials.TransportCredentials) *grpc.ClientConn {
	t.Helper()
	conn, err := grpc.NewClient(f.address, grpc.WithTransportCredentials(transport))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func startInsecure(t *testing.T) (*fixture, *grpc.ClientConn) {
	t.Helper()
	f := start(t, insecure.NewCredentials())
	return f, f.dial(t, insecure.NewCredentials())
}

func (f *fixture) scrape(ctx context.Context) string {
	page := httptest.NewRecorder()
	f.metrics.handler().ServeHTTP(page, httptest.NewRequestWithContext(ctx, http.MethodGet, "/metrics", nil))
	return page.Body.String()
}

func (f *fixture) awaitMetric(t *testing.T, line string) {
	t.Helper()
	await(t, line, func() bool { return strings.Contains(f.scrape(t.Context()), "\n"+line+"\n") })
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}

func call(ctx context.Context, conn *grpc.ClientConn, tag, template string) error {
	_, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(ctx, &fnv1.RunFunctionRequest{
		Meta:  &fnv1.RequestMeta{Tag: tag},
		Input: &structpb.Struct{Fields: map[string]*structpb.Value{"template": structpb.NewStringValue(template)}},
	})
	return err
}

func checkCode(t *testing.T, err error, want codes.Code) {
	t.Helper()
	if status.Code(err) != want {
		t.Errorf("got %v, want the code %s", err, want)
	}
}

func TestServesBothVersionsConcurrently(t *testing.T) {
	_, conn := startInsecure(t)
	var clients sync.WaitGroup
	for seed := range uint64(8) {
		clients.Go(func() {
			g := wiretest.New(seed)
			for range 20 {
				want := g.Struct(4)
				want.Fields["padding"] = structpb.NewStringValue(strings.Repeat("x", g.IntN(2*streamWindow)))
				v1, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(t.Context(),
					&fnv1.RunFunctionRequest{Desired: &fnv1.State{Composite: &fnv1.Resource{Resource: want}}})
				if err != nil || !proto.Equal(want, v1.GetDesired().GetComposite().GetResource()) {
					t.Errorf("v1 gave another resource, or the error %v", err)
				}
				beta, err := fnv1beta1.NewFunctionRunnerServiceClient(conn).RunFunction(t.Context(),
					&fnv1beta1.RunFunctionRequest{Desired: &fnv1beta1.State{Composite: &fnv1beta1.Resource{Resource: want}}})
				if err != nil || !proto.Equal(want, beta.GetDesired().GetComposite().GetResource()) {
					t.Errorf("v1beta1 gave another resource, or the error %v", err)
				}
			}
		})
	}
	clients.Wait()
}

func TestFailedCallsLeaveNothingHeld(t *testing.T) {
	f, conn := startInsecure(t)
	for range 2 * largestRequests {
		checkCode(t, call(t.Context(), conn, "panic", ""), codes.Internal)
		checkCode(t, call(t.Context(), conn, "", strings.Repeat("x", limit.MiB)), codes.ResourceExhausted)
	}
	checkCode(t, call(t.Context(), conn, "", ""), codes.OK)
	if log := f.log.String(); !strings.Contains(log, "RunFunction") || strings.Contains(log, "hunter2") {
		t.Errorf("the log must have the panic's stack, and not its value:\n%s", log)
	}
}

func TestFloodQueuesWhileOtherCallsRun(t *testing.T) {
	cases := map[string]struct {
		template   func(i int) string
		wantQueued string
	}{
		"OneTemplate":      {func(int) string { return "runaway" }, "34"},
		"EverNewTemplates": {func(i int) string { return strings.Repeat("x", i) }, "28"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			f, flooder := startInsecure(t)
			var flood sync.WaitGroup
			for i := range 40 {
				flood.Go(func() { checkCode(t, call(t.Context(), flooder, "block", tc.template(i)), codes.OK) })
			}
			f.awaitMetric(t, "function_sync_waves_queued_calls "+tc.wantQueued)
			checkCode(t, call(t.Context(), f.dial(t, insecure.NewCredentials()), "", tc.template(0)), codes.OK)
			if tc.template(0) == tc.template(1) {
				checkCode(t, call(t.Context(), flooder, "", "ordinary"), codes.OK)
			}
			f.unblock()
			flood.Wait()
		})
	}
}

func TestLargeContextsAreDecodedInTheirTurn(t *testing.T) {
	f, conn := startInsecure(t)
	// It has 0.8 MB on the wire, and takes 70 MB when decoded.
	large := &structpb.ListValue{Values: slices.Repeat([]*structpb.Value{structpb.NewStructValue(&structpb.Struct{})}, 200_000)}
	req := &fnv1.RunFunctionRequest{
		Meta:    &fnv1.RequestMeta{Tag: "block"},
		Context: &structpb.Struct{Fields: map[string]*structpb.Value{"large": structpb.NewListValue(large)}},
	}
	var flood sync.WaitGroup
	for range 10 {
		flood.Go(func() {
			_, err := fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(t.Context(), req)
			checkCode(t, err, codes.OK)
		})
	}
	f.awaitMetric(t, "function_sync_waves_queued_calls 8")
	<-f.blocked
	<-f.blocked
	runtime.GC()
	var stats runtime.MemStats
	if runtime.ReadMemStats(&stats); stats.HeapAlloc > 200*limit.MiB {
		t.Errorf("the heap has %d MiB", stats.HeapAlloc/limit.MiB)
	}
	checkCode(t, call(t.Context(), conn, "", "ordinary"), codes.OK)
	f.unblock()
	flood.Wait()
}

func TestCancelledCallsLeaveTheQueue(t *testing.T) {
	f, conn := startInsecure(t)
	ctx, cancel := context.WithCancel(t.Context())
	var flood sync.WaitGroup
	for range 20 {
		flood.Go(func() { checkCode(t, call(ctx, conn, "block", ""), codes.Canceled) })
	}
	f.awaitMetric(t, "function_sync_waves_queued_calls 14")
	cancel()
	flood.Wait()
	f.awaitMetric(t, "function_sync_waves_queued_calls 0")
	checkCode(t, call(t.Context(), conn, "", ""), codes.OK)
}

func TestStopFinishesCallsInFlight(t *testing.T) {
	f, conn := startInsecure(t)
	result := make(chan error)
	go func() { result <- call(t.Context(), conn, "block", "") }()
	<-f.blocked
	f.stop()
	await(t, "a refused call", func() bool { return status.Code(call(t.Context(), conn, "", "")) == codes.Unavailable })
	f.unblock()
	checkCode(t, <-result, codes.OK)
}

func TestHealth(t *testing.T) {
	_, conn := startInsecure(t)
	for _, service := range []string{"", fnv1.FunctionRunnerService_ServiceDesc.ServiceName} {
		got, err := healthv1.NewHealthClient(conn).Check(t.Context(), &healthv1.HealthCheckRequest{Service: service})
		if got.GetStatus() != healthv1.HealthCheckResponse_SERVING {
			t.Errorf("Check(%q) = %v, %v, want SERVING", service, got, err)
		}
	}
}

func TestReflection(t *testing.T) {
	_, conn := startInsecure(t)
	stream, err := reflectionv1.NewServerReflectionClient(conn).ServerReflectionInfo(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if err := stream.Send(&reflectionv1.ServerReflectionRequest{MessageRequest: &reflectionv1.ServerReflectionRequest_ListServices{}}); err != nil {
		t.Fatal(err)
	}
	got, err := stream.Recv()
	if !slices.ContainsFunc(got.GetListServicesResponse().GetService(), func(s *reflectionv1.ServiceResponse) bool {
		return s.GetName() == fnv1.FunctionRunnerService_ServiceDesc.ServiceName
	}) {
		t.Errorf("got %v, %v, want the function among the services", got, err)
	}
}

func TestMetrics(t *testing.T) {
	f, conn := startInsecure(t)
	checkCode(t, call(t.Context(), conn, "", ""), codes.OK)
	for _, outcome := range []string{"Waiting", "Waiting", "Fatal", "Complete"} {
		f.metrics.Observe(outcome)
	}
	f.metrics.ObserveMiss(time.Millisecond, 4096)
	f.metrics.ObserveHit(time.Second)
	f.metrics.ObserveHit(time.Second)

	const method = `grpc_method="RunFunction",grpc_service="apiextensions.fn.proto.v1.FunctionRunnerService",grpc_type="unary"`
	for _, line := range []string{
		`grpc_server_started_total{` + method + `} 1`,
		`grpc_server_msg_received_total{` + method + `} 1`,
		`grpc_server_msg_sent_total{` + method + `} 1`,
		`grpc_server_handled_total{grpc_code="OK",` + method + `} 1`,
		`grpc_server_handled_total{grpc_code="Internal",` + method + `} 0`,
		`function_sync_waves_outcomes_total{reason="Waiting"} 2`,
		`function_sync_waves_template_cache_lookups_total{result="hit"} 2`,
		`function_sync_waves_template_cache_lookups_total{result="miss"} 1`,
		`function_sync_waves_template_cache_bytes 4096`,
		`function_sync_waves_render_duration_seconds_bucket{le="0.001"} 1`,
	} {
		f.awaitMetric(t, line)
	}
}
