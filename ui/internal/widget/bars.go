package widget

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/bubbles/progress"

	"github.com/seam/seam/store"
	"github.com/seam/seam/store/report"
	"github.com/seam/seam/ui/internal/keys"
	"github.com/seam/seam/ui/internal/paint"
	"github.com/seam/seam/ui/internal/phrase"
)

// Shares draws, under a heading, a bar for the part of each model or batch that has
// something, the largest part first.
func Shares(area paint.Area, heading string, shares []report.Share, ink paint.Style) {
	const percentWidth, widestBar = 5, 16
	shares = slices.SortedStableFunc(slices.Values(shares), func(a, b report.Share) int {
		return cmp.Compare(b.Count*a.Of, a.Count*b.Of)
	})
	nameWidth, countWidth := 0, 0
	for i, share := range shares {
		shares[i].Name = cmp.Or(share.Name, "(not named)")
		nameWidth = max(nameWidth, paint.Width(shares[i].Name))
		countWidth = max(countWidth, len(shareCount(share)))
	}
	nameWidth = min(nameWidth, area.W-countWidth-percentWidth-8)
	barWidth := min(widestBar, area.W-nameWidth-countWidth-percentWidth-4)
	area.Line(0, 0, paint.In(paint.Muted, heading))
	for i, share := range shares {
		row := area.Row(i + 1)
		if i+2 == area.H && len(shares) > i+1 {
			row.Line(0, 0, paint.In(paint.Muted, "and "+phrase.Count(len(shares)-i)+" more"))
			break
		}
		row.Text(0, 0, paint.Middle(share.Name, nameWidth), paint.Plain)
		x := nameWidth + 2
		row.Part(x, 0, countWidth, 1).Right(0, paint.In(paint.Muted, shareCount(share)))
		row.Part(x+countWidth, 0, percentWidth, 1).Right(0, paint.In(paint.Plain, phrase.Percent(share.Count, share.Of)))
		row.Line(x+countWidth+percentWidth+1, 0, Meter(share.Count, share.Of, barWidth, ink))
	}
}

func shareCount(share report.Share) string {
	return phrase.Count(share.Count) + " of " + phrase.Count(share.Of)
}

// Meter returns a thin bar on a track of that width. Any part at all shows.
func Meter(part, whole, width int, ink paint.Style) paint.Line {
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithFillCharacters('━', '─'),
		progress.WithSolidFill(ink.Code()), progress.WithColorProfile(paint.StockProfile))
	bar.EmptyColor = paint.Faint.Code()
	share := 0.0
	if part > 0 && whole > 0 && width > 0 {
		share = float64(max(1, part*width/whole)) / float64(width)
	}
	return paint.Parse(bar.ViewAs(share))[0]
}

// Bar returns a bar of up to width cells. Any part at all shows.
func Bar(part, whole, width int, ink paint.Style) paint.Line {
	if part <= 0 {
		return nil
	}
	return paint.In(ink, strings.Repeat("■", max(1, part*width/max(whole, part))))
}

// Values draws values with their counts, the commonest first, each after the key that picks it.
func Values(area paint.Area, values []store.Count) {
	var rows [][]paint.Line
	countWidth := 0
	for i, value := range values[:min(len(values), area.H)] {
		var key paint.Line
		if i < keys.Digits {
			key = paint.In(paint.Accent|paint.Bold, strconv.Itoa(i+1))
		}
		count := paint.In(paint.Plain, phrase.Count(value.Count)+"×")
		countWidth = max(countWidth, count.Width())
		rows = append(rows, []paint.Line{key, count, Value([]byte(value.Name))})
	}
	Table{{Width: 1}, {Width: countWidth, Right: true}, {}}.Draw(area, rows)
}
