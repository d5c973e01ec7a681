package importer_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/importer"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/store/upkeep"
)

type cells = map[string]cell

const (
	open     = store.StateOpen
	approved = store.StateApproved
)

// under returns a store of responses under another schema.
func under(t *testing.T, schema string, responses ...string) st.Harness {
	t.Helper()
	h := st.New(t, responses...)
	h.Recheck("", st.WithSchema(schema))
	return h
}

// doubted returns a store whose records each have a total that is not in their source, which has 1, 2 and 3.
func doubted(t *testing.T, ids ...string) st.Harness {
	t.Helper()
	h, lines := st.New(t), []string{}
	for _, id := range ids {
		lines = append(lines, st.Answer(id, "Acme", 77))
	}
	h.LoadAnswers(expect.Expectations{InSource: []string{"/total"}}, lines...)
	return h
}

func TestOneStepInTheColleaguesName(t *testing.T) {
	h := st.New(t, st.Accepted, st.Dollars, st.TwoDates, st.NoAnswer, st.TwoFaults, st.Dollars)
	before := h.Snapshot()
	s := handOut(h, "")
	s.put("Records", 1, cells{"currency": text("usd"), "Decision": text(" Approve")})
	s.decide(2, "b", "approve")
	s.put("Records", 3, cells{"Decision": text("discard"), "Your note": text("not an order")})
	s.put("Records", 4, cells{"total": text("264,78")})
	s.decide(5, "", "discard")
	// The last row is deleted, and the others are sorted.
	s.sheets["Records"] = s.sheets["Records"][:5]
	slices.Reverse(s.sheets["Records"][1:])
	s.handBack(4)
	h.WantValue(2, approved, `{"currency":"USD","total":3}`)
	h.WantValue(3, approved, `{"currency":"USD","total":4,"issued":"2026-04-03"}`)
	h.WantValue(5, open, `{"currency":"US Dollars","total":264.78}`)
	h.WantMatches("state:discarded by:dana", 4)
	st.Equal(t, h.Read(4).Note, "not an order")

	after := h.Content()
	s.handBack(0)
	st.Equal(t, h.Content(), after)
	st.Equal(t, h.MustUndo().User, "dana")
	st.Equal(t, h.Snapshot(), before)
	s.handBack(4)
}

func TestAnInventedValueCanBeLeftEmptyByAChoice(t *testing.T) {
	h := doubted(t, "a")
	options := st.WithSchema(`{"properties":{"vendor":{"type":["string","null"]},"currency":{"type":"string"}},"required":["vendor"]}`)
	options.Settings = st.WithExpectations(expect.Expectations{InSource: []string{"/vendor"}}).Settings
	h.Recheck("", options)
	s := handOut(h, "")
	s.decide(1, "A", "approve")
	s.handBack(1)
	h.WantValue(1, approved, `{"currency":"USD","total":77,"vendor":null}`)
}

