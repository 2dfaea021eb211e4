package step

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
)

// Defaults are the flags that stand in for what an input leaves out.
type Defaults struct {
	// TTL is one minute if nil.
	TTL *time.Duration
	// Source is the path of the templates of an input that has no source.
	Source string
	// Options are template options, divided by commas.
	Options string
}

// ResponseTTL returns the TTL of a step that sets none.
func (d Defaults) ResponseTTL() time.Duration {
	if d.TTL == nil {
		return time.Minute
	}
	return *d.TTL
}

// Hooks let a caller that has the author's own files say where templates are.
// Either may be nil.
type Hooks struct {
	// Folder returns the path to read in place of a FileSystem source's.
	Folder func(dirPath string) string
	// Locate returns an inline part with the place that it has in its file.
	Locate func(req *fnv1.RunFunctionRequest, part source.Part) source.Part
}

// A Reader reads steps. It is safe for concurrent use.
type Reader struct {
	defaults Defaults
	hooks    Hooks
	loader   *source.Loader
}

// NewReader returns a Reader that has read no file yet.
func NewReader(defaults Defaults, hooks Hooks) *Reader {
	return &Reader{defaults: defaults, hooks: hooks, loader: source.NewLoader()}
}

// Read returns the step that a request asks for. xr is its observed XR.
func (r *Reader) Read(req *fnv1.RunFunctionRequest, xr object.View, b *limit.Budget) (Config, error) {
	in, err := decodeInput(object.Of(req.GetInput()))
	if err != nil {
		return Config{}, fmt.Errorf("invalid input: %w", err)
	}
	step := Config{AutoReady: in.AutoReady, OnOutage: in.OnOutage, Waves: in.Waves, Renamed: in.Renamed, TTL: r.defaults.ResponseTTL()}
	step.readTTL(in.TTL, xr)
	step.readDelims(in.Delims)
	step.Template.Options, err = r.options(in)
	if err := cmp.Or(err, step.readWaits(in.Waves), checkRenamed(in.Renamed), step.readKindRules(in.Readiness, b)); err != nil {
		return Config{}, fmt.Errorf("invalid input: %w", err)
	}
	if err := r.readSources(&step, in, req, b); err != nil {
		return Config{}, err
	}
	return step, nil
}

func (s *Config) mistake(format string, args ...any) {
	s.Mistakes = append(s.Mistakes, message.Problem{Cause: message.Textf(format, args...)})
}

// readTTL lets the XR's annotation override the input. One that isn't a duration is ignored.
func (s *Config) readTTL(fromInput string, xr object.View) {
	if fromInput != "" {
		if ttl, err := time.ParseDuration(fromInput); err == nil {
			s.TTL = ttl
		} else {
			s.mistake("the input's ttl %q is ignored: it must be a duration such as 30s or 5m", fromInput)
		}
	}
	if note := xr.Get("metadata", "annotations", keys.TTL); note.Kind() == object.String {
		if ttl, err := time.ParseDuration(note.Str()); err == nil {
			s.TTL = ttl
		} else {
			s.mistake("the XR's annotation %s is ignored: %q isn't a duration such as 30s or 5m", keys.TTL, note.Str())
		}
	}
	if s.TTL < 0 {
		s.mistake("the ttl %s is negative", s.TTL)
	}
}

// defaultGrace outlasts a provider's poll.
const defaultGrace = 15 * time.Minute

func (s *Config) readWaits(waves *v1beta1.Waves) (err error) {
	s.Grace = defaultGrace
	if waves == nil {
		return nil
	}
	if waves.Grace != "" {
		if s.Grace, err = time.ParseDuration(waves.Grace); err != nil || s.Grace < 0 {
			return fmt.Errorf("waves.grace must be a duration of zero or more, such as 0s, 15m or 2h, not %q", waves.Grace)
		}
	}
	if waves.Timeout != "" {
		if s.Timeout, err = time.ParseDuration(waves.Timeout); err != nil || s.Timeout <= 0 {
			return fmt.Errorf("waves.timeout must be a duration above zero, such as 90s, 30m or 2h, not %q", waves.Timeout)
		}
	}
	return nil
}

func (s *Config) readDelims(d *v1beta1.Delims) {
	switch {
	case d == nil:
	case d.Left != nil && d.Right != nil:
		s.Template.LeftDelim, s.Template.RightDelim = *d.Left, *d.Right
	case d.Left != nil:
		s.mistake("the input's delims.left is ignored without delims.right")
	case d.Right != nil:
		s.mistake("the input's delims.right is ignored without delims.left")
	}
}

var templateOptions = []string{"missingkey=default", "missingkey=invalid", "missingkey=zero", "missingkey=error"}

// options takes the first list that is there, even an empty one.
func (r *Reader) options(in *v1beta1.GoTemplate) ([]string, error) {
	var field string
	var options []string
	switch {
	case in.Options != nil:
		field, options = "options", in.Options
	case in.Inline != nil && in.Inline.Options != nil:
		field, options = "inline.options", in.Inline.Options
	case r.defaults.Options != "":
		field, options = "--default-options", strings.Split(strings.ReplaceAll(r.defaults.Options, " ", ""), ",")
	}
	for _, option := range options {
		if err := checkChoice(field, option, templateOptions); err != nil {
			return nil, err
		}
	}
	return options, nil
}

func checkChoice(field, got string, choices []string) error {
	if slices.Contains(choices, got) {
		return nil
	}
	return fmt.Errorf("%s must be %s, not %q%s", field, oneOf(choices), got, message.Hint(got, choices))
}

func oneOf(choices []string) string {
	last := len(choices) - 1
	if last == 0 {
		return choices[0]
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
