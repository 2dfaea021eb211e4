package limit

import (
	"errors"
	"runtime"
	"runtime/debug"
	"testing"
	"testing/synctest"
	"time"
	"weak"
)

func limitOf(err error) string {
	var passed *Error
	if errors.As(err, &passed) {
		return passed.Name
	}
	return "no limit"
}

func TestLargeCallsTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := NewPool(Defaults(), 1)
		first := pool.Start(t.Context())
		if err := first.Charge(2 * heavyMemory); err != nil {
			t.Fatal(err)
		}
		if err := pool.Start(t.Context()).Charge(heavyMemory / 2); err != nil {
			t.Errorf("an ordinary call got %v", err)
		}
		if got := limitOf(pool.Start(t.Context()).Charge(2 * heavyMemory)); got != "concurrency" {
			t.Errorf("a large call that never gets its turn got %s", got)
		}
		time.AfterFunc(time.Second, first.Close)
		if err := pool.Start(t.Context()).Charge(2 * heavyMemory); err != nil {
			t.Errorf("a large call whose turn comes got %v", err)
		}
	})
}

func TestARefusedCallsMemoryIsFreeBeforeTheNextLargeCall(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	pool := NewPool(Defaults(), 1)
	refused, held := pool.Start(t.Context()), new([1024]byte)
	alive := weak.Make(held)
	if err := refused.Charge(2 * heavyMemory); err != nil {
		t.Fatal(err)
	}
	refused.CountLive(func() int64 { return int64(held[0]) })
	if got := limitOf(refused.Charge(2 * Defaults().Memory)); got != "memory" {
		t.Fatalf("a call past its limit got %s", got)
	}
	refused.Close()
	if err := pool.Start(t.Context()).Charge(2 * heavyMemory); err != nil {
		t.Fatal(err)
	}
	if alive.Value() != nil {
		t.Error("what the refused call held is still there")
	}
	runtime.KeepAlive(refused)
}

func TestDetachedWorkKeepsItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, finish := NewPool(Defaults(), 1), make(chan struct{})
		if got := limitOf(pool.Start(t.Context()).Detach(func() { <-finish })); got != "time" {
			t.Errorf("work that outlasts its call got %s", got)
		}
		if got := limitOf(pool.Start(t.Context()).Detach(func() {})); got != "concurrency" {
			t.Errorf("work behind it got %s", got)
		}
		close(finish)
		if err := pool.Start(t.Context()).Detach(func() { panic("bad key") }); err == nil || err.Error() != "bad key" {
			t.Errorf("work that panics got %v", err)
		}
	})
}

func TestALargeCallsWorkKeepsThatCallsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool, finish := NewPool(Defaults(), 1), make(chan struct{})
		large := pool.Start(t.Context())
		if err := large.Charge(2 * heavyMemory); err != nil {
			t.Fatal(err)
		}
		if got := limitOf(large.Detach(func() { <-finish })); got != "time" {
			t.Errorf("work that outlasts its call got %s", got)
		}
		large.Close()
		if got := limitOf(pool.Start(t.Context()).Charge(2 * heavyMemory)); got != "concurrency" {
			t.Errorf("a large call beside that work got %s", got)
		}
		if err := pool.Start(t.Context()).Detach(func() {}); err != nil {
			t.Errorf("a small call's work got %v", err)
		}
		close(finish)
		if err := pool.Start(t.Context()).Charge(2 * heavyMemory); err != nil {
			t.Errorf("a large call after that work got %v", err)
		}
	})
}
