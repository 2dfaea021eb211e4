package rollout

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// addRemovals says which resources may still use each dropped one, and what each dropped Usage is of and by.
func (q *inquiry) addRemovals(s *plan.Snapshot) {
	var dropped []*member
	for m := range q.all {
		if r := &s.Resources[m.ID()]; r.Action == plan.Delete && r.Owner == plan.ThisStep {
			dropped = append(dropped, m)
		}
	}
	if len(dropped) == 0 || !q.Protects || !q.anyUnsettled && !slices.ContainsFunc(s.Resources, mayWait) {
		return
	}
	for m := range q.all {
		r := &s.Resources[m.ID()]
		if m.role == plan.Dropped {
			r.Ends = q.endsOf(m)
		}
		if m.isLive() && (r.Lack != nil || m.role == plan.Dropped && m.owner == plan.ThisStep || r.Volatile || mayWait(*r)) {
			limit.Must(q.Budget.Charge(value.ElemSize * int64(len(dropped))))
			q.addUses(r, m, dropped)
		}
	}
}

// addUses goes by what was applied to a live resource, as the template has moved on.
func (q *inquiry) addUses(r *plan.Resource, user *member, dropped []*member) {
	order, _ := document.ReadOrder(user.annotations)
	text, read := applied.Text(user.live), user.remembered()
	for _, m := range dropped {
		limit.Must(q.Budget.Work(len(text) / 256))
		switch {
		case m == user:
			continue
		case !q.usesWaves:
		case order.Wave > m.Wave && !m.NonBlocking || q.graph.Matches(order.DependsOn, m.Name):
			r.Uses = append(r.Uses, m.ID())
			continue
		case order.Wave == m.Wave:
			r.Beside = append(r.Beside, m.ID())
		}
		hasRead := q.usesWaves && read != nil && read[1].HasFound(request.ComposedRoot.Child(m.Name))
		if hasRead || hasName(text, m.live.Get("metadata", "name").Str()) {
			r.Names = append(r.Names, m.ID())
		}
	}
}

// hasName reports whether text has an object's name, and not just a longer one.
func hasName(text, name string) bool {
	inName := func(c byte) bool { return c == '-' || c >= 'a' && c <= 'z' || c >= '0' && c <= '9' }
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(name)
		if (start == 0 || !inName(text[start-1])) && (end == len(text) || !inName(text[end])) {
			return true
		}
		from = start + 1
	}
	return false
}

// endsOf returns the IDs of a Usage's of and by. A resource that another step may print isn't known to go, so it is left out.
func (o *order) endsOf(m *member) []int {
	var ids []int
	for _, end := range usage.Ends(m.live) {
		for other := range o.all {
			isEnd := other.live.Get("kind").Str() == end[0] && other.live.Get("metadata", "name").Str() == end[1]
			if isEnd && !other.isStray && other.owner == plan.ThisStep {
				ids = append(ids, other.ID())
			}
		}
	}
	return ids
}
