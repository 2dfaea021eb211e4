package schema

import (
	_ "embed"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

//go:embed metadata.yaml
var metadataSchema []byte

// newMetadata returns the schema of an object's metadata, of which a CRD may only restrict the names.
func newMetadata(declared apiextensionsv1.JSONSchemaProps) (*node, error) {
	var metadata apiextensionsv1.JSONSchemaProps
	if err := yaml.Unmarshal(metadataSchema, &metadata); err != nil {
		return nil, err
	}
	for _, key := range []string{"name", "generateName"} {
		if name, isDeclared := declared.Properties[key]; isDeclared {
			name.Type, name.Nullable = "string", true
			metadata.Properties[key] = name
		}
	}
	return nodeOf(&metadata)
}

func pruneMetadata(o kube.Object, metadata *node) {
	pruning.Prune(o["metadata"], metadata.shape, false)
}

// checkMetadata applies Kubernetes' rules for names, labels and annotations.
func (c *checker) checkMetadata(o kube.Object) {
	checkValue := func(faultsOf func(string) []string, text string, path ...string) {
		isKnown := !slices.ContainsFunc(c.placeholders, func(p []string) bool { return kube.HasPrefix(path, p...) })
		if value := o.Str(path...); value != "" && isKnown && len(faultsOf(value)) > 0 {
			c.findings = append(c.findings, Finding{Path: path, Fault: Invalid, Text: text})
		}
	}
	checkKey := func(key string, path ...string) {
		if len(validation.IsQualifiedName(key)) > 0 {
			c.findings = append(c.findings, Finding{Path: path, Fault: Invalid, Text: "has an invalid key: after an optional domain and /, it " + labelRule})
		}
	}
	checkValue(validation.IsDNS1123Subdomain,
		"must be at most 253 lower-case letters, digits, - and ., with a letter or digit at each end", "metadata", "name")
	for _, key := range slices.Sorted(maps.Keys(o.Map("metadata", "labels"))) {
		checkKey(key, "metadata", "labels", key)
		checkValue(validation.IsValidLabelValue, labelRule, "metadata", "labels", key)
	}
	for _, key := range slices.Sorted(maps.Keys(o.Map("metadata", "annotations"))) {
		checkKey(strings.ToLower(key), "metadata", "annotations", key)
	}
}

const labelRule = "must be at most 63 letters, digits, -, _ and ., with a letter or digit at each end"

// CheckMetadata returns what the API server would refuse in the labels and the annotations of an object of any kind.
func CheckMetadata(o kube.Object, isPlaceholder IsPlaceholder) []Finding {
	c := &checker{placeholders: [][]string{{"metadata", "name"}}}
	for _, field := range []string{"labels", "annotations"} {
		entries := o.Map("metadata", field)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			path := []string{"metadata", field, key}
			_, isText := entries[key].(string)
			switch {
			case isPlaceholder(path, entries[key]) || isPlaceholder(path, key):
				c.placeholders = append(c.placeholders, path)
			case !isText && entries[key] != nil:
				c.findings = append(c.findings, Finding{Path: path, Fault: WrongType, Text: "must be a string"})
			}
		}
	}
	c.checkMetadata(o)
	return c.findings
}
