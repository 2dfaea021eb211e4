package stream_test

import (
	"strings"
	"testing"

	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
)

func TestWhatATemplateCouldPrint(t *testing.T) {
	const byHelper = "---\nkind: Part\nmetadata:\n  annotations:\n    {{ setResourceNameAnnotation %s }}\n"
	cases := map[string]struct {
		template string
		// These list resources as KIND/NAME.
		could, couldNot string
	}{
		"a literal name":  {ft.Resource("db") + ft.Resource(`"app"`), "Part/db /db Part/app", "Other/db Part/db2 Part/d"},
		"a literal part":  {ft.Resource("subnet-{{ .i }}"), "Part/subnet-a Part/subnet-", "Part/db Part/a-subnet-a"},
		"several parts":   {ft.Resource("{{ .a }}-to-{{ .b }}-rule"), "Part/a-to-b-rule Part/a-to-b-to-c-rule", "Part/a-to-b Part/a-to-rule"},
		"no literal part": {ft.Resource("{{ .name }}"), "Part/db", "Other/db"},
		"a comment":       {ft.Resource("db # the database") + "# ~/composition-resource-name: app\n", "Part/db", "Part/app"},
		"a computed kind": {strings.Replace(ft.Resource("db"), "Part", "{{ .kind }}", 1), "Other/db", "Other/app"},
		"an embedded object's kind": {
			ft.Resource("db") + "spec:\n  manifest:\n    kind: Inner\n    metadata: {}\n", "Part/db", "Inner/db",
		},
		"every branch and loop": {
			"{{ if .x }}\n" + ft.Resource("a") + "{{ else }}\n" + ft.Resource("b") + "{{ end }}\n{{ range .y }}\n" + ft.Resource("c") + "{{ end }}",
			"Part/a Part/b Part/c", "Part/d",
		},
		"a helper's documents":   {`{{ define "db" }}` + "\n" + ft.Resource("db") + `{{ end }}{{ template "db" . }}`, "Part/db", "Part/app"},
		"a name by the function": {strings.Replace(byHelper, "%s", `"db"`, 1), "Part/db", "Part/app"},
		"a computed one":         {strings.Replace(byHelper, "%s", ".name", 1), "Part/db", "Other/db"},
		"flow style":             {"{kind: Part, metadata: {annotations: {~/composition-resource-name: db}}}", "Part/db", "Part/app"},
		"a whole document":       {ft.Resource("db") + "---\n{{ .object | toYaml }}", "Other/app", ""},
		"no resource":            {ft.XR + "status: {id: {{ .id }} }\n" + ft.Meta("Context") + "data: {}", "", "Part/db /db"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			printable := compile(t, tc.template).Printable()
			for resources, want := range map[string]bool{tc.could: true, tc.couldNot: false} {
				for resource := range strings.FieldsSeq(resources) {
					if kind, name, _ := strings.Cut(resource, "/"); printable.Has(kind, name) != want {
						t.Errorf("%q could print %s: got %t", printable, resource, !want)
					}
				}
			}
		})
	}
}

func TestOnlyAWholeNameIsSpelt(t *testing.T) {
	printable := compile(t, ft.Resource("db")+ft.Resource("app{{ .i }}")).Printable()
	if !printable.Spells("db") || printable.Spells("app") {
		t.Errorf("got %q", printable)
	}
}

func TestABlockWithholdsWhatItsOtherCourseCouldPrint(t *testing.T) {
	for condition, withheld := range map[string]string{"$c.held": "standby", "$c.gone": "primary"} {
		deciders := run(t, "{{ if "+condition+" }}\n"+ft.Resource("primary")+"{{ else }}\n"+ft.Resource("standby")+"{{ end }}").Deciders
		if len(deciders) != 1 || !deciders[0].IsBlock() {
			t.Fatalf("%s: got the deciders %v", condition, deciders)
		}
		for _, name := range []string{"primary", "standby", "other"} {
			if got := deciders[0].Withholds("Part", name); got != (name == withheld) {
				t.Errorf("%s withholds %s: got %t", condition, name, got)
			}
			if got := deciders[0].CouldPrint("Part", name); got != (name != "other") {
				t.Errorf("%s could print %s: got %t", condition, name, got)
			}
		}
	}
}
