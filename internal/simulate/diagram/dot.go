package diagram

import (
	"io"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// DOT writes the order in Graphviz's language.
func DOT(w io.Writer, order *story.Order) error {
	d := &dot{}
	d.line("digraph rollout {")
	d.depth++
	d.line(`graph [compound=true, newrank=true, fontname="Helvetica", labeljust=l, color=gray, style=rounded];`)
	d.line(`node [shape=box, fontname="Helvetica"];`)
	d.line(`edge [fontname="Helvetica", fontsize=11];`)
	draw(d, order, "")
	d.closeGroup()
	return d.writeTo(w)
}

type dot struct{ sheet }

func (d *dot) openGroup(id, title string) {
	d.line("subgraph cluster_%s {", id)
	d.depth++
	d.line("label=%s;", dotLabel(title))
}

func (d *dot) closeGroup() {
	d.depth--
	d.line("}")
}

func (d *dot) node(id string, label []string, gate bool) {
	shape := ""
	if gate {
		shape = ", shape=hexagon"
	}
	d.line("%s [label=%s%s];", id, dotLabel(label...), shape)
}

func (d *dot) edge(from, to end, kind link, label []string) {
	attributes := map[link][]string{nextWave: {"penwidth=2.5", "minlen=2"}, inside: {"style=dotted", "arrowhead=none", "minlen=2"}}[kind]
	if from.group != "" {
		attributes = append(attributes, "ltail=cluster_"+from.group)
	}
	if to.group != "" {
		attributes = append(attributes, "lhead=cluster_"+to.group)
	}
	if len(label) > 0 {
		attributes = append(attributes, "style=dashed", "label="+dotLabel(label...))
	}
	d.line("%s -> %s [%s];", from.node, to.node, strings.Join(attributes, ", "))
	// Graphviz ranks nodes, not groups.
	for _, other := range to.others {
		d.line("%s -> %s [style=invis, minlen=2];", from.node, other)
	}
}

// dotLabel escapes the backslash, which starts Graphviz's own escapes, and the
// ampersand, which starts its entities.
func dotLabel(lines ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escape.Replace(terminal.Visible(line))
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}
