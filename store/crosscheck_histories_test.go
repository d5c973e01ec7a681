package store_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

var seeds = flag.Int("seeds", 12, "how many random histories TestHistories tries")

// TestHistories takes random steps, and after each holds the store to a plain model of the rules for documents.
func TestHistories(t *testing.T) {
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := &world{h: st.New(t), random: rand.New(rand.NewPCG(seed, 19)), answers: map[int]*modelled{}}
			var log []string
			for range 40 {
				log = append(log, w.step())
				if problem := w.check(); problem != "" {
					t.Fatalf("%s, after\n%s\n%s", problem, strings.Join(log, "\n"), w.h.Snapshot())
				}
			}
		})
	}
}

const (
	prompt  = "Read the attached image."
	article = "Its codes are ALPHA-100 and BRAVO-200."
)

// papers are what the model is asked about. Some share an id, a source or both.
var papers = []struct{ id, source, number string }{
	{"a", "Bill A", "A-100"}, {"a", "Another bill A", "A-200"}, {"b", "Bill B", "A-100"},
	{"q1", article, "ALPHA-100"}, {"q2", article, "BRAVO-200"},
	{"request-1", prompt, "R-100"}, {"request-1", prompt, "R-200"}, {"request-2", prompt, "R-300"},
	{"bare", "", "S-100"},
}

// modelled is what the model knows of a record.
type modelled struct {
	id, source string
	// reply is the number of the first record of its reply.
	reply int
}

// modelStep is a step that undo can take back.
type modelStep struct {
	event   int
	action  store.Action
	records []int
	// total is what a person set or approved. wasApproved is for a discard, and rerun for a recheck.
	total       string
	wasApproved bool
	rerun       bool
}

