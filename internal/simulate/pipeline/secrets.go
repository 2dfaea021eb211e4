package pipeline

import (
	"fmt"
	"regexp"
	"slices"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
)

// Secrets say which values in the cluster are made from secrets. The evaluator
// follows a secret through one call, and is told of those that were passed on.
type Secrets struct {
	// Observed is the mask of a request's observed state.
	Observed *redact.Mask
	// ByID has the masks of the objects that a lookup may find.
	ByID map[project.ID]*redact.Mask
}

// secretsIn returns the paths of the secrets that were passed on to a request.
func (p *Pipeline) secretsIn(req *fnv1.RunFunctionRequest, run *Run) [][]string {
	mask := p.Secrets.Observed.Under("observed").Union(run.passedOn)
	if len(p.Secrets.ByID) == 0 {
		return mask.Paths()
	}
	for _, answers := range []map[string]*fnv1.Resources{req.GetRequiredResources(), req.GetExtraResources()} { //nolint:staticcheck // Some templates ask only there.
		for name, answer := range answers {
			for i, item := range answer.GetItems() {
				found := p.Secrets.ByID[project.IDOfEncoded(object.Of(item.GetResource()))].Under(name, "items", kube.Index(i), "resource")
				mask = mask.Union(found.Under("requiredResources")).Union(found.Under("extraResources"))
			}
		}
	}
	for key, v := range req.GetContext().AsMap() {
		mask = mask.Union(p.copiedSecrets(v).Under("context", key))
	}
	return mask.Paths()
}

// copiedSecrets returns the mask of the objects that a step has looked up and put in the context.
func (p *Pipeline) copiedSecrets(v any) (mask *redact.Mask) {
	switch v := v.(type) {
	case map[string]any:
		if kube.Object(v).Kind() != "" {
			return p.Secrets.ByID[project.IDOf(v)]
		}
		for key, inner := range v {
			mask = mask.Union(p.copiedSecrets(inner).Under(key))
		}
	case []any:
		for i, item := range v {
			mask = mask.Union(p.copiedSecrets(item).Under(kube.Index(i)))
		}
	}
	return mask
}

// passOn records what a call's documents have made of secrets, where later steps find it.
func (r *Run) passOn(call *Call) {
	for _, d := range call.Documents {
		mask := redact.OfDocument(d)
		switch {
		case mask == nil:
		case d.Role == function.ResourceRole:
			r.passedOn = r.passedOn.Union(mask.Under("desired", "resources", d.Name, "resource"))
		case d.Role == function.XRRole:
			r.passedOn = r.passedOn.Union(mask.At("status").Under("desired", "composite", "resource", "status"))
		case d.Printed().Kind() == "Context":
			r.passedOn = r.passedOn.Union(mask.At("data").Under("context"))
		case d.Role == function.ConnectionDetailsRole:
			r.detailsMask = r.detailsMask.Union(mask.At("data"))
		default:
			r.SecretNames = append(r.SecretNames, mask.Texts(d.Printed())...)
		}
	}
}

// ResourceMask returns the mask of a desired resource.
func (r *Run) ResourceMask(name string) *redact.Mask {
	return r.passedOn.At("desired", "resources", name, "resource")
}

// XRMask returns the mask of the desired XR.
func (r *Run) XRMask() *redact.Mask { return r.passedOn.At("desired", "composite", "resource") }

// DetailsMask returns the mask of the XR's connection details, which matters for their keys.
func (r *Run) DetailsMask() *redact.Mask { return r.detailsMask }

// LacksCredentials reports whether a step's credentials weren't given.
func (r *Run) LacksCredentials() bool {
	return slices.ContainsFunc(r.Calls, func(call *Call) bool { return len(call.LackingSecrets) > 0 })
}

// LacksSecrets reports whether a step runs without its credentials, or looks up a Secret and finds none.
func (r *Run) LacksSecrets() bool {
	for _, call := range r.Calls {
		if call.Skipped() {
			continue
		}
		for _, selector := range call.Unanswered() {
			if selector.GetKind() == "Secret" {
				return true
			}
		}
	}
	return r.LacksCredentials()
}

// secretWords are those of which a step needs one to come by a secret.
var secretWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[cC]onnectionDetails|[cC]redential|Secret\b`) })

// MayReadSecrets goes by the text of the steps, since a block that doesn't run here may have run in a cluster.
func (r *Run) MayReadSecrets() bool {
	return slices.ContainsFunc(r.Calls, func(call *Call) bool {
		call.readingWords.Do(func() {
			call.mayReadSecrets = secretWords().MatchString(fmt.Sprint(call.Step.Object, call.Template))
		})
		return call.mayReadSecrets
	})
}

// NamesFromSecrets reports whether some resource's name is made from a secret.
func (r *Run) NamesFromSecrets() bool {
	return slices.ContainsFunc(r.Calls, func(call *Call) bool {
		return slices.ContainsFunc(call.SecretNames, func(name string) bool { return r.Rendered()[name] != nil })
	})
}
