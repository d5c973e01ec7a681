package recordview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/store"
	"github.com/seam/seam/store/filter"
	"github.com/seam/seam/store/review"
	"github.com/seam/seam/ui/console/internal/dialog/edit"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/console/internal/widget/valueview"
	"github.com/seam/seam/ui/internal/phrase"
)

// panel is what the pane at the foot says. Its lead is wrapped to the room that rows leave,
// and extras follow if any room is left. The explanation comes last, and only if it fits whole.
type panel struct {
	title, aside paint.Line
	lead         paint.Line
	rows, extras []paint.Line
	explanation  string
}

// panelHeight is the usual height, or more if the picks would not all show in that.
func (v *View) panelHeight(screen paint.Area) int {
	const frameAndLead, tallScreen = 3, 36
	if docked, ok := v.shell.Dialog.(shell.Docked); ok {
		return docked.Height(screen)
	}
	height := widget.PanelHeight(screen)
	// Where the panel would only say that the record is approved, the record and its source need the room.
	if shown := v.shown; !v.picking && shown != nil && shown.State == store.StateApproved && !shown.isHinted && shown.tab != tabDiff && shown.Note+shown.Draft == "" {
		if v.isAlone() {
			return 0
		}
		if shown.IsUnchecked() && shown.source != nil && screen.H < tallScreen {
			return frameAndLead
		}
	}
	if v.shown == nil || len(v.shown.picks) == 0 {
		return height
	}
	rows := len(v.shown.picks)
	switch {
	case v.shown.tab == tabAnswers: // the same for every row, so that the panes stay put
		rows = v.shown.answers.MostOptions()
		if slices.ContainsFunc(v.shown.Doubts, isOwn) {
			rows += 2
		}
	case len(v.shown.Faults) > 0: // two of a fault's go to a row
		rows = (rows+1)/2 + 1
	default:
		const edges, mostRows = 4, 3
		rows += max(2, len(edit.DoubtLine(v.shown.doubts[v.shown.problem][0]).Wrap(screen.W-edges, mostRows))) - 1
	}
	return min(max(height, frameAndLead+rows), screen.H*2/5)
}

func (v *View) drawPanel(area paint.Area) {
	inside := area.Part(2, 1, area.W-4, area.H-2)
	var p panel
	switch shown := v.shown; {
	case shown.tab == tabDiff:
		p = v.correctionPanel()
	case shown.tab == tabAnswers:
		p = v.answersPanel(inside)
	case len(shown.Faults) > 0:
		p = v.faultPanel(inside)
	case len(shown.doubts) > 0:
		p = v.doubtPanel(inside)
	default:
		p = v.statePanel()
	}
	if v.shown.Draft != "" {
		p.rows = []paint.Line{paint.In(paint.Accent, "✎ There is an unfinished edit.  ").Join("", widget.Hint(keys.Text, "resumes it"))}
	}
	area.Box(paint.Frame{Title: p.title, Aside: p.aside})
	lines := append(p.lead.Wrap(inside.W, max(1, inside.H-len(p.rows))), p.rows...)
	if v.shown.Note != "" {
		lines = append(lines, paint.In(paint.Accent, "¶ ").Add(paint.Plain, v.shown.Note))
	}
	for _, extra := range p.extras {
		if len(extra) > 0 {
			lines = append(lines, extra.Wrap(inside.W, max(1, inside.H-len(lines)))...)
		}
	}
	if rows := paint.In(paint.Muted, p.explanation).Wrap(inside.W, inside.H); len(lines)+len(rows) <= inside.H {
		lines = append(lines, rows...)
	}
	inside.Lines(lines)
}

