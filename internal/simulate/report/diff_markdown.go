package report

import (
	"io"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// DiffMarkdown writes what an edit does, for a pull request. All of the user's
// text is inside code, where it can't become a link, a mention or HTML.
func DiffMarkdown(w io.Writer, r *compare.Result) error {
	var out strings.Builder
	for _, g := range groupsOf(r) {
		p := &page{}
		p.effects("", g.first)
		out.WriteString("### " + codeSpan(g.title()) + "\n\n" + codeBlock("diff", p.String()) + "\n")
	}
	p := &page{}
	p.findings(r.Remarks.All())
	if p.Len() > 0 {
		out.WriteString("### Notes and warnings\n\n" + codeBlock("text", p.String()) + "\n")
	}
	_, text := diffCount(r)
	out.WriteString("**" + text + "**")
	if len(r.Skipped) > 0 {
		out.WriteString(" Skipped " + message.Count(len(r.Skipped), "step") + ": " + codeSpan(story.List(r.Skipped, 10)) + ".")
	}
	_, err := io.WriteString(w, out.String()+"\n")
	return err
}

func codeSpan(text string) string {
	fence := fenceFor(text, "`")
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + terminal.Visible(text) + fence
}

func codeBlock(language, lines string) string {
	fence := fenceFor(lines, "```")
	return fence + language + "\n" + lines + fence + "\n"
}

// fenceFor lengthens a fence until nothing in text can close it.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
