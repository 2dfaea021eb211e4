package server

import (
	"context"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

const (
	// longCall is how long a call may keep the one thread. That is noticed when Go next
	// preempts it, up to 20 ms later.
	longCall = 15 * time.Millisecond
	// One thread is too few once the process uses busyShare of a core over a loadWindow.
	busyShare  = 0.9
	loadWindow = 100 * time.Millisecond
)

// A throttle runs Go code on one thread while the load is light. With more,
// each call wakes a second core to look for work, and its data moves between the two.
type throttle struct {
	Function

	cpuUsed func() (time.Duration, error)
	// useAll changes between one thread and all that the container allows.
	useAll func(bool)

	wantAll atomic.Bool
	// changing is held while useAll waits for the collector, which no call may do.
	changing sync.Mutex

	mu        sync.Mutex
	longCalls int
	// The current window began at since, when the process had used that much CPU.
	since time.Time
	used  time.Duration
}

// OnFewThreads returns fn, and has the process's threads follow its load.
// GOMAXPROCS wins where it is set.
func OnFewThreads(fn Function) Function {
	used, err := cpuUsed()
	if err != nil || os.Getenv("GOMAXPROCS") != "" {
		return fn
	}
	// It starts on all threads, and the first quiet window narrows it.
	t := &throttle{Function: fn, cpuUsed: cpuUsed, useAll: useAllThreads, since: time.Now(), used: used}
	t.wantAll.Store(true)
	return t
}

func useAllThreads(all bool) {
	if all {
		runtime.SetDefaultGOMAXPROCS()
	} else {
		runtime.GOMAXPROCS(1)
	}
}

func (t *throttle) RunFunction(ctx context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	defer t.ended(time.AfterFunc(longCall, t.turnedLong))
	return t.Function.RunFunction(ctx, req)
}

func (t *throttle) turnedLong() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.longCalls++
	t.change(true)
}

func (t *throttle) ended(long *time.Timer) {
	wasLong := !long.Stop()
	t.mu.Lock()
	defer t.mu.Unlock()
	if wasLong {
		t.longCalls--
	}
	now := time.Now()
	window := now.Sub(t.since)
	if window < loadWindow {
		return
	}
	used, err := t.cpuUsed()
	busy := (used - t.used).Seconds() > busyShare*window.Seconds()
	t.change(err != nil || busy || wasLong || t.longCalls > 0)
	t.since, t.used = now, used
}

func (t *throttle) change(all bool) {
	if t.wantAll.Swap(all) == all {
		return
	}
	go func() {
		t.changing.Lock()
		defer t.changing.Unlock()
		t.useAll(t.wantAll.Load())
	}()
}
