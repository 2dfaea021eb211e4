//go:build linux

// Package release_test uses what a release has as a user would: the archives, the krew manifest, the
// completion and the GitHub Action. make release-test builds them first, and without it most tests skip.
package release_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const (
	program    = "function-sync-waves"
	ourArchive = program + "_linux_" + runtime.GOARCH + ".tar.gz"

	// composition is in the user's repository, and guard is its line that deletes a subnet.
	composition = "apis/network/composition.yaml"
	guard       = "26"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// inProject returns the absolute path of a file of this repository.
func inProject(path string) string { return must(filepath.Abs(filepath.Join("../..", path))) }

// released returns the path of a file that goreleaser wrote.
func released(t *testing.T, name string) string {
	t.Helper()
	folder := os.Getenv("RELEASE_FOLDER")
	if folder == "" {
		t.Skip("RELEASE_FOLDER doesn't name goreleaser's output")
	}
	return filepath.Join(folder, name)
}

func read(path string) string { return string(must(os.ReadFile(path))) }

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func link(t *testing.T, target, path string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.Symlink(target, path)); err != nil {
		t.Fatal(err)
	}
}

// A shell runs commands in a folder, with none of the developer's settings.
type shell struct {
	t      *testing.T
	folder string
	env    []string
	input  string
}

func newShell(t *testing.T) shell {
	t.Helper()
	return shell{t: t, folder: t.TempDir(), env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=user", "GIT_AUTHOR_EMAIL=user@example.org", "GIT_COMMITTER_NAME=user", "GIT_COMMITTER_EMAIL=user@example.org",
	}}
}

// try returns a command's output, with that on standard error, and its exit code.
func (s shell) try(command ...string) (output string, code int) {
	s.t.Helper()
	process := exec.CommandContext(s.t.Context(), command[0], command[1:]...)
	process.Dir, process.Env, process.Stdin = s.folder, s.env, strings.NewReader(s.input)
	out, err := process.CombinedOutput()
	if _, hasExited := errors.AsType[*exec.ExitError](err); err != nil && !hasExited {
		s.t.Fatal(err)
	}
	return string(out), process.ProcessState.ExitCode()
}

func (s shell) run(command ...string) string {
	s.t.Helper()
	output, code := s.try(command...)
	if code != 0 {
		s.t.Fatalf("%q exits with %d:\n%s", command, code, output)
	}
	return strings.TrimSpace(output)
}

func (s shell) path(name string) string { return filepath.Join(s.folder, name) }

// commit commits all files, and returns the commit's hash.
func (s shell) commit() string {
	s.t.Helper()
	s.run("git", "add", "--all")
	s.run("git", "commit", "--allow-empty", "--message=Edit")
	return s.run("git", "rev-parse", "HEAD")
}

// usersRepository has one commit, on main.
func usersRepository(t *testing.T) shell {
	t.Helper()
	s := newShell(t)
	for _, file := range must(txtar.ParseFile("testdata/repository.txtar")).Files {
		write(t, s.path(file.Name), string(file.Data))
	}
	s.run("git", "init", "--initial-branch=main")
	s.commit()
	return s
}

func wantCode(t *testing.T, output string, got, want int) {
	t.Helper()
	if got != want {
		t.Errorf("the exit code is %d, not %d:\n%s", got, want, output)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
