package reader

import (
	"math"
	"sync"

	"github.com/seam/seam/engine/internal/linear"
)

const (
	// folds is how many parts a sample is cut into, by source. Each is judged by what the others teach.
	folds = 5
	// tableSize is how many features a model tells apart.
	tableSize = 1 << 17
	// smallestWeight is that which is worth its room.
	smallestWeight = 1.0 / 32
)

var schedule = linear.Schedule{Passes: 3, Rate: 0.3, Damping: 0.1, Smallest: smallestWeight}

func foldOf(source hash) int { return int(source.Feature() % folds) }

// model is the weights of one question.
type model struct {
	// Gaps has how far each feature that has a weight is from the last, and Weights has those, in steps.
	Gaps    []uint32
	Weights []byte
	Step    float64

	once  sync.Once
	table *[tableSize]int8
}

var classSchedule = linear.Schedule{Passes: 8, Rate: 1.5, Damping: 0.1, Smallest: smallestWeight}

func train(examples []linear.Example, about topic) *model {
	schedule := schedule
	if about.hasClasses() {
		examples, schedule = withBestFeatures(examples), classSchedule
	}
	m, weights, last := &model{Step: smallestWeight}, linear.Train(examples, schedule), linear.Feature(0)
	for _, w := range weights {
		m.Step = max(m.Step, math.Abs(float64(w.Value))/math.MaxInt8)
	}
	for _, w := range weights {
		rounded := math.Round(float64(w.Value) / m.Step)
		m.Gaps, m.Weights, last = append(m.Gaps, uint32(w.Feature-last)), append(m.Weights, byte(int8(rounded))), w.Feature
	}
	return m
}

// score returns the sum of the weights of some features, in steps.
func (m *model) score(features []linear.Feature) (score int) {
	m.once.Do(m.expand)
	table := m.table
	for _, feature := range features {
		score += int(table[feature%tableSize])
	}
	return score
}

func (m *model) expand() {
	m.table = new([tableSize]int8)
	feature := uint32(0)
	for i, gap := range m.Gaps {
		feature += gap
		m.table[feature%tableSize] = int8(m.Weights[i])
	}
}
