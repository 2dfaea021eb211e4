package cli

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi/apitest"
	"github.com/syncwaves/function-sync-waves/test/world"
)

// A liveCluster is an API server that shows a world's XR, XApp default/demo, as Crossplane would have left it.
type liveCluster struct {
	*world.World
	api *apitest.Server
	tb  testing.TB
	// later are steps of other functions, after the world's.
	later []any
	// published are the objects of the last call of publish.
	published []kube.Object
	// cpu is what the commands have taken so far.
	cpu time.Duration
}

func newLiveCluster(tb testing.TB, template string, input world.Object) *liveCluster {
	tb.Helper()
	c := &liveCluster{World: world.New(tb), api: apitest.Start(tb), tb: tb}
	c.Now, c.Environment = time.Now().Add(-90*time.Minute), world.Object{"size": "large", "backups": "daily"}
	c.Steps = []world.Object{world.Step(template, input)}
	c.api.Put(kube.Object{"apiVersion": "v1", "kind": "Secret", "metadata": world.Object{"name": "other", "namespace": "default"}})
	return c
}

// settle plays until nothing changes, and shows the result.
func (c *liveCluster) settle() {
	c.Settle()
	c.publish()
}

func (c *liveCluster) publish() {
	next := append(c.surroundings(), c.objectsOf("demo", "default")...)
	for _, o := range c.published {
		if !slices.ContainsFunc(next, func(kept kube.Object) bool { return kept.Kind() == o.Kind() && kept.Name() == o.Name() }) {
			c.api.Remove(o)
		}
	}
	c.api.Put(next...)
	c.published = next
}

func (c *liveCluster) surroundings() []kube.Object {
	call := func(name, function string, input world.Object) any {
		return world.Object{"step": name, "functionRef": world.Object{"name": function}, "input": input}
	}
	pipeline := []any{call("environment", "function-environment-configs", world.Object{
		"apiVersion": "environmentconfigs.fn.crossplane.io/v1beta1", "kind": "Input", "spec": world.Object{
			"policy":             world.Object{"resolution": "Optional"},
			"environmentConfigs": []any{world.Object{"type": "Reference", "ref": world.Object{"name": "shared"}}},
		},
	})}
	for i, input := range c.Steps {
		pipeline = append(pipeline, call(fmt.Sprint("step-", i+1), "function-go-templating", input))
	}
	pipeline = append(pipeline, c.later...)
	var objects []kube.Object
	for _, kind := range []string{"Composition", "CompositionRevision"} {
		objects = append(objects, kube.Object{
			"apiVersion": "apiextensions.crossplane.io/v1", "kind": kind, "metadata": world.Object{"name": "app", "uid": fmt.Sprint(len(fmt.Sprint(pipeline)))},
			"spec": world.Object{"compositeTypeRef": world.Object{"apiVersion": "example.org/v1", "kind": "XApp"}, "pipeline": pipeline},
		})
	}
	name := "shared"
	if len(c.Environment) == 0 {
		name = "another"
	}
	return append(objects, kube.Object{
		"apiVersion": "apiextensions.crossplane.io/v1beta1", "kind": "EnvironmentConfig", "metadata": world.Object{"name": name}, "data": c.Environment,
	})
}

