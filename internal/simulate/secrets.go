package simulate

import (
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
)

// A field that has once been made from a secret stays masked. So both sides of an
// edit are, whichever template it is that uses the secret.

func secretsOf(p *project.Project) *redact.Given {
	documents := slices.Concat(p.Required, p.Credentials)
	for _, o := range p.Observed {
		if o.IsSecret() {
			documents = append(documents, o.Document())
		}
	}
	var secrets []map[string][]byte
	for _, d := range documents {
		if !d.IsSecret() {
			continue
		}
		if data, err := d.SecretData(); err == nil {
			secrets = append(secrets, data)
		}
	}
	for _, status := range p.Statuses {
		secrets = append(secrets, status.ConnectionDetails)
	}
	return redact.NewGiven(secrets...)
}

// secretOf returns the same for each time that a Secret in a real cluster is looked up.
func (s *Simulator) secretOf(secret kube.Object) *redact.Given {
	data, _ := secret.SecretData() // The API server stores only base64.
	given, _ := s.lookedUp.LoadOrStore(project.IDOf(secret), redact.NewGiven(data))
	return given.(*redact.Given)
}

// maskOf returns the mask of a resource, with the places that its fields are copied to.
func (c *composite) maskOf(r *resource) *redact.Mask {
	mask := c.masks[r.stored]
	mask = mask.Union(mask.At("spec", "forProvider").Under("status", "atProvider"))
	mask = mask.Union(mask.At("stringData").Under("data"))
	if r.nested != nil {
		mask = mask.Union(r.nested.mask)
	}
	return mask
}

// secretsAround returns what c's templates may read that is made from secrets.
func (w *World) secretsAround(c *composite) pipeline.Secrets {
	secrets := pipeline.Secrets{Observed: c.mask.Under("composite", "resource"), ByID: map[project.ID]*redact.Mask{}}
	for owner, r := range w.top.everyResource() {
		mask := owner.maskOf(r)
		if mask == nil {
			continue
		}
		secrets.ByID[project.IDOf(r.Object)] = mask
		if owner == c {
			secrets.Observed = secrets.Observed.Union(mask.Under("resources", r.name, "resource"))
		}
	}
	return secrets
}

// learnSecrets records what c's last run has made of secrets. It reports whether
// that masks more of what the run has read, so that another would find more.
func (w *World) learnSecrets(c *composite) (masksMore bool) {
	w.learnSecretTexts(c.run)
	xrMask := c.run.XRMask().Union(c.unexplainedStatusSecrets())
	masksMore = !c.mask.Covers(xrMask)
	c.mask = c.mask.Union(xrMask)
	for name := range c.run.Rendered() {
		if mask := c.run.ResourceMask(name); mask != nil && c.byName[name] == nil {
			c.masks[name] = c.masks[name].Union(mask)
		}
	}
	for _, r := range c.resources {
		if c.run.Rendered()[r.name] == nil && r.Origin == provider.Exported && c.run.NamesFromSecrets() {
			// Its name may be the one that the real secret gave.
			w.screen.Named(r.name)
		}
		unexplained := c.unexplainedSecrets(r)
		if r.unexplained.unprinted && c.run.LacksSecrets() {
			// The secret that is missing may have printed it, and have given it its names.
			w.screen.NamedUnlessWritten(r.name)
			if r.Get("metadata", "generateName") == nil {
				w.screen.NamedUnlessWritten(r.Name())
			}
		}
		// The function names the fields that it keeps, and can't know that a live key came from a secret.
		w.screen.NamedByKeys(r.Object, unexplained)
		if mask := c.run.ResourceMask(r.name).Union(unexplained); mask != nil {
			masksMore = masksMore || !c.masks[r.stored].Covers(mask)
			c.masks[r.stored] = c.masks[r.stored].Union(mask)
		}
		w.shareMask(c, r)
	}
	return masksMore
}

func (w *World) learnSecretTexts(run *pipeline.Run) {
	for _, call := range run.Calls {
		for _, part := range call.Template {
			w.screen.Template(part.Text)
		}
		for _, name := range call.SecretNames {
			w.screen.Named(name)
		}
		for _, output := range call.PrintedSecrets {
			w.screen.Printed(output)
		}
	}
	for _, name := range run.SecretNames {
		w.screen.Named(name)
	}
}

// shareMask passes a resource's mask on to what else shows its fields.
func (w *World) shareMask(c *composite, r *resource) {
	mask := c.masks[r.stored]
	if r.nested != nil {
		r.nested.mask = r.nested.mask.Union(mask)
	}
	if mask.At("metadata", "name") != nil || mask.At("metadata", "generateName") != nil {
		w.screen.Named(r.Name())
	}
}

// learnSecretsFrom takes the masks of a world that has played the same resources.
func (w *World) learnSecretsFrom(played *World) {
	w.screen.LearnFrom(played.screen)
	twins := map[string]*composite{}
	for c := range played.top.all() {
		twins[c.path] = c
	}
	for c := range w.top.all() {
		twin := twins[c.path]
		if twin == nil {
			continue
		}
		c.mask, c.masks, c.unexplained = twin.mask, maps.Clone(twin.masks), twin.unexplained
		for _, r := range twin.resources {
			if own := c.byName[r.stored]; own != nil {
				own.unexplained = r.unexplained
			}
		}
	}
}

// Mask returns a value of the user's own with the known secrets in it masked.
func (w *World) Mask(v any) any { return w.screen.Field(nil, nil, nil, v) }

// Text returns a message with the known secrets in it masked.
func (w *World) Text(message string) string { return w.screen.Text(message) }
