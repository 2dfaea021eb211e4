package document

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// An Overwrite is a resource's document that is lost, because another takes its place.
type Overwrite struct {
	// LacksSeparator says that it runs into the other. Otherwise the two have one name.
	LacksSeparator bool
	Place          message.Place
	// Kind is that of the lost document, if the two have one name.
	Kind string
	By   *Document
}

func (s *Set) addOverwrite(name string, lost Overwrite) {
	if s.Overwritten == nil {
		s.Overwritten = map[string]Overwrite{}
	}
	s.Overwritten[name] = lost
}

// noteRunTogether finds the resources whose documents are in the draft's text too, for want of a separator.
func (d *draft) noteRunTogether() {
	repeatsMetadata := func(key yamlio.Key) bool { return key.TopLevel && (key.Name == "metadata" || key.Name == "kind") }
	if !slices.ContainsFunc(d.printed.Repeated, repeatsMetadata) {
		return
	}
	offset := 0
	for line := range strings.Lines(d.piece.Text) {
		if e, found := entryInLine(line, keys.ResourceName); found && e.value != d.doc.Name {
			place := d.piece.PlaceOf(offset + e.start)
			d.set.addOverwrite(d.handOn(e.value), Overwrite{LacksSeparator: true, Place: place, By: d.doc})
		}
		offset += len(line)
	}
}
