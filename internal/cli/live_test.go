package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/test/world"
)

const shop = `=== db 1
spec: {size: {{ $env.size | default "small" }}}
{{- if $env.backups }}
=== vault 1
{{- end }}
>>> Gate
metadata: {name: production, annotations: {~/sync-wave: "2"}}
spec: {approval: true, release: {{ $xr.spec.version | default "1.0" | quote }}, message: Ask the shop team}
=== app 3
spec: {version: {{ $xr.spec.version | default "1.0" | quote }}}
`

func shopInAnOutage(t *testing.T) *liveCluster {
	t.Helper()
	c := newLiveCluster(t, shop, world.Object{"waves": world.Object{"updates": "Ordered"}})
	c.Settle()
	c.Environment = world.Object{}
	c.settle()
	return c
}

func (c *liveCluster) token(name string) string {
	return regexp.MustCompile(name + `@\w+`).FindString(c.Condition().GetMessage())
}

func (c *liveCluster) wantStates(want map[string]string) {
	c.tb.Helper()
	if diff := cmp.Diff(want, c.states()); diff != "" {
		c.tb.Errorf("-want +got:\n%s", diff)
	}
}

func (c *liveCluster) wantWrites(want ...string) {
	c.tb.Helper()
	got := slices.DeleteFunc(c.api.Requests(), func(r string) bool { return strings.HasPrefix(r, "get ") || strings.HasPrefix(r, "list ") })
	if !slices.Equal(got, want) {
		c.tb.Errorf("it writes %q, want %q", got, want)
	}
}

func annotating(plural, uid, key, value string) string {
	return fmt.Sprintf(`patch %s {"metadata":{"annotations":{%q:%q},"uid":%q}}`, plural, key, value, uid)
}

