package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// The exit codes of the verdicts.
const (
	exitFailed   = 1
	exitUnjudged = 3
)

// exitInterrupted is what a shell reports of a command that Ctrl-C ended.
const exitInterrupted = 130

// timeToTidy is how long an interrupted command may take to stop what it has started. One that reads a pipe never notices.
const timeToTidy = time.Second

// An exitCode ends a command that has already said why.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// interruptible returns a context that Ctrl-C ends, so that the programs that a command has started are stopped.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// An offlineRun is the work of a command. Its errors, of which any may be nil, mean wrong usage or wrong files.
type offlineRun func(context.Context, loader) (finding.Verdict, []error)

// runOffline runs a command with the settings for a path, and turns its outcome into its exit code.
func (c *inputFlags) runOffline(path string, run offlineRun) error {
	tuneCollector()
	ctx, stop := interruptible()
	defer stop()
	var verdict finding.Verdict
	var errs []error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		l, err := newLoader(*c, path)
		if err != nil {
			errs = []error{err}
			return
		}
		verdict, errs = run(ctx, l)
	}()
	select {
	case <-ended:
	case <-ctx.Done():
	}
	if ctx.Err() == nil {
		return c.exitFor(verdict, errs)
	}
	select {
	case <-ended:
	case <-time.After(timeToTidy):
		eraseProgress()
	}
	return exitCode(exitInterrupted)
}

func (c *inputFlags) exitFor(verdict finding.Verdict, errs []error) error {
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	for _, err := range errs {
		say("Error: %v", err)
	}
	switch {
	case len(errs) > 0:
		return exitCode(exitUsage)
	case verdict == finding.Failed:
		return exitCode(exitFailed)
	case verdict == finding.Unjudged && !c.AllowUnjudged:
		say("Unjudged: no fault was found, but what wasn't seen could hide one. Give what is missing, exclude it in .sync-waves.yaml, or pass --allow-unjudged.")
		return exitCode(exitUnjudged)
	default:
		return nil
	}
}
