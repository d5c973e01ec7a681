package store_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

// TestStandingsMatchARecomputation takes random steps, and after each works out every record's state
// again from nothing but the records' values and decisions, in the plainest way.
func TestStandingsMatchARecomputation(t *testing.T) {
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 13))
		h := st.New(t)
		var log []string
		for range 40 {
			log = append(log, randomStep(h, random))
			if got, want := standings(h); !slices.Equal(got, want) {
				t.Fatalf("seed %d, after\n%s\ngot  %q\nwant %q", seed, strings.Join(log, "\n"), got, want)
			}
		}
	}
}

var seeds = flag.Int("seeds", 8, "how many random histories TestStandingsMatchARecomputation tries")

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func randomStep(h st.Harness, random *rand.Rand) string {
	ctx, all := h.T.Context(), st.Numbers(h.Where(""))
	everything := expect.Expectations{InSource: inSource.InSource, Agree: agreeing.Agree, Unique: unique.Unique}
	expectations := pick(random, everything, everything, everything, agreeing, unique, expect.Expectations{})
	vendor, total := pick(random, "A", "A", "B", "C"), pick(random, 1, 1, 1, 2, 77)
	if len(all) == 0 || random.IntN(4) == 0 {
		var lines []string
		for range 1 + random.IntN(3) {
			line := st.Answer(pick(random, "a", "b", "c", "d"), pick(random, vendor, vendor, "D"), pick(random, total, 1))
			lines = append(lines, strings.Replace(line, "USD", pick(random, "USD", "USD", "USD", "Yen"), 1))
		}
		h.LoadAnswers(expectations, lines...)
		return fmt.Sprint("load ", expectations, lines)
	}
	where := pick(random, fmt.Sprint("record:", pick(random, all...)), fmt.Sprintf("record:%d,%d", pick(random, all...), pick(random, all...)), "id:a", "")
	var plan *store.Plan
	switch kind := random.IntN(12); kind {
	case 0, 1, 2:
		step, err := pick(random, h.Undo, h.Undo, h.Redo)(ctx)
		return fmt.Sprint("undo or redo ", step, err)
	case 3:
		where = fmt.Sprint("record:", pick(random, all...))
		st.Check(h.T, upkeep.Purge(ctx, h.Store, h.Where(where)))
		return "purge " + where
	case 4:
		// A rule that never fires here gives the records another profile, which compares them as before.
		off := pick(random, nil, []string{"block-quote"})
		settings := func(store.Profile) (engine.Settings, error) {
			return engine.Settings{Expect: expectations, Off: off}, nil
		}
		plan = st.Must(review.PlanRecheck(ctx, h.Store, h.Where(where), review.RecheckOptions{Settings: settings}))
		where += fmt.Sprint(" recheck ", expectations, off)
	default:
		decision := pick(random, review.Approve(), review.Approve(), review.Discard(), review.Reopen(), review.Note(vendor),
			review.Set("/total", st.Raw(fmt.Sprint(total))), review.Set("/vendor", st.Raw(`"`+vendor+`"`)),
			review.Set("/currency", st.Raw(pick(random, `"USD"`, `"USD"`, `"Yen"`))), review.Edit(st.Accepted))
		plan = st.Must(review.Plan(ctx, h.Store, h.Where(where), decision, nil))
		where += " " + decision.String()
	}
	if random.IntN(3) == 0 { // the preview goes stale, and the step must work the standings out again
		st.Check(h.T, h.Update(ctx, func(*store.Tx) error { return nil }))
	}
	if st.Check(h.T, h.Apply(ctx, plan)); plan.Outcome.Changed > 0 {
		event := st.Must(h.History(ctx, 0, 1))[0]
		st.Equal(h.T, h.Where(fmt.Sprint("state:approved event:", event.Number)).Len(), plan.Outcome.Approved)
	}
	return where
}

// plain is what the recomputation knows of a record.
type plain struct {
	*store.Record
	store.Decision
	expectations expect.Expectations
	// total and vendor are "" in a record that is not valid.
	total, vendor string
	// lead and disputed are the outcome for its document.
	lead     *plain
	disputed bool
}

func (p *plain) overruled(kind string) bool {
	return slices.ContainsFunc(p.Decision.Overruled, func(d engine.Doubt) bool { return d.Kind == kind })
}

func (p *plain) doubted() bool {
	return p.total == "77" && p.expectations.InSource != nil && !p.overruled(expect.NotInSource)
}

func (p *plain) same(other *plain) bool { return p.total == other.total && p.vendor == other.vendor }

func (p *plain) byPerson(state store.State) bool {
	return p.Decision.DecidedBy == "alice" && p.Decision.State == state
}

func those(records []*plain, wanted func(*plain) bool) []*plain {
	return slices.DeleteFunc(slices.Clone(records), func(p *plain) bool { return !wanted(p) })
}

