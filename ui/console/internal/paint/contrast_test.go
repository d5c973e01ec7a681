package paint

import (
	"reflect"
	"strings"
	"testing"
)

func TestContrast_KeepsWhereLinesDiffer(t *testing.T) {
	long := strings.Repeat("/größe", 20)
	lines := []Line{
		In(Plain, long+" = 12, "+long+" = 2021, and more"),
		In(Plain, long+" = 12, ").Add(Key, long+" = 2022, and more"),
		In(Plain, long+" = 75, "+long+" = 2021, and more"),
	}
	for width := 14; width < 300; width++ {
		short := Contrast(lines, width)
		for i, parts := range [][]string{{"12", "2021"}, {"12", "2022"}, {"75"}} {
			for _, part := range parts {
				if short[i].Width() > width || !strings.Contains(short[i].String(), part) || strings.Contains(short[i].Stock(), "<") {
					t.Fatalf("in %d cells, line %d is %q", width, i, short[i])
				}
			}
		}
	}
}

func TestStock_ComesBackInItsStylesAndSafe(t *testing.T) {
	line := In(Bad|Removed|Bold, "a\x1b[1mb").Add(Plain, " ").Add(Literal|Chip|Reverse, "c")
	want := []Line{In(Bad|Removed|Bold, "a␛[1mb").Add(Plain, " ").Add(Literal|Chip|Reverse, "c")}
	if got := Parse(line.Stock()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}
