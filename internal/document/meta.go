package document

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/fields"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// bodyKeys name the field that holds the entries of each role's documents.
var bodyKeys = map[Role]string{
	XR:                "status",
	ConnectionDetails: "data",
	Context:           "data",
	Conditions:        "conditions",
	Requirements:      "requirements",
}

// readMeta reads a document that is never held: with waves, it gives those of
// its entries that are complete.
func (d *draft) readMeta() error {
	known := d.printed
	if d.set.Waits && slices.ContainsFunc(d.piece.Prints, incomplete) {
		if err := d.mask(); err != nil {
			return err
		}
		if d.masked.lost && d.masked.parsed.Object != nil {
			markLostLines(d.masked.parsed.Object, d.piece)
		}
		known = parsedOf(d.masked.parsed.Encoded())
	} else {
		d.checkAnnotations(nil)
	}
	if !known.Object.Exists() {
		d.reportSyntax()
		d.doc.Gaps = []Gap{{Open: true}}
		return nil
	}
	d.doc.Object, d.doc.Ref = known.Object, kube.RefOf(known.Object)
	if d.doc.Role == XR {
		d.readReadyMark(&known)
		d.noteXRVersion()
		d.noteIgnoredXRFields()
	}
	if d.doc.Role == ConnectionDetails && d.options.XR.Get("spec", "crossplane").Exists() {
		d.mistake(d.doc.Place, "Crossplane ignores the connection details of a v2 XR: compose a Secret instead")
	}
	d.readBody(bodyKeys[d.doc.Role])
	if d.doc.Invalid != nil {
		d.doc.Gaps = append(d.doc.Gaps, Gap{Open: true})
	}
	return nil
}

func (d *draft) readBody(key string) {
	body := d.doc.Object.Get(key)
	role, present := d.doc.Role, body.Exists()
	isInHole := d.masked != nil && (hasHole(body.Str()) || !present && holdsHole(d.doc.Object))
	switch {
	case isInHole:
		d.doc.Gaps = []Gap{{Open: true}}
	case !present && role == XR:
	case !present && role == ConnectionDetails:
		d.mistake(d.doc.Place, "the CompositeConnectionDetails document has no data")
	case !present:
		d.invalid(d.doc.Place, "a document of kind "+d.head.kind+" needs "+key)
	case role == ConnectionDetails:
		d.readDetails(body)
	case role == Conditions:
		d.readConditions()
	case !body.IsOrNull(object.Map):
		d.invalid(d.placeOf(key), fields.WrongType(key, "a map", body).Error())
	case role == Requirements:
		d.readRequirements(body)
	default:
		d.doc.Entries = d.completeEntries(body)
	}
}

func (d *draft) completeEntries(body object.View) object.View {
	switch {
	case body.Kind() != object.Map:
		return object.OfEncoded("")
	case d.masked == nil:
		return body
	}
	entries := body.Struct()
	d.doc.Gaps = prune(entries, nil, nil)
	return object.Of(entries)
}

func (d *draft) noteXRVersion() {
	if v := d.head.apiVersion; v != d.xr.apiVersion && !hasHole(v) {
		d.mistake(d.placeOf("apiVersion"), "the XR's status is written as "+d.quote(v)+", but the XR is "+d.xr.apiVersion)
	}
}
