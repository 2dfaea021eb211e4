package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// variables returns the slots that a pipeline declares or assigns to. It leaves
// out those that were never declared.
func (c *compiler) variables(pipe *parse.PipeNode) []int {
	var slots []int
	for _, v := range pipe.Decl {
		if !pipe.IsAssign {
			slots = append(slots, c.declare(v.Ident[0]))
		} else if slot, ok := c.slotOf(v.Ident[0]); ok {
			c.writes++
			slots = append(slots, slot)
		}
	}
	return slots
}

func (c *compiler) pipeline(pipe *parse.PipeNode) expression {
	if len(pipe.Decl) == 0 {
		return c.commands(pipe)
	}
	return new(c.binding(pipe))
}

//nolint:gosec // No budget allows 2 billion slots.
func (c *compiler) binding(pipe *parse.PipeNode) binding {
	e := c.commands(pipe)
	slots := c.variables(pipe)
	if len(slots) == 0 {
		return binding{value: undefined(pipe.Decl[0].Ident[0], c.site(pipe.Pos, pipe.Pos)), slot: int32(c.newSlot())}
	}
	return binding{value: e, slot: int32(slots[0]), assigns: pipe.IsAssign}
}

func (c *compiler) commands(pipe *parse.PipeNode) expression {
	defer c.leave()
	var e expression
	for _, command := range pipe.Cmds {
		// Each command holds the one before it, so it is a level of its own.
		if e != nil {
			defer c.leave()
		}
		if !c.enter(command.Pos) {
			return &constant{}
		}
		e = c.command(command.Args, e, c.site(pipe.Pos, command.Pos))
	}
	return e
}

// command compiles words, to which the value of piped goes unless that is nil.
func (c *compiler) command(words []parse.Node, piped expression, site Site) expression {
	switch n := words[0].(type) {
	case *parse.IdentifierNode:
		return c.call(n, words[1:], piped, site)
	case *parse.NilNode:
		return &mistake{"nil is not a command", site}
	}
	e := c.operand(words[0], site)
	if s, ok := e.(*selection); ok && words[0].Type() != parse.NodePipe {
		s.result = true
		if len(words) > 1 || piped != nil {
			s.chain = &chain{names: s.names, method: &methodArguments{c.arguments(words[1:], piped, site), piped != nil}}
		}
		return s
	}
	if len(words) > 1 || piped != nil {
		c.arguments(words[1:], nil, site)
		return &mistake{fmt.Sprintf("%s is not a function, so it takes no argument", words[0]), site}
	}
	switch v := e.(type) {
	case variable:
		return c.slotted(wholeCommand(v))
	case *unsureVariable:
		return kept(c, &c.selections, selection{of: e, chain: c.chain(nil), result: true})
	}
	return e
}

func (c *compiler) operand(node parse.Node, site Site) expression {
	switch n := node.(type) {
	case *parse.DotNode:
		return c.slotted(variable(c.dot))
	case *parse.FieldNode:
		return c.selection(c.slotted(variable(c.dot)), n.Ident, site)
	case *parse.VariableNode:
		v := c.variable(n.Ident[0], c.scope[n.Ident[0]], site)
		if len(n.Ident) == 1 {
			return v
		}
		return c.selection(v, n.Ident[1:], site)
	case *parse.ChainNode:
		return c.selection(c.operand(n.Node, site), n.Field, site)
	case *parse.PipeNode:
		return c.pipeline(n)
	case *parse.IdentifierNode:
		return c.call(n, nil, nil, site)
	}
	x, err := literal(node, Any)
	if err != nil {
		return &mistake{err.Error(), site}
	}
	if text, _ := x.(string); strings.Contains(text, cmp.Or(c.program.options.LeftDelim, "{{")) {
		c.program.textsWithActions = append(c.program.textsWithActions, text)
	}
	return c.constant(x)
}

func (c *compiler) selection(of expression, fields []string, site Site) *selection {
	return kept(c, &c.selections, selection{of: of, chain: c.chain(fields), site: site})
}

func (c *compiler) arguments(words []parse.Node, piped expression, site Site) []expression {
	n := len(words)
	if piped != nil {
		n++
	}
	args := c.argumentLists.take(n, c.nodes)
	for i, word := range words {
		args[i] = c.operand(word, site)
		if isLiteral(word) {
			args[i] = &untypedLiteral{args[i], word}
		}
	}
	if piped != nil {
		args[n-1] = piped
	}
	return args
}

func (c *compiler) call(n *parse.IdentifierNode, words []parse.Node, piped expression, site Site) expression {
	fn := c.program.function(n.Ident)
	if fn == nil {
		known := slices.AppendSeq(slices.Collect(maps.Keys(builtins())), maps.Keys(c.program.options.Funcs))
		c.fail(n.Pos, fmt.Errorf("function %q is not defined%s", n.Ident, message.Hint(n.Ident, known)))
		return &constant{}
	}
	declared := len(c.declared)
	call := kept(c, &c.calls, call{callee: c.callee(callee{name: n.Ident, fn: fn, piped: piped != nil}), args: c.arguments(words, piped, site), site: site})
	call.bind(c.constant)
	if fn.Defaults && call.piped && len(call.args) == 2 && isFixed(call.args[0]) {
		call.callee = c.callee(callee{name: n.Ident, fn: fn, piped: true, passesOn: true})
	}
	if fn.Changes != ChangesNothing || fn.Runs == RunsText {
		c.writes++
		c.program.mutable = true
		c.routine.changes = c.routine.changes || fn.Changes != ChangesNothing
		c.routine.runsText = c.routine.runsText || fn.Runs == RunsText
	}
	c.program.decodes = c.program.decodes || fn.Decodes
	if fn.Runs == RunsHelper && call.problem == "" {
		c.uses(helperName(call.args[0]))
	}
	if fn.stopsAt != nil && call.problem == "" {
		// Any operand may be the result, so all count as moved.
		s := &shortCircuit{call: call, effects: c.effectsOf(false, func(a *analysis) { a.escape(call.analyse(a)) })}
		for _, name := range c.declared[declared:] {
			slot, _ := c.slotOf(name)
			s.declares, c.unsure[slot] = append(s.declares, slot), true
		}
		return s
	}
	return call
}

// variable returns the variable of a name that has these slots.
func (c *compiler) variable(name string, slots []int, site Site) expression {
	if len(slots) == 0 {
		return undefined(name, site)
	}
	last := len(slots) - 1
	if c.unsure[slots[last]] {
		return &unsureVariable{variable(slots[last]), c.variable(name, slots[:last], site)}
	}
	return c.slotted(variable(slots[last]))
}

func undefined(name string, site Site) expression {
	return &mistake{"variable " + name + " is not defined", site}
}
