package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// Windows' console prints colours and cursor movements as text, unless it is asked to act on them.
func init() {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		console := windows.Handle(stream.Fd())
		var mode uint32
		if err := windows.GetConsoleMode(console, &mode); err == nil {
			_ = windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) // Every Windows that Go runs on has it.
		}
	}
}
