package pipeline

import (
	"iter"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// An ObjectRead is a path in a Kubernetes object.
type ObjectRead struct {
	ID   project.ID
	Path []string
}

// ObjectReads yields the lookups that go into an object which a requirement found, or which is in the context.
func (c *Call) ObjectReads() iter.Seq2[*function.Lookup, ObjectRead] {
	return func(yield func(*function.Lookup, ObjectRead) bool) {
		pipelineContext := object.Of(c.Request.GetContext())
		for _, l := range c.Lookups {
			var read ObjectRead
			var found bool
			switch l.Source {
			case function.ContextSource:
				read, found = firstObjectOn(l.Path, pipelineContext)
			case function.RequiredSource:
				read, found = c.requiredObjectOf(l)
			default:
				continue
			}
			if found && !yield(l, read) {
				return
			}
		}
	}
}

// requiredObjectOf takes a lookup whose path may be items[N].resource.FIELD.
func (c *Call) requiredObjectOf(l *function.Lookup) (read ObjectRead, found bool) {
	if len(l.Path) < 4 || l.Path[0] != "items" || l.Path[2] != "resource" {
		return read, false
	}
	items := c.Request.GetRequiredResources()[l.Name].GetItems()
	i, isIndex := kube.IndexOf(l.Path[1])
	if !isIndex || i >= len(items) {
		return read, false
	}
	return firstObjectOn(l.Path[3:], object.Of(items[i].GetResource()))
}

func firstObjectOn(path []string, at object.View) (read ObjectRead, found bool) {
	for ; len(path) > 0; path = path[1:] {
		if at.Get("kind").Str() != "" && at.Get("metadata").Exists() {
			return ObjectRead{project.IDOfEncoded(at), path}, true
		}
		if i, isIndex := kube.IndexOf(path[0]); !isIndex {
			at = at.Get(path[0])
		} else if items := slices.Collect(at.Items()); i < len(items) {
			at = items[i]
		} else {
			break
		}
	}
	return read, false
}
