package document

import (
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/syncwaves/function-sync-waves/internal/encoding/fields"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A GateSpec says what must hold for a gate to be done.
type GateSpec struct {
	// Approval asks for the XR's annotation that approves the gate.
	Approval bool
	// Open is nil unless the gate has a templated condition.
	Open *bool
	// Delay counts from when the gate's last predecessor became ready.
	Delay time.Duration
	// Release makes the gate shut anew for each other text. It may be empty.
	Release string
	// Message is shown while the gate waits.
	Message string
}

// GateTerms are the fields of a gate's spec that decide whether it is open.
var GateTerms = []string{"approval", "open", "delay", "release"}

var (
	gateFields     = []string{"apiVersion", "kind", "metadata", "spec"}
	gateSpecFields = append(slices.Clone(GateTerms), "message")
)

func (d *draft) readGate() {
	root := fields.Of(d.printed.Object, "")
	spec := root.Map("spec")
	check := func(key string, err error) {
		if err != nil {
			absent, _ := d.absentIn(key)
			d.refuse(d.placeOf(key), err.Error(), absent)
		}
	}
	check("spec", root.Err())
	check(d.unknownField(root, gateFields))
	check(d.unknownField(spec, gateSpecFields))

	gate := &GateSpec{}
	var err error
	gate.Approval, err = d.gateBool("spec.approval", spec.Value("approval"))
	check("approval", err)
	gate.Open, err = d.gateOpen()
	check("open", err)
	gate.Delay, err = d.gateDelay(spec.Value("delay"))
	check("delay", err)
	gate.Release, err = d.gateRelease()
	check("release", err)
	gate.Message = d.handOn(spec.Text("message"))
	check("message", spec.Err())
	check("name", checkGateName(d.doc.Name, gate.Approval))
	if d.doc.Invalid == nil {
		d.doc.Gate = gate
	}
}

// unknownField returns the first key of m that isn't among known, and its error.
func (d *draft) unknownField(m fields.Map, known []string) (string, error) {
	key, found := m.Unknown(known)
	if !found {
		return "", nil
	}
	return key, errors.New("unknown field " + m.Path(d.show(key)) + d.hint(key, known) + ": the fields are " + strings.Join(known, ", "))
}

func checkGateName(name string, approval bool) error {
	switch {
	case name == "":
		return errors.New("a Gate needs metadata.name, as a string")
	case approval && len(validation.IsQualifiedName(keys.ApprovePrefix+name)) > 0:
		return errors.New("the annotation that approves a Gate ends in its metadata.name, which must therefore be " +
			"at most 63 letters, digits, '-', '_' or '.', and start and end with a letter or digit")
	default:
		return nil
	}
}

// gateBool takes a quoted boolean too, since templates often quote.
func (d *draft) gateBool(path string, v object.View) (bool, error) {
	switch v.Kind() {
	case object.Missing, object.Bool:
		return v.Bool(), nil
	case object.String:
		if b, ok := parseBool(v.Str()); ok {
			return b, nil
		}
		return false, errors.New(path + " must be true or false, not " + d.quote(v.Str()))
	default:
		return false, fields.WrongType(path, "true or false", v)
	}
}

// gateOpen keeps the gate shut if its condition printed nothing, or a
// condition's status that is Unknown.
func (d *draft) gateOpen() (*bool, error) {
	v := d.printed.Object.Get("spec", "open")
	switch isUndecided := v.Str() == "" || v.Str() == "Unknown"; {
	case !v.Exists():
		return nil, nil //nolint:nilnil // The gate has no such condition.
	case v.IsOrNull(object.String) && isUndecided:
		return new(false), nil
	default:
		open, err := d.gateBool("spec.open", v)
		return &open, err
	}
}

// gateRelease takes a number as it is written, so that 1.10 isn't 1.1.
func (d *draft) gateRelease() (string, error) {
	v := d.printed.Object.Get("spec", "release")
	text := v.Str()
	switch {
	case !v.Exists():
		return "", nil
	case !d.options.Ordered:
		return "", errors.New("spec.release needs waves.updates to be Ordered: with Immediate, no change waits for a gate")
	case v.Kind() == object.Map || v.Kind() == object.List:
		return "", fields.WrongType("spec.release", "text, such as a version", v)
	case !v.IsOrNull(object.String):
		written, _ := findEntry(d.piece.Text, "release")
		text = written.value
	}
	if text == "" || message.ShowsMissing(text) {
		return "", errors.New("spec.release must be text, such as a version, and has no value")
	}
	if d.isSecret(text) {
		return "", errors.New("spec.release is made from a secret, and the XR's condition would have to show it")
	}
	return text, nil
}

func (d *draft) gateDelay(v object.View) (time.Duration, error) {
	if v.IsOrNull(object.Number) && v.Float() == 0 {
		return 0, nil
	}
	if v.Kind() != object.String {
		return 0, fields.WrongType("spec.delay", aDuration, v)
	}
	delay, err := time.ParseDuration(strings.TrimSpace(v.Str()))
	if err != nil || delay < 0 {
		return 0, errors.New("spec.delay must be " + aDuration + ", not " + d.quote(v.Str()))
	}
	return delay, nil
}
