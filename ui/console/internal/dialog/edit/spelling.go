package edit

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/currency"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
)

// spellings reads the amounts and dates that a person types, by giving them to the engine as if a model
// had written them. It lasts for one dialog, and is safe for concurrent use.
type spellings struct {
	// page is some of the source, or "".
	page string
	// both have opposite conventions, and so give every reading.
	both [2]*engine.Engine
	// usual has, by key, the one of those that reads as the page writes, if the page shows that.
	usual map[string]*engine.Engine
	// local has the record's locale, or is nil.
	local *engine.Engine
	// chosen has the reading that the reviewer gave to a text in a field.
	chosen sync.Map
}

// question is a text in a field, which goes by its shape.
type question struct {
	text  string
	shape *schema.Shape
}

// The members of figureSchema.
const amountKey, dateKey = "amount", "date"

var figureSchema = sync.OnceValues(func() (*schema.Schema, error) {
	return schema.Compile([]byte(`{"type": "object", "properties": {"amount": {"type": "number"}, "date": {"type": "string", "format": "date"},
		"beside": {"type": "array", "items": {"type": "number"}}}}`))
})

// page returns as much of the source, around where the reviewer is looking, as can be searched within a key.
func (t Target) page() string {
	const reach = 16 << 10
	if t.Source == nil {
		return ""
	}
	text, at := t.Source.Text(), t.Source.Focus().Start
	return text[max(0, at-reach):min(len(text), at+reach)]
}

func (t Target) newSpellings(ctx context.Context, page string) (*spellings, error) {
	profile, err := t.Shell.Store.Profile(ctx, t.Record)
	if err != nil {
		return nil, err
	}
	return newSpellings(page, profile.Settings.Locale)
}

func newSpellings(page, locale string) (*spellings, error) {
	figures, err := figureSchema()
	var engines [3]*engine.Engine
	for i, name := range []string{"en-US", "de-DE", locale} {
		if err == nil && name != "" {
			engines[i], err = engine.New(figures, engine.Settings{Locale: name})
		}
	}
	if err != nil {
		return nil, err
	}
	s := &spellings{page: page, both: [2]*engine.Engine(engines[:2]), local: engines[2], usual: map[string]*engine.Engine{}}
	return s, s.learn(figures)
}

// learn finds how the page writes amounts and dates. The engine settles a response's two readings by its
// other figures, so it is given a text of each kind that has two, beside the figures of the page.
func (s *spellings) learn(figures *schema.Schema) error {
	const mostFigures = 200
	neutral, err := engine.New(figures, engine.Settings{})
	if err != nil {
		return err
	}
	var beside []string
	for word := range strings.FieldsSeq(s.page) {
		word = strings.TrimFunc(word, func(r rune) bool { return !unicode.IsDigit(r) })
		if strings.ContainsAny(word, ".,/-") && len(beside) < mostFigures {
			beside = append(beside, tree.Quote(word))
		}
	}
	for key, text := range map[string]string{amountKey: "1,234", dateKey: "01/02/2000"} {
		result := neutral.Judge(engine.Response{Text: fmt.Sprintf(`{%q: %q, "beside": [%s]}`, key, text, strings.Join(beside, ","))})
		read := store.Tree(store.Reading(result))
		for _, judge := range s.both {
			if read != nil && slices.ContainsFunc(readAs(judge, key, text), equalTo(read.At("/"+key))) {
				s.usual[key] = judge
			}
		}
	}
	return nil
}

func equalTo(value *tree.Node) func(tree.Node) bool {
	return func(other tree.Node) bool { return value != nil && tree.Equal(value, &other) }
}

// withSpellings opens a dialog that needs them.
func (t Target) withSpellings(open func(*spellings)) {
	page := t.page()
	t.Shell.Do("Opening", func(work *shell.Task) (func(), error) {
		reader, err := t.newSpellings(work, page)
		if err != nil {
			return nil, err
		}
		return func() { open(reader) }, nil
	})
}

// figureKey says whether a field takes an amount or a date. Where its schema allows any text, its value says.
func figureKey(field valueview.Field) string {
	types, old := field.Shape.Types(), field.Node
	if old == nil {
		old = &tree.Node{}
	}
	_, notDate := time.Parse(time.DateOnly, old.Text)
	switch {
	case types&(schema.Number|schema.Integer) != 0 && (types&schema.String == 0 || old.Kind == tree.Number):
		return amountKey
	case field.Shape.Format() == "date" || notDate == nil:
		return dateKey
	}
	return ""
}

