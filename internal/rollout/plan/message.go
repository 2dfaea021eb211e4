package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// These keep the condition's message short, however large the rollout is. What they leave out is counted.
const (
	mostWavesListed  = 3
	mostCausesListed = 5
	mostNamesListed  = 5
	mostFieldsListed = 3
	longestName      = 253
	longestDetail    = 400
)

// message says what waits for what. It changes only when the rollout does.
func (p *secondPass) message(reason Reason, unready bool) string {
	var sentences []string
	switch {
	case reason != Complete:
		sentences = slices.Concat(p.waveSentences(), p.noticeSentences(), p.listSentences(), p.trapSentences(reason, unready))
	case !p.Step.UsesWaves:
		sentences = []string{"Nothing is kept or held."}
	case p.Step.OtherStepsUseWaves:
		sentences = []string{"All of this step's resources are done."}
	default:
		sentences = []string{"Every resource is done."}
	}
	// A controller's own message may hold a secret, so only its reason is given.
	var unsynced []string
	for r := range p.reported {
		if r.Live != nil && r.Live.Unsynced != "" && p.Step.UsesWaves && r.Node.InWave() {
			unsynced = append(unsynced, shortName(r)+" ("+r.Live.Unsynced+")")
		}
	}
	sentences = appendList(sentences, "Not synced: ", unsynced)
	return joinSentences(append(sentences, p.bareThawSentence()))
}

// joinSentences puts a bar after a sentence that ends in a token, since that has no full stop.
func joinSentences(sentences []string) string {
	var text strings.Builder
	for _, sentence := range sentences {
		switch {
		case sentence == "" || text.Len() == 0:
		case strings.HasSuffix(text.String(), "."):
			text.WriteString(" ")
		default:
			text.WriteString(" | ")
		}
		text.WriteString(sentence)
	}
	return text.String()
}

// A waveItem is a node that a wave waits for.
type waveItem struct {
	*Obstacle

	name string
	// rank is the index of the wave among the waves.
	rank int
}

// waveSentences has one sentence for each wave that has obstacles, the gravest first.
func (p *secondPass) waveSentences() []string {
	items := p.waveItems()
	slices.SortStableFunc(items, func(a, b waveItem) int { return cmp.Or(cmp.Compare(b.Reason, a.Reason), cmp.Compare(a.rank, b.rank)) })
	var sentences []string
	waves := groupBy(items, func(item waveItem) int { return item.rank })
	for _, wave := range waves[:min(len(waves), mostWavesListed)] {
		texts := make([]string, len(wave))
		for i, item := range wave[:min(len(wave), mostNamesListed)] {
			texts[i] = item.name + " (" + item.Detail + ")"
		}
		sentences = append(sentences, p.waveName(wave[0].rank)+" waits for "+list(texts)+".")
	}
	if extra := len(waves) - mostWavesListed; extra > 0 {
		sentences = append(sentences, "Other waves that wait: "+strconv.Itoa(extra)+".")
	}
	if len(p.Step.Unanswered) > 0 {
		sentences = append(sentences, UnansweredSentence(p.Step.Unanswered))
	}
	return sentences
}

// UnansweredSentence names the lookups that a step waits for.
func UnansweredSentence(names []string) string {
	return "Crossplane has yet to fetch the required resources " + list(names) + "."
}

func (p *secondPass) waveItems() []waveItem {
	var items []waveItem
	seen := map[*graph.Node]bool{}
	// A resource that is in no wave is listed under the first wave that depends on it.
	var addOutsiders func(direct []*graph.Node, rank int)
	addOutsiders = func(direct []*graph.Node, rank int) {
		for _, n := range direct {
			if n.InWave() || n.Kind == graph.Barrier || p.standings[n.ID()].Done || seen[n] {
				continue
			}
			seen[n] = true
			obstacle := &Obstacle{Reason: Waiting, Detail: "nothing renders it"}
			if n.Kind == graph.Outside {
				obstacle = &p.decisions[n.ID()].Obstacle
			}
			if n.Kind == graph.Pattern {
				addOutsiders(n.Direct(), rank)
			} else {
				items = append(items, waveItem{obstacle, message.Shorten(n.Name, longestName), rank})
			}
		}
	}
	for r, d := range p.reported {
		if r.Node == nil || !r.Node.InWave() {
			continue
		}
		if name := shortName(r); d.Obstacle.Reason != NoReason && r.Role == Gate {
			items = append(items, waveItem{&d.Obstacle, "gate " + name, p.rank(r.Node)})
		} else if d.Obstacle.Reason != NoReason {
			items = append(items, waveItem{&d.Obstacle, name, p.rank(r.Node)})
		}
		if !d.Due {
			addOutsiders(r.Node.Direct(), p.rank(r.Node))
		}
	}
	return items
}

// rank returns the index of a node's wave among the waves.
func (p *secondPass) rank(n *graph.Node) int {
	if n.Last {
		return len(p.Order.Waves())
	}
	rank, _ := slices.BinarySearch(p.Order.Waves(), n.Wave)
	return rank
}

