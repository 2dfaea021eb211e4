package response

import (
	"fmt"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/codec"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout"
)

// CheckSize refuses a response that Crossplane would refuse with no word of why,
// and says what takes the most room in it.
func CheckSize(rsp *fnv1.RunFunctionResponse, set *document.Set, decided *rollout.Result, limits limit.Limits) error {
	size := codec.Size(rsp)
	err := limits.CheckResponse(size)
	if err == nil {
		return nil
	}
	err = fmt.Errorf("%w: the response has %d bytes", err, size)

	own := shareOfDocuments(set, decided)
	usages, count := shareOfUsages(decided)
	context := object.Of(rsp.GetContext()).Size()
	others := size - own.total - usages - context
	switch max(own.total, usages, context, others) {
	case own.total:
		what := "this document"
		if own.largest.Name != "" {
			what = fmt.Sprintf("resource %q", own.largest.Name)
		}
		return message.Problem{Place: own.largest.Place, Cause: fmt.Errorf(
			"%w, of which this step's documents take %d, and %s is the largest with %d", err, own.total, what, own.most)}
	case usages:
		return fmt.Errorf("%w, of which %d are the %d Usages and barriers that waves.deletion: Reverse adds", err, usages, count)
	case context:
		return fmt.Errorf("%w, of which the pipeline's context takes %d", err, context)
	default:
		return fmt.Errorf("%w, of which %d aren't from this step's template, but from earlier steps, kept resources and requirements", err, others)
	}
}

// A share is the room that a step's documents take.
type share struct {
	total, most int
	largest     *document.Document
}

func shareOfDocuments(set *document.Set, decided *rollout.Result) share {
	held := map[*document.Document]bool{}
	for _, r := range decided.Resources {
		held[r.Document] = r.Object == nil
	}
	var s share
	for _, doc := range set.Documents {
		if held[doc] || doc.Role == document.Context {
			continue
		}
		n := doc.Object.Size()
		s.total += n
		if n > s.most {
			s.largest, s.most = doc, n
		}
	}
	return s
}

func shareOfUsages(decided *rollout.Result) (size, count int) {
	for _, r := range decided.Resources {
		if r.Protection && r.Object != nil {
			size, count = size+len(r.Name)+object.Of(r.Object).Size(), count+1
		}
	}
	return size, count
}
