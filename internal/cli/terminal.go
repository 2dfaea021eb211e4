package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

func isTerminal(f *os.File) bool { return os.Getenv("TERM") != "dumb" && term.IsTerminal(int(f.Fd())) }

func wantsColour(f *os.File) bool { return os.Getenv("NO_COLOR") == "" && isTerminal(f) }

// say writes one line on standard error.
func say(format string, args ...any) {
	fmt.Fprintln(os.Stderr, terminal.Visible(fmt.Sprintf(format, args...)))
}

// announce writes one line on standard output.
func announce(format string, args ...any) {
	fmt.Println(terminal.Visible(fmt.Sprintf(format, args...)))
}

// shownProgress erases the line of the work that shows its progress. While it is set, a part of that work shows none.
var shownProgress atomic.Pointer[func()]

// showProgress draws on standard error, if that is a terminal. Erase must be called before anything else is written.
func showProgress(doing string) (progress story.Progress, erase func()) {
	if !isTerminal(os.Stderr) {
		return func(int, int) {}, func() {}
	}
	progress, eraseLine := drawProgress(os.Stderr, doing)
	if !shownProgress.CompareAndSwap(nil, &eraseLine) {
		eraseLine()
		return func(int, int) {}, func() {}
	}
	return progress, eraseProgress
}

// eraseProgress erases the line of progress, if there is one.
func eraseProgress() {
	if eraseLine := shownProgress.Swap(nil); eraseLine != nil {
		(*eraseLine)()
	}
}

// drawProgress keeps one line up to date, once the work has taken a second. Until a part of it is done, that shows the time.
func drawProgress(w io.Writer, doing string) (progress story.Progress, erase func()) {
	const clearLine = "\r\x1b[K"
	var percent atomic.Int64
	var drawing sync.WaitGroup
	ended := make(chan struct{})
	drawing.Go(func() {
		began, pause, hasDrawn := time.Now(), time.Second, false
		for {
			select {
			case <-ended:
				if hasDrawn {
					fmt.Fprint(w, clearLine)
				}
				return
			case <-time.After(pause):
				soFar := time.Since(began).Truncate(time.Second).String()
				if done := percent.Load(); done > 0 {
					soFar = fmt.Sprint(done, "%")
				}
				fmt.Fprintf(w, "%s%s: %s", clearLine, doing, soFar)
				pause, hasDrawn = 200*time.Millisecond, true
			}
		}
	})
	return func(done, total int) { percent.Store(int64(100 * done / total)) }, func() { close(ended); drawing.Wait() }
}
