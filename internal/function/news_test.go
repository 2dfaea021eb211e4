package function_test

import (
	"testing"

	ft "github.com/syncwaves/function-sync-waves/internal/function/functiontest"
)

func TestWhatALaterStepAddsIsNoNews(t *testing.T) {
	const (
		template = "apiVersion: v1\nkind: ConfigMap\nmetadata: {annotations: {~/composition-resource-name: a}}\n"
		synced   = "{metadata: {generation: 1}, status: {conditions: [{type: Synced, status: 'True', observedGeneration: 1}]}}"
		live     = "{apiVersion: v1, kind: ConfigMap, data: {size: small, added: later}}"
	)
	for size, isNews := range map[string]bool{"small": false, "large": true} {
		// The repeated key is worth a Warning.
		rsp := run(t, ft.Expand(template)+"data: {size: x, size: "+size+"}", "observed: {composite: {resource: "+synced+"}, resources: {a: {resource: "+live+"}}}")
		if got := warningsOf(rsp); (got != "") != isNews {
			t.Errorf("with the size %s, got the Warnings %q", size, got)
		}
	}
}
