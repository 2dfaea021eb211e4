package e2e

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

// live runs a command in the XR's namespace. Programs run in the control plane's folder, where its kubeconfig is.
func live(t *testing.T, xr *cluster.XR, wantCode int, args ...string) (output string) {
	t.Helper()
	output, err := plane.Run(t.Context(), *commands, append(args, "--kubeconfig=kubeconfig", "--namespace="+xr.Namespace)...)
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, output = exit.ExitCode(), output+err.Error()
	} else {
		cluster.Must(t, err)
	}
	if code != wantCode {
		t.Fatalf("%q exits with %d, want %d:\n%s", args, code, wantCode, output)
	}
	return output
}

type liveXR struct {
	Kind      string         `json:"kind"`
	Name      string         `json:"name"`
	Reason    string         `json:"reason"`
	Replayed  bool           `json:"replayed"`
	Missing   []string       `json:"missing"`
	Resources []liveResource `json:"resources"`
	Gates     []liveResource `json:"gates"`
}

type liveResource struct {
	Name    string `json:"name"`
	State   string `json:"state"`
	Pending string `json:"pending"`
	Token   string `json:"token"`
}

func liveStatus(t *testing.T, xr *cluster.XR, args ...string) []liveXR {
	t.Helper()
	var status struct {
		XRs []liveXR `json:"xrs"`
	}
	cluster.Must(t, json.Unmarshal([]byte(live(t, xr, 0, append([]string{"status", "--output=json"}, args...)...)), &status))
	return status.XRs
}

func (x liveXR) states() map[string]string {
	states := map[string]string{}
	for _, r := range slices.Concat(x.Resources, x.Gates) {
		states[r.Name] = strings.TrimSpace(r.State + " " + r.Pending)
	}
	return states
}

func wantStates(t *testing.T, x liveXR, want map[string]string) {
	t.Helper()
	if diff := cmp.Diff(want, x.states()); diff != "" {
		t.Errorf("%s %s (-want +got):\n%s", x.Kind, x.Name, diff)
	}
}

// wantTokens checks that the resources with a token are those named, and that the XR's condition offers the same.
func wantTokens(t *testing.T, x liveXR, xr *kube.Object, names ...string) {
	t.Helper()
	var got []string
	for _, r := range x.Resources {
		if message := kube.ConditionOf(xr, "WavesReady").Message; r.Token != "" && !strings.Contains(message, r.Token) {
			t.Errorf("the token %s isn't in the condition: %s", r.Token, message)
		} else if r.Token != "" {
			got = append(got, r.Name)
		}
	}
	if slices.Sort(got); !slices.Equal(got, names) {
		t.Errorf("%q have tokens, want %q", got, names)
	}
}

func wantWords(t *testing.T, output string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), word) {
			t.Errorf("the output lacks %q:\n%s", word, output)
		}
	}
}

func TestLiveThroughAClaimAndANestedXR(t *testing.T) {
	t.Parallel()
	scope := cluster.Claimed
	inner, xr := plane.NewXR(t, cluster.ClusterScoped), plane.NewXR(t, scope)
	job := strings.Replace(document("batch/v1", "Job", "migration", "spec: {template: "+fmt.Sprintf(podTemplate, "Never")+"}", wave(1)),
		"metadata:\n", "metadata:\n  namespace: "+xr.Namespace+"\n", 1)
	inner.Compose(cluster.Step{Template: job + thing(scope, "schema", "x", wave(2))})
	s := inEnvironmentConfig(t, xr)
	s.put(allSettings())
	xr.Compose(s.pipeline(cluster.Step{Template: thing(scope, "db", `{{ $settings.size | default "small" }}`, wave(1)) +
		"{{- if $settings.backups }}\n" + thing(scope, "vault", "x", wave(1)) + "{{- end }}\n" +
		document(cluster.APIVersion, "ClusterApp", "data", "spec: {crossplane: {compositionRef: {name: "+inner.Name+"}}}", wave(1), `blocking: "false"`) +
		approvalGate("production", 2) + thing(scope, "app", idOf("db"), wave(3)),
	})...)
	xr.Set(provider.Failed, "migration")
	xr.Create(nil)
	xr.WaitForWaves("WaitingForGate")
	xr.WaitUntil("data", "Failed", func(o *kube.Object) bool { return kube.ConditionOf(o, "WavesReady").Reason == "Failed" })
	s.remove()
	xr.SettleAtWaves("WaitingForValue", "vault@", "db@")
	claim := "legacyapp/" + xr.Name

	xrs := liveStatus(t, xr, claim)
	if len(xrs) != 2 || xrs[0].Reason != "WaitingForValue" || xrs[1].Reason != "Failed" || !xrs[0].Replayed || !xrs[1].Replayed {
		t.Fatalf("status gives %+v", xrs)
	}
	wantStates(t, xrs[0], map[string]string{"db": "kept update", "vault": "kept delete", "data": "unready", "production": "shut", "app": "held create"})
	wantStates(t, xrs[1], map[string]string{"migration": "failed", "schema": "held create"})
	wantTokens(t, xrs[0], xr.Object(), "db", "vault")
	wantWords(t, live(t, xr, 0, "status", claim), "It would be deleted, since backups is missing from the environment.", "waits for gate production", "waits for migration")
	wantWords(t, live(t, xr, 0, "status", "-A"), "A value is missing from the environment", "LegacyApp "+xr.Namespace+"/"+xr.Name+" WaitingForValue")
	wantWords(t, live(t, xr, 1, "wait", claim), "migration has failed")

	wantWords(t, live(t, xr, 2, "thaw", claim, "vault"), "DELETE vault@", "give --yes")
	live(t, xr, 1, "thaw", claim, "app", "--yes")
	live(t, xr, 0, "approve", claim, "production")
	xr.WaitFor("app")
	live(t, xr, 1, "approve", claim, "production")
	live(t, xr, 0, "thaw", claim, "vault", "--yes")
	xr.WaitGone("vault")
	xr.Reconcile()
	xr.WaitForField("db", valueField, "large")
	wantWords(t, plane.Kubectl(t, "get", claim, "--namespace="+xr.Namespace, "--output=jsonpath={.metadata.annotations}"), `thaw":"vault@`, `production":"true"`)
}

