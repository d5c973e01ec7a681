package edit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/seam/seam/engine/schema"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/dialog"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/diff"
)

// Add adds one of the fields or items that could be added. Each way ends in a dialog that takes
// text, since whoever adds something goes on to type it.
func (t Target) Add(additions []valueview.Field) {
	options := make([]dialog.Option, len(additions))
	for i, field := range additions {
		options[i] = dialog.Option{Label: field.Path, Detail: cmp.Or(field.Shape.Description(), field.Wants()), Take: func() { t.Field(field) }}
	}
	switch len(options) {
	case 0:
		t.Shell.Warn("The schema names nothing more to add here. t edits the whole text.")
	case 1:
		options[0].Take()
	default:
		dialog.Pick(t.Shell, "Add", "", options, 0)
	}
}

// objectForm asks for the members of an object that is missing, and adds it in one step.
type objectForm struct {
	dialog.Form
	target     Target
	path       string
	properties []schema.Property
	reader     *figureReader
}

func (t Target) fillIn(object valueview.Field, reader *figureReader) {
	f := &objectForm{target: t, path: object.Path, properties: object.Shape.Properties(), reader: reader}
	f.Form = dialog.Form{
		Shell: t.Shell, Title: "Add " + object.Path, More: t.sourceKeys("pgup", "pgdown"),
		Verb: "add", Stepwise: true, Submit: f.submit, Unfinished: f.keep,
	}
	for _, property := range f.properties {
		help := valueview.Field{Shape: property.Shape}.Wants()
		if !property.Required {
			help = strings.TrimSuffix("optional: left out if empty; "+help, "; ")
		}
		if about := property.Shape.Description(); about != "" {
			help = about + " (" + help + ")"
		}
		input := dialog.Input{Label: property.Name, Help: help, Complete: completeMember(property.Shape)}
		input.Reading = func(text string) paint.Line {
			readings := reader.read(text, valueview.Field{Shape: property.Shape})
			if len(readings) == 0 || len(readings) == 1 && readings[0].Text == text {
				return nil
			}
			return paint.In(paint.Muted, "→ ").Join("", either(readings))
		}
		f.Inputs = append(f.Inputs, input.With(""))
	}
	t.Shell.Dialog = f
}

// Height has the record make room, since the line to be copied may be anywhere in the source.
func (f *objectForm) Height(screen paint.Area) int { return f.Rows(screen) }

func completeMember(shape *schema.Shape) func(string) []string {
	if len(shape.Enum()) == 0 {
		return nil
	}
	return func(text string) (members []string) {
		for _, member := range shape.Enum() {
			if strings.HasPrefix(strings.ToLower(plainText(&member)), strings.ToLower(text)) {
				members = append(members, plainText(&member))
			}
		}
		return members
	}
}

// object returns what has been typed, and the index of a field that the schema refuses, or -1.
func (f *objectForm) object() (object tree.Node, refused int) {
	object, refused = tree.Node{Kind: tree.Object}, -1
	for i, property := range slices.Backward(f.properties) {
		text := f.Inputs[i].Value()
		if text == "" && property.Required {
			text = emptyText(property.Shape)
		}
		field := valueview.Field{Shape: property.Shape}
		member, _ := typedValue(text, field) // only a field that has a value can fail
		if readings := f.reader.read(text, field); len(readings) == 1 {
			member = readings[0]
		}
		lacking := text == "" && property.Required
		if lacking || text != "" && !member.IsContainer() && !property.Shape.Valid(&member) {
			refused = i
		}
		member.Key = property.Name
		if text != "" {
			object.Children = slices.Insert(object.Children, 0, member)
		}
	}
	return object, refused
}

// emptyText returns the empty list or object, for a place that takes nothing else.
func emptyText(shape *schema.Shape) string {
	return map[schema.Types]string{schema.Array: "[]", schema.Object: "{}"}[shape.Types()&^schema.Null]
}

func (f *objectForm) submit() {
	for i, property := range f.properties {
		field := valueview.Field{Path: tree.Join(f.path, property.Name), Shape: property.Shape}
		if text := f.Inputs[i].Value(); len(f.reader.read(text, field)) > 1 {
			f.reader.ask(f.Shell, text, field, f.submit)
			return
		}
	}
	object, refused := f.object()
	switch {
	case refused < 0:
		f.target.Set(f.path, object.JSON())
	case f.Filled(f.Inputs[refused]):
		f.Refuse(f.Inputs[refused], fmt.Sprintf("The schema does not allow %q here.", f.Inputs[refused].Value()))
	}
}

func (f *objectForm) keep(ctx context.Context) error {
	if !slices.ContainsFunc(f.Inputs, func(field *dialog.Input) bool { return field.Value() != "" }) {
		return nil
	}
	object, _ := f.object()
	whole, err := f.target.with(f.path, object.JSON())
	if err != nil {
		return err
	}
	return f.target.Shell.Store.SaveDraft(ctx, f.target.Record.Number, diff.Indent(whole))
}
