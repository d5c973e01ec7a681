package learn_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect/propose"
	"github.com/seam/seam/schemas"
	"github.com/seam/seam/schemas/config"
	"github.com/seam/seam/schemas/sample"
	"github.com/seam/seam/store"
	st "github.com/seam/seam/store/internal/storetest"
	"github.com/seam/seam/store/learn"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
)

// folder is a store, with a seam.toml and a schema beside it.
type folder struct {
	st.Harness
	noLearn bool
	config  *config.File
}

// newFolder has the bundled invoice schema, with a rating and a summary added.
func newFolder(t *testing.T, settings string) folder {
	t.Helper()
	h := st.New(t)
	invoice := string(st.Must(schemas.Load(sample.Schema)).JSON())
	var document map[string]json.RawMessage
	st.Check(t, json.Unmarshal([]byte(invoice), &document))
	document["properties"] = append([]byte(`{"rating":{"type":"integer"},"summary":{"type":"string"},`), document["properties"][1:]...)
	h.Write("invoice.json", string(st.Must(json.Marshal(document))))
	return folder{h, true, st.Must(config.Read(h.Write("seam.toml", settings)))}
}

func (f folder) load(name string, batch sample.Batch, locale string) (lines []sample.Line) {
	var text strings.Builder
	for line := range batch.Lines() {
		opinion := fmt.Sprintf(`{"rating":%d,"summary":"An invoice for some goods, filed as %s.",`, 1+len(lines)*7%5, line.ID)
		line.Response = opinion + line.Response[1:]
		text.Write(append(st.Must(json.Marshal(line)), '\n'))
		lines = append(lines, line)
	}
	setup := st.Must(f.config.Setup(strings.Replace(f.config.Path(), "seam.toml", "invoice.json", 1)))
	setup.Settings.Locale = locale
	st.Must(load.Run(f.T.Context(), f.Store, load.Options{Path: f.Write(name, text.String()), Profile: store.ProfileOf(setup), Again: true, NoLearn: f.noLearn}))
	return lines
}

func (f folder) survey(size int) *learn.Survey {
	return &st.Must(learn.Run(f.T.Context(), f.Store, f.Where(""), f.config, size))[0]
}

func (f folder) takeSure() {
	survey := f.survey(learn.FullSample)
	st.Must(learn.Take(f.T.Context(), f.Store, []learn.Choice{{Survey: survey, Proposals: survey.Sure(), Teaches: true}}, nil))
}

func TestInvoicesInSeveralStyles_AreHeldJustIfFalse(t *testing.T) {
	for _, count := range []int{42, 1400} {
		f := newFolder(t, "")
		lines := f.load("batch.jsonl", sample.Batch{Seed: uint64(count), Count: count, False: count / 14, Styles: true}, "")
		f.takeSure()
		var caught, held propose.Share
		doubted := f.Where("has:doubt state:open")
		for i, line := range lines {
			share := &held
			if line.Falsehood != "" {
				share = &caught
			}
			if _, isDoubted := doubted.Find(i + 1); isDoubted {
				share.Part++
			}
			share.Whole++
		}
		t.Logf("%d invoices: caught %v, held %v", count, caught, held)
		settings := string(st.Must(os.ReadFile(f.config.Path())))
		if caught.Fraction() < 0.98 || held.Part > 0 || strings.Contains(settings, "rating") || strings.Contains(settings, "summary") {
			t.Errorf("%d invoices: caught %v and held %v by\n%s", count, caught, held, settings)
		}
	}
}

func TestTake_KeepsWhatIsThereAndIsOneStep(t *testing.T) {
	const mine = "[schemas.\"invoice.json\".expect] # mine\nin_source = [\n  \"/total\",\n] # why\n\n[schemas.\"invoice.json\".expect.holds]\npositive = \"total > 0\"\n"
	f := newFolder(t, mine)
	f.load("first.jsonl", sample.Batch{Seed: 1, Count: 60, False: 5, Sources: true}, "de-DE")
	f.load("second.jsonl", sample.Batch{Seed: 2, Count: 20, Sources: true}, "en-US")
	before := f.Snapshot()
	f.takeSure()
	settings := string(st.Must(os.ReadFile(f.config.Path())))
	for _, part := range []string{"# mine\nin_source = ['/total', '/number'", "] # why\nunique = ", "positive = \"total > 0\"\n", "lines-add-up = "} {
		if !strings.Contains(settings, part) {
			t.Errorf("no %q in\n%s", part, settings)
		}
	}
	st.Equal(t, f.Where("has:doubt").Len(), 5)
	st.Equal(t, st.Must(f.Profile(t.Context(), f.Read(1))).Settings.Locale, "de-DE")
	st.Equal(t, st.Must(f.Profile(t.Context(), f.Read(80))).Settings.Locale, "en-US")
	if again := f.survey(learn.FullSample); len(again.Proposals) > 0 || again.Unapplied {
		t.Errorf("a second survey gives %+v", again)
	}
	f.MustUndo()
	st.Equal(t, f.Snapshot(), before)
	st.Equal(t, f.survey(learn.FullSample).Unapplied, true)
}

