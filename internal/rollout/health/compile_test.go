package health

import (
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

func TestACachedExpressionDoesNotKeepItsDocumentAlive(t *testing.T) {
	const text = "self.status.ownCopy"
	document := []byte(text + strings.Repeat(" and a secret", 10))
	held := weak.Make(&document[0])
	if _, err := compile(wire.String(document)[:len(text)], limit.NewBudget(t.Context())); err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	if held.Value() != nil {
		t.Error("the document is still reachable")
	}
}
