package learn_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/schemas/config"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

const billSchema = `{"type":"object","required":["fee","total"],"properties":{"fee":{"type":"number"},"freight":{"type":"number"},"total":{"type":"number"}}}`

// bills is a store of bills whose totals are the fee, the freight and a tax that no field has.
type bills struct{ st.Harness }

func feeOf(number int) int   { return 1000 + number*37%811 }
func netOf(number int) int   { return feeOf(number) + 20 + number%17 }
func totalOf(number int) int { return netOf(number) + 300 + number%23 }

// line has a bill, and an answer with some total.
func line(number int, total any) string {
	freight := netOf(number) - feeOf(number)
	return string(st.Must(json.Marshal(map[string]string{
		"id":       fmt.Sprint("bill-", number),
		"source":   fmt.Sprintf("Bill\nFee %d\nFreight %d\nNet %d\nTotal due %d\nThank you", feeOf(number), freight, netOf(number), totalOf(number)),
		"response": fmt.Sprintf(`{"fee":%d,"freight":%d,"total":%v}`, feeOf(number), freight, total),
	}))) + "\n"
}

// load loads the bills from first up to end.
func (b bills) load(first, end int, total func(int) int) load.Summary {
	var text strings.Builder
	for number := first; number < end; number++ {
		text.WriteString(line(number, total(number)))
	}
	return b.loadText(text.String(), load.Options{})
}

func (b bills) loadText(text string, options load.Options) load.Summary {
	if options.Profile.SchemaName == "" {
		options.Profile = st.ProfileOf("bill.json", billSchema)
	}
	options.Path, options.Input.Stdin = "-", strings.NewReader(text)
	return st.Must(load.Run(b.T.Context(), b.Store, options))
}

func (b bills) correct(record int) {
	b.Decide(fmt.Sprint("record:", record), review.Set("/total", []byte(fmt.Sprint(totalOf(record)))))
	b.Decide(fmt.Sprint("record:", record), review.Approve())
}

func netAt(wrong ...int) func(int) int {
	return func(number int) int {
		if slices.Contains(wrong, number) {
			return netOf(number)
		}
		return totalOf(number)
	}
}

func TestAtLoad_HoldsTheLoadsOwnMistakesAndRanksThemFirst(t *testing.T) {
	b := bills{st.New(t)}
	summary := b.load(1, 61, netAt(7, 30))
	st.Equal(t, summary.Open, 2)
	b.WantMatches("doubt:wrong-place", 7, 30)
	ranked := st.Must(b.ByRisk(t.Context(), b.Where("")))
	st.Equal(t, slices.Sorted(ranked.Slice(0, 2).Numbers()), []int{7, 30})
	for row, number := range slices.Collect(ranked.Numbers()) {
		if found, _ := ranked.Find(number); found != row || ranked.At(row) != number {
			t.Errorf("record %d is in row %d, but found in %d", number, row, found)
		}
	}
	_, err := b.Undo(t.Context())
	st.WantError(t, err, "nothing to undo")

	st.Equal(t, b.loadText(line(61, netOf(61)), load.Options{NoLearn: true}).Open, 1)
	fresh := bills{st.New(t)}
	st.Equal(t, fresh.loadText(strings.Repeat(line(1, totalOf(1)), 30), load.Options{NoLearn: true}).Learned, nil)
}

func TestAtLoad_LearnsFromOneCorrectionUntilItIsTakenBack(t *testing.T) {
	for _, count := range []int{5, 40} {
		for name, takeBack := range map[string]func(b bills){
			"undo": func(b bills) {
				for b.Read(1).Edit != nil {
					b.MustUndo()
				}
			},
			"purge": func(b bills) { st.Check(t, upkeep.Purge(t.Context(), b.Store, b.Where("record:1"))) },
		} {
			t.Run(fmt.Sprint(name, count), func(t *testing.T) {
				b := bills{st.New(t)}
				st.Equal(t, b.load(1, count, netOf).Open, 0)
				b.correct(1)
				st.Equal(t, b.load(count, count+1, netOf).Open, 1)
				st.Equal(t, string(b.Read(count).Doubts[0].Choices[0].Value), fmt.Sprint(totalOf(count)))
				// The sum that the model's mistake made is no longer expected.
				st.Equal(t, b.load(count+1, count+2, totalOf).Open, 0)
				takeBack(b)
				st.Equal(t, b.load(count+2, count+3, netOf).Open, 0)
			})
		}
	}
}

// rerun answers the bills from 1 up to end again, under a wider schema and with no sources.
func (b bills) rerun(end int, total func(int) int, options load.Options, isDeclared bool) load.Summary {
	var text strings.Builder
	for number := 1; number < end; number++ {
		text.WriteString(strings.Replace(line(number, total(number)), `"source"`, `"other"`, 1))
	}
	options.Profile = st.ProfileOf("bill-v2.json", strings.Replace(billSchema, `"fee":{`, `"note":{"type":"string"},"fee":{`, 1))
	options.Profile.Rerun = isDeclared
	return b.loadText(text.String(), options)
}

