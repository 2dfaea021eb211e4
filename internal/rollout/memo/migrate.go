package memo

import (
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Clusters hold memos of every released version, so each is read for ever. This
// file rewrites their lines as those of the current version.

const version1Line = "version 1"

// A Pipeline says of each step of this function, up to the one that reads a memo, whether it uses waves.
type Pipeline []bool

// fromVersion1 returns the text of a memo whose lines, after the first, are body.
func fromVersion1(body string, pipeline Pipeline) string {
	w := append(make(writer, 0, 2*len(body)), versionLine...)
	for line := range strings.SplitSeq(body, "\n") {
		switch word, rest, _ := strings.Cut(line, " "); word {
		case stepWord:
			w.line(stepWord, pipeline.renumbered(rest))
		case foundWord:
			w.line(foundWord, foundFromVersion1(rest, pipeline))
		case graceWord:
			// One time stood for all the missing values. Where it names none, their graces start anew.
			since, values, _ := strings.Cut(rest, " ")
			for value := range strings.FieldsSeq(values) {
				w.line(graceWord, since, value)
			}
		case "details":
			w.line(stepInputsWord)
		case "waiting":
			w.line(beganWord, rest)
		case "unlinking":
			// It said that the change under way was an update, and not the resource's creation.
			w.line(beganWord, "1970-01-01T00:00:00Z")
		case "leaving": // A running Job no longer has a grace.
		default:
			w.line(line)
		}
	}
	return string(w)
}

// renumbered turns N or N.M into a step's number. N counted only the steps that use
// waves, and M the steps without waves that followed. What is no number stays as it is.
func (p Pipeline) renumbered(step string) string {
	before, after, follows := strings.Cut(step, ".")
	if !follows {
		after = "0"
	}
	waves, err := strconv.Atoi(before)
	further, err2 := strconv.Atoi(after)
	if err != nil || err2 != nil {
		return step
	}
	number := 0
	for ; number < len(p) && waves > 0; number++ {
		if p[number] {
			waves--
		}
	}
	// A step that the pipeline hasn't come to yet counts as the next.
	return strconv.Itoa(number + waves + further)
}

// foundFromVersion1 adds the size, which is taken to be the count of values.
func foundFromVersion1(rest string, pipeline Pipeline) string {
	counts, address, _ := strings.Cut(rest, "/")
	if having, _, counted := strings.Cut(counts, " "); counted {
		counts += having + " "
	}
	if step := request.Address("/" + address).Under(request.GivenRoot); step != "" {
		address = strings.Replace(address, step, pipeline.renumbered(step), 1)
	}
	return counts + "/" + address
}
