package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/syncwaves/function-sync-waves/internal/live/show"
	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// watchPause is the least time between two readings. A slow one gets a longer pause, to spare the API server.
const watchPause = 2 * time.Second

type statusCommand struct {
	Target string `arg:"" help:"KIND/NAME of an XR or a claim. With only KIND, or nothing, each XR that isn't complete." optional:""`
	Name   string `arg:"" help:"NAME, if it isn't after a slash." optional:""`

	Watch  bool   `help:"Keep it up to date, until Ctrl-C." short:"w"`
	Output string `default:"text" enum:"text,json" help:"text or json." placeholder:"FORMAT" short:"o"`

	liveFlags  `embed:""`
	fleetFlags `embed:""`
}

// Help is called by kong.
func (*statusCommand) Help() string {
	return `Shows an XR's waves as a tree: each resource's state, what is pending for it, and what that waits for. With no name, it lists the XRs that aren't complete, by cause.

    status app/shop -n prod --watch
    status -A

Exits with 0 however the XRs stand, and 2 for wrong usage or a cluster that can't be read.`
}

// Validate is called by kong.
func (c *statusCommand) Validate() error {
	if c.Name != "" {
		c.Target += "/" + c.Name
	}
	switch {
	case !c.namesAnXR():
		return nil
	case c.isSet():
		return errNameInFleet
	default:
		return target(c.Target).Validate()
	}
}

func (c *statusCommand) namesAnXR() bool { return strings.Contains(c.Target, "/") }

// Run is called by kong.
func (c *statusCommand) Run() error { return c.runLive(c.run) }

// A reading is how the cluster stood at one time, ready to be written.
type reading func(show.Style) string

func (c *statusCommand) run(ctx context.Context, e status.Examiner) error {
	began := time.Now()
	progress, erase := showProgress("Reading the cluster")
	latest, err := c.read(ctx, e, progress)
	erase()
	if err != nil {
		return err
	}
	if !c.Watch {
		_, err := fmt.Print(latest(c.style()))
		return err
	}
	draw := c.printChanges()
	if isTerminal(os.Stdout) && c.Output == "text" {
		fmt.Print("\x1b[2J")
		draw = c.redraw
	}
	draw(latest, nil)
	for pause(ctx, max(watchPause, 2*time.Since(began))) {
		began = time.Now()
		next, err := c.read(ctx, e, func(int, int) {})
		if err == nil {
			latest = next
		}
		if _, isDeleted := errors.AsType[status.NotFoundError](err); isDeleted || ctx.Err() != nil {
			return err
		}
		draw(latest, err)
	}
	return nil
}

func (c *statusCommand) read(ctx context.Context, e status.Examiner, progress story.Progress) (reading, error) {
	if c.namesAnXR() {
		top, err := target(c.Target).examine(ctx, e)
		if err != nil {
			return nil, err
		}
		var xrs []*status.XR
		for _, x := range top.All() {
			xrs = append(xrs, x)
		}
		return c.inFormat(xrs, nil, func(style show.Style) string { return show.Tree(top, style) })
	}
	fleet, err := c.fleet(e.Client, c.Target)
	if err != nil {
		return nil, err
	}
	survey, err := e.Survey(ctx, fleet, progress)
	if err != nil {
		return nil, err
	}
	return c.inFormat(survey.XRs, survey.Missing, func(style show.Style) string { return show.Fleet(survey, style) })
}

func (c *statusCommand) inFormat(xrs []*status.XR, missing []string, asText reading) (reading, error) {
	if c.Output == "text" {
		return asText, nil
	}
	text, err := show.JSON(xrs, missing)
	return func(show.Style) string { return text }, err
}

// redraw writes over the last frame, which doesn't flicker. It changes no mode of the terminal, so there is none to restore.
func (c *statusCommand) redraw(r reading, stale error) {
	const home, clearLine, clearBelow = "\x1b[H", "\x1b[K", "\x1b[J"
	const roomForError = 3
	style, warning := c.style(), ""
	if _, height, err := term.GetSize(int(os.Stdout.Fd())); err == nil && height > 0 {
		style.Height = max(height-1, 2*roomForError)
	}
	if stale != nil {
		warning = terminal.Visible("This is out of date: "+stale.Error()) + "\n"
		style.Height = max(0, style.Height-roomForError)
	}
	// Clearing after a line that fills its row would take its last letter.
	frame := clearLine + strings.ReplaceAll(warning+r(style), "\n", "\n"+clearLine)
	fmt.Print(home + frame + clearBelow)
}

// printChanges is for a log, which gets a reading only if more has changed than the ages.
func (c *statusCommand) printChanges() func(reading, error) {
	var last, lastError string
	return func(r reading, stale error) {
		if stale != nil && stale.Error() != lastError {
			say("Trying again: %v", stale)
		}
		lastError = fmt.Sprint(stale)
		style := c.style()
		ageless := style
		ageless.Now = time.Time{}
		if text := r(ageless); text != last {
			last = text
			fmt.Println(r(style))
		}
	}
}
