// Package server serves a composition function to Crossplane: gRPC over mutual
// TLS, with health, metrics and a bound on what concurrent calls hold.
package server

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	fnv1beta1 "github.com/crossplane/function-sdk-go/proto/v1beta1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	healthv1 "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"
)

const (
	// stopTimeout ends a graceful stop before Kubernetes' default 30 s do.
	stopTimeout = 25 * time.Second

	// A call that isn't admitted yet can send only a stream's window, so these two
	// bound what one connection can park here. Fixed windows also save the pings
	// with which gRPC would size them.
	maxStreams       = 256
	streamWindow     = 256 << 10
	connectionWindow = 8 << 20

	// streamWorkers are goroutines that keep their grown stacks between calls.
	streamWorkers = 4
	socketBuffer  = 64 << 10
)

// A Function answers one request.
type Function interface {
	RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error)
}

// Options configure a Server. All are required.
type Options struct {
	Credentials credentials.TransportCredentials
	// MaxRequest is the size of the largest request, in bytes.
	MaxRequest int
	// MaxCalls is how many calls run at once. The others queue.
	MaxCalls int
	Metrics  *Metrics
	Log      *slog.Logger
}

// A Server serves one Function under gRPC v1 and v1beta1.
type Server struct {
	grpc   *grpc.Server
	health *health.Server
	log    *slog.Logger
}

// New returns a Server for fn.
func New(fn Function, o Options) *Server {
	s := &Server{health: health.NewServer(), log: o.Log}
	s.grpc = grpc.NewServer(
		grpc.Creds(o.Credentials),
		grpc.ForceServerCodecV2(newGRPCCodec()),
		grpc.MaxRecvMsgSize(o.MaxRequest),
		grpc.MaxConcurrentStreams(maxStreams),
		grpc.StaticStreamWindowSize(streamWindow),
		grpc.StaticConnWindowSize(connectionWindow),
		grpc.NumStreamWorkers(streamWorkers),
		grpc.ReadBufferSize(socketBuffer),
		grpc.WriteBufferSize(socketBuffer),
		grpc.UnaryInterceptor(o.Metrics.grpc.UnaryServerInterceptor()),
	)
	calls := newHandler(fn, o)
	for _, generated := range []*grpc.ServiceDesc{&fnv1.FunctionRunnerService_ServiceDesc, &fnv1beta1.FunctionRunnerService_ServiceDesc} {
		s.grpc.RegisterService(calls.service(generated), nil)
		s.health.SetServingStatus(generated.ServiceName, healthv1.HealthCheckResponse_SERVING)
	}
	healthv1.RegisterHealthServer(s.grpc, s.health)
	reflection.Register(s.grpc)
	o.Metrics.grpc.InitializeMetrics(s.grpc)
	return s
}

// Serve answers calls until ctx ends, and then finishes those in flight.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	failed := make(chan error, 1)
	go func() { failed <- s.grpc.Serve(listener) }()
	select {
	case err := <-failed:
		s.grpc.Stop()
		return fmt.Errorf("cannot accept connections: %w", err)
	case <-ctx.Done():
		s.stop()
		return nil
	}
}

func (s *Server) stop() {
	s.log.Info("Stopping once the calls in flight are done")
	s.health.Shutdown()
	stopped := make(chan struct{})
	go func() {
		s.grpc.GracefulStop()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-time.After(stopTimeout):
		s.log.Warn("Cancelling the calls that are still in flight", "waited", stopTimeout.String())
		// Stop may block for as long as a call ignores its cancellation.
		go s.grpc.Stop()
	}
}