func TestStatusShowsATree(t *testing.T) {
	t.Parallel()
	c := shopInAnOutage(t)
	want := `XApp default/demo: WaitingForValue for 90m
A value is missing from the environment.
Not found: EnvironmentConfig shared.

NAME                KIND   STATE         PENDING  TEMPLATE
wave 1
├─ vault            Thing  kept for 90m  delete
│    It would be deleted, since backups is missing from the environment. To
│    remove a value on purpose, set it to false, "" or [].
│    Token: ` + c.token("vault") + `
└─ db               Thing  kept for 90m  update   line 3
     spec.size would change, since size is missing from the environment. To
     remove a value on purpose, set it to false, "" or [].
     Its other fields go on changing.
     Token: ` + c.token("db") + `
wave 2
└─ gate production         shut for 90m           line 20
     It waits for approval of 1.0. Ask the shop team
wave 3
└─ app              Thing  held for 90m  create   line 25
     It would be created, but waits for gate production.

To approve:
  function-sync-waves approve xapp/demo -n default production --kubeconfig ` + c.api.Kubeconfig + `

To stop waiting:
  function-sync-waves thaw xapp/demo -n default vault --kubeconfig ` + c.api.Kubeconfig + `
`
	for _, target := range []string{"xapp/demo", "XApps.example.org demo"} {
		// A busy machine may take a minute.
		if diff := cmp.Diff(want, regexp.MustCompile(`9\dm`).ReplaceAllString(c.run("status "+target, 0), "90m")); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
	c.wantWrites()
}

func TestStatusAdvisesCommandsForTheSameCluster(t *testing.T) {
	t.Parallel()
	c := shopInAnOutage(t)
	c.run("status xapp/demo --context test --as o'neil;ls", 0,
		"approve xapp/demo -n default production --kubeconfig "+c.api.Kubeconfig+` --context test --as 'o'\''neil;ls'`)
}

func TestReadmeShowsRealStatus(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile(filepath.Join("..", "..", "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	shown := regexp.MustCompile("(?s)```text\n(XApp .*?\n)\\.\\.\\.\n```").FindSubmatch(readme)
	// A busy machine may take a minute.
	output := regexp.MustCompile(`9\dm`).ReplaceAllString(shopInAnOutage(t).run("status xapp/demo", 0), "90m")
	if shown == nil || !strings.HasPrefix(output, string(shown[1])) {
		t.Errorf("the README doesn't show how this starts:\n%s", output)
	}
}

func TestStatusShowsWhatTheNextReconcileDoes(t *testing.T) {
	t.Parallel()
	alwaysReady := world.Object{"conditions": []any{world.Object{"type": "Ready", "status": "True"}}}
	c := newLiveCluster(t, `=== db
spec: {size: {{ $xr.spec.size | default 1 }}, nonce: {{ randAlpha 9 }}}
=== stamped
spec: {nonce: {{ randAlpha 9 }}}
{{ $name := $xr.spec.cache | default "old" }}
=== {{$name}}
`, nil)
	// Chance keeps it from ever settling, and a controller is always a change behind.
	c.Statuses = map[string]world.Object{"db": alwaysReady, "stamped": alwaysReady}
	c.Reconcile()
	c.Reconcile()
	c.publish()
	c.wantStates(map[string]string{"db": "ready", "stamped": "ready", "old": "ready"})
	c.SetSpec(world.Object{"size": 2, "cache": "new"})
	c.publish()
	c.wantStates(map[string]string{"db": "ready update", "stamped": "ready", "old": "ready delete", "new": "absent create"})
	c.run("status xapp/demo", 0, "Crossplane hasn't reconciled the latest change", "The next reconcile changes spec.size.")
}

func TestStatusSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	const fallback = "This is only what the conditions and the resources say, since "
	cases := map[string]struct {
		change func(*liveCluster)
		words  []string
	}{
		"Revision":  {func(c *liveCluster) { c.api.Forbid("get compositionrevisions") }, []string{fallback + "you may not get compositionrevisions.apiextensions.crossplane.io.", "vault Thing kept"}},
		"Resources": {func(c *liveCluster) { c.api.Forbid("list things") }, []string{fallback + "you may not list things.example.org in the namespace default.", "vault kept"}},
		"Lookup":    {func(c *liveCluster) { c.api.Forbid("get environmentconfigs") }, []string{fallback + "you may not get environmentconfigs"}},
		"Image": {func(c *liveCluster) {
			// This machine has such a folder too, which is none of the cluster's business.
			c.Steps = []world.Object{{"source": "FileSystem", "fileSystem": world.Object{"dirPath": t.TempDir()}}}
		}, []string{fallback + `the templates of step "step-1" are in the function's image`}},
		"ReplayFails": {func(c *liveCluster) { c.Steps = []world.Object{world.Step("{{ newer }}", nil)} }, []string{fallback + "the replay fails", "newer"}},
		"LaterStep": {func(c *liveCluster) {
			c.later = []any{world.Object{"step": "more", "functionRef": world.Object{"name": "function-kcl"}}}
		}, []string{`Changes that wait for nothing aren't shown, since step "more" calls function-kcl`, "app Thing held"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := shopInAnOutage(t)
			tc.change(c)
			c.publish()
			c.run("status xapp/demo", 0, append(tc.words, "WaitingForValue", "Token: "+c.token("vault"), "It waits for approval of 1.0.")...)
			c.run("thaw xapp/demo vault --yes", 0, "would be deleted")
			c.run("approve xapp/demo production", 0)
			c.wantWrites(annotating("xapps", "xr", keys.Thaw, c.token("vault")), annotating("xapps", "xr", keys.ApprovePrefix+"production", "1.0"))
		})
	}
}

func TestStatusReplaysWithWhatIsGiven(t *testing.T) {
	t.Parallel()
	c, folder := shopInAnOutage(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "shop.yaml"), []byte(kube.Object(c.Steps[0]).Str("inline", "template")), 0o600); err != nil {
		t.Fatal(err)
	}
	c.Steps = []world.Object{{"source": "FileSystem", "fileSystem": world.Object{"dirPath": "/templates"}, "waves": c.Steps[0]["waves"]}}
	c.later = []any{world.Object{"step": "more", "functionRef": world.Object{"name": "function-bucket"}}}
	c.publish()
	bucket, err := exec.LookPath("function-bucket")
	if err != nil {
		t.Fatal(err)
	}
	c.run("status xapp/demo --templates "+folder+" --function function-bucket="+bucket, 0, "update shop.yaml:3", "Token: "+c.token("db"), "absent create")
}

func TestApproveTakesTheLatestRelease(t *testing.T) {
	t.Parallel()
	c := newLiveCluster(t, shop, world.Object{"waves": world.Object{"updates": "Ordered"}})
	c.Settle()
	c.SetSpec(world.Object{"version": "2.0"})
	c.publish()
	c.run("approve xapp/demo production", 0, "with the value 2.0")
	c.wantWrites(annotating("xapps", "xr", keys.ApprovePrefix+"production", "2.0"))

	// The condition still asks for the last one.
	c.publish()
	c.api.Forbid("get compositionrevisions")
	c.run("approve xapp/demo production", 1, "the release that waits may not be the latest")
	c.wantWrites()
}

func TestStatusKnowsALeftoverCondition(t *testing.T) {
	t.Parallel()
	c := newLiveCluster(t, "=== db 1\n", nil)
	c.settle()
	c.xr().SetCondition(kube.Object{"type": "WavesReady2", "status": "False", "reason": "Failed", "message": "old"})
	c.api.Put(c.xr())
	c.run("status xapp/demo", 0, "demo: Complete", "The condition WavesReady2 is False, but no step writes it any more.")
	c.run("wait xapp/demo", 0, "has rolled out")
	c.run("status", 0, "Complete: all 1 XR.")
}

func TestStatusShowsNoSecretAndNoControlCode(t *testing.T) {
	t.Parallel()
	const password = "hunter2hunter2"
	c := newLiveCluster(t, `{{- $pw := dig "db" "connectionDetails" "password" "" ($.observed.resources | default dict) | b64dec }}
=== db 1
spec: {writeConnectionSecretToRef: {name: db}}
{{- if $pw }}
=== user-{{$pw}} 2
=== app 2
spec: {users: { {{ $pw }}: {{ $env.size | default "small" }} }}
{{- end }}
>>> Gate
metadata: {name: go, annotations: {~/sync-wave: "3"}}
spec: {approval: true, message: "Try {{ $pw }}"}
>>> Gate
metadata: {name: clear, annotations: {~/sync-wave: "3"}}
spec: {approval: true, message: "\e[2J"}
`, nil)
	c.Secrets = map[string]map[string][]byte{"db": {"password": []byte(password)}}
	c.Settle()
	c.Environment = world.Object{}
	c.settle()
	c.run("status xapp/demo", 0, `\x1b[2J`, "app Thing kept")
	for line, code := range map[string]int{
		"status xapp/demo": 0, "status xapp/demo -o json": 0, "status -A": 0, "status -A -o json": 0, "thaw xapp/demo app": 2, "thaw xapp/demo db": 1, "wait xapp/demo --timeout 2s": 1,
	} {
		if output := c.run(line, code); strings.Contains(output, password) || strings.Contains(output, "\x1b") {
			t.Errorf("%s writes:\n%s", line, output)
		}
	}
}

func TestStatusOfAFleetAsksNoMoreOfALargerOne(t *testing.T) {
	t.Parallel()
	requests := func(xrs int, forbidden ...string) int {
		c := fleetOf(t, xrs)
		c.api.Forbid(forbidden...)
		output := c.run("status -A", 0, fmt.Sprintf("Not complete: %[1]d of %[1]d XRs, for 1 cause.", xrs), fmt.Sprintf("team-%d/app-%[1]d WaitingForValue", xrs-1))
		if isReplayed := !strings.Contains(output, "weren't replayed"); isReplayed != (forbidden == nil) {
			t.Errorf("with %q forbidden:\n%s", forbidden, output)
		}
		all := c.api.Requests()
		if xrs*3 > 500 && !slices.Contains(all, "page part0s") {
			t.Errorf("no kind is read in pages: %q", all)
		}
		return len(slices.DeleteFunc(all, func(r string) bool { return strings.HasPrefix(r, "page ") }))
	}
	few := requests(6)
	if many, withoutSecrets := requests(170), requests(20, "get secrets", "list secrets"); many != few || withoutSecrets > few {
		t.Errorf("6 XRs take %d requests, 170 take %d, and 20 whose Secrets can't be read %d", few, many, withoutSecrets)
	}
}

func BenchmarkStatus500XRs(b *testing.B) {
	c := fleetOf(b, 500)
	for b.Loop() {
		c.run("status -A", 0, "Not complete: 500 of 500 XRs, for 1 cause. A value is missing from the environment")
		b.ReportMetric(float64(len(c.api.Requests())), "requests/op")
	}
	b.ReportMetric(c.cpu.Seconds()/float64(b.N), "cpu-s/op")
}

func TestWaitTakesNoEarlierReleaseForThisOne(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		change func(*liveCluster)
		words  string
	}{
		"NewSpec": {func(c *liveCluster) { c.SetSpec(world.Object{"version": "2"}); c.publish() }, "Crossplane hasn't reconciled the latest change"},
		"OvertakenReconcile": {func(c *liveCluster) {
			c.xr().SetCondition(kube.Object{"type": "Responsive", "status": "True", "observedGeneration": 0})
			c.api.Put(c.xr())
		}, "Crossplane hasn't reconciled the latest change"},
		"EditedComposition": {func(c *liveCluster) {
			c.Steps = []world.Object{world.Step("=== other 1\n", nil)}
			c.api.Put(c.surroundings()[0])
		}, "hasn't moved to its Composition's latest edit"},
		"SlowController": {func(c *liveCluster) {
			c.Troubles = map[string]world.Trouble{"db": world.Unseen}
			c.SetSpec(world.Object{"version": "2"})
			c.settle()
		}, "db isn't done"},
		"OldFailure": {func(c *liveCluster) {
			c.Statuses = map[string]world.Object{"db": {"phase": "Broken"}}
			c.settle()
			c.run("wait xapp/demo", 1, "the rollout of XApp default/demo has failed: db has failed")
			c.SetSpec(world.Object{"version": "2"})
			c.publish()
		}, "Crossplane hasn't reconciled the latest change"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newLiveCluster(t, "=== db 1\n    ~/failed-when: has(self.status.phase)\nspec: {version: \"{{ $xr.spec.version | default 1 }}\"}\n", nil)
			c.settle()
			c.run("wait xapp/demo", 0, "XApp default/demo has rolled out.")
			tc.change(c)

			cmd := c.command("wait", "xapp/demo")
			progress := c.start(cmd)
			if line, _ := progress.ReadString('\n'); !strings.HasPrefix(line, "Waiting: ") || !strings.Contains(line, tc.words) {
				t.Fatalf("it says %q, want that it waits since %s", line, tc.words)
			}
			c.Troubles, c.Statuses = nil, nil
			c.settle()
			if err := cmd.Wait(); err != nil {
				t.Errorf("once the change has rolled out: %v", err)
			}
		})
	}
}

