package codec

import (
	"hash/maphash"
	"runtime"
	"strconv"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire/wiretest"
)

func encodedRequest(t *testing.T, req *fnv1.RunFunctionRequest) []byte {
	t.Helper()
	data, err := proto.Marshal(req)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestGlanceTellsInputsApart(t *testing.T) {
	seed := maphash.MakeSeed()
	for n := range uint64(50) {
		g := wiretest.New(n)
		req := &fnv1.RunFunctionRequest{Meta: &fnv1.RequestMeta{Tag: "a"}, Input: g.Struct(4)}
		data := encodedRequest(t, req)
		first := GlanceAt(data, seed).Input
		if req.Context = g.Struct(2); GlanceAt(encodedRequest(t, req), seed).Input != first {
			t.Errorf("seed %d: one input has two hashes", n)
		}
		if req.Input.Fields["one more"] = structpb.NewStringValue("x"); GlanceAt(encodedRequest(t, req), seed).Input == first {
			t.Errorf("seed %d: two inputs have one hash", n)
		}
		for end := range data {
			GlanceAt(data[:end], seed) // It mustn't panic.
		}
	}
}

func TestGlanceIsCloseToWhatDecodingTakes(t *testing.T) {
	for name, item := range map[string]any{"Nulls": nil, "Texts": "text", "Maps": map[string]any{"name": "a", "size": 1}} {
		entries := map[string]any{}
		for i := range 200 {
			list := make([]any, 100)
			for j := range list {
				list[j] = item
			}
			entries[strconv.Itoa(i)] = list
		}
		context, err := structpb.NewStruct(entries)
		if err != nil {
			t.Fatal(err)
		}
		data := encodedRequest(t, &fnv1.RunFunctionRequest{Context: context})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err = Decode(data)
		runtime.ReadMemStats(&after)
		taken, said := float64(after.TotalAlloc-before.TotalAlloc), float64(GlanceAt(data, maphash.MakeSeed()).Decoded)
		if err != nil || said < taken*0.75 || said > taken*2 {
			t.Errorf("%s: the glance says %.0f bytes, and decoding takes %.0f (error: %v)", name, said, taken, err)
		}
	}
}
