package server

import (
	"math/bits"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"

	"github.com/syncwaves/function-sync-waves/internal/encoding/codec"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// encoded is a request or a response as bytes. Decoded, a request may take fifty times the memory.
type encoded struct{ mem.Buffer }

// A grpcCodec passes the function's messages on as bytes, and gives those of the
// other services to the stock codec that it embeds.
type grpcCodec struct {
	encoding.CodecV2

	buffers bufferPool
	writers sync.Pool
}

func newGRPCCodec() *grpcCodec { return &grpcCodec{CodecV2: encoding.GetCodecV2(proto.Name)} }

func (c *grpcCodec) Unmarshal(data mem.BufferSlice, v any) error {
	in, ours := v.(*encoded)
	if !ours {
		return c.CodecV2.Unmarshal(data, v)
	}
	in.Buffer = data.MaterializeToBuffer(&c.buffers)
	return nil
}

func (c *grpcCodec) Marshal(v any) (mem.BufferSlice, error) {
	if out, ours := v.(*encoded); ours {
		return mem.BufferSlice{out.Buffer}, nil
	}
	return c.CodecV2.Marshal(v)
}

func (c *grpcCodec) encode(rsp *fnv1.RunFunctionResponse) (*encoded, error) {
	w, reused := c.writers.Get().(*wire.Writer)
	if !reused {
		w = &wire.Writer{}
	}
	defer c.writers.Put(w)
	w.Reset()
	if err := codec.Encode(w, rsp); err != nil {
		return nil, status.Error(codes.Internal, err.Error())
	}
	return &encoded{mem.Copy(w.Bytes(), &c.buffers)}, nil
}

// A bufferPool keeps buffers by powers of two. gRPC's own pools clear a whole buffer
// on each use, though all of it that is read is written first.
type bufferPool [bits.UintSize]sync.Pool

func (p *bufferPool) Get(length int) *[]byte {
	power := bits.Len(uint(max(length, 1) - 1)) //nolint:gosec // It isn't negative.
	buf, reused := p[power].Get().(*[]byte)
	if !reused {
		buf = new(make([]byte, 1<<power))
	}
	*buf = (*buf)[:length]
	return buf
}

func (p *bufferPool) Put(buf *[]byte) {
	if size := cap(*buf); size > 0 {
		p[bits.Len(uint(size))-1].Put(buf)
	}
}
