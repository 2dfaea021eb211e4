package document

import (
	"encoding/base64"
	"errors"

	"github.com/syncwaves/function-sync-waves/internal/encoding/fields"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
)

// readDetails leaves out each entry that is wrong. In a step that may wait, such
// an entry keeps its observed value, since an outage may be the cause.
func (d *draft) readDetails(body object.View) {
	if !body.IsOrNull(object.Map) {
		d.mistake(d.placeOf("data"), "the connection details are ignored: "+fields.WrongType("data", "a map", body).Error())
		if d.set.Waits {
			d.doc.Gaps = []Gap{{Open: true}}
		}
		return
	}
	d.doc.Details = map[string][]byte{}
	for key, v := range d.completeEntries(body).Sorted() {
		decoded, err := d.decodeDetail(key, v)
		if err == nil {
			d.doc.Details[key] = decoded
			continue
		}
		d.mistake(d.placeOf(key), err.Error())
		if d.set.Waits {
			d.doc.Gaps = append(d.doc.Gaps, Gap{Path: []string{key}})
		}
	}
}

func (d *draft) decodeDetail(key string, v object.View) ([]byte, error) {
	// Consumers may count on the key while its value has yet to come.
	isEmpty := v.Kind() == object.Null && !d.set.Waits
	if isEmpty || blankAt(v.Str()) != "" {
		return []byte{}, nil
	}
	decoded, err := base64.StdEncoding.DecodeString(v.Str())
	if err != nil || v.Kind() != object.String {
		return nil, errors.New("the connection detail " + d.quote(key) + " isn't base64, so it is left out: pipe it to toString, b64enc and quote")
	}
	return decoded, nil
}