func (v *View) correctionPanel() panel {
	shown := v.shown
	correction := shown.Result.Corrections[shown.order[shown.correction]]
	rule, _ := engine.LookupRule(correction.Rule)
	p := panel{
		title: paint.In(paint.Warn|paint.Bold, correction.Rule).Add(paint.Muted, ordinal(shown.correction, len(shown.places))),
		lead:  paint.In(paint.Plain, rule.Explanation),
	}
	if correction.Path != "" {
		p.lead = paint.In(paint.Key, correction.Path).Add(paint.Plain, "  "+rule.Explanation)
	}
	sameRule := filter.Where("batch", strconv.Itoa(shown.Batch)).And(filter.Where("rule", correction.Rule))
	if fired := v.counts.of(sameRule, shown.Record); fired > 0 {
		p.aside = paint.In(paint.Muted, "fired on "+phrase.Plural(fired, "record")+" in this batch")
	}
	return p
}

func ordinal(index, count int) string {
	return fmt.Sprintf("  %s of %s", phrase.Count(index+1), phrase.Count(count))
}

func (v *View) faultPanel(room paint.Area) panel {
	shown := v.shown
	fault := shown.Faults[shown.problem]
	p := panel{
		title:       paint.In(paint.Bad|paint.Bold, fault.Kind).Add(paint.Muted, ordinal(shown.problem, len(shown.Faults))),
		lead:        edit.FaultLine(fault),
		rows:        pickRows(shown.picks, room.W, room.H-1),
		extras:      []paint.Line{v.fieldLine()},
		explanation: widget.Explanation(fault.Kind),
	}
	if fault.Value != nil && shown.problem == 0 && shown.State == store.StateOpen {
		alike := filter.Where("state", string(store.StateOpen)).And(filter.Where("path", tree.Fold(fault.Path))).And(filter.Where("value", string(fault.Value)))
		if others := v.counts.of(alike, shown.Record) - 1; others > 0 {
			p.aside = paint.In(paint.Muted, "the same value in "+phrase.Plural(others, "other open record"))
		}
	}
	if len(p.rows) == 0 {
		fix := widget.Hint(keys.Edit, "edits the field")
		if shown.tab != tabFields {
			fix = widget.Hint(keys.Text, "edits the text")
			if shown.fields != nil {
				fix = fix.Join("   ", widget.Hint(keys.Edit, "edits what was read"))
			}
		}
		if !v.isAlone() {
			fix = fix.Join("   ", widget.Hint(keys.Retry, "asks a model"))
		}
		p.rows = []paint.Line{fix.Join("   ", widget.Hint(keys.Discard, "discards it"))}
	}
	return p
}

// pickRows numbers the picks, and shortens them as little as will fit them all in some rows.
func pickRows(picks []pick, width, height int) []paint.Line {
	const gap, numberWidth, leastLabel = "   ", 4, 16
	labels, labelWidth, asideWidth := make([]paint.Line, len(picks)), 0, 0
	for i, p := range picks {
		labels[i], labelWidth, asideWidth = p.label, max(labelWidth, p.label.Width()), max(asideWidth, p.aside.Width())
	}
	for perRow := 1; ; perRow++ {
		var rows []paint.Line
		room := (width+len(gap))/perRow - len(gap) - numberWidth
		withAsides := asideWidth > 0 && room-asideWidth-2 >= min(labelWidth, leastLabel)
		if withAsides {
			room -= asideWidth + 2
		}
		for i, label := range paint.Contrast(labels, room) {
			if picks[i].item != nil {
				label = valueview.Digest(picks[i].item, room).Cut(room)
			}
			if withAsides {
				label = label.Join("  ", picks[i].aside)
			}
			item := paint.In(paint.Chip|paint.Bold, " "+strconv.Itoa(i+1)+" ").Join(" ", label)
			if last := len(rows) - 1; last >= 0 && rows[last].Width()+len(gap)+item.Width() <= width {
				rows[last] = rows[last].Join(gap, item)
			} else {
				rows = append(rows, item)
			}
		}
		if len(rows) <= height || perRow >= len(picks) {
			return rows
		}
	}
}

