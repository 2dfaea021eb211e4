// Package functiontest builds requests and responses for tests from short YAML.
// In all of its text, ~/ stands for the prefix of our annotations.
package functiontest

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/encoding/codec"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// XR starts a document of the XR's own kind. It takes three lines.
const XR = "---\napiVersion: test.org/v1\nkind: Shop\n"

// Meta starts a document of a meta kind. It takes three lines.
func Meta(kind string) string {
	return "---\napiVersion: " + keys.MetaAPIVersion + "\nkind: " + kind + "\n"
}

// Resource starts a resource's document. It takes six lines, and one more for
// each annotation.
func Resource(name string, annotations ...string) string {
	lines := append([]string{"~/composition-resource-name: " + name}, annotations...)
	return "---\napiVersion: test.org/v1\nkind: Part\nmetadata:\n  annotations:\n    " + strings.Join(lines, "\n    ") + "\n"
}

// Expand writes out the prefix of our annotations.
func Expand(text string) string { return strings.ReplaceAll(text, "~/", keys.Prefix) }

// Request returns the request that rest describes. Unless rest says otherwise,
// the XR is a Shop and the input holds the template, if that isn't empty.
func Request(t testing.TB, template, rest string) *fnv1.RunFunctionRequest {
	t.Helper()
	req := &fnv1.RunFunctionRequest{}
	decode(t, rest, req)
	if template != "" {
		req.Input = withDefaults(t, req.GetInput(), map[string]any{
			"source": "Inline", "inline": map[string]any{"template": strings.ToValidUTF8(Expand(template), "?")},
		})
	}
	if req.GetObserved() == nil {
		req.Observed = &fnv1.State{}
	}
	if req.GetObserved().GetComposite() == nil {
		req.Observed.Composite = &fnv1.Resource{}
	}
	req.Observed.Composite.Resource = withDefaults(t, req.GetObserved().GetComposite().GetResource(), map[string]any{
		"apiVersion": "test.org/v1", "kind": "Shop", "metadata": map[string]any{"name": "corner"},
	})
	return req
}

// Response returns the response that text describes.
func Response(t testing.TB, text string) *fnv1.RunFunctionResponse {
	t.Helper()
	rsp := &fnv1.RunFunctionResponse{}
	decode(t, text, rsp)
	return rsp
}

// Messages returns a response's results of one severity.
func Messages(rsp *fnv1.RunFunctionResponse, severity fnv1.Severity) []string {
	var messages []string
	for _, r := range rsp.GetResults() {
		if r.GetSeverity() == severity {
			messages = append(messages, strings.ReplaceAll(r.GetMessage(), keys.Prefix, "~/"))
		}
	}
	return messages
}

func withDefaults(t testing.TB, given *structpb.Struct, defaults map[string]any) *structpb.Struct {
	t.Helper()
	s, err := structpb.NewStruct(defaults)
	if err != nil {
		t.Fatal(err)
	}
	maps.Copy(s.GetFields(), given.GetFields())
	return s
}

func decode(t testing.TB, text string, into proto.Message) {
	t.Helper()
	if text == "" {
		return
	}
	var encoded json.RawMessage
	if err := yaml.UnmarshalStrict([]byte(Expand(text)), &encoded); err != nil {
		t.Fatal(err)
	}
	if err := protojson.Unmarshal(encoded, into); err != nil {
		t.Fatal(err)
	}
}

// A Function answers one request.
type Function interface {
	RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error)
}

// OverTheWire calls the function as the server does: with the request's resources
// left encoded. It returns the response as Crossplane decodes it.
func OverTheWire(t testing.TB, fn Function, req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	t.Helper()
	encoded, err := proto.Marshal(req)
	if err != nil {
		t.Error(err)
	}
	packed, err := codec.Decode(encoded)
	if err != nil {
		t.Error(err)
	}
	rsp, err := fn.RunFunction(t.Context(), packed)
	if err != nil {
		t.Error(err)
	}
	var w wire.Writer
	if err := codec.Encode(&w, rsp); err != nil {
		t.Error(err)
	}
	decoded := &fnv1.RunFunctionResponse{}
	if err := proto.Unmarshal(w.Bytes(), decoded); err != nil {
		t.Error(err)
	}
	return decoded
}
