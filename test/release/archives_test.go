//go:build linux

package release_test

import (
	"archive/zip"
	"crypto/sha256"
	"debug/buildinfo"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

// A platform is a system, as Go and krew name it and as a GitHub runner does.
type platform struct{ os, arch, runnerOS, runnerArch string }

var platforms = []platform{
	{"linux", "amd64", "Linux", "X64"},
	{"linux", "arm64", "Linux", "ARM64"},
	{"darwin", "amd64", "macOS", "X64"},
	{"darwin", "arm64", "macOS", "ARM64"},
	{"windows", "amd64", "Windows", "X64"},
}

func (p platform) archive() string {
	if p.os == "windows" {
		return program + "_windows_" + p.arch + ".zip"
	}
	return program + "_" + p.os + "_" + p.arch + ".tar.gz"
}

func (p platform) binary() string {
	if p.os == "windows" {
		return program + ".exe"
	}
	return program
}

// unpack returns a new folder with an archive's files.
func unpack(t *testing.T, archive string) string {
	t.Helper()
	s := newShell(t)
	if !strings.HasSuffix(archive, ".zip") {
		s.run("tar", "-xzf", released(t, archive))
		return s.folder
	}
	files := must(zip.OpenReader(released(t, archive)))
	defer files.Close()
	if err := os.CopyFS(s.folder, files); err != nil {
		t.Fatal(err)
	}
	return s.folder
}

func checksumOf(path string) string { return fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(path)))) }

func buildSettings(binary string, keys ...string) map[string]string {
	settings := map[string]string{}
	for _, setting := range must(buildinfo.ReadFile(binary)).Settings {
		if slices.Contains(keys, setting.Key) {
			settings[setting.Key] = setting.Value
		}
	}
	return settings
}

func releasedVersion(t *testing.T) string {
	t.Helper()
	var metadata struct{ Version string }
	if err := json.Unmarshal([]byte(read(released(t, "metadata.json"))), &metadata); err != nil {
		t.Fatal(err)
	}
	return "v" + metadata.Version
}

func TestEachArchiveHasItsPlatformsCommand(t *testing.T) {
	for _, p := range platforms {
		t.Run(p.archive(), func(t *testing.T) {
			t.Parallel()
			folder := unpack(t, p.archive())
			wantIn(t, read(released(t, "checksums.txt")), checksumOf(released(t, p.archive()))+"  "+p.archive()+"\n")
			wantIn(t, read(filepath.Join(folder, "LICENSE")), "Apache License")

			flags := []string{"-tags", "-trimpath", "CGO_ENABLED"}
			want := buildSettings(inProject("bin/function"), flags...)
			want["GOOS"], want["GOARCH"] = p.os, p.arch
			if diff := cmp.Diff(want, buildSettings(filepath.Join(folder, p.binary()), append(flags, "GOOS", "GOARCH")...)); diff != "" {
				t.Errorf("-make build +archive:\n%s", diff)
			}
		})
	}
}

func TestTheUnpackedCommandChecksAUsersFiles(t *testing.T) {
	t.Parallel()
	command, user := filepath.Join(unpack(t, ourArchive), program), usersRepository(t)
	user.env = []string{"PATH="} // Not even git is at hand.

	if got, want := user.run(command, "--version"), releasedVersion(t); got != want {
		t.Errorf("the version is %q, not %q", got, want)
	}
	output, code := user.try(command, "check")
	wantCode(t, output, code, 1)
	wantIn(t, output, "Error: "+composition+":"+guard+": When vpc loses its status, subnet is deleted.")
	wantIn(t, user.run(command, "check", "--installed"), "Passed.")
}

// A krewManifest has the fields of krew's Plugin that ours needs.
type krewManifest struct {
	metav1.TypeMeta
	Metadata struct{ Name string }
	Spec     struct {
		Version, Homepage, ShortDescription, Description string

		Platforms []struct {
			URI, SHA256, Bin string
			Selector         metav1.LabelSelector
		}
	}
}

func TestTheKrewManifestInstallsThePlugin(t *testing.T) {
	t.Parallel()
	var manifest krewManifest
	if err := yaml.UnmarshalStrict([]byte(read(released(t, "krew/waves.yaml"))), &manifest); err != nil {
		t.Fatal(err)
	}
	want := []string{"krew.googlecontainertools.github.com/v1alpha2 Plugin waves " + releasedVersion(t)}
	got := []string{strings.Join([]string{manifest.APIVersion, manifest.Kind, manifest.Metadata.Name, manifest.Spec.Version}, " ")}
	for _, p := range platforms {
		want = append(want, strings.Join([]string{p.os, p.arch, p.archive(), p.binary(), checksumOf(released(t, p.archive()))}, " "))
	}
	for _, p := range manifest.Spec.Platforms {
		got = append(got, strings.Join([]string{p.Selector.MatchLabels["os"], p.Selector.MatchLabels["arch"], path.Base(p.URI), p.Bin, p.SHA256}, " "))
		wantIn(t, p.URI, manifest.Spec.Homepage+"/releases/download/")
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}

	// krew makes this link, and kubectl starts the other to complete the plugin.
	s, command := newShell(t), filepath.Join(unpack(t, ourArchive), program)
	plugin, completer := s.path("kubectl-"+manifest.Metadata.Name), s.path("kubectl_complete-"+manifest.Metadata.Name)
	link(t, command, plugin)
	link(t, command, completer)
	wantIn(t, s.run(plugin, "--help"), "Usage: kubectl waves <command>")
	wantIn(t, s.run(completer, "wait", "--for", ""), "complete\ngate\n")
}

func TestTabCompletesInBash(t *testing.T) {
	t.Parallel()
	s := usersRepository(t)
	s.env = append(s.env, "PATH="+unpack(t, ourArchive)+":"+os.Getenv("PATH"), "BASH_COMPLETION="+inProject(".tools/bin/bash_completion"))
	completions := map[string]string{
		"sim":                  "simulate",
		"check --inst":         "check --installed",
		"check --output gi":    "check --output github",
		"check --output=sa":    "check --output=sarif",
		"check ap\tn\tc":       "check " + composition,
		"check --templates ap": "check --templates apis/",
		"check --base ap":      "check --base ap",
	}
	s.input = "source \"$BASH_COMPLETION\"; source <(" + program + " completion bash)\n"
	for typed := range completions {
		const startOfLine, endOfLine = "\x01", "\x05"
		s.input += program + " " + typed + "\t" + startOfLine + "echo got " + endOfLine + " .\n"
	}
	output := s.run("bash", "--norc", "-i")
	for _, completed := range completions {
		wantIn(t, output, "\ngot "+program+" "+completed+" .\n")
	}
}
