package eval

import (
	"slices"
	"strings"
	"unicode"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// mayChange reports whether the helper, or one that it uses, may change a map.
func (p *Program) mayChange(name string, seen map[string]bool) bool {
	if seen[name] {
		return false
	}
	seen[name] = true
	var next []string
	if name == anyHelper {
		next = slices.DeleteFunc(p.helperNames(), func(other string) bool { return other == p.main.name })
	} else if t := p.helper(name); t != nil {
		if t.changes || t.runsText && len(p.allChangingTexts()) > 0 {
			return true
		}
		next = t.calls
	}
	return slices.ContainsFunc(next, func(other string) bool { return p.mayChange(other, seen) })
}

// A changingText is a string of the template's that may change a map, if tpl runs it.
type changingText struct {
	text string
	// program is nil for one that is only a part of a template.
	program *Program
}

// compileChangingTexts lets an analysis follow a tpl in a block that doesn't run.
func (p *Program) compileChangingTexts(b *limit.Budget) error {
	slices.Sort(p.textsWithActions)
	for _, text := range slices.Compact(p.textsWithActions) {
		if !p.namesChanger(text) {
			continue
		}
		nowhere := func(int) message.Place { return message.Place{} }
		made, err := compile(&Program{options: p.options, outer: p}, Text{Name: madeName, Body: text, Locate: nowhere}, nil, b)
		if limit.Stops(err) {
			return err
		}
		if made != nil {
			p.size += made.size
		}
		p.changingTexts = append(p.changingTexts, changingText{text, made})
	}
	p.textsWithActions = nil
	return nil
}

// namesChanger reports whether a text names a function that changes a map, or has such a helper's name in quotes.
func (p *Program) namesChanger(text string) bool {
	isBetweenWords := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.$", r)
	}
	for word := range strings.FieldsFuncSeq(text, isBetweenWords) {
		if fn := p.options.Funcs[word]; fn != nil && fn.Changes != ChangesNothing {
			return true
		}
	}
	seen := map[string]bool{}
	return slices.ContainsFunc(strings.Split(text, `"`), func(quoted string) bool { return p.helper(quoted) != nil && p.mayChange(quoted, seen) })
}

// allChangingTexts includes those of the programs around this one.
func (p *Program) allChangingTexts() []changingText {
	if p == nil {
		return nil
	}
	return slices.Concat(p.changingTexts, p.outer.allChangingTexts())
}
