package docs_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestHowItDecides plays the rows of that page's tables. The script finds the page's template as fields.yaml, indented for a spec.
func TestHowItDecides(t *testing.T) {
	fields := readPage(t, filepath.Join(root, "docs", "how-it-decides.md")).blocks[0].text
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "how-it-decides.txtar")},
		Setup: func(env *testscript.Env) error {
			writeFile(t, filepath.Join(env.WorkDir, "fields.yaml"), "  "+strings.ReplaceAll(fields, "\n", "\n  "))
			return nil
		},
	})
}
