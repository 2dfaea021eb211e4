package schema_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// The end-to-end suite checks the same fixtures against a real API server.
const (
	fixtures   = "../../../test/e2e/testdata/schema/"
	apiVersion = "schema.example.org/v1"
)

func parse(tb testing.TB, text string) kube.Object {
	tb.Helper()
	budget := limit.NewBudget(tb.Context())
	defer budget.Close()
	parsed, err := yamlio.Parse(text, budget)
	if err != nil {
		tb.Fatal(err)
	}
	return kube.FromStruct(parsed.Object)
}

func fixture(t *testing.T, kind string) *schema.Schema {
	t.Helper()
	set, _, err := project.ReadSchemas(fixtures + "definitions.yaml")
	if err != nil {
		t.Fatal(err)
	}
	s, err := set.Find(apiVersion, kind)
	if s == nil {
		t.Fatalf("want a schema for %s, got the error %v", kind, err)
	}
	return s
}

func sentences(findings []schema.Finding) string {
	lines := make([]string, len(findings))
	for i, f := range findings {
		lines[i] = f.Error()
	}
	return strings.Join(lines, "\n")
}

func TestFindsWhatTheAPIServerDoes(t *testing.T) {
	text, err := os.ReadFile(fixtures + "cases.yaml")
	if err != nil {
		t.Fatal(err)
	}
	cases := parse(t, string(text))
	for name := range cases {
		t.Run(name, func(t *testing.T) {
			c := cases.Map(name)
			o := c.Map("object")
			o["apiVersion"], o["kind"] = apiVersion, cmp.Or(c.Str("kind"), "Server")
			o.Set(cmp.Or(o.Name(), name), "metadata", "name")
			s, before := fixture(t, o.Kind()), o.Clone()
			check := s.CheckApplied
			switch c.Str("write") {
			case "create":
				check = s.CheckCreated
			case "status":
				check = s.CheckStatus
			}

			findings, got := check(t.Context(), o, nil), kube.Object{}
			for _, f := range findings {
				got[kube.Dotted(f.Path...)] = string(f.Fault)
			}
			if diff := gocmp.Diff(c.Map("findings"), got, cmpopts.EquateEmpty()); diff != "" || len(got) != len(findings) {
				t.Errorf("findings (-want +got):\n%s%s", diff, sentences(findings))
			}
			if strings.Contains(sentences(findings), "hunter2") {
				t.Errorf("a value is shown:\n%s", sentences(findings))
			}
			if !kube.Equal(before, o) {
				t.Errorf("the check changed the object to %v", o)
			}
			s.Prune(o)
			s.Default(o)
			if diff := gocmp.Diff(c.Map("stored"), o.Map("spec")); c["stored"] != nil && diff != "" {
				t.Errorf("stored spec (-want +got):\n%s", diff)
			}
		})
	}
}

