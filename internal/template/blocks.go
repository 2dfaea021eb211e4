package template

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
)

// A Block is a course of the template whose own text has a document.
type Block struct {
	// Way has the courses that lead to the block, the outermost first, and then the block's own.
	Way []*eval.Course
}

// Blocks returns the blocks of documents. Only the offline commands ask for them.
func (p *Program) Blocks() []Block { return p.blocks() }

func findBlocks(program *eval.Program) (blocks []Block) {
	for _, course := range program.Courses() {
		if !hasDocument(course.Literal) {
			continue
		}
		var way []*eval.Course
		for ; course != nil; course = course.Outer {
			way = append(way, course)
		}
		slices.Reverse(way)
		blocks = append(blocks, Block{Way: way})
	}
	return blocks
}

func hasDocument(literal string) bool {
	if s := shape.Of(literal); s.Separated && s.Closes {
		return true
	}
	atMargin := func(key string) bool { return strings.Contains("\n"+literal, "\n"+key) }
	return atMargin("apiVersion:") && atMargin("kind:")
}