// objectsOf returns the world's objects as those of an XR with that name, which comes last.
func (c *liveCluster) objectsOf(xrName, namespace string) (objects []kube.Object) {
	xr, refs, ready := kube.Object(c.XR).Clone(), []any{}, "True"
	for name, r := range c.Live {
		o := kube.Object(r.Observed())
		o.Set(strings.Replace(o.Name(), "demo", xrName, 1), "metadata", "name")
		o.Set(namespace, "metadata", "namespace")
		o.Set(xrName, "metadata", "labels", kube.CompositeLabel)
		o.Set(name, "metadata", "annotations", kube.ResourceNameAnnotation)
		objects, refs = append(objects, o), append(refs, world.Object{"apiVersion": o.APIVersion(), "kind": o.Kind(), "name": o.Name()})
		for key, value := range c.Secrets[name] {
			objects = append(objects, kube.Object{
				"apiVersion": "v1", "kind": "Secret", "type": "connection.crossplane.io/v1alpha1",
				"metadata": world.Object{"name": o.Str("spec", "writeConnectionSecretToRef", "name"), "namespace": namespace},
				"data":     world.Object{key: base64.StdEncoding.EncodeToString(value)},
			})
		}
	}
	if c.Withheld() {
		ready = "False"
	}
	xr.SetCondition(kube.Object{"type": "Ready", "status": ready})
	xr.Merge(kube.Object{
		"metadata": world.Object{"name": xrName, "namespace": namespace, "labels": world.Object{kube.CompositeLabel: xrName}},
		"spec": world.Object{"crossplane": world.Object{
			"resourceRefs": refs, "compositionRef": world.Object{"name": "app"}, "compositionRevisionRef": world.Object{"name": "app"},
		}},
	})
	return append(objects, xr)
}

// xr returns the XR as it was last published, to be changed and put again.
func (c *liveCluster) xr() kube.Object { return c.published[len(c.published)-1] }

func (c *liveCluster) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(c.tb.Context(), "function-sync-waves", append(args, "--kubeconfig", c.api.Kubeconfig)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.tb.TempDir()}
	return cmd
}

// run returns all that a command writes, which must have the words, however its lines are broken.
func (c *liveCluster) run(line string, wantCode int, words ...string) string {
	c.tb.Helper()
	cmd := c.command(strings.Fields(line)...)
	raw, err := cmd.CombinedOutput()
	output, code := string(raw), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else if err != nil {
		c.tb.Fatal(err)
	}
	c.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if code != wantCode {
		c.tb.Fatalf("%s exits with %d, want %d:\n%s", line, code, wantCode, output)
	}
	for _, word := range words {
		if !strings.Contains(strings.Join(strings.Fields(output), " "), word) {
			c.tb.Errorf("%s doesn't say %q:\n%s", line, word, output)
		}
	}
	return output
}

// states returns each resource's state and what is pending for it, as status gives them in JSON.
func (c *liveCluster) states() map[string]string {
	c.tb.Helper()
	var status kube.Object
	if err := json.Unmarshal([]byte(c.run("status xapp/demo -o json", 0)), &status); err != nil {
		c.tb.Fatal(err)
	}
	states := map[string]string{}
	for _, r := range status.Maps("xrs")[0].Maps("resources") {
		states[r.Str("name")] = strings.TrimSpace(r.Str("state") + " " + r.Str("pending"))
	}
	return states
}

// fleetOf has that many XRs of ten resources, each in its own namespace. All have lost their environment, so each is replayed.
func fleetOf(tb testing.TB, xrs int) *liveCluster {
	tb.Helper()
	template := "=== db 1\nspec: {size: {{ $env.size | default \"small\" }}, writeConnectionSecretToRef: {name: db}}\n"
	for i := range 9 {
		template += fmt.Sprintf("=== part-%d %d example.org/v1 Part%d\nspec: {forProvider: {region: north, tags: {team: shop, tier: gold}, db: {{ $db.status.id }}, port: %s}}\n",
			i, 2+i/3, i%3, `{{ dig "db" "connectionDetails" "port" "" ($.observed.resources | default dict) | quote }}`)
	}
	c := newLiveCluster(tb, template, nil)
	c.Statuses, c.Secrets = map[string]world.Object{"db": {"id": "db-1"}}, map[string]map[string][]byte{"db": {"port": []byte("5432")}}
	c.Settle()
	c.Environment = world.Object{}
	c.Settle()
	c.api.Put(c.surroundings()...)
	for i := range xrs {
		c.api.Put(c.objectsOf(fmt.Sprint("app-", i), fmt.Sprint("team-", i))...)
	}
	return c
}
