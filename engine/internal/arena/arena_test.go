package arena

import (
	"slices"
	"testing"
)

func TestKeptValuesSurviveLaterOnesAndAppends(t *testing.T) {
	var a Of[int]
	var kept [][]int
	for size := range 200 {
		kept = append(kept, a.Keep(slices.Repeat([]int{size}, size)...))
	}
	for size := range kept {
		kept[size] = append(kept[size], size)
	}
	for size, values := range kept {
		if !slices.Equal(values, slices.Repeat([]int{size}, size+1)) {
			t.Fatalf("the values of %d are now %v", size, values)
		}
	}
}

func TestExtendClearsWhatWasPopped(t *testing.T) {
	stack := []int{1, 2}[:1]
	if top := Extend(&stack); *top != 0 || top != &stack[1] {
		t.Errorf("the stack is %v", stack)
	}
}
