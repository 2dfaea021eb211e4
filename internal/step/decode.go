package step

import (
	"fmt"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/encoding/fields"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// The input's fields. It is decoded by hand because a round trip through JSON
// would copy the whole template on every call. A test ties these to the type.
var (
	sourceFields = []string{"source", "inline", "fileSystem", "environment"}
	inputFields  = append([]string{
		"apiVersion", "kind", "metadata", "libraries", "delims", "options", "ttl", "autoReady", "onOutage", "waves", "renamed", "readiness",
	}, sourceFields...)
	inlineFields      = []string{"template", "templates", "options"}
	fileSystemFields  = []string{"dirPath"}
	environmentFields = []string{"key"}
	delimsFields      = []string{"left", "right"}
	wavesFields       = []string{"infer", "updates", "deletion", "grace", "timeout"}
	readinessFields   = []string{"apiVersion", "kind", "readyWhen", "failedWhen"}
)

// decodeInput leaves out apiVersion, kind and metadata, which mean nothing here.
func decodeInput(input object.View) (*v1beta1.GoTemplate, error) {
	m := only(fields.Of(input, ""), inputFields)
	in := &v1beta1.GoTemplate{
		TemplateSource: decodeSource(m),
		Options:        decodeOptions(m),
		TTL:            m.Text("ttl"),
		AutoReady:      m.Bool("autoReady"),
		OnOutage:       choice(m, "onOutage", v1beta1.OnOutageKeep, v1beta1.OnOutageFollow),
	}
	for _, library := range m.Maps("libraries") {
		in.Libraries = append(in.Libraries, decodeSource(only(library, sourceFields)))
	}
	if m.Has("delims") {
		delims := only(m.Map("delims"), delimsFields)
		in.Delims = &v1beta1.Delims{Left: optionalText(delims, "left"), Right: optionalText(delims, "right")}
	}
	if m.Has("waves") {
		waves := only(m.Map("waves"), wavesFields)
		in.Waves = &v1beta1.Waves{
			Infer:    waves.Bool("infer"),
			Updates:  choice(waves, "updates", v1beta1.UpdatesImmediate, v1beta1.UpdatesOrdered),
			Deletion: choice(waves, "deletion", v1beta1.DeletionUnordered, v1beta1.DeletionReverse),
			Grace:    durationText(waves, "grace"),
			Timeout:  durationText(waves, "timeout"),
		}
	}
	if m.Has("renamed") {
		in.Renamed = m.Map("renamed").AllTexts()
	}
	for _, rule := range m.Maps("readiness") {
		rule = only(rule, readinessFields)
		in.Readiness = append(in.Readiness, v1beta1.ReadinessRule{
			APIVersion: rule.Text("apiVersion"), Kind: rule.Text("kind"),
			ReadyWhen: rule.Text("readyWhen"), FailedWhen: rule.Text("failedWhen"),
		})
	}
	return in, m.Err()
}

func decodeSource(m fields.Map) v1beta1.TemplateSource {
	s := v1beta1.TemplateSource{Source: v1beta1.SourceType(m.Text("source"))}
	if m.Has("inline") {
		inline := only(m.Map("inline"), inlineFields)
		s.Inline = &v1beta1.Inline{
			Template:  inline.Text("template"),
			Templates: inline.Texts("templates"),
			Options:   decodeOptions(inline),
		}
	}
	if m.Has("fileSystem") {
		s.FileSystem = &v1beta1.FileSystem{DirPath: only(m.Map("fileSystem"), fileSystemFields).Text("dirPath")}
	}
	if m.Has("environment") {
		s.Environment = &v1beta1.Environment{Key: only(m.Map("environment"), environmentFields).Text("key")}
	}
	return s
}

// decodeOptions tells an empty list, which turns the defaults off, from none.
func decodeOptions(m fields.Map) []string {
	if !m.Has("options") {
		return nil
	}
	return append([]string{}, m.Texts("options")...)
}

// durationText takes a bare number as its text, so that the error can say what a duration looks like.
func durationText(m fields.Map, key string) string {
	if v := m.Value(key); v.Kind() == object.Number {
		return fmt.Sprint(v.Float())
	}
	return m.Text(key)
}

func optionalText(m fields.Map, key string) *string {
	if !m.Has(key) {
		return nil
	}
	return new(m.Text(key))
}

func choice[T ~string](m fields.Map, key string, byDefault, other T) T {
	got := T(m.Text(key))
	if got == "" {
		return byDefault
	}
	if err := checkChoice(m.Path(key), string(got), []string{string(byDefault), string(other)}); err != nil {
		m.Fail(err)
	}
	return got
}

// only refuses a field that isn't among known.
func only(m fields.Map, known []string) fields.Map {
	if key, found := m.Unknown(known); found {
		hint := message.Hint(key, known)
		if hint == "" {
			hint = " (use " + oneOf(known) + ")"
		}
		m.Fail(fmt.Errorf("unknown field %q%s", m.Path(key), hint))
	}
	return m
}