func (p *secondPass) waveName(rank int) string {
	switch waves := p.Order.Waves(); {
	case !p.Step.UsesWaves:
		return "The step"
	case rank == len(waves):
		return "The end of the rollout"
	default:
		return "Wave " + strconv.FormatInt(waves[rank], 10) + " (" + strconv.Itoa(rank+1) + " of " + strconv.Itoa(len(waves)) + ")"
	}
}

// noticeSentences has one sentence for each group of resources that wait alike, the gravest first.
func (p *secondPass) noticeSentences() []string {
	var notices []*Notice
	for _, d := range p.reported {
		if d.Notice != nil {
			notices = append(notices, d.Notice)
		}
	}
	slices.SortStableFunc(notices, func(a, b *Notice) int { return cmp.Compare(b.Reason, a.Reason) })
	var sentences, advised []string
	causes := byCause(notices)
	for _, alike := range causes[:min(len(causes), mostCausesListed)] {
		advice := alike[0].Advice
		if slices.Contains(advised, advice) {
			advice = ""
		}
		sentences = append(sentences, sentenceOf(alike, advice))
		advised = append(advised, advice)
	}
	if extra := len(causes) - mostCausesListed; extra > 0 {
		sentences = append(sentences, "Other such causes: "+strconv.Itoa(extra)+".")
	}
	return sentences
}

func byCause(notices []*Notice) [][]*Notice {
	return groupBy(notices, func(n *Notice) [3]string { return [3]string{n.Verb, n.Why, n.Advice} })
}

func sentenceOf(alike []*Notice, advice string) string {
	var subjects, tokens []string
	for i, n := range alike {
		subjects = append(subjects, n.Subject)
		if n.Token != "" && i < mostNamesListed {
			tokens = append(tokens, n.Token)
		}
	}
	first := alike[0]
	text := list(subjects) + " would " + first.Verb + ", " + oneLine(first.Why) + "."
	if advice != "" {
		text += " " + advice
	}
	if len(tokens) > 0 {
		text += " " + offer("To confirm", tokens)
	}
	return text
}

// offer ends in no full stop, which would be copied with the token.
func offer(purpose string, tokens []string) string {
	return purpose + ": " + keys.Thaw + "=" + strings.Join(tokens[:min(len(tokens), mostNamesListed)], ",")
}

// listSentences name what only waits for its turn or its values.
func (p *secondPass) listSentences() []string {
	var held, kept, tokens []string
	for r, d := range p.reported {
		switch {
		case d.Notice != nil:
			continue
		case d.Outcome == Held, r.Role == Block:
			held = append(held, shortName(r))
		case d.Outcome == Kept:
			kept = append(kept, shortName(r))
		}
		if d.Token != "" {
			tokens = append(tokens, d.Token)
		}
	}
	sentences := appendList(appendList(nil, "Held: ", held), "Kept: ", kept)
	if len(tokens) > 0 {
		sentences = append(sentences, offer("To go on without waiting", tokens))
	}
	return sentences
}

// trapSentences name the known ways for a wait to last for ever, or to go unheeded, that fit the rollout.
func (p *secondPass) trapSentences(reason Reason, unready bool) []string {
	var sentences []string
	caught := map[*message.Trap]bool{}
	catch := func(trap *message.Trap, names ...any) {
		if trap != nil && !caught[trap] {
			caught[trap] = true
			sentences = append(sentences, trap.Caught(names...))
		}
	}
	for r, d := range p.reported {
		if d.Obstacle.Reason != NoReason && r.Live != nil && !r.Live.Ready {
			// An unbound claim is a trap only while it holds something up.
			if unready || r.Live.Trap != &message.UnboundClaim {
				catch(r.Live.Trap, r.Name)
			}
		}
		if r.Earlier != nil && r.Earlier.Patched {
			catch(&message.PatchedWhileHeld, r.Name)
		}
		// The XR's conditions are from the last reconcile. If that held it too, the XR shouldn't be Ready.
		wasHeld := p.XR.Shown != nil && p.XR.Shown.Reason == reason && d.Outcome == Held && p.makesUnready(r, d)
		if wasHeld && p.XR.Ready {
			catch(&message.ErasedMark)
		}
	}
	return sentences
}

// groupBy returns the items with equal keys together, in the order in which the keys first come.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) [][]T {
	var groups [][]T
	places := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], item)
	}
	return groups
}

func appendList(sentences []string, label string, items []string) []string {
	if len(items) == 0 {
		return sentences
	}
	return append(sentences, label+list(items)+".")
}

func shortName(r *Resource) string {
	if r.Role == Details {
		return "the XR's connection details"
	}
	return message.Shorten(r.Name, longestName)
}

func list(items []string) string { return message.List(items, mostNamesListed) }

func oneLine(text string) string { return message.OneLine(text, longestDetail) }