// start returns all that a command writes.
func (c *liveCluster) start(cmd *exec.Cmd) *bufio.Reader {
	c.tb.Helper()
	output, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err := errors.Join(err, cmd.Start()); err != nil {
		c.tb.Fatal(err)
	}
	return bufio.NewReader(output)
}

func TestWaitAtAGate(t *testing.T) {
	t.Parallel()
	c := newLiveCluster(t, shop, world.Object{"waves": world.Object{"updates": "Ordered"}})
	c.settle()
	c.run("wait xapp/demo --for gate", 0, "has come to a gate. Gate production is shut.")
	c.run("wait xapp/demo --timeout 1s", 1, "xapp/demo hasn't rolled out after 1s")
}

func TestSteeringWritesOneAnnotationOnTheClaim(t *testing.T) {
	t.Parallel()
	c := shopInAnOutage(t)
	annotations := world.Object{keys.Thaw: "cache@123456,vault@000000,bare"}
	c.xr().Merge(kube.Object{
		"metadata": world.Object{"annotations": annotations},
		"spec":     world.Object{"claimRef": world.Object{"apiVersion": "example.org/v1", "kind": "AppClaim", "namespace": "default", "name": "shop"}},
	})
	claim := kube.Object{
		"apiVersion": "example.org/v1", "kind": "AppClaim", "metadata": world.Object{"name": "shop", "namespace": "default", "uid": "claim", "annotations": annotations},
		"spec": world.Object{"resourceRef": world.Object{"apiVersion": "example.org/v1", "kind": "XApp", "namespace": "default", "name": "demo"}},
	}
	c.api.Put(c.xr(), claim)

	c.run("thaw appclaim/shop vault db", 2, "DELETE "+c.token("vault")+" (Thing demo-vault)", "spec.size would change", "give --yes")
	c.run("thaw appclaim/shop vault app --yes", 1, "offers no token for app")
	c.run("thaw appclaim/shop vault@000000 --yes", 1, "offers no token for vault@000000, only "+c.token("vault"))
	c.run("approve appclaim/shop prod", 1, `no gate "prod" that waits for an approval, only production`)
	c.wantWrites()
	for line, want := range map[string]string{
		"thaw appclaim/shop vault --yes":                annotating("appclaims", "claim", keys.Thaw, "cache@123456,"+c.token("vault")),
		"thaw xapp/demo " + c.token("vault") + " --yes": annotating("appclaims", "claim", keys.Thaw, "cache@123456,"+c.token("vault")),
		"thaw -A db --yes":                              annotating("appclaims", "claim", keys.Thaw, "cache@123456,vault@000000,"+c.token("db")),
		"approve xapp/demo production":                  annotating("appclaims", "claim", keys.ApprovePrefix+"production", "1.0"),
	} {
		c.api.Put(claim)
		c.run(line, 0, "AppClaim default/shop")
		c.wantWrites(want)
	}

	c.api.Forbid("get xapps")
	c.run("wait appclaim/shop", 2, "cannot tell this release from the last, since you may not get xapps.example.org")
}

