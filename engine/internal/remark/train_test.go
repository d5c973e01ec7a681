package remark

import (
	"cmp"
	"flag"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/seam/seam/engine/internal/linear"
	"github.com/seam/seam/engine/internal/phrase"
)

var update = flag.Bool("update", false, "rewrite concepts.bin or weights.bin")

// labelled is a line of a file that has the headings "# disowning" and "# harmless".
type labelled struct {
	text, file string
	disowns    bool
}

func readLabelled(t *testing.T, pattern string) (all []labelled) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		disowns := false
		for line := range strings.Lines(string(text)) {
			switch line = strings.TrimSpace(line); {
			case line == "# disowning", line == "# harmless":
				disowns = line == "# disowning"
			case line != "" && !strings.HasPrefix(line, "//"):
				all = append(all, labelled{line, filepath.Base(path), disowns})
			}
		}
	}
	// The learner needs them mixed, and in the same order on any machine.
	slices.SortStableFunc(all, func(a, b labelled) int {
		return cmp.Compare(linear.HashOf(a.text).Feature(), linear.HashOf(b.text).Feature())
	})
	return all
}

func featuresOf(sentence string) []linear.Feature {
	words, _ := phrase.FirstSentence(nil, sentence)
	return appendFeatures(nil, words)
}

func train(sentences []labelled) string {
	const disowning, harmless = 0, 1
	examples := make([]linear.Example, len(sentences))
	for i, s := range sentences {
		examples[i] = linear.Example{Options: [][]linear.Feature{disowning: featuresOf(s.text), harmless: nil}, Right: []int{harmless}, Weight: 1}
		if s.disowns {
			examples[i].Right[0] = disowning
		}
	}
	table := make([]byte, featureCount)
	for _, weight := range linear.Train(examples, linear.Schedule{Passes: 10, Rate: 0.06, Damping: 0.03}) {
		hundredths := math.Round(float64(weight.Value) * 100)
		table[weight.Feature] = byte(int8(min(max(hundredths, math.MinInt8), math.MaxInt8)))
	}
	return string(table)
}

// checkGenerated compares an embedded file with what it should hold, or rewrites it.
func checkGenerated(t *testing.T, path, embedded, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if embedded != want {
		t.Errorf("%s is out of date: run go generate ./engine/internal/remark", path)
	}
}

func TestWeightsComeFromTheSentences(t *testing.T) {
	checkGenerated(t, "weights.bin", weights, train(readLabelled(t, "sentences/*.txt")))
}

func TestEachLineIsOneSentenceWithOneLabel(t *testing.T) {
	labels := map[string]bool{}
	for _, s := range readLabelled(t, "sentences/*.txt") {
		words, size := phrase.FirstSentence(nil, s.text)
		if size < len(s.text) {
			t.Errorf("%s: only %q of %q would be learned", s.file, s.text[:size], s.text)
		}
		if disowns, seen := labels[string(words)]; seen && disowns != s.disowns {
			t.Errorf("%s: %q has both labels", s.file, s.text)
		}
		labels[string(words)] = s.disowns
	}
}

// The threshold lies near where both kinds of error are as common. Many sentences have a look-alike
// with the other label, so these rates are worse than those of whole remarks.
func TestThresholdBalancesTheErrors(t *testing.T) {
	const folds = 5
	all := readLabelled(t, "sentences/*.txt")
	count, wrong := map[bool]float64{}, map[bool]float64{}
	for fold := range folds {
		start, end := len(all)*fold/folds, len(all)*(fold+1)/folds
		trained := train(slices.Concat(all[:start], all[end:]))
		for _, s := range all[start:end] {
			count[s.disowns]++
			if score(trained, featuresOf(s.text)) > threshold != s.disowns {
				wrong[s.disowns]++
			}
		}
	}
	passed, held := wrong[true]/count[true], wrong[false]/count[false]
	t.Logf("%.1f%% of %v disowning sentences pass, and %.1f%% of %v harmless ones are held", 100*passed, count[true], 100*held, count[false])
	if max(passed, held) > 0.14 || math.Abs(passed-held) > 0.04 {
		t.Error("the errors have grown, or the threshold needs to move")
	}
}
