package server

import (
	"context"
	"fmt"
	"hash/maphash"
	"log/slog"
	"runtime/debug"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/syncwaves/function-sync-waves/internal/encoding/codec"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// largestRequests is how many requests of the largest size fit in memory at once.
const largestRequests = 32

// A handler takes a call through admission to the function.
type handler struct {
	fn      Function
	log     *slog.Logger
	metrics *Metrics

	maxRequest, maxCalls int
	// requestBytes bounds the requests in memory, and calls those that run.
	requestBytes, calls *quota
	seed                maphash.Seed
}

func newHandler(fn Function, o Options) *handler {
	return &handler{
		fn: fn, log: o.Log, metrics: o.Metrics,
		maxRequest: o.MaxRequest, maxCalls: o.MaxCalls,
		requestBytes: newQuota(largestRequests * o.MaxRequest),
		calls:        newQuota(o.MaxCalls),
		seed:         maphash.MakeSeed(),
	}
}

// service returns the generated service, with its one method served by h. To a
// client the method stays unary. We register it as a stream because gRPC reads
// a unary request into memory before any handler can make it wait.
func (h *handler) service(generated *grpc.ServiceDesc) *grpc.ServiceDesc {
	method := generated.Methods[0].MethodName
	info := &grpc.UnaryServerInfo{FullMethod: "/" + generated.ServiceName + "/" + method}
	count := h.metrics.grpc.UnaryServerInterceptor()
	serve := func(_ any, stream grpc.ServerStream) error {
		rsp, err := count(stream.Context(), nil, info, func(ctx context.Context, _ any) (any, error) { return h.handle(ctx, stream) })
		if err != nil {
			return err
		}
		// SendMsg doesn't wait for a slow client. With nothing after it, the response and
		// its status mostly leave in one write.
		return stream.SendMsg(rsp)
	}
	return &grpc.ServiceDesc{
		ServiceName: generated.ServiceName,
		Metadata:    generated.Metadata,
		Streams:     []grpc.StreamDesc{{StreamName: method, Handler: serve}},
	}
}

func (h *handler) handle(ctx context.Context, stream grpc.ServerStream) (_ encoded, err error) {
	defer h.survive(&err)

	connection, _ := peer.FromContext(ctx)
	memory, err := h.acquire(ctx, h.requestBytes, holder{connection: connection}, h.maxRequest)
	if err != nil {
		return nil, err
	}
	defer memory.release()
	var data encoded
	if err := stream.RecvMsg(&data); err != nil {
		return nil, err
	}
	memory.shrink(min(cap(data), h.maxRequest))

	// Crossplane sends every tenant's calls down one connection. Their inputs tell
	// one Composition's from another's.
	glance := codec.GlanceAt(data, h.seed)
	turn, err := h.acquire(ctx, h.calls, holder{connection: connection, input: glance.Input}, h.turnsFor(glance))
	if err != nil {
		return nil, err
	}
	defer turn.release()
	req, err := codec.Decode(data)
	if err != nil {
		return nil, status.Errorf(codes.Internal, "cannot decode the request: %v", err)
	}
	rsp, err := h.fn.RunFunction(ctx, req)
	if err != nil {
		return nil, err
	}
	w := wire.WriterIn(make([]byte, codec.Size(rsp)))
	if err := codec.Encode(&w, rsp); err != nil {
		return nil, status.Error(codes.Internal, err.Error())
	}
	return w.Bytes(), nil
}

// turnsFor counts a request that is large once decoded as several calls. It
// leaves some turns to the others.
func (h *handler) turnsFor(request codec.Glance) int {
	return min(1+int(request.Decoded/lightCall), max(1, h.maxCalls*3/4))
}

func (h *handler) acquire(ctx context.Context, q *quota, who holder, amount int) (*share, error) {
	s := q.request(who, amount)
	if s.granted == nil {
		return s, nil
	}
	h.metrics.queued.Inc()
	defer h.metrics.queued.Dec()
	select {
	case <-s.granted:
		return s, nil
	case <-ctx.Done():
		s.release()
		return nil, status.FromContextError(ctx.Err()).Err()
	}
}

// survive turns a panic into the call's error. A panic's value may quote the
// request, so only its type is logged.
func (h *handler) survive(err *error) {
	if cause := recover(); cause != nil {
		h.log.Error("A call panicked", "type", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
		*err = status.Error(codes.Internal, "the function panicked; its log has the stack")
	}
}
