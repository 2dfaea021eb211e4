package cli

import (
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/cli/serve"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/simulatetest"
)

func TestAnExportPastTheLimitIsRefusedUntilTheFlagRaisesIt(t *testing.T) {
	defer project.LimitInput(0)
	half := "# " + strings.Repeat("x", 600_000) + "\n"
	files := map[string]string{
		"c.yaml": simulatetest.Chain(2, 1, "small", false), "whole.yaml": half + half + simulatetest.Export(0, 2, 2, 1),
		"parts/a.yaml": half + simulatetest.Export(0, 1, 2, 1), "parts/b.yaml": half + simulatetest.Export(1, 1, 2, 1),
	}
	commandIn(t, files)
	for _, export := range []string{"whole.yaml", "parts"} {
		for size, want := range map[string]string{"1": "cannot read " + export + ": it holds more than 1 MiB: --max-input-size raises the limit", "2": ""} {
			var c commands
			if _, err := newParser(&c, serve.Program{}).Parse([]string{"diff", "c.yaml", "c.yaml", "-o", export, "--max-input-size", size}); err != nil {
				t.Fatal(err)
			}
			l, err := newLoader(c.Diff.inputFlags, ".")
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			if _, err := c.Diff.compare(t.Context(), comparer{loader: l}); err != nil {
				got = err.Error()
			}
			if got != want {
				t.Errorf("%s with a limit of %s MiB: got the error %q, want %q", export, size, got, want)
			}
		}
	}
}
