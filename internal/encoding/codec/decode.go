// Package codec decodes requests and encodes responses as the stock protobuf
// codec does, but spends nothing on the resources that pass through unread.
package codec

import (
	"unicode/utf8"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// The tags of the fields that the codec handles itself, which v1 and v1beta1 share.
const (
	tagRequestMeta     = 1<<3 | wire.Delimited
	tagRequestObserved = 2<<3 | wire.Delimited
	tagRequestDesired  = 3<<3 | wire.Delimited
	tagRequestInput    = 4<<3 | wire.Delimited
	tagRequestContext  = 5<<3 | wire.Delimited
	tagRequestExtra    = 6<<3 | wire.Delimited
	tagRequestRequired = 8<<3 | wire.Delimited

	tagResponseMeta      = 1<<3 | wire.Delimited
	tagResponseDesired   = 2<<3 | wire.Delimited
	tagResponseContext   = 4<<3 | wire.Delimited
	tagResponseCondition = 6<<3 | wire.Delimited
	tagResponseOutput    = 7<<3 | wire.Delimited

	tagMetaTag = 1<<3 | wire.Delimited
	tagMetaTTL = 2<<3 | wire.Delimited

	tagDurationSeconds = 1<<3 | wire.Varint
	tagDurationNanos   = 2<<3 | wire.Varint

	tagConditionType    = 1<<3 | wire.Delimited
	tagConditionStatus  = 2<<3 | wire.Varint
	tagConditionReason  = 3<<3 | wire.Delimited
	tagConditionMessage = 4<<3 | wire.Delimited
	tagConditionTarget  = 5<<3 | wire.Varint

	tagStateComposite = 1<<3 | wire.Delimited
	tagStateResources = 2<<3 | wire.Delimited

	tagResourcesItem = 1<<3 | wire.Delimited

	tagResourceObject  = 1<<3 | wire.Delimited
	tagResourceDetails = 2<<3 | wire.Delimited
	tagResourceReady   = 3<<3 | wire.Varint
)

// Decode returns the request that data encodes, with its input, its resources
// and the maps in its context packed (see package wire). The request keeps data,
// so the caller must not change it.
//
// Anything unusual goes to the stock decoder, whose result or error is returned.
func Decode(data []byte) (*fnv1.RunFunctionRequest, error) {
	req := &fnv1.RunFunctionRequest{}
	if decodeRequest(wire.String(data), req) {
		return req, nil
	}
	return req, proto.Unmarshal(data, req)
}

// An outcome is what became of one field.
type outcome uint8

const (
	decoded outcome = iota
	// stock leaves the field to the stock decoder.
	stock
	// unusual leaves the whole request to it.
	unusual
)

func decodedIf(ok bool) outcome {
	if ok {
		return decoded
	}
	return unusual
}

// decodeFields offers each length-delimited field to decode. The other fields,
// and those that it declines, unknown ones too, are merged into message.
func decodeFields(encoded string, message proto.Message, decode func(tag byte, content string) outcome) bool {
	for encoded != "" {
		if tag := encoded[0]; tag < 0x80 && tag&7 == wire.Delimited {
			content, rest, ok := wire.Cut(encoded)
			if !ok {
				return false
			}
			switch decode(tag, content) {
			case decoded:
				encoded = rest
				continue
			case unusual:
				return false
			case stock:
			}
		}
		size, ok := mergeField(wire.Bytes(encoded), message)
		if !ok {
			return false
		}
		encoded = encoded[size:]
	}
	return true
}

func mergeField(encoded []byte, message proto.Message) (size int, ok bool) {
	number, _, size := protowire.ConsumeField(encoded)
	// A padded tag may stand for one of ours, and merge into a packed Struct.
	if padded := size > 0 && encoded[0] >= 0x80 && protowire.SizeTag(number) == 1; size < 0 || padded {
		return 0, false
	}
	return size, proto.UnmarshalOptions{Merge: true}.Unmarshal(encoded[:size], message) == nil
}

func decodeRequest(encoded string, req *fnv1.RunFunctionRequest) bool {
	return decodeFields(encoded, req, func(tag byte, content string) outcome {
		switch tag {
		case tagRequestMeta:
			return once(&req.Meta, content, decodeMeta)
		case tagRequestObserved:
			return once(&req.Observed, content, decodeState)
		case tagRequestDesired:
			return once(&req.Desired, content, decodeState)
		case tagRequestInput:
			return once(&req.Input, content, decodePacked)
		case tagRequestContext:
			return once(&req.Context, content, decodeShallow)
		case tagRequestExtra:
			return entry(&req.ExtraResources, content, decodeResources) //nolint:staticcheck // Crossplane 1 sends only this one.
		case tagRequestRequired:
			return entry(&req.RequiredResources, content, decodeResources)
		default:
			return stock
		}
	})
}

func decodeMeta(encoded string) (*fnv1.RequestMeta, bool) {
	meta := &fnv1.RequestMeta{}
	return meta, decodeFields(encoded, meta, func(tag byte, content string) outcome {
		if tag != tagMetaTag || !utf8.ValidString(content) {
			return stock
		}
		meta.Tag = content
		return decoded
	})
}

func decodeState(encoded string) (*fnv1.State, bool) {
	state := &fnv1.State{}
	return state, decodeFields(encoded, state, func(tag byte, content string) outcome {
		switch tag {
		case tagStateComposite:
			return once(&state.Composite, content, decodeResource)
		case tagStateResources:
			return entry(&state.Resources, content, decodeResource)
		default:
			return stock
		}
	})
}

func decodeResources(encoded string) (*fnv1.Resources, bool) {
	list := &fnv1.Resources{}
	return list, decodeFields(encoded, list, func(tag byte, content string) outcome {
		if tag != tagResourcesItem {
			return stock
		}
		item, ok := decodeResource(content)
		list.Items = append(list.Items, item)
		return decodedIf(ok)
	})
}

// resourceParts share an allocation, as a request has many.
type resourceParts struct {
	resource fnv1.Resource
	object   structpb.Struct
}

func decodeResource(encoded string) (*fnv1.Resource, bool) {
	parts := &resourceParts{}
	return &parts.resource, decodeFields(encoded, &parts.resource, func(tag byte, content string) outcome {
		switch {
		case tag == tagResourceDetails:
			return decodeDetail(&parts.resource, content)
		case tag != tagResourceObject:
			return stock
		case parts.resource.Resource != nil || !wire.Sound(content):
			return unusual
		}
		parts.resource.Resource = &parts.object
		wire.Pack(&parts.object, content)
		return decoded
	})
}

func decodeDetail(r *fnv1.Resource, entry string) outcome {
	key, detail, ok := wire.CutEntry(entry)
	if !ok {
		return stock
	}
	if r.ConnectionDetails == nil {
		r.ConnectionDetails = map[string][]byte{}
	}
	r.ConnectionDetails[key] = wire.Bytes(detail)
	return decoded
}

func decodePacked(encoded string) (*structpb.Struct, bool) {
	return object.OfEncoded(encoded).Packed(), wire.Sound(encoded)
}

func decodeShallow(encoded string) (*structpb.Struct, bool) {
	if !wire.Sound(encoded) {
		return nil, false
	}
	return object.OfEncoded(encoded).Shallow(), true
}

// once decodes a singular field. A second occurrence would have to be merged.
func once[M any](field **M, content string, decode func(string) (*M, bool)) outcome {
	if *field != nil {
		return unusual
	}
	message, ok := decode(content)
	*field = message
	return decodedIf(ok)
}

// entry decodes one entry of a map field.
func entry[M any](field *map[string]*M, content string, decode func(string) (*M, bool)) outcome {
	key, value, ok := wire.CutEntry(content)
	if !ok {
		return unusual
	}
	if *field == nil {
		*field = map[string]*M{}
	}
	(*field)[key], ok = decode(value)
	return decodedIf(ok)
}
