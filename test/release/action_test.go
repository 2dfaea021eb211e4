//go:build linux

package release_test

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

const (
	actionRepository = "owner/waves"
	tag              = "v1.2.3"
	downloads        = actionRepository + "/releases/download/" + tag
)

// A job plays a GitHub runner for action.yml.
type job struct {
	workspace shell
	// server is a folder that stands for GitHub, and has one release.
	server string
	// contexts are what an expression can read, such as inputs.path.
	contexts map[string]string
}

func newJob(t *testing.T) *job {
	t.Helper()
	t.Parallel()
	j := &job{server: t.TempDir(), contexts: map[string]string{"github.action_repository": actionRepository, "github.action_ref": tag}}
	for _, name := range []string{ourArchive, "checksums.txt"} {
		link(t, released(t, name), filepath.Join(j.server, downloads, name))
	}
	j.workspace = usersRepository(t)
	j.setEnv("GITHUB_SERVER_URL=file://"+j.server, "RUNNER_OS=Linux", "RUNNER_ARCH="+map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH])
	return j
}

func (j *job) setEnv(variables ...string) { j.workspace.env = append(j.workspace.env, variables...) }

// evaluate knows the expressions that are names joined by ||.
func evaluate(text string, contexts map[string]string) string {
	expression, isExpression := strings.CutPrefix(text, "${{")
	if !isExpression {
		return text
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(expression, "}}"), "||") {
		if value := contexts[strings.TrimSpace(name)]; value != "" {
			return value
		}
	}
	return ""
}

// run runs the action, and returns the job's log and summary.
func (j *job) run(wantedCode int, with map[string]string) (log, summary string) {
	t := j.workspace.t
	t.Helper()
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Shell, Run string
				Env        map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(read(inProject("action.yml"))), &action); err != nil {
		t.Fatal(err)
	}
	if len(action.Runs.Steps) != 1 || strings.Contains(action.Runs.Steps[0].Run, "${{") {
		t.Fatalf("want one step, with no expression in its script: %+v", action.Runs.Steps)
	}
	contexts := maps.Clone(j.contexts)
	for name, input := range action.Inputs {
		value, isGiven := with[name]
		if !isGiven {
			value = evaluate(input.Default, j.contexts)
		}
		contexts["inputs."+name] = value
	}

	step, runner, summaryFile := action.Runs.Steps[0], j.workspace, filepath.Join(t.TempDir(), "summary")
	write(t, summaryFile, "")
	runner.env = append(runner.env, "GITHUB_ACTION_PATH="+inProject("."), "GITHUB_STEP_SUMMARY="+summaryFile, "RUNNER_TEMP="+t.TempDir())
	for name, value := range step.Env {
		runner.env = append(runner.env, name+"="+evaluate(value, contexts))
	}
	log, code := runner.try(step.Shell, "-c", step.Run)
	wantCode(t, log, code, wantedCode)
	return log, read(summaryFile)
}

func (j *job) edit(old, replacement string) {
	file := j.workspace.path(composition)
	write(j.workspace.t, file, strings.ReplaceAll(read(file), old, replacement))
}

// checkOutEdit commits the edit, and goes on in a clone that has only that commit, as actions/checkout makes it.
func (j *job) checkOutEdit() {
	j.workspace.run("git", "switch", "--create", "edit")
	j.workspace.commit()
	clone := j.workspace.t.TempDir()
	j.workspace.run("git", "clone", "--depth=1", "file://"+j.workspace.folder, clone)
	j.workspace.folder = clone
}

func TestTheActionAnnotatesTheLineAndWritesTheSummary(t *testing.T) {
	j := newJob(t)
	server := httptest.NewServer(http.FileServer(http.Dir(j.server)))
	defer server.Close()
	j.setEnv("GITHUB_SERVER_URL=" + server.URL)

	log, summary := j.run(1, nil)
	const finding = "When vpc loses its status, subnet is deleted."
	wantIn(t, log, "::error file="+composition+",line="+guard+",title=", finding)
	wantIn(t, summary, "## function-sync-waves: Failed: 1 error.\n", "\n    error: "+composition+":"+guard+": "+finding+"\n      "+composition, "Checked 1 Composition")
	if changes := j.workspace.run("git", "status", "--porcelain"); changes != "" {
		t.Errorf("the action left files in the workspace:\n%s", changes)
	}
}

func TestTheActionPassesOnArgumentsAndTheVerdict(t *testing.T) {
	j := newJob(t)
	_, summary := j.run(0, map[string]string{"path": "apis/network", "args": " --installed \r\n\n--context-values=note=two words\n"})
	wantIn(t, summary, "## function-sync-waves: Passed.\n")

	j.edit("function-auto-ready", "function-unknown")
	_, summary = j.run(3, map[string]string{"args": "--installed"})
	wantIn(t, summary, "## function-sync-waves: Unjudged", "--allow-unjudged")

	log, summary := j.run(2, map[string]string{"args": "--no-such-flag"})
	wantIn(t, log, "::error title=function-sync-waves::", "--no-such-flag")
	wantIn(t, summary, "## function-sync-waves: Nothing was checked.\n", "--no-such-flag")
}

