package document

import (
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// readNode reads a document that takes part in the rollout: a resource or a gate.
func (d *draft) readNode() {
	d.readName()
	d.reportSyntax()
	if d.set.Waits && d.piece.Provenance.Incomplete() {
		d.doc.rest = d.readRest
	}
	if d.set.UsesWaves {
		d.readOrder()
	}
	if !d.printed.Object.Exists() {
		d.readIdentity()
		if d.head.mayBeAnything() {
			d.set.Documents = append(d.set.Documents, unknownDocument(XR, d.doc), unknownDocument(ConnectionDetails, d.doc))
		}
		return
	}
	edits := d.checkAnnotations(make([]object.Edit, 0, 8))
	d.readCare()
	if d.doc.Role == Gate {
		d.readGate()
	} else {
		d.readResource()
		edits = d.strip(edits)
	}
	if d.doc.Invalid == nil {
		d.doc.Object, d.doc.Ref = d.printed.Object.Annotated(edits), kube.RefOf(d.printed.Object)
	}
}

// readIdentity keeps a document with holes, if its object's name is known.
func (d *draft) readIdentity() {
	if d.masked == nil {
		return
	}
	masked := object.Of(d.masked.parsed.Object)
	d.doc.Care.OnOutage = OnOutageOf(kube.Annotations(masked))
	if ref := kube.RefOf(masked); ref.Name != "" && !hasHole(ref.Name) {
		d.doc.RefBesideHoles = new(ref)
	}
}

func (d *draft) readRest() object.View {
	limit.Must(d.mask())
	rest := object.Of(d.masked.parsed.Object).Struct()
	if rest == nil || d.doc.Role != Resource {
		return object.View{}
	}
	if d.masked.lost {
		markLostLines(rest, d.piece)
	}
	edits := d.strip(nil)
	known := parsedOf(d.masked.parsed.Encoded())
	for key, v := range known.annotations.Fields() {
		if mayBeUnquoted(key, v) && key != keys.ResourceName && key != keys.Ready {
			edits = append(edits, object.Edit{Key: key, Text: known.note(key, v).text})
		}
	}
	return object.Of(rest).Annotated(edits)
}

func (d *draft) readName() {
	name, key := d.head.name, keys.ResourceName
	if d.doc.Role == Gate {
		name, key = d.head.gateName, "name"
	}
	if d.head.partial {
		name.text = name.known()
	}
	d.doc.Name = d.handOn(name.text)
	if d.set.Waits && d.doc.Name != "" {
		d.doc.NameAbsent, _ = d.absentIn(key)
	}
}

func (d *draft) readOrder() {
	h, order := &d.head, &d.doc.Order
	for _, name := range ParseNames(h.dependsOn.text) {
		if !hasHole(name) {
			order.DependsOn = append(order.DependsOn, d.handOn(name))
		}
	}
	if h.blocking.present && !hasHole(h.blocking.text) {
		var ok bool
		order.NonBlocking, ok = parseNonBlocking(h.blocking.text)
		if !ok && !h.scanned {
			absent, _ := d.absentIn(keys.Blocking)
			d.refuse(d.placeOf(keys.Blocking), badBlocking+d.quote(h.blocking.text), absent)
		}
	}
	if h.wave.present {
		d.readWave()
		return
	}
	// Where a hole hides the name's whole entry, it may hide a wave too.
	order.Last = d.piece.Provenance.Unknown() && !h.name.present && !h.usesWaves()
}

func (d *draft) readWave() {
	text := d.head.wave.text
	wave, ok := parseWave(text)
	absent, amongLines := d.absentIn(keys.SyncWave)
	lacksValue := len(absent) > 0 && !amongLines
	if ok && !lacksValue {
		d.doc.Order.Wave, d.doc.Order.HasWave = wave, true
		return
	}
	d.doc.Order.Last = true
	// A hole of whole lines leaves the wave empty, with no trace.
	hidden := hasHole(text) || text == "" && d.head.partial
	if !ok && !hidden && !d.head.scanned {
		d.refuse(d.placeOf(keys.SyncWave), badWave+d.quote(text), absent)
	}
}

func (d *draft) readResource() {
	d.checkType()
	d.checkName()
	d.readReadyMark(&d.printed)
	if d.judgesReadiness() {
		d.doc.Readiness.ReadyWhen = d.handOn(d.printed.annotation(keys.ReadyWhen).text)
		d.doc.Readiness.FailedWhen = d.handOn(d.printed.annotation(keys.FailedWhen).text)
	}
	if !d.set.UsesWaves {
		d.noteIdleAnnotations()
	}
	d.noteLabels()
	d.noteChangedKind()
}

func (d *draft) judgesReadiness() bool { return d.set.UsesWaves || d.options.AutoReady }

// strip adds the edits that take out the annotations which only this function reads.
func (d *draft) strip(edits []object.Edit) []object.Edit {
	edits = append(edits, object.Edit{Key: keys.ResourceName, Remove: true}, object.Edit{Key: keys.Ready, Remove: true})
	if d.judgesReadiness() {
		edits = append(edits, object.Edit{Key: keys.ReadyWhen, Remove: true}, object.Edit{Key: keys.FailedWhen, Remove: true})
	}
	return edits
}

func (d *draft) checkType() {
	switch h := &d.head; {
	case h.kind == "":
		d.invalid(d.doc.Place, "the document needs a kind, as a string")
	case h.apiVersion == keys.MetaAPIVersion:
		kinds := slices.Sorted(maps.Keys(metaRoles))
		absent, _ := d.absentIn("kind")
		d.refuse(d.placeOf("kind"), "unknown meta kind "+d.quote(h.kind)+d.hint(h.kind, kinds)+
			": the kinds are "+strings.Join(kinds, ", "), absent)
	case strings.Count(h.apiVersion, "/") > 1:
		d.invalid(d.placeOf("apiVersion"), "apiVersion must be GROUP/VERSION or VERSION, not "+d.quote(h.apiVersion))
	case h.apiVersion == "":
		d.mistake(d.doc.Place, "the document has no apiVersion, so Crossplane can't apply it")
	}
}

func (d *draft) checkName() {
	switch {
	case !d.head.name.present:
		d.invalid(d.doc.Place, "the document of kind "+d.quote(d.head.kind)+" needs the annotation "+keys.ResourceName+d.whyUnnamed())
	case d.doc.Name != "":
	case d.set.UsesWaves:
		d.invalid(d.placeOf(keys.ResourceName), "the annotation composition-resource-name is empty")
	default:
		d.mistake(d.placeOf(keys.ResourceName), "the annotation composition-resource-name is empty")
	}
}

// whyUnnamed guesses what the author of a document with no name meant.
func (d *draft) whyUnnamed() string {
	if _, meta := metaRoles[d.head.kind]; meta && !d.head.hasSpec {
		return ", or the apiVersion " + keys.MetaAPIVersion
	}
	if d.head.kind == d.xr.kind {
		return ", or the apiVersion " + d.xr.apiVersion + " to set the XR's status"
	}
	for key := range d.printed.annotations.Sorted() {
		if meant, _ := meantAnnotation(key); meant == keys.ResourceName {
			return ", not " + d.quote(key)
		}
	}
	return ""
}

// hint is message.Hint for a word of the document, which may be secret.
func (d *draft) hint(word string, choices []string) string {
	if d.isSecret(word) {
		return ""
	}
	return message.Hint(word, choices)
}
