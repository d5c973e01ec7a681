package recordview

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/expect"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/input"
	"github.com/seam/seam/store/load"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
)

const (
	shortAnswer = `{"due":null,"lines":[{"name":"Toner","amount":10}],"net":60}`
	page        = "Order    PO-7\nDue      17.10.2026\nToner    10,00\nPaper    20,00\nTape     30,00\nCarried  10,00\nNet      60,00"
)

// doubt is of a kind that the console has never heard of.
func doubt(path string, choices ...string) engine.Doubt {
	d := engine.Doubt{Kind: "new-kind", Path: path, Message: "in doubt"}
	for _, choice := range choices {
		d.Choices = append(d.Choices, expect.Choice{Value: json.RawMessage(choice)})
	}
	return d
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// viewWith shows shortAnswer as if it had some doubts.
func viewWith(t *testing.T, doubts ...engine.Doubt) *View {
	t.Helper()
	s := must(store.OpenOrCreate(t.Context(), filepath.Join(t.TempDir(), "seam.db"), "ana"))
	line := must(json.Marshal(map[string]string{"id": "a", "response": shortAnswer, "source": page}))
	profile := store.Profile{SchemaName: "any", Schema: new(must(schema.Compile([]byte(`{}`))).Source())}
	must(0, json.Unmarshal([]byte(`{"holds": {"adds-up": "sum(lines, .amount) == net"}}`), &profile.Settings.Expect))
	must(load.Run(t.Context(), s, load.Options{Path: "-", Input: input.Options{Stdin: strings.NewReader(string(line))}, Profile: profile}))
	record := must(s.Record(t.Context(), 1))
	record.Doubts = doubts
	v := New(shell.New(t.Context(), nil, s, nil, nil), nil)
	v.show(must(layOut(t.Context(), v.shell, record, 0, true)))
	return v
}

func TestADoubtHasARowAndItsChoiceANumber(t *testing.T) {
	for _, c := range []struct {
		doubt engine.Doubt
		want  []string
	}{
		{doubt("/due", `"2026-10-17"`), []string{">? due    null", "Due    1 17.10.2026"}},
		{doubt("/order", `"PO-7"`), []string{">? order  missing", "Order  1 PO-7"}},
		{doubt("/lines/0/unit", `"Tape"`), []string{"unit    missing", "¹Tape"}},
		{doubt("/lines/1", `{"name":"Paper","amount":20}`), []string{">? │ 1  missing", "¹Paper", `1  "Paper" 20`}},
		{doubt("/lines/1"), []string{">? │ 1  missing", "e fills it in"}},
		{doubt("/net", "20", "30"), []string{"Paper  1 20,00", "Tape   2 30,00"}},
	} {
		v, canvas := viewWith(t, c.doubt), paint.NewCanvas(paint.NewTheme(lipgloss.NewRenderer(io.Discard), paint.Unknown))
		v.Draw(v.Split(canvas.Reset(80, 21)))
		for _, want := range c.want {
			if screen := ansi.Strip(canvas.String()); !strings.Contains(screen, want) {
				t.Errorf("no %q in\n%s", want, screen)
			}
		}
		if got := v.shown.current().Path; got != c.doubt.Path {
			t.Errorf("the cursor is on %s, want %s", got, c.doubt.Path)
		}
		for _, p := range v.shown.picks {
			if got := v.shown.trial.With(p.path, store.Tree(p.value)).At(p.path); got == nil || string(got.JSON()) != string(p.value) {
				t.Errorf("%s cannot be put at %s", p.value, p.path)
			}
		}
	}
}

func TestAHintIsWeakerThanADoubtAndOutlastsAnotherEdit(t *testing.T) {
	v := viewWith(t)
	record := v.Record()
	record.State, record.Result.Doubts = store.StateApproved, nil
	record.Result.Hints = []engine.Doubt{doubt("/net", "10"), doubt("/due", `"2026-10-17"`)}
	for i := range record.Result.Hints {
		record.Result.Hints[i].Kind = expect.WrongPlace
	}
	v.showNone(nil)
	v.show(must(layOut(t.Context(), v.shell, record, 0, true)))
	canvas := paint.NewCanvas(paint.NewTheme(lipgloss.NewRenderer(io.Discard), paint.Unknown))
	v.Draw(v.Split(canvas.Reset(80, 21)))
	for _, want := range []string{"¿ net", "Only a hint: wrong-place  1 of 2", "1  10  in the source"} {
		if screen := ansi.Strip(canvas.String()); !strings.Contains(screen, want) {
			t.Errorf("no %q in\n%s", want, screen)
		}
	}
	record.State, record.Edit = store.StateOpen, json.RawMessage(strings.Replace(shortAnswer, "60", "10", 1))
	if left := review.HintsOf(record); len(left) != 1 || left[0].Path != "/due" {
		t.Errorf("after an edit of /net, the hints are %v", left)
	}
}
