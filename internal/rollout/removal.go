package rollout

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// addRemovals says which resources may still use each dropped one, and which resources each dropped Usage names.
func (q *inquiry) addRemovals(s *plan.Snapshot) {
	var dropped []*member
	for m := range q.all {
		if r := &s.Resources[m.ID()]; r.Action == plan.Delete && r.Owner == plan.ThisStep {
			dropped = append(dropped, m)
		}
	}
	if len(dropped) == 0 || !q.Protects || !q.mayAnyWait(s.Resources) {
		return
	}
	for m := range q.all {
		r := &s.Resources[m.ID()]
		if m.role == plan.Dropped {
			r.UsageEnds = q.endsOf(m)
		}
		isOwnDropped := m.role == plan.Dropped && m.owner == plan.ThisStep
		mayStayAsItIs := r.Lack != nil || isOwnDropped || r.Volatile || mayWait(r)
		if m.isLive() && mayStayAsItIs {
			limit.Must(q.Budget.Charge(value.ElemSize * int64(len(dropped))))
			q.addUses(r, m, dropped)
		}
	}
}

// addUses notes which dropped resources a live one may use. It goes by what was last applied, since the template has changed.
func (q *inquiry) addUses(r *plan.Resource, user *member, dropped []*member) {
	order, _ := document.ReadOrder(user.annotations)
	text, hasFindings := applied.Text(user.live), user.remembered() != nil
	for _, m := range dropped {
		limit.Must(q.Budget.Work(len(text) / 256))
		switch {
		case m == user:
			continue
		case !q.usesWaves:
		case order.Wave > m.Wave && !m.NonBlocking, q.graph.Matches(order.DependsOn, m.Name):
			r.ComesAfter = append(r.ComesAfter, m.ID())
			continue
		case order.Wave == m.Wave:
			r.SameWave = append(r.SameWave, m.ID())
		}
		hasRead := q.usesWaves && hasFindings && user.record.ContentInputs.HasFound(request.ComposedRoot.Child(m.Name))
		if hasRead || hasName(text, m.ref.Name) {
			r.RefersTo = append(r.RefersTo, m.ID())
		}
	}
}

// hasName reports whether text has an object's name, and not just a longer one.
func hasName(text, name string) bool {
	isPartOfName := func(i int) bool {
		return i >= 0 && i < len(text) && strings.IndexByte("-abcdefghijklmnopqrstuvwxyz0123456789", text[i]) >= 0
	}
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(name)
		if !isPartOfName(start-1) && !isPartOfName(end) {
			return true
		}
		from = start + 1
	}
	return false
}

// endsOf returns the IDs of the resources that a Usage names. One that another step may print isn't known to go, so it is left out.
func (o *order) endsOf(m *member) []int {
	var ids []int
	for _, end := range usage.Ends(m.live) {
		for other := range o.all {
			isEnd := other.ref.Kind == end[0] && other.ref.Name == end[1]
			if isEnd && !other.isStray && other.owner == plan.ThisStep {
				ids = append(ids, other.ID())
			}
		}
	}
	return ids
}