func isSynced(o *kube.Object) bool {
	return slices.ContainsFunc(kube.Items(o, "status.conditions"), func(c *kube.Object) bool {
		return kube.Text(c, "type") == "Synced" && kube.Field(c, "observedGeneration") == o.GetGeneration()
	})
}

func TestLiveWaitEndsOnlyAfterTheChange(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		scope cluster.Scope
		waves map[string]any
	}{
		"Unordered":      {cluster.Namespaced, map[string]any{}},
		"OrderedClaimed": {cluster.Claimed, map[string]any{"updates": "Ordered"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			xr := plane.NewXR(t, tc.scope)
			release := func(suffix string) cluster.Step {
				value := specField("version") + suffix
				return cluster.Step{Input: map[string]any{"waves": tc.waves}, Template: thing(tc.scope, "a", value, wave(1)) + thing(tc.scope, "b", value, wave(2))}
			}
			xr.Compose(release(""))
			xr.Create(map[string]any{"version": "v0"})
			target := map[cluster.Scope]string{cluster.Namespaced: "app/", cluster.Claimed: "legacyapp/"}[tc.scope] + xr.Name
			waitFor := func(version string) {
				live(t, xr, 0, "wait", target, "--timeout=3m")
				resources := xr.Snapshot()
				for _, name := range []string{"a", "b"} {
					if o := resources[name]; o == nil || kube.Text(o, valueField) != version || !isSynced(o) {
						t.Fatalf("wait has ended, and %s hasn't taken %s: %v", name, version, o)
					}
				}
			}
			waitFor("v0")
			for i := 1; i <= 20; i++ {
				version := fmt.Sprint("v", i)
				xr.Change(map[string]any{"version": version})
				waitFor(version)
			}

			// A controller that is slow to act leaves every condition True, unless updates are ordered.
			xr.Set(provider.Paused, "b")
			xr.Change(map[string]any{"version": "slow"})
			xr.WaitForField("b", valueField, "slow")
			wantWords(t, live(t, xr, 1, "wait", target, "--timeout=8s"), "b isn't done", "hasn't rolled out after 8s")
			xr.Set(provider.Ready, "b")
			waitFor("slow")
		})
	}
}

func TestLiveWaitStopsAtEachReleasesGate(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Namespaced)
	xr.Compose(cluster.Step{
		Input:    map[string]any{"waves": map[string]any{"updates": "Ordered"}},
		Template: approvalGate("go", 1) + "  release: " + specField("version") + "\n" + thing(cluster.Namespaced, "a", specField("version"), wave(2)),
	})
	xr.Create(map[string]any{"version": "v1"})
	for _, version := range []string{"v1", "v2", "v3"} {
		xr.Change(map[string]any{"version": version})
		wantWords(t, live(t, xr, 0, "wait", "app/"+xr.Name, "--for=gate", "--timeout=3m"), "Gate go is shut")
		wantWords(t, live(t, xr, 0, "approve", "app/"+xr.Name, "go"), "with the value "+version)
		wantWords(t, live(t, xr, 0, "wait", "app/"+xr.Name, "--for=gate", "--timeout=3m"), "has rolled out")
		if got := kube.Text(xr.Snapshot()["a"], valueField); got != version {
			t.Fatalf("a has %q, want %q", got, version)
		}
	}
}

