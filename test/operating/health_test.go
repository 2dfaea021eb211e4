// Package operating_test tests the files of example/operating.
package operating_test

import (
	"testing"

	lua "github.com/yuin/gopher-lua"
	"sigs.k8s.io/yaml"
)

func toLua(state *lua.LState, v any) lua.LValue {
	table := state.NewTable()
	switch v := v.(type) {
	case string:
		return lua.LString(v)
	case float64:
		return lua.LNumber(v)
	case []any:
		for _, item := range v {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, field := range v {
			table.RawSetString(key, toLua(state, field))
		}
	}
	return table
}

// health runs the check as Argo CD does: on the same interpreter, and without the string library.
func health(t *testing.T, manifest string) string {
	t.Helper()
	var obj any
	if err := yaml.Unmarshal([]byte(manifest), &obj); err != nil {
		t.Fatal(err)
	}
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, obj))
	if err := state.DoFile("../../example/operating/health.lua"); err != nil {
		t.Fatal(err)
	}
	result := state.Get(-1)
	return state.GetField(result, "status").String() + ": " + state.GetField(result, "message").String()
}

func TestHealthCheck(t *testing.T) {
	const (
		synced   = `{type: Synced, status: "True", reason: ReconcileSuccess, observedGeneration: 2}, `
		ready    = `{type: Ready, status: "True", reason: Available}, `
		unready  = `{type: Ready, status: "False", reason: Creating}, `
		complete = `{type: WavesReady, status: "True", reason: Complete, message: Every resource is done.}, `
		behind   = "Progressing: Crossplane hasn't reconciled the latest change."
	)
	waits := func(kind, reason string) string {
		return `{type: ` + kind + `, status: "False", reason: ` + reason + `, message: words of ` + kind + `}, `
	}
	cases := map[string]struct{ conditions, want string }{
		"Complete":          {synced + ready + complete, "Healthy: Available"},
		"NoConditionOfOurs": {synced + ready, "Healthy: Available"},
		"OthersCondition":   {synced + ready + waits("Backups", "Failed"), "Healthy: Available"},
		"NoGeneration":      {`{type: Synced, status: "True"}, ` + ready, "Healthy: Available"},
		"Unready":           {synced + unready + complete, "Progressing: Creating"},
		"Waiting":           {synced + unready + waits("WavesReady", "Waiting"), "Progressing: words of WavesReady"},
		"Gate":              {synced + unready + waits("WavesReady", "WaitingForGate"), "Suspended: words of WavesReady"},
		"Protected":         {synced + unready + waits("WavesReady", "Protected"), "Suspended: words of WavesReady"},
		"Failed":            {synced + unready + waits("WavesReady", "Failed"), "Degraded: words of WavesReady"},
		"KeptWhileReady":    {synced + ready + waits("ChangesApplied", "WaitingForValue"), "Progressing: words of ChangesApplied"},
		"GravestStep":       {synced + waits("WavesReady", "WaitingForGate") + waits("WavesReady2", "Failed") + waits("WavesReady3", "Waiting"), "Degraded: words of WavesReady2"},
		"Fatal":             {waits("Synced", "ReconcileError") + ready + `{type: WavesReady, status: Unknown}`, "Degraded: words of Synced"},
		"Paused":            {waits("Synced", "ReconcilePaused") + ready, "Suspended: words of Synced"},
		"LastRelease":       {`{type: Synced, status: "True", observedGeneration: 1}, ` + ready + complete, behind},
		"NoConditions":      {"", behind},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			if got := health(t, "{metadata: {generation: 2}, status: {conditions: ["+tc.conditions+"]}}"); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
	if got := health(t, "metadata: {generation: 1}"); got != behind {
		t.Errorf("with no status: %q", got)
	}
}
