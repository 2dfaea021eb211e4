package evidence

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// A Loss is a value that was found last time, and is now missing or smaller.
type Loss struct {
	// Found is as the memo has it.
	memo.Found

	// Gone is the outermost map that went with the value, or else its own address.
	Gone request.Address
	// Shrunk says that the value is there, but has turned empty or has fewer items.
	Shrunk bool
	// Foreign says that it is in a resource which no step so far rendered.
	Foreign bool
	// Unnamed says that it is some key of a map, which only a tally knew of.
	Unnamed bool
	// hasGrace is LooksRemoved for such a key, and isEntry says that it was right in that map.
	hasGrace, isEntry bool
	// which tells one set of such keys from another.
	which string
	// wasMap says that what is gone had keys, though coarse findings can't name one.
	wasMap bool
}

// Key tells the loss from others. The values of a map that is gone share one.
func (loss Loss) Key() string { return string(loss.Gone) + loss.which }

// Losses returns what is lost of the findings, as far as they can be listed.
func (s *Sources) Losses(before Before) []Loss {
	var losses []Loss
	for _, f := range before {
		limit.Must(s.Budget.Work(len(f.Found)))
		// One may have learned since a lookup was pointed elsewhere, and another not yet.
		before := before.ledBy(f)
		for _, found := range f.Found {
			switch now := s.Find(found.Address); {
			case s.isLost(found, now) || s.isLostAmongOld(found, before):
				losses = s.appendLoss(losses, Loss{Found: found, Gone: s.outermostMissing(found.Address)}, before)
			case now.Size < found.Size:
				losses = s.appendLoss(losses, Loss{Found: found, Gone: found.Address, Shrunk: true}, before)
			}
		}
		for _, tally := range f.Tallies {
			losses = s.appendTallied(losses, tally, before)
		}
	}
	return losses
}

// foundOnce stands in for what a memo would have said of a value, where it has no counts.
func foundOnce(a request.Address) memo.Found { return memo.Found{Address: a, Having: 1, Size: 1} }

// foundEmpty is what a memo says of an empty map. A template may go by its key alone, as in `teams: {red: {}}`.
func foundEmpty(a request.Address) memo.Found { return memo.Found{Address: a, Lacking: 1} }

// isLost is false of a list that is only shorter, or only longer.
func (s *Sources) isLost(found memo.Found, now request.Presence) bool {
	if found.IsEmptyMap() {
		return now.Found == 0 && now.Missing > 0 && !now.IsMap()
	}
	if now.Found < found.Having && now.Missing > found.Lacking {
		return true
	}
	list, _, _ := strings.Cut(string(found.Address), "/*")
	return now.Found == 0 && now.Missing > 0 && s.Find(request.Address(list)).Found == 0
}

// isLostAmongOld leaves out the objects that have joined a lookup, since one that has a value would make up for one that has lost it.
func (s *Sources) isLostAmongOld(found memo.Found, before Before) bool {
	was, isInLookup := before.lookup(found.Address.Lookup())
	if !isInLookup || !strings.Contains(string(found.Address), "/*/") {
		return false
	}
	old := s.lookup(was.Address).objectsOf(was)
	return old != nil && request.FindIn(old, found.Address).Missing > found.Lacking
}

func (s *Sources) outermostMissing(a request.Address) request.Address {
	// The map of all resources, or of all lookups, is no source by itself.
	for a != a.Subject() && a.Parent() != "" && a.Parent() != request.GivenRoot {
		if parent := s.Find(a.Parent()); parent.Found > 0 || parent.Missing == 0 {
			break
		}
		a = a.Parent()
	}
	return a
}

func (s *Sources) appendLoss(losses []Loss, loss Loss, before Before) []Loss {
	if a := loss.Address.Lookup(); a != "" {
		// Such a lookup has lost nothing. What left it out, or pointed it elsewhere, has evidence of its own.
		if !s.lookup(a).answered || s.pointsElsewhere(a, before) {
			return losses
		}
	}
	loss.Foreign = before.IsForeign(loss.Address.Resource())
	return append(losses, loss)
}

// LooksRemoved reports whether a lost value looks removed on purpose: its map still has
// other values, that map isn't the top level of its source, and the value was no secret.
func (s *Sources) LooksRemoved(loss Loss) bool {
	if loss.Unnamed {
		return loss.hasGrace
	}
	parent := loss.Address.Parent()
	isOneKey := !loss.Shrunk && !loss.wasMap && loss.Gone == loss.Address
	return isOneKey && !isTopLevel(parent) && s.hasValues(parent) && !s.IsSecret(loss)
}