// statePanel is for a record with no fault or doubt: it gives the record's state.
func (v *View) statePanel() panel {
	shown := v.shown
	p := panel{title: widget.Title(phrase.Capital(string(shown.State) + " by " + shown.DecidedBy)), extras: []paint.Line{v.fieldLine()}}
	switch {
	case shown.State == store.StateSuperseded:
		p.title = widget.Title("Superseded")
		p.lead = paint.In(paint.Plain, "Record "+strconv.Itoa(shown.SupersededBy)+" stands for this document, so this answer needs no review and is not exported.")
	case len(shown.Overruled) > 0:
		p.lead = paint.In(paint.Warn, "In spite of "+phrase.Plural(len(shown.Overruled), "doubt")+". ").Join("", edit.DoubtLine(shown.Overruled[0]))
	case shown.State == store.StateOpen:
		p.title = paint.In(paint.Good|paint.Bold, "✓ Valid")
		p.lead = widget.Hint(keys.Approve, "approves it")
		if shown.Edit != nil && !v.isAlone() {
			p.lead = p.lead.Join("   ", widget.Hint(keys.SameFix, "offers the same fix to the other records"))
		}
	case shown.Edit != nil:
		p.lead = paint.In(paint.Plain, "Edited, and valid. The edit view shows what changed.")
	case shown.Result.Verdict == engine.Repair:
		p.lead = paint.In(paint.Plain, "Valid after "+phrase.Plural(len(shown.places), "correction")+". The diff view shows each one.")
	default:
		p.lead = paint.In(paint.Plain, "Strict JSON as it stands, and valid.")
	}
	if shown.IsUnchecked() && !v.isAlone() {
		p.title, p.aside = widget.Title("Unchecked: approved by "+shown.DecidedBy), widget.Hint(keys.Approve, "confirms it")
		if recent := v.shell.Counts.Recent; recent.Decided == store.RecentRecords && recent.False == 0 {
			p.lead = paint.In(paint.Good, fmt.Sprintf("None of the last %d was false. An audit can now bound what is left.", recent.Decided))
		}
	}
	if faults := shown.Result.Faults; shown.Edit != nil && review.Misread(faults) {
		p.rows = []paint.Line{paint.In(paint.Warn, "The response had the fault "+faults[0].Kind+": check that nothing is missing.")}
	}
	return p
}

// fieldLine says what the schema says of the field under the cursor.
func (v *View) fieldLine() paint.Line {
	if v.shown.tab != tabFields {
		return nil
	}
	field := v.shown.fields.Current()
	if node := field.Node; v.focus == paneRecord && node != nil && paint.Width(node.Text) > v.panes.Record.W/2 {
		return valueview.Summary(node) // its row will have cut it short
	}
	about := field.Shape.Description()
	if len(v.shown.Faults) == 0 { // a fault says what is wanted
		about = cmp.Or(about, field.Wants())
	}
	isMissingItem := review.ListLacking(v.shown.value, field.Path) != nil
	if about == "" || isMissingItem || field.Path == "" || isOnlyName(about, field.Path) {
		return nil
	}
	return paint.In(paint.Muted, field.Path+": "+about)
}

// isOnlyName is true of a title such as "Po Number", which Pydantic makes of a field's key.
func isOnlyName(title, path string) bool {
	letters := strings.NewReplacer(" ", "", "_", "")
	return strings.EqualFold(letters.Replace(title), letters.Replace(path[strings.LastIndexByte(path, '/')+1:]))
}

// counts remembers how many records match the filters that the panel asks about. They are
// counted beside the keys, one at a time, and show when they are known.
type counts struct {
	shell *shell.Shell
	known map[string]count
	busy  bool
}

type count struct{ records, version int }

// of returns how many records matched a filter when a record was read. Until that is known, it returns the last count, or 0.
func (c *counts) of(where filter.Filter, record *store.Record) int {
	version := store.Only(record).Seen()
	last, isKnown := c.known[where.String()]
	if !c.busy && (!isKnown || last.version != version) {
		c.busy = true
		c.shell.Start("", func(work *shell.Task) (func(), error) {
			matches, _ := c.shell.Store.Select(work, where) // an aside: without it the panel says less
			return func() { c.known[where.String()], c.busy = count{matches.Len(), version}, false }, nil
		})
	}
	return last.records
}
