package evidence

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Suspects returns the reads of some evidence at which any findings could show a loss.
func (s *Sources) Suspects(now *Evidence) []Read {
	var suspects []Read
	for _, e := range now.WithPreconditions() {
		limit.Must(s.Budget.Work(len(e.Reads)))
		for _, r := range e.Reads {
			name := r.Address.Resource()
			isInUndone := name != "" && !s.IsDoneAndSynced(name)
			if isInUndone || r.Address.Lookup() != "" || s.Find(r.Address).Missing > 0 {
				suspects = append(suspects, r)
			}
		}
	}
	return suspects
}

// Absentees returns Suspects for a loop over the resources at a root: those of the names, and of the findings' foreign ones, that aren't there.
func (s *Sources) Absentees(root request.Address, names []string, before Before) (suspects []Read) {
	for _, f := range before {
		names = slices.Concat(names, f.Foreign)
	}
	for _, name := range sortedSet(names) {
		if a := root.Child(name); s.Find(a).Found == 0 {
			suspects = append(suspects, Read{Address: a})
		}
	}
	return suspects
}

// CoarseLosses returns what is lost of findings that can only be asked about, among some Suspects.
func (s *Sources) CoarseLosses(suspects []Read, before Before) []Loss {
	var losses []Loss
	// A filter can't tell a map from a value, but a read inside one can.
	maps := map[request.Address]bool{}
	ask := func(a request.Address) {
		if loss, isLoss := s.coarseLoss(a, before); isLoss {
			losses, maps[loss.Gone] = s.appendLoss(losses, loss, before), maps[loss.Gone] || a != loss.Gone
		}
	}
	limit.Must(s.Budget.Work(len(suspects)))
	for _, r := range suspects {
		ask(r.Address)
		// A tally tells of a map's lost keys, but not of its values that shrink.
		if r.UsesContent() && s.IsTroubled(r.Address.Subject(), before) && s.MayHaveInside(r.Address) {
			for inner := range s.Inside(r.Address) {
				limit.Must(s.Budget.Tick())
				ask(inner)
			}
		}
	}
	for i := range losses {
		losses[i].wasMap = maps[losses[i].Gone]
	}
	return losses
}

func (s *Sources) coarseLoss(a request.Address, before Before) (loss Loss, isLoss bool) {
	now := s.Find(a)
	if now.Found == 0 && now.Missing > 0 {
		loss = Loss{Found: foundOnce(a), Gone: s.outermostMissing(a)}
		if !before.hasUnlisted(a) {
			loss.Address = loss.Gone
		}
		return loss, before.hasUnlisted(loss.Address)
	}
	isTroubled := s.IsTroubled(a.Subject(), before)
	if now.Missing == 0 && !isTroubled {
		return Loss{}, false
	}
	// While such a loss is remembered, the memo says that there was one value more.
	loss = Loss{Found: memo.Found{Address: a, Having: max(1, now.Found+now.Missing), Size: now.Size + 1}, Gone: a}
	hadOtherSize := before.any(func(f *memo.Findings) bool { return f.HadOtherSize(a, now.Size) })
	hadSomeLacking := before.any(func(f *memo.Findings) bool { return f.HadSomeLacking(a) })
	if now.Missing > 0 && hadOtherSize && !hadSomeLacking {
		return loss, true
	}
	loss.Shrunk = true
	mayBeEmptied := now.Size == 0 && before.hasUnlisted(a)
	return loss, isTroubled && (hadOtherSize || mayBeEmptied)
}
