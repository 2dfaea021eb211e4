// Command offline times the offline commands on large inputs, beside another release's. It needs Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const columns = "%-44s %8v %9v %10v %9v %8v\n"

type bench struct {
	function, old, only string
	// keep is where the inputs are left, or empty.
	keep string
	// most is the CPU time after which a command is ended.
	most time.Duration
}

func main() {
	var b bench
	flag.StringVar(&b.function, "function", "", "`path` of this function's binary")
	flag.StringVar(&b.old, "old", "", "`path` of the binary to compare with, if any")
	flag.StringVar(&b.only, "only", "", "run only the rows whose names have this `text`")
	flag.StringVar(&b.keep, "keep", "", "leave each row's files in this `folder`, to profile with")
	flag.DurationVar(&b.most, "most", time.Minute, "CPU `time` after which a command is ended")
	flag.Parse()

	fmt.Printf(columns, "input", "CPU", "memory", "old CPU", "memory", "ratio")
	for _, w := range workloads {
		if !strings.Contains(w.name, b.only) {
			continue
		}
		if err := b.compare(context.Background(), w); err != nil {
			log.Fatalf("%s: %v", w.name, err)
		}
	}
}

func (b bench) compare(ctx context.Context, w workload) error {
	folder, err := os.MkdirTemp(b.keep, strings.NewReplacer(",", "", " ", "-").Replace(w.name)+"-")
	if err != nil {
		return err
	}
	if b.keep == "" {
		defer os.RemoveAll(folder)
	}
	for name, text := range w.files() {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	now, err := b.run(ctx, b.function, folder, w)
	if err != nil {
		return err
	}
	if !now.isRight {
		return fmt.Errorf("after %s, the output lacks %q:\n%s", now.cpu, w.want, now.output[max(0, len(now.output)-2000):])
	}
	oldTime, oldMemory, ratio := "", "", ""
	if b.old != "" {
		old, err := b.run(ctx, b.old, folder, w)
		if err != nil {
			return err
		}
		oldTime, oldMemory, ratio = old.seconds(), old.memory(), fmt.Sprintf("%.1f", old.cpu.Seconds()/now.cpu.Seconds())
		if old.wasEnded {
			oldTime, ratio = "> "+oldTime, "> "+ratio
		} else if !old.isRight {
			oldTime, oldMemory, ratio = "fails", "", ""
		}
	}
	fmt.Printf(columns, w.name, now.seconds(), now.memory(), oldTime, oldMemory, ratio)
	return nil
}

// An outcome is what one command cost, and what it said.
type outcome struct {
	cpu               time.Duration
	peakKiB           int64
	output            string
	isRight, wasEnded bool
}

func (o outcome) seconds() string { return fmt.Sprintf("%.2f s", o.cpu.Seconds()) }

func (o outcome) memory() string { return fmt.Sprintf("%d MiB", o.peakKiB/1024) }

func (b bench) run(ctx context.Context, binary, folder string, w workload) (outcome, error) {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return outcome{}, err
	}
	limited := []string{"-c", fmt.Sprintf(`ulimit -t %.0f && exec "$@"`, b.most.Seconds()), "sh", binary}
	command := exec.CommandContext(ctx, "sh", append(limited, strings.Fields(w.command)...)...) //nolint:gosec // The user names the binary.
	command.Dir = folder
	output, err := command.CombinedOutput()
	state := command.ProcessState
	if state == nil {
		return outcome{}, err
	}
	o := outcome{cpu: state.UserTime() + state.SystemTime(), output: string(output), wasEnded: !state.Exited()}
	o.isRight = strings.Contains(o.output, w.want)
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		o.peakKiB = usage.Maxrss
	}
	return o, nil
}
