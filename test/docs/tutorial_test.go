package docs_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	fileComment = regexp.MustCompile(`^# (\S+\.yaml)\n`)
	exitComment = regexp.MustCompile(`#.* exits with (\d+)$`)
	prompt      = regexp.MustCompile(`(?m)^\$ `)
)

func TestTutorial(t *testing.T) {
	follow(t, readPage(t, filepath.Join(root, "docs", "tutorial.md")), t.TempDir())
}

// follow does in a folder what a page tells its reader to do. A yaml block whose
// first line names a file is saved, such a diff block is applied, and a console
// block is run. An sh block needs a cluster or the network, so it isn't.
func follow(t *testing.T, p page, folder string) {
	t.Helper()
	ran := 0
	for _, block := range p.blocks {
		file := fileComment.FindStringSubmatch(block.text)
		switch {
		case block.language == "console":
			for _, session := range prompt.Split(block.text, -1)[1:] {
				command, want, _ := strings.Cut(session, "\n")
				run(t, block.place, folder, command, want)
				ran++
			}
		case file != nil && block.language == "diff":
			applyDiff(t, block.place, filepath.Join(folder, file[1]), strings.TrimPrefix(block.text, file[0]))
		case file != nil:
			writeFile(t, filepath.Join(folder, file[1]), block.text)
		case block.language == "diff":
			t.Fatalf("%s: the first line must name the file", block.place)
		}
	}
	if ran == 0 {
		t.Errorf("%s has no command to run", p.path)
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func applyDiff(t *testing.T, place, path, diff string) {
	t.Helper()
	var before, after strings.Builder
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before.WriteString(line[1:])
		}
		if line[0] != '-' {
			after.WriteString(line[1:])
		}
	}
	content, old := readFile(t, path), "\n"+before.String()
	if n := strings.Count(content, old); n != 1 {
		t.Fatalf("%s: the diff fits in %d places, want 1", place, n)
	}
	writeFile(t, path, strings.Replace(content, old, "\n"+after.String(), 1))
}

// run expects the exit code 0, unless the command has a comment that ends in "exits with N".
func run(t *testing.T, place, folder, command, want string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	wantCode := "0"
	if comment := exitComment.FindStringSubmatch(command); comment != nil {
		wantCode = comment[1]
	}
	if code := strconv.Itoa(cmd.ProcessState.ExitCode()); code != wantCode || !shows(want, string(out)) {
		t.Errorf("%s: %s\nexits with %s, and prints:\n%s\nThe page has the exit code %s, and:\n%s", place, command, code, out, wantCode, want)
	}
}

// shows reports whether a page's text is the output. A line "..." stands for any lines.
func shows(text, output string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(text) {
		if line == "...\n" {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(regexp.QuoteMeta(line))
		}
	}
	return regexp.MustCompile(`^` + pattern.String() + `$`).MatchString(output)
}

func TestShowsOnlyTheSameOutput(t *testing.T) {
	for text, want := range map[string]bool{
		"a\nb\nc\n": true, "...\nc\n": true, "a\n...\nc\n": true,
		"": false, "a\nb\n": false, "b\n...\n": false, "a\n.\nc\n": false,
	} {
		if got := shows(text, "a\nb\nc\n"); got != want {
			t.Errorf("shows(%q) is %v, want %v", text, got, want)
		}
	}
}
