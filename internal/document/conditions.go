package document

import (
	"cmp"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/fields"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

var (
	// reservedConditions are those that only Crossplane may set.
	reservedConditions = []string{"Ready", "Synced", "Healthy", "UpToDate"}
	conditionFields    = []string{"type", "status", "reason", "message", "target", "lastTransitionTime", "observedGeneration"}
)

func (d *draft) readConditions() {
	root := fields.Of(d.doc.Object, "")
	items := root.List("conditions")
	public := d.publicConditions(len(items))
	for i, item := range items {
		if d.masked != nil && holdsHole(item) {
			continue
		}
		m := fields.Of(item, root.ItemPath("conditions", i))
		condition := d.readCondition(m)
		switch {
		case m.Err() != nil:
			d.invalid(d.placeOf("conditions"), m.Err().Error())
		case slices.Contains(reservedConditions, condition.GetType()):
			d.refuse(d.placeOf("conditions"), m.Path("type")+" can't be "+condition.GetType()+
				": only Crossplane sets "+strings.Join(reservedConditions, ", "), nil)
		default:
			d.maskSecrets(condition, public[i])
			d.doc.Conditions = append(d.doc.Conditions, condition)
		}
	}
	if err := root.Err(); err != nil {
		d.invalid(d.placeOf("conditions"), err.Error())
	}
}

// publicConditions returns the document's conditions with holes for their secrets.
// They are missing if it has no secret, or if one print made several of them.
func (d *draft) publicConditions(count int) []object.View {
	if slices.ContainsFunc(d.piece.Prints, secret) {
		public := object.Of(ParseWithout(d.piece, (*value.Provenance).Secret, d.budget))
		if items := fields.Of(public, "").List("conditions"); len(items) == count {
			return items
		}
	}
	return make([]object.View, count)
}

// maskSecrets matters because anybody who can read the XR or its claim sees its conditions.
func (d *draft) maskSecrets(c *fnv1.Condition, public object.View) {
	shown := fields.Of(public, "")
	masked := func(field string) string {
		return strings.ReplaceAll(shown.Text(field), stream.Placeholder, message.Redacted)
	}
	if d.isSecret(c.GetMessage()) {
		c.Message = new(cmp.Or(masked("message"), message.Redacted))
	}
	if hasHole(shown.Text("reason")) {
		c.Reason = masked("reason")
	}
	if hasHole(shown.Text("type")) {
		c.Type = masked("type")
	}
}

func (d *draft) readCondition(m fields.Map) *fnv1.Condition {
	c := &fnv1.Condition{Type: m.Text("type"), Reason: m.Text("reason"), Status: d.conditionStatus(m), Target: d.conditionTarget(m)}
	if text := m.Text("message"); text != "" {
		c.Message = &text
	}
	if _, err := d.unknownField(m, conditionFields); err != nil {
		d.mistake(d.placeOf("conditions"), err.Error())
	} else if c.GetType() == "" {
		d.mistake(d.placeOf("conditions"), m.Path("type")+" is missing")
	}
	return c
}

func (d *draft) conditionStatus(m fields.Map) fnv1.Status {
	// YAML reads an unquoted True as a boolean.
	if v := m.Value("status"); v.Kind() == object.Bool {
		if v.Bool() {
			return fnv1.Status_STATUS_CONDITION_TRUE
		}
		return fnv1.Status_STATUS_CONDITION_FALSE
	}
	switch status := m.Text("status"); status {
	case "True":
		return fnv1.Status_STATUS_CONDITION_TRUE
	case "False":
		return fnv1.Status_STATUS_CONDITION_FALSE
	case "Unknown", "":
	default:
		d.mistake(d.placeOf("conditions"), m.Path("status")+" counts as Unknown: it must be True, False or Unknown, not "+d.quote(status))
	}
	return fnv1.Status_STATUS_CONDITION_UNKNOWN
}

func (d *draft) conditionTarget(m fields.Map) *fnv1.Target {
	switch target := m.Text("target"); target {
	case "CompositeAndClaim":
		return fnv1.Target_TARGET_COMPOSITE_AND_CLAIM.Enum()
	case "Composite", "":
	default:
		d.mistake(d.placeOf("conditions"), m.Path("target")+" counts as Composite: it must be Composite or CompositeAndClaim, not "+d.quote(target))
	}
	return fnv1.Target_TARGET_COMPOSITE.Enum()
}
