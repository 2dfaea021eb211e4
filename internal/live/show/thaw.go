package show

import (
	"cmp"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/live/steer"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
)

// Thaws says what each of the writes would let through.
func Thaws(writes []steer.Write, style Style) string {
	p := &page{Style: style}
	for _, w := range writes {
		p.paint(span{terminal.Bold, nameInFleet(w.XR)})
		for _, r := range w.Subjects {
			c := terminal.Yellow
			if r.Pending == status.Delete || r.Pending == status.Replace {
				c = terminal.Red
			}
			object := ""
			if r.Object != "" {
				object = " (" + r.Kind + " " + r.Object + ")"
			}
			p.paint(span{c, "  " + strings.ToUpper(cmp.Or(r.Pending, "thaw")) + " "}, span{terminal.Plain, r.Token + object})
			for _, note := range p.explain(r, false) {
				p.paragraph(terminal.Plain, "    ", note)
			}
		}
		// Only the condition knows what these tokens stand for.
		if !w.XR.Replayed {
			for _, text := range w.XR.Messages {
				p.paragraph(terminal.Plain, "  ", text)
			}
		}
	}
	return p.String()
}
