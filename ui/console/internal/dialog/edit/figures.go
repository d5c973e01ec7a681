package edit

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
)

// figureReader reads the amounts and dates that are typed in one dialog, and asks about those with two readings.
// It is safe for concurrent use.
type figureReader struct {
	*source.Conventions
	// chosen has the reviewer's answer to each question.
	chosen sync.Map
}

// question is a text in a field, which goes by its shape.
type question struct {
	text  string
	shape *schema.Shape
}

// page returns as much of the source, around where the reviewer is looking, as can be searched within a key.
func (t Target) page() string {
	const reach = 16 << 10
	if t.Source == nil {
		return ""
	}
	text, at := t.Source.Text(), t.Source.Focus().Start
	return text[max(0, at-reach):min(len(text), at+reach)]
}

func (t Target) conventions(ctx context.Context, page string) (*source.Conventions, error) {
	profile, err := t.Shell.Store.Profile(ctx, t.Record)
	if err != nil {
		return nil, err
	}
	return source.NewConventions(page, profile.Settings.Locale)
}

// withFigureReader opens a dialog that needs one.
func (t Target) withFigureReader(open func(*figureReader)) {
	page := t.page()
	t.Shell.Do("Opening", func(work *shell.Task) (func(), error) {
		conventions, err := t.conventions(work, page)
		if err != nil {
			return nil, err
		}
		return func() { open(&figureReader{Conventions: conventions}) }, nil
	})
}

func (r *figureReader) read(text string, field valueview.Field) []tree.Node {
	if value, found := r.chosen.Load(question{strings.TrimSpace(text), field.Shape}); found {
		return []tree.Node{value.(tree.Node)}
	}
	return r.Read(text, field.Shape, field.Node)
}

// ask has the reviewer choose among the readings of a text, and then goes on.
func (r *figureReader) ask(sh *shell.Shell, text string, field valueview.Field, then func()) {
	var options []dialog.Option
	for _, reading := range r.read(text, field) {
		option := dialog.Option{Label: reading.Text, Take: func() {
			r.chosen.Store(question{strings.TrimSpace(text), field.Shape}, reading)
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
