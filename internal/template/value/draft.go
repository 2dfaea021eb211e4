package value

// Placeholder stands for text that isn't known. YAML and JSON read it as an
// ordinary character.
const Placeholder = "\uE000"

// A draft is text that encodes a map or list, with a Placeholder for each entry
// that is unknown, absent or volatile. It lets the other entries be read. The draft of
// other volatile text is a Placeholder, and a hash of the steady values in it.
type draft struct {
	// of is the text that it is the draft of. The provenance passes on to other text, for
	// which the draft is no good.
	of, text string
}

// Drafted returns text with its draft. Unknown text is its own draft.
func Drafted(v Value, text string) Value {
	if v.From.Unknown() {
		v.Data = text
	}
	of, _ := v.Data.(string)
	v.From = v.From.fork()
	v.From.ownRare().draft = &draft{of: of, text: text}
	return v
}

// Draft returns the value's draft, or "" if it has none.
func (v Value) Draft() string {
	d := v.From.rare().draft
	if d == nil {
		return ""
	}
	if text, ok := v.Data.(string); !ok || text != d.of {
		return ""
	}
	return d.text
}

// Incomplete reports whether the value is unknown, or made from an absent key.
func (p *Provenance) Incomplete() bool { return p.Unknown() || len(p.Absent()) > 0 }

// Masked is Plain with a Placeholder for each incomplete or volatile part of v. It reports
// false if v itself is one.
func (t *Tracker) Masked(v Value) (any, bool) {
	p := Converter{tracker: t, masks: true}
	x := p.Plain(v)
	return x, x != any(Placeholder)
}
