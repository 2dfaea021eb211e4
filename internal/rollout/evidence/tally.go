package evidence

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// mostListed is how many of a map's values the findings list. Its tally counts them all.
const mostListed = 256

// contents are what a map that is used whole, or looped over, has now.
type contents struct {
	// listed has the first leaves, and emptyEntries the empty maps right in the map.
	listed, emptyEntries []memo.Found
	// all counts the keys at any depth, and entries those right in the map. They are nil if it has none, or if there is no map.
	all, entries *memo.Tally
}

func (c *contents) count(key request.Address, kind memo.KeyKind) {
	c.all.Add(key, kind)
	if key.Parent() == c.entries.Address {
		c.entries.Add(key, kind)
	}
}

func (c *contents) tally(ofEntries bool) *memo.Tally {
	if ofEntries {
		return c.entries
	}
	return c.all
}

func (s *Sources) contentsOf(a request.Address) *contents {
	if c, known := s.contents[a]; known {
		return c
	}
	if s.contents == nil {
		s.contents = map[request.Address]*contents{}
	}
	c := &contents{}
	s.contents[a] = c
	if !s.MayHaveInside(a) {
		return c
	}
	// kinds has the kind of the keys in each map.
	kinds := map[request.Address]memo.KeyKind{}
	for inner, leaf := range s.Inside(a) {
		limit.Must(s.Budget.Tick())
		if c.all == nil {
			c.all, c.entries = &memo.Tally{Address: a}, &memo.Tally{Address: a, OfEntries: true}
		}
		for parent := inner.Parent(); a.Holds(parent); parent = parent.Parent() {
			if _, isCounted := kinds[parent]; isCounted {
				break
			}
			kinds[parent] = s.kindOfKeysIn(parent)
			c.count(parent, memo.KeyOfMap)
		}
		found := foundOnce(inner)
		if leaf == request.EmptyMapLeaf {
			found = foundEmpty(inner)
		}
		if found.IsEmptyMap() && inner.Parent() == a && len(c.emptyEntries) < mostListed {
			c.emptyEntries = append(c.emptyEntries, found)
		}
		c.count(inner, kinds[inner.Parent()])
		if leaf == request.BlankLeaf {
			c.count(inner, memo.BlankKey)
		}
		if len(c.listed) < mostListed {
			found.Size = s.Find(inner).Size
			c.listed = append(c.listed, found)
		}
	}
	return c
}

func (s *Sources) kindOfKeysIn(a request.Address) memo.KeyKind {
	if isTopLevel(a) || s.isSecret(a) {
		return memo.KeyWithoutGrace
	}
	return memo.KeyWithGrace
}

// appendTallied appends a loss if a map has lost some of the keys that a tally counted.
func (s *Sources) appendTallied(losses []Loss, was *memo.Tally, before Before) []Loss {
	loss := Loss{Found: memo.Found{Address: was.AnyKey(), Having: 1}, Gone: was.AnyKey(), isEntry: was.OfEntries}
	if p := s.Find(was.Address); p.Found == 0 && p.Missing > 0 {
		loss.Gone = s.outermostMissing(was.Address)
		return s.appendLoss(losses, loss, before)
	}
	now := s.contentsOf(was.Address).tally(was.OfEntries)
	if now == nil {
		return losses
	}
	if loss.which, loss.hasGrace = now.Lacks(was); loss.which == "" {
		return losses
	}
	loss.Unnamed = true
	return s.appendLoss(losses, loss, before)
}

// mayBeUnnamedKey reports whether a read is of a key that a map lacks, and so may have lost.
func (s *Sources) mayBeUnnamedKey(r Read, loss Loss) bool {
	in := loss.Address.Parent()
	if !loss.Unnamed || !in.Holds(r.Address) || s.Find(r.Address).Found > 0 {
		return false
	}
	entry := s.Find(in.Child(r.Address.Under(in)))
	return !loss.isEntry || entry.Found == 0 && !entry.IsMap()
}

// addContents lists and counts the values of a map, which may lose one that nothing looks up by its key.
func (r *recorder) addContents(read Read) {
	c := r.contentsOf(read.Address)
	listed := c.listed
	if read.Tested { // A loop has reads of its own for the keys that it goes over, but those miss an empty map.
		listed = c.emptyEntries
	}
	r.findings.Found = append(r.findings.Found, listed...)
	if tally := c.tally(read.Tested); tally != nil && placeOfTally(r.findings.Tallies, tally) < 0 {
		r.findings.Tallies = append(r.findings.Tallies, tally)
	}
}

// keepTally goes on counting the keys that an earlier tally had.
func (r *recorder) keepTally(was *memo.Tally) {
	if i := placeOfTally(r.findings.Tallies, was); i >= 0 {
		r.findings.Tallies[i] = r.findings.Tallies[i].With(was)
	} else {
		r.findings.Tallies = append(r.findings.Tallies, was)
	}
}

func placeOfTally(tallies []*memo.Tally, like *memo.Tally) int {
	return slices.IndexFunc(tallies, func(t *memo.Tally) bool { return memo.ByMap(t, like) == 0 })
}
