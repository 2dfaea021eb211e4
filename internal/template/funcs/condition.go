package funcs

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Condition is what getResourceCondition gives. Templates see the fields and
// methods of Crossplane's type, whose package would bring all of the Kubernetes
// API into the server's memory.
type Condition struct {
	Type               string      `json:"type"`
	Status             string      `json:"status"`
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`
	Reason             string      `json:"reason"`
	Message            string      `json:"message,omitempty"`
	ObservedGeneration int64       `json:"observedGeneration,omitempty"`
}

// Equal reports whether two conditions are the same but for their time.
func (c Condition) Equal(other Condition) bool {
	other.LastTransitionTime = c.LastTransitionTime
	return c == other
}

// WithMessage returns the condition with another message.
func (c Condition) WithMessage(message string) Condition {
	c.Message = message
	return c
}

// WithObservedGeneration returns the condition with another generation.
func (c Condition) WithObservedGeneration(generation int64) Condition {
	c.ObservedGeneration = generation
	return c
}

// resourceCondition takes a resource or its wrapper. It is a guard: a condition
// that isn't there is Unknown.
func resourceCondition(c *eval.Call) (value.Value, error) {
	of := c.Args[1]
	wrapped, prov := c.Tracker.Has(of, "resource", c.Site())
	if wrapped {
		inner := follow(c, of, "resource")
		prov = value.Join(prov, inner.From.Decision())
		if mapOf(inner) != nil && !mapOf(inner).Entry("status").Gone {
			of = inner
		}
	}
	p := c.Tracker.Converter()
	conditions := follow(c, of, "status", "conditions")
	conditions.Use(value.AsList)
	list, _ := p.Plain(conditions).([]any)
	prov = value.Join(value.Join(prov, p.Provenance().AfterGuard()), c.Args[0].From.Derived())
	found := findCondition(list, c.String(0))
	if c.Args[0].From == nil {
		prov = value.Join(prov, c.Tracker.TestedPart(conditions.From, value.OfType+c.String(0)))
		prov = value.Join(prov, c.Tracker.Outcome(conditions.From, value.Condition, found.Status == "True", conditionTest(c.String(0))))
	}
	return value.Value{Data: found, From: prov}, nil
}

// A conditionTest is the test that a condition of that type is True, however a template words it.
type conditionTest string

func (t conditionTest) Describe() (message.Place, string) {
	return message.Place{}, "condition " + string(t)
}

func findCondition(list []any, wanted string) Condition {
	unknown := Condition{Type: wanted, Status: "Unknown"}
	result, found := unknown, false
	for _, x := range list {
		condition, ok := readCondition(x)
		if !ok { // One that can't be read spoils the list.
			return unknown
		}
		if condition.Type == wanted && !found {
			result, found = condition, true
		}
	}
	return result
}

func readCondition(x any) (c Condition, ok bool) {
	fields, isMap := x.(map[string]any)
	ok = isMap || x == nil
	read := func(key string) string {
		s, isString := fields[key].(string)
		ok = ok && (isString || fields[key] == nil)
		return s
	}
	c = Condition{Type: read("type"), Status: read("status"), Reason: read("reason"), Message: read("message")}
	read("lastTransitionTime")
	if fields["lastTransitionTime"] != nil {
		t, err := time.Parse(time.RFC3339, read("lastTransitionTime"))
		c.LastTransitionTime.Time, ok = t.Local(), ok && err == nil //nolint:gosmopolitan // As Kubernetes decodes a time.
	}
	switch n := fields["observedGeneration"].(type) {
	case int64:
		c.ObservedGeneration = n
	case int:
		c.ObservedGeneration = int64(n)
	case float64:
		c.ObservedGeneration, ok = int64(n), ok && n == float64(int64(n))
	default:
		ok = ok && n == nil
	}
	return c, ok
}
