package textview

import (
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/seam/seam/ui/console/internal/paint"
)

func draw(v *View, width, height int) []string {
	canvas := paint.NewCanvas(paint.NewTheme(lipgloss.NewRenderer(io.Discard), paint.Unknown))
	v.Draw(canvas.Reset(width, height))
	rows := strings.Split(ansi.Strip(canvas.String()), "\n")
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
	}
	return rows
}

func TestDraw_WrapsNumbersAndPoints(t *testing.T) {
	v := New(Code("{\"a\": \"株式会社 x\",\n\t\"b\": ?}"))
	v.PointAt(strings.Index(v.doc.Text, "?"), "here")
	v.Scroll(0)
	want := []string{` 1  {"a": "株式会社`, `    x",`, ` 2      "b": ?}`, `             ^ here`}
	if got := draw(v, 21, 4); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDraw_LaysOutOnlyWhatIsInView(t *testing.T) {
	v := New(Code(strings.Repeat(`{"n":1},`, 100_000) + "END"))
	draw(v, 80, 20)
	if rows := len(v.layout.rows); rows > 25 {
		t.Errorf("%d rows were laid out to show 20", rows)
	}
	v.Scroll(1 << 30)
	if got := draw(v, 80, 20); !strings.HasSuffix(got[19], "END") {
		t.Errorf("the last row is %q", got[19])
	}
}

func TestLayout_AfterEditsEqualsAFreshOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"a", "word ", "\n", ",", "株", "\t", "\u0301", "\xff", " "}
	l := newLayout("", 9)
	for range 3000 {
		at := random.IntN(len(l.text) + 1)
		l.edit(l.text[:at]+pieces[random.IntN(len(pieces))]+l.text[min(len(l.text), at+random.IntN(5)):], at)
		fresh := newLayout(l.text, 9)
		if l.rowOf(len(l.text)) != fresh.rowOf(len(l.text)) || !slices.Equal(l.rows, fresh.rows) {
			t.Fatalf("after an edit at %d of %q: rows %v, want %v", at, l.text, l.rows, fresh.rows)
		}
	}
}

func TestSyntaxStyles_DoNotDependOnWhereTheWindowStarts(t *testing.T) {
	code := "say \"open\n{\"k\\\"\": \"a\\\\\", \"s\": \"x, 1\"}\n\n[\"\\\"q\"]"
	whole := syntaxStyles(code, 0, len(code))
	if key, text := whole[strings.Index(code, "k")], whole[strings.Index(code, "1")]; key != paint.Key || text != paint.String {
		t.Errorf("a key has style %d and a string %d", key, text)
	}
	for from := range len(code) {
		if got := syntaxStyles(code, from, len(code)); !slices.Equal(got, whole[from:]) {
			t.Errorf("from %d: %v, want %v", from, got, whole[from:])
		}
	}
}

func FuzzDraw(f *testing.F) {
	f.Add("{\"a\\\": [1,\n\t\"株\\", uint8(12), uint8(3), uint16(9))
	f.Fuzz(func(t *testing.T, text string, width, height uint8, offset uint16) {
		at := int(offset) % (len(text) + 1)
		v := New(Code(text))
		v.Cursor = at
		v.PointAt(at, "here")
		if rows := draw(v, int(width)+1, int(height)+1); len(rows) != int(height)+1 {
			t.Errorf("%d rows for a height of %d", len(rows), int(height)+1)
		}
		if below := v.Step(at, 1); below < at || below > len(text) {
			t.Errorf("one row below %d is %d", at, below)
		}
	})
}
