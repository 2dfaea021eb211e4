package health

import "github.com/syncwaves/function-sync-waves/internal/kube"

func checkVolume(s subject) Verdict {
	switch s.phase() {
	case "Available", "Bound":
		return ready()
	case "Failed":
		return failed("Failed")
	}
	return waiting(oneWordOr(s.phase(), "Pending"))
}

func checkNamespace(s subject) Verdict {
	if s.phase() == "Terminating" {
		return waiting(reasonDeleting)
	}
	return ready()
}

func checkService(s subject) Verdict {
	if s.spec.Get("type").Str() == "LoadBalancer" {
		return checkLoadBalancer(s)
	}
	return ready()
}

func checkLoadBalancer(s subject) Verdict {
	for ingress := range s.status.Get("loadBalancer", "ingress").Items() {
		if ingress.Get("ip").Str() != "" || ingress.Get("hostname").Str() != "" {
			return ready()
		}
	}
	return waiting("no load balancer address yet")
}

func checkDefinition(s subject) Verdict {
	verdict := s.await("Established")
	if c := s.condition("NamesAccepted"); verdict.State != Ready && kube.IsFalse(c) {
		return failed(reasonOf(c, "NamesNotAccepted"))
	}
	return verdict
}

func checkPackage(s subject) Verdict {
	// While a new version is fetched, Healthy still describes the old one.
	if c := s.condition("Installed"); kube.IsFalse(c) {
		return waiting(reasonOf(c, "not Installed"))
	}
	return s.await("Healthy")
}

func checkSealedSecret(s subject) Verdict {
	if kube.IsFalse(s.condition("Synced")) {
		return failed("cannot be unsealed")
	}
	return s.await("Synced")
}

// checkScheduledBackup doesn't wait for the first backup, which may be days away.
func checkScheduledBackup(s subject) Verdict {
	if s.status.Get("error").Str() != "" {
		return failed("its spec is invalid")
	}
	return ready()
}

func checkRabbitmqCluster(s subject) Verdict {
	// AllReplicasReady is False for a cluster that is scaled to zero.
	if verdict := s.await("AllReplicasReady"); verdict.State != Ready && s.wantedReplicas() > 0 {
		return verdict
	}
	return s.await("ReconcileSuccess")
}
