package simulate

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// Deletion returns the order in which the resources would go if the XR were deleted.
func (w *World) Deletion() (*story.Deletion, error) { return w.deletion(w.top) }

func (w *World) deletion(c *composite) (d *story.Deletion, err error) {
	// Usages name their ends as the template does.
	live := map[string]*fnv1.Resource{}
	for _, r := range c.resources {
		if live[r.name], err = r.Observe(); err != nil {
			return nil, err
		}
	}
	d = &story.Deletion{Nested: map[string]*story.Deletion{}}
	d.Rounds, d.Stuck = function.DeletionOrder(live)
	for _, names := range append([][]string{d.Stuck}, d.Rounds...) {
		for i, name := range names {
			names[i] = w.screen.Name(name)
			if nested := c.byName[name].nested; nested != nil {
				if d.Nested[names[i]], err = w.deletion(nested); err != nil {
					return nil, err
				}
			}
		}
	}
	return d, nil
}

// DeletionEffects returns the deletions that deleting the XR would bring, and the
// resources that would never go. A nested XR is gone once its resources are.
func (w *World) DeletionEffects() (effects []story.Effect, stuck []string, err error) {
	deletion, err := w.Deletion()
	if err != nil {
		return nil, nil, err
	}
	kinds := map[string]string{}
	for _, r := range w.Resources() {
		kinds[r.Name] = r.Kind
	}
	var add func(d *story.Deletion, prefix string, turn int) int
	add = func(d *story.Deletion, prefix string, turn int) int {
		for _, names := range d.Rounds {
			end := turn
			for _, name := range names {
				gone := turn
				if nested := d.Nested[name]; nested != nil {
					gone = add(nested, prefix+name+"/", turn)
				}
				end = max(end, gone)
				if kinds[prefix+name] != "" {
					effects = append(effects, story.Effect{Verb: story.Delete, Resource: prefix + name, Kind: kinds[prefix+name], Turn: gone})
				}
			}
			turn = end + 1
		}
		for _, name := range d.Stuck {
			stuck = append(stuck, prefix+name)
		}
		return turn
	}
	add(deletion, "", 0)
	slices.SortStableFunc(effects, func(a, b story.Effect) int { return a.Turn - b.Turn })
	return effects, stuck, nil
}
