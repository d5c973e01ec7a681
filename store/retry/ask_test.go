package retry

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seam/seam/engine/reask/provider"
	fake "github.com/seam/seam/engine/reask/provider/providertest"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/input/paper"
	"github.com/seam/seam/store/internal/index"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

// withDocuments returns a store that has eight answers, with no ids, under each schema.
func withDocuments(t *testing.T, schemas ...string) *store.Store {
	t.Helper()
	s := must(store.OpenOrCreate(t.Context(), filepath.Join(t.TempDir(), "seam.db"), "ada"))(t)
	var lines strings.Builder
	for name := range strings.FieldsSeq("Nuts Bolts Pins Clips Tacks Screws Rivets Nails") {
		lines.WriteString(`{"source":"` + name + ` 7","response":"{\"total\":7}"}` + "\n")
	}
	for _, text := range schemas {
		profile := store.Profile{Schema: &schema.Source{Text: []byte(text)}}
		must(load.Run(t.Context(), s, load.Options{Path: "-", Input: input.Options{Stdin: strings.NewReader(lines.String())}, Profile: profile}))(t)
	}
	return s
}

func chosen(t *testing.T, s *store.Store, riskiest Riskiest, options Options) Documents {
	t.Helper()
	return must(AboutRecords(t.Context(), s, must(s.Select(t.Context(), filter.Filter{}))(t), riskiest, options))(t)
}

func countAll(t *testing.T, s *store.Store) store.Counts {
	t.Helper()
	return must(store.Read(t.Context(), s, func(tx *store.Tx) (store.Counts, error) { return tx.Counting()(tx.Index.LookUp(index.All)), nil }))(t)
}

const totalSchema = `{"properties":{"total":{"type":"number"}}}`

func TestAsk_FinishesAShareAcrossRuns(t *testing.T) {
	for _, kind := range []string{provider.OpenAI, provider.Anthropic} {
		s, server := withDocuments(t, totalSchema), fake.New(t, kind, fake.Answer(`{"total":7}`))
		for i, run := range []struct {
			percent        float64
			maxCalls, want int
		}{{50, 3, 3}, {50, 0, 1}, {50, 0, 0}, {75, 0, 2}, {100, 0, 2}, {100, 0, 0}} {
			options := Options{Endpoint: server.Endpoint, MaxCalls: run.maxCalls}
			asked := must(Ask(t.Context(), s, chosen(t, s, Riskiest{Percent: run.percent}, options), options))(t)
			if asked.Calls != run.want {
				t.Errorf("%s, run %d: got %d calls, want %d", kind, i, asked.Calls, run.want)
			}
		}
		if counts := countAll(t, s); counts.Approved != 8 || counts.Superseded != 8 {
			t.Errorf("%s: got %+v", kind, counts)
		}
	}
}

func TestAsk_KeepsEachSchemaApart(t *testing.T) {
	s := withDocuments(t, totalSchema, `{"properties":{"a":{},"b":{},"c":{}}}`)
	options := Options{Endpoint: fake.New(t, provider.OpenAI, fake.Answer(`{"total":7}`)).Endpoint}
	path := filepath.Join(t.TempDir(), "batch.jsonl")
	if _, err := WriteBatch(t.Context(), chosen(t, s, Riskiest{}, options), options, path); err == nil {
		t.Error("one batch took two schemas")
	}
	if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the batch's file: %v", err)
	}
	asked := must(Ask(t.Context(), s, chosen(t, s, Riskiest{}, options), options))(t)
	if len(asked.Loads) != 2 || asked.Loads[0].Records != 8 || asked.Loads[1].Records != 8 {
		t.Errorf("got %+v", asked)
	}
	if again := must(Ask(t.Context(), s, chosen(t, s, Riskiest{}, options), options))(t); again.Calls != 0 {
		t.Errorf("another run made %d calls", again.Calls)
	}
}

func TestAsk_PassesOverWhatIsDecidedMeanwhile(t *testing.T) {
	s := withDocuments(t, totalSchema)
	last := must(s.SelectNumbers(t.Context(), 8))(t)
	decide := func(w http.ResponseWriter, r *http.Request, kind string) {
		if _, err := review.Decide(t.Context(), s, last, review.Discard()); err != nil {
			t.Error(err)
		}
		fake.Refusal()(w, r, kind)
	}
	options := Options{Endpoint: fake.New(t, provider.OpenAI, decide, fake.CutOff(`{"tot`)).Endpoint, Concurrency: 1}
	asked := must(Ask(t.Context(), s, chosen(t, s, Riskiest{}, options), options))(t)
	if asked.Calls != 7 || asked.Skipped[errDecided.Error()] != 1 {
		t.Errorf("got %+v", asked)
	}
	// A second answer that is no use leaves the first standing, and was paid for all the same.
	again := must(Ask(t.Context(), s, chosen(t, s, Riskiest{}, options), options))(t)
	if counts := countAll(t, s); counts.Approved != 7 || again.Calls != 0 {
		t.Errorf("got %+v, and %d calls more", counts, again.Calls)
	}
}

func TestAsk_NamesTheFiguresThatAModelInvents(t *testing.T) {
	dir, s := t.TempDir(), withDocuments(t)
	for i := range 12 {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".txt")), fmt.Appendf(nil, "Order %d of 3 May 2026, with 17.50 tax", 100+i), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	folder := must(paper.Open(dir))(t)
	defer folder.Close() //nolint:errcheck // it is only read
	text := `{"properties":{"issued":{"type":"string","format":"date"},"tax":{"type":"number"},"summary":{"type":"string"},
		"total":{"anyOf":[{"type":"number"},{"type":"null"}]},"due":{"anyOf":[{"type":"string","format":"date"},{"type":"null"}]}}}`
	loading := load.Options{Profile: store.Profile{SchemaName: "order.json", Schema: &schema.Source{Text: []byte(text)}}, Input: input.Options{Sources: dir}}
	loading.Config = must(config.Read("", dir))(t)
	server := fake.New(t, provider.OpenAI, fake.Answer(`{"issued":"5000-10-10","tax":17.5,"summary":"Goods","total":3969.4,"due":"1234-12-25"}`))
	asked := must(Ask(t.Context(), s, must(AboutFiles(t.Context(), s, folder, loading))(t), Options{Endpoint: server.Endpoint}))(t)
	var paths []string
	for _, field := range asked.Unfounded {
		paths = append(paths, field.Path)
	}
	if got := strings.Join(paths, " "); got != "/issued /total /due" {
		t.Errorf("got %q from %+v", got, asked)
	}
}
