package memo

import (
	"fmt"
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Clusters store filters, so their bits may never change.
func TestFilterIsStable(t *testing.T) {
	var f Findings
	for i := range 60 {
		name := fmt.Sprintf("db/%02d", i)
		f.Found = append(f.Found, one(request.ComposedRoot.Child(name, "resource", "status", "id")))
		f.Tests = append(f.Tests, Test{Subject: request.ComposedRoot.Child(name), Key: Key("a", "b"), Outcome: []Outcome{WasTrue, WasFalse}[i%2]})
	}
	// The key is that of the text as version 1 had it.
	text := strings.Replace(Memo{{Step: 1, ContentInputs: f}}.String(), versionLine, version1Line, 1)
	if got := Key(text); !strings.Contains(text, filterWord) || got != "9c6aa260" {
		t.Errorf("got the key %s of\n%.100s", got, text)
	}
}