func TestCells(t *testing.T) {
	const schema = `{"properties": {"s": {"type": "string"}, "n": {"type": "number"}, "b": {"type": "boolean"},
		"d": {"type": "string", "format": "date"}, "maybe": {"type": ["string", "null"]}, "any": {}}}`
	const same, refused = "", "refused"
	for _, c := range []struct {
		key, old string
		cell     cell
		want     string
	}{
		{"s", `"007"`, number("7"), same},
		{"s", `"12345678901234567890"`, number("1.23456789012346E+19"), same},
		{"s", `"1,5"`, number("1.5"), same},
		{"s", `"03/04/2026"`, date("2026-03-04"), same},
		{"s", `"TRUE"`, cell{"b", "1"}, same},
		{"s", `" a\r\nb "`, text("a\nb"), same},
		{"s", `"_x0041_"`, text("A"), same},
		{"s", `""`, cell{}, same},
		{"s", `"#N/A"`, cell{"e", "#N/A"}, same},
		{"n", `12.50`, number("12.5"), same},
		{"n", `-0.0`, number("0"), same},
		{"n", `1234.5`, text("1.234,50"), same},
		{"n", `1.234`, text("1,234"), same},
		{"n", `0.3`, number("0.30000000000000004"), same},
		{"n", `12345678901234567890`, number("1.23456789012346E+19"), same},
		{"d", `"2026-03-04"`, number("46085"), same},
		{"d", `"2026-03-04"`, text("04.03.2026"), same},
		{"b", `true`, text("TRUE"), same},
		{"b", `false`, cell{"f", "FALSE()"}, same},
		{"any", `{}`, cell{}, same},

		{"s", `"007"`, text("7"), `"7"`},
		{"s", `"007"`, number("8"), `"8"`},
		{"s", `"a"`, text("=1+1"), `"=1+1"`},
		{"s", `"a"`, text("null"), `"null"`},
		{"s", `"12345678901234567890"`, text("12345678901234567891"), `"12345678901234567891"`},
		{"n", `12345678901234567890`, text("12345678901234567891"), `12345678901234567891`},
		{"n", `12.5`, number("-12.5"), `-12.5`},
		{"n", `12.5`, text("-12,50"), `-12.50`},
		{"n", `1`, number("542.9500000000001"), `542.95`},
		{"n", `"1,234"`, number("1234"), `1234`},
		{"d", `"03/04/2026"`, date("2026-04-03"), `"2026-04-03"`},
		{"d", `"2026-03-04"`, text("18.11.2026"), `"2026-11-18"`},
		{"b", `true`, text("no"), `false`},
		{"maybe", `"x"`, cell{}, `null`},
		{"maybe", `null`, text("0042"), `"0042"`},
		{"maybe", `null`, number("42"), `"42"`},
		{"any", `1`, number("2"), `2`},
		{"any", `"1"`, text("2"), `"2"`},

		{"n", `1`, text("12 or 13"), refused},
		{"n", `1`, text("1,234"), refused},
		{"n", `1`, cell{"f", "1+1"}, refused},
		{"d", `"2026-01-01"`, text("03/04/2026"), refused},
		{"s", `"a"`, cell{"e", "#REF!"}, refused},
		{"s", `"a"`, number("1.23456789012346E+19"), refused},
		{"s", `"` + strings.Repeat("a", 40_000) + `"`, text("b"), refused},
	} {
		t.Run(c.key+" "+c.cell.text, func(t *testing.T) {
			h := under(t, schema, `{"`+c.key+`":`+c.old+`}`)
			s := handOut(h, "record:1")
			*s.at("Records", 1, c.key) = c.cell
			if c.want == same {
				s.handBack(0)
				return
			}
			s.decide(1, "", "approve")
			if c.want == refused {
				s.handBack(0, c.key+": ")
				return
			}
			s.handBack(1)
			h.WantValue(1, approved, `{"`+c.key+`":`+c.want+`}`)
		})
	}
}

func TestAnUntouchedWorkbookChangesNothing(t *testing.T) {
	h := under(t, `{}`, `{"Decision":"discard","record":9,"":1," a":2,"A":3,"*":[1],"a/b":{"c":null},"l":[[1,null],{},{"m":[]},"x"]}`,
		`{"a/b":"x","l":{"k":"`+strings.Repeat("🙂", 20_000)+`"}}`, `[1,{"a":2}]`, st.NoAnswer, st.DollarsCut)
	s := handOut(h, "batch:1")
	s.handBack(0)
	plan := st.Must(importer.Plan(t.Context(), h.Store, s.path, "dana", nil))
	st.Check(t, h.Apply(t.Context(), plan))
	st.Equal(t, plan.Outcome, store.Outcome{Matched: 5})
}

