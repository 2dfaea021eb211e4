package simulate

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// A Coverage says which blocks of documents have run. The zero Coverage knows of none.
type Coverage struct {
	blocks map[blockID]block
}

// A blockID with no place stands for what a step's template prints outside every block.
type blockID struct {
	composition *project.Composition
	step        *project.PipelineStep
	place       message.Place
	isElse      bool
}

type block struct {
	ran bool
	// template is for finding the block's file.
	template []function.TemplatePart
	// gap is set if the block didn't run for want of a real value.
	gap *finding.Finding
}

func (c *Coverage) note(id blockID, b block) {
	if c.blocks == nil {
		c.blocks = map[blockID]block{}
	}
	known := c.blocks[id]
	if known.ran {
		return
	}
	b.gap = cmp.Or(known.gap, b.gap)
	c.blocks[id] = b
}

// noteStep adds a step's blocks. Ran says that its template did.
func (c *Coverage) noteStep(composition *project.Composition, step *project.PipelineStep, template []function.TemplatePart, blocks []function.Block, ran bool) {
	c.note(blockID{composition: composition, step: step}, block{ran: ran})
	for _, b := range blocks {
		c.note(blockID{composition, step, b.Place, b.Else}, block{ran: b.Ran, template: template})
	}
}

// noteRun adds what an XR's last run shows.
func (c *Coverage) noteRun(xr *composite) {
	for _, call := range xr.run.Calls {
		if len(call.Template) > 0 {
			c.noteStep(xr.composition, call.Step, call.Template, call.Blocks, true)
		}
	}
}

func (c *Coverage) add(other Coverage) {
	for id, b := range other.blocks {
		c.note(id, b)
	}
}

func (c *Coverage) clone() Coverage { return Coverage{maps.Clone(c.blocks)} }

// adds reports whether a block has run that hasn't in another Coverage.
func (c *Coverage) adds(to Coverage) bool {
	for id, b := range c.blocks {
		if b.ran && !to.blocks[id].ran {
			return true
		}
	}
	return false
}

// lacks reports whether a block of a Composition is left that hasn't run.
func (c *Coverage) lacks(composition *project.Composition) bool {
	for id, b := range c.blocks {
		if id.composition == composition && !b.ran {
			return true
		}
	}
	return false
}

// gaps returns a finding for each condition that keeps blocks from running for want of a real value.
func (c *Coverage) gaps() []finding.Finding {
	var all []finding.Finding
	for _, b := range c.blocks {
		if !b.ran && b.gap != nil {
			all = append(all, *b.gap)
		}
	}
	slices.SortFunc(all, func(a, b finding.Finding) int {
		return cmp.Or(comparePlaces(a.Place, b.Place), cmp.Compare(a.Message, b.Message))
	})
	var each finding.List
	each.Add(all...)
	return each.All()
}

func comparePlaces(a, b message.Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
}

// Blocks counts blocks of documents.
type Blocks struct {
	Ran int
	// NotRun has the place of each of the others' conditions.
	NotRun []message.Place
}

// count counts a block once, though several Compositions may share its file.
func (c *Coverage) count(p *project.Project) (counted Blocks) {
	type written struct {
		inFile, inTemplate message.Place
		isElse             bool
	}
	ran := map[written]bool{}
	for id, b := range c.blocks {
		inFile := cmp.Or(pipeline.InFile(p, id.composition, id.step, b.template, id.place), id.step.Place)
		key := written{inFile, id.place, id.isElse}
		ran[key] = ran[key] || b.ran
	}
	for key, hasRun := range ran {
		if hasRun {
			counted.Ran++
		} else {
			counted.NotRun = append(counted.NotRun, message.Place{File: key.inFile.File, Line: key.inFile.Line})
		}
	}
	slices.SortFunc(counted.NotRun, comparePlaces)
	return counted
}

// coverage returns the blocks that have run so far, and why the others haven't.
func (w *World) coverage() Coverage {
	all := w.covered.clone()
	for c, call := range w.calls() {
		for _, b := range call.Blocks {
			id := blockID{c.composition, call.Step, b.Place, b.Else}
			if b.Guard != nil && !all.blocks[id].ran {
				all.note(id, block{template: call.Template, gap: w.gapAt(c, call, b.Guard)})
			}
		}
	}
	return all
}

// gapAt returns nil unless a guard is shut for want of a real value.
func (w *World) gapAt(c *composite, call *pipeline.Call, guard *function.Guard) *finding.Finding {
	for _, part := range guard.TurnsOn {
		if want := w.wantOf(c, call, part); want != "" {
			f := finding.UnplayedBlock.At(guard.Place, "The documents under this condition weren't played, as %s", want)
			// The key stays the same when the block moves, so diff can tell the blocks that an edit touches.
			key := sha256.Sum256([]byte(c.composition.Name() + "\x00" + guard.Source + "\x00" + guard.Literal))
			return new(w.show(f.OnceFor(hex.EncodeToString(key[:]))))
		}
	}
	return nil
}
