package server

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/syncwaves/function-sync-waves/internal/encoding/codec"
	"github.com/syncwaves/function-sync-waves/internal/function"
	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest/served"
)

// tenantTemplate changes what it reads, prints a secret, and uses each cache.
var tenantTemplate = `{{ define "id" }}{{ .status.id }}{{ end }}{{ $xr := .observed.composite.resource }}` +
	`{{ $_ := set $xr "seen" (dict "name" (regexReplaceAll $xr.spec.pattern $xr.metadata.name "x") "notes" $xr.spec.notes) }}` + "\n" +
	ft.Resource("db", "~/sync-wave: 1", `~/ready-when: self.status.id == "db-{{ $xr.metadata.name }}"`) +
	"spec: {{ toYaml $xr.seen | nindent 2 }}\n" +
	"{{ range until (int $xr.spec.apps) }}\n" + ft.Resource("app-{{ . }}", "~/sync-wave: 2") +
	`spec: {db: {{ include "id" (getComposedResource $ "db") }}, password: {{ $.credentials.db.credentialData.data.password }}, ` +
	`owner: {{ tpl $xr.spec.owner $xr }} }` + "\n{{ end }}\n" +
	ft.XR + `status: {late: {{ index (getComposedResource . "app-0").status "id" }} }`

// tenantRequest returns a request that shares no value with another tenant's, and
// shares its template with some. Their sizes go from a part of a gRPC frame to several.
func tenantRequest(t *testing.T, tenant int) *fnv1.RunFunctionRequest {
	t.Helper()
	name := fmt.Sprintf("tenant-%d", tenant)
	template, input := tenantTemplate+fmt.Sprintf("{{/* %d */}}", tenant%3), `{options: [missingkey=default], delims: {left: "{{", right: "}}"}}`
	if tenant%4 == 3 {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "all.yaml"), []byte(ft.Expand(template)), 0o600); err != nil {
			t.Fatal(err)
		}
		template, input = "", fmt.Sprintf("{source: FileSystem, fileSystem: {dirPath: %q}}", folder)
	}
	return ft.Request(t, template, fmt.Sprintf(`
meta: {tag: %[1]s}
input: %[2]s
credentials: {db: {credentialData: {data: {password: %[3]s}}}}
observed:
  composite:
    resource:
      metadata: {name: %[1]s, creationTimestamp: "2030-01-01T00:00:00Z"}
      spec: {apps: %[4]d, pattern: "^%[1]s", owner: "{{ .metadata.name }}", notes: %[5]q}
      status: {late: was-%[1]s}
  resources: {db: {resource: {apiVersion: test.org/v1, kind: Part, status: {id: db-%[1]s}}}}`,
		name, input, base64.StdEncoding.EncodeToString([]byte("password of "+name)), 1+tenant, strings.Repeat(name, 1+40*tenant*tenant)))
}

func realFunction() served.Function {
	return served.New(function.Options{Now: func() time.Time { return time.Date(2030, 1, 1, 0, 1, 0, 0, time.UTC) }})
}

func serveRealFunction(t *testing.T) fnv1.FunctionRunnerServiceClient {
	t.Helper()
	f := newFixture()
	f.serve(t, realFunction(), insecure.NewCredentials())
	return fnv1.NewFunctionRunnerServiceClient(f.dial(t, insecure.NewCredentials()))
}

func TestConcurrentTenantsGetWhatTheyGetAlone(t *testing.T) {
	const tenants, rounds = 12, 10
	requests, alone := make([]*fnv1.RunFunctionRequest, tenants), make([]*fnv1.RunFunctionResponse, tenants)
	for i := range requests {
		requests[i] = tenantRequest(t, i)
		var err error
		if alone[i], err = serveRealFunction(t).RunFunction(t.Context(), requests[i]); err != nil || len(alone[i].GetDesired().GetResources()) != 2+i {
			t.Fatalf("tenant %d alone: got %v and the error %v, want %d resources", i, alone[i], err, 2+i)
		}
	}
	// One is cancelled while it prints. The other leaves work behind, which goes on reading its request.
	endless := []*fnv1.RunFunctionRequest{
		ft.Request(t, `{{ range until 100000 }}{{ range until 100000 }}{{ $.observed.composite.resource.metadata.name }}{{ end }}{{ end }}`, ""),
		ft.Request(t, `{{ range until 100000 }}{{ bcrypt $.observed.composite.resource.metadata.name }}{{ end }}`, ""),
	}

	client := serveRealFunction(t)
	var callers sync.WaitGroup
	for i, req := range requests {
		random := rand.New(rand.NewPCG(1, uint64(i)))
		callAndCancel := func(req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			time.AfterFunc(time.Microsecond<<random.IntN(17), cancel)
			return client.RunFunction(ctx, req)
		}
		check := func(got *fnv1.RunFunctionResponse, err error) {
			if err != nil || !proto.Equal(alone[i], got) {
				t.Errorf("tenant %d got the error %v, and -alone +among others:\n%.2000s", i, err, cmp.Diff(alone[i], got, protocmp.Transform()))
			}
		}
		callers.Go(func() {
			for round := 0; round < rounds && !t.Failed(); round++ {
				if _, err := callAndCancel(endless[(i+round)%len(endless)]); status.Code(err) != codes.Canceled {
					t.Errorf("an endless call got the error %v, want it cancelled", err)
				}
				if got, err := callAndCancel(req); status.Code(err) != codes.Canceled {
					check(got, err)
				}
				check(client.RunFunction(t.Context(), req))
			}
		})
	}
	callers.Wait()
}

// A cache that kept one of a request's strings would keep all its bytes, credentials included.
func TestNothingKeepsARequestAlive(t *testing.T) {
	fn := realFunction()
	call := func(req *fnv1.RunFunctionRequest) weak.Pointer[byte] {
		data, err := proto.Marshal(req)
		if err != nil {
			t.Fatal(err)
		}
		if req, err = codec.Decode(data); err != nil {
			t.Fatal(err)
		}
		if rsp, err := fn.RunFunction(t.Context(), req); err != nil || len(rsp.GetDesired().GetResources()) == 0 {
			t.Fatalf("got %v and the error %v, want resources", rsp, err)
		}
		return weak.Make(&data[0])
	}
	// No other test has these tenants, whose patterns would then be in the process's cache already.
	for tenant := 20; tenant < 24; tenant++ {
		request := call(tenantRequest(t, tenant))
		// The standard library's pools let go at the second collection.
		runtime.GC()
		runtime.GC()
		if request.Value() != nil {
			t.Errorf("the request of tenant %d is still reachable", tenant)
		}
	}
	runtime.KeepAlive(fn)
}

func TestARequestIsCopiedOutOfItsFrame(t *testing.T) {
	frame := []byte("request")
	var got encoded
	err := newGRPCCodec().Unmarshal(mem.BufferSlice{mem.SliceBuffer(frame)}, &got)
	clear(frame)
	if err != nil || string(got) != "request" {
		t.Errorf("got %q and the error %v once the frame was reused", got, err)
	}
}
