package server

import (
	"context"
	"os"
	"runtime"
	"sync"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
)

const (
	// longCall is how long a call may keep the others waiting for the one thread.
	longCall = 15 * time.Millisecond
	// One thread is too few once the process uses busyShare of a core over a loadWindow.
	busyShare  = 0.9
	loadWindow = 100 * time.Millisecond
)

// A throttle runs Go code on one thread for as long as that keeps up. With more,
// each call wakes a second core to look for work, and its data moves between the two.
type throttle struct {
	Function

	cpuUsed func() (time.Duration, error)
	// useAll changes between one thread and all that the container allows.
	useAll func(bool)

	mu        sync.Mutex
	usingAll  bool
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
	return &throttle{Function: fn, cpuUsed: cpuUsed, useAll: useAllThreads, usingAll: true, since: time.Now(), used: used}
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
	if all != t.usingAll {
		t.usingAll = all
		t.useAll(all)
	}
}