func lastDecided(records []*plain) []*plain {
	return those(records, func(p *plain) bool { return len(those(records, func(q *plain) bool { return q.Order > p.Order })) == 0 })
}

func majority(valid []*plain) *plain {
	voters := those(valid, func(p *plain) bool {
		return !p.doubted() || len(those(valid, func(q *plain) bool { return !q.doubted() && q.vendor == p.vendor })) == 0
	})
	for _, p := range voters {
		totals, vendors := those(voters, func(q *plain) bool { return q.total == p.total }), those(voters, func(q *plain) bool { return q.vendor == p.vendor })
		if 2*min(len(totals), len(vendors)) > len(voters) {
			return p
		}
	}
	return nil
}

func allSame(records []*plain) bool {
	return len(records) == 0 || len(those(records, records[0].same)) == len(records)
}

func settle(live []*plain) (lead *plain, disputed bool) {
	valid := those(live, func(p *plain) bool { return p.total != "" })
	approved := those(valid, func(p *plain) bool { return p.byPerson(store.StateApproved) && !p.doubted() })
	chosen := those(approved, func(p *plain) bool { return p.TestedUpTo == 0 })
	if len(chosen) == 0 {
		chosen = those(approved, func(p *plain) bool {
			winner := majority(those(valid, func(q *plain) bool { return q.Number <= p.TestedUpTo }))
			return winner != nil && winner.same(p)
		})
	}
	if chosen = lastDecided(chosen); !allSame(chosen) {
		chosen = nil
	}
	held := lastDecided(those(live, func(p *plain) bool {
		reopened := p.byPerson(store.StateOpen) && (p.total != "" || p.Result.Verdict != engine.Reject)
		return reopened || p.byPerson(store.StateApproved) && p.TestedUpTo == 0 && p.doubted()
	}))
	switch {
	case len(held) > 0 && (len(chosen) == 0 || held[0].Order > chosen[0].Order):
		if held[0].total == "" || allSame(valid) {
			return held[0], false
		}
	case len(chosen) > 0:
		return chosen[0], false
	case len(valid) == 0 || majority(valid) != nil:
		return majority(valid), false
	}
	return valid[0], true
}

func (p *plain) superseded() bool {
	return p.lead != nil && p.lead != p && (!p.disputed || p.total == "")
}

// standings describes each record as the store has it, and as the recomputation does.
func standings(h st.Harness) (got, want []string) {
	var all []*plain
	for r, err := range h.Records(h.T.Context(), h.Where("")) {
		p := &plain{Record: st.Must(r, err), Decision: r.Revision().Decision, expectations: st.Must(h.Profile(h.T.Context(), r)).Settings.Expect}
		if value := store.Tree(r.Value()); len(r.Faults) == 0 {
			p.total, p.vendor = value.Member("total").Text, cmp.Or(value.Member("vendor"), &tree.Node{}).Text
		}
		all = append(all, p)
	}
	live := those(all, func(p *plain) bool { return p.Decision.State != store.StateDiscarded })
	for _, p := range live {
		if len(those(all, func(q *plain) bool { return q.ID == p.ID && q.expectations.Agree != nil })) > 0 {
			p.lead, p.disputed = settle(those(live, func(q *plain) bool { return q.ID == p.ID }))
		}
	}
	for _, p := range all {
		var kinds []string
		for _, doubt := range p.Doubts {
			kinds = append(kinds, doubt.Kind)
		}
		got = append(got, fmt.Sprint(p.Number, " ", p.Record.State, p.SupersededBy, slices.Compact(kinds)))
		want = append(want, fmt.Sprint(p.Number, " ", p.expected(live)))
		rivals := those(live, func(q *plain) bool { return q.ID == p.ID && q.lead != nil && q.Record.State == store.StateApproved })
		st.Equal(h.T, len(rivals) <= 1, true)
	}
	return got, want
}

func (p *plain) expected(live []*plain) string {
	var kinds []string
	if p.Decision.State == store.StateDiscarded {
		return fmt.Sprint(store.StateDiscarded, 0, kinds)
	} else if p.superseded() {
		return fmt.Sprint(store.StateSuperseded, p.lead.Number, kinds)
	}
	if p.doubted() {
		kinds = append(kinds, expect.NotInSource)
	}
	if p.disputed {
		kinds = append(kinds, expect.Disagreement)
	}
	holders := those(live, func(q *plain) bool { return q.vendor == p.vendor && (!q.superseded() || q.lead.vendor == p.vendor) })
	if p.expectations.Unique != nil && p.vendor != "" && holders[0].ID != p.ID && !p.overruled(expect.Duplicate) {
		kinds = append(kinds, expect.Duplicate)
	}
	if len(kinds) > 0 || p.total == "" || p.byPerson(store.StateOpen) {
		return fmt.Sprint(store.StateOpen, 0, kinds)
	}
	return fmt.Sprint(store.StateApproved, 0, kinds)
}
