package later

import (
	"encoding/base64"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestShow(t *testing.T) {
	table := NewTable()
	id, host := table.New("db.id"), table.New("db.host")
	decoded, err := base64.StdEncoding.DecodeString(id)
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]struct{ text, want string }{
		"Alone":            {id, "(known later: db.id)"},
		"Adjacent":         {id + host, "(known later: db.id)(known later: db.host)"},
		"InOtherText":      {"é://" + host + ":5432/x" + id, "é://(known later: db.host):5432/x(known later: db.id)"},
		"Upper":            {strings.ToUpper(id), "(known later: db.id)"},
		"Cut":              {id[:9] + "-a", "(known later: db.id)-a"},
		"CutTooShort":      {id[:7], id[:7]},
		"Encoded":          {encode(id), "(known later: db.id)"},
		"EncodedInText":    {"Basic " + encode("me:"+id), "Basic base64(me:(known later: db.id))"},
		"Decoded":          {string(decoded), "(known later: db.id)"},
		"OtherBase64":      {encode("nothing to see here"), encode("nothing to see here")},
		"NoPlaceholder":    {"an ordinary sentence", "an ordinary sentence"},
		"ShorterThanToken": {"ab", "ab"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, table.Show(c.text)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTokensAreDistinctAndPlain(t *testing.T) {
	table := NewTable()
	name, letters := regexp.MustCompile(`^[a-z][a-z0-9]+$`), regexp.MustCompile(`^[a-z]+$`)
	labels := map[string]string{}
	for i := range 20_000 {
		label := "r" + strconv.Itoa(i/2)
		labels[table.New(label)] = label
	}
	if len(labels) != 20_000 {
		t.Fatalf("%d distinct tokens, want 20000", len(labels))
	}
	for token, want := range labels {
		decoded, err := base64.StdEncoding.DecodeString(token)
		if err != nil || !name.MatchString(token) || !letters.Match(decoded) {
			t.Fatalf("token %q decodes to %q, %v", token, decoded, err)
		}
		if got, _ := table.Label(token); got != want {
			t.Fatalf("token %q stands for %q, want %q", token, got, want)
		}
	}
}

func TestReplaceBase64AgreesWithARegularExpression(t *testing.T) {
	const letters = "ab9+/==- é"
	plain, mark := regexp.MustCompile(`[A-Za-z0-9+/]{3,}={0,2}`), func(run string) string { return strings.ReplaceAll("<"+run+">", "a", "") }
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := make([]byte, random.IntN(16))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		if want, got := plain.ReplaceAllStringFunc(string(text), mark), ReplaceBase64(string(text), 3, mark); got != want {
			t.Fatalf("%q: got %q, want %q", text, got, want)
		}
	}
}
