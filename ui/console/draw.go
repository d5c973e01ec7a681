package console

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/spinner"

	"github.com/seam/seam/store"
	"github.com/seam/seam/ui/console/internal/keys"
	"github.com/seam/seam/ui/console/internal/paint"
	"github.com/seam/seam/ui/console/internal/shell"
	"github.com/seam/seam/ui/console/internal/widget"
	"github.com/seam/seam/ui/internal/phrase"
)

// View keeps the last frame for a moment while a key's work is under way, so that a
// decision shows in one step and not as its plan, its write and its read.
func (c *model) View() string {
	const longestHold = 30 * time.Millisecond
	if task := c.shell.Blocking(); task != nil && c.frame != "" && time.Since(task.Began) < longestHold {
		if c.heldSince.IsZero() {
			c.heldSince = time.Now()
		}
		if time.Since(c.heldSince) < longestHold {
			return c.frame
		}
	}
	c.frame, c.heldSince = c.draw(), time.Time{}
	return c.frame
}

func (c *model) draw() string {
	const leastWidth, leastHeight, headerRows = 40, 12, 2
	screen := c.canvas.Reset(c.width, c.shell.Height)
	if screen.W < leastWidth || screen.H < leastHeight {
		screen.Lines(paint.In(paint.Plain, "The console needs 40 columns and 12 rows.").Wrap(screen.W, screen.H))
		return c.canvas.String()
	}
	header, rest := screen.SplitRows(headerRows)
	body, footer := rest.SplitRows(rest.H - 1)
	c.drawTabs(header.Row(0))
	c.drawProgress(header.Row(1).Pad())
	c.tabs[c.current].Draw(body)
	if c.shell.Dialog != nil {
		c.shell.Dialog.Draw(body)
	}
	drawNotice(body, c.shell.Notice)
	c.drawFooter(footer.Pad())
	return c.canvas.String()
}

func (c *model) drawTabs(area paint.Area) {
	x := 1
	for i, tab := range c.tabs {
		label := paint.In(paint.Muted, " "+tab.name+" ")
		if i == c.current {
			label = paint.In(paint.Chip|paint.Bold, " "+tab.name+" ")
			if !area.Colour() {
				label = paint.In(paint.Bold, "["+tab.name+"]")
			}
		}
		x = area.Line(x, 0, label)
	}
	recent, room := c.shell.Counts.Recent, area.Part(x+1, 0, area.W-x-2, 1)
	for _, wording := range []string{" of the last %d were false", " of last %d false"} {
		line := paint.In(paint.Bold, phrase.Count(recent.False)).Add(paint.Muted, fmt.Sprintf(wording, recent.Decided))
		if recent.Decided > 1 && line.Width() <= room.W {
			room.Right(0, line)
			return
		}
	}
}

func (c *model) clickTab(x int) {
	for i, tab := range c.tabs {
		x -= len(tab.name) + 2
		if x <= 0 {
			c.goToTab(i)
			return
		}
	}
}

// drawProgress draws how far the review has come or, in its place, how far long work has.
func (c *model) drawProgress(area paint.Area) {
	if task := c.shell.Blocking(); task != nil && time.Since(task.Began) > noticeable {
		drawTask(area, task, widget.Hint(keys.Back, "cancels"))
		return
	}
	if task := c.shell.Beside(); task != nil {
		drawTask(area, task, widget.Hint(keys.Stop, "stops"))
		return
	}
	if c.shell.Counts.Records > 0 {
		drawTotals(area, c.shell.Counts.Totals)
	}
}

// drawTotals draws the counts, and then a bar of them. A part's texture stands in for its colour.
func drawTotals(area paint.Area, totals store.Totals) {
	parts := []struct {
		words, texture string
		count          int
		ink            paint.Style
	}{{" held, ", "▓", totals.Held, paint.Warn}, {" checked, ", "█", totals.Checked, paint.Good}, {" unchecked", "░", totals.Unchecked, paint.Muted}}
	var line paint.Line
	for _, part := range parts {
		line = line.Add(part.ink|paint.Bold, phrase.Count(part.count)).Add(paint.Plain, part.words)
	}
	if whole := paint.In(paint.Plain, phrase.Plural(totals.Documents, "document")+": ").Join("", line); whole.Width() <= area.W {
		line = whole
	}
	x, left := area.Line(0, 0, line)+2, totals.Documents
	for _, part := range parts {
		if part.count == 0 || x >= area.W {
			continue
		}
		if area.Colour() {
			part.texture = "━"
		}
		cells := max(1, (area.W-x)*part.count/left)
		area.Text(x, 0, strings.Repeat(part.texture, cells), part.ink)
		x, left = x+cells, left-part.count
	}
}

func drawTask(area paint.Area, task *shell.Task, stop paint.Line) {
	frames, progress := spinner.MiniDot.Frames, task.Progress()
	line := paint.In(paint.Accent, frames[int(time.Since(task.Began)/tickInterval)%len(frames)]).Add(paint.Plain, " "+task.Label)
	if progress.Total > 0 {
		done, total := int(progress.Done), int(progress.Total)
		line = line.Join("  ", widget.Meter(done, total, area.W/5, paint.Accent)).Add(paint.Plain, " "+phrase.Percent(done, total))
	}
	if progress.Records > 0 {
		line = line.Add(paint.Muted, "  "+phrase.Plural(progress.Records, "record"))
	}
	area.Part(0, 0, area.Right(0, stop)-2, 1).Line(0, 0, line)
}

// drawNotice writes over the foot of the screen, so that nothing moves when it comes and goes.
func drawNotice(body paint.Area, notice paint.Line) {
	const mostRows = 5
	if notice == nil {
		return
	}
	rows := notice.Wrap(body.W-6, mostRows)
	if len(rows) == 1 {
		body.Legend(notice)
		return
	}
	_, box := body.SplitRows(body.H - len(rows) - 2)
	box.Clear()
	box.Box(paint.Frame{}).Pad().Lines(rows)
}
