package yamlio

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestItems(t *testing.T) {
	cases := map[string]struct {
		// text has the list under its first key.
		text string
		// want has each item's keys, or the item itself if it is no map.
		want []string
	}{
		"as deep as its key":     {"env:\n- name: A\n  value: x\n- name: B\nother: x\n", []string{"name value", "name"}},
		"deeper":                 {"env:\n    - name: A\n      value: x\n    - plain\n", []string{"name value", "plain"}},
		"a dash alone":           {"env:\n  -\n    name: A\n  - name: B", []string{"name", "name"}},
		"comments and gaps":      {"env: # all\n\n# - name: X\n  - name: A\n\n  # B\n  - name: B\n", []string{"name", "name"}},
		"lists inside":           {"env:\n- args:\n  - a\n  - b\n  name: A\n- name: B\n", []string{"args name", "name"}},
		"a text that has dashes": {"env:\n- script: |\n    - a\n- name: B\n", []string{"script", "name"}},
		"flow items":             {"env:\n- {name: A, value: x}\n- {name: B}\n", []string{"name value", "name"}},
		"Windows line ends":      {"env:\r\n- name: A\r\n  value: x\r\n- name: B\r\n", []string{"name value", "name"}},
		"flow style":             {`env: [{name: A, args: [a, b]}, "x, ]", plain, ]`, []string{"name args", `"x, ]"`, "plain"}},
		"flow style over lines":  {"env: [\n  {name: A},\n  {name: B}\n ]\n", []string{"name", "name"}},
		"an empty list":          {"env: []\n", nil},
		"a map":                  {"env:\n  name: A\n", nil},
		"a scalar":               {"env: -1\n", nil},
		"a block of text":        {"env: |\n  - a\n", nil},
		"nothing":                {"env:\nother: x\n", nil},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			list := Entries(tc.text, 0, len(tc.text))[0]
			items, undashed := Items(tc.text, list.Value, list.End)
			if len(undashed) != len(tc.text) {
				t.Fatalf("the offsets have moved: %q", undashed)
			}
			var got []string
			for _, item := range items {
				var keys []string
				for _, e := range Entries(undashed, item.Value, item.End) {
					keys = append(keys, e.Key)
				}
				if keys == nil {
					keys = []string{strings.TrimSpace(undashed[item.Value:item.End])}
				}
				got = append(got, strings.Join(keys, " "))
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
