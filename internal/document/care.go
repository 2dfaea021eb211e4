package document

import (
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// Care is what a resource's annotations say of changing and removing it.
type Care struct {
	Protect, Replace bool
	// OnOutage is empty without the annotation.
	OnOutage v1beta1.OnOutage
	// Timeout is nil without the annotation. 0 turns the step's own off.
	Timeout *time.Duration
}

// IsProtected reports whether a live object's annotations protect it.
func IsProtected(annotations object.View) bool {
	protect, _ := parseBool(scalarText(annotations.Get(keys.Protect)))
	return protect
}

// OnOutageOf returns what an object's annotations say of outages. It is empty if they say nothing valid.
func OnOutageOf(annotations object.View) v1beta1.OnOutage {
	return parseOnOutage(annotations.Get(keys.OnOutage).Str())
}

func parseOnOutage(text string) v1beta1.OnOutage {
	if choice := v1beta1.OnOutage(strings.TrimSpace(text)); choice == v1beta1.OnOutageKeep || choice == v1beta1.OnOutageFollow {
		return choice
	}
	return ""
}

func (d *draft) readCare() {
	care := &d.doc.Care
	d.readSetting(keys.OnOutage, "Keep or Follow", func(text string) bool {
		care.OnOutage = parseOnOutage(text)
		return care.OnOutage != ""
	})
	d.readSetting(keys.Protect, `"true" or "false"`, func(text string) (ok bool) { care.Protect, ok = parseBool(text); return ok })
	if !d.set.UsesWaves {
		return
	}
	d.readSetting(keys.Replace, `"true" or "false"`, func(text string) (ok bool) { care.Replace, ok = parseBool(text); return ok })
	d.readSetting(keys.Timeout, aDuration, func(text string) bool {
		timeout, err := time.ParseDuration(strings.TrimSpace(text))
		care.Timeout = &timeout
		return err == nil && timeout >= 0
	})
}

// readSetting has parse read an annotation, if it is there. want says what a valid one is.
func (d *draft) readSetting(key, want string, parse func(string) bool) {
	given := d.printed.annotation(key)
	if !given.present || parse(given.text) {
		return
	}
	problem := "the annotation " + strings.TrimPrefix(key, keys.Prefix) + " must be " + want + ", not " + d.quote(given.text)
	if !d.set.UsesWaves { // It runs on function-go-templating, so it must run here.
		d.mistake(d.placeOf(key), problem)
		return
	}
	absent, _ := d.absentIn(key)
	d.refuse(d.placeOf(key), problem, absent)
}

const aDuration = "a duration such as 90s, 10m or 2h"
