package eval

import (
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Func is a template function.
type Func struct {
	// Params are the types of the arguments. With Variadic set, the last stands
	// for any number of them.
	Params   []Param
	Variadic bool
	// Run gives the result with its provenance. A panic in it counts as its error.
	Run func(c *Call) (value.Value, error)
	// TakesUnknown lets Run see unknown arguments. Without it, an unknown
	// argument makes the result unknown.
	TakesUnknown bool
	// Wants is what a traced run notes of the arguments whose type is Any.
	Wants value.Use
	// Lines says that the result is meant as whole lines.
	Lines bool
	// Layout and Encodes let the complete parts of incomplete text be read. A
	// function that Encodes writes its one argument as YAML or JSON.
	Layout  Layout
	Encodes bool
	// Decodes says that it reads its one argument as YAML or JSON.
	Decodes bool

	// Spells gives the literal part of the result from that of the arguments, in
	// which a value.Placeholder stands for any text. It may be nil.
	Spells func(args []string) string

	// Defaults says that it gives its second argument if that is true.
	Defaults bool

	// The rest tells what a call would have done, in a branch that doesn't run.

	Shares  Sharing
	Changes Changing
	Runs    Running
	// Scalar says that the result is never a map or a list.
	Scalar bool

	// stopsAt is the truth of the argument that ends an `and` or an `or`.
	stopsAt *bool
}

// keepsParts reports whether the parts of its result can still be told apart.
func (f *Func) keepsParts() bool { return f.Encodes || f.Layout != LayoutNone }

// Sharing says which maps of its arguments a function's result may hold.
type Sharing uint8

// The kinds of Sharing.
const (
	// SharesNothing: the result is text, a number, or a deep copy.
	SharesNothing Sharing = iota
	// SharesFirst: the result is the first argument.
	SharesFirst
	// SharesOne: the result is one of the arguments.
	SharesOne
	// SharesPart: the result is in the first argument, under the keys that follow.
	SharesPart
	// SharesPairs: the result is a new map of the arguments, as keys and values.
	SharesPairs
	// SharesElements: the result is a new map or list of arguments or their elements.
	SharesElements
	// SharesAnything: the result may hold any part of any argument, anywhere.
	SharesAnything
)

// Changing says what a function does to its first argument.
type Changing uint8

// The kinds of Changing.
const (
	ChangesNothing Changing = iota
	// ChangesKey sets or removes the key that the second argument names.
	ChangesKey
	// ChangesEmpty merges the other arguments into what is missing or empty.
	ChangesEmpty
	// ChangesAll merges the other arguments over what is there.
	ChangesAll
)

// Running says which template a function runs.
type Running uint8

// The kinds of Running.
const (
	RunsNothing Running = iota
	// RunsHelper runs the helper that the first argument names, on the second.
	RunsHelper
	// RunsText runs the first argument as a template.
	RunsText
)

// A Call is one call of a Func. It is valid until the function runs a template
// or returns.
type Call struct {
	// Args have the types of the function's Params: a Dict is a *value.Map, which
	// may be nil.
	Args    []value.Value
	Tracker *value.Tracker

	run *run
	of  *call
	// inputs is the provenance of what the function has read inside its arguments.
	inputs *value.Provenance
	// charged is the Cost of a Plain function.
	charged int64
}

// Site returns the call's place in the template, for lookups.
func (c *Call) Site() value.Site { return c.run.shown(&c.of.site) }

// Condition returns the provenance of the decisions that led to the call.
func (c *Call) Condition() *value.Provenance { return c.run.condition }

// MakeDepend is Tracker.MakeDepend, unless the blocks around the call have done that already.
func (c *Call) MakeDepend(target value.Value, change value.Change, cause *value.Provenance) {
	if !cause.AddsNothingTo(c.run.condition) {
		c.Tracker.MakeDepend(target, change, cause)
	}
}

// Test returns whether v counts as true, and the provenance of that answer.
func (c *Call) Test(v value.Value, kind value.TestKind) (bool, *value.Provenance) {
	return c.Tracker.Test(v, kind, c.Site())
}

// Outcome returns the provenance of how the call's condition on v came out.
func (c *Call) Outcome(v value.Value, holds bool) *value.Provenance {
	return c.Tracker.Outcome(v.From, value.Condition, holds, c.Site())
}

// Read says that an error of the call may be due to a value with this provenance.
func (c *Call) Read(from *value.Provenance) { c.inputs = value.Join(c.inputs, from) }

// Shared returns argument i, or nothing if it is a literal such as `dict`, which
// shares no map with any other value.
func (c *Call) Shared(i int) value.Value {
	if literal, ok := c.of.args[i].(*call); ok && literal.isLiteral() {
		return value.Value{}
	}
	return c.Args[i]
}

// String returns argument i, which is a String.
func (c *Call) String(i int) string {
	s, _ := c.Args[i].Data.(string)
	return s
}

// Map returns argument i, which is a Dict.
func (c *Call) Map(i int) *value.Map {
	m, _ := c.Args[i].Data.(*value.Map)
	return m
}

// Provenance returns the provenance of a new value made from the arguments themselves,
// whatever they hold.
func (c *Call) Provenance() *value.Provenance {
	var all *value.Provenance
	for _, arg := range c.Args {
		all = value.Join(all, arg.From.Derived())
	}
	return all
}
