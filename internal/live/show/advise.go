package show

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
)

// plainName is one that no command takes for a flag, and that isn't masked. plainWord needs no quotes in a shell.
var (
	plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w./@:-]*$`) })
	plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w./@:-]+$`) })
)

// advise gives the commands for the first gate and the first token.
func (p *page) advise(top *status.XR) {
	p.offer("To approve:", "approve", top, func(r *status.Resource) bool { return r.Approval != "" })
	p.offer("To stop waiting:", "thaw", top, func(r *status.Resource) bool { return r.Token != "" })
}

// offer writes a command for the first gate or resource that it helps. That stays on one line, to be copied.
func (p *page) offer(title, command string, top *status.XR, helps func(*status.Resource) bool) {
	for prefix, x := range top.All() {
		for _, r := range slices.Concat(x.Gates, x.Resources) {
			if !helps(r) || !plainName().MatchString(prefix+r.Name) {
				continue
			}
			words := []string{p.Program, command, cmp.Or(top.Claim, &top.Ref).Argument(), prefix + r.Name}
			for _, word := range p.ClusterFlags {
				words = append(words, forShell(word))
			}
			p.gap()
			p.paint(span{terminal.Plain, title})
			p.paint(span{terminal.Plain, "  " + strings.Join(words, " ")})
			return
		}
	}
}

func forShell(word string) string {
	if plainWord().MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
