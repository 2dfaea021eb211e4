package health

import (
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// These reasons hold no counts, which would rewrite the XR's status for every Pod.
const (
	reasonRollingOut  = "rolling out"
	reasonUnavailable = "Pods not available yet"
)

func checkDeployment(s subject) Verdict {
	if c := s.condition("Progressing"); c.Get("reason").Str() == "ProgressDeadlineExceeded" {
		return failed("ProgressDeadlineExceeded")
	}
	want, updated := s.wantedReplicas(), count(s.status, "updatedReplicas")
	verdict := s.replicated(want, count(s.status, "availableReplicas"), updated >= want && count(s.status, "replicas") <= want)
	if verdict.Reason == reasonRollingOut && s.spec.Get("paused").Bool() {
		return waiting("paused")
	}
	return verdict
}

func checkReplicaSet(s subject) Verdict {
	want := s.wantedReplicas()
	return s.replicated(want, count(s.status, "availableReplicas"), count(s.status, "replicas") <= want)
}

func checkStatefulSet(s subject) Verdict {
	want, available := s.wantedReplicas(), count(s.status, "readyReplicas")
	if n, reported := s.status.Get("availableReplicas").Int(); reported {
		available = min(available, n)
	}
	return s.replicated(want, available, count(s.status, "replicas") <= want && s.statefulSetUpdated(want))
}

func (s subject) statefulSetUpdated(want int64) bool {
	updated := count(s.status, "updatedReplicas")
	switch partition := count(s.spec, "updateStrategy", "rollingUpdate", "partition"); {
	case want == 0, s.updatesOnDelete():
		return true
	case partition > 0:
		return updated >= want-partition
	}
	// With one revision, the current Pods are the updated ones.
	updated = max(updated, count(s.status, "currentReplicas"))
	return updated >= want && s.status.Get("currentRevision").Str() == s.status.Get("updateRevision").Str()
}

func checkDaemonSet(s subject) Verdict {
	want := count(s.status, "desiredNumberScheduled")
	return s.replicated(want, count(s.status, "numberAvailable"), s.updatesOnDelete() || count(s.status, "updatedNumberScheduled") >= want)
}

// replicated judges a workload by its count of Pods.
func (s subject) replicated(want, available int64, rolledOut bool) Verdict {
	// A new workload's status is all zeros, which only looks like a finished one.
	if want == 0 && !s.status.Get("observedGeneration").Exists() {
		return unseen
	}
	switch failure := s.condition("ReplicaFailure"); {
	case rolledOut && available >= want:
		return ready()
	case kube.IsTrue(failure):
		return waiting(reasonOf(failure, "ReplicaFailure"))
	case !rolledOut:
		return waiting(reasonRollingOut)
	}
	return waiting(reasonUnavailable)
}

func (s subject) wantedReplicas() int64 {
	if n, given := s.spec.Get("replicas").Int(); given {
		return n
	}
	return 1
}

// updatesOnDelete reports whether old Pods stay until somebody deletes them, so
// that there is no rollout to wait for.
func (s subject) updatesOnDelete() bool {
	return s.spec.Get("updateStrategy", "type").Str() == "OnDelete"
}

func checkJob(s subject) Verdict {
	// FailureTarget is final too. Failed follows once the Pods have stopped.
	for _, conditionType := range [...]string{"Failed", "FailureTarget"} {
		if c := s.condition(conditionType); kube.IsTrue(c) {
			return failed(reasonOf(c, "Failed"))
		}
	}
	switch {
	case kube.IsTrue(s.condition("Complete")):
		return ready()
	case s.spec.Get("suspend").Bool():
		return waiting("suspended")
	}
	return waiting("not complete yet")
}

func checkPod(s subject) Verdict {
	switch {
	case s.phase() == "Failed":
		return failed(reasonOf(s.status, "Failed"))
	case s.phase() == "Succeeded", kube.IsTrue(s.condition("Ready")):
		return ready()
	}
	if c := s.condition("PodScheduled"); kube.IsFalse(c) {
		return waiting(reasonOf(c, "not scheduled yet"))
	}
	for _, list := range [...]string{"initContainerStatuses", "containerStatuses"} {
		for container := range s.status.Get(list).Items() {
			if reason := reasonOf(container.Get("state", "waiting"), ""); reason != "" {
				return waiting(reason)
			}
		}
	}
	if s.phase() == "Running" {
		return waiting("containers not ready yet")
	}
	return waiting(oneWordOr(s.phase(), "Pending"))
}

// checkRun judges a kind that runs once. Its outcome stands, whatever becomes of its spec.
func checkRun(s subject) Verdict {
	switch c := kube.Condition(s.status, "Succeeded"); {
	case kube.IsTrue(c):
		return ready()
	case kube.IsFalse(c):
		return failed(reasonOf(c, "Failed"))
	default:
		return waiting(reasonOf(c, "not complete yet"))
	}
}

// JobIsRunning reports whether obj is a Job with Pods that may yet finish its work.
func JobIsRunning(obj object.View) bool {
	s := subjectOf(obj)
	return s.isJob() && !s.deleting && count(s.status, "active") > 0 && checkJob(s).State == NotReady
}

// JobHasEnded reports whether obj is a Job that is complete, or has failed for good.
func JobHasEnded(obj object.View) bool {
	s := subjectOf(obj)
	return s.isJob() && checkJob(s).State != NotReady
}

func (s subject) isJob() bool { return s.groupKind() == groupKind{"batch", "Job"} }
