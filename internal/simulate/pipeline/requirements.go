package pipeline

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

func (p *Pipeline) addCredentials(call *Call) error {
	call.Request.Credentials = map[string]*fnv1.Credentials{}
	for _, credential := range call.Step.Maps("credentials") {
		ref := credential.Map("secretRef")
		if credential.Str("source") != "Secret" || ref == nil {
			continue
		}
		secrets := slices.Concat(p.Functions.project.Credentials, p.Credentials)
		i := slices.IndexFunc(secrets, func(d project.Document) bool {
			return d.IsSecret() && d.Name() == ref.Str("name") && d.Namespace() == ref.Str("namespace")
		})
		if i < 0 {
			call.LackingSecrets = append(call.LackingSecrets, ref.Str("namespace")+"/"+ref.Str("name"))
			continue
		}
		data, err := secrets[i].SecretData()
		if err != nil {
			return err
		}
		call.Request.Credentials[credential.Str("name")] = &fnv1.Credentials{
			Source: &fnv1.Credentials_CredentialData{CredentialData: &fnv1.CredentialData{Data: data}},
		}
	}
	return nil
}

// selectors returns the step's requirements: those in the Composition, and
// those that its template returned.
func (c *Call) selectors() map[string]*fnv1.ResourceSelector {
	selectors := declaredRequirements(c.Step)
	maps.Copy(selectors, c.asked.GetResources())
	return selectors
}

// Requirements returns all of the step's, less those that this function makes for itself.
func (c *Call) Requirements() map[string]*fnv1.ResourceSelector {
	selectors := c.selectors()
	maps.Insert(selectors, maps.All(c.asked.GetExtraResources())) //nolint:staticcheck // Some functions ask only here.
	maps.DeleteFunc(selectors, func(name string, _ *fnv1.ResourceSelector) bool { return function.IsOwnRequirement(name) })
	return selectors
}

// Answers yields the objects that each of the step's requirements found, if it found any.
func (c *Call) Answers() iter.Seq2[string, []*fnv1.Resource] {
	return func(yield func(string, []*fnv1.Resource) bool) {
		for _, answers := range []map[string]*fnv1.Resources{c.Request.GetRequiredResources(), c.Request.GetExtraResources()} { //nolint:staticcheck // Some functions ask only there.
			for name, answer := range answers {
				if len(answer.GetItems()) > 0 && !function.IsOwnRequirement(name) && !yield(name, answer.GetItems()) {
					return
				}
			}
		}
	}
}

// Unanswered returns the step's requirements that found nothing.
func (c *Call) Unanswered() map[string]*fnv1.ResourceSelector {
	selectors := c.Requirements()
	for name := range c.Answers() {
		delete(selectors, name)
	}
	return selectors
}

func declaredRequirements(step *project.PipelineStep) map[string]*fnv1.ResourceSelector {
	selectors := map[string]*fnv1.ResourceSelector{}
	for _, r := range step.Maps("requirements", "requiredResources") {
		selector := &fnv1.ResourceSelector{ApiVersion: r.APIVersion(), Kind: r.Kind()}
		if namespace := r.Str("namespace"); namespace != "" {
			selector.Namespace = &namespace
		}
		labels := map[string]string{}
		for key, v := range r.Map("matchLabels") {
			labels[key] = fmt.Sprint(v)
		}
		selector.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: labels}}
		if name := r.Str("name"); name != "" {
			selector.Match = &fnv1.ResourceSelector_MatchName{MatchName: name}
		}
		selectors[r.Str("requirementName")] = selector
	}
	return selectors
}

func (p *Pipeline) fetch(selectors map[string]*fnv1.ResourceSelector) (map[string]*fnv1.Resources, error) {
	if len(selectors) == 0 {
		return nil, nil
	}
	fetched := map[string]*fnv1.Resources{}
	for name, selector := range selectors {
		fetched[name] = &fnv1.Resources{}
		if slices.Contains(p.Outage.Empty, name) {
			continue
		}
		objects := p.Objects(selector)
		slices.SortStableFunc(objects, func(a, b kube.Object) int {
			return cmp.Compare(a.Namespace()+"/"+a.Name(), b.Namespace()+"/"+b.Name())
		})
		for _, o := range objects {
			if slices.Contains(p.Outage.Unready, name) {
				o = o.Clone()
				o.SetCondition(kube.Object{"type": "Ready", "status": "False", "reason": "Unavailable"})
			}
			s, err := o.Struct()
			if err != nil {
				return nil, err
			}
			fetched[name].Items = append(fetched[name].Items, &fnv1.Resource{Resource: s})
		}
	}
	return fetched, nil
}

// fetchSchemas answers a step's requiredSchemas, and those that it has asked for. As
// in a cluster, a kind that isn't defined gets an answer with no schema.
func (p *Pipeline) fetchSchemas(call *Call) (map[string]*fnv1.Schema, error) {
	selectors := map[string]*fnv1.SchemaSelector{}
	for _, r := range call.Step.Maps("requirements", "requiredSchemas") {
		selectors[r.Str("requirementName")] = &fnv1.SchemaSelector{ApiVersion: r.APIVersion(), Kind: r.Kind()}
	}
	maps.Copy(selectors, call.asked.GetSchemas())
	schemas := map[string]*fnv1.Schema{}
	call.LackingSchemas = nil
	for _, name := range slices.Sorted(maps.Keys(selectors)) {
		schemas[name] = &fnv1.Schema{}
		s, _ := p.Functions.project.Schemas.Find(selectors[name].GetApiVersion(), selectors[name].GetKind()) // One that isn't served isn't there.
		if s == nil {
			call.LackingSchemas = append(call.LackingSchemas, selectors[name].GetKind())
			continue
		}
		published, err := s.OpenAPI()
		if err != nil {
			return nil, err
		}
		if schemas[name].OpenapiV3, err = published.Struct(); err != nil {
			return nil, err
		}
	}
	return schemas, nil
}

// Selects reports whether a requirement finds an object.
func Selects(s *fnv1.ResourceSelector, o kube.Object) bool {
	// The API server gives an EnvironmentConfig in whichever version is asked for.
	isServed := o.APIVersion() == s.GetApiVersion() || o.Kind() == "EnvironmentConfig" && o.Group() == kube.Group(s.GetApiVersion())
	if !isServed || o.Kind() != s.GetKind() {
		return false
	}
	if _, byName := s.GetMatch().(*fnv1.ResourceSelector_MatchName); byName {
		return o.Name() == s.GetMatchName() && o.Namespace() == s.GetNamespace()
	}
	for key, want := range s.GetMatchLabels().GetLabels() {
		if o.Get("metadata", "labels", key) != want {
			return false
		}
	}
	return s.GetNamespace() == "" || o.Namespace() == s.GetNamespace()
}