func TestLiveErrorsAreOneLine(t *testing.T) {
	t.Parallel()
	c := shopInAnOutage(t)
	want := func(line, words string) {
		t.Helper()
		if output := c.run(line, 2, words); strings.Count(output, "\n") != 1 {
			t.Errorf("%s writes:\n%s", line, output)
		}
	}
	want("status xap/demo", `the cluster has no kind of XR or claim called "xap" (did you mean "xapp"?)`)
	want("status thing/demo-db", `no kind of XR or claim called "thing"`)
	want("status xapp/demo -n other", "there is no XApp other/demo")
	want("status xapp/demo -A", "give no NAME")
	want("status --context other", `"other"`)
	want("wait demo", "give KIND/NAME")
	want("thaw xapp/demo", "give KIND/NAME and a resource")
	want("thaw xapp/demo vault -A --yes", "give no NAME")
	want("diff a b", "the flags for a cluster need --live")
	c.api.Forbid("get xapps", "list xapps")
	want("wait xapp/demo", "you may not get xapps.example.org in the namespace default")
	want("status -A", "you may not list xapps.example.org in all namespaces")
	c.api.Close()
	want("status", "cannot reach the cluster at "+c.api.URL)
}

func TestInterruptEndsALiveCommand(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"status -A --watch", "wait xapp/demo", "approve xapp/demo go", "diff --live"} {
		c, asked := newLiveCluster(t, "", nil), make(chan bool, 8)
		silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			asked <- true
			<-r.Context().Done()
		}))
		t.Cleanup(silent.Close)
		config, err := os.ReadFile(c.api.Kubeconfig)
		if err := errors.Join(err, os.WriteFile(c.api.Kubeconfig, []byte(strings.Replace(string(config), c.api.URL, silent.URL, 1)), 0o600)); err != nil {
			t.Fatal(err)
		}
		cmd := c.command(strings.Fields(line)...)
		c.start(cmd)
		<-asked
		if err := cmd.Process.Signal(os.Interrupt); err != nil {
			t.Fatal(err)
		}
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
			t.Errorf("%s ends with %v", line, cmd.ProcessState)
		}
	}
}

