package health

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

func checkApplication(s subject) Verdict {
	health, sync := s.status.Get("health", "status").Str(), s.status.Get("sync", "status").Str()
	switch operation := s.status.Get("operationState", "phase").Str(); {
	case s.isUncompared():
		return unseen
	case operation == "Running", operation == "Terminating", s.whole.Get("operation").Kind() == object.Map:
		return waiting("syncing")
	case health == "Healthy" && sync == "Synced":
		return ready()
	case health == "Degraded":
		return failed("Degraded")
	case sync != "Synced" && s.hasFailedToSync():
		return failed("SyncFailed")
	}
	// Its conditions have no status: one that is there holds.
	for c := range s.status.Get("conditions").Items() {
		if conditionType := oneWordOr(c.Get("type").Str(), ""); strings.HasSuffix(conditionType, "Error") {
			return waiting(conditionType)
		}
	}
	if sync != "Synced" {
		return waiting(oneWordOr(sync, "not synced yet"))
	}
	return waiting(oneWordOr(health, "no health yet"))
}

// isUncompared stands in for observedGeneration, which an Application lacks.
func (s subject) isUncompared() bool {
	compared := s.status.Get("sync", "comparedTo")
	if !compared.Exists() {
		return false
	}
	// Older releases of Argo CD don't record this field.
	ignored := compared.Get("ignoreDifferences")
	ignoresOthers := ignored.Exists() && !isCopy(ignored, s.spec.Get("ignoreDifferences"))
	return s.hasOtherSource(compared) || s.hasOtherDestination(compared.Get("destination")) || ignoresOthers
}

// hasFailedToSync passes over the failure of an earlier source, which stays until the next sync starts.
func (s subject) hasFailedToSync() bool {
	operation := s.status.Get("operationState")
	if phase := operation.Get("phase").Str(); phase != "Failed" && phase != "Error" {
		return false
	}
	result := operation.Get("syncResult")
	return !result.Exists() || !s.hasOtherSource(result)
}

func (s subject) hasOtherSource(record object.View) bool {
	field := "source"
	if s.spec.Get("sources").Len() > 0 {
		field = "sources"
	}
	return s.spec.Get(field).Exists() && !isCopy(record.Get(field), s.spec.Get(field))
}

func (s subject) hasOtherDestination(compared object.View) bool {
	wanted := s.spec.Get("destination")
	if !wanted.Exists() || !compared.Exists() {
		return false
	}
	// A cluster is given by one of two fields, and Argo CD may work out the other.
	cluster := "server"
	if wanted.Get("name").Str() != "" {
		cluster = "name"
	}
	return !isCopy(compared.Get(cluster), wanted.Get(cluster)) || !isCopy(compared.Get("namespace"), wanted.Get("namespace"))
}

func isCopy(a, b object.View) bool { return kube.Equal(withoutZeros(a), withoutZeros(b)) }

// withoutZeros leaves out the empty values, as Argo CD may when it copies one.
func withoutZeros(v object.View) any {
	var items []any
	for item := range v.Items() {
		items = append(items, withoutZeros(item))
	}
	fields := map[string]any{}
	for key, field := range v.Fields() {
		if kept := withoutZeros(field); kept != nil {
			fields[key] = kept
		}
	}
	switch {
	case len(items) > 0:
		return items
	case len(fields) > 0:
		return fields
	case v.Str() != "", v.Bool(), v.Float() != 0:
		return v.Any()
	}
	return nil
}

func checkApplicationSet(s subject) Verdict {
	if c := s.condition("ErrorOccurred"); kube.IsTrue(c) {
		return failed(reasonOf(c, "ErrorOccurred"))
	}
	if kube.IsTrue(s.condition("RolloutProgressing")) {
		return waiting(reasonRollingOut)
	}
	return s.await("ResourcesUpToDate")
}

func checkRollout(s subject) Verdict {
	switch phase := s.phase(); phase {
	case "Healthy":
		return ready()
	case "Degraded":
		if c := s.condition("InvalidSpec"); c.Exists() {
			return failed("InvalidSpec")
		}
		return failed(reasonOf(s.condition("Progressing"), phase))
	default:
		return waiting(oneWordOr(phase, "Progressing"))
	}
}
