package stream

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Without returns Text with Placeholder in place of the Prints that hidden selects.
// A Print of Lines is taken out instead, so that the lines around it still parse.
func (p *Piece) Without(hidden func(*value.Provenance) bool) string {
	return p.replaced(hidden, func(printed Print) string {
		switch {
		case !printed.Lines:
			return Placeholder
		case strings.HasSuffix(p.Text[printed.Start:printed.End], "\n"):
			return "\n"
		default:
			return ""
		}
	})
}
