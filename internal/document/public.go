package document

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// ParseWithout parses a piece in which stream.Placeholder stands for the printed
// values that hidden selects. It returns nil if that isn't a YAML map.
func ParseWithout(piece *stream.Piece, hidden func(*value.Provenance) bool, b *limit.Budget) *structpb.Struct {
	if parsed, err := yamlio.Parse(detachHoles(piece.Without(hidden)), b); err == nil {
		return parsed.Object
	}
	// A missing value may be what breaks it.
	text := piece.Without(func(p *value.Provenance) bool { return hidden(p) || p.Incomplete() })
	if parsed, err := yamlio.Parse(detachHoles(text), b); err == nil {
		return parsed.Object
	}
	return nil
}
