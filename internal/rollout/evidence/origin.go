package evidence

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// An Origin says what a value that a step writes into the context or the XR's
// status is made from.
type Origin struct {
	Address  request.Address
	Evidence *Evidence
	// Open says that the address is a map, and that the evidence is of which keys it has.
	Open bool
	// Unwritten says that a block would write the value, and didn't run. What is there instead, or
	// that nothing is, then depends on the block's condition, which is the evidence. With Open, it
	// says that the map is printed as one value, and so might have had any key that it lacks.
	Unwritten bool
	// Waits says that the value isn't there yet.
	Waits            bool
	Secret, Volatile bool
}

// standFor reports whether the value at an address can go missing only with what its origins are made
// from. That isn't so for a whole source, a lookup's answer, or a value that is kept by reading it back.
func standFor(origins []Origin, a request.Address) bool {
	if a.Parent() == "" || a.Lookup() != "" {
		return false
	}
	isWritten := false
	for _, o := range origins {
		// The environment's maps have more keys than our steps write into them.
		isInWiderMap := !o.Address.Holds(a) && request.EnvironmentRoot.Overlaps(a)
		if o.Open || o.Unwritten || isInWiderMap {
			continue
		}
		if o.Evidence.Touches(o.Address) {
			return false
		}
		isWritten = true
	}
	return isWritten
}

// isPreconditionOf reports whether the origin only decides that there is something to read.
func (o Origin) isPreconditionOf(r Read) bool {
	mightHaveWritten := o.Unwritten && !r.Written
	decidesOuterKeys := o.Open && !mightHaveWritten && !relayAddress(r.Address).Holds(o.Address)
	// Such a test turns on no one value in the source.
	testsWholeSource := r.Tested && r.Address.Parent() == ""
	return decidesOuterKeys || testsWholeSource
}

// OriginsOf returns the origins of a document's entries, which are under a key
// of it, and go to the source at root. gather gives each its evidence.
func OriginsOf(d *document.Document, key string, root request.Address, gather func(*value.Provenance) *Evidence) []Origin {
	w := originWalk{gather: gather, gathered: map[*value.Provenance]*Evidence{}}
	tree := shape.Tree{Own: d.Provenance}
	if d.Piece != nil && d.Provenance != nil {
		tree = under(*d.Piece.Entries(), key)
	}
	w.walk(root, d.Entries, tree)
	for _, gap := range d.Gaps {
		part := tree
		for _, key := range gap.Path {
			part = under(part, key)
		}
		w.add(Origin{Address: root.Child(gap.Path...), Waits: true, Open: gap.Open}, part.All())
	}
	return w.origins
}

// under returns the tree of one key, with what holds for the whole map.
func under(t shape.Tree, key string) shape.Tree {
	part := t.Keys[key]
	if part == nil {
		return shape.Tree{Own: value.Join(t.Own, t.Rest)}
	}
	inner := *part
	inner.Own = value.Join(t.Own, part.Own)
	return inner
}

type originWalk struct {
	gather   func(*value.Provenance) *Evidence
	gathered map[*value.Provenance]*Evidence
	origins  []Origin
}

func (w *originWalk) walk(at request.Address, entries object.View, tree shape.Tree) {
	if keysFrom := value.Join(tree.Own, tree.Unspelt).Decision(); keysFrom != nil {
		w.add(Origin{Address: at, Open: true, Unwritten: tree.Keys == nil || tree.Computed}, keysFrom)
	}
	for _, u := range tree.Unprinted {
		w.add(Origin{Address: at.Child(u.Path...), Unwritten: true}, u.From)
	}
	for key, inner := range entries.Sorted() {
		part := under(tree, key)
		if tree.Keys[key] == nil { // The key is spelt in some other way, as true is by on.
			part = shape.Tree{Own: tree.All()}
		}
		if inner.Kind() == object.Map {
			w.walk(at.Child(key), inner, part)
		} else {
			w.add(Origin{Address: at.Child(key)}, part.All())
		}
	}
}

func (w *originWalk) add(o Origin, from *value.Provenance) {
	if w.gathered[from] == nil {
		w.gathered[from] = w.gather(from)
	}
	o.Evidence, o.Secret, o.Volatile = w.gathered[from], from.Secret(), from.Volatile()
	w.origins = append(w.origins, o)
}

// Moved returns the origins with each read and test at the address that move gives for it.
func Moved(origins []Origin, move func(request.Address) request.Address) []Origin {
	moved := map[*Evidence]*Evidence{}
	origins = slices.Clone(origins)
	for i, o := range origins {
		if moved[o.Evidence] == nil {
			e := &Evidence{Reads: slices.Clone(o.Evidence.Reads), Tests: slices.Clone(o.Evidence.Tests)}
			for j, r := range e.Reads {
				if !r.Written {
					e.Reads[j].Address = move(r.Address)
				}
			}
			for j, t := range e.Tests {
				e.Tests[j].Subject = move(t.Subject)
			}
			moved[o.Evidence] = e
		}
		origins[i].Evidence = moved[o.Evidence]
	}
	return origins
}
