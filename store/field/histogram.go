package field

import (
	"math"
	"slices"
)

// Histogram is how the numbers or the dates of a field are spread.
type Histogram struct {
	Least string `json:"least"`
	Most  string `json:"most"`
	// Counts are for equal stretches from Least to Most. If Logarithmic is set, they are equal on the
	// scale of asinh, which is a logarithm that also takes zero and negative numbers.
	Counts      []int `json:"counts"`
	Logarithmic bool  `json:"logarithmic,omitempty"`
}

// histogramOf returns nil unless there are two values to spread.
func histogramOf(values *set, mayBeLogarithmic bool, spell func(float64) string) *Histogram {
	const mostBins = 24
	if values.size < 2 {
		return nil
	}
	least, most, allWhole := math.Inf(1), math.Inf(-1), true
	for bits := range values.all() {
		n := math.Float64frombits(bits)
		least, most, allWhole = min(least, n), max(most, n), allWhole && n == math.Trunc(n)
	}
	bins := mostBins
	if allWhole && most-least < mostBins {
		bins = int(most-least) + 1
	}
	spread := func(scale func(float64) float64) (counts []int, total int) {
		counts = make([]int, bins)
		start, width := scale(least), scale(most)-scale(least)
		for bits, count := range values.all() {
			bin := int((scale(math.Float64frombits(bits)) - start) / width * float64(bins))
			counts[max(0, min(bin, bins-1))] += count
			total += count
		}
		return counts, total
	}
	counts, total := spread(func(n float64) float64 { return n })
	// Amounts often run over several powers of ten, and would be one bar and an outlier.
	if fullest := slices.Max(counts); mayBeLogarithmic && bins == mostBins && fullest*2 > total {
		if stretched, _ := spread(math.Asinh); slices.Max(stretched)*3 < fullest*2 {
			return &Histogram{spell(least), spell(most), stretched, true}
		}
	}
	return &Histogram{spell(least), spell(most), counts, false}
}
