package function_test

import (
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
)

// In these tests function-go-templating gives a wrong result, which we don't follow.

func warningsOf(rsp *fnv1.RunFunctionResponse) string {
	return strings.Join(ft.Messages(rsp, fnv1.Severity_SEVERITY_WARNING), "\n")
}

func TestAWrongTTLAnnotationIsIgnored(t *testing.T) {
	for _, ttl := range []string{"soon", "'5'", "''"} {
		rsp := run(t, "#", "{input: {ttl: 5m}, observed: {composite: {resource: {metadata: {annotations: {~/ttl: "+ttl+"}}}}}}")
		if got := rsp.GetMeta().GetTtl().AsDuration(); got != 5*time.Minute || !strings.Contains(warningsOf(rsp), "ttl is ignored") {
			t.Errorf("%s: got the TTL %s, and the Warnings %q", ttl, got, warningsOf(rsp))
		}
	}
}