// hasValues is false of a map that holds only empty maps, as one does that was made from a source which is away.
func (s *Sources) hasValues(a request.Address) bool {
	if !s.MayHaveInside(a) {
		return s.Find(a).Missing == 0
	}
	for _, leaf := range s.Inside(a) {
		if leaf != request.EmptyMapLeaf {
			return true
		}
	}
	return false
}

// IsSecret reports whether a lost value is known to have been a secret.
func (s *Sources) IsSecret(loss Loss) bool { return s.isSecret(loss.Address) }

func (s *Sources) isSecret(a request.Address) bool {
	return s.Find(a).Secret || a.Under(a.Subject()) == "connectionDetails"
}

// isTopLevel reports whether an address is that of a whole source or object, or leads to one.
func isTopLevel(a request.Address) bool {
	if step := a.Under(request.GivenRoot); step != "" {
		a = request.ContextRoot + a[len(request.GivenRoot.Child(step)):]
	}
	if subject := a.Subject(); subject != "" {
		return slices.Contains([]request.Address{"", "/resource", "/*", "/items", "/items/*", "/items/*/resource"}, a[len(subject):])
	}
	return a.Parent() == "" || a == request.EnvironmentRoot || a == request.FetchedRoot
}

// A Scope says which reads of a map count as reading a key that it has lost.
type Scope uint8

// The scopes. Each takes in the one before it.
const (
	// ByKey counts only a read of the key itself, or of a map that is gone.
	ByKey Scope = iota
	// Printed also counts a map that is used whole, as by toJson or merge.
	Printed
	// Looped also counts a map that a range goes over.
	Looped
	// Merged also counts any read of the map of all resources, for one that is gone. A merged copy of that map can't tell which one it lacks.
	Merged
)

// TurnsOn reports whether the evidence turns on a loss, and what it reads of that.
func (s *Sources) TurnsOn(now *Evidence, loss Loss, scope Scope) (read request.Address, does bool) {
	for _, e := range now.WithPreconditions() {
		limit.Must(s.Budget.Work(len(e.Reads) / 4))
		for _, r := range e.Reads {
			switch {
			case loss.Gone.Holds(r.Address) && s.mayHaveMissed(r, loss):
				isMoreExact := len(r.Address) > len(read) && read != loss.Address
				if !does || isMoreExact {
					read, does = r.Address, true
				}
			case scope > ByKey && s.mayBeUnnamedKey(r, loss):
				read, does = r.Address, true
			case !does && r.Address.Holds(loss.Gone.Parent()) && usesWhole(e, r, loss, scope):
				read, does = loss.Address, true
			}
		}
	}
	switch lookup := loss.Gone.Lookup(); {
	case lookup == loss.Gone:
		return lookup, does
	case read.Holds(loss.Address): // A test on a map that is gone says less than the value that was in it.
		return loss.Address, does
	default:
		return read, does
	}
}

// mayHaveMissed reports whether a read inside a loss may have been affected by it. Where only some of
// a list's items lack a key, a read with no guard that lacks nothing has passed those over.
func (s *Sources) mayHaveMissed(r Read, loss Loss) bool {
	if loss.Shrunk {
		return true
	}
	p := s.Find(r.Address)
	mayHavePassedOver := p.Found > 0 && !r.Tested && !r.Unguarded && !r.Relayed
	return p.Missing > 0 && !mayHavePassedOver
}

// usesWhole reports whether a read of a map counts, within a scope, as reading the key that it has lost.
func usesWhole(e *Evidence, r Read, loss Loss, scope Scope) bool {
	switch {
	case scope == ByKey:
		return false
	case !r.Tested, scope == Merged && r.Address == request.ComposedRoot && loss.Gone == loss.Gone.Subject():
		return true
	case r.Looped: // What is lost inside an entry that is still there has reads of its own.
		return scope >= Looped && loss.Gone.Parent() == r.Address
	case (r.Address + "/*").Holds(loss.Gone): // A test on a list doesn't look into its items.
		return false
	}
	return !e.isOnTheWay(r)
}

// Unaccounted returns the missing values that the evidence reads, and of which the
// findings don't say that they were missing before.
func (s *Sources) Unaccounted(now *Evidence, before Before) []Loss {
	var losses []Loss
	for _, r := range now.Reads {
		if p := s.Find(r.Address); p.Found == 0 && p.Missing > 0 && !r.Written && !before.WasAbsent(r.Address) {
			losses = append(losses, Loss{Found: foundOnce(r.Address), Gone: r.Address})
		}
	}
	return losses
}
