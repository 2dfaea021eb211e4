package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// An outcome is what one command cost, and what it said.
type outcome struct {
	CPU      time.Duration
	PeakMiB  int64
	Output   string
	WasEnded bool
}

// measure runs in a process of its own. Linux starts a child's peak memory at its parent's, and making the inputs takes much.
func measure(program string, args []string, most time.Duration) error {
	limited := []string{"-c", fmt.Sprintf(`ulimit -t %.0f && exec "$@"`, most.Seconds()), "sh", program}
	command := exec.CommandContext(context.Background(), "sh", append(limited, args...)...)
	output, err := command.CombinedOutput()
	state := command.ProcessState
	if state == nil {
		return err
	}
	o := outcome{CPU: state.UserTime() + state.SystemTime(), Output: string(output), WasEnded: !state.Exited()}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		o.PeakMiB = usage.Maxrss / 1024
	}
	return json.NewEncoder(os.Stdout).Encode(o)
}

// completes reports whether the command has done all of a workload.
func (o outcome) completes(w workload) bool { return strings.Contains(o.Output, w.want) }

func (o outcome) seconds() string { return fmt.Sprintf("%.2f s", o.CPU.Seconds()) }

func (o outcome) memory() string { return fmt.Sprintf("%d MiB", o.PeakMiB) }

// beside gives the columns of the old release.
func (o outcome) beside(now outcome, w workload) (cpu, memory, ratio string) {
	ratio = fmt.Sprintf("%.1f", o.CPU.Seconds()/now.CPU.Seconds())
	switch {
	case o.WasEnded:
		return "> " + o.seconds(), o.memory(), "> " + ratio
	case !o.completes(w):
		return "fails", "", ""
	default:
		return o.seconds(), o.memory(), ratio
	}
}

// against says whether the workload's targets are met. They are for two cores of a quiet machine, so a miss is no error.
func (o outcome) against(w workload) string {
	if w.mostCPU == 0 {
		return ""
	}
	target, isMet := fmt.Sprintf("%.0f s", w.mostCPU.Seconds()), o.CPU <= w.mostCPU
	if w.mostMiB > 0 {
		target, isMet = fmt.Sprintf("%s and %d MiB", target, w.mostMiB), isMet && o.PeakMiB <= w.mostMiB
	}
	if isMet {
		return target + ", met"
	}
	return target + ", MISSED"
}