func TestItems(t *testing.T) {
	const schema = `{"properties": {"lines": {"type": "array", "items": {"type": "object", "required": ["qty", "unit"], "properties": {
		"qty": {"type": "number"}, "unit": {"type": ["string", "null"]}, "tags": {"type": "array", "items": {"type": "string"}}}}}}}`
	h := under(t, schema, `{"lines":[{"qty":1,"unit":"kg"},{"qty":2,"unit":"kg","tags":["a","b"]},{"qty":3,"unit":"kg"},{"qty":4,"unit":"kg"}]}`, `{}`, `{}`)
	s := handOut(h, "record:1,2")
	s.put("lines", 1, cells{"Decision": text("remove")})
	s.put("lines", 3, cells{"qty": number("30")})
	s.put("lines", 5, cells{"Record": number("1"), "Item": text("new"), "qty": text("5,5")})
	s.put("lines", 6, cells{"Record": number("2"), "Item": text("New"), "qty": number("1"), "unit": text("m")})
	s.sheets["lines"] = append(s.sheets["lines"], slices.Clone(s.sheets["lines"][2]))
	s.put("lines", 7, cells{"Item": text("new 3"), "qty": number("2.5")})
	s.put("lines", 8, cells{"Record": number("3"), "Item": text("new"), "qty": number("1")})
	s.sheets["lines"] = slices.Delete(s.sheets["lines"], 4, 5)
	s.put("lines.tags", 1, cells{"value": {}})
	s.put("lines.tags", 3, cells{"Record": number("1"), "Item": text("new 2"), "value": text("c")})
	s.put("lines.tags", 4, cells{"Record": number("1"), "Item": text("new 4>1"), "value": text("d")})
	s.decide(1, "", "approve")
	s.handBack(2, "3: sheet lines, row 8 adds an item to it, but it has no row of its own")
	h.WantValue(1, approved, `{"lines":[{"qty":2,"unit":"kg","tags":["b","c"]},{"qty":2.5,"unit":"kg"},{"qty":30,"unit":"kg"},`+
		`{"qty":4,"unit":"kg","tags":["d"]},{"qty":5.5,"unit":null}]}`)
	h.WantValue(2, open, `{"lines":[{"qty":1,"unit":"m"}]}`)
	s.handBack(0, "3: ")
}

func TestChoicesOfAnyKindOfDoubt(t *testing.T) {
	const value = `{"currency":"USD","total":4,"lines":[{"qty":1},{"qty":3}]}`
	h := st.New(t, value)
	offering := func(path, value string) engine.Doubt {
		return engine.Doubt{Kind: expect.NotInSource, Path: path, Message: "look", Choices: []expect.Choice{{Value: json.RawMessage(value)}}}
	}
	doubts := []engine.Doubt{offering("/vendor", `"Acme"`), offering("/lines/0", `{"qty":2}`), offering("/lines/1/qty", `-3`), offering("/lines/2", `{"qty":4}`)}
	st.Check(t, h.Apply(t.Context(), st.Must(h.Plan(t.Context(), h.Where(""), store.Step{Action: store.ActionEdit, Revise: func(*store.Record) (store.Revision, error) {
		return store.Revision{Edited: store.Edited{Edit: st.Raw(value), Doubts: doubts}}, nil
	}}))))
	s := handOut(h, "")
	st.Equal(t, s.at("Records", 1, "What to check").text,
		"vendor: look\nChoice A: Acme\n\nlines 1: look\nChoice B: qty 2\n\nlines 2, qty: look\nChoice C: -3\n\nlines 3: look\nChoice D: add qty 4")
	st.Equal(t, s.at("lines", 2, "What to check").text, "lines 2, qty: look\nChoice C: -3")

	s.decide(1, "E", "approve")
	s.handBack(0, `it has no choice "E"`)
	s.decide(1, "d, c B a", "approve")
	*s.at("Records", 1, "vendor") = text("Other")
	s.handBack(0, "choice A and another choice or edit change the same value")
	*s.at("Records", 1, "vendor") = text("Acme")
	s.handBack(1)
	h.WantValue(1, approved, `{"currency":"USD","total":4,"lines":[{"qty":2},{"qty":-3},{"qty":4}],"vendor":"Acme"}`)
}

