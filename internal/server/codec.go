package server

import (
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
	// The request's strings will point into this copy, which gRPC never sees.
	*in = data.Materialize()
	return nil
}

func (c grpcCodec) Marshal(v any) (mem.BufferSlice, error) {
	if out, ours := v.(encoded); ours {
		return mem.BufferSlice{mem.SliceBuffer(out)}, nil
	}
	return c.CodecV2.Marshal(v)
}
