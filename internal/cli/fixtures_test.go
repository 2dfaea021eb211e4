package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/cli/serve"
)

func examples(tb testing.TB) string {
	folder, err := filepath.Abs("../../example")
	if err != nil {
		tb.Fatal(err)
	}
	return folder
}

// commandIn writes files to a new working directory. What it returns runs a whole
// command there, in this process, and checks how its output ends.
func commandIn(tb testing.TB, files map[string]string, args ...string) func(want string) {
	tb.Chdir(tb.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			tb.Fatal(err)
		}
	}
	return func(want string) {
		tb.Helper()
		var c commands
		_, errParse := newParser(&c, serve.Program{}).Parse(args)
		command := map[string]struct {
			flags inputFlags
			run   offlineRun
		}{"test": {c.Test.inputFlags, c.Test.run}, "diff": {c.Diff.inputFlags, c.Diff.run}, "audit": {c.Audit.inputFlags, c.Audit.run}}[args[0]]
		l, errSettings := newLoader(command.flags, ".")
		out, err := os.Create("output.txt")
		if err := errors.Join(errParse, errSettings, err); err != nil {
			tb.Fatal(err)
		}
		defer out.Close()
		stdout := os.Stdout
		os.Stdout = out
		_, errs := command.run(tb.Context(), l)
		os.Stdout = stdout
		if text, _ := os.ReadFile(out.Name()); errors.Join(errs...) != nil || !strings.HasSuffix(string(text), want+"\n") {
			tb.Fatalf("errors %v, or no %q at the end of:\n%s", errs, want, text[max(0, len(text)-2000):])
		}
	}
}
