package diagram

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// Mermaid writes the order as a Mermaid flowchart.
func Mermaid(w io.Writer, order *story.Order) error {
	m := &mermaid{}
	m.line("flowchart TB")
	m.depth++
	draw(m, order, "")
	return m.writeTo(w)
}

type mermaid struct{ sheet }

func (m *mermaid) openGroup(id, title string) {
	m.line("subgraph %s[%s]", id, mermaidLabel(title))
	m.depth++
}

func (m *mermaid) closeGroup() {
	m.depth--
	m.line("end")
}

func (m *mermaid) node(id string, label []string, gate bool) {
	if gate {
		m.line("%s{{%s}}", id, mermaidLabel(label...))
	} else {
		m.line("%s[%s]", id, mermaidLabel(label...))
	}
}

func (m *mermaid) edge(from, to end, kind link, label []string) {
	arrow := map[link]string{nextWave: "==>", dependency: "-->", inside: "-.-"}[kind]
	if len(label) > 0 {
		arrow = "-.->|" + mermaidLabel(label...) + "|"
	}
	m.line("%s %s %s", cmp.Or(from.group, from.node), arrow, cmp.Or(to.group, to.node))
}

// mermaidLabel writes as an entity each character that Mermaid, or the HTML
// and Markdown inside its labels, could give a meaning.
func mermaidLabel(lines ...string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		var text strings.Builder
		// Mermaid looks for this statement in every line, even inside quotes.
		for at, r := range strings.ReplaceAll(terminal.Visible(line), "direction ", "direction\u00a0") {
			isPlainInside := at > 0 && (unicode.IsDigit(r) || strings.ContainsRune(" .,/-", r))
			if unicode.IsLetter(r) || isPlainInside {
				text.WriteRune(r)
			} else {
				fmt.Fprintf(&text, "#%d;", r)
			}
			// It looks for \n, $$ and fa:fa- after decoding, so a zero-width space breaks them up.
			if strings.ContainsRune(`\$:`, r) {
				text.WriteString("#8203;")
			}
		}
		escaped[i] = text.String()
	}
	return `"` + strings.Join(escaped, "<br>") + `"`
}
