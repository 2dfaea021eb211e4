// Command offline times the commands on large inputs, beside another release's. It needs Linux.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi/apitest"
)

const columns = "%-44s %8v %9v %10v %9v %8v  %v\n"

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
	flag.DurationVar(&b.most, "most", 45*time.Second, "CPU `time` after which a command is ended")
	measured := flag.String("measure", "", "only run this `program` with the arguments, and print its cost as JSON")
	flag.Parse()

	if *measured != "" {
		check(measure(*measured, flag.Args(), b.most))
		return
	}

	fmt.Printf(columns, "input", "CPU", "memory", "old CPU", "memory", "ratio", "target")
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
	if w.cluster != nil {
		server, err := apitest.New(filepath.Join(folder, "kubeconfig"))
		if err != nil {
			return err
		}
		defer server.Close()
		server.Put(w.cluster()...)
		w.command += " --kubeconfig kubeconfig"
	} else if err := w.files().write(folder); err != nil {
		return err
	}

	now, err := b.run(ctx, b.function, folder, w)
	if err != nil {
		return err
	}
	if !now.completes(w) {
		return fmt.Errorf("after %s, the output lacks %q:\n%s", now.CPU, w.want, now.Output[max(0, len(now.Output)-2000):])
	}
	var oldTime, oldMemory, ratio string
	if b.old != "" && !w.isNew {
		old, err := b.run(ctx, b.old, folder, w)
		if err != nil {
			return err
		}
		oldTime, oldMemory, ratio = old.beside(now, w)
	}
	fmt.Printf(columns, w.name, now.seconds(), now.memory(), oldTime, oldMemory, ratio, now.against(w))
	return nil
}

func (b bench) run(ctx context.Context, binary, folder string, w workload) (o outcome, err error) {
	args := append([]string{"-most", b.most.String(), "-measure", must(filepath.Abs(binary)), "--"}, strings.Fields(w.command)...)
	command := exec.CommandContext(ctx, must(os.Executable()), args...)
	command.Dir, command.Stderr = folder, os.Stderr
	text, err := command.Output()
	if err != nil {
		return o, err
	}
	err = json.Unmarshal(text, &o)
	return o, err
}
