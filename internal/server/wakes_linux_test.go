package server

import (
	"errors"
	"runtime"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestRelaxTimersSetsTheSlack(t *testing.T) {
	switch err := relaxTimers(); {
	case errors.Is(err, errors.ErrUnsupported):
		t.Skip("It needs CGO_ENABLED=0, as in a release.")
	case err != nil:
		t.Fatal(err)
	}
	slack, _, errno := syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_GET_TIMERSLACK, 0, 0)
	if errno != 0 || slack != uintptr(time.Millisecond) {
		t.Errorf("the slack is %d ns, want 1 ms (errno %d)", slack, errno)
	}
}

func TestWaitingForTurnsKeepsAThreadsNiceness(t *testing.T) {
	// It stays locked, so the thread ends with the test.
	runtime.LockOSThread()
	const nicest = 19
	if err := errors.Join(unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), nicest), waitForTurns()); err != nil {
		t.Fatal(err)
	}
	got, err := unix.SchedGetAttr(0, 0)
	if err != nil || got.Policy != unix.SCHED_BATCH || got.Nice != nicest {
		t.Errorf("the thread has %+v (%v), want the batch policy and a niceness of %d", got, err, nicest)
	}
}
