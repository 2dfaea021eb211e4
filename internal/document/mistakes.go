package document

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/fields"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// mostOfAKind bounds one document's repeated keys and blanks, of which a loop
// can make millions.
const mostOfAKind = 20

func (d *draft) noteRepeatedKeys() {
	for _, key := range d.printed.Repeated {
		if namesType := key.Name == "apiVersion" || key.Name == "kind"; key.TopLevel && namesType {
			// The keys that follow are repeated for the same reason.
			d.mistake(d.placeOfLine(key.Line), "the key "+d.quote(key.Name)+
				" is repeated, so the lines above it are overridden: is a --- missing?")
			return
		}
	}
	for _, key := range d.printed.Repeated[:min(len(d.printed.Repeated), mostOfAKind)] {
		d.mistake(d.placeOfLine(key.Line), "the key "+d.quote(key.Name)+" is repeated, and only its last value counts")
	}
}

// noteLabels names a label that isn't a string, for which Crossplane drops
// all of the resource's labels without a word.
func (d *draft) noteLabels() {
	labels := d.printed.metadata.Get("labels")
	for _, key := range [...]string{keys.SyncWave, keys.DependsOn} {
		if labels.Get(key).Exists() {
			d.mistake(d.placeOf(key), "the label "+key+" orders nothing: it belongs under annotations")
		}
	}
	var odd []string
	for key, v := range labels.Fields() {
		if !v.IsOrNull(object.String) {
			odd = append(odd, key)
		}
	}
	if len(odd) > 0 {
		key := slices.Min(odd)
		d.mistake(d.placeOf(key), fields.WrongType("the label "+d.quote(key), "a string", labels.Get(key)).Error())
	}
}

func (d *draft) noteChangedKind() {
	earlier, ok := d.options.Request.GetDesired().GetResources()[d.doc.Name]
	if !ok {
		return
	}
	view := object.Of(earlier.GetResource())
	was := typeMeta{apiVersion: view.Get("apiVersion").Str(), kind: view.Get("kind").Str()}
	if was.kind != "" && !was.isKindOf(d.head.typeMeta) {
		d.mistake(d.doc.Place, "this "+d.show(d.head.kind)+" replaces an earlier step's "+
			strings.TrimSuffix(was.kind+"."+was.group(), ".")+" of the same name")
	}
}

func mayHaveBlanks(text string) bool {
	return strings.Contains(text, message.NoValue) || strings.Contains(text, "%!")
}

// blanks finds what Go prints in place of a value that is missing, or that
// doesn't suit its printf verb.
func (d *draft) blanks() (found []message.Problem) {
	offset := 0
	for line := range strings.Lines(d.piece.Text) {
		for at := 0; at < len(line) && len(found) < mostOfAKind; at++ {
			if line[at] != '<' && line[at] != '%' {
				continue
			}
			if blank := blankAt(line[at:]); blank != "" && hasContent(line) && !d.piece.Literal(offset+at) {
				found = d.appendBlank(found, offset+at, blank)
			}
		}
		offset += len(line)
	}
	return found
}

func (d *draft) appendBlank(found []message.Problem, offset int, blank string) []message.Problem {
	p, printed := d.printAt(offset)
	// An incomplete entry isn't published.
	if printed && incomplete(p) && d.set.Waits && d.doc.Role != Resource {
		return found
	}
	what := "the template"
	if absent := p.Provenance.Absent(); len(absent) > 0 {
		_, what = absent[0].Site.Describe()
	}
	return append(found, d.problem(d.piece.PlaceOf(offset), what+" prints "+blank))
}

func (d *draft) printAt(offset int) (stream.Print, bool) {
	prints := d.piece.Prints
	i, _ := slices.BinarySearchFunc(prints, offset+1, func(p stream.Print, end int) int { return cmp.Compare(p.End, end) })
	if i < len(prints) && prints[i].Start <= offset {
		return prints[i], true
	}
	return stream.Print{}, false
}

// blankAt returns the blank that text starts with, less any value that it holds.
func blankAt(text string) string {
	const verbLength = len("%!s")
	switch {
	case strings.HasPrefix(text, message.NoValue):
		return message.NoValue
	case !strings.HasPrefix(text, "%!") || len(text) < verbLength:
		return ""
	case strings.HasPrefix(text, "%!(EXTRA "):
		return "%!(EXTRA ...)"
	}
	switch verb, rest := text[:verbLength], text[verbLength:]; {
	case strings.HasPrefix(rest, "(<nil>)"):
		return verb + "(<nil>)"
	case strings.HasPrefix(rest, "(MISSING)"):
		return verb + "(MISSING)"
	case strings.HasPrefix(rest, "(") && strings.Contains(rest[:min(len(rest), longestQuote)], "="):
		return verb + "(...), as the value doesn't suit the verb"
	default:
		return ""
	}
}

// noteIgnoredXRFields names what the XR's document would change besides its
// status. A copy of the XR, as toYaml makes, changes nothing.
func (d *draft) noteIgnoredXRFields() {
	var ignored []string
	for _, path := range [...][]string{{"metadata", "labels"}, {"metadata", "annotations"}, {"spec"}} {
		for key, v := range d.doc.Object.Get(path...).Fields() {
			if !strings.HasPrefix(key, keys.Prefix) && !hasHole(key) && !proto.Equal(v.Value(), d.options.XR.Get(path...).Get(key).Value()) {
				ignored = append(ignored, path[len(path)-1])
				break
			}
		}
	}
	if len(ignored) > 0 {
		d.mistake(d.placeOf(ignored[0]), "Crossplane ignores the "+strings.Join(ignored, " and ")+" of the XR's document: a function can set only its status")
	}
}
