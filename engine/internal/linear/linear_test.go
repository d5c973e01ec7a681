package linear

import (
	"math"
	"slices"
	"testing"
)

var schedule = Schedule{Passes: 3, Rate: 0.3, Damping: 0.1}

func option(words ...string) (features []Feature) {
	for _, word := range words {
		features = append(features, HashOf(word).Feature())
	}
	return features
}

func weightOf(weights []Weight, word string) float32 {
	i := slices.IndexFunc(weights, func(w Weight) bool { return w.Feature == HashOf(word).Feature() })
	if i < 0 {
		return 0
	}
	return weights[i].Value
}

func TestTrain_FindsTheFeatureThatTheRightOptionsShare(t *testing.T) {
	var examples []Example
	for _, other := range []string{"cash", "paid", "due", "balance", "card", "owed"} {
		examples = append(examples, Example{Options: [][]Feature{option("net"), option("total"), option(other)}, Right: []int{1, 2}, Weight: 1})
	}
	weights := Train(examples, schedule)
	if total, cash, net := weightOf(weights, "total"), weightOf(weights, "cash"), weightOf(weights, "net"); total <= cash || cash <= 0 || net >= 0 {
		t.Errorf("total %v, cash %v, net %v", total, cash, net)
	}
	if again := Train(examples, schedule); !slices.Equal(weights, again) {
		t.Error("a second training gave other weights")
	}
}

func TestTrain_LearnsLessFromAnExampleThatMayBeFalse(t *testing.T) {
	train := func(suspicion float64) float32 {
		usual := Example{Options: [][]Feature{option("net"), option("total")}, Right: []int{1}, Weight: 1}
		odd := Example{Options: [][]Feature{option("net", "odd"), option("total")}, Right: []int{0}, Weight: 1, Suspicion: suspicion}
		return weightOf(Train(append(slices.Repeat([]Example{usual}, 30), odd), schedule), "odd")
	}
	if doubted, trusted := train(0.1), train(0); doubted >= trusted {
		t.Errorf("it taught %v when doubted, and %v when trusted", doubted, trusted)
	}
}

func TestExpAndLog_AreCloseToPackageMath(t *testing.T) {
	for x := -50.0; x < 50; x += 0.37 {
		if got, want := Exp(x), math.Exp(x); math.Abs(got/want-1) > 1e-5 {
			t.Errorf("Exp(%v) = %v, want %v", x, got, want)
		}
		if got := Log(math.Exp(x)); math.Abs(got-x) > 1e-5 {
			t.Errorf("Log(Exp(%v)) = %v", x, got)
		}
	}
}
