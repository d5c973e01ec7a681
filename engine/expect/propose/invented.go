package propose

import (
	"slices"
	"strconv"

	"github.com/seam/seam/engine/source"
	"github.com/seam/seam/engine/tree"
)

// hasInventedDates is true of a field of dates that a model makes up. Its values are seldom in the source, but neither
// are dates that are rightly worked out, so only their distance tells the two apart. They must also vary,
// since a prompt may ask for one such as 9999-12-31 where there is none.
func (f *fieldSample) hasInventedDates() bool {
	const oneIn = 4
	different := slices.Compact(slices.Sorted(slices.Values(f.remoteDates)))
	return len(different) >= fewestRecords && len(f.remoteDates)*oneIn >= f.InSource.Whole
}

// isRemote reports whether a date is over a lifetime from each that a source has, which does not name its year either.
func isRemote(src *source.Source, value *tree.Node) bool {
	const lifetime = 120
	days := source.Days(value.Text)
	if value.Kind != tree.String || len(days) == 0 || len(value.Text) < len("2006-01-02") {
		return false
	}
	year, hasDates, isNear := yearOf(days[0]), false, false
	for word := range src.Words() {
		src.EachDay(word, func(day string, _ source.Match) {
			hasDates, isNear = true, isNear || max(yearOf(day)-year, year-yearOf(day)) <= lifetime
		})
		if isNear {
			return false
		}
	}
	return hasDates && !src.Has(&tree.Node{Kind: tree.Number, Text: strconv.Itoa(year)}, 0)
}

func yearOf(day string) int {
	year, _ := strconv.Atoi(day[:len("2006")]) // package source writes every day so
	return year
}