func TestWatchWritesEachChangeToALog(t *testing.T) {
	t.Parallel()
	c := shopInAnOutage(t)
	cmd := c.command("status", "xapp/demo", "--watch", "--output", "json")
	readings := json.NewDecoder(c.start(cmd))
	for _, want := range []string{"WaitingForValue", "WaitingForGate"} {
		// A reading may fall between two writes.
		for reading := (kube.Object{}); reading.Str("xrs", "[0]", "reason") != want; {
			if err := readings.Decode(&reading); err != nil {
				t.Fatal(err)
			}
		}
		c.Environment = world.Object{"size": "large", "backups": "daily"}
		c.settle()
	}
	c.api.Remove(c.xr())
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitUsage {
		t.Errorf("once the XR is gone, it ends with %v", cmd.ProcessState)
	}
}

func TestDiffLiveLooksUpWhatTheEditAsksFor(t *testing.T) {
	t.Parallel()
	const password = "hunter2hunter2"
	c := newLiveCluster(t, "=== db 1\nspec: {size: {{ $env.size }}}\n", nil)
	c.settle()
	c.api.Put(kube.Object{"apiVersion": "v1", "kind": "Secret", "metadata": world.Object{"name": "login", "namespace": "vault"}, "data": world.Object{"password": "aHVudGVyMmh1bnRlcjI="}})
	c.Steps = []world.Object{world.Step(`>>> ExtraResources
requirements: {login: {apiVersion: v1, kind: Secret, matchName: login, namespace: vault}}
=== db 1
spec:
  size: {{ $env.size }}-2
  {{- range getExtraResources . "login" }}
  login: {{ .resource.metadata.name }}
  password: {{ .resource.data.password | b64dec }}
  {{- end }}
`, nil)}
	folder := t.TempDir()
	example := kube.Object{"apiVersion": "apiextensions.crossplane.io/v1beta1", "kind": "EnvironmentConfig", "metadata": world.Object{"name": "shared"}, "data": world.Object{"size": "example"}}
	for name, o := range map[string]kube.Object{"composition.yaml": c.surroundings()[0], "environment.yaml": example} {
		text, err := json.Marshal(o)
		if err := errors.Join(err, os.WriteFile(filepath.Join(folder, name), text, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if output := c.run("diff --live --fail-on delete "+folder, 0, `"large-2"`, `"login"`, "spec.password"); strings.Contains(output, password) {
		t.Errorf("it shows the password:\n%s", output)
	}
	c.run("audit --live "+folder, 0, "demo")
	c.api.Forbid("get secrets")
	c.run("diff --live --fail-on delete "+folder, exitUnjudged, "you may not get secrets in the namespace vault")
	c.wantWrites()
}
