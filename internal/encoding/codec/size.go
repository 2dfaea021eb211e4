package codec

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// Size returns how many bytes Encode writes for rsp.
func Size(rsp *fnv1.RunFunctionResponse) int {
	// Encode reports the error of an envelope that can't be encoded.
	envelope, _ := encodeEnvelope(rsp, proto.MarshalOptions{})
	usual := wire.WriterIn(make([]byte, 256))
	writeUsual(&usual, rsp)
	size := usual.Len() + len(envelope) + structSize(rsp.GetContext()) + structSize(rsp.GetOutput())
	if desired := rsp.GetDesired(); desired != nil {
		size += stateSize(desired)
	}
	return size
}

func stateSize(state *fnv1.State) int {
	size := len(unknownFields(state))
	for name, resource := range state.GetResources() {
		size += wire.FieldSize(wire.TextSize(name) + resourceSize(resource))
	}
	if composite := state.GetComposite(); composite != nil {
		size += resourceSize(composite)
	}
	return wire.FieldSize(size)
}

func resourceSize(resource *fnv1.Resource) int {
	size := len(unknownFields(resource)) + structSize(resource.GetResource())
	if ready := resource.GetReady(); ready != fnv1.Ready_READY_UNSPECIFIED {
		size += 1 + protowire.SizeVarint(bits(ready))
	}
	for key, value := range resource.GetConnectionDetails() {
		size += wire.FieldSize(wire.TextSize(key) + wire.FieldSize(len(value)))
	}
	return wire.FieldSize(size)
}

func structSize(s *structpb.Struct) int {
	if s == nil {
		return 0
	}
	return wire.FieldSize(wire.StructSize(s))
}
