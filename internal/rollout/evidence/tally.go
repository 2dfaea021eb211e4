package evidence

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// mostListed is how many of a map's values the findings list. Its tally counts them all.
const mostListed = 256

// contents are what a map that is used whole has now.
type contents struct {
	listed []memo.Found
	// tally is nil if the map has no values, or if there is no map.
	tally *memo.Tally
}

func (s *Sources) contentsOf(a request.Address) contents {
	if !s.MayHaveInside(a) {
		return contents{}
	}
	c, known := s.contents[a]
	if known {
		return c
	}
	// kinds has the kind of the keys in each map.
	kinds := map[request.Address]memo.KeyKind{}
	for inner, isBlank := range s.Inside(a) {
		limit.Must(s.Budget.Tick())
		if c.tally == nil {
			c.tally = &memo.Tally{Address: a}
		}
		if len(c.listed) < mostListed {
			c.listed = append(c.listed, memo.Found{Address: inner, Having: 1, Size: s.Find(inner).Size})
		}
		for parent := inner.Parent(); a.Holds(parent); parent = parent.Parent() {
			if _, isCounted := kinds[parent]; isCounted {
				break
			}
			kinds[parent] = s.kindOfKeysIn(parent)
			c.tally.Add(parent, memo.KeyOfMap)
		}
		c.tally.Add(inner, kinds[inner.Parent()])
		if isBlank {
			c.tally.Add(inner, memo.BlankKey)
		}
	}
	if s.contents == nil {
		s.contents = map[request.Address]contents{}
	}
	s.contents[a] = c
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
	loss := Loss{Found: memo.Found{Address: was.AnyKey(), Having: 1}, Gone: was.AnyKey()}
	now := s.contentsOf(was.Address).tally
	switch {
	case s.Find(was.Address).Found == 0 && s.Find(was.Address).Missing > 0:
		loss.Gone = s.outermostMissing(was.Address)
	case now == nil || now.HasBlankedMap(was):
		return losses
	case now.Lacks(memo.KeyOfMap, was) || now.Lacks(memo.KeyWithoutGrace, was):
		loss.Unnamed = true
	case now.Lacks(memo.KeyWithGrace, was):
		loss.Unnamed, loss.hasGrace = true, true
	default:
		return losses
	}
	return s.appendLoss(losses, loss, before)
}

// mayBeUnnamedKey reports whether a read is of a key that a map lacks, and so may have lost.
func (s *Sources) mayBeUnnamedKey(r Read, loss Loss) bool {
	return loss.Unnamed && loss.Address.Parent().Holds(r.Address) && s.Find(r.Address).Found == 0
}

// addContents lists and counts the values of a map, which may lose one that nothing looks up by its key.
func (r *recorder) addContents(read Read) {
	c := r.contentsOf(read.Address)
	if !read.Tested { // A loop has reads of its own for the keys that it goes over.
		r.findings.Found = append(r.findings.Found, c.listed...)
	}
	if c.tally != nil && tallyAt(r.findings.Tallies, read.Address) == nil {
		r.findings.Tallies = append(r.findings.Tallies, r.withLostKeys(c.tally))
	}
}

// withLostKeys returns a tally that still counts the keys whose loss is to be remembered.
func (r *recorder) withLostKeys(now *memo.Tally) *memo.Tally {
	if !slices.ContainsFunc(r.Recording.Losses, func(loss Loss) bool { return !loss.Shrunk && now.Address.Holds(loss.Gone) }) {
		return now
	}
	remembered := *now
	for _, f := range r.before() {
		if was := tallyAt(f.Tallies, now.Address); was != nil {
			remembered.Remember(was)
		}
	}
	return &remembered
}

func tallyAt(tallies []*memo.Tally, a request.Address) *memo.Tally {
	if i := slices.IndexFunc(tallies, func(t *memo.Tally) bool { return t.Address == a }); i >= 0 {
		return tallies[i]
	}
	return nil
}