func TestTake_RemovesExpectationsAndKeepsTheRest(t *testing.T) {
	const head, holds = "[schemas.\"invoice.json\".expect]\n", "[schemas.\"invoice.json\".expect.holds]\npositive = \"total > 0\"\n"
	f := newFolder(t, head+"in_source = [\"/total\", \"/number\"] # why\nunique = [\"/vendor\", \"/number\"]\n"+holds+"never = \"total < 0\"\n")
	f.load("batch.jsonl", sample.Batch{Seed: 1, Count: 20, Sources: true}, "")
	st.Equal(t, f.Where("has:doubt").Len(), 20)
	removed := engine.Expectations{InSource: []string{"/total"}, Unique: []string{"/vendor", "/number"}, Holds: map[string]string{"never": "total < 0"}}
	st.Must(learn.Take(t.Context(), f.Store, []learn.Choice{{Survey: f.survey(learn.FullSample), Removed: removed}}, nil))
	st.Equal(t, string(st.Must(os.ReadFile(f.config.Path()))), head+"in_source = ['/number'] # why\n"+holds)
	st.Equal(t, f.Where("has:doubt").Len(), 0)
}

func TestTake_ChangesNothingIfItCannotRemove(t *testing.T) {
	const inline = "[schemas.\"invoice.json\".expect]\nholds = {never = \"total < 0\"}\n"
	f := newFolder(t, inline)
	f.load("batch.jsonl", sample.Batch{Seed: 1, Count: 20}, "")
	survey := f.survey(learn.FullSample)
	_, err := learn.Take(t.Context(), f.Store, []learn.Choice{{Survey: survey, Removed: survey.Expected}}, nil)
	st.WantError(t, err, "remove it in an editor")
	st.Equal(t, f.Where("has:doubt").Len(), 20)
}

func TestRun_SamplesWholeDocumentsAcrossBatches(t *testing.T) {
	f := newFolder(t, "")
	batch := sample.Batch{Seed: 1, Count: 600, Sources: true}
	f.load("first.jsonl", batch, "")
	f.load("second.jsonl", batch, "")
	survey := f.survey(100)
	if compared := survey.Fields[0].Agree; survey.Sampled > 200 || 2*compared.Whole != survey.Sampled || compared.Part != compared.Whole {
		t.Errorf("%d were read, and gave %+v", survey.Sampled, compared)
	}
}

func TestTake_RemovesFromTheTableOfAnEarlierVersion(t *testing.T) {
	const head = "[schemas.\"invoice.json\".expect.holds]\npositive = \"total > 0\"\n"
	f := newFolder(t, head+"never = \"total < 0\"\n")
	f.load("batch.jsonl", sample.Batch{Seed: 1, Count: 20}, "")
	earlier := st.Must(os.ReadFile(strings.Replace(f.config.Path(), "seam.toml", "invoice.json", 1)))
	later := st.Must(f.config.Setup(f.Write("invoice-v2.json", strings.Replace(string(earlier), `"rating"`, `"vat_id":{},"rating"`, 1))))
	options := review.RecheckOptions{Schema: later.Schema, SchemaName: later.Name, Config: f.config}
	st.Check(t, f.Apply(t.Context(), st.Must(review.PlanRecheck(t.Context(), f.Store, f.Where(""), options))))
	st.Equal(t, f.Where("has:doubt").Len(), 20)

	removed := engine.Expectations{Holds: map[string]string{"never": "total < 0"}}
	st.Must(learn.Take(t.Context(), f.Store, []learn.Choice{{Survey: f.survey(learn.FullSample), Removed: removed}}, nil))
	text := string(st.Must(os.ReadFile(f.config.Path())))
	st.Equal(t, strings.HasPrefix(text, head) && !strings.Contains(text, "never"), true)
	st.Equal(t, f.Where("has:doubt").Len(), 0)
}