// read returns the amounts or dates that a text may mean in a field. There are two only if nothing settles which.
func (s *spellings) read(text string, field valueview.Field) []tree.Node {
	const longest = 100
	key := figureKey(field)
	if key == "" || len(text) > longest {
		return nil
	}
	text = strings.TrimSpace(text)
	if value, _ := s.chosen.Load(question{text, field.Shape}); value != nil {
		chosen, _ := value.(tree.Node)
		return []tree.Node{chosen}
	}
	if parsed, err := engine.Parse(text); err == nil && parsed.Kind == tree.Number && key == amountKey && s.page == "" {
		return []tree.Node{parsed} // with no page to copy from, 1.234 is JSON
	}
	readings := slices.Concat(readAs(s.both[0], key, text), readAs(s.both[1], key, text))
	readings = slices.CompactFunc(readings, func(a, b tree.Node) bool { return tree.Equal(&a, &b) })
	return s.settle(text, prefer(readings, field.Shape.Valid))
}

// readAs returns the one reading of a text under an engine's locale, if it has one.
func readAs(judge *engine.Engine, key, text string) []tree.Node {
	if key == amountKey {
		text = letters.ReplaceAllStringFunc(text, asSymbol)
	}
	result := judge.Judge(engine.Response{Text: "{" + tree.Quote(key) + ":" + tree.Quote(text) + "}"})
	var value *tree.Node
	if result.Verdict != engine.Reject {
		value = store.Tree(result.Data).At("/" + key)
	}
	// A year of two digits is only a suggestion, as the century is a guess, but here a person sees how it was read.
	if len(result.Faults) == 1 && key == dateKey && len(result.Faults[0].Choices) == 1 && result.Faults[0].Choices[0].Locale != "" {
		value = store.Tree(result.Faults[0].Choices[0].Value)
	}
	if value == nil || value.Kind == tree.Null {
		return nil
	}
	return []tree.Node{*value}
}

var letters = regexp.MustCompile(`\pL+`)

// asSymbol makes a currency's code a symbol. The engine drops only the symbol, since a model may mean something by a code.
func asSymbol(word string) string {
	if _, err := currency.ParseISO(word); err == nil {
		return "€"
	}
	return word
}

// settle narrows the readings of a text: by how the page writes its other figures, then by what it has, then by the locale.
func (s *spellings) settle(text string, readings []tree.Node) []tree.Node {
	if len(readings) < 2 {
		return readings
	}
	key := amountKey
	if readings[0].Kind == tree.String {
		key = dateKey
	}
	agreesWith := func(judge *engine.Engine) func(*tree.Node) bool {
		return func(value *tree.Node) bool {
			return judge != nil && slices.ContainsFunc(readAs(judge, key, text), equalTo(value))
		}
	}
	page := source.New(s.page)
	readings = prefer(readings, agreesWith(s.usual[key]))
	readings = prefer(readings, func(value *tree.Node) bool { return page.Has(value, 0) })
	return prefer(readings, agreesWith(s.local))
}

// prefer returns the readings that pass a test, or all if none does.
func prefer(readings []tree.Node, passes func(*tree.Node) bool) []tree.Node {
	if len(readings) < 2 {
		return readings
	}
	if kept := slices.DeleteFunc(slices.Clone(readings), func(value tree.Node) bool { return !passes(&value) }); len(kept) > 0 {
		return kept
	}
	return readings
}

// ask has the reviewer choose among the readings of a text, and then goes on.
func (s *spellings) ask(sh *shell.Shell, text string, field valueview.Field, then func()) {
	var options []dialog.Option
	for _, reading := range s.read(text, field) {
		option := dialog.Option{Label: reading.Text, Take: func() {
			s.chosen.Store(question{strings.TrimSpace(text), field.Shape}, reading)
			then()
		}}
		if day, err := time.Parse(time.DateOnly, reading.Text); err == nil {
			option.Detail = day.Format("2 January 2006")
		}
		options = append(options, option)
	}
	dialog.Pick(sh, "Set "+name(field), text+" has two readings, and the source does not settle which.", options, 0)
}

func either(values []tree.Node) (line paint.Line) {
	for i := range values {
		line = line.Join(" or ", valueview.Summary(&values[i]))
	}
	return line
}
