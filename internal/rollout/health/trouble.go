package health

import (
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// IsReadyAndSynced judges an object for which nobody has given a rule. One whose readiness can't be known counts as ready.
func IsReadyAndSynced(obj object.View, b *limit.Budget) bool {
	verdict, err := Check(obj, kube.Readiness{}, b)
	isReady := verdict.State == Ready || verdict.Unknowable
	return err == nil && isReady && !ReportsTrouble(obj)
}

// ReportsTrouble reports whether an object's own conditions say that it is unready
// or out of sync, whatever a template says of it.
func ReportsTrouble(obj object.View) bool {
	status := obj.Get("status")
	ready := kube.Condition(status, "Ready")
	isUnready := ready.Exists() && !kube.IsTrue(ready)
	return isUnready || kube.IsFalse(kube.Condition(status, "Synced"))
}
