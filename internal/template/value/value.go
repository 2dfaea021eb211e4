// Package value is the data that templates compute with. Beside its content,
// each value has a Provenance: what it reads, what it lacks, and whether it is
// known. Take this template, while the resource db has no status yet:
//
//	{{ $db := getComposedResource . "db" }}  reads db, and needs it
//	{{ $db.status.id | quote }}              is also made from an absent key
//	{{ $db.status.id | default "none" }}     reads db, but the guard needs nothing
//	{{ $db.status.id | upper }}              has a Fault, so it is unknown
//
// Maps and lists keep provenance entry by entry, so that one unknown or observed
// entry doesn't spoil the others.
package value

import "text/template"

// A Value is template data with its provenance.
//
// Data is nil for a missing value, Null, a *Map in place of a map[string]any, a
// []any whose elements Elem reads, or any other Go value.
type Value struct {
	Data any
	From *Provenance
}

// Null is a key or element that is there and holds nil. Unlike a missing value,
// it is an error to look into.
type Null struct{}

// Nil reports whether the value is missing or null.
func (v Value) Nil() bool {
	switch v.Data.(type) {
	case nil, Null:
		return true
	}
	return false
}

// With returns the value with more joined to its provenance.
func (v Value) With(more *Provenance) Value { return Value{v.Data, Join(v.From, more)} }

// Elem returns the value of a list's element.
func Elem(x any) Value {
	switch x := x.(type) {
	case nil:
		return Value{Data: Null{}}
	case *Value:
		return *x
	}
	return Value{Data: x}
}

// Box returns the value as a list's element. Functions that only move elements
// about carry the provenance along without knowing of them.
func (v Value) Box() any {
	switch {
	case v.From != nil:
		boxed := v.stored()
		return &boxed
	case v.Nil():
		return nil
	}
	return v.Data
}

// stored returns the value as a map or list holds it.
func (v Value) stored() Value {
	if v.Data == nil {
		v.Data = Null{}
	}
	return v
}

// True reports whether x counts as true in a condition.
func True(x any) bool {
	switch x := x.(type) {
	case nil, Null:
		return false
	case bool:
		return x
	case string:
		return x != ""
	case int:
		return x != 0
	case int64:
		return x != 0
	case []any:
		return len(x) > 0
	case *Map:
		return !x.empty()
	}
	truth, _ := template.IsTrue(x)
	return truth
}

// SurelyTrue reports whether v counts as true, and would with any other data.
func SurelyTrue(v Value) bool {
	m, isMap := v.Data.(*Map)
	return v.From == nil && True(v.Data) && (!isMap || m.emptiness() == nil)
}

// Test returns whether v counts as true, and the provenance of that answer.
func Test(v Value) (bool, *Provenance) {
	m, ok := v.Data.(*Map)
	if !ok || m == nil {
		return True(v.Data), v.From.Decision().Derived()
	}
	return !m.empty(), Join(Existence(v), m.emptiness().Derived())
}

// Existence returns the provenance of whether v is there at all.
func Existence(v Value) *Provenance {
	m, _ := v.Data.(*Map)
	if v.From.Group() == nil || m.empty() {
		return v.From.Decision().Derived()
	}
	prov := v.From.outsideGroup()
	// No change to one member removes a group that has another.
	if m.Len() == 1 {
		for _, e := range m.Entries() {
			prov = Join(prov, v.From.partOf.Member(e.Key).prov)
		}
	}
	return prov.Decision().Derived()
}
