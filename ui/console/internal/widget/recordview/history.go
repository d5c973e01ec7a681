package recordview

import (
	"fmt"
	"strings"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/textview"
	"github.com/seam/seam/ui/internal/diff"
	"github.com/seam/seam/ui/internal/phrase"
)

// attemptsDoc shows each attempt as a diff against the one before. The first is against the response.
func attemptsDoc(record *store.Record, colour bool) textview.Doc {
	var page textview.Page
	before := store.Tree(store.Reading(record.Result))
	for i, attempt := range record.Attempts {
		result := attempt.Result
		page.Line(paint.In(paint.Bold, fmt.Sprintf("Attempt %d  ", i+1)).
			Add(widget.VerdictInk(result.Verdict)|paint.Bold, strings.ToUpper(string(result.Verdict))).
			Add(paint.Muted, "  "+attempt.Model+"  "+phrase.When(attempt.Time)))
		if attempt.Remark != "" {
			page.Line(paint.In(paint.Warn, "Not approved: "+attempt.Remark))
		}
		for _, fault := range result.Faults {
			page.Line(paint.In(paint.Bad, strings.TrimSpace(fault.Path+" "+fault.Message)))
		}
		if after := store.Tree(store.Reading(result)); after != nil {
			doc, _ := textview.FromDiff(diff.Values(before, after), colour)
			page.Add(doc)
			before = after
		} else {
			page.Line(paint.In(paint.Plain, attempt.Response.Text))
		}
		page.Line(nil)
	}
	return page.Doc()
}

// historyDoc lists what happened to a record, with what each edit changed.
func historyDoc(record *store.Record, changes []store.Change, colour bool) textview.Doc {
	var page textview.Page
	page.Line(paint.In(paint.Muted, fmt.Sprintf("Record %d: batch %d, line %d", record.Number, record.Batch, record.Line)))
	last := store.Change{}
	for _, change := range changes {
		page.Line(nil)
		page.Line(paint.In(paint.Muted, phrase.When(change.Time)+"  ").Add(paint.Key, change.User+"  ").Add(paint.Bold, change.String()))
		if change.State != last.State || change.Verdict != last.Verdict {
			page.Line(paint.In(paint.Muted, "  now ").Add(widget.VerdictInk(change.Verdict), string(change.Verdict)).Add(paint.Plain, ", "+string(change.State)))
		}
		if change.Note != last.Note && change.Note != "" {
			page.Line(paint.In(paint.Muted, "  note: ").Add(paint.Plain, change.Note))
		}
		if string(change.Edit) != string(last.Edit) {
			addChanges(&page, record, last, change, colour)
		}
		last = change
	}
	return page.Doc()
}

func addChanges(page *textview.Page, record *store.Record, before, after store.Change, colour bool) {
	for _, change := range []*store.Change{&before, &after} {
		if change.Edit == nil {
			change.Edit = store.Reading(record.Result)
		}
	}
	whole := diff.Values(store.Tree(before.Edit), store.Tree(after.Edit))
	short := diff.Diff{Changes: whole.Changes}
	for i, span := range whole.Spans {
		if span.Op == diff.Kept {
			continue
		}
		if i == 0 || whole.Spans[i-1].Op == diff.Kept {
			label := "\n  " + whole.Changes[span.Change].Path + " "
			if len(short.Spans) == 0 {
				label = label[1:]
			}
			short.Spans = append(short.Spans, diff.Span{Text: label})
		}
		short.Spans = append(short.Spans, span)
	}
	doc, _ := textview.FromDiff(short, colour)
	page.Add(doc)
}
