package document

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
)

// addSkipped stands in for a block of documents that can't be rendered yet,
// going by its literal text.
func (d *draft) addSkipped() {
	block := &Document{Role: SkippedBlock, Place: d.piece.Place(), Provenance: d.piece.Provenance, Order: Order{Last: true}}
	var roles []Role
	composes := false
	for _, span := range yamlio.Split(d.piece.Text) {
		text := d.piece.Text[span.Start:span.End]
		if !hasContent(text) {
			continue
		}
		h := scanHead(text)
		role := h.role(d.xr)
		if role != Resource && role != Gate {
			roles = append(roles, role)
			continue
		}
		composes = true
		block.Order.include(&h)
		if h.mayBeAnything() {
			roles = append(roles, XR, ConnectionDetails)
		}
	}
	for span := range yamlio.Spans(d.piece.Foreseen) {
		h := scanHead(d.piece.Foreseen[span.Start:span.End])
		block.Order.includeWave(h.wave.text)
	}
	if composes || len(roles) == 0 {
		d.set.Documents = append(d.set.Documents, block)
	}
	slices.Sort(roles)
	for i, role := range slices.Compact(roles) {
		doc := unknownDocument(role, block)
		// One document answers for the block's errors.
		if i == 0 && !composes {
			doc.Provenance = block.Provenance
		}
		d.set.Documents = append(d.set.Documents, doc)
	}
}

// unknownDocument returns one that may be hidden in another, and that keeps
// all that the XR had.
func unknownDocument(role Role, in *Document) *Document {
	return &Document{Role: role, Place: in.Place, Gaps: []Gap{{Open: true}}}
}

func (h *head) mayBeAnything() bool {
	return !h.name.present && !h.usesWaves() && !h.hasSpec && (h.kind == "" || hasHole(h.kind))
}

// include moves a skipped block's order to cover one more of its documents.
func (o *Order) include(h *head) {
	o.includeWave(h.wave.text)
	o.DependsOn = append(o.DependsOn, slices.DeleteFunc(ParseNames(h.dependsOn.text), hasHole)...)
}

func (o *Order) includeWave(text string) {
	if wave, ok := parseWave(text); ok && (!o.HasWave || wave < o.Wave) {
		o.Wave, o.HasWave, o.Last = wave, true, false
	}
}

func hasContent(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}
