package health

import (
	"context"
	"errors"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const (
	backup = `
metadata: {generation: 2}
spec: {copies: 2, password: hunter2}
status:
  phase: Done
  copies: 2
  ratio: 0.5
  error: null
  zones: [a]
  conditions:
    - {type: Ready, status: "True"}
    - {type: Verified, status: "True", observedGeneration: 1}
`
	staleBackup = `{metadata: {generation: 2}, spec: {copies: 2}, status: {observedGeneration: 1, phase: Done}}`
	failedJob   = `{apiVersion: batch/v1, kind: Job, status: {conditions: [{type: Failed, status: "True"}]}}`
)

func TestCheckByRule(t *testing.T) {
	notYet := waiting("ready-when" + notYet)
	cases := map[string]struct {
		object string
		rule   kube.Readiness
		want   Verdict
	}{
		"MarkedReady":           {failedJob, kube.Readiness{Stated: fnv1.Ready_READY_TRUE, FailedWhen: "true"}, ready()},
		"MarkedReadyNotLive":    {"", kube.Readiness{Stated: fnv1.Ready_READY_TRUE}, waiting(reasonNotLive)},
		"MarkedReadyDeleting":   {`metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}`, kube.Readiness{Stated: fnv1.Ready_READY_TRUE}, waiting(reasonDeleting)},
		"MarkedNotReady":        {backup, kube.Readiness{Stated: fnv1.Ready_READY_FALSE, ReadyWhen: "true"}, waiting(reasonMarked)},
		"MarkedNotReadyFailed":  {failedJob, kube.Readiness{Stated: fnv1.Ready_READY_FALSE}, failed("Failed")},
		"Holds":                 {backup, kube.Readiness{ReadyWhen: `self.status.phase == "Done" && self.status.copies >= self.spec.copies`}, ready()},
		"BeatsReadyCondition":   {backup, kube.Readiness{ReadyWhen: `self.status.phase == "Verified"`}, notYet},
		"BeatsKind":             {failedJob, kube.Readiness{ReadyWhen: `size(self.status.conditions) > 0`}, ready()},
		"KindStillFails":        {failedJob, kube.Readiness{ReadyWhen: `self.status.succeeded > 0`}, failed("Failed")},
		"Numbers":               {backup, kube.Readiness{ReadyWhen: `self.status.copies == 2.0 && self.status.copies > 1.5 && self.status.ratio < 1 && self.status.copies % 2 == 0`}, ready()},
		"Macros":                {backup, kube.Readiness{ReadyWhen: `self.status.zones.map(z, z + "1").filter(z, z.matches("^a")) == ["a1"]`}, ready()},
		"Optionals":             {backup, kube.Readiness{ReadyWhen: `self.status.?lag.orValue(0) == 0 && !has(self.status.lag)`}, ready()},
		"MissingField":          {backup, kube.Readiness{ReadyWhen: `self.status.a.b == 1`}, notYet},
		"MissingFieldNegated":   {backup, kube.Readiness{ReadyWhen: `self.status.a != 1`}, notYet},
		"MissingItem":           {backup, kube.Readiness{ReadyWhen: `self.status.zones[1] == "b"`}, notYet},
		"NullResult":            {backup, kube.Readiness{ReadyWhen: `self.status.error`}, notYet},
		"WrongType":             {backup, kube.Readiness{ReadyWhen: `int(self.spec.password) > 1`}, waiting("ready-when" + notEvaluable)},
		"Fails":                 {backup, kube.Readiness{ReadyWhen: "true", FailedWhen: `self.status.copies < 3`}, failed("failed-when holds")},
		"FailedWhenAlone":       {backup, kube.Readiness{FailedWhen: `self.status.reason == "Error"`}, ready()},
		"StaleStatus":           {staleBackup, kube.Readiness{ReadyWhen: `self.status.phase == "Done"`, FailedWhen: `self.status.phase != ""`}, unseen},
		"StaleStatusNotRead":    {staleBackup, kube.Readiness{ReadyWhen: `self.spec.copies == 2`}, ready()},
		"StaleConditionExists":  {backup, kube.Readiness{ReadyWhen: `self.status.conditions.exists(c, c.type == "Verified")`}, notYet},
		"CurrentConditionFound": {backup, kube.Readiness{ReadyWhen: `self.status.conditions.exists(c, c.type == "Ready")`}, ready()},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			got, err := Check(parse(t, tc.object), tc.rule, limit.NewBudget(t.Context()))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("Check: -want, +got:\n%s", diff)
			}
		})
	}
}

