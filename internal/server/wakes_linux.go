package server

import (
	"errors"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// timerSlack is how late the kernel may end a thread's sleep.
const timerSlack = time.Millisecond

// WakeLess asks the kernel to wake the process's threads less eagerly, since each
// wake is dear on a virtual machine. What it is refused only costs some CPU.
func WakeLess() error { return errors.Join(relaxTimers(), waitForTurns()) }

// relaxTimers lets timers fire a little late. While calls arrive, Go's monitor
// thread would wake every 70 µs. Go refuses this in a binary that links C.
func relaxTimers() error {
	if _, _, errno := syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(timerSlack), 0); errno != 0 {
		return os.NewSyscallError("prctl", errno)
	}
	return nil
}

// waitForTurns has a thread that wakes on a busy core wait for its turn there, and
// then find more to do. Later threads inherit that. An operator's own policy stays.
func waitForTurns() error {
	threads, err := os.ReadDir("/proc/self/task")
	if err != nil {
		return err
	}
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		attributes, err := unix.SchedGetAttr(id, 0)
		if err == nil && attributes.Policy == unix.SCHED_NORMAL {
			err = unix.SchedSetAttr(id, &unix.SchedAttr{Policy: unix.SCHED_BATCH, Nice: attributes.Nice, Flags: attributes.Flags}, 0)
		}
		if err != nil && !errors.Is(err, unix.ESRCH) {
			return os.NewSyscallError("sched_setattr", err)
		}
	}
	return nil
}

// cpuUsed returns the process's user and system time.
func cpuUsed() (time.Duration, error) {
	var used unix.Timespec
	err := unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used)
	return time.Duration(used.Nano()), err
}
