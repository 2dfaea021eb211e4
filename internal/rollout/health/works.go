package health

import (
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// Works reports whether what an object says can be trusted, where nobody has said when it
// is ready. One whose readiness can't be known has to be trusted.
func Works(obj object.View, b *limit.Budget) bool {
	verdict, err := Check(obj, kube.Readiness{}, b)
	return err == nil && (verdict.State == Ready || verdict.Unknowable) && !ReportsTrouble(obj)
}

// ReportsTrouble reports whether an object's own conditions say that it is unready
// or out of sync, whatever a template says of it.
func ReportsTrouble(obj object.View) bool {
	status := obj.Get("status")
	ready := kube.Condition(status, "Ready")
	return ready.Exists() && !kube.IsTrue(ready) || kube.IsFalse(kube.Condition(status, "Synced"))
}
