package step

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
)

// A KindRule says when the resources of a kind are ready.
type KindRule struct {
	APIVersion, Kind string
	Readiness        kube.Readiness
}

// ReadinessOf returns a resource's own rule, with its kind's expression wherever
// it has none. A rule for its very version wins over the first for its group.
func (s *Config) ReadinessOf(apiVersion, kind string, own kube.Readiness) kube.Readiness {
	i := slices.IndexFunc(s.KindRules, func(r KindRule) bool { return r.Kind == kind && r.APIVersion == apiVersion })
	if i < 0 {
		i = slices.IndexFunc(s.KindRules, func(r KindRule) bool { return r.Kind == kind && kube.Group(r.APIVersion) == kube.Group(apiVersion) })
	}
	if i < 0 {
		return own
	}
	ofKind := s.KindRules[i].Readiness
	if own.ReadyWhen == "" {
		own.ReadyWhen, own.ReadyWhenField = ofKind.ReadyWhen, ofKind.ReadyWhenField
	}
	if own.FailedWhen == "" {
		own.FailedWhen, own.FailedWhenField = ofKind.FailedWhen, ofKind.FailedWhenField
	}
	return own
}

// readKindRules compiles every rule, so that a wrong one is found before any resource of its kind exists.
func (s *Config) readKindRules(rules []v1beta1.ReadinessRule, b *limit.Budget) error {
	fieldOf := map[[2]string]string{}
	for i, r := range rules {
		field, kind := "readiness["+strconv.Itoa(i)+"]", [2]string{r.APIVersion, r.Kind}
		switch {
		case !isAPIVersion(r.APIVersion):
			return fmt.Errorf("%s.apiVersion must be a group and a version, such as apps/v1, or v1 for a core kind, not %q", field, r.APIVersion)
		case r.Kind == "":
			return fmt.Errorf("%s needs a kind", field)
		case r.ReadyWhen == "" && r.FailedWhen == "":
			return fmt.Errorf("%s needs readyWhen, failedWhen or both", field)
		case fieldOf[kind] != "":
			return fmt.Errorf("%s and %s are both for %s %s: make them one", fieldOf[kind], field, r.APIVersion, r.Kind)
		}
		fieldOf[kind] = field
		rule := kube.Readiness{
			ReadyWhen: r.ReadyWhen, ReadyWhenField: field + ".readyWhen",
			FailedWhen: r.FailedWhen, FailedWhenField: field + ".failedWhen",
		}
		if err := health.Validate(rule, b); err != nil {
			return err
		}
		s.KindRules = append(s.KindRules, KindRule{APIVersion: r.APIVersion, Kind: r.Kind, Readiness: rule})
	}
	return nil
}

// isAPIVersion refuses a group with no version, which would be taken for the core group.
func isAPIVersion(text string) bool {
	group, version, _ := strings.Cut(text, "/")
	hasGroupAndVersion := group != "" && version != "" && !strings.Contains(version, "/")
	return text == "v1" || hasGroupAndVersion
}
