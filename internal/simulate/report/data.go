package report

import (
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v2"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A jsonRollout has every key and no null, so that a script needs no guards.
type jsonRollout struct {
	Converged bool `json:"converged"`
	// Error is the cause, if it didn't converge.
	Error      string                 `json:"error"`
	Reconciles []jsonReconcile        `json:"reconciles"`
	Resources  map[string]kube.Object `json:"resources"`
	Composite  kube.Object            `json:"composite"`
	// ConnectionDetails are the XR's.
	ConnectionDetails map[string]string `json:"connectionDetails"`
	// Nested has the reconciles of each nested XR.
	Nested   map[string][]jsonReconcile `json:"nested"`
	Deletion [][]string                 `json:"deletion"`
	Skipped  []string                   `json:"skipped"`
	jsonTexts
	jsonVerdict
}

type jsonReconcile struct {
	Created []string `json:"created"`
	Updated []string `json:"updated"`
	Deleted []string `json:"deleted"`
	Held    []string `json:"held"`
	Kept    []string `json:"frozen"` // Scripts know it by this name.
	Reason  string   `json:"reason"`
	Message string   `json:"message"`
}

// JSON writes the story as one object.
func JSON(w io.Writer, r *story.Rollout, verdict finding.Verdict) error {
	out := jsonRollout{
		Converged: r.Converged(), Composite: r.Composite, ConnectionDetails: r.ConnectionDetails, Skipped: append([]string{}, r.Skipped...),
		jsonTexts: textsJSON(r.Findings), jsonVerdict: verdictJSON(verdict, r.AllFindings()), Deletion: [][]string{},
		Reconciles: []jsonReconcile{}, Resources: map[string]kube.Object{}, Nested: map[string][]jsonReconcile{},
	}
	if r.Failure != nil {
		out.Error = r.Failure.Cause
	} else if refused := finding.Of(r.Findings, finding.Error); len(refused) > 0 {
		out.Error = refused[0].String()
	}
	if r.Deletion != nil {
		out.Deletion = append(out.Deletion, r.Deletion.Rounds...)
	}
	for _, resource := range r.Resources {
		out.Resources[resource.Name] = resource.Object
	}
	held := map[string][]string{}
	for _, m := range r.Moments {
		if m.Reconcile == nil {
			continue
		}
		held[m.Nested] = heldAfter(m.Reconcile, held[m.Nested])
		reconcile := reconcileJSON(m.Reconcile, held[m.Nested])
		if m.Nested == "" {
			out.Reconciles = append(out.Reconciles, reconcile)
		} else {
			out.Nested[m.Nested] = append(out.Nested[m.Nested], reconcile)
		}
	}
	return writeJSON(w, out)
}

func writeJSON(w io.Writer, out any) error {
	text, err := terminal.JSON(out)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, text)
	return err
}

// heldAfter returns what is held after a reconcile, sorted, from what was before.
func heldAfter(r *story.Reconcile, before []string) []string {
	held := append([]string{}, r.Holds...)
	// An XR that is created again starts anew.
	if r.Number > 1 {
		held = append(held, before...)
	}
	held = slices.DeleteFunc(held, func(name string) bool { return slices.Contains(r.Releases, name) })
	slices.Sort(held)
	return held
}

func reconcileJSON(r *story.Reconcile, held []string) jsonReconcile {
	sorted := func(action story.Action) []string {
		names := r.Names(action)
		slices.Sort(names)
		return names
	}
	return jsonReconcile{
		Created: sorted(story.Created), Updated: sorted(story.Updated), Deleted: sorted(story.Deleted),
		Held: held, Kept: sorted(story.Kept), Reason: r.Reason, Message: r.Message,
	}
}

// YAML writes the XR, its resources and the XRs' connection Secrets, as they are at the end.
func YAML(w io.Writer, r *story.Rollout) error {
	objects := []kube.Object{r.Composite}
	for _, resource := range r.Resources {
		objects = append(objects, resource.Object)
	}
	for _, o := range append(objects, r.ConnectionSecrets...) {
		text, err := yaml.Marshal(o)
		if err != nil {
			return fmt.Errorf("cannot write %s %s as YAML: %w", o.Kind(), o.Name(), err)
		}
		if _, err := fmt.Fprintf(w, "---\n%s", text); err != nil {
			return err
		}
	}
	return nil
}
