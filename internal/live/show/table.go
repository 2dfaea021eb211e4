package show

import "github.com/syncwaves/function-sync-waves/internal/message/terminal"

// widestName is the room for the tree and the names. A longer one moves only its own row.
const widestName = 36

// The columns of the tree.
const (
	nameColumn = iota
	kindColumn
	stateColumn
	pendingColumn
	placeColumn
	columns
)

// A row is a line of the tree, and the paragraphs under it.
type row struct {
	cells  [columns]string
	colour terminal.Colour
	margin string
	notes  []string
}

// table leaves the kinds out if the rest wouldn't fit.
func (p *page) table(rows []row) {
	header := row{cells: [columns]string{"NAME", "KIND", "STATE", "PENDING", "TEMPLATE"}}
	var widths [columns]int
	for _, r := range rows {
		for i, cell := range r.cells {
			if cell != "" {
				widths[i] = max(widths[i], widthOf(cell), len(header.cells[i]))
			}
		}
	}
	widths[nameColumn] = min(widths[nameColumn], widestName)
	total := 0
	for _, width := range widths {
		total += width + 2
	}
	if total-2 > p.Width {
		widths[kindColumn] = 0
	}
	for n, r := range append([]row{header}, rows...) {
		var spans []span
		for i, cell := range r.cells {
			c := terminal.Plain
			switch {
			case widths[i] == 0:
				continue
			case n == 0:
				c = terminal.Bold
			case i == stateColumn:
				c = r.colour
			case i == placeColumn:
				c = terminal.Faint
			}
			spans = append(spans, span{c, padded(cell, widths[i])})
		}
		p.paint(spans...)
		for _, note := range r.notes {
			p.paragraph(terminal.Plain, r.margin, note)
		}
	}
}
