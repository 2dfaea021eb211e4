package codec

import (
	"bytes"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protopath"
	"google.golang.org/protobuf/reflect/protorange"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire/wiretest"
)

// fill sets random fields of message by its descriptor, so a field that a new
// SDK adds is tested too. Some messages get a field from the future.
func fill(g wiretest.Generator, message protoreflect.Message) protoreflect.Value {
	if _, isStruct := message.Interface().(*structpb.Struct); isStruct {
		return protoreflect.ValueOf(g.Struct(2).ProtoReflect())
	}
	fields := message.Descriptor().Fields()
	for i := range fields.Len() {
		switch field := fields.Get(i); {
		case g.IntN(4) == 0:
		case field.IsMap():
			entries := message.Mutable(field).Map()
			for range g.IntN(3) {
				entries.Set(protoreflect.ValueOf(g.Text()).MapKey(), randomValue(g, entries.NewValue()))
			}
		case field.IsList():
			items := message.Mutable(field).List()
			for range g.IntN(3) {
				items.Append(randomValue(g, items.NewElement()))
			}
		default:
			message.Set(field, randomValue(g, message.NewField(field)))
		}
	}
	if g.IntN(5) == 0 {
		message.SetUnknown([]byte(wiretest.Field(15, "new") + wiretest.Field(300, "newer") + "\x70\x01"))
	}
	return protoreflect.ValueOf(message)
}

func randomValue(g wiretest.Generator, zero protoreflect.Value) protoreflect.Value {
	switch content := zero.Interface().(type) {
	case protoreflect.Message:
		return fill(g, content)
	case string:
		return protoreflect.ValueOf(g.Text())
	case []byte:
		return protoreflect.ValueOf([]byte(g.Text() + "\xff"))
	case protoreflect.EnumNumber:
		return protoreflect.ValueOf(protoreflect.EnumNumber(g.Int32N(5) - 1))
	case int64:
		return protoreflect.ValueOf(g.Int64N(100))
	default:
		return zero
	}
}

func randomRequest(t testing.TB, g wiretest.Generator) []byte {
	t.Helper()
	req := &fnv1.RunFunctionRequest{}
	fill(g, req.ProtoReflect())
	return canonical(t, req)
}

