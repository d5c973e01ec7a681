package sourceview

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/seam/seam/engine"
	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
	"github.com/seam/seam/ui/console/internal/paint"
)

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	value, err := engine.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return &value
}

func searched(t *testing.T, text, file string, value *tree.Node) *View {
	t.Helper()
	view := New(text, file, false)
	view.Search(t.Context(), value)()
	return view
}

// draw returns the rows of a pane, without the frame's sides.
func draw(v *View, width, height int) []string {
	canvas := paint.NewCanvas(paint.NewTheme(lipgloss.NewRenderer(io.Discard), paint.Unknown))
	v.DrawPane(canvas.Reset(width, height), false)
	rows := strings.Split(ansi.Strip(canvas.String()), "\n")
	for i := range rows {
		rows[i] = strings.TrimRight(strings.Trim(rows[i], "│"), " ")
	}
	return rows
}

func TestFollow_ShowsAnAlternativeToAValueThatIsNotThere(t *testing.T) {
	const text = "Toner 9.50\nTotal 106.86"
	value := parse(t, `{"lines": [{"sku": "Toner"}], "total": 160.86}`)
	view := searched(t, text, "", value)
	for path, want := range map[string]string{"/lines": "Toner", "/total": "106.86"} {
		view.Follow(value.At(path), view.Place(parse(t, `{"total": 106.86}`), path))
		if got := text[view.Focus().Start:view.Focus().End]; got != want {
			t.Errorf("%s is shown by %q, want %q", path, got, want)
		}
	}
	if view.Has(value.At("/total")) {
		t.Error("/total was found")
	}
}

func TestDrawPane(t *testing.T) {
	const digits = "0123456789012345678901234567890123456789012345"
	for name, c := range map[string]struct {
		text, value, choice string
		want                []string
	}{
		"gaps shrink alike in every row": {
			"Bill To             Ship To             From\nKestrel Ltd         Dock                Acme", `"Acme"`, "",
			[]string{" Bill To        Ship To    From", " Kestrel Ltd    Dock       Acme"},
		},
		"what is still too wide scrolls, with the label": {
			digits + "   x\n                              Total      12.50", "12.5", "",
			[]string{"‹678901234567890123456789012345›", "               Total      12.50"},
		},
		"a label that is far from its value is pinned": {
			digits + "   x\nTotal due                                12.50", "12.5", "",
			[]string{"‹678901234567890123456789012345›", "‹Total due …              12.50"},
		},
		"prose wraps, though its clause has a number": {
			"1.   The Supplier shall deliver the goods to the dock within thirty days of an order.", `"dock"`, "",
			[]string{" 1.   The Supplier shall", " deliver the goods to the dock", " within thirty days of an"},
		},
		"tabs keep their stops": {"Qty\tPrice\n12345\t9.50", "9.5", "", []string{" Qty     Price", " 12345   9.50"}},
		"a choice has its number": {
			"Net       10.00\nTotal    $12.50", "10", "12.5", []string{" Net       10.00", " Total  1 $12.50"},
		},
		"a number among words is no digit": {"Net 10.00, total 12.50", "10", "12.5", []string{" Net 10.00, total¹12.50"}},
		"a choice starts its line":         {"Acme\nBorealis", `"Acme"`, `"Borealis"`, []string{" Acme", "¹Borealis"}},
	} {
		value := parse(t, "["+c.value+"]")
		view := searched(t, c.text, "", value)
		view.Follow(value.At("/0"), view.Place(parse(t, "["+c.choice+"]"), "/0"))
		if got := draw(view, 34, 8)[1 : 1+len(c.want)]; !slices.Equal(got, c.want) {
			t.Errorf("%s:\n%s\nwant\n%s", name, strings.Join(got, "\n"), strings.Join(c.want, "\n"))
		}
	}
}

func TestDrawPane_NamesThePageAndWhatIsOutOfView(t *testing.T) {
	value := parse(t, `{"total": 10}`)
	view := searched(t, "Net 10.00\n"+strings.Repeat("Terms\n", 20)+"\fTotal 12.50\n\f", "a.pdf", value)
	view.Follow(value.At("/total"), view.Place(parse(t, `{"total": 12.5}`), "/total"))
	if got := strings.Join(draw(view, 60, 6), "\n"); !strings.Contains(got, "a.pdf, page 2 of 2") || !strings.Contains(got, "the value is above") {
		t.Error(got)
	}
	view.Scroll(-100)
	view.Follow(value.At("/total"), view.Place(parse(t, `{"total": 12.5}`), "/total"))
	if got := strings.Join(draw(view, 60, 6), "\n"); !strings.Contains(got, "a.pdf, page 1 of 2") || !strings.Contains(got, "1 is below") {
		t.Error(got)
	}
}

func TestScroll_KeepsTheValuesColumnInView(t *testing.T) {
	value := parse(t, "[12.5]")
	view := searched(t, strings.Repeat("Terms\n", 9)+strings.Repeat("x", 40)+"   12.50", "", value)
	view.Follow(value.At("/0"))
	for _, rows := range []int{0, -20, 20} {
		draw(view, 30, 5)
		view.Scroll(rows)
	}
	if got := draw(view, 30, 5)[3]; !strings.HasSuffix(got, "12.50") {
		t.Errorf("the last row is %q", got)
	}
}

func TestOffsetAt_FindsWhatWasDrawnThere(t *testing.T) {
	const text = "a                    b                    0123456789012345678901234567890X   Y"
	view := searched(t, text, "", nil)
	for _, letter := range []string{"b", "X", "Y", "a"} {
		at := strings.Index(text, letter)
		view.Select(source.Span{Start: at, End: at + 1})
		before, _, _ := strings.Cut(draw(view, 30, 3)[1], letter)
		if got, _ := view.OffsetAt(1+paint.Width(before), 1); got != at {
			t.Errorf("a click on %s is at %d, want %d", letter, got, at)
		}
	}
}

func FuzzDrawPane(f *testing.F) {
	f.Add("株\t式   \x1b|\f\n      Total   12\xff", uint8(9), uint8(4), uint16(20))
	f.Fuzz(func(t *testing.T, text string, width, height uint8, offset uint16) {
		view := searched(t, text, "", nil)
		at := int(offset) % (len(view.Text()) + 1)
		view.Follow(nil, source.Span{Start: at, End: min(at+3, len(view.Text()))})
		for range 2 {
			if rows := draw(view, int(width)+1, int(height)+1); len(rows) != int(height)+1 {
				t.Errorf("%d rows for a height of %d", len(rows), int(height)+1)
			}
			view.Sideways("right")
		}
	})
}
