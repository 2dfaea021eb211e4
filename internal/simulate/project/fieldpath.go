package project

import (
	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// ParsePath reads a field path, such as spec.ports[0].name or metadata.labels[a.b/c]. It is nil for any other text.
func ParsePath(text string) (path []string) {
	segments, err := fieldpath.Parse(text)
	if err != nil {
		return nil
	}
	for _, segment := range segments {
		if segment.Type == fieldpath.SegmentIndex {
			path = append(path, kube.Index(int(segment.Index))) //nolint:gosec // The parser takes 32 bits.
		} else {
			path = append(path, segment.Field)
		}
	}
	return path
}
