package document

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
)

// detachHoles puts a space between a key and a hole that ends its line. The
// space was trimmed, as in {{- toYaml . | nindent 2 }}, and the hole is the
// key's value.
func detachHoles(text string) string {
	const attached = ":" + stream.Placeholder
	if !strings.Contains(text, attached) {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if key, ends := strings.CutSuffix(strings.TrimRight(line, " \n"), attached); ends && !strings.Contains(key, ": ") {
			line = key + ": " + stream.Placeholder + "\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

// holdsHole reports whether any key or string of a masked value has a placeholder.
func holdsHole(v object.View) bool {
	for key, child := range v.Fields() {
		if hasHole(key) || holdsHole(child) {
			return true
		}
	}
	for item := range v.Items() {
		if holdsHole(item) {
			return true
		}
	}
	return hasHole(v.Str())
}

// prune takes the incomplete entries out of a masked map at path, and adds
// their gaps. Lists replace each other whole, so they are incomplete whole.
func prune(s *structpb.Struct, path []string, gaps []Gap) []Gap {
	for key, v := range s.GetFields() {
		child := v.GetStructValue()
		switch {
		case hasHole(key):
			gaps = append(gaps, Gap{Path: slices.Clone(path), Open: true})
		case len(child.GetFields()) > 0:
			gaps = prune(child, append(path, key), gaps)
			if len(child.GetFields()) > 0 {
				continue
			}
		case holdsHole(object.OfValue(v)):
			gaps = append(gaps, Gap{Path: slices.Concat(path, []string{key})})
		default:
			continue
		}
		delete(s.GetFields(), key)
	}
	return gaps
}
