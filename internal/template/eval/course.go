package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Course is one way through an if, a with or a range: its body, or its else.
// Only the offline commands ask for courses, to tell which of them ran.
type Course struct {
	// Site is that of the condition.
	Site *Site
	Else bool
	// Outer is the course that holds it in its routine, or nil.
	Outer *Course
	// Literal is what the course itself and its helpers print, apart from the courses inside it.
	Literal string
	// Source is the template's text, from the condition to the end of the block.
	Source string
}

// A Choice is how a run went at an if, a with or a range, each time that it got there.
type Choice struct {
	TookBody, TookElse bool
	// From is the provenance of the condition.
	From value.Sum
}

// choose notes the course that a traced run takes.
func (r *run) choose(site *Site, body bool, condition *value.Provenance) {
	if r.tracker.Traced {
		r.noteChoice(site, body, condition)
	}
}

func (r *run) noteChoice(site *Site, body bool, condition *value.Provenance) {
	// Under an unknown condition a block runs only to be foreseen.
	if r.condition.Unknown() {
		return
	}
	if r.out.choices == nil {
		r.out.choices = map[*Site]*Choice{}
	}
	choice := r.out.choices[site]
	if choice == nil {
		choice = &Choice{}
		r.out.choices[site] = choice
	}
	choice.From.Add(condition)
	if !condition.Unknown() {
		choice.TookBody = choice.TookBody || body
		choice.TookElse = choice.TookElse || !body
	}
}

// Courses returns those of the template, and of the helpers that it may use.
func (p *Program) Courses() []*Course {
	var courses []*Course
	for _, t := range p.usedRoutines() {
		courses = p.appendCourses(courses, t.body, nil)
	}
	return courses
}

func (p *Program) usedRoutines() []*routine {
	used := []*routine{p.main}
	for i := 0; i < len(used); i++ {
		names := used[i].calls
		if slices.Contains(names, anyHelper) {
			names = slices.Sorted(maps.Keys(p.helpers))
		}
		for _, name := range names {
			if t := p.helper(name); t != nil && !slices.Contains(used, t) {
				used = append(used, t)
			}
		}
	}
	return used
}

func (p *Program) appendCourses(courses []*Course, list []statement, outer *Course) []*Course {
	for i, s := range list {
		site, body, otherwise := coursesOf(s)
		if site == nil {
			continue
		}
		// What follows `if … continue` runs only as its else would.
		restIsElse := len(otherwise) == 0 && slices.ContainsFunc(body, isJump)
		whole := list[i : i+1]
		if restIsElse {
			otherwise, whole = list[i+1:], list[i:]
		}
		for _, isElse := range []bool{false, true} {
			if isElse {
				body = otherwise
			}
			course := &Course{Site: site, Else: isElse, Outer: outer, Literal: p.ownText(body), Source: sourceOf(site, whole)}
			courses = p.appendCourses(append(courses, course), body, course)
		}
		if restIsElse {
			break
		}
	}
	return courses
}

// coursesOf returns no site for a statement that is no block.
func coursesOf(s statement) (site *Site, body, otherwise []statement) {
	switch s := s.(type) {
	case *branch:
		return &s.site, s.body(), s.otherwise()
	case *loop:
		return &s.site, s.body(), s.otherwise()
	default:
		return nil, nil, nil
	}
}

// isJump is false for a comment, which compiles to a jump that goes nowhere.
func isJump(s statement) bool { return s == jumpBreak || s == jumpContinue }

func (p *Program) ownText(list []statement) string {
	d := drawing{program: p}
	for _, s := range list {
		site, body, otherwise := coursesOf(s)
		if site == nil {
			s.sketch(&d)
		} else if len(otherwise) == 0 && slices.ContainsFunc(body, isJump) {
			break
		}
	}
	return d.text.String()
}

// sourceOf returns the text from a site to the word end that follows some statements.
func sourceOf(site *Site, list []statement) string {
	body, last := site.text.Body, max(int(site.pos), lastOffset(list))
	return body[site.pos : last+max(0, strings.Index(body[last:], "end"))]
}

func lastOffset(list []statement) (last int) {
	for _, s := range list {
		switch s := s.(type) {
		case *literalText:
			last = int(s.site.pos) + s.length
		case *printing:
			last = int(s.site.pos)
		case *helperCall:
			last = int(s.site.pos)
		default:
			_, body, otherwise := coursesOf(s)
			last = max(last, lastOffset(body), lastOffset(otherwise))
		}
	}
	return last
}
