package function

import (
	"context"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
)

// These are the function's rules about objects, for the offline cluster to go by.

// Judge says whether an object is ready, or has failed. An invalid rule gives neither.
func Judge(o *structpb.Struct, rule kube.Readiness) (ready, failed bool) {
	budget := limit.NewBudget(context.Background())
	defer budget.Close()
	verdict, err := health.Check(object.Of(o), rule, budget)
	return err == nil && verdict.State == health.Ready, err == nil && verdict.State == health.Failed
}

// HasReadinessRule reports whether the object's kind is judged by more than the condition Ready.
func HasReadinessRule(o kube.Object) bool { return health.Knows(o.APIVersion(), o.Kind()) }

// ReadinessOf returns what a desired object's annotations say of when it is ready.
func ReadinessOf(o *structpb.Struct) kube.Readiness {
	return document.ReadReadiness(kube.Annotations(object.Of(o)))
}

// AppliedFields returns the fields of a live object that Crossplane applied.
func AppliedFields(o *structpb.Struct) kube.Object {
	return kube.FromStruct(applied.Extract(object.Of(o)))
}

// IsProtection reports whether a resource name is that of a Usage or a barrier that the function adds.
func IsProtection(name string) bool { return usage.Ours(name) }

// IsOwnRequirement reports whether a requirement is the function's, rather than a template's.
func IsOwnRequirement(name string) bool { return usage.OurRequirement(name) }

// WithoutDigests returns a memo's text, less its hashes of the document.
func WithoutDigests(text string) string {
	m := memo.Read(text, nil)
	for i := range m {
		m[i].Digest, m[i].DigestWithoutSelf, m[i].Volatile = "", "", false
	}
	return m.String()
}

// DeletionOrder says in which rounds Usages let an XR's resources go, and which they never do.
func DeletionOrder(live map[string]*fnv1.Resource) (rounds [][]string, stuck []string) {
	return usage.DeletionOrder(live)
}