func TestLiveThawsAFleet(t *testing.T) {
	t.Parallel()
	first, second := plane.NewXR(t, cluster.Namespaced), plane.NewXR(t, cluster.Namespaced)
	s := inConfigMap(t, first)
	s.put(allSettings())
	first.Compose(s.pipeline(cluster.Step{Template: fromSettings(cluster.Namespaced, inOrder)})...)
	second.ShareComposition(first)
	fleet := []*cluster.XR{first, second}
	for _, xr := range fleet {
		xr.Create(nil)
		xr.WaitReady()
		xr.Reconcile()
		plane.Kubectl(t, "label", "app/"+xr.Name, "--namespace="+xr.Namespace, "fleet="+first.Name)
	}
	s.remove()
	for _, xr := range fleet {
		xr.SettleAtWaves("WaitingForValue", "vault@")
	}

	wantWords(t, live(t, first, 0, "status", "-A", "-l", "fleet="+first.Name), "2 of 2 XRs, for 1 cause", "Not found: ConfigMap "+first.Namespace+"/settings")
	live(t, first, 0, "thaw", "-A", "-l", "fleet="+first.Name, "vault", "--yes")
	for _, xr := range fleet {
		xr.WaitGone("vault")
		xr.WaitForField("db", valueField, "large")
	}
}

// statusUser returns a user with the example's role, for the suite's kinds.
func statusUser(t *testing.T, name string) string {
	t.Helper()
	roles, err := kube.Load(cluster.Repository("example", "operating", "rbac.yaml"))
	cluster.Must(t, err)
	own, err := kube.Parse(fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: %[1]s}]`, name))
	cluster.Must(t, err)
	rules, _ := kube.Field(roles[0], "rules").([]any)
	roles[0].SetName(name)
	roles[0].Object["rules"] = append(rules,
		map[string]any{"apiGroups": []any{"e2e.example.org"}, "resources": []any{"apps"}, "verbs": []any{"get", "list"}},
		map[string]any{"apiGroups": []any{"e2e.example.org"}, "resources": []any{"things"}, "verbs": []any{"list"}})
	plane.Apply(t, roles[0], own[0])
	cluster.Eventually(t, func() error {
		_, err := plane.Run(t.Context(), cluster.Tool("kubectl"), "auth", "can-i", "list", "compositionrevisions", "--as="+name)
		return err
	})
	return "--as=" + name
}

func TestLiveWithoutSecrets(t *testing.T) {
	t.Parallel()
	const password = "correct-horse-battery"
	scope := cluster.Namespaced
	xr := plane.NewXR(t, scope)
	s := inEnvironmentConfig(t, xr)
	s.put(allSettings())
	plain := thing(scope, "db", "x\n  writeConnectionSecretToRef: {name: db}", wave(1)) +
		"{{- if $settings.backups }}\n" + thing(scope, "vault", "x", wave(1)) + "{{- end }}\n"
	xr.Compose(s.pipeline(cluster.Step{Template: plain})...)
	xr.SetValues("db", provider.Values{ConnectionDetails: map[string]string{"password": password}})
	xr.Create(nil)
	as, target := statusUser(t, xr.Name), "app/"+xr.Name

	// A template that reads no Secret needs none to be replayed.
	live(t, xr, 0, "wait", target, as, "--timeout=3m")
	xr.SettleAtWaves("Complete")
	if x := liveStatus(t, xr, target, as)[0]; !x.Replayed || x.Reason != "Complete" {
		t.Errorf("status gives %+v", x)
	}

	xr.Compose(s.pipeline(cluster.Step{Template: plain + thing(scope, "app", "{{ .observed.resources.db.connectionDetails.password | b64dec }}", wave(2))})...)
	live(t, xr, 0, "wait", target, as, "--timeout=3m")
	if got := kube.Text(xr.Snapshot()["app"], valueField); got != password {
		t.Fatalf("wait has ended, and app has %q", got)
	}
	s.remove()
	xr.SettleAtWaves("WaitingForValue", "vault@")
	x := liveStatus(t, xr, target, as)[0]
	wantStates(t, x, map[string]string{"db": "ready", "vault": "kept", "app": "ready"})
	wantTokens(t, x, xr.Object(), "vault")
	wantWords(t, live(t, xr, 0, "status", target, as), "you may not get secrets in the namespace "+xr.Namespace, "vault would be deleted")
	wantWords(t, live(t, xr, 0, "status", as), "you may not list clusterapps.e2e.example.org", "App "+xr.Namespace+"/"+xr.Name)
	wantWords(t, live(t, xr, 2, "thaw", target, "vault", "--yes", as), "you may not patch apps.e2e.example.org")
	for _, format := range []string{"text", "json"} {
		if output := live(t, xr, 0, "status", target, "--output="+format); strings.Contains(output, password) {
			t.Errorf("status shows the password:\n%s", output)
		}
	}
}

func TestLiveAsAKubectlPlugin(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Namespaced)
	xr.Compose(cluster.Step{Template: approvalGate("go", 1) + thing(cluster.Namespaced, "a", "x", wave(2))})
	xr.Create(nil)
	xr.SettleAtWaves("WaitingForGate")
	folder := t.TempDir()
	cluster.Must(t, os.Symlink(*commands, filepath.Join(folder, "kubectl-waves")))
	output, err := plane.Run(t.Context(), "env", "PATH="+folder, cluster.Tool("kubectl"), "waves", "status", "app/"+xr.Name, "-n", xr.Namespace, "--kubeconfig=kubeconfig")
	cluster.Must(t, err)
	wantWords(t, output, "gate go shut", "kubectl waves approve app/"+xr.Name+" -n "+xr.Namespace+" go")
}
