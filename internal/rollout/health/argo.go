package health

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

func checkApplication(s subject) Verdict {
	health, sync := s.status.Get("health", "status").Str(), s.status.Get("sync", "status").Str()
	switch operation := s.status.Get("operationState", "phase").Str(); {
	case s.hasUncomparedSource():
		return waiting(reasonStale)
	case operation == "Running", operation == "Terminating", s.whole.Get("operation").Kind() == object.Map:
		return waiting("syncing")
	case health == "Healthy" && sync == "Synced":
		return ready()
	case health == "Degraded":
		return failed("Degraded")
	case sync != "Synced" && (operation == "Failed" || operation == "Error"):
		return failed("SyncFailed")
	}
	// Its conditions have no status: one that is there holds.
	for c := range s.status.Get("conditions").Items() {
		if conditionType := word(c.Get("type").Str(), ""); strings.HasSuffix(conditionType, "Error") {
			return waiting(conditionType)
		}
	}
	if sync != "Synced" {
		return waiting(word(sync, "not synced yet"))
	}
	return waiting(word(health, "no health yet"))
}

// hasUncomparedSource stands in for observedGeneration, which an Application lacks.
func (s subject) hasUncomparedSource() bool {
	field := "source"
	if s.spec.Get("sources").Len() > 0 {
		field = "sources"
	}
	compared := s.status.Get("sync", "comparedTo")
	return compared.Exists() && s.spec.Get(field).Exists() &&
		!kube.Equal(withoutZeros(s.spec.Get(field)), withoutZeros(compared.Get(field)))
}

// withoutZeros leaves out what Argo CD may when it copies a value.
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
		return waiting(word(phase, "Progressing"))
	}
}

func checkAnalysisRun(s subject) Verdict {
	switch phase := s.phase(); phase {
	case "Successful":
		return ready()
	case "Failed", "Error", "Inconclusive":
		return failed(phase)
	default:
		return waiting(word(phase, "Pending"))
	}
}

func checkWorkflow(s subject) Verdict {
	switch phase := s.phase(); phase {
	case "Succeeded":
		return ready()
	case "Failed", "Error":
		return failed(phase)
	default:
		return waiting(word(phase, "Pending"))
	}
}
