package server

import (
	"bytes"

	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
)

// encoded is a request or a response as bytes. Decoded, a request may take fifty times the memory.
type encoded []byte

// A grpcCodec passes the function's messages on as bytes, and gives those of the
// other services to the stock codec that it embeds.
type grpcCodec struct{ encoding.CodecV2 }

func newGRPCCodec() grpcCodec { return grpcCodec{encoding.GetCodecV2(proto.Name)} }

func (c grpcCodec) Unmarshal(data mem.BufferSlice, v any) error {
	in, ours := v.(*encoded)
	if !ours {
		return c.CodecV2.Unmarshal(data, v)
	}
	// gRPC clears and reuses its frames, so the request's strings must point into a copy.
	// Unlike Materialize, Join doesn't clear the memory that it is about to fill.
	frames := make([][]byte, len(data))
	for i, frame := range data {
		frames[i] = frame.ReadOnlyData()
	}
	*in = bytes.Join(frames, nil)
	return nil
}

func (c grpcCodec) Marshal(v any) (mem.BufferSlice, error) {
	if out, ours := v.(encoded); ours {
		return mem.BufferSlice{mem.SliceBuffer(out)}, nil
	}
	return c.CodecV2.Marshal(v)
}
