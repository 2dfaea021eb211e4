package show

import (
	"cmp"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/live/steer"
)

// Thaws says what each of the writes would let through.
func Thaws(writes []steer.Write, style Style) string {
	p := &page{Style: style}
	for _, w := range writes {
		p.paint(span{bold, nameInFleet(w.XR)})
		for _, r := range w.Subjects {
			c := yellow
			if r.Pending == status.Delete || r.Pending == status.Replace {
				c = red
			}
			object := ""
			if r.Object != "" {
				object = " (" + r.Kind + " " + r.Object + ")"
			}
			p.paint(span{c, "  " + strings.ToUpper(cmp.Or(r.Pending, "thaw")) + " "}, span{plain, r.Token + object})
			for _, note := range p.explain(r, false) {
				p.paragraph(plain, "    ", note)
			}
		}
		// Only the condition knows what these tokens stand for.
		if !w.XR.Replayed {
			for _, text := range w.XR.Messages {
				p.paragraph(plain, "  ", text)
			}
		}
	}
	return p.String()
}
