package review_test

import (
	"encoding/json"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/review"
)

func trialOf(t *testing.T, schemaText, expected, value, source string) review.Trial {
	t.Helper()
	var settings engine.Settings
	st.Check(t, json.Unmarshal([]byte(expected), &settings.Expect))
	judge := st.Must(engine.New(st.Must(schema.Compile([]byte(schemaText))), settings))
	return review.Trial{Engine: judge, Response: engine.Response{Source: source}, Value: store.Tree([]byte(value))}
}

func TestFirstChoices_AddEveryMissingItemAndSpareASumThatThenHolds(t *testing.T) {
	doubt := func(path string, choices ...string) engine.Doubt {
		d := engine.Doubt{Path: path}
		for _, choice := range choices {
			d.Choices = append(d.Choices, expect.Choice{Value: json.RawMessage(choice)})
		}
		return d
	}
	trial := trialOf(t, `{}`, `{"holds": {"adds-up": "sum(lines, .amount) == net"}}`, `{"due":null,"lines":[{"name":"Toner","amount":10}],"net":60}`, "")
	groups := review.ByPath([]engine.Doubt{
		doubt("/net", "10"), doubt("/due", `"2026-10-17"`, `"2026-01-01"`), doubt("/order", `"PO-7"`), doubt("/lines/0/name"),
		doubt("/lines/1", `{"name":"Paper","amount":20}`), doubt("/lines/1", `{"name":"Tape","amount":30}`), doubt("/lines/1"),
	})
	const want = `{"due":"2026-10-17","lines":[{"name":"Toner","amount":10},{"name":"Paper","amount":20},{"name":"Tape","amount":30}],"net":60,"order":"PO-7"}`
	if got, count := trial.FirstChoices(groups); string(got.JSON()) != want || count != 4 || trial.CountChoices(groups) != 5 {
		t.Errorf("%d of %d choices give %s", count, trial.CountChoices(groups), got.JSON())
	}
}

func TestFirstChoices_EmptyAMadeUpValueOnlyWhereTheSchemaAllowsNull(t *testing.T) {
	trial := trialOf(t, `{"properties": {"number": {"type": "string"}, "order": {}, "total": {}}}`, `{"in_source": ["/number", "/order", "/total"]}`,
		`{"number":"QX-77","order":"PO-123456","total":160.86}`, "Total 106.86")
	if got, _ := trial.FirstChoices(review.ByPath(trial.Doubts(trial.Value))); string(got.JSON()) != `{"number":"QX-77","order":null,"total":106.86}` {
		t.Errorf("got %s", got.JSON())
	}
}

func TestFirstChoices_AddAnItemOnceThoughTwoKindsOfDoubtMissIt(t *testing.T) {
	trial := trialOf(t, `{}`, `{}`, `{"lines":[{"qty":1}]}`, "")
	groups := review.ByPath([]engine.Doubt{
		{Kind: expect.Omitted, Path: "/lines/1", Choices: []expect.Choice{{Value: []byte(`{"qty":5}`)}}},
		{Kind: expect.Disagreement, Path: "/lines/1", Choices: []expect.Choice{{Value: []byte(`{"qty":5.0}`)}}},
	})
	if got, _ := trial.FirstChoices(groups); string(got.JSON()) != `{"lines":[{"qty":1},{"qty":5}]}` || trial.CountChoices(groups) != 1 {
		t.Errorf("%d choices give %s", trial.CountChoices(groups), got.JSON())
	}
}