type world struct {
	h       st.Harness
	random  *rand.Rand
	answers map[int]*modelled
	last    int
	// loadedAsRerun holds the records that a load declared. Rechecks are in steps.
	loadedAsRerun []int
	steps         []modelStep
	// promptWasShared means that the prompt had several ids when some of its records were purged.
	promptWasShared bool
	// decidedAndPurged holds the ids of which a purge has handed a decision on.
	decidedAndPurged []string
	// weighed holds the ids of which a person has decided a document with several answers. No later load splits that.
	weighed []string
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func (w *world) step() string {
	all := st.Numbers(w.h.Where(""))
	if len(all) == 0 || w.random.IntN(3) == 0 {
		return w.load()
	}
	record := w.h.Read(pick(w.random, all...))
	where, step := fmt.Sprint("record:", record.Number), modelStep{records: []int{record.Number}}
	var outcome store.Outcome
	switch w.random.IntN(9) {
	case 0:
		return w.undo()
	case 1:
		return w.purge(record)
	case 2:
		where = pick(w.random, "", where, fmt.Sprint("batch:", record.Batch))
		options := pick(w.random, st.WithLocale("en-US"), st.WithSchema(wideBill), review.RecheckOptions{Rerun: new(true)})
		if options.Settings != nil {
			options.Settings = func(s engine.Settings) engine.Settings { return engine.Settings{Locale: "en-US", Expect: s.Expect} }
		}
		step = modelStep{action: store.ActionRecheck, records: st.Numbers(w.h.Where(where)), rerun: options.Rerun != nil}
		outcome = w.h.Recheck(where, options)
	case 3:
		step.action, step.wasApproved = store.ActionDiscard, record.State == store.StateApproved
		outcome = w.h.Decide(where, review.Discard())
	case 4:
		where = fmt.Sprint("batch:", record.Batch)
		step = modelStep{action: store.ActionDiscard, records: st.Numbers(w.h.Where(where))}
		outcome = w.h.Decide(where, review.DiscardMatching(st.Must(filter.Parse(where))))
	case 5:
		step.action = store.ActionReopen
		outcome = w.h.Decide(where, review.Reopen())
	case 6:
		step.action, step.total = store.ActionApprove, totalOf(record)
		outcome = w.h.Decide(where, review.ApproveNamed())
	default:
		step.action, step.total = store.ActionSet, fmt.Sprint(-1-w.random.IntN(1000))
		outcome = w.h.Decide(where, review.Set("/total", st.Raw(step.total)))
	}
	if outcome.Changed > 0 && step.action != store.ActionRecheck && record.HasOtherAnswers() {
		w.weighed = append(w.weighed, record.ID)
	}
	if outcome.Changed > 0 {
		step.event = st.Must(w.h.History(w.h.T.Context(), 0, 1))[0].Number
		w.steps = append(w.steps, step)
	}
	return fmt.Sprintf("%s %s %s, rerun %v", step.action, where, step.total, step.rerun)
}

func totalOf(r *store.Record) string {
	if total := store.Tree(r.Value()).At("/total"); total != nil {
		return total.Text
	}
	return ""
}

func (w *world) load() string {
	schema, isRerun := pick(w.random, narrowBill, narrowBill, wideBill), w.random.IntN(5) == 0
	var lines []string
	for range 1 + w.random.IntN(5) {
		paper, reply := pick(w.random, papers...), w.last+1
		var choices []string
		for i := range pick(w.random, 1, 1, 1, 2) {
			answer := fmt.Sprintf(`{"number":%q,"total":%s`, paper.number, pick(w.random, "7", "7", "7", "8", `"lots"`))
			if schema == wideBill {
				answer += pick(w.random, `,"vat":"V-1"`, `,"vat":"V-1"`, `,"vat":"V-2"`)
			}
			choices = append(choices, fmt.Sprintf(`{"index":%d,"finish_reason":"stop","message":{"role":"assistant","content":%q}}`, i, answer+"}"))
			w.last++
			w.answers[w.last] = &modelled{paper.id, paper.source, reply}
			if isRerun {
				w.loadedAsRerun = append(w.loadedAsRerun, w.last)
			}
		}
		lines = append(lines, fmt.Sprintf(`{"id":%q,"source":%q,"response":{"object":"chat.completion","choices":[%s]}}`+"\n", paper.id, paper.source, strings.Join(choices, ",")))
	}
	options := load.Options{Path: "-", Profile: st.ProfileOf("bill", schema)}
	options.Profile.Settings.Expect.Unique = []string{"/number"}
	options.Profile.Rerun, options.Input.Stdin = isRerun, strings.NewReader(strings.Join(lines, ""))
	st.Must(load.Run(w.h.T.Context(), w.h.Store, options))
	return fmt.Sprintf("load to %d, rerun %v, wide %v", w.last, isRerun, schema == wideBill)
}

func (w *world) undo() string {
	event, err := w.h.Undo(w.h.T.Context())
	if err == nil {
		w.steps = slices.DeleteFunc(w.steps, func(s modelStep) bool { return s.event == event.Number })
	}
	return fmt.Sprint("undo ", event, err)
}

func (w *world) purge(record *store.Record) string {
	w.promptWasShared = w.promptWasShared || record.Source == prompt && w.isShared(prompt) && w.count(prompt) > 1
	if record.Revision().DecidedBy != "" {
		w.decidedAndPurged = append(w.decidedAndPurged, record.ID)
	}
	purge(w.h, fmt.Sprint("record:", record.Number))
	delete(w.answers, record.Number)
	return fmt.Sprint("purge ", record.Number)
}

func (w *world) count(source string) (count int) {
	for _, a := range w.answers {
		if a.source == source {
			count++
		}
	}
	return count
}

func (w *world) isShared(source string) bool {
	ids := map[string]bool{}
	for _, a := range w.answers {
		if a.source == source {
			ids[a.id] = true
		}
	}
	return len(ids) > 1
}

func (w *world) isRerun(number int) bool {
	return slices.Contains(w.loadedAsRerun, number) || slices.ContainsFunc(w.steps, func(s modelStep) bool { return s.rerun && slices.Contains(s.records, number) })
}

// documents returns the first record of each record's document, by the three rules.
func (w *world) documents(all []*store.Record) map[int]int {
	firsts := map[int]int{}
	for i, r := range all {
		a := w.answers[r.Number]
		isOwn := a.source != "" && (a.source != prompt || !w.promptWasShared && !w.isShared(prompt))
		var earlier []int
		for _, other := range all[:i] {
			b := w.answers[other.Number]
			if a.id == b.id && !slices.Contains(earlier, firsts[other.Number]) {
				earlier = append(earlier, firsts[other.Number])
			}
			if a.id == b.id && (a.reply == b.reply || isOwn && a.source == b.source) {
				firsts[r.Number] = firsts[other.Number]
			}
		}
		switch {
		case firsts[r.Number] != 0 && !slices.Contains(w.weighed, a.id):
		case slices.Contains(w.weighed, a.id) && (firsts[r.Number] == 0 || r.Document() != r.Number):
			firsts[r.Number] = r.Document()
		case firsts[r.Number] != 0:
		case w.isRerun(r.Number) && len(earlier) == 1:
			firsts[r.Number] = earlier[0]
		default:
			firsts[r.Number] = r.Number
		}
	}
	return firsts
}

func (w *world) check() string {
	var all []*store.Record
	for r, err := range w.h.Records(w.h.T.Context(), w.h.Where("")) {
		all = append(all, st.Must(r, err))
	}
	firsts, documents := w.documents(all), map[int][]*store.Record{}
	for _, r := range all {
		if r.Document() != firsts[r.Number] {
			return fmt.Sprintf("record %d is of document %d, not %d", r.Number, r.Document(), firsts[r.Number])
		}
		documents[r.Document()] = append(documents[r.Document()], r)
	}
	for _, answers := range documents {
		if problem := w.checkDocument(answers); problem != "" {
			return fmt.Sprintf("document %d: %s", answers[0].Number, problem)
		}
	}
	return checkUnique(all)
}

func (w *world) checkDocument(answers []*store.Record) string {
	find := func(number int) *store.Record {
		if i := slices.IndexFunc(answers, func(r *store.Record) bool { return r.Number == number }); i >= 0 {
			return answers[i]
		}
		return nil
	}
	var exported *store.Record
	for _, r := range answers {
		switch lead := find(r.SupersededBy); {
		case r.State == store.StateApproved && exported != nil:
			return "it is exported twice"
		case r.State == store.StateApproved:
			exported = r
		case r.State == store.StateSuperseded && (lead == nil || lead.State != store.StateApproved && lead.State != store.StateOpen):
			return fmt.Sprintf("nothing stands for record %d", r.Number)
		}
	}
	if exported == nil || slices.Contains(w.decidedAndPurged, exported.ID) {
		return ""
	}
	for i, step := range slices.Backward(w.steps) {
		decided := find(step.records[0])
		wasOverruled := slices.ContainsFunc(w.steps[:i], func(s modelStep) bool { return s.action == store.ActionApprove && find(s.records[0]) != nil })
		switch {
		case decided == nil:
		case step.total != "" && decided.State != store.StateDiscarded:
			if totalOf(exported) != step.total {
				return fmt.Sprintf("it exports the total %s, and a person gave %s", totalOf(exported), step.total)
			}
			return ""
		case step.total != "", step.action == store.ActionApprove, step.action == store.ActionReopen:
			return ""
		case step.wasApproved && decided.State == store.StateDiscarded && len(decided.Faults) == 0 && !wasOverruled:
			return fmt.Sprintf("record %d is exported, though a person discarded %d", exported.Number, decided.Number)
		}
	}
	return ""
}

// checkUnique demands that a record be held as a duplicate just if an earlier document has its number.
func checkUnique(all []*store.Record) string {
	numberOf := func(r *store.Record) string {
		if len(r.Faults) > 0 || r.State == store.StateDiscarded {
			return ""
		}
		return store.Tree(r.Value()).At("/number").Text
	}
	holds := func(r *store.Record, number string) bool {
		lead := slices.IndexFunc(all, func(other *store.Record) bool { return other.Number == r.SupersededBy })
		return numberOf(r) == number && (lead < 0 || numberOf(all[lead]) == number)
	}
	isDuplicate := func(d engine.Doubt) bool { return d.Kind == expect.Duplicate && d.Path == "/number" }
	for _, r := range all {
		if number := numberOf(r); number != "" && r.SupersededBy == 0 {
			first := all[slices.IndexFunc(all, func(other *store.Record) bool { return holds(other, number) })]
			isHeld, isOverruled := slices.ContainsFunc(r.Doubts, isDuplicate), r.CarriedFrom() != 0 || slices.ContainsFunc(r.Revision().Overruled, isDuplicate)
			if want := first.Document() != r.Document(); isHeld && !want || want && !isHeld && !isOverruled {
				return fmt.Sprintf("record %d is a duplicate: %v, and the first with its number is %d", r.Number, isHeld, first.Number)
			}
		}
	}
	return ""
}
