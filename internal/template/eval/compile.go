package eval

import (
	"text/template/parse"
	"unsafe"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// syntaxPerLevel is how many levels of blocks and expressions count as one
// level of the nesting limit. A chain of else-ifs nests too.
const syntaxPerLevel = 10

// A compiler turns one parse tree into a routine. It gives each variable, and
// each dot, a slot in the routine's frame, and binds each function.
type compiler struct {
	*nodes
	program *Program
	text    *Text
	budget  *limit.Budget
	routine *routine
	err     error

	// scope has the slots of each name, the innermost last. declared has the
	// names in the order of their declaration.
	scope    map[string][]int
	declared []string
	// unsure has the slots of declarations that an `and` or `or` may leave out.
	unsure map[int]bool
	dot    int
	depth  int
	// writes counts what may change a variable or a map, and jumps collects the
	// breaks and continues that leave the block being compiled.
	writes int
	jumps  jump
}

func (c *compiler) compile(tree *parse.Tree) *routine {
	c.size += routineSize
	c.routine = &routine{name: tree.Name}
	c.scope, c.unsure = map[string][]int{}, map[int]bool{}
	c.declare("$")
	c.dot = c.newSlot()
	c.routine.body = c.list(tree.Root)
	return c.routine
}

func (c *compiler) newSlot() int {
	c.routine.slots++
	return c.routine.slots - 1
}

func (c *compiler) declare(name string) int {
	slot := c.newSlot()
	c.scope[name] = append(c.scope[name], slot)
	c.declared = append(c.declared, name)
	return slot
}

func (c *compiler) slotOf(name string) (int, bool) {
	slots := c.scope[name]
	if len(slots) == 0 {
		return 0, false
	}
	return slots[len(slots)-1], true
}

// closeScope forgets all but the first n declarations.
func (c *compiler) closeScope(n int) {
	for _, name := range c.declared[n:] {
		c.scope[name] = c.scope[name][:len(c.scope[name])-1]
	}
	c.declared = c.declared[:n]
}

// site returns the site of what is at pos, in the expression that starts at from.
func (c *compiler) site(from, pos parse.Pos) Site {
	return Site{c.text, offsets{pos: int32(pos), from: int32(from)}} //nolint:gosec // No budget allows a text of 2 GiB.
}

func (c *compiler) fail(pos parse.Pos, err error) {
	if c.err == nil && err != nil {
		c.err = at(c.text.Locate(int(pos)), err)
	}
}

// enter goes one level deeper, and reports whether to go on.
func (c *compiler) enter(pos parse.Pos) bool {
	c.depth++
	c.routine.height = max(c.routine.height, c.depth)
	c.fail(pos, c.budget.Nest(c.depth/syntaxPerLevel))
	c.fail(pos, c.budget.Tick())
	return c.err == nil
}

func (c *compiler) leave() { c.depth-- }

func (c *compiler) list(list *parse.ListNode) []statement {
	if list == nil {
		return nil
	}
	defer c.leave()
	if !c.enter(list.Pos) {
		return nil
	}
	out := c.statements.take(len(list.Nodes), c.nodes)
	for i, node := range list.Nodes {
		out[i] = c.statement(node)
	}
	return out
}

func (c *compiler) statement(node parse.Node) statement {
	switch n := node.(type) {
	case *parse.TextNode:
		return kept(c, &c.texts, literalText{site: c.site(noExpression, n.Pos), length: len(n.Text)})
	case *parse.ActionNode:
		return c.action(n.Pipe)
	case *parse.IfNode:
		return c.branch(&n.BranchNode, false)
	case *parse.WithNode:
		return c.branch(&n.BranchNode, true)
	case *parse.RangeNode:
		return c.loop(n)
	case *parse.TemplateNode:
		return c.templateAction(n)
	case *parse.BreakNode:
		c.jumps |= jumpBreak
		return jumpBreak
	case *parse.ContinueNode:
		c.jumps |= jumpContinue
		return jumpContinue
	}
	return jumpNone // A comment.
}

func (c *compiler) action(pipe *parse.PipeNode) statement {
	if len(pipe.Decl) > 0 {
		return kept(c, &c.silents, silent{c.binding(pipe)})
	}
	e := c.commands(pipe)
	inner, layouts := laidOut(e)
	if call, ok := inner.(*call); ok && call.fn.Runs != RunsNothing && call.problem == "" && !call.piped {
		c.size += int64(unsafe.Sizeof(helperCall{}))
		// Printing straight from the helper keeps its holes, reads and places apart.
		return &helperCall{name: call.args[0], dot: call.args[1], site: call.site, made: call.fn.Runs == RunsText, layouts: layouts}
	}
	p := kept(c, &c.printings, printing{value: e, site: c.site(pipe.Pos, pipe.Pos), indent: indentOf(layouts)})
	if call, ok := e.(*call); ok {
		p.lines = call.fn.Lines
		if name, ok := call.renderedHelper(); ok {
			p.outline = c.program.newOutline([]statement{&helperCall{name: &constant{Data: name}, layouts: layouts}})
		}
	}
	return p
}

func (c *compiler) templateAction(n *parse.TemplateNode) statement {
	c.uses(n.Name)
	c.size += int64(unsafe.Sizeof(helperCall{}))
	h := &helperCall{name: &constant{Data: n.Name}, dot: &constant{}, site: c.site(n.Pos, n.Pos)}
	if n.Pipe != nil {
		h.dot = c.pipeline(n.Pipe)
	}
	return h
}

func (c *compiler) uses(helper string) {
	c.writes++
	c.routine.calls = append(c.routine.calls, helper)
}

func (c *compiler) branch(n *parse.BranchNode, with bool) statement {
	defer c.closeScope(len(c.declared))
	b := &c.branches.take(1, c.nodes)[0]
	b.condition, b.site, b.dot = c.pipeline(n.Pipe), c.site(n.Pipe.Pos, n.Pipe.Pos), -1
	if with {
		b.dot = c.newSlot()
	}
	writes, outer := c.writes, c.jumps
	c.jumps = jumpNone
	c.setCourses(&b.block, c.body(n.List, b.dot), c.body(n.ElseList, -1))
	b.jumps, c.jumps = c.jumps, c.jumps|outer
	b.effects = c.effectsSince(writes, false, b.analyseBodies)
	return b
}

// body compiles a list in a scope of its own, with a new dot unless that is -1.
func (c *compiler) body(list *parse.ListNode, dot int) []statement {
	defer c.closeScope(len(c.declared))
	if dot >= 0 {
		defer func(outer int) { c.dot = outer }(c.dot)
		c.dot = dot
	}
	return c.list(list)
}

func (c *compiler) loop(n *parse.RangeNode) statement {
	defer c.closeScope(len(c.declared))
	c.size += int64(unsafe.Sizeof(loop{}))
	l := &loop{block: block{site: c.site(n.Pipe.Pos, n.Pipe.Pos)}, over: c.commands(n.Pipe), collection: c.newSlot(), dot: c.newSlot()}
	writes, outer := c.writes, c.jumps
	l.variables, l.assigns = c.variables(n.Pipe), n.Pipe.IsAssign
	if len(l.variables) != len(n.Pipe.Decl) {
		l.over = undefined(n.Pipe.Decl[0].Ident[0], l.site)
	}
	c.jumps = jumpNone
	body := c.body(n.List, l.dot)
	l.breaks, c.jumps = c.jumps&jumpBreak != 0, jumpNone
	c.setCourses(&l.block, body, c.body(n.ElseList, -1))
	c.jumps = outer | c.jumps&jumpContinue // A break there ends this loop; a continue goes to the next one out.
	l.effects = c.effectsSince(writes, true, l.analyseOwn)
	c.routine.loops = append(c.routine.loops, l)
	return l
}