func TestWords(t *testing.T) {
	s := fixture(t, "Server")
	for spec, want := range map[string]string{
		"forProvider: {location: a, storageMB: 1}":       `spec.forProvider.storageMB isn't in the schema (did you mean "storageMb"?)`,
		"forProvider: {location: a}, public: true":       `spec.public isn't in the schema (did you mean "spec.forProvider.public"?)`,
		"forProvider: {location: a, policy: Manage}":     `spec.forProvider.policy isn't in the schema (did you mean "spec.policy"?)`,
		"forProvider: {location: a, unheardOf: {a: b}}":  "spec.forProvider.unheardOf isn't in the schema",
		"forProvider: {location: a, tags: null}":         "spec.forProvider.tags is null, which the API server refuses: leave it out, or give it a map",
		"forProvider: {location: a, tags: {a.b/c: 1}}":   "spec.forProvider.tags[a.b/c] must be a string, not an integer",
		"forProvider: {location: a, storageMb: 8388608}": "spec.forProvider.storageMb must be at most 4194304",
		"forProvider: {location: a, ratio: 0}":           "spec.forProvider.ratio must be more than 0",
		"forProvider: {location: a, login: AB}":          "spec.forProvider.login must match ^[a-z]+$",
		"forProvider: {location: a, expires: soon}":      "spec.forProvider.expires must have the format date-time",
		"forProvider: {location: a, zones: [a, a]}":      "spec.forProvider.zones has two items with the same value",
		"forProvider: {location: a}, policy: manage":     "spec.policy must be one of Manage, Observe",
		"forProvider: {}": "spec breaks a rule of the schema: spec.forProvider.location is a required parameter",
		"forProvider: {location: a, min: 2, max: 1, memory: 1Gi}": "spec.forProvider.min breaks a rule of the schema: !has(self.min) || !has(self.max) || self.min <= self.max",
		"policy: Manage": "spec.forProvider is required",
	} {
		if got := sentences(s.CheckApplied(t.Context(), parse(t, "spec: {"+spec+"}"), nil)); got != want {
			t.Errorf("%s:\nwant %s\n got %s", spec, want, got)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	s := fixture(t, "Server")
	isPlaceholder := func(_ []string, v any) bool {
		fields, _ := v.(map[string]any)
		return v == "<later>" || v == int64(7) || fields["later"] != nil
	}
	for name, c := range map[string]struct{ object, want string }{
		"any type, pattern or choice": {"spec: {policy: <later>, forProvider: {storageMb: <later>, login: <later>, tags: <later>}}", ""},
		"a map with its keys":         {"spec: {forProvider: {location: a, backup: {later: 1}}}", ""},
		"items that look the same":    {"spec: {forProvider: {location: a, zones: [<later>, <later>]}}", ""},
		"metadata":                    {"{metadata: {name: <later>, labels: {a: <later>}}, spec: {forProvider: {location: a}}}", ""},
		"a rule that reads one":       {"spec: {forProvider: {location: a, min: 7, max: 1, memory: <later>}}", ""},
		"a rule that looks into one":  {"spec: {forProvider: {later: 1}}", ""},
		"a rule beside one":           {"spec: {forProvider: {login: <later>}}", "spec"},
		"a rule that reads another":   {"spec: {forProvider: {location: <later>, min: 2, max: 1}}", "spec.forProvider.min"},
		"a misspelt field":            {"spec: {forProvider: {location: a, logn: <later>}}", "spec.forProvider.logn"},
		"a missing neighbour":         {"spec: {forProvider: {location: a, users: [{role: <later>}]}}", "spec.forProvider.users[0].name"},
	} {
		var got []string
		for _, f := range s.CheckApplied(t.Context(), parse(t, c.object), isPlaceholder) {
			got = append(got, kube.Dotted(f.Path...))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: want findings at %q, got %q", name, c.want, got)
		}
	}
}

func TestStatusCheckLeavesTheSpecAlone(t *testing.T) {
	got := sentences(fixture(t, "Shop").CheckStatus(t.Context(), parse(t, "{spec: {sise: 1}, status: {replicas: a}}"), nil))
	if want := "status.replicas must be an integer, not a string"; got != want {
		t.Errorf("want %q, got %q", want, got)
	}
}

func TestRuleOfANewerKubernetesIsPassedOver(t *testing.T) {
	var set schema.Set
	set.Add(parse(t, crd("Thing", `{type: object, x-kubernetes-validations: [{rule: "notInventedYet(self)"}, {rule: "false"}]}`)), message.Place{})
	s, err := set.Find(apiVersion, "Thing")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := sentences(s.CheckApplied(t.Context(), kube.Object{}, nil)), "the object breaks a rule of the schema: false"; got != want {
		t.Errorf("want %q, got %q", want, got)
	}
}

func TestPaths(t *testing.T) {
	s := fixture(t, "Server")
	for path, want := range map[string]struct {
		is      schema.Type
		finding string
	}{
		"status atProvider":                       {is: schema.Map},
		"status atProvider port":                  {is: schema.Integer},
		"status atProvider endpoints":             {is: schema.List},
		"status atProvider endpoints [2] address": {is: schema.String},
		"status atProvider tags anything":         {is: schema.String},
		"status atProvider manifest a [0] b":      {is: schema.Any},
		"spec forProvider port":                   {is: schema.IntOrString},
		"metadata annotations a":                  {is: schema.String},
		"kind":                                    {is: schema.Any},
		"status atProvider fqnd":                  {finding: `status.atProvider.fqnd isn't in the schema (did you mean "fqdn"?)`},
		"status atprovider fqdn":                  {finding: `status.atprovider isn't in the schema (did you mean "atProvider"?)`},
		"status fqdn":                             {finding: `status.fqdn isn't in the schema (did you mean "status.atProvider.fqdn"?)`},
		"status atProvider endpoints [0] adress":  {finding: `status.atProvider.endpoints[0].adress isn't in the schema (did you mean "address"?)`},
		"status atProvider endpoints address":     {finding: "status.atProvider.endpoints.address isn't in the schema, where status.atProvider.endpoints is a list"},
		"status atProvider tags [0]":              {finding: "status.atProvider.tags[0] isn't in the schema, where status.atProvider.tags is a map"},
		"status atProvider fqdn host name":        {finding: "status.atProvider.fqdn.host isn't in the schema, where status.atProvider.fqdn is a string"},
	} {
		keys, finding := strings.Fields(path), ""
		if f := s.CheckRead(keys...); f != nil {
			finding = f.Error()
		}
		if is := s.TypeAt(keys...); is != want.is || finding != want.finding {
			t.Errorf("%s: want %q and %q, got %q and %q", path, want.is, want.finding, is, finding)
		}
	}
}

func TestNilSchemaKnowsNothing(t *testing.T) {
	var s *schema.Schema
	o := parse(t, "{spec: {a: null}, status: {b: 1}}")
	s.Default(o)
	s.Prune(o)
	found := len(s.CheckApplied(t.Context(), o, nil)) + len(s.CheckCreated(t.Context(), o, nil)) + len(s.CheckStatus(t.Context(), o, nil))
	if found > 0 || len(o.Map("spec")) != 1 || s.CheckRead("a") != nil || s.TypeAt("a") != schema.Any {
		t.Errorf("want no finding, type or change, got %d findings and %v", found, o)
	}
}
