package limit

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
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