func TestOnlyShownDoubtsAreOverruled(t *testing.T) {
	h := doubted(t, "a", "b", "c", "d")
	s := handOut(h, "")
	s.decide(1, "", "approve")
	s.put("Records", 2, cells{"total": number("2"), "Decision": text("approve")})
	s.put("Records", 3, cells{"total": number("78"), "Decision": text("approve")})
	s.decide(4, "", "approve")
	h.Recheck("record:4", st.WithExpectations(expect.Expectations{InSource: []string{"/total"}, Holds: map[string]string{"small": "total < 50"}}))
	s.handBack(4)
	s.handBack(0)
	h.WantMatches("state:approved", 1, 2)
	st.Equal(t, [2]int{len(h.Read(1).Overruled), len(h.Read(2).Overruled)}, [2]int{1, 0})
	h.WantMatches("doubt:not-in-source state:open", 3)
	h.WantMatches("doubt:does-not-hold state:open", 4)

	// The same person may go on with the same workbook, and still has not seen the doubt about 78.
	*s.at("Records", 3, "Your note") = text("sure")
	s.handBack(1)
	h.WantMatches("state:approved", 1, 2)
	*s.at("Records", 3, "total") = number("3")
	s.handBack(1)
	h.WantMatches("state:approved", 1, 2, 3)
}

func TestRejectsGoThroughTheGate(t *testing.T) {
	h := st.New(t, st.CutOff, st.CutOff, st.CutOff, st.NoAnswer, st.Dollars, st.CutOff)
	h.Decide("record:6", review.Edit(`{"currency":"EUR","total":12}`))
	s := handOut(h, "")
	s.decide(1, "", "approve")
	s.put("Records", 2, cells{"currency": text("EUR"), "Decision": text("approve")})
	s.put("Records", 3, cells{"total": number("120"), "Choice": text("A"), "Decision": text("approve")})
	s.put("Records", 4, cells{"currency": text("EUR"), "total": number("1"), "Decision": text("approve")})
	s.decide(5, "", "ok")
	s.decide(6, "", "approve")
	s.handBack(2, "1: the response ends", "2: the response ends", `5: sheet Records, row 6: "ok" is neither`, "6: the response ends")
	h.WantValue(3, approved, `{"currency":"USD","total":120}`)
	h.WantValue(4, approved, `{"currency":"EUR","total":1}`)
}

func TestAMissingKeyCanBeLeftEmpty(t *testing.T) {
	h := under(t, `{"properties": {"due": {"type": ["string", "null"]}}, "required": ["due"]}`, `{"n":1}`)
	s := handOut(h, "")
	s.decide(1, "A", "approve")
	s.handBack(1)
	h.WantValue(1, approved, `{"n":1,"due":null}`)
}

func TestAnswersOfOneDocument(t *testing.T) {
	h := st.New(t)
	h.LoadAnswers(expect.Expectations{}, st.Answer("a", "Acme", 1), st.Answer("a", "Acme", 2), st.Answer("b", "Acme", 1), st.Answer("b", "Acme", 1))
	s := handOut(h, "record:1,2,3")
	if got := s.at("Records", 1, "What to check").text; !strings.Contains(got, "record 2 has 2") || !strings.Contains(got, "Choice A: 2\n     The document says: ") {
		t.Error(got)
	}
	s.decide(1, "A", "approve")
	s.decide(3, "", "discard")
	s.handBack(3)
	h.WantMatches("state:approved /total:2", 1)
	h.WantMatches("state:discarded", 3, 4)
	s.handBack(0)
}

func TestRecordsThatChangedSince(t *testing.T) {
	h := doubted(t, "a", "b", "c", "d", "e", "f")
	s, bob := handOut(h, ""), h.As("bob")
	bob.Decide("record:1", review.Set("/total", st.Raw("1")))
	bob.Decide("record:2,3", review.Discard())
	bob.Decide("record:4", review.Note("wait"))
	st.Check(t, upkeep.Purge(t.Context(), h.Store, h.Where("record:5")))
	for _, row := range []int{1, 2, 4, 5, 6} {
		s.decide(row, "", "approve")
	}
	refusals := []string{"1: bob has changed it since the workbook was written (set, ", "2: bob has", "4: bob has", "5: the store has no such record"}
	s.handBack(1, refusals...)
	h.WantMatches("state:discarded", 2, 3)

	bob.Decide("record:6", review.Reopen())
	s.handBack(0, append(refusals, "6: bob has")...)
}