func TestAtLoad_KeepsWhatItKnewAfterARerunWithNoSources(t *testing.T) {
	b := bills{st.New(t)}
	b.load(1, 41, totalOf)
	learned := b.rerun(41, totalOf, load.Options{}, true).Learned
	b.WantMatches("batch:1 state:approved")
	st.Equal(t, len(learned.Skills), 3)
}

func TestARerunWithNoSourcesIsReadAgainstThoseOfItsDocuments(t *testing.T) {
	for name, rerun := range map[string]func(bills){
		"a load that learns":   func(b bills) { b.rerun(61, netAt(7, 30), load.Options{}, true) },
		"a load that does not": func(b bills) { b.rerun(61, netAt(7, 30), load.Options{NoLearn: true}, true) },
		"a recheck": func(b bills) {
			b.rerun(61, netAt(7, 30), load.Options{NoLearn: true}, false)
			b.Recheck("batch:2", review.RecheckOptions{Rerun: new(true)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := bills{st.New(t)}
			b.load(1, 61, netAt(7, 30))
			rerun(b)
			// The model has made both mistakes again, so its answers agree.
			b.WantMatches("state:open", 67, 90)
			b.WantMatches("doubt:wrong-place", 67, 90)
			b.Recheck("", review.RecheckOptions{})
			b.WantMatches("state:open", 67, 90)
		})
	}
}

func TestTheReaderDoesNotDoubtWhatAPersonApprovedInAnEarlierRun(t *testing.T) {
	b := bills{st.New(t)}
	b.loadText(line(1, netOf(1)), load.Options{NoLearn: true})
	b.load(2, 61, totalOf)
	b.Decide("record:1", review.Approve())
	b.rerun(61, netAt(1), load.Options{NoLearn: true}, true)
	st.Equal(t, slices.ContainsFunc(b.Read(61).OwnDoubts(), func(d engine.Doubt) bool { return d.Kind == expect.WrongPlace }), true)
	b.WantMatches("state:open")
}

func TestApply_PassesOverRecordsThatWerePurged(t *testing.T) {
	b := bills{st.New(t)}
	b.load(1, 4, totalOf)
	loaded := b.Where("")
	st.Check(t, upkeep.Purge(t.Context(), b.Store, b.Where("record:2")))
	st.Check(t, learn.Apply(t.Context(), b.Store, loaded.Bitmap(), learn.Load{}))
}

func TestTake_MovesNoRecordThatAPersonDecided(t *testing.T) {
	b := bills{st.New(t)}
	b.load(1, 40, netOf)
	b.Decide("record:2", review.Set("/fee", []byte("1")))
	b.Decide("record:2", review.Approve())
	b.correct(1)
	settings := st.Must(config.Read(b.Write("seam.toml", "")))
	surveys := st.Must(learn.Run(t.Context(), b.Store, b.Where(""), settings, learn.FullSample))
	st.Must(learn.Take(t.Context(), b.Store, []learn.Choice{{Survey: &surveys[0], Teaches: true}}, nil))
	b.WantMatches("state:approved", 1, 2)
}

func TestAnEdit_KeepsTheDoubtsThatItLeavesAloneAndRaisesNoOther(t *testing.T) {
	b := bills{st.New(t)}
	b.load(1, 61, netAt(7))
	b.Decide("record:7", review.Set("/fee", []byte(fmt.Sprint(netOf(7)))))
	st.Equal(t, len(b.Read(7).Doubts), 1)
	b.Decide("record:7", review.Set("/total", []byte(fmt.Sprint(feeOf(7)))))
	b.WantMatches("state:open")
}

func TestAMendedReject_IsRead(t *testing.T) {
	b := bills{st.New(t)}
	b.load(1, 61, totalOf)
	b.loadText(strings.Replace(line(61, netOf(61)), `\"fee\":`, `\"fee\":\"x\",\"y\":`, 1), load.Options{})
	st.Equal(t, b.Read(61).Result.Verdict, engine.Reject)
	b.Decide("record:61", review.Set("/fee", []byte(fmt.Sprint(feeOf(61)))))
	b.WantMatches("cause:wrong-place/total", 61)
}

func TestADisagreement_HasTheReadersChoiceFirstAndIsNotSettledByIt(t *testing.T) {
	b := bills{st.New(t)}
	b.load(1, 61, netAt(7))
	b.load(1, 61, totalOf)
	b.WantMatches("state:open", 7, 67)
	for _, number := range []int{7, 67} {
		doubts := b.Read(number).Doubts
		disagreement := doubts[slices.IndexFunc(doubts, func(d engine.Doubt) bool { return d.Kind == expect.Disagreement })]
		st.Equal(t, string(disagreement.Choices[0].Value), fmt.Sprint(totalOf(7)))
	}
}

func TestARecheck_KeepsTheReadersDoubtsAfterAPurge(t *testing.T) {
	b := bills{st.New(t)}
	b.load(1, 61, netAt(7))
	st.Check(t, upkeep.Purge(t.Context(), b.Store, b.Where("record:1")))
	st.Check(t, b.Apply(t.Context(), st.Must(review.PlanRecheck(t.Context(), b.Store, b.Where(""), review.RecheckOptions{}))))
	b.WantMatches("doubt:wrong-place", 7)
}