func TestCheckRefuses(t *testing.T) {
	const tooCostly = "ready-when exceeds the cost limit of 1000000 steps"
	cases := map[string]struct {
		object string
		rule   kube.Readiness
		want   string
	}{
		"Assignment":      {"", kube.Readiness{ReadyWhen: `self.a = "hunter2"`}, "ready-when isn't valid CEL, at its character 8: syntax error (compare with ==)"},
		"OpenQuote":       {"", kube.Readiness{FailedWhen: "true &&\nself.a == 'hunter2"}, "failed-when isn't valid CEL, at its character 11 of line 2: syntax error"},
		"UnknownName":     {"", kube.Readiness{ReadyWhen: `self.a == hunter2`}, "ready-when isn't valid CEL, at its character 11: unknown name or function (the object is self)"},
		"BadPattern":      {"", kube.Readiness{ReadyWhen: `self.a.matches("hunter2(")`}, "ready-when isn't valid CEL, at its character 16: invalid matches argument"},
		"EvenWhenMarked":  {backup, kube.Readiness{Stated: fnv1.Ready_READY_TRUE, ReadyWhen: `1 + 1`}, "ready-when must give a boolean, but gives int"},
		"TextAtRunTime":   {backup, kube.Readiness{FailedWhen: `self.spec.password`}, "failed-when must give a boolean, but gives string"},
		"TooLong":         {"", kube.Readiness{ReadyWhen: strings.Repeat("true && ", 600) + "true"}, "ready-when is longer than the limit of 4096 bytes"},
		"NestedLoops":     {backup, kube.Readiness{ReadyWhen: strings.Repeat("[0,1,2,3,4,5,6,7,8,9].all(i, ", 9) + "true" + strings.Repeat(")", 9) + " || true"}, tooCostly},
		"DoublingText":    {backup, kube.Readiness{ReadyWhen: "[self.status.phase]" + strings.Repeat(".map(s, s + s)", 40) + " == []"}, tooCostly},
		"DoublingNesting": {backup, kube.Readiness{ReadyWhen: "[1]" + strings.Repeat(".map(x, [x, x])", 40) + ".all(x, x == x)"}, tooCostly},
		"MatchOnHugeText": {backup, kube.Readiness{ReadyWhen: "[self.status.phase]" + strings.Repeat(".map(s, s + s)", 16) + `.all(s, s.matches("x"))`}, tooCostly},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			_, err := Check(parse(t, tc.object), tc.rule, limit.NewBudget(t.Context()))
			if err == nil || err.Error() != tc.want {
				t.Errorf("Check: got the error %v, want %s", err, tc.want)
			}
		})
	}
}

func TestCheckStopsWhenCancelled(t *testing.T) {
	obj, rule := parse(t, backup), kube.Readiness{ReadyWhen: `self.status.copies == 7`}
	ctx, cancel := context.WithCancel(t.Context())
	b := limit.NewBudget(ctx)
	if _, err := Check(obj, rule, b); err != nil {
		t.Fatal(err)
	}
	cancel()
	if _, err := Check(obj, rule, b); !errors.Is(err, limit.ErrCancelled) {
		t.Errorf("Check: got the error %v, want %v", err, limit.ErrCancelled)
	}
}

func BenchmarkCheck(b *testing.B) {
	obj := parse(b, backup)
	for name, rule := range map[string]kube.Readiness{"Condition": {}, "Expression": {ReadyWhen: `self.status.phase == "Done"`}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Check(obj, rule, limit.NewBudget(b.Context())); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
