package stats

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

// bound returns the most that the share of wrong records can be, for draws with replacement.
// It is what MostWrong tends to as the population grows.
func (s Sample) bound() float64 {
	low, high := 0.0, 1.0
	for range 60 {
		share, evidence := (low+high)/2, 0.0
		for _, rival := range rivals {
			if rival.part > 0 || s.Wrong == 0 {
				perRight := math.Log1p(-rival.part*share) - math.Log1p(-share)
				evidence += rival.weight * math.Exp(logPower(rival.part, s.Wrong)+float64(s.Checked-s.Wrong)*perRight)
			}
		}
		if evidence >= 1/Risk {
			high = share
		} else {
			low = share
		}
	}
	return high
}

func logPower(base float64, exponent int) float64 {
	if exponent == 0 {
		return 0
	}
	return float64(exponent) * math.Log(base)
}

func TestBoundWithReplacement(t *testing.T) {
	for sample, want := range map[Sample]float64{
		{0, 100}: 0.0338480420, {0, 299}: 0.0114563632, {1, 100}: 0.0718533829, {3, 200}: 0.0540236422, {10, 1000}: 0.0227202475,
		{0, 0}: 1, {5, 5}: 1,
	} {
		if got := sample.bound(); math.Abs(got-want) > 1e-10 {
			t.Errorf("%+v gives %.10f, want %.10f", sample, got, want)
		}
		const vast = 100_000_000
		if got := float64(sample.MostWrong(vast)) / vast; math.Abs(got-want) > 1e-6 {
			t.Errorf("%+v of a vast population gives %.10f, want %.10f", sample, got, want)
		}
	}
}

func TestBoundWithoutReplacement(t *testing.T) {
	for u, want := range map[urn]int{
		{Sample{0, 100}, 1000}: 32, {Sample{2, 100}, 1000}: 84, {Sample{3, 200}, 10000}: 535,
		{Sample{0, 0}, 7}: 7, {Sample{2, 7}, 7}: 2, {Sample{7, 7}, 7}: 7, {Sample{0, 0}, 0}: 0,
	} {
		if got := u.MostWrong(u.population); got != want {
			t.Errorf("%+v gives %d, want %d", u, got, want)
		}
	}
}

// scanned is MostWrong by its definition, in whole numbers.
func scanned(u urn) int {
	likelihood := func(count int) *big.Int {
		if count < u.Wrong || u.population-count < u.Checked-u.Wrong {
			return new(big.Int)
		}
		wrong := new(big.Int).MulRange(int64(count-u.Wrong+1), int64(count))
		right := int64(u.population - count)
		return wrong.Mul(wrong, new(big.Int).MulRange(right-int64(u.Checked-u.Wrong)+1, right))
	}
	for count := u.population; ; count-- {
		eighths := new(big.Int)
		for quarters, weight := range []int64{4, 2, 1, 1} {
			eighths.Add(eighths, new(big.Int).Mul(big.NewInt(weight), likelihood(count*quarters/4)))
		}
		if eighths.Cmp(new(big.Int).Mul(big.NewInt(8*20), likelihood(count))) < 0 {
			return count
		}
	}
}

func TestMostWrongIsThatOfAnExactScan(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		u := urn{population: 1 + dice.IntN(200)}
		u.Checked = dice.IntN(u.population + 1)
		u.Wrong = dice.IntN(u.Checked/(1+dice.IntN(8)) + 1)
		if got, want := u.MostWrong(u.population), scanned(u); got != want {
			t.Errorf("%+v gives %d, want %d", u, got, want)
		}
	}
}

func TestMoreToShow(t *testing.T) {
	const population, most = 19_190, 191
	for _, sample := range []Sample{{0, 0}, {0, 171}, {3, 200}} {
		more, possible := sample.MoreToShow(most, population)
		enough, short := Sample{sample.Wrong, sample.Checked + more}, Sample{sample.Wrong, sample.Checked + more - 1}
		if !possible || enough.MostWrong(population) > most || short.MostWrong(population) <= most {
			t.Errorf("%+v needs %d more (%v)", sample, more, possible)
		}
	}
	if _, possible := (Sample{3, 10}).MoreToShow(2, 100); possible {
		t.Error("three wrong records can be shown to be two")
	}
}

// clopperPearsonExcludes reports whether the usual bound, for a sample of fixed size, is under share.
func clopperPearsonExcludes(s Sample, share float64) bool {
	tail := 0.0
	for wrong := range s.Wrong + 1 {
		ways := logArrangements(s.Checked, wrong) - logArrangements(wrong, wrong)
		tail += math.Exp(ways + logPower(share, wrong) + logPower(1-share, s.Checked-wrong))
	}
	return tail < Risk
}

// The reviewer looks after every record, and stops as soon as the bound is under the true share.
func TestBoundSurvivesAReviewerWhoStopsWhenItLooksGood(t *testing.T) {
	const population, patience, audits = 5000, 600, 2000
	for _, wrong := range []int{50, 250} {
		share := float64(wrong) / population
		fooled := func(withReplacement bool, looksGood func(Sample) bool) float64 {
			dice, known, count := rand.New(rand.NewPCG(3, 4)), map[Sample]bool{}, 0
			for range audits {
				for s := (Sample{}); s.Checked < patience; {
					if withReplacement && dice.IntN(population) < wrong || !withReplacement && dice.IntN(population-s.Checked) < wrong-s.Wrong {
						s.Wrong++
					}
					s.Checked++
					if _, seen := known[s]; !seen {
						known[s] = looksGood(s)
					}
					if known[s] {
						count++
						break
					}
				}
			}
			return float64(count) / audits
		}
		without := fooled(false, func(s Sample) bool { return s.MostWrong(population) < wrong })
		with := fooled(true, func(s Sample) bool { return s.bound() < share })
		usual := fooled(true, func(s Sample) bool { return clopperPearsonExcludes(s, share) })
		t.Logf("%.0f%% false: too low in %.3f without replacement, %.3f with, %.3f by Clopper-Pearson", 100*share, without, with, usual)
		if without > Risk || with > Risk || usual < 1.5*Risk {
			t.Error("only Clopper-Pearson should be too low more often than the risk allows")
		}
	}
}

func TestMcNemar(t *testing.T) {
	for counts, want := range map[[2]int]float64{
		{0, 6}: 1.0 / 32, {1, 9}: 11.0 / 512, {9, 1}: 11.0 / 512, {7, 7}: 1, {0, 0}: 1, {0, 5}: 1.0 / 16,
		{499_000, 501_000}: 0.0456083, {0, 100_000}: 0,
	} {
		if got := McNemar(counts[0], counts[1]); math.Abs(got-want) > 1e-6 {
			t.Errorf("%v gives %v, want %v", counts, got, want)
		}
	}
}

func TestHolm(t *testing.T) {
	got, want := Holm([]float64{0.25, 0.0625, 0.5, 0.078125}), []float64{0.5, 0.25, 0.5, 0.25}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkMoreToShow(b *testing.B) {
	for b.Loop() {
		Sample{3, 200}.MoreToShow(10_000, 1_000_000)
	}
}