// canonical serves to compare messages, where NaN must equal itself.
func canonical(t testing.TB, message proto.Message) []byte {
	t.Helper()
	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(message)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func checkEqual(t *testing.T, want, got proto.Message) {
	t.Helper()
	if !bytes.Equal(canonical(t, want), canonical(t, got)) {
		t.Fatalf("-want +got:\n%s", cmp.Diff(want, got, protocmp.Transform()))
	}
}

func eachResource(t *testing.T, message proto.Message, visit func(*fnv1.Resource)) {
	t.Helper()
	err := protorange.Range(message.ProtoReflect(), func(path protopath.Values) error {
		if m, ok := path.Index(-1).Value.Interface().(protoreflect.Message); ok {
			if resource, ok := m.Interface().(*fnv1.Resource); ok {
				visit(resource)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkDecode(t *testing.T, data []byte) {
	t.Helper()
	want := &fnv1.RunFunctionRequest{}
	wantErr := proto.Unmarshal(data, want)
	got, err := Decode(data)
	if wantErr != nil || err != nil {
		if wantErr == nil || err == nil || err.Error() != wantErr.Error() {
			t.Fatalf("Decode(%q) gave the error %v, want %v", data, err, wantErr)
		}
		return
	}
	passedOn := &fnv1.RunFunctionResponse{Desired: got.GetDesired(), Context: got.GetContext()}
	if size, written := Size(passedOn), len(encode(t, passedOn)); size != written {
		t.Fatalf("Size() = %d, but Encode wrote %d", size, written)
	}
	eachResource(t, got, func(r *fnv1.Resource) { r.Resource = object.Unpack(r.GetResource()) })
	got.Input = object.Unpack(got.GetInput())
	for _, v := range got.GetContext().GetFields() {
		if kind, isMap := v.GetKind().(*structpb.Value_StructValue); isMap {
			kind.StructValue = object.Unpack(kind.StructValue)
		}
	}
	checkEqual(t, want, got)
}

func encode(t *testing.T, rsp *fnv1.RunFunctionResponse) []byte {
	t.Helper()
	var w wire.Writer
	if err := Encode(&w, rsp); err != nil {
		t.Fatal(err)
	}
	return w.Bytes()
}

func checkEncode(t *testing.T, rsp, want *fnv1.RunFunctionResponse) {
	t.Helper()
	encoded, got := encode(t, rsp), &fnv1.RunFunctionResponse{}
	if err := proto.Unmarshal(encoded, got); err != nil {
		t.Fatal(err)
	}
	checkEqual(t, want, got)
	if size := Size(rsp); size != len(encoded) {
		t.Fatalf("Size() = %d, but Encode wrote %d", size, len(encoded))
	}
}

func TestDecodeEqualsStockDecoder(t *testing.T) {
	g := wiretest.New(4)
	for range 200 {
		data := randomRequest(t, g)
		checkDecode(t, data)
		checkDecode(t, append(randomRequest(t, g), data...))
		for range 10 {
			checkDecode(t, g.Damage(data))
		}
	}
}

func TestDecodeLeavesOrdinaryResourcesPacked(t *testing.T) {
	g := wiretest.New(5)
	for range 200 {
		req, err := Decode(randomRequest(t, g))
		if err != nil {
			t.Fatal(err)
		}
		eachResource(t, req, func(r *fnv1.Resource) {
			if len(r.GetResource().GetFields()) > 0 {
				t.Fatalf("a resource was decoded: %v", r)
			}
		})
	}
}

func unusualRequests() map[string]string {
	field, entry := wiretest.Field, wiretest.Entry
	a, b := entry("a", field(3, "1")), entry("a", field(3, "2"))
	xr := func(fields ...string) string { return field(3, field(1, fields...)) }
	return map[string]string{
		"Empty":              "",
		"KeyTwice":           xr(field(1, a, b)),
		"StructTwice":        xr(field(1, a), field(1, b)),
		"StructUnderPadding": xr(field(1, a), "\x8a\x00"+field(1, b)[1:]),
		"PaddedLength":       xr(field(1, "\x0a\x88\x00"+a[2:])),
		"StateTwice":         xr(field(1, a)) + xr(field(1, b)),
		"NameTwice":          field(2, field(2, field(1, "n"), field(2, field(1, a))), field(2, field(1, "n"), field(2, field(1, b)))),
		"EntryWithoutName":   field(2, field(2, field(2, field(1, a)))),
		"WrongWireType":      "\x10\x01" + xr("\x08\x01", field(1, a)),
		"FieldZero":          "\x02\x00",
		"UnknownGroup":       "\x7b\x08\x01\x7c" + xr(field(1, a)),
		"UnknownInStruct":    xr(field(1, field(2, "x"))),
		"NotUTF8":            xr(field(1, entry("a", field(3, "\xff")))),
		"Deep":               xr(field(1, wiretest.Nested(500))),
		"TooDeep":            xr(field(1, wiretest.Nested(6000))),
	}
}

func TestDecodeOfUnusualRequests(t *testing.T) {
	for name, data := range unusualRequests() {
		t.Run(name, func(t *testing.T) { checkDecode(t, []byte(data)) })
	}
}

func TestEncodeEqualsStockEncoder(t *testing.T) {
	g := wiretest.New(6)
	for range 500 {
		rsp := &fnv1.RunFunctionResponse{}
		fill(g, rsp.ProtoReflect())
		checkEncode(t, rsp, rsp)
	}
}

func TestEncodePassesOnPackedResources(t *testing.T) {
	g := wiretest.New(7)
	for range 200 {
		data, plain := randomRequest(t, g), &fnv1.RunFunctionRequest{}
		if err := proto.Unmarshal(data, plain); err != nil {
			t.Fatal(err)
		}
		packed, err := Decode(data)
		if err != nil {
			t.Fatal(err)
		}
		checkEncode(t, &fnv1.RunFunctionResponse{Desired: packed.GetDesired()}, &fnv1.RunFunctionResponse{Desired: plain.GetDesired()})
	}
}

func TestEncodeMendsTextThatIsNotUTF8(t *testing.T) {
	everywhere := func(text string) *fnv1.RunFunctionResponse {
		s := &structpb.Struct{Fields: map[string]*structpb.Value{text: structpb.NewStringValue(text)}}
		labels := &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: map[string]string{text: text}}}
		return &fnv1.RunFunctionResponse{
			Meta:    &fnv1.ResponseMeta{Tag: text},
			Context: s,
			Desired: &fnv1.State{Resources: map[string]*fnv1.Resource{
				text: {Resource: s, ConnectionDetails: map[string][]byte{text: {0xff}}},
			}},
			Results:      []*fnv1.Result{{Severity: fnv1.Severity_SEVERITY_WARNING, Message: text}},
			Conditions:   []*fnv1.Condition{{Type: text, Message: &text}},
			Requirements: &fnv1.Requirements{Resources: map[string]*fnv1.ResourceSelector{text: {Match: labels}}},
		}
	}
	checkEncode(t, everywhere("a\xffb"), everywhere("a\uFFFDb"))
}

func FuzzDecode(f *testing.F) {
	// The fuzzer spends its time on shrinking what grows from a long seed.
	addIfShort := func(data []byte) {
		if len(data) < 500 {
			f.Add(data)
		}
	}
	for _, data := range unusualRequests() {
		addIfShort([]byte(data))
	}
	g := wiretest.New(8)
	for range 100 {
		addIfShort(randomRequest(f, g))
	}
	f.Fuzz(checkDecode)
}

func TestRequirementsAreAlwaysEncodedAlike(t *testing.T) {
	selectors := map[string]*fnv1.ResourceSelector{}
	for _, name := range strings.Fields("a b c d e f g h i j") {
		labels := &fnv1.MatchLabels{Labels: map[string]string{"pool": name, "zone": "a", "tier": "b"}}
		selectors[name] = &fnv1.ResourceSelector{Match: &fnv1.ResourceSelector_MatchLabels{MatchLabels: labels}}
	}
	encodings := map[string]bool{}
	for range 20 {
		var w wire.Writer
		if err := Encode(&w, &fnv1.RunFunctionResponse{Requirements: &fnv1.Requirements{Resources: selectors}}); err != nil {
			t.Fatal(err)
		}
		encodings[string(w.Bytes())] = true
	}
	if len(encodings) != 1 {
		t.Errorf("got %d encodings", len(encodings))
	}
}
