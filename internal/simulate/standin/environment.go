package standin

import (
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

const (
	environmentKey = "apiextensions.crossplane.io/environment"

	single   = "Single"
	multiple = "Multiple"
)

// environmentInput plays function-environment-configs.
type environmentInput struct {
	header
	TTL  string `json:"ttl"`
	Spec struct {
		DefaultData        kube.Object         `json:"defaultData"`
		EnvironmentConfigs []environmentSource `json:"environmentConfigs"`
		Policy             policy              `json:"policy"`
	} `json:"spec"`
}

type environmentSource struct {
	Type     string     `json:"type"`
	Ref      *reference `json:"ref"`
	Selector struct {
		selector
		Mode string `json:"mode"`
	} `json:"selector"`
	ToFieldPath string `json:"toFieldPath"`
}

func environmentOption(i int) string      { return fmt.Sprintf("spec.environmentConfigs[%d]", i) }
func environmentRequirement(i int) string { return fmt.Sprintf("environment-config-%d", i) }

func (in *environmentInput) choices() []choice {
	choices := []choice{in.Spec.Policy.choice()}
	for i, source := range in.Spec.EnvironmentConfigs {
		at := environmentOption(i)
		choices = append(choices,
			choice{at + ".type", source.Type, []string{byReference, bySelector}},
			choice{at + ".selector.mode", source.Selector.Mode, []string{single, multiple}})
		choices = append(choices, source.Selector.choices(at, fromComposite, fromEnvironment, fromValue)...)
	}
	return choices
}

func (in *environmentInput) run(req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) error {
	if ttl, err := time.ParseDuration(in.TTL); err == nil {
		rsp.Meta.Ttl = durationpb.New(ttl)
	}
	if in.Spec.EnvironmentConfigs == nil {
		return nil
	}
	environment := kube.FromStruct(req.GetContext().GetFields()[environmentKey].GetStructValue())
	// Until something has been fetched, the real function writes nothing, not even defaultData.
	if fetched := req.GetRequiredResources(); len(fetched) > 0 {
		var err error
		if environment, err = in.merge(environment, fetched); err != nil {
			return err
		}
		if err := setContext(rsp, environmentKey, environment); err != nil {
			return err
		}
	}

	xr := observedXR(req)
	rsp.Requirements = &fnv1.Requirements{Resources: map[string]*fnv1.ResourceSelector{}}
	for i, source := range in.Spec.EnvironmentConfigs {
		selector, err := source.requirement(xr, environment)
		if err != nil {
			return fmt.Errorf("%s: %w", environmentOption(i), err)
		}
		if selector != nil {
			rsp.Requirements.Resources[environmentRequirement(i)] = selector
		}
	}
	return nil
}

// merge merges the sources in turn, lays that over the earlier environment, and the result over the default data.
func (in *environmentInput) merge(earlier kube.Object, fetched map[string]*fnv1.Resources) (kube.Object, error) {
	loaded := kube.Object{}
	for i, source := range in.Spec.EnvironmentConfigs {
		if found, isFetched := fetched[environmentRequirement(i)]; isFetched {
			if err := source.load(loaded, objectsOf(found), in.Spec.Policy); err != nil {
				return nil, fmt.Errorf("%s: %w", environmentOption(i), err)
			}
		}
	}
	earlier.Merge(loaded)
	environment := in.Spec.DefaultData.Clone()
	environment.Merge(earlier)
	if environment.APIVersion() == "" && environment.Kind() == "" {
		environment["apiVersion"], environment["kind"] = "internal.crossplane.io/v1alpha1", "Environment"
	}
	return environment, nil
}

func (s environmentSource) requirement(xr, environment kube.Object) (*fnv1.ResourceSelector, error) {
	wanted := &fnv1.ResourceSelector{ApiVersion: "apiextensions.crossplane.io/v1beta1", Kind: "EnvironmentConfig"}
	if s.Type == bySelector {
		return s.Selector.match(wanted, xr, environment)
	}
	return s.Ref.match(wanted)
}

// load merges the data of the EnvironmentConfigs that were found into the environment.
func (s environmentSource) load(environment kube.Object, found []kube.Object, p policy) (err error) {
	switch {
	case s.Type != bySelector:
		if len(found) == 0 && p.Resolution != optional {
			return fmt.Errorf("there is no EnvironmentConfig %q", s.Ref.Name)
		}
	case s.Selector.Mode == multiple:
		if found, err = s.Selector.pick(found); err != nil {
			return err
		}
	case len(found) != 1:
		return fmt.Errorf("the mode Single needs one EnvironmentConfig, but the selector matches %d", len(found))
	}
	for _, config := range found {
		data := config.Map("data")
		if s.ToFieldPath != "" {
			data = kube.Object{}
			if err := fieldpath.Pave(data).SetValue(s.ToFieldPath, config["data"]); err != nil {
				return fmt.Errorf("toFieldPath: %w", err)
			}
		}
		if data == nil {
			return fmt.Errorf("EnvironmentConfig %q has no data", config.Name())
		}
		environment.Merge(data)
	}
	return nil
}
