package template

import (
	"regexp"
	"strings"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

var (
	orderAnnotation = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|[^\w.-])(` + regexp.QuoteMeta(keys.SyncWave) + `|` + regexp.QuoteMeta(keys.DependsOn) + `)($|[^\w.-])`)
	})
	metaKind = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`kind["']?\s*:?\s*["']?(Context|ExtraResources|CompositeConnectionDetails)\b`)
	})
	gateKind = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bkind["']?\s*:?\s*["']?Gate\b`) })
)

// mentionsWaves reports whether text, outside YAML comments, has an ordering
// annotation of ours or a document of our kind Gate.
func mentionsWaves(text string) bool {
	var meta, gate bool
	for line := range strings.Lines(text) {
		if yamlio.SeparatorLine(strings.TrimRight(line, "\r\n")) {
			meta, gate = false, false
		}
		if !strings.Contains(line, keys.Prefix) && !strings.Contains(line, "Gate") {
			continue
		}
		line = shape.WithoutComment(line)
		meta = meta || strings.Contains(line, keys.MetaAPIVersion)
		gate = gate || gateKind().MatchString(line)
		if hasGate := meta && gate; hasGate || orderAnnotation().MatchString(line) {
			return true
		}
	}
	return false
}

func withoutActionComments(text string, d delims) string {
	var out strings.Builder
	for {
		before, action, found := strings.Cut(text, d.left)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		text = action
		if strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(action, "-"), space), "/*") {
			_, text, _ = strings.Cut(action, "*/")
		}
		out.WriteString(d.left)
	}
}

// hasComputedWave reports whether a block's literal text has a wave that an action prints.
func hasComputedWave(literal string) bool {
	for line := range strings.Lines(literal) {
		if _, wave, found := strings.Cut(line, keys.SyncWave); found && strings.Contains(wave, value.Placeholder) {
			return true
		}
	}
	return false
}

// metaKindsIn returns the kinds of document in some texts that pass values on: to the context, to lookups or to the XR's connection details.
func metaKindsIn(texts []eval.Text) map[string]bool {
	kinds := map[string]bool{}
	for _, text := range texts {
		for _, match := range metaKind().FindAllStringSubmatch(text.Body, -1) {
			kinds[match[1]] = true
		}
	}
	return kinds
}
