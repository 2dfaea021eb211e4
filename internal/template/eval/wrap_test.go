package eval

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

func TestACancelledCallLeavesALargeFunctionBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		finish := make(chan struct{})
		defer close(finish)
		large := Wrap(func() string { cancel(); <-finish; return "" }, func([]any, int64, int64) float64 { return 32 * limit.MiB })
		text := Text{Name: "main", Body: "{{ large }}", Locate: func(int) message.Place { return message.Place{} }}
		p, err := Compile(text, nil, Options{Funcs: map[string]*Func{"large": large}}, limit.NewBudget(ctx))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := p.Run(value.NewTracker(limit.NewBudget(ctx), value.Mode{}), value.Value{}); !errors.Is(err, limit.ErrCancelled) {
			t.Errorf("got %v, want the call to be cancelled", err)
		}
	})
}

func TestLongOutputIsWhole(t *testing.T) {
	piece := strings.Repeat("0123456", longCopy/2)
	long := Wrap(func() string { return piece }, Linear(1))
	text := Text{Name: "main", Body: "a{{ range 5 }}{{ long }}b{{ end }}", Locate: func(int) message.Place { return message.Place{} }}
	p, err := Compile(text, nil, Options{Funcs: map[string]*Func{"long": long}}, limit.NewBudget(t.Context()))
	if err != nil {
		t.Fatal(err)
	}
	out, err := p.Run(value.NewTracker(limit.NewBudget(t.Context()), value.Mode{}), value.Value{})
	if err != nil {
		t.Fatal(err)
	}
	if want := "a" + strings.Repeat(piece+"b", 5); out.Text != want {
		t.Errorf("got %d bytes that differ from the %d wanted", len(out.Text), len(want))
	}
}

func TestLongPrintIsWhole(t *testing.T) {
	piece := strings.Repeat("0123456", longCopy/2)
	if got, want := sprint("a", piece, "", piece[:longCopy], "b"), "a"+piece+piece[:longCopy]+"b"; got != want {
		t.Errorf("got %d bytes that differ from the %d wanted", len(got), len(want))
	}
}
