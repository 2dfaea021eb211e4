package rollout

import (
	"cmp"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
)

func (c *call) stepFollowsOutages() bool { return c.Config.OnOutage == v1beta1.OnOutageFollow }

// followsOutages reports whether outages are meant to change a member. Its document has the say, or
// else what earlier steps desire, or else the live object. The step's input gives the default.
func (q *inquiry) followsOutages(m *member) bool {
	onOutage := m.onOutage
	switch {
	case m.role == plan.Dropped: // It has only the live object's.
	case m.document == nil:
		onOutage = document.OnOutageOf(m.desiredAnnotations())
	case onOutage == m.document.Care.OnOutage || !q.hasLostOnOutage(m):
		onOutage = m.document.Care.OnOutage
	}
	return cmp.Or(onOutage, q.Config.OnOutage) == v1beta1.OnOutageFollow
}

// hasLostOnOutage reports whether a document's on-outage is itself made from a lost value. An outage mustn't turn the protection off.
func (q *inquiry) hasLostOnOutage(m *member) bool {
	losses := q.losses[m.ID()]
	if len(losses) == 0 {
		return false
	}
	fields := fieldSources{inquiry: q, document: m.document}
	inputs := fields.at(applied.Path{{Key: "metadata"}, {Key: "annotations"}, {Key: keys.OnOutage}}).Inputs()
	return len(q.lossCauses(q.origins.Gather(inputs), losses, evidence.Looped)) > 0
}