func TestTheActionHoldsAPullRequestAgainstItsBase(t *testing.T) {
	t.Run("AnOldFindingPasses", func(t *testing.T) {
		j := newJob(t)
		j.contexts["github.event.pull_request.base.sha"] = j.workspace.run("git", "rev-parse", "HEAD")
		j.edit("{region: eu-west-1}", "{region: eu-west-1, enableDnsSupport: true}")
		j.checkOutEdit()
		_, summary := j.run(0, nil)
		wantIn(t, summary, "Passed. The base has", "enableDnsSupport")
		j.run(1, map[string]string{"base": ""})
	})
	t.Run("ADeletionFails", func(t *testing.T) {
		j := newJob(t)
		j.edit("if $vpc.status.atProvider.id", "if false")
		j.checkOutEdit()
		log, _ := j.run(1, map[string]string{"base": "origin/main", "args": "--installed"})
		wantIn(t, log, "::error ", "subnet")
	})
	t.Run("NoSuchBase", func(t *testing.T) {
		j := newJob(t)
		j.checkOutEdit()
		log, _ := j.run(2, map[string]string{"base": "missing"})
		wantIn(t, log, "::Cannot fetch the base missing.")
	})
}

func TestTheActionKeepsTextAsText(t *testing.T) {
	j := newJob(t)
	const folder = "-$(touch ran) `touch ran` *, 100%0A: <b>"
	j.workspace.run("mv", "--", "apis", folder)
	_, summary := j.run(1, map[string]string{"path": folder, "args": "--context-values=note=$(touch ran)"})
	wantIn(t, summary, "\n    error: "+folder+"/network/composition.yaml:"+guard+": ")
	_, body, _ := strings.Cut(summary, "\n")
	for line := range strings.Lines(body) {
		if line != "\n" && !strings.HasPrefix(line, "    ") {
			t.Errorf("the summary has a line that isn't code: %q", line)
		}
	}

	log, _ := j.run(2, map[string]string{"version": "$(touch ran)\n::warning::x"})
	if want := "::error title=function-sync-waves::$(touch ran)%0A::warning::x is no release."; !strings.HasPrefix(log, want) {
		t.Errorf("the log doesn't start with %q:\n%s", want, log)
	}
	if _, err := os.Stat(j.workspace.path("ran")); err == nil {
		t.Error("an input ran as a command")
	}
}

func TestTheActionFindsItsRelease(t *testing.T) {
	const installed = "--installed"
	t.Run("ByTheTagOfAPinnedCommit", func(t *testing.T) {
		j := newJob(t)
		repository := newShell(t)
		repository.folder = filepath.Join(j.server, actionRepository)
		repository.run("git", "init")
		j.contexts["github.action_ref"] = repository.commit()
		log, _ := j.run(2, nil)
		wantIn(t, log, j.contexts["github.action_ref"]+" is no release.")

		for _, name := range []string{"v1", tag, tag + "-rc.1"} {
			repository.run("git", "tag", "--annotate", "--message="+name, name)
		}
		j.run(0, map[string]string{"args": installed})
	})
	t.Run("ByTheInputOnABranch", func(t *testing.T) {
		j := newJob(t)
		j.contexts["github.action_ref"] = "main"
		log, _ := j.run(2, nil)
		wantIn(t, log, "::main is no release.")
		j.run(0, map[string]string{"args": installed, "version": tag})
	})
	t.Run("InAMirrorForALocalCopy", func(t *testing.T) {
		j := newJob(t)
		clear(j.contexts)
		log, _ := j.run(2, nil)
		wantIn(t, log, "Set the input download-url.")
		j.run(0, map[string]string{"args": installed, "download-url": "file://" + filepath.Join(j.server, downloads) + "/"})
	})
	t.Run("ForEachRunner", func(t *testing.T) {
		// The release has only this machine's archive, so the others' names show in the error.
		j := newJob(t)
		for _, p := range platforms {
			if p.archive() != ourArchive {
				j.setEnv("RUNNER_OS="+p.runnerOS, "RUNNER_ARCH="+p.runnerArch)
				log, _ := j.run(2, nil)
				wantIn(t, log, "::Cannot download "+p.archive())
			}
		}
	})
}

func TestTheActionRefusesAnArchiveWithoutItsChecksum(t *testing.T) {
	cases := map[string]struct{ file, content string }{
		"AnotherArchive": {ourArchive, "damaged"},
		"NotListed":      {"checksums.txt", ""},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			j := newJob(t)
			file := filepath.Join(j.server, downloads, tc.file)
			j.workspace.run("rm", file)
			write(t, file, tc.content)
			log, _ := j.run(2, nil)
			wantIn(t, log, "::"+ourArchive+" doesn't have the checksum")
		})
	}
}
