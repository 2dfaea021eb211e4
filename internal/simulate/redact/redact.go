// Package redact keeps secrets out of what a simulation shows.
//
// An object is masked by where its values come from, which a Mask says. A message
// has no such record, so it is searched for the texts that are known to be secret.
package redact

import (
	"encoding/base64"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
)

// shortest is the length from which a secret is looked for inside other text.
const shortest = 4

// publicKeys hold addresses and names, which turn up all over a Composition.
var publicKeys = []string{"address", "database", "dbname", "endpoint", "host", "hostname", "name", "namespace", "port", "region", "user", "username"}

// Given are the secrets in the user's files. They are masked wherever they turn up.
type Given struct {
	// replacer takes one pass, however many Secrets an export has.
	replacer *strings.Replacer
	// hasReal says that some value is no placeholder, be it too short or too common to look for.
	hasReal bool
}

// NewGiven takes the values of Secrets and of connection details.
func NewGiven(secrets ...map[string][]byte) *Given {
	g := &Given{}
	var texts []string
	for _, data := range secrets {
		for key, v := range data {
			if later.IsFriendly(string(v)) {
				continue
			}
			g.hasReal = true
			if len(v) >= shortest && !slices.Contains(publicKeys, strings.ToLower(key)) {
				quoted := strconv.Quote(string(v))
				texts = append(texts, string(v), quoted[1:len(quoted)-1], strings.Join(strings.Fields(string(v)), " "))
			}
		}
	}
	// A long secret may start with a shorter one.
	slices.SortFunc(texts, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, text := range texts {
		if text != "" {
			pairs = append(pairs, text, message.Redacted)
		}
	}
	g.replacer = strings.NewReplacer(pairs...)
	return g
}

// A Screen turns values into what the user sees of them.
type Screen struct {
	placeholders *later.Table
	reveal       bool

	given []*Given
	// live says that some values are from a cluster, so a secret may be a real one though none was given.
	live bool
	// templates are the texts of the templates, which hold no secret that comes from elsewhere.
	templates []string
	// printed are the texts that templates have printed from secrets.
	printed map[string]bool
	// names are the secrets that names are made from.
	names []string

	// masked has what each name with a secret in it shows as. Even showing a name adds to it.
	masked  map[string]string
	masking sync.Mutex
}

// New returns a screen. With reveal it masks nothing.
func New(placeholders *later.Table, reveal bool) *Screen {
	return &Screen{placeholders: placeholders, reveal: reveal, printed: map[string]bool{}, masked: map[string]string{}}
}

// Fork returns a copy that can change by itself.
func (s *Screen) Fork(placeholders *later.Table) *Screen {
	s.masking.Lock()
	defer s.masking.Unlock()
	return &Screen{
		placeholders: placeholders, reveal: s.reveal, live: s.live,
		given: slices.Clip(s.given), templates: slices.Clip(s.templates), names: slices.Clip(s.names),
		printed: maps.Clone(s.printed), masked: maps.Clone(s.masked),
	}
}

// LearnFrom adds what another screen has been told of templates and their output.
func (s *Screen) LearnFrom(other *Screen) {
	for _, text := range other.templates {
		s.Template(text)
	}
	for _, name := range other.names {
		s.Named(name)
	}
	maps.Copy(s.printed, other.printed)
}

// Given records secrets of the user's files.
func (s *Screen) Given(secrets *Given) {
	if !slices.Contains(s.given, secrets) {
		s.given = append(s.given, secrets)
	}
}

// Live records that some values come from a cluster.
func (s *Screen) Live() { s.live = true }

// Template records a template's text.
func (s *Screen) Template(text string) {
	if !slices.Contains(s.templates, text) {
		s.templates = append(s.templates, text)
	}
}

// Named records a name that is made from a secret. It is masked wherever it turns up, as references copy it.
func (s *Screen) Named(name string) {
	if name != "" && !s.placeholders.Holds(name) && !slices.Contains(s.names, name) {
		s.names = append(s.names, strings.Clone(name))
	}
}

// NamedUnlessWritten is Named, for a name that may as well be a template's own text.
func (s *Screen) NamedUnlessWritten(name string) {
	if !s.isInTemplate(name) {
		s.Named(name)
	}
}

// Printed records the output of an action that printed a secret, which a message may quote.
func (s *Screen) Printed(output string) {
	for line := range strings.Lines(output) {
		_, entryValue, _ := strings.Cut(line, ": ")
		for _, text := range []string{line, entryValue} {
			text = strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), "- "), `"'`)
			if len(text) >= shortest && !s.printed[text] && !s.isInTemplate(text) && !s.placeholders.Holds(text) {
				s.printed[strings.Clone(text)] = true
			}
		}
	}
}

func (s *Screen) isInTemplate(text string) bool {
	return slices.ContainsFunc(s.templates, func(template string) bool { return strings.Contains(template, text) })
}

func (s *Screen) hasRealSecrets() bool {
	return s.live || slices.ContainsFunc(s.given, func(g *Given) bool { return g.hasReal })
}

// Text returns a message as it is shown.
func (s *Screen) Text(text string) string {
	if !s.reveal {
		text = message.Redact(text, s.names)
		text = message.NewRedactor(slices.Collect(maps.Keys(s.printed))).Data(text)
	}
	return s.data(text)
}

// Name returns a resource's name as it is shown. Names that are masked alike get numbers.
func (s *Screen) Name(name string) string {
	hidden := message.Redact(name, s.names)
	if s.reveal || hidden == name {
		return strings.Clone(s.show(name))
	}
	s.masking.Lock()
	defer s.masking.Unlock()
	if s.masked[name] == "" {
		shown := s.show(hidden)
		taken := slices.Collect(maps.Values(s.masked))
		for n := 2; slices.Contains(taken, shown); n++ {
			shown = s.show(hidden) + "#" + strconv.Itoa(n)
		}
		s.masked[strings.Clone(name)] = shown
	}
	return s.masked[name]
}

// Secret returns a value that is a secret unless it is only a placeholder.
func (s *Screen) Secret(text string) string {
	if _, only := s.placeholders.Label(text); !only && !s.reveal {
		return message.Redacted
	}
	return s.show(text)
}

// data returns a text that isn't known to be made from a secret. Another function may still have copied one into it.
func (s *Screen) data(text string) string {
	knowsNoSecret := len(s.names) == 0 && !s.hasRealSecrets()
	if s.reveal || knowsNoSecret {
		return s.show(text)
	}
	const shortestEncoded = 6
	text = later.ReplaceBase64(text, shortestEncoded, func(run string) string {
		if decoded, err := base64.StdEncoding.DecodeString(run); err == nil && s.hide(string(decoded)) != string(decoded) {
			return message.Redacted
		}
		return run
	})
	return s.show(s.hide(text))
}

func (s *Screen) hide(text string) string {
	if slices.Contains(s.names, text) {
		return message.Redacted
	}
	for _, secrets := range s.given {
		text = secrets.replacer.Replace(text)
	}
	for _, name := range s.names {
		if len(name) >= shortest {
			text = strings.ReplaceAll(text, name, message.Redacted)
		}
	}
	return text
}

// show gives placeholders their friendly form, which has a resource's name in it.
func (s *Screen) show(text string) string {
	shown := s.placeholders.Show(text)
	if s.reveal || shown == text {
		return shown
	}
	return message.Redact(shown, s.names)
}