func TestWorkbooksThatAreRefusedWhole(t *testing.T) {
	const order = `{"currency":"US Dollars","total":3,"lines":[{"qty":1},{"qty":2}]}`
	for want, damage := range map[string]func(*spreadsheet){
		"row 2: its Record does not fit":   func(s *spreadsheet) { *s.at("Records", 1, "Record") = number("2") },
		"row 3: its Record does not fit":   func(s *spreadsheet) { *s.at("Records", 2, "seam_key") = cell{} },
		"row 3: it has no number":          func(s *spreadsheet) { *s.at("Records", 2, "Record") = cell{} },
		"row 2: its Record and Item":       func(s *spreadsheet) { *s.at("lines", 1, "Item") = text("2") },
		"row 6: its Record and Item":       func(s *spreadsheet) { s.put("lines", 5, cells{"Record": number("1"), "Item": text("3")}) },
		"row 3: its Record and Item":       func(s *spreadsheet) { *s.at("lines", 2, "Item") = text("new one") },
		"row 4 is a copy of row 2":         func(s *spreadsheet) { s.sheets["Records"] = append(s.sheets["Records"], s.sheets["Records"][1]) },
		"Records has no column seam_key":   func(s *spreadsheet) { *s.at("Records", 0, "seam_key") = cell{} },
		"Records has no column total":      func(s *spreadsheet) { *s.at("Records", 0, "total") = text("Sum") },
		"has two columns total":            func(s *spreadsheet) { *s.at("Records", 0, "File") = text("Total") },
		"lines has lost its headings":      func(s *spreadsheet) { s.sheets["lines"] = nil },
		"its hidden sheet seam has been c": func(s *spreadsheet) { s.sheets["seam"][1][0] = text("x") },
	} {
		s := handOut(st.New(t, order, order), "")
		damage(s)
		_, err := s.plan(s.h)
		st.WantError(t, err, want)
	}
	h := st.New(t, order)
	_, err := handOut(h, "").plan(st.New(t, order))
	st.WantError(t, err, "written from another store")

	earlier := h.Content()
	h.Decide("", review.Set("/total", st.Raw("4")))
	s := handOut(h, "")
	st.Check(t, os.WriteFile(h.Path(), earlier, 0o600))
	_, err = s.plan(h)
	st.WantError(t, err, "newer than the store")
	h.Decide("", review.Set("/total", st.Raw("5")))
	s.handBack(0, "another copy of the store")
}

func TestColumnsMayMoveAndRowsBeAdded(t *testing.T) {
	h := st.New(t, st.Dollars)
	s := handOut(h, "")
	s.decide(1, "A", "approve")
	for _, row := range s.sheets["Records"] {
		slices.Reverse(row)
	}
	s.sheets["Records"][1][0] = text("a remark beside the table")
	s.sheets["Records"] = slices.Insert(s.sheets["Records"], 0, []cell{text("Week 12")}, nil)
	s.handBack(1)
	h.WantValue(1, approved, `{"currency":"USD","total":3}`)
}

// FuzzCells puts any two texts anywhere. The store must verify afterwards, and a second import change nothing.
func FuzzCells(f *testing.F) {
	f.Add(uint16(36), "EUR", uint16(34), "approve")
	f.Add(uint16(211), "new 1", uint16(33), "A B")
	f.Add(uint16(93), "a", uint16(96), "[1]")
	f.Fuzz(func(t *testing.T, first uint16, a string, second uint16, b string) {
		s := handOut(st.New(t, st.TwoFaults, st.DollarsCut, st.NoAnswer, `{"lines":[{"qty":"x"},3]}`), "")
		rows := slices.Concat(s.sheets["Records"], s.sheets["lines"])
		for place, c := range map[uint16]cell{first: text(a), second: text(b)} {
			row := rows[int(place)/len(rows[0])%len(rows)]
			row[int(place)%len(row)] = c
		}
		for round := range 2 {
			plan, err := s.plan(s.h)
			if err != nil {
				return
			}
			st.Check(t, s.h.Apply(t.Context(), plan))
			st.Equal(t, round*plan.Outcome.Changed, 0)
		}
	})
}
